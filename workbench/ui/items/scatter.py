"""The scatter plot on which clusters, merges and regions are drawn."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.problem import Problem
from workbench.ui.geometry.plane import Plane
from workbench.ui.items.brush import Brush
from workbench.ui.items.legend import Entries
from workbench.ui.items.markers import Looks
from workbench.ui.items.mover import Mover
from workbench.ui.items.plot import Drag, Frame, Plot
from workbench.ui.items.points import MOST_MARKED, PointCloud
from workbench.ui.items.question import Question, badge_boxes, draw_question, guess_at
from workbench.ui.painting import draw_band, draw_text, nudge_of, text_width
from workbench.ui.theme import theme
from workbench.workspace.quiz import guess
from workbench.workspace.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Dots:
    problem: Problem
    plane: Plane
    styles: Array
    legend: Entries
    has_selection: bool
    distances_matter: bool
    looks: Looks | None = None
    moved: Floats | None = None  # where the points are at this step, if not where the plane has them

    @property
    def points(self) -> Floats:
        return self.plane.points if self.moved is None else self.moved


def _is_reworked(old: Dots, new: Dots) -> bool:
    """Whether points were only painted or moved, so that the axes should stand still."""
    first, second = old.problem.data, new.problem.data
    axes = [[axis and (axis.name, axis.scale, len(axis.levels)) for axis in each.plane.axes] for each in (old, new)]
    is_same_source = first.canvas == second.canvas if first.canvas else first.original is second.original
    return is_same_source and axes[0] == axes[1] and (first is not second or bool(first.canvas))


class Scatter(Plot):
    moves_points = False  # of data that is not painted, too

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Scatter plot", "Drag to pan, scroll to zoom, Shift and drag to select")
        self.workspace = workspace
        self.dots: Dots | None = None
        self.cloud = PointCloud(self.viewport())
        self.brush, self.mover = Brush(self), Mover(self)
        self._band: QRectF | None = None
        self.question: Question | None = None

    def draw_under(self, painter: QPainter, frame: Frame) -> None:
        pass

    def draw_over(self, painter: QPainter, frame: Frame) -> None:
        pass

    def covered(self, frame: Frame) -> list[QRectF]:
        """Where `draw_over` would hide a point's name."""
        return []

    def point_tip(self, point: int) -> str:
        """Lines to put before the row's own."""
        return ""

    def show_dots(self, dots: Dots) -> None:
        plane, old, self.dots = dots.plane, self.dots, dots
        if old and old.plane is not plane and _is_reworked(old, dots):
            self._follow(old.plane, plane)
        elif not old or old.plane is not plane:
            self.across.measure(plane.axes[0], *plane.bounds[:2])
            self.up.measure(plane.axes[1], *plane.bounds[2:])
            self.box.setAspectLocked(dots.distances_matter and plane.axes[1] not in (None, dots.problem.amount))
            self.set_bounds(plane.bounds)
        self.cloud.show(dots.points, dots.styles, dots.has_selection, dots.looks)
        self.redraw()
        self.mover.catch_up()

    def _follow(self, old: Plane, new: Plane) -> None:
        """The view stays on the same values, though the plane's origin may have moved, unless points have left it."""
        shift = [(a.offset - b.offset) / a.scale if a and b else 0 for a, b in zip(old.axes, new.axes, strict=True)]
        self.across.feature, self.up.feature = new.axes
        if any(shift):
            self.box.translateBy(x=shift[0], y=shift[1])
        (left, bottom), (right, top) = new.points.min(axis=1, initial=np.inf), new.points.max(axis=1, initial=-np.inf)
        is_in_view = self._drag is not None or self.frame.holds((left, right, bottom, top))
        self.set_bounds(new.bounds, keep_view=is_in_view or old.bounds == new.bounds)

    def in_file_units(self, pixels: Floats) -> Floats:
        assert self.dots
        places = self.frame.places(pixels)
        return np.column_stack([a.offset + a.scale * places[:, at] for at, a in enumerate(self.dots.plane.axes) if a])

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if not self.dots:
            return
        self.draw_under(painter, frame)
        self.cloud.draw(painter, frame)
        self._name_points(painter, frame, self.dots)
        self.draw_over(painter, frame)
        if self.question:
            draw_question(painter, frame, self.question)
        self.brush.draw(painter, frame)
        draw_band(painter, self._band)

    def _name_points(self, painter: QPainter, frame: Frame, dots: Dots) -> None:
        """A few named points get their names, where there is room."""
        radius, data = self.cloud.radius(frame), dots.problem.data
        if not data.row_names or len(dots.styles) > MOST_MARKED:
            return
        pixels = frame.pixels(dots.points.T).tolist()
        taken = [
            QRectF(x - radius, y - radius, 2 * radius, 2 * radius).adjusted(2, 2, -2, -2)
            for x, y in np.nan_to_num(pixels, nan=-99).tolist()
        ]
        taken += self.covered(frame) + (badge_boxes(frame, self.question) if self.question else [])
        for row, (x, y) in zip(dots.plane.rows.tolist(), pixels, strict=True):
            if np.isnan(x + y):
                continue
            width = min(140, text_width(name := data.row_name(row), 13))
            corners = [
                corner
                for gap in (radius + 3, 19)
                for corner in ((gap, -7), (-gap - width, -7), (-width / 2, -gap - 14), (-width / 2, gap))
            ]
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

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(bool((nudge := nudge_of(event)) and self.mover.nudge_selected(nudge)))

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

        return (
            stretch
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            else self.brush.begin(pixel) or self.mover.begin(pixel)
        )

    def takes_guess(self, pixel: QPointF) -> bool:
        answer = guess_at(self.frame, self.question, pixel) if self.question else None
        if answer is not None:
            guess(self.workspace, answer)
        return answer is not None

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
        return self.point_tip(point) + self.dots.problem.data.row_text(int(self.dots.plane.rows[point]))
