"""Everything that the menus offer, as one table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, Protocol

from workbench.data.loading import Pasted
from workbench.data.painting import PLAIN_CANVAS
from workbench.data.samples import SAMPLES, Sample
from workbench.desk.desk import Desk
from workbench.desk.exports import has_tree
from workbench.ui.backups import Backups
from workbench.ui.export.exporter import Exporter
from workbench.ui.files import Files
from workbench.ui.keeper import Keeper
from workbench.ui.panes.stage import Stage
from workbench.ui.teaching.presenter import Presenter
from workbench.ui.teaching.projector import Projector
from workbench.ui.theme import theme
from workbench.workspace import quiz
from workbench.workspace.workspace import Workspace

HelpTopic = Literal["method", "manual", "keys", "about"]


@dataclass(frozen=True)
class Action:
    menu: str  # submenus follow a slash
    text: str
    keys: str  # several are parted by spaces
    run: Callable[[], object]
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None
    starts_group: bool = False


class Shell(Protocol):
    """What the actions need of the window."""

    desk: Desk
    files: Files
    keeper: Keeper
    backups: Backups
    exporter: Exporter
    presenter: Presenter

    def front(self) -> Stage: ...
    def present(self) -> None: ...
    def toggle_dark(self) -> None: ...
    def toggle_side_panes(self) -> None: ...
    def next_pane(self) -> None: ...
    def show_lessons(self) -> None: ...
    def pop_up(self, menu: str) -> None: ...
    def edit_slide(self, is_new: bool) -> None: ...
    def show_help(self, topic: HelpTopic) -> None: ...
    def close(self) -> bool: ...


MENUS = "&File", "&Edit", "&Method", "&Play", "&View", "&Teach", "&Help"


def actions(shell: Shell) -> list[Action]:
    return [action for menu in (_file, _edit, _play, _view, _teach, _help) for action in menu(shell)]


def _of_view(shell: Shell, menu: str, text: str, keys: str, command: str, starts_group: bool = False) -> Action:
    def offered() -> Callable[[], None] | None:
        return shell.front().commands.get(command)

    return Action(menu, text, keys, lambda: (offered() or bool)(), offered, starts_group=starts_group)


def _file(shell: Shell) -> list[Action]:
    workspace, files, keeper, exporter = shell.desk.workspace, shell.files, shell.keeper, shell.exporter
    file, export = partial(Action, "&File"), partial(Action, "&File/&Export")

    def is_read() -> bool:
        return isinstance(workspace.source, Path | Pasted | Sample)

    def has_ended() -> object:
        return workspace.finished_run and not shell.desk.comparison.pinned.progress

    return [
        file("&New workspace", "Ctrl+N", keeper.start_afresh),
        file("&Open a file or workspace…", "Ctrl+O", files.browse),
        file("Open a &folder of IDX files…", "Ctrl+Shift+O", files.browse_folders),
        *(Action("&File/Sa&mples", s.title, "", partial(workspace.open, s)) for s in SAMPLES.values()),
        Action("&File/&Recent files", "&Forget these files", "", files.forget, lambda: files.recent),
        file("Re&load", "Ctrl+R", workspace.reload, is_read),
        file("&Change how it is read…", "Ctrl+Shift+R", files.adjust_reading, is_read),
        file("&Save the workspace", "Ctrl+S", keeper.save, starts_group=True),
        file("Save the workspace &as…", "Ctrl+Shift+S", keeper.save_as),
        file("&Bring back work lost in a crash", "", shell.backups.recover, lambda: shell.backups.has_lost_work),
        export("Export the &picture…", "Ctrl+Shift+P", exporter.picture, workspace.sight),
        export("Export the &whole run…", "", exporter.whole_run, has_ended),
        export("Export the &rows…", "Ctrl+E", partial(exporter.rows, False), workspace.sight, starts_group=True),
        export(
            "Export the selec&tion…", "Ctrl+Shift+E", partial(exporter.rows, True), lambda: workspace.lens.selection
        ),
        export("Export the &scores…", "", exporter.scores, has_ended),
        export("Export the tree for &Graphviz…", "", exporter.tree, partial(has_tree, workspace)),
        file("&Quit", "Ctrl+Q", shell.close, starts_group=True),
    ]


def _edit(shell: Shell) -> list[Action]:
    desk, workspace, history = shell.desk, shell.desk.workspace, shell.desk.history
    edit, of_view = partial(Action, "&Edit"), partial(_of_view, shell, "&Edit")

    def escape() -> None:
        if shell.presenter.projector:
            shell.presenter.stop()
        elif desk.comparison.busy.progress:
            desk.comparison.busy.cancel()
        else:
            workspace.look(quiz=None)
            workspace.select(None)

    return [
        edit("&Undo", "Ctrl+Z", desk.undo),
        edit("R&edo", "Ctrl+Shift+Z Ctrl+Y", desk.redo, lambda: history.undone),
        Action(
            "&Edit/Ear&lier runs",
            "Back to the &first",
            "",
            lambda: workspace.bring_back(history.past[0].snapshot.work),
            lambda: history.past,
        ),
        edit("&Paste cells as data", "Ctrl+V", shell.files.paste, starts_group=True),
        edit("Copy the p&icture", "Ctrl+Shift+C", shell.exporter.copy_picture, workspace.sight),
        edit("Copy as a co&mmand line", "", shell.exporter.copy_command),
        of_view("Cop&y the rules", "Ctrl+C", "copy"),
        edit("Pai&nt points", "", lambda: workspace.paint(workspace.paintings[PLAIN_CANVAS]), starts_group=True),
        edit("Paint &over these points", "", workspace.paint_over),
        of_view("&Add a centre", "A Ins", "add centre", starts_group=True),
        of_view("&Choose the next centre (Shift and arrows move it)", "C", "next centre"),
        of_view("&Remove the centre", "Del Backspace", "remove centre"),
        of_view("&Discard changes to the centres", "", "discard edits"),
        edit("Put moved points &back", "", workspace.put_points_back),
        edit("Cancel the work, or clear the &selection", "Esc", escape, starts_group=True),
    ]


def method_actions(workspace: Workspace) -> list[Action]:
    """They join the menus after the launch, since naming the methods imports them."""
    listed = ((family, workspace.methods[id]) for family, ids in workspace.families.items() for id in ids)
    return [
        Action(
            f"&Method/{family}",
            each.name,
            "",
            partial(workspace.choose_method, each),
            checked=partial(workspace.uses, each),
        )
        for family, each in listed
    ]


def _play(shell: Shell) -> list[Action]:
    player, play, of_view = shell.desk.workspace.player, partial(Action, "&Play"), partial(_of_view, shell, "&Play")
    return [
        play("&Play or pause", "Space", player.toggle),
        play("Step &forward", "Right", partial(player.step, 1)),
        play("Step &back", "Left", partial(player.step, -1)),
        play("F&irst step", "Home", partial(player.seek, 0)),
        play("&Last step", "End", player.to_end),
        of_view("&Next item, or lower the line", "Down", "down", starts_group=True),
        of_view("P&revious item, or raise the line", "Up", "up"),
        play("F&aster", "]", partial(player.change_speed, 1), starts_group=True),
        play("&Slower", "[", partial(player.change_speed, -1)),
    ]


def _view(shell: Shell) -> list[Action]:
    view, of_view = partial(Action, "&View"), partial(_of_view, shell, "&View")

    def is_seen() -> bool:
        return not shell.presenter.covers_window

    def tab(at: int) -> Action:
        def choose() -> None:
            shell.front().tabs.setCurrentIndex(at)

        return Action("&View/&Tab", f"Tab &{at + 1}", f"Ctrl+{at + 1}", choose, lambda: at < shell.front().tabs.count())

    return [
        *map(tab, range(9)),
        of_view("Zoom &in", "+ =", "zoom in", starts_group=True),
        of_view("Zoom &out", "-", "zoom out"),
        of_view("Fit to &view", "Ctrl+0", "fit"),
        of_view("&Fold or unfold the chosen node", "F", "fold"),
        of_view("Sort the ta&ble by the current column", "S", "sort"),
        view("&Go to the next pane", "F6", shell.next_pane, is_seen, starts_group=True),
        view("Show or hide the side &panes", "Ctrl+B", shell.toggle_side_panes, is_seen),
        view("&Dark theme", "Ctrl+D", shell.toggle_dark, checked=lambda: theme().is_dark),
    ]


def _teach(shell: Shell) -> list[Action]:
    desk, presenter = shell.desk, shell.presenter
    deck, comparison = desk.deck, desk.comparison
    teach, slides = partial(Action, "&Teach"), partial(Action, "&Teach/&Slides")

    def projected(text: str, keys: str, run: Callable[[Projector], object]) -> Action:
        return Action(
            "&Teach/On the p&rojector",
            text,
            keys,
            lambda: presenter.projector and run(presenter.projector),
            lambda: presenter.projector,
        )

    def has_slides() -> object:
        return deck.slides

    return [
        teach("&Lessons…", "Ctrl+L", shell.show_lessons),
        teach("&Projector mode", "F5", shell.present, starts_group=True),
        Action("&Teach/&Display", "&Choose by itself", "", partial(presenter.choose_display, None)),
        projected("&Blank the screen", "B .", Projector.blank),
        projected("&Spotlight", "L", Projector.toggle_spotlight),
        projected("&Larger type", "Ctrl++ Ctrl+=", partial(Projector.change_size, by=1)),
        projected("S&maller type", "Ctrl+-", partial(Projector.change_size, by=-1)),
        teach("Choose a &method…", "M", partial(shell.pop_up, "&Method"), starts_group=True),
        teach("Choose a sampl&e…", "D", partial(shell.pop_up, "&File/Sa&mples")),
        teach("&Next step or slide", "PgDown", deck.forward, starts_group=True),
        teach("Pre&vious step or slide", "PgUp", deck.back),
        teach("&Ask the room to predict", "Q", partial(quiz.ask, desk.workspace), lambda: desk.workspace.run),
        slides("&Add this as a slide…", "Ctrl+I", partial(shell.edit_slide, is_new=True)),
        slides("&Edit the slide…", "F2", partial(shell.edit_slide, is_new=False), has_slides),
        slides("Move it ear&lier", "Ctrl+PgUp", partial(deck.move, -1), has_slides),
        slides("Move it la&ter", "Ctrl+PgDown", partial(deck.move, 1), has_slides),
        slides("&Delete it", "", deck.delete, has_slides),
        teach(
            "Pin this run to &compare", "Ctrl+P", comparison.toggle, checked=lambda: comparison.is_on, starts_group=True
        ),
        teach("S&wap the two runs", "", comparison.swap, lambda: comparison.is_on),
        teach(
            "Play them &together",
            "",
            lambda: comparison.link(not comparison.is_linked),
            lambda: comparison.is_on,
            lambda: comparison.is_linked,
        ),
    ]


def _help(shell: Shell) -> list[Action]:
    return [
        Action("&Help", "Help on &this method", "F1", partial(shell.show_help, "method")),
        Action("&Help", "&Manual", "", partial(shell.show_help, "manual")),
        Action("&Help", "&Keys and mouse", "Ctrl+K", partial(shell.show_help, "keys")),
        Action("&Help", "&About", "", partial(shell.show_help, "about")),
    ]
