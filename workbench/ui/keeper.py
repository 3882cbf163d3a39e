"""Keeping the user's work: saving it, and asking before it is lost."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from workbench.desk.desk import SUFFIX, Desk, is_workspace
from workbench.desk.lessons import Lesson
from workbench.ui.files import Files
from workbench.workspace.trouble import Trouble


class Keeper:
    def __init__(self, window: Callable[[], QWidget], desk: Desk, files: Files) -> None:
        self._window, self._desk, self._workspace, self._files = window, desk, desk.workspace, files

    def save(self, then: Callable[[], None] = lambda: None) -> None:
        if path := self._desk.path:
            self._desk.save(path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], None] = lambda: None) -> None:
        origin, recipe = self._desk.origin, self._workspace.recipe
        name = origin.title if isinstance(origin, Lesson) else Path(origin or (recipe.data.name if recipe else "")).stem
        self._files.ask_where(
            "Save the workspace", name, {SUFFIX[1:]: "Workspace"}, lambda path: self._save(path, then)
        )

    def _save(self, path: Path, then: Callable[[], None]) -> None:
        """A name such as “week 1.2” gets its suffix only here, so the dialog has not asked about replacing it."""
        whole = path if is_workspace(path) else path.with_name(path.name + SUFFIX)

        def write() -> None:
            self._desk.save(whole, then)

        def replace() -> None:
            self._workspace.complain(None)
            write()

        if whole != path and os.path.lexists(whole):
            self._workspace.complain(
                Trouble("data", f"Not saved: {whole.name} exists already.", (("Replace it", replace),))
            )
        else:
            write()

    def open(self, origin: Path | Lesson) -> None:
        self.ask_first("opening another workspace", partial(self._desk.open, origin))

    def start_afresh(self) -> None:
        self.ask_first("starting afresh", self._desk.start_afresh)

    def ask_first(self, before: str, then: Callable[[], None]) -> None:
        if not self._desk.has_unsaved_work:
            then()
            return
        choices = QMessageBox.StandardButton
        box = QMessageBox(
            QMessageBox.Icon.Question,
            "Unsaved work",
            f"Save your work before {before}?",
            choices.Save | choices.Discard | choices.Cancel,
            self._window(),
        )
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.button(choices.Discard).setText("&Don’t save")
        box.setDefaultButton(choices.Save)
        answers: dict[int, Callable[[], None]] = {choices.Save: partial(self.save, then), choices.Discard: then}
        box.finished.connect(lambda answer: answers.get(answer, bool)())
        box.open()
