"""Painting on a scatter plot. A stroke is drawn as it is made, and joins the data when it ends."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from workbench.core.arrays import Floats
from workbench.data.painting import Painting
from workbench.ui.items.markers import draw_marker
from workbench.ui.items.plot import Drag, Frame
from workbench.ui.painting import NO_BRUSH, NO_PEN, pen
from workbench.ui.theme import SERIES, colour, theme

if TYPE_CHECKING:
    from workbench.ui.items.scatter import Scatter

BRUSH_SPACING, SPRAY_SPACING, ERASER_SPACING = 16, 10, 4  # pixels along the stroke between dabs
POINTS_PER_SPRAY = 4


class Brush:
    def __init__(self, plot: "Scatter") -> None:
        self._plot, self._workspace = plot, plot.workspace
        self._random = np.random.default_rng()
        self._dabs: list[Floats] = []  # pixels
        self._pointer: QPointF | None = None

    @property
    def painting(self) -> Painting | None:
        """None unless the plot shows a painting by its own two coordinates."""
        dots, source = self._plot.dots, self._workspace.source
        if not dots or not isinstance(source, Painting) or dots.problem.data.name != source.title:
            return None
        features = [feature.name for feature in dots.problem.features]
        return source if source.is_shown_plainly(features, bool(dots.problem.edges)) else None

    @property
    def is_wet(self) -> bool:
        return self.painting is not None and not self._workspace.is_pinned and self._workspace.easel.tool != "move"

    def _on_screen(self, points: Floats) -> Floats:
        assert self._plot.dots
        axes = self._plot.dots.plane.axes
        return self._plot.frame.pixels(
            np.column_stack([(points[:, at] - a.offset) / a.scale for at, a in enumerate(axes) if a])
        )

    def hover(self, pixel: QPointF | None) -> None:
        pointer = pixel if self.is_wet and self._workspace.easel.tool != "brush" else None
        if pointer is not None or self._pointer is not None:
            self._pointer = pointer
            self._plot.redraw()

    def begin(self, pixel: QPointF) -> Drag | None:
        return self._stroke(np.array([pixel.x(), pixel.y()])) if self.is_wet else None

    def _stroke(self, start: Floats) -> Drag:
        easel, last = self._workspace.easel, start
        spacing = {"brush": BRUSH_SPACING, "spray": SPRAY_SPACING}.get(easel.tool, ERASER_SPACING)

        def dab(at: Floats) -> None:
            sprayed = at + self._random.normal(0, easel.radius / 2, (POINTS_PER_SPRAY, 2))
            self._dabs += list(sprayed) if easel.tool == "spray" else [at]

        def extend(to: QPointF, ended: bool) -> None:
            nonlocal last
            while (length := np.hypot(*(way := (to.x(), to.y()) - last))) >= spacing:
                dab(last := last + way * spacing / length)
            self.hover(to)
            self._plot.redraw()
            if ended:
                self._finish()

        self._dabs = []
        dab(start)
        return extend

    def _finish(self) -> None:
        easel, painting, dabs, frame = self._workspace.easel, self.painting, np.array(self._dabs), self._plot.frame
        self._dabs = []
        if not painting:
            return
        if easel.tool != "eraser":
            inside = ((dabs >= 0) & (dabs <= (frame.width, frame.height))).all(axis=1)
            self._workspace.paint(painting.with_points(self._plot.in_file_units(dabs[inside]), easel.of_class))
            return
        from scipy.spatial import KDTree

        apart = KDTree(dabs).query(self._on_screen(painting.points), distance_upper_bound=easel.radius)[0]
        self._workspace.paint(painting.without(np.isfinite(apart)))

    def draw(self, painter: QPainter, frame: Frame) -> None:
        easel = self._workspace.easel
        for x, y in self._dabs[-3000:]:
            if easel.tool == "eraser":
                painter.setPen(NO_PEN)
                painter.setBrush(colour(theme().surface))
                painter.drawEllipse(QPointF(x, y), easel.radius, easel.radius)
            else:
                draw_marker(painter, QPointF(x, y), self._plot.cloud.radius(frame), easel.of_class % SERIES)
        if self._pointer is not None:
            painter.setPen(pen(theme().muted, 1.5))
            painter.setBrush(NO_BRUSH)
            painter.drawEllipse(self._pointer, easel.radius, easel.radius)
