"""The columns, each with a box to tick."""

from collections.abc import Callable

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QAbstractItemView, QListView

from workbench.core.dataset import Column
from workbench.ui.controls import described, tooltip
from workbench.ui.guard import Guarded

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

MOST_ROWS_SHOWN = 8


class _Ticks(Guarded, QAbstractListModel):
    def __init__(self, changed: Callable[[tuple[str, ...]], None]) -> None:
        super().__init__()
        self._changed = changed
        self.columns: list[Column] = []
        self.ticked: set[str] = set()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        column = self.columns[index.row()]
        if role == Role.CheckStateRole:
            return Qt.CheckState.Checked if column.name in self.ticked else Qt.CheckState.Unchecked
        if role == Role.ToolTipRole:
            levels = f", {len(column.levels):,} different" if column.coded else ""
            return tooltip(f"{column.name}\n{column.kind}{levels}, {column.missing:,} missing")
        return column.name if role == Role.DisplayRole else None

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        """Ticking is the only edit there is."""
        ticked = self.ticked ^ {self.columns[index.row()].name}
        self._changed(tuple(column.name for column in self.columns if column.name in ticked))
        return True


class FeatureList(Guarded, QListView):
    def __init__(self, changed: Callable[[tuple[str, ...]], None]) -> None:
        super().__init__()
        described(self, "Features", "The columns that the method sees")
        self.ticks = _Ticks(changed)
        self.setModel(self.ticks)
        self.setUniformItemSizes(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def offer(self, columns: list[Column], ticked: tuple[str, ...]) -> None:
        if columns != self.ticks.columns:
            self.ticks.beginResetModel()
            self.ticks.columns = columns
            self.ticks.endResetModel()
            self.ensurePolished()
            self.setFixedHeight(max(22, self.sizeHintForRow(0)) * max(1, min(len(columns), MOST_ROWS_SHOWN)) + 8)
        self.ticks.ticked = set(ticked)
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The whole row ticks, not just its small box."""
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and event.button() == Qt.MouseButton.LeftButton:
            self.ticks.setData(index, None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pass
