"""The rows as they were read, after what the step says of each."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from workbench.core.arrays import Mask
from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.method import Step
from workbench.ui.controls import column, described, tooltip
from workbench.ui.painting import LEFT, RIGHT, text_width
from workbench.ui.theme import colour, series_colour, theme
from workbench.ui.views.view import View
from workbench.workspace.moment import Moment
from workbench.workspace.results import result_columns
from workbench.workspace.workspace import Workspace

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

MOST_COLUMNS_MEASURED = 60


@dataclass(frozen=True, eq=False)
class Rows:
    data: Dataset
    results: tuple[Column, ...] = ()
    selected: Mask | None = None

    def column(self, at: int) -> Column:
        """An image's label comes before its hundreds of pixels."""
        if at < len(self.results):
            return self.results[at]
        pixels = 0 if self.data.images is None else self.data.images[0].size
        return self.data.columns[(at - len(self.results) + pixels) % len(self.data.columns)]


class RowsModel(QAbstractTableModel):
    rows: Rows | None = None

    def rowCount(self, parent: Index | None = None) -> int:
        return self.rows.data.rows if self.rows else 0

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.rows.results) + len(self.rows.data.columns) if self.rows else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if not self.rows or orientation == Qt.Orientation.Vertical:
            return f"{section + 1:,}" if role == Role.DisplayRole else None
        shown = self.rows.column(section)
        if role == Role.ToolTipRole:
            return tooltip(f"{shown.name}\n{shown.kind}, {shown.missing:,} missing")
        if role == Role.TextAlignmentRole:
            return RIGHT if shown.kind is Kind.NUMERIC else LEFT
        return shown.name if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if not self.rows or role not in _ROLES:
            return None
        shown, row = self.rows.column(index.column()), index.row()
        if role == Role.DisplayRole:
            return shown.cell(row)[:500] or "–"
        if role == Role.TextAlignmentRole:
            return RIGHT if shown.kind is Kind.NUMERIC else LEFT
        if role == Role.BackgroundRole:
            return colour(theme().accent_wash) if self.rows.selected is not None and self.rows.selected[row] else None
        is_result = index.column() == 0 and self.rows.results and shown.values[row] >= 0
        return series_colour(int(shown.values[row])) if is_result else None


_ROLES = {int(role) for role in (Role.DisplayRole, Role.TextAlignmentRole, Role.BackgroundRole, Role.DecorationRole)}


class Grid(QTableView):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            event.ignore()  # it plays
        else:
            super().keyPressEvent(event)


class TableView(View[Rows]):
    title = "Table"
    offer = Step

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.model = RowsModel(self)
        self.grid = described(Grid(), "Table", "The rows as they were read. Click or drag to select")
        self.grid.setModel(self.model)
        self.grid.setWordWrap(False)
        self.grid.setTabKeyNavigation(False)
        self.grid.setCornerButtonEnabled(False)
        self.grid.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.grid.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.grid.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.grid.verticalHeader().setDefaultSectionSize(26)
        for header in (self.grid.horizontalHeader(), self.grid.verticalHeader()):
            header.setHighlightSections(False)  # it would ask, row by row, whether a whole column is selected
        self.grid.selectionModel().selectionChanged.connect(self._select)
        self._own_selection: Mask | None = None
        self.setLayout(column(self.grid))

    @staticmethod
    def derive(moment: Moment) -> Rows:
        results = moment.of_step(("results", moment.complete), lambda: result_columns(moment.run, moment.step))
        return Rows(moment.problem.data, tuple(results), moment.lens.selection.rows if moment.lens.selection else None)

    def draw(self, picture: Rows) -> None:
        old = self.model.rows
        if old and old.data is picture.data and [c.name for c in old.results] == [c.name for c in picture.results]:
            self.model.rows = picture
        else:
            self.model.beginResetModel()
            self.model.rows = picture
            self.model.endResetModel()
            self._size_columns(picture)
        if picture.selected is not self._own_selection and (not old or old.selected is not picture.selected):
            self.grid.selectionModel().reset()
            if picture.selected is not None:
                self.grid.scrollTo(self.model.index(int(picture.selected.argmax()), 0))
        self.grid.viewport().update()

    def _size_columns(self, rows: Rows) -> None:
        for at in range(min(self.model.columnCount(), MOST_COLUMNS_MEASURED)):
            shown = rows.column(at)
            widths = [
                text_width(shown.cell(row)[:200]) + 30 * (at < len(rows.results))
                for row in range(min(20, rows.data.rows))
            ]
            self.grid.setColumnWidth(at, round(min(560, max(text_width(shown.name, 13, True), *widths) + 20)))

    def _select(self) -> None:
        if self.model.rows:
            chosen = np.zeros(self.model.rows.data.rows, bool)
            selection = self.grid.selectionModel().selection()
            for at in range(selection.count()):
                chosen[selection.at(at).top() : selection.at(at).bottom() + 1] = True
            self._own_selection = chosen
            self.workspace.select(chosen)
