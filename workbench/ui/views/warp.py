"""The space as large-margin learning warps it, with the targets and impostors of one row."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from workbench.core.arrays import Array, Floats, spread_sample
from workbench.core.charts import padded
from workbench.core.components import principal_axes
from workbench.core.offers.neighbours import Margins, Warping
from workbench.core.problem import Feature
from workbench.core.wording import percent
from workbench.ui.geometry.plane import Plane
from workbench.ui.items.plot import Frame
from workbench.ui.items.shapes import draw_ball, draw_rings
from workbench.ui.painting import LEFT, NO_BRUSH, RIGHT, draw_lines, draw_text, pen
from workbench.ui.theme import colour, theme
from workbench.ui.views.dots import class_dots
from workbench.ui.views.model import ModelView, Scene
from workbench.ui.views.objective import progress_of
from workbench.ui.views.score_line import scores_of
from workbench.workspace.moment import Moment

MOST_RINGED, GRID_LINES = 60, 13


class WarpView(ModelView):
    title = "Warp"
    offer = Warping

    @staticmethod
    def derive(moment: Moment) -> Scene:
        step, problem, dots = moment.offer(Warping), moment.problem, class_dots(moment)
        margins, x = moment.of_step("margins", step.margins), np.concatenate([problem.train.x, problem.test.x])
        stretch, unit = _stretch(step.warp, spread_sample(x, 2000))
        plane = moment.of_run(("warped", dots.plane.features, moment.known), partial(_room, moment, dots.plane, x))
        centre = problem.train.x.mean(axis=0)
        points = ((x - centre) @ stretch @ plane.basis).T
        chosen = np.flatnonzero(False if moment.selected is None else moment.selected[problem.train.rows])
        row = int(chosen[0]) if len(chosen) else moment.of_run("example", partial(_example, moment))
        reach = np.sqrt(((x[margins.targets[row]] - x[row]) @ step.warp) ** 2 @ np.ones(len(centre)) + 1).max() * unit
        grid = _grid(problem.train.x - centre) @ stretch if len(centre) == 2 else None
        impostors = len(np.unique(margins.impostors))
        key = f"○ {impostors:,} impostors{', some ringed' * (impostors > MOST_RINGED)}"
        key += f"; vote {percent(moment.of_step('accuracy', step.accuracy))} right"
        overlay = partial(_draw, points.T, margins, row, float(reach) if plane.is_whole_space else None, grid, key)
        scene = Scene(
            replace(dots, plane=plane, moved=np.ascontiguousarray(points)), scores_of(moment), overlay=overlay
        )
        return scene.with_panels(moment, {"Loss": partial(progress_of, moment)})


def _stretch(warp: Floats, x: Array) -> tuple[Floats, float]:
    """The warp without any turning, at the size that keeps the points' spread; and how long its margin then is."""
    strengths, axes = np.linalg.eigh(warp @ warp.T)
    stretch = (axes * np.sqrt(strengths.clip(0))) @ axes.T
    unit = float(np.sqrt(x.var(axis=0).sum() / (((x - x[0]) @ stretch).var(axis=0).sum() or 1))) or 1.0
    return stretch * unit, unit


def _room(moment: Moment, plane: Plane, x: Array) -> Plane:
    """One that holds the first and the last warp. Without chosen axes, it faces the last."""
    last, sample = moment.newest, spread_sample(x, 2000) - moment.problem.train.x.mean(axis=0)
    assert isinstance(last, Warping)
    warped = sample @ _stretch(last.warp, sample)[0]
    basis = plane.basis if plane.features else principal_axes(warped, 2)[0]
    both = np.concatenate([sample, warped]) @ basis
    names = [
        axis and Feature(f"{axis.name}, warped" if plane.features else f"Direction {at + 1}")
        for at, axis in enumerate(plane.axes)
    ]
    assert names[0]
    return replace(
        plane,
        basis=basis,
        axes=(names[0], names[1]),
        bounds=(*padded(both[:, 0], 0.08, 0.08), *padded(both[:, 1], 0.5 if not names[1] else 0.08, 0.08)),
    )


def _example(moment: Moment) -> int:
    """A row that has a few impostors at the start."""
    first = moment.run.steps[0]
    assert isinstance(first, Warping)
    return int(np.abs(np.bincount(first.margins().intruded, minlength=1) - 5).argmin())


def _grid(x: Floats) -> Floats:
    """Lines of the space as it was, (lines, ends, 2)."""
    reach = 1.2 * np.abs(x).max()
    level = np.array([[(-reach, at), (reach, at)] for at in np.linspace(-reach, reach, GRID_LINES)])
    return np.concatenate([level, level[..., ::-1]])


def _draw(
    points: Floats,
    margins: Margins,
    row: int,
    reach: float | None,
    grid: Floats | None,
    key: str,
    painter: QPainter,
    frame: Frame,
) -> None:
    if grid is not None:
        painter.setPen(pen(colour(theme().faint, 0.5)))
        draw_lines(painter, frame.pixels(grid).reshape(-1, 4))
    own = frame.pixels(points[row])
    painter.setPen(pen(colour(theme().text, 0.55), 1))
    painter.setBrush(NO_BRUSH)
    for x, y in frame.pixels(points[spread_sample(np.unique(margins.impostors), MOST_RINGED)]).tolist():
        painter.drawEllipse(QPointF(x, y), 8, 8)
    if reach:
        painter.setPen(pen(theme().text, 2, Qt.PenStyle.DashLine))
        draw_ball(painter, frame, points[row], reach, "euclidean", False)
    for others, ink in (
        (margins.impostors[margins.intruded == row][:MOST_RINGED], theme().wrong),
        (margins.targets[row], theme().text),
    ):
        ends = frame.pixels(points[others])
        painter.setPen(pen(ink, 2.5))
        draw_lines(painter, np.hstack([ends, np.broadcast_to(own, ends.shape)]))
    draw_rings(painter, own[None], 9)
    for at, (text, ink) in enumerate((("to its targets", theme().text), ("to its impostors", theme().wrong))):
        draw_text(painter, QRectF(6, 18 * at, 160, 18), f"— {text}", ink, 13, True, LEFT)
    draw_text(painter, QRectF(6, frame.height - 20, frame.width - 12, 18), key, theme().text, 13, True, RIGHT)
