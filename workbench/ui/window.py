"""The main window: it places the panes, builds the menus, and ticks the clock."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QSplitter

from workbench.ui.actions import actions
from workbench.ui.files import Files, local_file
from workbench.ui.help import about_page, keys_page
from workbench.ui.icons import application_icon
from workbench.ui.menus import Menus
from workbench.ui.panes.data_pane import DataPane
from workbench.ui.panes.model_pane import ModelPane
from workbench.ui.panes.stage import Stage
from workbench.ui.tab_order import follow_layout
from workbench.ui.theme import DARK, LIGHT, THEMES, Theme, apply_theme
from workbench.workspace.workspace import Workspace

NAME = "Stepwise Workbench"
FRAME = QSize(16, 40)  # about what the system puts round a window
TICK_MILLISECONDS = 16
MOST_RUNS_LISTED = 25
LONGEST_TICK_SECONDS = 0.25  # after a stall, playback goes on from where it was


class Window(QMainWindow):
    def __init__(self, workspace: Workspace, settings: QSettings) -> None:
        system = DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
        apply_theme(THEMES.get(str(settings.value("theme")), system))
        super().__init__()
        self.workspace, self._settings = workspace, settings
        self.setWindowTitle(NAME)
        self.setWindowIcon(application_icon())
        self.setAcceptDrops(True)

        self.files = Files(self, workspace, settings)
        self.data, self.stage, self.model = DataPane(workspace, self.files), Stage(workspace), ModelPane(workspace)
        self._splitter = QSplitter()
        for pane in (self.data, self.stage, self.model):
            self._splitter.addWidget(pane)
        self._splitter.setChildrenCollapsible(False)
        self._splitter.setHandleWidth(5)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes([212, 820, 222])
        self.setCentralWidget(self._splitter)
        self.setContentsMargins(6, 0, 6, 8)
        self.menus = Menus(self.menuBar(), actions(self, workspace, self.stage, self.files))
        self.resize(1280, 720)
        if settings.contains("geometry"):
            self.restoreGeometry(settings.value("geometry"))
            self._splitter.restoreState(settings.value("panes"))
        elif (room := self.screen().availableSize() - FRAME).boundedTo(self.size()) != self.size():
            self.resize(room.boundedTo(self.size()))
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.stage.setFocus()

        self.menus.fill_on_show(
            "&File/&Recent files", lambda: [(p.name, partial(self.files.open, p)) for p in self.files.recent]
        )
        self.menus.fill_on_show("&Edit/Ear&lier runs", self._earlier_runs)
        workspace.on_change(self._retitle)
        self._ticked_at = time.perf_counter()
        self._clock = QTimer(self, interval=TICK_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._tick)
        self._clock.start()

    def _tick(self) -> None:
        now = time.perf_counter()
        seconds, self._ticked_at = min(now - self._ticked_at, LONGEST_TICK_SECONDS), now
        self.workspace.poll(seconds)
        if not QGuiApplication.mouseButtons():
            self.workspace.checkpoint()
        self.stage.tick(seconds)
        self.model.tick()

    def _earlier_runs(self) -> list[tuple[str, Callable[[], None]]]:
        works = self.workspace.history.past[-2::-1][:MOST_RUNS_LISTED]
        return [(work.title, partial(self.workspace.bring_back, work)) for work in works]

    def _retitle(self) -> None:
        if recipe := self.workspace.recipe:
            self.setWindowTitle(f"{recipe.data.name} – {NAME}".replace("[*]", "[*][*]"))

    def set_theme(self, chosen: Theme) -> None:
        apply_theme(chosen)
        self._settings.setValue("theme", chosen.name)

    def toggle_side_panes(self) -> None:
        show = self.data.isHidden() or self.model.isHidden()
        self.data.setVisible(show)
        self.model.setVisible(show)

    def show_help(self, about: bool) -> None:
        (about_page(self) if about else keys_page(self, (action for action, _ in self.menus.items))).show()

    def focusNextPrevChild(self, forward: bool) -> bool:
        follow_layout(self._splitter)
        return super().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self.menus.take_key(event))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if local_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := local_file(event.mimeData()):
            self.files.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._clock.stop()
        self._settings.setValue("geometry", self.saveGeometry())
        if not self.data.isHidden():
            self._settings.setValue("panes", self._splitter.saveState())
        self.hide()
        self.workspace.close()
        self.stage.shut_down()
        event.accept()
