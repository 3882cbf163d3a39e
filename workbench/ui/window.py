"""The main window: it places the panes, builds the menus, and ticks the clock."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QWidget

from workbench.desk.desk import Desk
from workbench.desk.lessons import Lesson
from workbench.desk.settings import title_of
from workbench.ui.actions import HelpTopic, actions, method_actions
from workbench.ui.backups import Backups
from workbench.ui.controls import column, holder
from workbench.ui.drawings import way_for
from workbench.ui.export.exporter import Exporter
from workbench.ui.files import Files, local_file
from workbench.ui.guard import Guarded
from workbench.ui.icons import application_icon
from workbench.ui.keeper import Keeper
from workbench.ui.menus import Menus
from workbench.ui.pacer import Pacer
from workbench.ui.panes.data_pane import DataPane
from workbench.ui.panes.model_pane import ModelPane
from workbench.ui.panes.stage import Stage
from workbench.ui.tab_order import enter, follow_layout
from workbench.ui.teaching.gallery import Gallery
from workbench.ui.teaching.presenter import Presenter
from workbench.ui.teaching.slide_bar import SlideBar
from workbench.ui.teaching.slide_editor import add_slide, edit_slide
from workbench.ui.theme import DARK, LIGHT, THEMES, apply_theme, theme, theme_for
from workbench.ui.views import GROUPS
from workbench.workspace.trouble import Trouble

NAME = "Stepwise Workbench"
FRAME = QSize(16, 40)  # about what the system puts round a window
MOST_RUNS_LISTED = 25


class Window(Guarded, QMainWindow):
    def __init__(self, desk: Desk, settings: QSettings, backups: Path) -> None:
        system = DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
        apply_theme(THEMES.get(str(settings.value("theme")), system))
        self._pacer = Pacer(desk.poll, self._show)
        super().__init__()
        self.desk, self.workspace, self._settings, workspace = desk, desk.workspace, settings, desk.workspace
        self._may_close = False
        self.setWindowTitle(NAME)
        self.setWindowIcon(application_icon())
        self.setAcceptDrops(True)

        self.files: Files = Files(self.dialog_parent, desk, settings, lambda path: self.keeper.open(path))
        self.keeper: Keeper = Keeper(self.dialog_parent, desk, self.files)
        self.backups = Backups(desk, backups, self.keeper.ask_first)
        self.exporter, self.presenter = Exporter(desk, self.files, self.front), Presenter(self, desk, settings)
        self.data, self.stage, self.model = DataPane(workspace, self.files), Stage(desk), ModelPane(workspace)
        self.slides = SlideBar(desk, self.present)
        self._splitter = QSplitter()
        for pane in (self.data, holder(column(self.slides, self.stage, spacing=4)), self.model):
            self._splitter.addWidget(pane)
        self._splitter.setChildrenCollapsible(False)
        self._splitter.setHandleWidth(5)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes([212, 820, 222])
        self.setCentralWidget(self._splitter)
        self.setContentsMargins(6, 0, 6, 8)
        self.menus = Menus(self.menuBar(), actions(self))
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
        self.menus.fill_on_show("&Teach/&Display", self.presenter.displays)
        workspace.on_change(self._retitle)
        self._chores = self._after_launch()
        self._pacer.start()

    def _show(self, seconds: float) -> None:
        if not QGuiApplication.mouseButtons():
            self.desk.checkpoint()
            self.backups.tick()
        if self.front().shown or self.workspace.trouble:
            next(self._chores, None)
        if self.presenter.projector:
            self.presenter.projector.tick(seconds)
        if not self.presenter.covers_window:
            self.stage.tick(seconds)
            self.model.tick()
        self.exporter.tick()

    def _after_launch(self) -> Iterator[object]:
        """What the first picture does not need, a little at each tick."""
        yield None
        self.backups.offer_lost_work()
        yield from self.workspace.methods.values()
        self.model.list_methods()
        self.menus.add(method_actions(self.workspace))
        for group in GROUPS:
            yield group()

    def finish_launch(self) -> None:
        list(self._chores)

    def _earlier_runs(self) -> list[tuple[str, Callable[[], None]]]:
        works = {state.snapshot.key[0]: state.snapshot.work for state in reversed(self.desk.history.past)}
        earlier = list(works.values())[1 : MOST_RUNS_LISTED + 1]
        return [(title_of(work.recipe), partial(self.workspace.bring_back, work)) for work in earlier]

    def _retitle(self) -> None:
        if recipe := self.workspace.recipe:
            origin = self.desk.origin
            name = origin.title if isinstance(origin, Lesson) else origin.stem if origin else recipe.data.name
            mark = " •" * bool(origin and self.desk.has_unsaved_work)
            self.setWindowTitle(f"{name}{mark} – {NAME}".replace("[*]", "[*][*]"))

    def front(self) -> Stage:
        """The stage that is being looked at."""
        return self.presenter.projector.stage if self.presenter.projector else self.stage

    def present(self) -> None:
        self.presenter.start(self._take_key, self.menus.shortcuts)

    def toggle_dark(self) -> None:
        apply_theme(theme_for(not theme().is_dark, self.presenter.projector is not None))
        self._settings.setValue("theme", theme_for(theme().is_dark, False).name)

    def show_lessons(self) -> None:
        Gallery(self.dialog_parent(), self.keeper.open).open()

    def edit_slide(self, is_new: bool) -> None:
        (add_slide if is_new else edit_slide)(self.dialog_parent(), self.desk)

    def dialog_parent(self) -> QWidget:
        """A dialog of this window would lie under a projector that covers it."""
        return self.presenter.projector if self.presenter.projector and self.presenter.covers_window else self

    def toggle_side_panes(self) -> None:
        show = self.data.isHidden() or self.model.isHidden()
        self.data.setVisible(show)
        self.model.setVisible(show)

    def next_pane(self) -> None:
        """The method's settings, the data, and back to the picture."""
        focused = self.focusWidget()
        if self.model.isHidden() or (focused and self.data.isAncestorOf(focused)):
            self.stage.setFocus()
        else:
            enter(self.data if focused and self.model.isAncestorOf(focused) else self.model)

    def pop_up(self, menu: str) -> None:
        """Over whatever is being looked at, since a projector has no menu bar."""
        self.finish_launch()
        self.menus.pop_up(menu, self.dialog_parent())

    def show_help(self, topic: HelpTopic) -> None:
        from workbench.ui.help import pages

        parent, recipe = self.dialog_parent(), self.workspace.recipe
        if topic == "keys":
            pages.keys_page(parent, (action for action, _ in self.menus.items)).show()
        elif topic == "about":
            pages.about_page(parent).show()
        else:
            pages.manual_page(parent, recipe if topic == "method" else None).show()

    def event(self, event: QEvent) -> bool:
        with way_for(event):
            return self._pacer.holds_back(self, event) or super().event(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        follow_layout(self._splitter)
        return super().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self._take_key(event))

    def _take_key(self, event: QKeyEvent) -> bool:
        if self.presenter.projector and self.presenter.projector.wakes_to(event):
            return True
        return self.front().live.picture.options.take_letter(event.text()) or self.menus.take_key(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if local_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := local_file(event.mimeData()):
            self.files.open(path)

    def close_anyway(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def _close_without_export(self) -> None:
        self.exporter.stop()
        self.workspace.complain(None)
        QTimer.singleShot(0, self, self.close)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.presenter.stop()
        if not self._may_close and self.exporter.is_filming:
            give_up = "Stop it and close", self._close_without_export
            self.workspace.complain(Trouble("data", "Closing now would lose the export under way.", (give_up,)))
            event.ignore()
            return
        if not self._may_close and self.desk.has_unsaved_work:
            self.keeper.ask_first("closing", self.close_anyway)
            event.ignore()
            return
        self._pacer.stop()
        self._settings.setValue("geometry", self.saveGeometry())
        if not self.data.isHidden():
            self._settings.setValue("panes", self._splitter.saveState())
        self.hide()
        self.exporter.stop()
        self.desk.close()
        self.backups.close()
        self.stage.shut_down()
        event.accept()
