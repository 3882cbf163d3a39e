"""Drives the real window with clicks and keys, for the tests, the benchmarks and the pictures in the docs."""

import time
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QPointF, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QSpinBox, QWidget

from workbench.core.reading import ReadOptions
from workbench.desk.desk import Desk
from workbench.ui.items.plot import Plot
from workbench.ui.panes.screen import LONGER_THAN_ANY_MOTION
from workbench.ui.teaching.slide_editor import SlideEditor
from workbench.ui.window import Window

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def wait_until(condition, seconds=60):
    """Runs Qt's event loop meanwhile, which unlike QTest.qWait lets the workers have the interpreter."""
    deadline, loop, timer = time.monotonic() + seconds, QEventLoop(), QTimer(interval=2)
    timer.timeout.connect(loop.quit)
    timer.start()
    while not condition():  # asked only outside the loop, so that no event comes between the answer and the caller
        assert time.monotonic() < deadline, "timed out"
        loop.exec()
    timer.stop()


def wait(seconds):
    end = time.monotonic() + seconds
    wait_until(lambda: time.monotonic() >= end, seconds + 60)


def texts(sheet):
    return [[cell.text for cell in sheet.cells.row(at)] for at in range(sheet.cells.rows)]


class Driver:
    def __init__(self, settings_path, source=None, size=(1280, 720)):
        self.desk = Desk()
        self.desk.begin(source, ReadOptions())
        self.workspace, settings = self.desk.workspace, QSettings(str(settings_path), QSettings.Format.IniFormat)
        self.window = Window(self.desk, settings, Path(settings_path).parent / "backups")
        self.player = self.workspace.player
        if size:
            self.window.setWindowState(Qt.WindowState.WindowNoState)
            self.window.resize(*size)
        self.window.show()
        self.activate()
        self.settle()
        self.window.finish_launch()  # rather than wait a tick for each part

    def activate(self):
        """With no window manager, nothing gives the keyboard back after a list or a dialog has closed."""
        window = QApplication.activeModalWidget() or self.projector or self.window
        window.activateWindow()
        wait_until(window.isActiveWindow)

    @property
    def stage(self):
        return self.window.front()

    @property
    def projector(self):
        return self.window.presenter.projector

    @property
    def view(self):
        return self.stage.view

    @property
    def sentence(self):
        return self.stage.live.picture.narration.explanation.sentence

    def settle(self):
        """Until the work is done and its picture is on screen."""
        sides = self.workspace, self.desk.comparison.pinned
        wait_until(lambda: not any(side.progress for side in sides) and self.stage.is_up_to_date)
        wait(0.005)  # for Qt to lay it out and paint it
        wait_until(lambda: not self.window._pacer._waiting)  # a paint may have been held back
        QApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)

    def settle_fully(self):
        """Until motion has ended and the formula is typeset, too."""
        self.settle()
        for _ in range(2):  # a sweep or a caption's figures begin only when their view has been drawn
            self.stage.tick(LONGER_THAN_ANY_MOTION)
            wait_until(lambda: self.stage.is_finished)

    def wait_for_a_tick(self):
        """A whole one, however slow the machine."""
        pacer = self.window._pacer
        for _ in range(2):  # one has ended when the next begins
            wait_until(lambda last=pacer._ticked_at: pacer._ticked_at != last)

    def control(self, name, kind=QWidget):
        within = QApplication.activeModalWidget() or (self.stage if self.projector else self.window)

        def visible():
            return [w for w in within.findChildren(kind) if w.accessibleName() == name and w.isVisible()]

        wait_until(visible, 5)
        (found,) = visible()
        return found

    def press(self, key, modifier=PLAIN, settle=True):
        QTest.keyClick(QApplication.focusWidget() or self.window, key, modifier)
        if settle:
            self.settle()

    def _target(self, widget, place):
        """A place on a plot is in the pixels of its frame."""
        place = QPointF(widget.rect().center()) if place is None else place
        if isinstance(widget, Plot):
            place = place + widget.box.scenePos()
        return (widget.viewport() if hasattr(widget, "viewport") else widget), place.toPoint()

    def click(self, widget, place=None, button=LEFT, double=False, settle=True):
        target, point = self._target(self.control(widget) if isinstance(widget, str) else widget, place)
        QTest.mouseClick(target, button, PLAIN, point)
        if double:
            QTest.mouseDClick(target, button, PLAIN, point)
            QTest.mouseRelease(target, button, PLAIN, point)
        if settle:
            self.settle()

    def drag(self, widget, start, end, modifier=PLAIN, settle=True):
        target, point = self._target(widget, start)
        QTest.mousePress(target, LEFT, modifier, point)
        for place in ((start + end) / 2, end):
            wait(0.015)  # pyqtgraph drops moves that come faster than 100 a second
            QTest.mouseMove(target, self._target(widget, place)[1])
        QTest.mouseRelease(target, LEFT, modifier, self._target(widget, end)[1])
        if settle:
            self.settle()

    def choose(self, name, text, settle=True):
        """Open a drop-down list and pick an entry."""
        choice = self.control(name)
        assert choice.findText(text) >= 0, f"{name} has no {text}"
        QTest.mouseClick(choice, LEFT)
        choice.view().setCurrentIndex(choice.model().index(choice.findText(text), 0))
        QTest.keyClick(choice.view(), Qt.Key.Key_Return)
        self.activate()
        if settle:
            self.settle()

    def type_into(self, box, text):
        QTest.mouseClick(box, LEFT)
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, text)
        QTest.keyClick(box, Qt.Key.Key_Return)
        self.settle()

    def tick_feature(self, name):
        features = self.window.data.features
        at = [column.name for column in features.ticks.columns].index(name)
        self.click(features, QPointF(features.visualRect(features.ticks.index(at)).center()))

    def show_view(self, title):
        at = [view.title for view in self.stage.tabs.views].index(title)
        self.click(self.stage.tabs, QPointF(self.stage.tabs.tabRect(at).center()))

    def open(self, source):
        self.workspace.open(source)
        self.settle()

    def open_lesson(self, lesson, slide=0):
        self.desk.open(lesson)
        self.settle()
        self.desk.deck.go(slide)
        self.settle()

    def present(self, size=(1280, 720)):
        """As on a display of that size."""
        self.press(Qt.Key.Key_F5, settle=False)
        self.projector.showNormal()
        self.projector.resize(*size)
        self.activate()
        self.settle()

    def dialog(self, kind):
        wait_until(lambda: isinstance(QApplication.activeModalWidget(), kind), 5)
        return QApplication.activeModalWidget()

    def name_the_file(self, path, settle=True):
        """In the dialog that has just been asked for."""
        box = self.dialog(QFileDialog).findChild(QLineEdit)
        box.setText(str(path))
        QTest.keyClick(box, Qt.Key.Key_Return)
        if settle:
            self.activate()
            self.settle()

    def menu(self, text, settle=True):
        (item,) = (item for action, item in self.window.menus.items if action.text.replace("&", "") == text)
        item.trigger()
        if settle:
            self.settle()

    def set_k(self, k):
        self.type_into(self.control("Clusters, k", QSpinBox), str(k))

    def add_slide(self, title, caption="", steps=0):
        self.press(Qt.Key.Key_I, Qt.KeyboardModifier.ControlModifier, settle=False)
        editor = self.dialog(SlideEditor)
        self.activate()
        QTest.keyClicks(editor.title, title)
        QTest.keyClicks(editor.caption, caption)
        editor.steps.setValue(steps)
        self.click("Add the slide")
        self.activate()

    def close(self):
        self.window.close_anyway()
        self.window.close()
        self.window.deleteLater()
        wait(0.001)
