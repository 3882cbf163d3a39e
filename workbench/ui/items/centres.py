"""Centres over a scatter plot: they glide, and can be moved by hand."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from workbench.core.arrays import Floats, Ints
from workbench.core.offers.clusters import CentreEdit
from workbench.core.wording import percent
from workbench.ui.items.centre_marks import Placed, Pose, draw_behind, draw_in_front
from workbench.ui.items.mover import NUDGE_PIXELS
from workbench.ui.items.plot import Drag, Frame
from workbench.ui.items.scatter import Scatter
from workbench.ui.painting import nudge_of
from workbench.workspace.workspace import Workspace

GLIDE_SECONDS = 0.6


class CentresPlot(Scatter):
    moves_points = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.placed: Placed | None = None
        self._pose: Pose | None = None  # as drawn at this instant
        self.chosen: int | None = None  # the cluster that the keys and the Remove button act on
        self._glide_from: Pose | None = None
        self._glided = 0.0
        self._held: int | None = None

    @property
    def places(self) -> Floats:
        return self._pose.places if self._pose else np.empty((0, 2))

    def show_centres(self, placed: Placed) -> None:
        old, self.placed = self.placed, placed
        same_centres = old is not None and old.numbers == placed.numbers
        if self._held is not None and same_centres:
            return
        self._held = None
        if not (old and same_centres and old.plane is placed.plane):
            self._pose, self._glide_from = placed.pose, None
        elif not all(map(np.array_equal, old.pose.parts, placed.pose.parts)):
            self._glide_from, self._glided = self._pose, 0.0
        if self.chosen not in placed.numbers:
            self.chosen = None

    def animate(self, seconds: float) -> None:
        if self._glide_from is None or not self.placed:
            return
        player = self.workspace.player
        duration = min(GLIDE_SECONDS, 0.8 * player.step_seconds()) if player.playing else GLIDE_SECONDS
        done = self._glided = min(1.0, self._glided + seconds / duration)
        self._pose = self._glide_from.towards(self.placed.pose, done * done * (3 - 2 * done))
        if done == 1:
            self._glide_from = None
        self.redraw()

    def draw_under(self, painter: QPainter, frame: Frame) -> None:
        if self.placed and self._pose:
            draw_behind(painter, frame, self.placed, self._pose)

    def draw_over(self, painter: QPainter, frame: Frame) -> None:
        if self.placed and self._pose:
            draw_in_front(painter, frame, self.placed, self._pose, self.chosen)

    def covered(self, frame: Frame) -> list[QRectF]:
        reach = self.placed.radius + 2 if self.placed else 0
        return [QRectF(x - reach, y - reach, 2 * reach, 2 * reach) for x, y in frame.pixels(self.places).tolist()]

    def _centre_at(self, pixel: QPointF) -> int | None:
        if self.brush.is_wet or not self.placed:
            return None
        apart = np.hypot(*(self.frame.pixels(self.places) - (pixel.x(), pixel.y())).T)
        return int(apart.argmin()) if apart.min(initial=np.inf) <= self.placed.radius + 5 else None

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
        others = place[None] if place is not None else self.places if len(self.places) else np.zeros((1, 2))
        apart = np.min([np.hypot(*(plane.points[:, rows] - other[:, None])) for other in others], axis=0)
        start = x[rows[apart.argmax() if place is None else apart.argmin()]].astype(np.float64)
        self._edit(None, start if place is None else plane.shifted(start, place))

    def remove_centre(self) -> None:
        """The chosen one, or else the last."""
        if self.placed and len(numbers := self.placed.numbers) > 1:
            self._edit(numbers.index(self.chosen) if self.chosen in numbers else len(numbers) - 1, None)

    def choose_next(self) -> None:
        if self.placed and (numbers := self.placed.numbers):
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
            self._pose, self._glide_from = replace(self.placed.pose, places=self.placed.pose.places.copy()), None
            self.places[at] = frame.place(inside) * (1, self.dots.plane.axes[1] is not None)
            self._held = None if dropped else at
            self.redraw()
            if dropped:
                self._move(at, self.places[at])

        return carry

    def _awaits_click(self) -> bool:
        return bool(self.placed and self.placed.awaits_centre and not self.brush.is_wet)

    def click(self, pixel: QPointF, event: QMouseEvent) -> None:
        at = self._centre_at(pixel)
        self.chosen = None if at is None or not self.placed else self.placed.numbers[at]
        self.redraw()
        if at is None and self._awaits_click() and event.button() == Qt.MouseButton.LeftButton:
            self.add_centre(self.frame.place(pixel))
        elif at is None:
            super().click(pixel, event)
        elif event.button() == Qt.MouseButton.RightButton:
            self.remove_centre()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        pixel = self.pixel_of(event.position())
        if self.brush.is_wet or self._awaits_click() or self._centre_at(pixel) is not None:
            self.mousePressEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton and self.frame.rect.contains(pixel):
            self.workspace.select(None)  # the first of the two clicks may have selected a point
            self.add_centre(self.frame.place(pixel))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (nudge := nudge_of(event)) and self.placed and self.chosen is not None:
            at = self.placed.numbers.index(self.chosen)
            pixel = QPointF(*self.frame.pixels(self.placed.pose.places[at])) + nudge * NUDGE_PIXELS
            self._move(at, self.frame.place(pixel))
        else:
            super().keyPressEvent(event)

    def cursor_at(self, pixel: QPointF) -> Qt.CursorShape:
        if self._centre_at(pixel) is not None:
            return Qt.CursorShape.OpenHandCursor
        return Qt.CursorShape.CrossCursor if self._awaits_click() else super().cursor_at(pixel)

    def point_tip(self, point: int) -> str:
        bells = self.placed and self.placed.marks.bells
        if not self.placed or not bells or not bells.leading:
            return ""
        shares = bells.shares(np.array([point]))[0]
        likeliest = sorted(np.argsort(-shares)[:6].tolist())
        return "".join(f"Component {self.placed.numbers[at] + 1}: {percent(shares[at])}\n" for at in likeliest)

    def tip_at(self, pixel: QPointF) -> str:
        at = self._centre_at(pixel)
        if at is None or not self.placed or not self.dots:
            return super().tip_at(pixel)
        pairs = zip(self.dots.problem.features[:12], self.placed.centres[at], strict=False)
        values = [f"{feature.name}: {feature.spell(value)}" for feature, value in pairs]
        return "\n".join(
            [f"Centre {self.placed.numbers[at] + 1}", *values, "Drag to move it, right-click to remove it"]
        )
