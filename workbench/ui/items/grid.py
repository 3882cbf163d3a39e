"""A data set as a table that asks only for the cells in view."""

from dataclasses import dataclass

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from workbench.core.arrays import Ints, Mask
from workbench.core.dataset import Column, Dataset, Kind
from workbench.ui.controls import described, tooltip
from workbench.ui.guard import Guarded
from workbench.ui.painting import LEFT, RIGHT, text_width
from workbench.ui.theme import colour, series_colour, theme
from workbench.workspace.result_rows import NOISE

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

MOST_COLUMNS_MEASURED = 60


@dataclass(frozen=True, eq=False)
class Rows:
    data: Dataset
    results: tuple[Column, ...] = ()
    selected: Mask | None = None
    sort: tuple[int, bool] | None = None
    order: Ints | None = None  # the data set's rows from top to bottom, if sorted

    @property
    def columns(self) -> int:
        return len(self.results) + len(self.data.columns)

    def column(self, at: int) -> Column:
        return self.results[at] if at < len(self.results) else self.data.label_first(at - len(self.results))

    def row(self, at: int) -> int:
        return at if self.order is None else int(self.order[at])


class RowsModel(Guarded, QAbstractTableModel):
    rows: Rows | None = None
    shows_kinds = False

    def rowCount(self, parent: Index | None = None) -> int:
        return self.rows.data.rows if self.rows else 0

    def columnCount(self, parent: Index | None = None) -> int:
        return self.rows.columns if self.rows else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if not self.rows:
            return None
        if orientation == Qt.Orientation.Vertical:
            return f"{self.rows.row(section) + 1:,}" if role == Role.DisplayRole else None
        shown = self.rows.column(section)
        if role == Role.ToolTipRole:
            return tooltip(f"{shown.name}\n{shown.kind}, {shown.missing:,} missing")
        if role == Role.TextAlignmentRole:
            return RIGHT if shown.kind is Kind.NUMERIC else LEFT
        if role != Role.DisplayRole:
            return None
        arrow = {(section, False): " ↑", (section, True): " ↓"}.get(self.rows.sort or (-1, False), "")
        return f"{shown.name}{arrow}" + f"\n{'identifier' if shown.identifier else shown.kind}" * self.shows_kinds

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if not self.rows or role not in _ROLES:
            return None
        shown, row = self.rows.column(index.column()), self.rows.row(index.row())
        if role == Role.DisplayRole:
            return shown.cell(row)[:500] or "–"
        if role == Role.TextAlignmentRole:
            return RIGHT if shown.kind is Kind.NUMERIC else LEFT
        if role == Role.BackgroundRole:
            return colour(theme().accent_wash) if self.rows.selected is not None and self.rows.selected[row] else None
        is_result = index.column() == 0 and self.rows.results and shown.coded and shown.values[row] >= 0
        is_result = is_result and not (shown.name.endswith("cluster") and shown.cell(row) == NOISE)
        return series_colour(int(shown.values[row])) if is_result else None


_ROLES = {int(role) for role in (Role.DisplayRole, Role.TextAlignmentRole, Role.BackgroundRole, Role.DecorationRole)}


class Grid(Guarded, QTableView):
    def __init__(self, name: str, hint: str, shows_kinds: bool = False) -> None:
        super().__init__()
        described(self, name, hint)
        self.rows_model = RowsModel(self)
        self.rows_model.shows_kinds = shows_kinds
        self.setModel(self.rows_model)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(26)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)  # it would ask, row by row, whether a whole column is selected

    def show_rows(self, rows: Rows) -> None:
        model, old = self.rows_model, self.rows_model.rows
        if old and old.data is rows.data and [c.name for c in old.results] == [c.name for c in rows.results]:
            model.rows = rows
        else:
            model.beginResetModel()
            model.rows = rows
            model.endResetModel()
            self._size_columns(rows)
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()

    def _size_columns(self, rows: Rows) -> None:
        self.verticalHeader().setFixedWidth(round(text_width(f"{rows.data.rows:,}", 13)) + 24)
        for at in range(min(rows.columns, MOST_COLUMNS_MEASURED)):
            shown = rows.column(at)
            widths = [text_width(cell[:200]) + 30 * (at < len(rows.results)) for cell in shown.cells(slice(20))]
            heading = max(text_width(shown.name, 13, True) + 14, 70 * self.rows_model.shows_kinds)
            self.setColumnWidth(at, round(min(560, max([heading, *widths]) + 26)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() and event.text().isprintable():
            event.ignore()  # Space plays, and a letter must not start Qt's search through every row
        else:
            super().keyPressEvent(event)
