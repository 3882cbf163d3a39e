"""Asking for files, and remembering the recent ones."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from platformdirs import user_documents_path
from pydantic import TypeAdapter, ValidationError
from PySide6.QtCore import QMimeData, QSettings, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QToolButton, QWidget

from workbench.core.reading import ReadOptions
from workbench.data.loading import Pasted, Source
from workbench.desk.desk import Desk, is_workspace
from workbench.ui.reading_dialog import ReadingDialog
from workbench.ui.theme import LIGHT
from workbench.workspace.trouble import Trouble

MOST_RECENT = 8
PATTERNS = (
    "*.workbench *.csv *.tsv *.txt *.tab *.dat *.data *.xlsx *.xlsm *.xls *.ods *.arff *.npy *.npz *ubyte *.gz *.zip"
)


def local_file(offered: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in offered.urls() if url.isLocalFile()), None)


class Files:
    def __init__(
        self, window: Callable[[], QWidget], desk: Desk, settings: QSettings, open_workspace: Callable[[Path], None]
    ) -> None:
        self._window, self._desk, self._workspace, self._settings = window, desk, desk.workspace, settings
        self._open_workspace = open_workspace
        self._noted: tuple[object, ...] = ()
        self.recent: dict[Path, ReadOptions] = {}  # each with the reading options that were chosen for it
        with suppress(ValidationError):  # a damaged setting must not stop every launch
            if stored := settings.value("recent"):
                self.recent = TypeAdapter(dict[Path, ReadOptions]).validate_json(str(stored))
        desk.workspace.on_change(self._remember)

    def _remember(self) -> None:
        in_use = (self._workspace.source, self._workspace.options), (self._desk.path, ReadOptions())
        for path, options in (entry for entry in in_use if entry not in self._noted):
            if isinstance(path, Path):
                others = [entry for entry in self.recent.items() if entry[0] != path]
                self.recent = dict([(path, options), *others][:MOST_RECENT])
                stored = {str(path): asdict(each) for path, each in self.recent.items()}
                self._settings.setValue("recent", json.dumps(stored))
        self._noted = in_use

    def open(self, path: Path) -> None:
        self._open_workspace(path) if is_workspace(path) else self._workspace.open(path, self.recent.get(path))

    def forget(self) -> None:
        self.recent = {}
        self._settings.remove("recent")
        self._workspace.look()  # the panes list them too

    def _ask(self, title: str, chosen: Callable[[Path], None]) -> QFileDialog:
        folder = next((path.parent for path in self.recent), None) or user_documents_path()
        dialog = QFileDialog(self._window(), title, str(folder if folder.is_dir() else Path.home()))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setNameFilters([f"Data and workspaces ({PATTERNS})", "All files (*)"])
        dialog.setViewMode(QFileDialog.ViewMode.List)
        dialog.resize(820, 500)
        for button in dialog.findChildren(QToolButton):  # only where Qt draws the dialog; its arrows are always black
            button.setStyleSheet(f"background: {LIGHT.control}")
        dialog.fileSelected.connect(lambda name: chosen(Path(name)))
        return dialog

    def browse(self) -> None:
        self._ask("Open a file", self.open).open()

    def browse_folders(self) -> None:
        dialog = self._ask("Open a folder of IDX files", self._workspace.open)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.open()

    def ask_for_test_file(self) -> None:
        self._ask("Choose the test set", self._workspace.test_on).open()

    def ask_where(self, title: str, name: str, kinds: Mapping[str, str], chosen: Callable[[Path], None]) -> None:
        """`kinds` are the formats' names by their suffixes."""
        dialog, filters = self._ask(title, chosen), {f"{kind} (*.{suffix})": suffix for suffix, kind in kinds.items()}
        dialog.setFileMode(QFileDialog.FileMode.AnyFile)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters(list(filters))
        dialog.filterSelected.connect(lambda each: dialog.setDefaultSuffix(filters[each]))
        dialog.setDefaultSuffix(first := next(iter(kinds)))
        dialog.selectFile(re.sub(r'[\\/:*?"<>|]', " ", f"{name}.{first}"))
        dialog.open()

    def paste(self) -> None:
        """Cells from a spreadsheet, or a file copied in a file manager."""
        offered = QGuiApplication.clipboard().mimeData()
        if offered and (path := local_file(offered)):
            self.open(path)
        elif offered and offered.text().strip():
            self._workspace.open(Pasted(offered.text()))
        else:
            self._workspace.complain(
                Trouble("data", "There is nothing to paste. Copy some cells in a spreadsheet first.")
            )

    def adjust_reading(self, unread: tuple[Source, ReadOptions] | None = None) -> None:
        """For what could not be read, or else for the present data."""
        workspace = self._workspace
        if unread:
            ReadingDialog(self._window(), workspace, *unread).open()
        elif workspace.source:
            ReadingDialog(self._window(), workspace, workspace.source, workspace.options).open()
