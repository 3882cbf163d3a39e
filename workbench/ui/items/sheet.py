"""A table of results, in type as large as there is room for. Only the rows in view are asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame

from workbench.core.arrays import Floats
from workbench.ui.controls import described
from workbench.ui.drawings import ScrollingDrawing
from workbench.ui.items.chart import ink_of
from workbench.ui.items.markers import draw_marker
from workbench.ui.painting import CENTRED, LEFT, NO_PEN, draw_text, pen, text_width
from workbench.ui.theme import BODY, colour, theme

LOWEST_ROW, TALLEST_ROW, WIDEST_CELL = 23, 32, 560
MARKER_ROOM, PADDING = 17, 12
MOST_MEASURED = 200  # cells


@dataclass(frozen=True)
class Cell:
    text: str = ""
    marker: int | None = None
    shade: float = 0.0  # of a wash behind the text, from 0 to 1
    bar: float = 0.0  # how much of its width a bar behind the text takes
    ink: str | int = "accent"  # of either
    is_strong: bool = False
    is_quiet: bool = False
    is_left: bool = False  # as the first column always is
    tip: str = ""


@dataclass(frozen=True, eq=False)
class Cells:
    heads: Sequence[Cell]  # none for a table without headings
    rows: int
    row: Callable[[int], Sequence[Cell]]
    lit: int | None = None  # a row
    sought: int | None = None  # another, to bring into view

    @classmethod
    def listed(cls, heads: Sequence[str], rows: Sequence[Sequence[Cell]]) -> "Cells":
        return cls([Cell(head) for head in heads], len(rows), rows.__getitem__)


class Sheet(ScrollingDrawing):
    def __init__(self, name: str, hint: str, clicked: Callable[[int, int], object] | None = None) -> None:
        super().__init__()
        described(self, name, hint)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(120, 2 * LOWEST_ROW)
        self._clicked = clicked
        self.cells = Cells.listed([], [])
        self._natural: Floats = np.empty(0)
        self._edges: Floats = np.zeros(1)
        self._height, self._size, self._current = LOWEST_ROW, BODY, -1

    def show_cells(self, cells: Cells) -> None:
        old, self.cells = self.cells, cells
        columns = len(cells.heads or (cells.row(0) if cells.rows else ()))
        rows = [cells.heads, *map(cells.row, range(min(cells.rows, MOST_MEASURED // max(1, columns))))]
        widths = [[_width(cell) for cell in row] for row in rows if row]
        self._natural = np.max(widths, axis=0) if widths else np.empty(0)
        self._arrange()
        for row, before in ((cells.lit, old.lit), (cells.sought, old.sought)):
            if row is not None and row != before:
                self._bring_into_view(row)

    def keep_whole(self, most_rows: int = 12) -> None:
        """Take just the height that the rows need."""
        self.setFixedHeight((min(self.cells.rows, most_rows) + self._head_rows) * (LOWEST_ROW + 3) + 2)

    @property
    def _head_rows(self) -> int:
        return int(bool(self.cells.heads))

    def _arrange(self) -> None:
        room, lines, natural = self.viewport().rect(), self.cells.rows + self._head_rows, self._natural
        self._height = int(np.clip(room.height() // max(1, lines), LOWEST_ROW, TALLEST_ROW))
        stretch = room.width() / max(1, natural.sum())
        self._size = int(np.clip(BODY * stretch, 13, min(16, self._height - 9)))
        widths = natural * max(stretch, 13 / BODY) if stretch < 1.8 else natural * 1.8
        if len(widths) and widths.sum() > room.width():  # the widest column gives way first
            widest = int(widths.argmax())
            widths[widest] = min(widths[widest], max(64, widths[widest] - (widths.sum() - room.width())))
        self._edges = np.append(0, np.cumsum(widths))
        for bar, whole, page in (
            (self.horizontalScrollBar(), int(self._edges[-1]) - 1, room.width()),
            (self.verticalScrollBar(), lines * self._height, room.height()),
        ):
            bar.setRange(0, max(0, whole - page))
            bar.setPageStep(page)
            bar.setSingleStep(self._height)
        self.viewport().update()

    def _bring_into_view(self, row: int) -> None:
        bar, top = self.verticalScrollBar(), row * self._height
        bar.setValue(min(top, max(bar.value(), top + (1 + self._head_rows) * self._height - self.viewport().height())))

    def box(self, row: int, column: int) -> QRectF:
        """The headings are row -1. They and the first column do not scroll away."""
        left = self._edges[column] - self.horizontalScrollBar().value() * (column > 0)
        top = (row + self._head_rows) * self._height - self.verticalScrollBar().value() if row >= 0 else 0
        return QRectF(left, top, self._edges[column + 1] - self._edges[column], self._height)

    def _columns_in_view(self) -> list[int]:
        shift = self.horizontalScrollBar().value()
        seen = (self._edges[1:] > shift) & (self._edges[:-1] < shift + self.viewport().width())
        return [*(at for at in np.flatnonzero(seen).tolist() if at), 0] if len(seen) else []

    def draw(self, painter: QPainter) -> None:
        first, columns = self.verticalScrollBar().value() // self._height, self._columns_in_view()
        rows = range(first, min(self.cells.rows, first + self.viewport().height() // self._height + 2))
        for row in (*rows, *[-1] * self._head_rows):
            cells = self.cells.row(row) if row >= 0 else self.cells.heads
            is_lit = row >= 0 and (row == self.cells.lit or (row == self._current and self.hasFocus()))
            for column in columns:
                self._draw_cell(painter, self.box(row, column), cells[column], row < 0, not column, is_lit)

    def _draw_cell(self, painter: QPainter, box: QRectF, cell: Cell, is_head: bool, is_first: bool, lit: bool) -> None:
        ink = theme()
        painter.fillRect(box.toAlignedRect(), colour(ink.accent_wash if lit else ink.surface))
        painter.setPen(pen(ink.border if is_head else ink.grid))
        painter.drawLine(box.bottomLeft() - QPointF(0, 0.5), box.bottomRight() - QPointF(0, 0.5))
        if cell.shade or cell.bar:
            wash = box.adjusted(1, 1, -1, -2)
            wash.setWidth(wash.width() * (cell.bar or 1))
            painter.setPen(NO_PEN)
            painter.setBrush(ink_of(cell.ink, 0.28 if cell.bar else 0.5 * cell.shade))
            painter.drawRoundedRect(wash, 3, 3)
        is_bold, is_left = is_head or cell.is_strong, is_first or cell.is_left
        box = box.adjusted(4, 0, -2, -1)
        if cell.marker is not None:
            spare = 0 if is_left else max(0, box.width() - MARKER_ROOM - text_width(cell.text, self._size, is_bold)) / 2
            draw_marker(painter, QPointF(box.left() + spare + 6, box.center().y()), 5.5, cell.marker)
            box, is_left = box.adjusted(spare + MARKER_ROOM, 0, 0, 0), True
        shade = ink.muted if cell.is_quiet else ink.text
        draw_text(painter, box, cell.text, shade, self._size, is_bold, LEFT if is_left else CENTRED)

    def cell_at(self, place: QPointF) -> tuple[int, int] | None:
        row = int(place.y() + self.verticalScrollBar().value()) // self._height - self._head_rows
        row = -1 if place.y() < self._head_rows * self._height else row
        column = next((at for at in self._columns_in_view()[::-1] if self.box(row, at).contains(place)), None)
        return None if column is None or not -self._head_rows <= row < self.cells.rows else (row, column)

    def tip_at(self, place: QPointF) -> str:
        if not (found := self.cell_at(place)):
            return ""
        cell = (self.cells.row(found[0]) if found[0] >= 0 else self.cells.heads)[found[1]]
        return cell.tip or cell.text * (_width(cell) > self.box(*found).width())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._clicked and (found := self.cell_at(event.position())):
            self._current = found[0]
            self._clicked(*found)

    def move_by(self, rows: int) -> None:
        """As a click on the start of another row."""
        if self.cells.rows:
            now = self._current if self.cells.lit is None else self.cells.lit
            self._current = int(np.clip(now + rows, 0, self.cells.rows - 1))
            self._bring_into_view(self._current)
            self.viewport().update()
            if self._clicked:
                self._clicked(self._current, 0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.move_by(1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            event.ignore()


def _width(cell: Cell) -> float:
    return min(WIDEST_CELL, text_width(cell.text[:80], BODY, True)) + PADDING + MARKER_ROOM * (cell.marker is not None)
