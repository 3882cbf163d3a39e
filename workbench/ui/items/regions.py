"""A scatter plot over what a model predicts."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from workbench.core.arrays import Floats, Ints, Mask
from workbench.ui.geometry.regions import Grid
from workbench.ui.items.markers import Looks, look_colour
from workbench.ui.items.plot import Frame
from workbench.ui.items.scatter import Scatter
from workbench.ui.painting import NO_BRUSH, draw_lines, draw_rects, image_of, pen, premultiplied
from workbench.ui.theme import colour, theme

WASH = 0.18


@dataclass(frozen=True, eq=False)
class Patches:
    boxes: Floats  # left, right, bottom, top
    looks: Ints
    is_new: Mask  # made by this step
    heights: Floats | None = None  # where the upright axis shows the amount predicted


class RegionsPlot(Scatter):
    patches: Patches | None = None
    raster: tuple[Grid, Looks] | None = None

    def _on_screen(self, frame: Frame, boxes: Floats) -> Floats:
        x = frame.x(boxes[:, :2]).clip(-5, frame.width + 5).round()
        y = frame.y(boxes[:, 2:]).clip(-5, frame.height + 5).round()
        return np.column_stack([x[:, 0], y[:, 1], x[:, 1] - x[:, 0], y[:, 0] - y[:, 1]])

    def draw_under(self, painter: QPainter, frame: Frame) -> None:
        if self.raster:
            grid, shades = self.raster
            inks = premultiplied([look_colour(look, WASH) for look in shades.palette])
            (left, bottom), (right, top) = frame.pixels(np.reshape(grid.bounds, (2, 2)).T)
            box = QRectF(QPointF(left, top), QPointF(right, bottom))
            painter.drawImage(box, image_of(inks[shades.picks].reshape(grid.answers.shape)))
        if not self.patches or self.raster:
            return
        boxes, looks = self._on_screen(frame, self.patches.boxes), self.patches.looks
        seen = boxes[:, 2] * boxes[:, 3] > 0
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(pen(colour(theme().muted, 0.7 if seen.sum() < 300 else 0)))
        for look in np.unique(looks[seen]).tolist():
            painter.setBrush(look_colour(look, WASH if self.patches.heights is None else 0))
            draw_rects(painter, boxes[seen & (looks == look)])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def draw_over(self, painter: QPainter, frame: Frame) -> None:
        if not (patches := self.patches):
            return
        boxes = self._on_screen(frame, patches.boxes)
        if patches.heights is None:
            painter.setPen(pen(theme().text, 2.5))
            painter.setBrush(NO_BRUSH)
            draw_rects(painter, boxes[patches.is_new])
            return
        levels = np.column_stack([boxes[:, 0], y := frame.y(patches.heights), boxes[:, 0] + boxes[:, 2], y])
        for ink, lines in ((theme().text, levels), (theme().accent, levels[patches.is_new])):
            painter.setPen(pen(ink, 3.5))
            draw_lines(painter, lines)
