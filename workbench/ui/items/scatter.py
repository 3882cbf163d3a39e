"""The scatter plot on which clusters, merges and regions are drawn."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from workbench.core.arrays import Array, Ints
from workbench.core.problem import Problem
from workbench.ui.geometry.plane import Plane
from workbench.ui.items.legend import Entries
from workbench.ui.items.plot import Drag, Frame, Plot
from workbench.ui.items.points import PointCloud
from workbench.ui.painting import pen
from workbench.ui.theme import colour, theme
from workbench.workspace.workspace import Workspace

MOST_CELLS_IN_A_TIP = 12


@dataclass(frozen=True, eq=False)
class Dots:
    problem: Problem
    plane: Plane
    styles: Array
    legend: Entries
    has_selection: bool
    distances_matter: bool


class Scatter(Plot):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Scatter plot", "Drag to pan, scroll to zoom, Shift and drag to select")
        self.workspace = workspace
        self.dots: Dots | None = None
        self.cloud = PointCloud()
        self._band: QRectF | None = None

    def draw_under(self, painter: QPainter, frame: Frame) -> None:
        pass

    def draw_over(self, painter: QPainter, frame: Frame) -> None:
        pass

    def show_dots(self, dots: Dots) -> None:
        plane, old, self.dots = dots.plane, self.dots, dots
        if not old or old.plane is not plane:
            self.across.measure(plane.axes[0], *plane.bounds[:2])
            self.up.measure(plane.axes[1], *plane.bounds[2:])
            self.box.setAspectLocked(dots.distances_matter and plane.axes[1] is not None)
            self.set_bounds(plane.bounds)
        self.cloud.show(plane.points, dots.styles, dots.has_selection)
        self.redraw()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if not self.dots:
            return
        self.draw_under(painter, frame)
        self.cloud.draw(painter, frame)
        self.draw_over(painter, frame)
        if self._band:
            painter.setPen(pen(theme().accent, 1.5))
            painter.setBrush(colour(theme().accent, 0.12))
            painter.drawRect(self._band)

    def _select(self, points: Ints | list[int]) -> None:
        if self.dots:
            self.workspace.select_rows(self.dots.problem.data, self.dots.plane.rows[points])

    def begin_drag(self, pixel: QPointF, event: QMouseEvent) -> Drag | None:
        def stretch(to: QPointF, dropped: bool) -> None:
            band = QRectF(pixel, to).normalized()
            self._band = None if dropped else band
            self.redraw()
            if dropped:
                x, y = self.frame.x(self.cloud.points[0]), self.frame.y(self.cloud.points[1])
                inside = (x >= band.left()) & (x <= band.right()) & (y >= band.top()) & (y <= band.bottom())
                self._select(np.flatnonzero(inside))

        return stretch if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else None

    def click(self, pixel: QPointF, event: QMouseEvent) -> None:
        point = self.cloud.nearest(self.frame, pixel)
        self._select([] if point is None else [point])

    def tip_at(self, pixel: QPointF) -> str:
        point = self.cloud.nearest(self.frame, pixel)
        if point is None or not self.dots:
            return ""
        data, row = self.dots.problem.data, int(self.dots.plane.rows[point])
        columns = data.columns[:MOST_CELLS_IN_A_TIP] if data.images is None else data.columns[data.images[0].size :]
        return "\n".join([f"Row {row + 1:,}", *(f"{c.name}: {c.cell(row)[:80] or 'missing'}" for c in columns)])
