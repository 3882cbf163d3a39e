"""Centres over a scatter plot: they glide, leave trails, own cells, and can be moved by hand."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from workbench.core.arrays import Floats, Ints
from workbench.core.offers import CentreEdit
from workbench.ui.geometry.polygons import voronoi_cells
from workbench.ui.items.plot import Drag, Frame
from workbench.ui.items.scatter import Scatter
from workbench.ui.painting import NO_BRUSH, NO_PEN, draw_lines, draw_rects, draw_text, pen, polygon
from workbench.ui.theme import colour, ink_on, series_colour, theme
from workbench.workspace.run import Run
from workbench.workspace.workspace import Workspace

GLIDE_SECONDS = 0.6
NUDGE_PIXELS = 16
_NUDGES = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


@dataclass(frozen=True, eq=False)
class Placed:
    run: Run
    index: int  # of the step
    centres: Floats  # (k, features)
    numbers: tuple[int, ...]
    trails: Floats  # (places, k, 2) on the plane, ending where the centres are now
    is_coloured: bool  # not while the colours stand for classes


class CentresPlot(Scatter):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.placed: Placed | None = None
        self.places: Floats = np.empty((0, 2))  # where the centres are drawn at this instant
        self.chosen: int | None = None  # the cluster that the keys and the Remove button act on
        self._glide_from: Floats | None = None
        self._glided = 0.0
        self._held: int | None = None

    def show_centres(self, placed: Placed, may_glide: bool) -> None:
        old, self.placed = self.placed, placed
        same_centres = old is not None and old.numbers == placed.numbers
        if self._held is not None and same_centres:
            return
        self._held = None
        if not (may_glide and same_centres):
            self.places, self._glide_from = placed.trails[-1], None
        elif old and not np.array_equal(old.trails[-1], placed.trails[-1]):
            self._glide_from, self._glided = self.places, 0.0
        if self.chosen not in placed.numbers:
            self.chosen = None

    def animate(self, seconds: float) -> None:
        if self._glide_from is None or not self.placed:
            return
        player = self.workspace.player
        duration = min(GLIDE_SECONDS, 0.8 * player.step_seconds()) if player.playing else GLIDE_SECONDS
        done = self._glided = min(1.0, self._glided + seconds / duration)
        self.places = self._glide_from + (self.placed.trails[-1] - self._glide_from) * (done * done * (3 - 2 * done))
        if done == 1:
            self._glide_from = None
        self.redraw()

    def draw_under(self, painter: QPainter, frame: Frame) -> None:
        if not self.placed or not self.dots or not self.dots.plane.is_whole_space:
            return
        cells = voronoi_cells(self.places, (frame.left, frame.right, frame.bottom, frame.top))
        outlines = [
            (n, frame.pixels(np.array(cell))) for n, cell in zip(self.placed.numbers, cells, strict=True) if cell
        ]
        painter.setPen(NO_PEN)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for number, corners in outlines:
            painter.setBrush(series_colour(number, 0.11 * self.placed.is_coloured))
            painter.drawConvexPolygon(polygon(corners))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        starts = np.concatenate([corners for _, corners in outlines])
        edges = np.hstack(
            [starts, np.concatenate([part for _, corners in outlines for part in (corners[1:], corners[:1])])]
        )
        middles = (edges[:, :2] + edges[:, 2:]) / 2
        inner = (middles > 0.5).all(axis=1) & (middles < (frame.width - 0.5, frame.height - 0.5)).all(axis=1)
        # Two cells run along each inner edge in opposite directions, and one of them draws it.
        once = (edges[:, 2:] - edges[:, :2]) @ (1, np.pi) > 0
        painter.setPen(pen(theme().faint, 1.5))
        draw_lines(painter, edges[inner & once])

    def _radius(self) -> float:
        return 14 if len(self.places) <= 20 else 9

    def draw_over(self, painter: QPainter, frame: Frame) -> None:
        if not self.placed:
            return
        places = frame.pixels(self.places)
        self._draw_trails(painter, np.concatenate([frame.pixels(self.placed.trails[:-1]), places[None]]))
        radius = self._radius()
        for number, (x, y) in zip(self.placed.numbers, places.tolist(), strict=True):
            fill, centre = series_colour(number) if self.placed.is_coloured else colour(theme().surface), QPointF(x, y)
            painter.setPen(pen(theme().surface, 2))
            painter.setBrush(colour(theme().text))
            painter.drawEllipse(centre, radius + 3, radius + 3)
            painter.setPen(NO_PEN)
            painter.setBrush(fill)
            painter.drawEllipse(centre, radius - 0.5, radius - 0.5)
            if number == self.chosen:
                painter.setPen(pen(theme().accent, 2, Qt.PenStyle.DotLine))
                painter.setBrush(NO_BRUSH)
                painter.drawEllipse(centre, radius + 8, radius + 8)
            box = QRectF(x - radius, y - radius, 2 * radius, 2 * radius)
            draw_text(painter, box, str(number + 1), ink_on(fill), int(radius) + 2, True)

    def _draw_trails(self, painter: QPainter, trails: Floats) -> None:
        # Leave out the places too close together to see: a settling centre makes hundreds of them.
        trails = trails.swapaxes(0, 1)
        strides = np.linalg.norm(np.diff(trails, axis=1, prepend=trails[:, :1]), axis=2)
        kept = np.diff(np.cumsum(strides, axis=1) // 7, axis=1, prepend=-1) > 0
        kept[:, -1] = True
        places, owners = trails[kept], np.nonzero(kept)[0]
        lines = np.hstack([places[:-1], places[1:]])[owners[:-1] == owners[1:]]
        painter.setPen(pen(theme().text, 2))
        draw_lines(painter, lines)
        painter.setPen(NO_PEN)
        painter.setBrush(colour(theme().text))
        draw_rects(painter, np.column_stack([lines[:, :2] - 2.5, np.full((len(lines), 2), 5)]))

    def _centre_at(self, pixel: QPointF) -> int | None:
        if self.brush.is_wet:
            return None
        apart = np.hypot(*(self.frame.pixels(self.places) - (pixel.x(), pixel.y())).T)
        return int(apart.argmin()) if apart.min(initial=np.inf) <= self._radius() + 5 else None

    def _edit(self, at: int | None, position: Floats | None) -> None:
        if self.placed:
            cluster = None if at is None else self.placed.numbers[at]
            point = None if position is None else tuple(position.tolist())
            self.workspace.edit_centre(self.placed.run, CentreEdit(self.placed.index, cluster, point))

    def _move(self, at: int, place: Floats) -> None:
        if self.placed and self.dots:
            self._edit(at, self.dots.plane.shifted(self.placed.centres[at], place))

    def add_centre(self, place: Floats | None = None) -> None:
        """It starts from the row nearest the place; with no place, from a row far from every centre."""
        if not self.dots or not self.placed:
            return
        plane, x = self.dots.plane, self.dots.problem.train.x
        rows: Ints = np.arange(0, len(x), 1 + len(x) // 5000)
        others = self.places if place is None else place[None]
        apart = np.min([np.hypot(*(plane.points[:, rows] - other[:, None])) for other in others], axis=0)
        start = x[rows[apart.argmax() if place is None else apart.argmin()]].astype(np.float64)
        self._edit(None, start if place is None else plane.shifted(start, place))

    def remove_centre(self) -> None:
        """The chosen one, or else the last."""
        if self.placed and len(numbers := self.placed.numbers) > 1:
            self._edit(numbers.index(self.chosen) if self.chosen in numbers else len(numbers) - 1, None)

    def choose_next(self) -> None:
        if self.placed:
            numbers = self.placed.numbers
            self.chosen = numbers[(numbers.index(self.chosen) + 1) % len(numbers) if self.chosen in numbers else 0]
            self.setFocus()
            self.redraw()

    def begin_drag(self, pixel: QPointF, event: QMouseEvent) -> Drag | None:
        at = self._centre_at(pixel)
        if at is None or not self.placed:
            return super().begin_drag(pixel, event)
        numbers, hold = self.placed.numbers, QPointF(*self.frame.pixels(self.places[at])) - pixel
        self.workspace.player.seek(self.placed.index)

        def carry(to: QPointF, dropped: bool) -> None:
            if not self.placed or not self.dots or self.placed.numbers != numbers:
                return
            frame, to = self.frame, to + hold
            inside = QPointF(min(max(to.x(), 0), frame.width), min(max(to.y(), 0), frame.height))
            self.places, self._glide_from = self.placed.trails[-1].copy(), None
            self.places[at] = frame.place(inside) * (1, self.dots.plane.axes[1] is not None)
            self._held = None if dropped else at
            self.redraw()
            if dropped:
                self._move(at, self.places[at])

        return carry

    def click(self, pixel: QPointF, event: QMouseEvent) -> None:
        at = self._centre_at(pixel)
        self.chosen = None if at is None or not self.placed else self.placed.numbers[at]
        self.redraw()
        if at is None:
            super().click(pixel, event)
        elif event.button() == Qt.MouseButton.RightButton:
            self.remove_centre()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        pixel = self.pixel_of(event.position())
        if self.brush.is_wet or self._centre_at(pixel) is not None:
            self.mousePressEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton and self.frame.rect.contains(pixel):
            self.workspace.select(None)  # the first of the two clicks may have selected a point
            self.add_centre(self.frame.place(pixel))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        nudge = _NUDGES.get(Qt.Key(event.key()))
        if nudge and event.modifiers() & Qt.KeyboardModifier.ShiftModifier and self.placed and self.chosen is not None:
            at = self.placed.numbers.index(self.chosen)
            pixel = QPointF(*self.frame.pixels(self.placed.trails[-1, at])) + QPointF(*nudge) * NUDGE_PIXELS
            self._move(at, self.frame.place(pixel))
        else:
            event.ignore()

    def cursor_at(self, pixel: QPointF) -> Qt.CursorShape:
        return super().cursor_at(pixel) if self._centre_at(pixel) is None else Qt.CursorShape.OpenHandCursor

    def tip_at(self, pixel: QPointF) -> str:
        at = self._centre_at(pixel)
        if at is None or not self.placed or not self.dots:
            return super().tip_at(pixel)
        pairs = zip(self.dots.problem.features[:12], self.placed.centres[at], strict=False)
        values = [f"{feature.name}: {feature.spell(value)}" for feature, value in pairs]
        return "\n".join(
            [f"Centre {self.placed.numbers[at] + 1}", *values, "Drag to move it, right-click to remove it"]
        )
