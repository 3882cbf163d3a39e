"""A square to draw on."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from workbench.core.sketches import PEN, Stroke
from workbench.ui.controls import described
from workbench.ui.drawings import Drawing
from workbench.ui.painting import draw_text, pen, polygon
from workbench.ui.theme import LARGE, colour, theme


class Pad(Drawing):
    def __init__(self, drew: Callable[[tuple[Stroke, ...]], None]) -> None:
        super().__init__()
        described(self, "Drawing pad", "Draw with the mouse; right-click to clear")
        self.setMinimumSize(110, 110)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._drew = drew
        self.strokes: tuple[Stroke, ...] = ()

    def box(self) -> QRectF:
        side = min(self.width(), self.height()) - 2
        return QRectF((self.width() - side) / 2, 1, side, side)

    def draw(self, painter: QPainter) -> None:
        box = self.box()
        painter.setPen(pen(theme().faint, 1.5))
        painter.setBrush(colour(theme().window))
        painter.drawRoundedRect(box, 8, 8)
        if not self.strokes:
            draw_text(painter, box, "Draw here", theme().muted, LARGE)
        line = pen(theme().text, 2 * PEN * box.width())
        line.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(line)
        painter.setClipRect(box)
        for stroke in self.strokes:
            points = np.array([*stroke, np.add(stroke[-1], 1e-4)])  # so that a single dot has a length
            painter.drawPolyline(polygon(points * box.width() + (box.left(), box.top())))

    def set_strokes(self, strokes: tuple[Stroke, ...]) -> None:
        self.strokes = strokes
        self.update()
        self._drew(strokes)

    def _place(self, event: QMouseEvent) -> tuple[float, float]:
        place = (event.position() - self.box().topLeft()) / self.box().width()
        return min(1, max(0, place.x())), min(1, max(0, place.y()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.set_strokes((*self.strokes, (self._place(event),)) if event.button() == Qt.MouseButton.LeftButton else ())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.strokes and event.buttons() & Qt.MouseButton.LeftButton:
            self.set_strokes((*self.strokes[:-1], (*self.strokes[-1], self._place(event))))
