"""A scatter plot over what a model predicts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from workbench.core.arrays import Floats, Ints, Mask
from workbench.ui.geometry.regions import Grid
from workbench.ui.items.markers import Looks, look_colour
from workbench.ui.items.plot import Drag, Frame
from workbench.ui.items.scatter import Scatter
from workbench.ui.painting import (
    NO_BRUSH,
    draw_image,
    draw_lines,
    draw_rects,
    image_of,
    nudge_of,
    pen,
    premultiplied,
)
from workbench.ui.theme import colour, theme

WASH, DARK_WASH = 0.18, 0.28


@dataclass(frozen=True, eq=False)
class Patches:
    boxes: Floats  # left, right, bottom, top
    looks: Ints
    is_new: Mask  # made by this step
    heights: Floats | None = None  # where the upright axis shows the amount predicted


@dataclass(frozen=True, eq=False)
class Raster:
    grid: Grid
    looks: Looks
    strengths: Floats | None = None  # by cell, from 0 to 1, in place of one even wash


@dataclass(frozen=True, eq=False)
class Query:
    step: int
    point: Floats


# Paints over the points. It is made off the GUI thread, and called on it.
Overlay = Callable[[QPainter, Frame], None]


class RegionsPlot(Scatter):
    patches: Patches | None = None
    raster: Raster | None = None
    overlay: Overlay | None = None
    query: Query | None = None

    def _ask_at(self, place: Floats) -> None:
        if self.query and self.dots:
            point = self.dots.plane.shifted(self.query.point, place * (1, self.dots.plane.axes[1] is not None))
            if self.workspace.player.playing:
                self.workspace.player.seek(self.query.step)
            self.workspace.look(query=(self.query.step, tuple(self.dots.problem.in_file_units(point))))

    def _is_on_query(self, pixel: QPointF) -> bool:
        if not self.query or not self.dots or self.brush.is_wet:
            return False
        return (QPointF(*self.frame.pixels(self.dots.plane.project(self.query.point))) - pixel).manhattanLength() < 24

    def begin_drag(self, pixel: QPointF, event: QMouseEvent) -> Drag | None:
        if self._is_on_query(pixel):
            return lambda to, _: self._ask_at(self.frame.place(to))
        return super().begin_drag(pixel, event)

    def click(self, pixel: QPointF, event: QMouseEvent) -> None:
        if self.query and not self.brush.is_wet:
            self._ask_at(self.frame.place(pixel))
        else:
            super().click(pixel, event)

    def cursor_at(self, pixel: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.OpenHandCursor if self._is_on_query(pixel) else super().cursor_at(pixel)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.query and self.dots and (nudge := nudge_of(event)):
            pixel = QPointF(*self.frame.pixels(self.dots.plane.project(self.query.point)))
            self._ask_at(self.frame.place(pixel + nudge * 10))
        else:
            event.ignore()

    def _on_screen(self, frame: Frame, boxes: Floats) -> Floats:
        x = frame.x(boxes[:, :2]).clip(-5, frame.width + 5).round()
        y = frame.y(boxes[:, 2:]).clip(-5, frame.height + 5).round()
        return np.column_stack([x[:, 0], y[:, 1], x[:, 1] - x[:, 0], y[:, 0] - y[:, 1]])

    def draw_under(self, painter: QPainter, frame: Frame) -> None:
        wash = DARK_WASH if theme().is_dark else WASH
        if self.raster:
            grid, shades, strengths = self.raster.grid, self.raster.looks, self.raster.strengths
            washes = [wash] if strengths is None else np.linspace(0, 0.75, 24).tolist()
            inks = premultiplied([look_colour(look, each) for look in shades.palette for each in washes])
            picks = shades.picks * len(washes) + (0 if strengths is None else np.rint(strengths * 23).astype(np.intp))
            (left, bottom), (right, top) = frame.pixels(np.reshape(grid.bounds, (2, 2)).T)
            box = QRectF(QPointF(left, top), QPointF(right, bottom))
            draw_image(painter, box, image_of(inks[picks].reshape(grid.answers.shape)))
        if not self.patches or self.raster:
            return
        boxes, looks = self._on_screen(frame, self.patches.boxes), self.patches.looks
        seen = boxes[:, 2] * boxes[:, 3] > 0
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(pen(colour(theme().muted, 0.7 if seen.sum() < 300 else 0)))
        for look in np.unique(looks[seen]).tolist():
            painter.setBrush(look_colour(look, wash if self.patches.heights is None else 0))
            draw_rects(painter, boxes[seen & (looks == look)])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def draw_over(self, painter: QPainter, frame: Frame) -> None:
        if self.overlay:
            self.overlay(painter, frame)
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
