"""A fitted line or curve, with its residuals drawn as squares."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QPainter

from workbench.core.arrays import Floats, spread_sample
from workbench.core.charts import padded
from workbench.core.offers.general import Modelling, Sized
from workbench.core.offers.lines import Descending, Fitting
from workbench.core.problem import Problem
from workbench.core.wording import brief
from workbench.ui.geometry.plane import Plane, feature_plane
from workbench.ui.items.markers import HOLLOW, INK
from workbench.ui.items.plot import Frame
from workbench.ui.items.scatter import Dots
from workbench.ui.items.shapes import draw_rings
from workbench.ui.items.sheet import Cell, Cells
from workbench.ui.painting import NO_BRUSH, draw_line_through, draw_rects, pen
from workbench.ui.theme import colour, theme
from workbench.ui.views.dots import dimmed
from workbench.ui.views.learning_curve import learning_curve
from workbench.ui.views.model import Beside, ModelView, Scene
from workbench.ui.views.score_line import scores_of
from workbench.workspace.moment import Moment, Sight

MOST_SQUARES = 400


class FitView(ModelView):
    title = "Fit"
    offer = Fitting

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        return super().fits(sight) and isinstance(sight, Moment) and not isinstance(sight.run.steps[0], Descending)

    @staticmethod
    def derive(moment: Moment) -> Scene:
        makers: dict[str, Callable[[], Beside]] = {"Coefficients": partial(_coefficients, moment)}
        if isinstance(moment.step, Sized):
            curve = {"Error by degree": partial(learning_curve, moment)}
            makers = makers | curve if len(moment.problem.features) > 1 else curve | makers
        return fit_scene(moment).with_panels(moment, makers)


def prediction_curve(step: Modelling, plane: Plane) -> Floats:
    """Along the only feature."""
    left, right = plane.bounds[:2]
    along = np.linspace(left - 0.1 * (right - left), right + 0.1 * (right - left), 500)
    return np.column_stack([along, step.predict(along[:, None] + plane.origin)])


def draw_curve(painter: QPainter, frame: Frame, curve: Floats) -> None:
    pixels = frame.pixels(curve).clip(-3000, 3000)
    painter.setPen(pen(theme().text, 3))
    draw_line_through(painter, pixels)


def fit_scene(moment: Moment) -> Scene:
    """With several features, the truth is plotted against the prediction."""
    step, problem, scores = moment.offer(Fitting), moment.problem, scores_of(moment)
    predicted, is_one = (
        np.concatenate([each.predicted for each in scores if each.folds is None]),
        len(problem.features) == 1,
    )
    plane = moment.of_problem("fit", partial(_plane, problem))
    styles = np.append(np.full(len(problem.train), INK, np.uint8), np.full(len(problem.test), HOLLOW, np.uint8))
    legend = (("training", INK), ("test", HOLLOW))[: 1 + bool(len(problem.test))]
    dots = Dots(
        problem, plane, dimmed(styles, moment, plane.rows), legend, moment.selected is not None, False,
        moved=None if is_one else np.array([predicted, plane.points[1]]),
    )  # fmt: skip
    curve = prediction_curve(step, plane) if is_one else np.tile(plane.bounds[:2], (2, 1)).T
    rows, batch = spread_sample(np.arange(len(problem.train)), MOST_SQUARES), step.batch()
    ringed = dots.points[:, [] if batch is None else batch[:40]].T
    return Scene(dots, scores, overlay=partial(_draw, curve, dots.points[:, rows].T, predicted[rows], ringed))


def _plane(problem: Problem) -> Plane:
    if len(problem.features) == 1:
        return feature_plane(problem, (0,))
    assert problem.amount
    y, rows = np.append(problem.train.y, problem.test.y), np.append(problem.train.rows, problem.test.rows)
    axes = replace(problem.amount, name=f"Predicted {problem.target}"), problem.amount
    return Plane(np.zeros(2), np.eye(2), axes, (), np.array([y, y]), rows, (*padded(y, 0.1, 0.1), *padded(y, 0.1, 0.1)))


def _draw(curve: Floats, points: Floats, predicted: Floats, ringed: Floats, painter: QPainter, frame: Frame) -> None:
    (x, y), fitted = frame.pixels(points).T, frame.y(predicted).clip(-2000, 2000)
    sides = np.abs(y - fitted)
    # Each square lies on the side of its residual that is away from a rising line.
    squares = np.column_stack([np.where(y < fitted, x - sides, x), np.minimum(y, fitted), sides, sides])
    across, down = ((edges + sides / 2)[:, None] - edges for edges in squares[:, :2].T)
    is_over = (across >= 0) & (across <= sides) & (down >= 0) & (down <= sides)
    deepest = is_over.sum(axis=1).max()  # squares over one middle
    wash = float(np.clip(0.6 / max(1, deepest), 0.008, 0.16))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(pen(colour(theme().wrong, 0.45 if len(x) < 100 else 0.2)))
    painter.setBrush(colour(theme().wrong, wash) if (sides**2).sum() < 12 * frame.width * frame.height else NO_BRUSH)
    draw_rects(painter, squares)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    draw_curve(painter, frame, curve)
    draw_rings(painter, frame.pixels(ringed), 11)


def _coefficients(moment: Moment) -> Cells:
    terms = moment.offer(Fitting).coefficients()
    return Cells.listed(
        ["In the file’s units", ""], [[Cell(name), Cell(brief(value, 5), is_strong=True)] for name, value in terms]
    )
