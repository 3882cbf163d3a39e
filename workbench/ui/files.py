"""Asking for files, and remembering the recent ones."""

import json
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

from pydantic import TypeAdapter
from PySide6.QtCore import QMimeData, QSettings, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.core.reading import ReadOptions
from workbench.data.loading import Pasted, Source
from workbench.ui.reading_dialog import ReadingDialog
from workbench.workspace.trouble import Trouble
from workbench.workspace.workspace import Workspace

MOST_RECENT = 8
PATTERNS = "*.csv *.tsv *.txt *.tab *.dat *.data *.xlsx *.xlsm *.xls *.ods *.arff *.npy *.npz *ubyte *.gz *.zip"


def local_file(offered: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in offered.urls() if url.isLocalFile()), None)


class Files:
    def __init__(self, window: QWidget, workspace: Workspace, settings: QSettings) -> None:
        self._window, self._workspace, self._settings = window, workspace, settings
        stored = json.loads(str(settings.value("recent", "{}")))
        # Each with the reading options that were chosen for it.
        self.recent = {Path(name): TypeAdapter(ReadOptions).validate_python(each) for name, each in stored.items()}
        workspace.on_change(self._remember)

    def _remember(self) -> None:
        source, options = self._workspace.source, self._workspace.options
        if isinstance(source, Path) and next(iter(self.recent.items()), None) != (source, options):
            others = [entry for entry in self.recent.items() if entry[0] != source]
            self.recent = dict([(source, options), *others][:MOST_RECENT])
            self._settings.setValue(
                "recent", json.dumps({str(path): asdict(each) for path, each in self.recent.items()})
            )

    def open(self, path: Path) -> None:
        self._workspace.open(path, self.recent.get(path))

    def forget(self) -> None:
        self.recent = {}
        self._settings.remove("recent")
        self._workspace.look()  # the panes list them too

    def _ask(self, title: str, chosen: Callable[[Path], None]) -> QFileDialog:
        dialog = QFileDialog(self._window, title, str(next(iter(self.recent), Path()).parent))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setNameFilters([f"Data ({PATTERNS})", "All files (*)"])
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

    def export(self, only_selected: bool) -> None:
        what = "selection" if only_selected else "results"
        self._ask_where("CSV", what, partial(self._workspace.export, only_selected=only_selected))

    def export_tree(self) -> None:
        self._ask_where("DOT", "tree", self._workspace.export_tree)

    def _ask_where(self, kind: str, what: str, chosen: Callable[[Path], None]) -> None:
        dialog, suffix = self._ask(f"Export as {kind}", chosen), kind.lower()
        dialog.setFileMode(QFileDialog.FileMode.AnyFile)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilter(f"{kind} (*.{suffix})")
        dialog.setDefaultSuffix(suffix)
        name = Path(self._workspace.recipe.data.name).stem if self._workspace.recipe else ""
        dialog.selectFile(f"{name} {what}.{suffix}")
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
            ReadingDialog(self._window, workspace, *unread).open()
        elif workspace.source:
            ReadingDialog(self._window, workspace, workspace.source, workspace.options).open()
