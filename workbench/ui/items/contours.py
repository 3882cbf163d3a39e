"""A path of descent on its landscape, with a start to drag."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from workbench.core.arrays import Array, Floats
from workbench.core.offers.lines import Descending, Landscape
from workbench.core.problem import Feature
from workbench.ui.items.markers import NOISE, draw_marker
from workbench.ui.items.plot import Drag, Frame, Plot
from workbench.ui.items.shapes import draw_arrow, draw_handle
from workbench.ui.painting import (
    NO_PEN,
    blend,
    draw_image,
    draw_lines,
    draw_rects,
    image_of,
    nudge_of,
    pen,
    polygon,
)
from workbench.ui.theme import colour, theme
from workbench.workspace.workspace import Workspace

SIDE, BANDS = 300, 14


@dataclass(frozen=True, eq=False)
class Trail:
    landscape: Landscape
    ground: Array  # a curve's points, or a surface's bands from the top row down
    path: Floats  # on the plot
    downhill: Floats

    @classmethod
    def of(cls, step: Descending) -> "Trail":
        landscape, path, gradient = step.landscape(), step.path(), step.gradient()
        left, right, bottom, top = landscape.bounds
        x, y = np.linspace(left, right, SIDE), np.linspace(top, bottom, SIDE)[:, None]
        if landscape.up is None:
            path = np.column_stack([path[:, 0], landscape.heights(path[:, 0], path[:, 1])])
            return cls(
                landscape,
                np.column_stack([x, landscape.heights(x, x)]),
                path,
                -gradient[0] * np.array([1, gradient[0]]),
            )
        heights = landscape.heights(x, y)
        depths = ((heights - heights.min()) / (np.quantile(heights, 0.95) - heights.min() or 1)) ** 0.4
        return cls(landscape, np.minimum(depths * BANDS, BANDS).astype(np.intp), path, -gradient)


def _within_reach(starts: Floats, ends: Floats) -> Floats:
    """Lines cut along their own direction to a few thousand pixels, which is what Qt draws well."""
    lengths = np.hypot(*(ends - starts).T)[:, None]
    ways = (ends - starts) / lengths.clip(1e-9)
    nearest = (-starts * ways).sum(axis=1, keepdims=True)
    cuts = [starts + ways * (nearest + reach).clip(0, lengths) for reach in (-5000, 5000)]
    return np.hstack(cuts).clip(-20_000, 20_000)


class ContourPlot(Plot):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Landscape", "Drag the start, or move it with Shift and the arrows. The arrow points downhill")
        self._workspace = workspace
        self.trail: Trail | None = None
        self.box.setMouseEnabled(False, False)

    def show_trail(self, trail: Trail) -> None:
        old, self.trail, new = self.trail and self.trail.landscape, trail, trail.landscape
        if not old or (old.bounds, old.across.name) != (new.bounds, new.across.name):
            self.across.measure(new.across, *new.bounds[:2])
            self.up.measure(new.up or Feature("Height"), *new.bounds[2:])
            self.set_bounds(new.bounds)
        self.redraw()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if not (trail := self.trail):
            return
        if trail.landscape.up is None:
            self.draw_grid(painter, frame)
            painter.setPen(pen(theme().accent, 3))
            painter.drawPolyline(polygon(frame.pixels(trail.ground)))
        else:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            shades = blend(theme().surface, [(theme().accent_fill, np.linspace(0.62, 0.02, BANDS + 1))])
            draw_image(painter, frame.rect, image_of(shades[trail.ground]))
        if trail.landscape.lowest:
            draw_marker(painter, QPointF(*frame.pixels(np.array(trail.landscape.lowest))), 8, NOISE)
        path = frame.pixels(trail.path)
        painter.setPen(pen(theme().text, 2))
        draw_lines(painter, _within_reach(path[:-1], path[1:]))
        painter.setPen(NO_PEN)
        painter.setBrush(colour(theme().text))
        draw_rects(painter, np.column_stack([path - 2.5, np.full(path.shape, 5)]))
        draw_handle(painter, path[0], "S")
        way = trail.downhill * (frame.width / (frame.right - frame.left), frame.height / (frame.bottom - frame.top))
        draw_arrow(painter, path[-1], way * (np.hypot(*way) > 1), 48, theme().wrong)
        painter.setPen(pen(theme().surface, 2))
        painter.setBrush(colour(theme().wrong))
        painter.drawEllipse(QPointF(*path[-1]), 7, 7)

    def click(self, pixel: QPointF, event: QMouseEvent | None = None) -> None:
        if self.trail:
            x, y = self.frame.places(np.clip([pixel.x(), pixel.y()], 0, (self.frame.width, self.frame.height))).tolist()
            start = self.trail.landscape.start_at(x, y)
            self._workspace.set_from_picture({name: float(f"{value:.4g}") for name, value in start.items()})

    def begin_drag(self, pixel: QPointF, event: QMouseEvent) -> Drag:
        return lambda to, dropped: self.click(to) if dropped or not self._workspace.progress else None

    def cursor_at(self, pixel: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.CrossCursor

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.trail and (nudge := nudge_of(event)):
            self.click(QPointF(*self.frame.pixels(self.trail.path[0])) + nudge * 12)
        else:
            event.ignore()
