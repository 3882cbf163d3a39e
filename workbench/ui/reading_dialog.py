"""The reading options, over a preview that follows them."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QScrollArea, QWidget

from workbench.core.dataset import Dataset, Kind
from workbench.core.errors import Refusal
from workbench.core.reading import SEPARATOR_NAMES, Reading, ReadOptions
from workbench.data.loading import Source, load
from workbench.ui.controls import Button, Choice, column, described, label, row
from workbench.ui.items.grid import Grid, Rows
from workbench.workspace.workspace import Workspace

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Western (Windows)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "mac_roman": "Western (Mac)",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}
# For each option: its name, what it is for, and the labels of its values.
CHOICES: dict[str, tuple[str, str, dict[Any, str]]] = {
    "sheet": ("Sheet", "Which sheet or array to read", {}),
    "encoding": ("Encoding", "Change it if letters look wrong", ENCODINGS),
    "separator": ("Separator", "What stands between cells", {c: name.title() for c, name in SEPARATOR_NAMES.items()}),
    "header_row": ("Header", "The row that names the columns", {0: "None"} | {n: f"Row {n}" for n in range(1, 61)}),
    "decimal": ("Numbers", "The decimal mark", {"point": "1,234.5", "comma": "1.234,5"}),
    "date_order": ("Dates", "For dates such as 01/02/2024", {"day-first": "Day first", "month-first": "Month first"}),
    "letter_case": ("Letter case", "For labels such as Oak and oak", {"merge": "Ignored", "keep": "Told apart"}),
    "other_rows": ("Totals and footnotes", "Rows that look like them", {"drop": "Left out", "keep": "Kept as data"}),
}
# The options that play no part in a format.
_IDLE_FOR = {"Workbook": {"encoding", "separator"}, "Text": {"sheet"}, "ARFF": CHOICES.keys() - {"encoding"}}


class ReadingDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, source: Source, options: ReadOptions) -> None:
        super().__init__(parent)
        self.setWindowTitle("How the data is read")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(min(900, parent.width() - 60), min(600, parent.height() - 60))
        self._workspace, self._source, self.options = workspace, source, options
        self.data: Dataset | None = None
        self._reading = Reading("")
        self._column = ""

        self._choices = {
            name: Choice(title, hint, partial(self._change, name)) for name, (title, hint, _) in CHOICES.items()
        }
        self.marks = described(
            QLineEdit(), "Missing marks", "What stands for a gap, parted by commas, such as NA, -999"
        )
        self.marks.editingFinished.connect(self._take_marks)
        self._columns = Choice("Column", "The column whose kind to set; or click in it", self._choose_column)
        self._kind = Choice("Kind", "What the column holds", self._choose_kind)
        controls = QGridLayout()
        for at, control in enumerate([*self._choices.values(), self.marks, self._columns, self._kind]):
            controls.addLayout(column(label(control.accessibleName(), "muted"), control, spacing=1), *divmod(at, 4))
            controls.setColumnStretch(at % 4, 1)

        self.preview = Grid("Preview", "The data as these options read it", shows_kinds=True)
        self.preview.selectionModel().currentChanged.connect(self._follow_preview)
        self.message, notes = label(wrap=True), QScrollArea()
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        notes.setWidget(self.message)
        notes.setWidgetResizable(True)
        notes.setFixedHeight(76)
        self.apply = Button("Apply", "Read the data this way", self.accept, role="strong")
        cancel = Button("Cancel", "Leave the work as it is", self.reject)
        for button in (self.apply, cancel):
            button.setAutoDefault(False)  # Enter ends typing the marks
            button.setMinimumWidth(90)
        layout = column(controls, self.preview, notes, row(None, cancel, self.apply), spacing=10)
        layout.setContentsMargins(14, 12, 14, 12)
        self.setLayout(layout)
        self._read()

    def _change(self, option: str, value: Any) -> None:
        self.options = replace(self.options, **{option: value})
        self._read()

    def _take_marks(self) -> None:
        if self.marks.isModified():
            self.marks.setModified(False)
            self._change(
                "missing_marks", tuple(filter(None, map(str.strip, re.split(r"(?<!\d),|,(?!\d)", self.marks.text()))))
            )

    def _choose_column(self, name: str) -> None:
        self._column = name
        self._show_options()

    def _follow_preview(self, current: QModelIndex) -> None:
        if self.data and current.isValid():
            self._choose_column(self.data.label_first(current.column()).name)

    def _choose_kind(self, kind: str | None) -> None:
        others = {name: each for name, each in self.options.kinds.items() if name != self._column}
        self._change("kinds", others | ({self._column: kind} if kind else {}))

    def _read(self) -> None:
        self.message.setText("Reading…")
        self._show_options()
        self._workspace.crew.start("preview", partial(load, self._source, self.options), self._show, self._refuse)

    def _show(self, data: Dataset) -> None:
        self.data, self._reading = data, data.reading or self._reading
        self.preview.show_rows(Rows(data))
        self._say(
            "\n".join([f"{data.noun.count(data.rows)} in {len(data.columns):,} columns.", *data.notes[:50]]), True
        )

    def _refuse(self, refusal: Refusal) -> None:
        self._say(str(refusal), False)

    def _say(self, text: str, is_read: bool) -> None:
        self.message.setText(text)
        self.preview.setEnabled(is_read)
        self.apply.setEnabled(is_read)
        self._show_options()

    def _show_options(self) -> None:
        decided = self._reading.decided
        idle = _IDLE_FOR.get(self._reading.format, CHOICES.keys() - {"sheet"} if self._reading.format else set())
        for name, choice in self._choices.items():
            labels = {sheet: sheet for sheet in self._reading.sheets} if name == "sheet" else CHOICES[name][2]
            chosen, found = getattr(self.options, name), labels.get(getattr(decided, name))
            if chosen is not None:
                labels = labels | {chosen: labels.get(chosen, str(chosen))}
            choice.offer([(None, f"Auto: {found}" if found and chosen is None else "Auto"), *labels.items()], chosen)
            choice.setEnabled(name not in idle and bool(labels))
        if not self.marks.isModified():
            marks = self.options.missing_marks
            self.marks.setText(", ".join(decided.missing_marks or () if marks is None else marks))
            self.marks.setPlaceholderText("The usual ones" if marks is None else "Only empty cells")
        columns = {each.name: each for each in self.data.columns[self.data.pixels :]} if self.data else {}
        self._column = self._column if self._column in columns else next(iter(columns), "")
        self._columns.offer([(name, name) for name in columns], self._column)
        kind = self.options.kinds.get(self._column)
        automatic = f"Auto: {columns[self._column].kind}" if columns and not kind else "Auto"
        self._kind.offer([(None, automatic), *((str(each), each.title()) for each in Kind)], kind)

    def done(self, result: int) -> None:
        self._take_marks()
        self._workspace.crew.cancel("preview")
        if result == QDialog.DialogCode.Accepted:
            self._workspace.open(self._source, self.options, again=self._source == self._workspace.source)
        super().done(result)
