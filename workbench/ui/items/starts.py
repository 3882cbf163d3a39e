"""Where several starts came to rest, side by side."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter

from workbench.core.arrays import Array, Floats
from workbench.core.charts import Bounds
from workbench.ui.controls import described
from workbench.ui.drawings import Drawing
from workbench.ui.items.plot import Frame
from workbench.ui.items.points import PointCloud
from workbench.ui.painting import NO_BRUSH, draw_text, pen, tile_boxes
from workbench.ui.theme import theme


@dataclass(frozen=True, eq=False)
class Outcome:
    index: int  # of the first step that reached it
    title: str
    caption: str
    is_current: bool
    points: Floats
    styles: Array
    bounds: Bounds


class StartsGallery(Drawing):
    def __init__(self, seek: Callable[[int], None]) -> None:
        super().__init__()
        described(self, "Starts", "The different results of the starts so far, best first. Click one to go there")
        self._seek = seek
        self.outcomes: list[Outcome] = []
        self._clouds: list[PointCloud] = []

    def show_outcomes(self, outcomes: list[Outcome]) -> None:
        self.outcomes = outcomes
        self._clouds += [PointCloud(self, size=0.7) for _ in outcomes[len(self._clouds) :]]
        for cloud, outcome in zip(self._clouds, outcomes, strict=False):
            cloud.show(outcome.points, outcome.styles, False)
        self.update()

    def boxes(self) -> list[QRectF]:
        return tile_boxes(QRectF(self.rect()), max(2, len(self.outcomes)), 1.1)

    def draw(self, painter: QPainter) -> None:
        if not self.outcomes:
            draw_text(painter, QRectF(self.rect()), "No start has ended yet", theme().muted)
        for outcome, cloud, box in zip(self.outcomes, self._clouds, self.boxes(), strict=False):
            painter.setPen(pen(theme().accent, 3) if outcome.is_current else pen(theme().border))
            painter.setBrush(NO_BRUSH)
            painter.drawRoundedRect(box, 6, 6)
            caption = QRectF(box.left() + 2, box.bottom() - 21, box.width() - 4, 20)
            draw_text(painter, caption, outcome.caption, theme().text, bold=outcome.is_current)
            draw_text(painter, caption.translated(0, 22 - box.height()), outcome.title, theme().muted, 12)
            painter.translate(corner := box.topLeft() + QPointF(3, 18))
            cloud.draw(painter, Frame(*outcome.bounds, max(1, box.width() - 6), math.ceil(max(1, box.height() - 38))))
            painter.translate(-corner)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for outcome, box in zip(self.outcomes, self.boxes(), strict=False):
            if box.contains(event.position()):
                self._seek(outcome.index)
