"""A scrolling grid of which only the tiles in view are drawn."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame

from workbench.ui.controls import described
from workbench.ui.drawings import ScrollingDrawing
from workbench.ui.painting import draw_text
from workbench.ui.theme import theme


class Tiles(ScrollingDrawing):
    def __init__(self, name: str, hint: str, least_width: int, height: int) -> None:
        super().__init__()
        described(self, name, hint)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setMinimumHeight(min(height, 100))
        self.least_width, self.tile_height = least_width, height
        self.count, self.when_empty = 0, ""

    def draw_tile(self, painter: QPainter, box: QRectF, at: int) -> None:
        raise NotImplementedError

    def set_count(self, count: int) -> None:
        self.count, bar = count, self.verticalScrollBar()
        bar.setRange(0, max(0, -(-count // self._columns) * self.tile_height - self.viewport().height()))
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(self.tile_height // 2)
        self.viewport().update()

    def bring_into_view(self, at: int) -> None:
        top, bar = at // self._columns * self.tile_height, self.verticalScrollBar()
        rows_above = max(0, self.viewport().height() // self.tile_height - 1)
        if not bar.value() <= top <= bar.value() + self.viewport().height() - self.tile_height:
            bar.setValue(top if top < bar.value() else top - rows_above * self.tile_height)

    @property
    def _columns(self) -> int:
        return max(1, self.viewport().width() // self.least_width)

    def tile(self, at: int) -> QRectF:
        (row, column), width = divmod(at, self._columns), self.viewport().width() // self._columns
        return QRectF(
            column * width + 2,
            row * self.tile_height - self.verticalScrollBar().value() + 2,
            width - 4,
            self.tile_height - 4,
        )

    def in_view(self) -> range:
        top = self.verticalScrollBar().value()
        rows = top // self.tile_height, (top + self.viewport().height()) // self.tile_height + 1
        return range(rows[0] * self._columns, min(self.count, rows[1] * self._columns))

    def tile_at(self, place: QPointF) -> int | None:
        return next((at for at in self.in_view() if self.tile(at).contains(place)), None)

    def draw(self, painter: QPainter) -> None:
        for at in self.in_view():
            self.draw_tile(painter, self.tile(at), at)
        if not self.count:
            draw_text(painter, QRectF(self.viewport().rect()), self.when_empty, theme().muted)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_count(self.count)
