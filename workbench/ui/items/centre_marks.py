"""Drawing the centres of one step, with all that it marks round them."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.offers.clusters import Marks
from workbench.core.wording import percent
from workbench.ui.geometry.plane import Plane
from workbench.ui.items.bells import Bars, draw_ellipses
from workbench.ui.items.plot import Frame
from workbench.ui.items.shapes import draw_ball, draw_cells, draw_rings
from workbench.ui.painting import NO_BRUSH, NO_PEN, draw_lines, draw_rects, draw_tag, draw_text, pen
from workbench.ui.theme import colour, ink_on, series_colour, theme
from workbench.workspace.run import Run

MOST_TAGGED = 8


@dataclass(frozen=True, eq=False)
class Pose:
    """What glides from step to step. Arrays are by centre, on the plane, and zero where a step has no such thing."""

    places: Floats
    radii: Floats
    covariances: Floats
    weights: Floats

    def towards(self, other: "Pose", share: float) -> "Pose":
        return Pose(*(a + (b - a) * share for a, b in zip(self.parts, other.parts, strict=True)))

    @property
    def parts(self) -> tuple[Array, ...]:
        return self.places, self.radii, self.covariances, self.weights


@dataclass(frozen=True, eq=False)
class Placed:
    run: Run
    index: int  # of the step
    plane: Plane
    centres: Floats  # (k, features)
    numbers: tuple[int, ...]
    pose: Pose
    trails: Floats  # (places, k, 2) on the plane, ending where the centres are now
    is_coloured: bool  # not while the colours stand for classes
    marks: Marks
    awaits_centre: bool
    spokes: tuple[Ints, Ints]  # rows, and their centres' places in the list
    bars: Bars | None  # along a single feature
    ghosts: Floats  # where the centres would have ended, had no point been moved

    @property
    def radius(self) -> float:
        """Of a centre's badge."""
        return 14 if len(self.numbers) <= 20 else 9

    @property
    def series(self) -> list[int]:
        return [number if self.is_coloured else -1 for number in self.numbers]


def draw_behind(painter: QPainter, frame: Frame, placed: Placed, pose: Pose) -> None:
    marks, plane = placed.marks, placed.plane
    if marks.cells and plane.is_whole_space:
        draw_cells(painter, frame, pose.places, [n if n >= 0 else None for n in placed.series], marks.cells)
    if placed.bars:
        placed.bars.draw(painter, frame)
    if marks.bells and not placed.bars:
        draw_ellipses(painter, frame, pose.places, pose.covariances, placed.series, is_wash=True)
    for at, number in enumerate(placed.series if marks.radii is not None else ()):
        painter.setPen(pen(series_colour(number), 3.5 if marks.tag and marks.tag[0] == at else 1.5))
        painter.setBrush(series_colour(number, 0.1))
        draw_ball(painter, frame, pose.places[at], pose.radii[at], "euclidean", plane.axes[1] is None)
    rows, owners = placed.spokes
    spokes = np.hstack([frame.pixels(plane.points[:, rows].T), frame.pixels(pose.places)[owners]])
    for at in np.unique(owners).tolist():
        painter.setPen(
            pen(series_colour(placed.series[at], 0.8 if len(rows) < 60 else 0.3), 2 if len(rows) < 60 else 1)
        )
        draw_lines(painter, spokes[owners == at])


def draw_in_front(painter: QPainter, frame: Frame, placed: Placed, pose: Pose, chosen: int | None) -> None:
    marks, places, radius = placed.marks, frame.pixels(pose.places), placed.radius
    if marks.bells and placed.bars:
        variances = pose.covariances[:, 0, 0].clip(1e-300)
        placed.bars.draw_curves(painter, frame, pose.places[:, 0], variances, pose.weights, placed.series)
    elif marks.bells:
        draw_ellipses(painter, frame, pose.places, pose.covariances, placed.series, is_wash=False)
    _draw_trails(painter, np.concatenate([frame.pixels(placed.trails[:-1]), places[None]]))
    draw_rings(painter, frame.pixels(placed.plane.points[:, list(marks.ringed)].T), 13)
    painter.setPen(pen(theme().text, 2, Qt.PenStyle.DotLine))
    for x, y in frame.pixels(placed.ghosts).tolist():
        painter.drawEllipse(QPointF(x, y), radius + 6, radius + 6)
    for number, place in zip(placed.numbers, places.tolist(), strict=True):
        _draw_badge(painter, QPointF(*place), radius, number, placed.is_coloured, number == chosen)
    tags = [marks.tag] if marks.tag else []
    if marks.bells and len(places) <= MOST_TAGGED:
        tags = [(at, percent(weight, 0)) for at, weight in enumerate(marks.bells.weights)]
    for at, text in tags:
        spots = places[at] + np.array([(0, radius + 17), (radius + 28, 0), (-radius - 28, 0), (0, -radius - 17)])
        covers = (abs(spots[:, None] - np.delete(places, at, axis=0)) < (radius + 22, radius + 11)).all(axis=2)
        draw_tag(painter, QPointF(*spots[covers.sum(axis=1).argmin()]), text, frame.rect)


def _draw_badge(painter: QPainter, at: QPointF, radius: float, number: int, is_coloured: bool, is_chosen: bool) -> None:
    fill = series_colour(number) if is_coloured else colour(theme().surface)
    painter.setPen(pen(theme().surface, 2))
    painter.setBrush(colour(theme().text))
    painter.drawEllipse(at, radius + 3, radius + 3)
    painter.setPen(NO_PEN)
    painter.setBrush(fill)
    painter.drawEllipse(at, radius - 0.5, radius - 0.5)
    if is_chosen:
        painter.setPen(pen(theme().accent, 2, Qt.PenStyle.DotLine))
        painter.setBrush(NO_BRUSH)
        painter.drawEllipse(at, radius + 8, radius + 8)
    box = QRectF(at.x() - radius, at.y() - radius, 2 * radius, 2 * radius)
    draw_text(painter, box, str(number + 1), ink_on(fill), int(radius) + 2, True)


def _draw_trails(painter: QPainter, trails: Floats) -> None:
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
