"""Everything that the menus offer, as one table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

from workbench.data.loading import Pasted
from workbench.data.painting import PLAIN_CANVAS
from workbench.data.samples import SAMPLES, Sample
from workbench.ui.files import Files
from workbench.ui.panes.stage import Stage
from workbench.ui.theme import DARK, LIGHT, Theme, theme
from workbench.workspace.workspace import Workspace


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

    def set_theme(self, chosen: Theme) -> None: ...
    def toggle_side_panes(self) -> None: ...
    def show_help(self, about: bool) -> None: ...
    def close(self) -> bool: ...


def actions(shell: Shell, workspace: Workspace, stage: Stage, files: Files) -> list[Action]:
    player = workspace.player

    def of_view(menu: str, text: str, keys: str, command: str, starts_group: bool = False) -> Action:
        def offered() -> Callable[[], None] | None:
            return stage.view.commands.get(command) if stage.view else None

        return Action(menu, text, keys, lambda: (offered() or bool)(), offered, starts_group=starts_group)

    def is_read() -> bool:
        return isinstance(workspace.source, Path | Pasted | Sample)

    def escape() -> None:
        if workspace.progress:
            workspace.cancel()
        else:
            workspace.select(None)

    return [
        Action("&File", "&Open a file…", "Ctrl+O", files.browse),
        Action("&File", "Open a &folder of IDX files…", "Ctrl+Shift+O", files.browse_folders),
        *(Action("&File/&Samples", s.title, "", partial(workspace.open, s)) for s in SAMPLES.values()),
        Action("&File/&Recent files", "&Forget these files", "", files.forget, lambda: files.recent),
        Action("&File", "Re&load", "Ctrl+R", workspace.reload, is_read),
        Action("&File", "&Change how it is read…", "Ctrl+Shift+R", files.adjust_reading, is_read),
        Action(
            "&File", "&Export the rows…", "Ctrl+E", partial(files.export, False), workspace.sight, starts_group=True
        ),
        Action(
            "&File",
            "Export the selec&tion…",
            "Ctrl+Shift+E",
            partial(files.export, True),
            lambda: workspace.lens.selection,
        ),
        Action("&File", "Export the tree for &Graphviz…", "", files.export_tree, lambda: workspace.has_tree),
        Action("&File", "&Quit", "Ctrl+Q", shell.close, starts_group=True),
        Action("&Edit", "&Undo", "Ctrl+Z", workspace.undo),
        Action("&Edit", "R&edo", "Ctrl+Shift+Z Ctrl+Y", workspace.redo, lambda: workspace.history.undone),
        Action(
            "&Edit/Ear&lier runs",
            "Back to the &first",
            "",
            lambda: workspace.bring_back(workspace.history.past[0]),
            lambda: workspace.history.past,
        ),
        Action("&Edit", "&Paste cells as data", "Ctrl+V", files.paste, starts_group=True),
        of_view("&Edit", "Cop&y the rules", "Ctrl+C", "copy"),
        Action("&Edit", "Pai&nt points", "", lambda: workspace.paint(workspace.paintings[PLAIN_CANVAS])),
        Action("&Edit", "Paint &over these points", "", workspace.paint_over),
        of_view("&Edit", "&Add a centre", "A Ins", "add centre", starts_group=True),
        of_view("&Edit", "&Choose the next centre (Shift and arrows move it)", "C", "next centre"),
        of_view("&Edit", "&Remove the centre", "Del Backspace", "remove centre"),
        of_view("&Edit", "&Discard changes to the centres", "", "discard edits"),
        Action("&Edit", "Put moved points &back", "", workspace.put_points_back),
        Action("&Edit", "Cancel the work, or clear the &selection", "Esc", escape, starts_group=True),
        *(
            Action(
                f"&Method/{family}",
                method.name,
                "",
                partial(workspace.choose_method, method),
                checked=partial(workspace.uses, method),
            )
            for family, methods in workspace.families.items()
            for method in methods
        ),
        Action("&Play", "&Play or pause", "Space", player.toggle),
        Action("&Play", "Step &forward", "Right", partial(player.step, 1)),
        Action("&Play", "Step &back", "Left", partial(player.step, -1)),
        Action("&Play", "F&irst step", "Home", partial(player.seek, 0)),
        Action("&Play", "&Last step", "End", player.to_end),
        of_view("&Play", "&Next item, or lower the line", "Down", "down", starts_group=True),
        of_view("&Play", "P&revious item, or raise the line", "Up", "up"),
        Action("&Play", "F&aster", "]", partial(player.change_speed, 1), starts_group=True),
        Action("&Play", "&Slower", "[", partial(player.change_speed, -1)),
        *(
            Action(
                "&View/&Tab",
                f"Tab &{at + 1}",
                f"Ctrl+{at + 1}",
                partial(stage.tabs.setCurrentIndex, at),
                partial(stage.tabs.isTabEnabled, at),
            )
            for at in range(9)
        ),
        of_view("&View", "Zoom &in", "+ =", "zoom in", starts_group=True),
        of_view("&View", "Zoom &out", "-", "zoom out"),
        of_view("&View", "Fit to &view", "Ctrl+0", "fit"),
        of_view("&View", "&Fold or unfold the chosen node", "F", "fold"),
        of_view("&View", "Sort the ta&ble by the current column", "S", "sort"),
        Action("&View", "Show or hide the side &panes", "Ctrl+B", shell.toggle_side_panes, starts_group=True),
        Action(
            "&View",
            "&Dark theme",
            "Ctrl+D",
            lambda: shell.set_theme(LIGHT if theme() is DARK else DARK),
            checked=lambda: theme() is DARK,
        ),
        Action("&Help", "&Keys and mouse", "F1", partial(shell.show_help, about=False)),
        Action("&Help", "&About", "", partial(shell.show_help, about=True)),
    ]
