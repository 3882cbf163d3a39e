"""A seeded user who clicks, drags and types without waiting for anything."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QFileDialog,
    QSlider,
    QSpinBox,
)
from shiboken6 import isValid

from tests.driver import wait
from workbench.core.errors import Refusal
from workbench.desk.lessons import LESSONS
from workbench.ui.drawings import Drawing
from workbench.workspace.moment import Moment

Key = Qt.Key
KEYS = (Key.Key_Space, Key.Key_Right, Key.Key_Left, Key.Key_Home, Key.Key_End, Key.Key_Escape, Key.Key_A, Key.Key_C,
        Key.Key_Delete, Key.Key_Plus, Key.Key_Minus, Key.Key_Up, Key.Key_Down, Key.Key_S, Key.Key_F,
        Key.Key_Q, Key.Key_PageDown, Key.Key_PageDown, Key.Key_PageUp, Key.Key_B, Key.Key_L, Key.Key_F6,
        Key.Key_Tab)  # fmt: skip
OPEN_DIALOGS = (
    "Open a file",
    "Change how it is read",
    "Reading options",
    "A second file…",
    "Add a slide",
    "Edit the slide",
)


def act_at_random(app, actions, seed, folder, avoided=()):
    random = np.random.default_rng(seed)

    def any_of(options):
        return options[random.integers(len(options))] if len(options) else None

    def control(*kinds, within=None):
        within = within or (app.stage if app.projector else app.window)
        found = [w for kind in kinds for w in within.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return any_of([w for w in found if w.accessibleName() and w.accessibleName() not in OPEN_DIALOGS])

    def somewhere(widget):
        return QPointF(random.uniform(0, widget.width()), random.uniform(0, widget.height()))

    def choose():
        if not (choice := control(QComboBox)) or not choice.count():
            return
        at = int(random.integers(choice.count()))
        if choice.model().flags(choice.model().index(at, 0)) and choice.itemText(at) not in (*OPEN_DIALOGS, *avoided):
            choice.setCurrentIndex(at)
            choice.activated.emit(at)

    def count():
        if box := control(QSpinBox):
            box.setValue(int(random.integers(14)))

    def click():
        if not (widget := control(QAbstractButton, QSlider, Drawing, QAbstractScrollArea)):
            return
        button = Qt.MouseButton.RightButton if random.random() < 0.1 else Qt.MouseButton.LeftButton
        app.click(widget, somewhere(widget), button, double=random.random() < 0.15, settle=False)

    def drag():
        if app.view and (widget := control(Drawing, QAbstractScrollArea, within=app.view)):
            modifier = Qt.KeyboardModifier.ShiftModifier if random.random() < 0.3 else Qt.KeyboardModifier.NoModifier
            try:
                app.drag(widget, somewhere(widget), somewhere(widget), modifier, settle=False)
            except RuntimeError:
                assert not isValid(widget), "only a view that was replaced during the drag may fail it"

    def press():
        QTest.keyClick(app.projector or QApplication.focusWidget() or app.window, any_of(KEYS))

    def undo():
        app.press(any_of([Key.Key_Z, Key.Key_Z, Key.Key_Y]), Qt.KeyboardModifier.ControlModifier, settle=False)

    def switch_view():
        app.click(app.stage.tabs, somewhere(app.stage.tabs), settle=False)

    def resize():
        app.window.resize(int(random.integers(900, 1400)), int(random.integers(600, 900)))

    def add_slide():
        if slide := app.desk.deck.draft():
            app.desk.deck.add(replace(slide, caption="{accuracy} {k}", steps=2, plays=True, controls=("k", "scale")))

    def export():
        with suppress(Refusal):  # of a faded picture, or beside another export; the menu would show it
            app.window.exporter.film(random.random() < 0.3, folder / any_of(["a.png", "a.svg", "a.pdf"]))

    def save():
        app.desk.save(folder / "a.workbench", partial(app.desk.open, folder / "a.workbench"))

    def teach():
        lesson = partial(app.desk.open, any_of(list(LESSONS.values())[:4]))
        pin, leave = app.desk.comparison.toggle, app.window.presenter.stop
        any_of([pin, pin, add_slide, export, save, lesson, app.window.present, leave, leave, leave])()

    for _ in range(actions):
        any_of(
            [choose] * 5 + [click] * 5 + [press] * 4 + [drag] * 3 + [count, switch_view] * 2 + [resize, undo, teach]
        )()
        wait(any_of([0.001, 0.001, 0.02, 0.05]))
        check_picture_is_not_stale(app)
        for dialog in (each for each in QApplication.topLevelWidgets() if isinstance(each, QFileDialog)):
            dialog.close()  # its buttons would reach real folders


def check_picture_is_not_stale(app):
    """A picture that claims to be current, or is not faded when all work has ended, belongs to the settings."""
    workspace, screen = app.workspace, app.stage.live.picture
    sight = screen.shown.sight if screen.shown and screen.is_up_to_date else None
    if isinstance(sight, Moment) and not workspace.progress and sight.run.recipe.run_key != workspace.recipe.run_key:
        app.stage.tick(0)
        assert not screen.veil.isHidden()
