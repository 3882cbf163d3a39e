"""The scatter plot on which clusters, merges and regions are drawn."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from workbench.core.arrays import Array, Ints
from workbench.core.problem import Problem
from workbench.ui.geometry.plane import Plane
from workbench.ui.items.brush import Brush
from workbench.ui.items.legend import Entries
from workbench.ui.items.plot import Drag, Frame, Plot
from workbench.ui.items.points import MOST_MARKED, PointCloud
from workbench.ui.painting import draw_band, draw_text, text_width
from workbench.ui.theme import theme
from workbench.workspace.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Dots:
    problem: Problem
    plane: Plane
    styles: Array
    legend: Entries
    has_selection: bool
    distances_matter: bool


def _canvas_of(dots: Dots) -> object:
    """Equal from stroke to stroke of a painting, so that the axes stand still."""
    axes = [axis and (axis.name, axis.offset, axis.scale, len(axis.levels)) for axis in dots.plane.axes]
    return dots.problem.data.canvas and (dots.problem.data.canvas, axes)


class Scatter(Plot):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Scatter plot", "Drag to pan, scroll to zoom, Shift and drag to select")
        self.workspace = workspace
        self.dots: Dots | None = None
        self.cloud = PointCloud()
        self.brush = Brush(self)
        self._band: QRectF | None = None

    def draw_under(self, painter: QPainter, frame: Frame) -> None:
        pass

    def draw_over(self, painter: QPainter, frame: Frame) -> None:
        pass

    def show_dots(self, dots: Dots) -> None:
        plane, old, self.dots = dots.plane, self.dots, dots
        if not old or old.plane is not plane:
            repainted = old is not None and _canvas_of(old) == _canvas_of(dots) is not None
            if not repainted:
                self.across.measure(plane.axes[0], *plane.bounds[:2])
                self.up.measure(plane.axes[1], *plane.bounds[2:])
                self.box.setAspectLocked(dots.distances_matter and plane.axes[1] is not None)
            self.set_bounds(
                plane.bounds,
                keep_view=repainted
                and old is not None
                and (old.plane.bounds == plane.bounds or self.frame.holds(plane.bounds)),
            )
        self.cloud.show(plane.points, dots.styles, dots.has_selection)
        self.redraw()
        self.brush.catch_up()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if not self.dots:
            return
        self.draw_under(painter, frame)
        self.cloud.draw(painter, frame)
        self._name_points(painter, frame, self.dots)
        self.draw_over(painter, frame)
        self.brush.draw(painter, frame)
        draw_band(painter, self._band)

    def _name_points(self, painter: QPainter, frame: Frame, dots: Dots) -> None:
        """A few named points get their names, where there is room."""
        radius, data = self.cloud.radius(frame), dots.problem.data
        if not data.row_names or len(dots.styles) > MOST_MARKED:
            return
        pixels = frame.pixels(dots.plane.points.T).tolist()
        taken = [QRectF(x - radius, y - radius, 2 * radius, 2 * radius).adjusted(2, 2, -2, -2) for x, y in pixels]
        for row, (x, y) in zip(dots.plane.rows.tolist(), pixels, strict=True):
            width, gap = min(140, text_width(name := data.row_name(row), 13)), radius + 3
            corners = (gap, -7), (-gap - width, -7), (-width / 2, -gap - 14), (-width / 2, gap)
            for box in (QRectF(x + dx, y + dy, width, 14) for dx, dy in corners):
                if frame.rect.contains(box) and not any(map(box.intersects, taken)):
                    taken.append(box)
                    draw_text(painter, box, name, theme().text, 13)
                    break

    def cursor_at(self, pixel: QPointF) -> Qt.CursorShape:
        self.brush.hover(pixel)
        return Qt.CursorShape.CrossCursor if self.brush.is_wet else Qt.CursorShape.ArrowCursor

    def leaveEvent(self, event: QEvent) -> None:
        self.brush.hover(None)
        super().leaveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _select(self, points: Ints | list[int]) -> None:
        if self.dots:
            self.workspace.select_rows(self.dots.problem.data, self.dots.plane.rows[points])

    def begin_drag(self, pixel: QPointF, event: QMouseEvent) -> Drag | None:
        def stretch(to: QPointF, dropped: bool) -> None:
            band = QRectF(pixel, to).normalized()
            self._band = None if dropped else band
            self.redraw()
            if dropped:
                self._select(self.frame.inside(band, *self.cloud.points))

        return stretch if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else self.brush.begin(pixel)

    def click(self, pixel: QPointF, event: QMouseEvent) -> None:
        if self.brush.is_wet and event.button() == Qt.MouseButton.LeftButton and (stroke := self.brush.begin(pixel)):
            stroke(pixel, True)
            return
        point = self.cloud.nearest(self.frame, pixel)
        self._select([] if point is None else [point])

    def tip_at(self, pixel: QPointF) -> str:
        point = self.cloud.nearest(self.frame, pixel)
        if point is None or not self.dots or self.brush.is_wet:
            return ""
        return self.dots.problem.data.row_text(int(self.dots.plane.rows[point]))
