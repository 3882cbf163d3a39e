"""The Export menu's commands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from workbench.core.errors import Refusal
from workbench.desk import exports
from workbench.desk.command import command_of
from workbench.desk.desk import Desk
from workbench.ui.files import Files
from workbench.ui.panes.stage import Stage

if TYPE_CHECKING:
    from workbench.ui.export.filming import Filming

STILLS = {"png": "PNG, 1920 × 1080", "svg": "SVG", "pdf": "PDF"}
FILMS = {"gif": "Animated GIF", "pdf": "PDF, a page a step"}
CSV = {"csv": "CSV"}


class Exporter:
    def __init__(self, desk: Desk, files: Files, seen: Callable[[], Stage]) -> None:
        self._desk, self._workspace, self._files, self._seen = desk, desk.workspace, files, seen
        self._filming: Filming | None = None

    def rows(self, only_selected: bool) -> None:
        self._ask(
            "selection" if only_selected else "results", CSV, partial(exports.rows, self._workspace, only_selected)
        )

    def scores(self) -> None:
        self._ask("scores", CSV, partial(exports.scores, self._desk.comparison))

    def tree(self) -> None:
        self._ask("tree", {"dot": "DOT"}, partial(exports.tree, self._workspace))

    def picture(self) -> None:
        view = self._seen().view
        self._ask(view.title.lower() if view else "picture", STILLS, partial(self.film, False))

    def whole_run(self) -> None:
        self._ask("steps", FILMS, partial(self.film, True))

    def copy_picture(self) -> None:
        self._attempt(self.film, False, None)

    def copy_command(self) -> None:
        self._attempt(self._copy_command)

    def film(self, is_whole_run: bool, path: Path | None) -> None:
        from workbench.ui.export.filming import Filming

        if self._filming and not self._workspace.crew.progress("export"):
            self.stop()
        self._filming = Filming(self._desk, self._seen(), path, is_whole_run)

    @property
    def is_filming(self) -> bool:
        return self._filming is not None

    def tick(self) -> None:
        try:
            if self._filming and not self._filming.tick():
                self.stop()
        except Exception:
            self.stop()  # or the worker would wait for its frames for ever
            raise

    def stop(self) -> None:
        filming, self._filming = self._filming, None
        if filming:
            filming.end()

    def _copy_command(self) -> None:
        if work := self._workspace.work:
            QGuiApplication.clipboard().setText(
                command_of(work, self._desk.path if self._desk.shows_saved_run else None)
            )
            self._workspace.say("Copied the command")

    def _ask(self, what: str, kinds: dict[str, str], write: Callable[[Path], None]) -> None:
        name = Path(self._workspace.recipe.data.name).stem if self._workspace.recipe else ""
        self._files.ask_where(f"Export the {what}", f"{name} {what}", kinds, partial(self._attempt, write))

    def _attempt(self, action: Callable[..., None], *arguments: object) -> None:
        try:
            action(*arguments)
        except Refusal as refusal:
            self._workspace.refuse("data", refusal)
