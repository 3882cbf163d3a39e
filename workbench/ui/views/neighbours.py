"""A query among its neighbours, over the decision regions or a map of the density."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from workbench.core.arrays import Array, Floats
from workbench.core.offers.neighbours import Neighbourhood, Neighbourly, Templated
from workbench.core.problem import Problem
from workbench.core.wording import number, percent
from workbench.ui.geometry.plane import Plane
from workbench.ui.geometry.regions import grid_of_answers
from workbench.ui.items.markers import draw_marker
from workbench.ui.items.plot import Frame
from workbench.ui.items.regions import Query, Raster
from workbench.ui.items.shapes import draw_ball, draw_handle, draw_rings
from workbench.ui.items.sheet import Cell, Cells
from workbench.ui.items.templates import Templates
from workbench.ui.painting import draw_lines, draw_tag, pen
from workbench.ui.theme import SERIES, colour, theme
from workbench.ui.views.dots import class_dots, slice_note
from workbench.ui.views.fit import draw_curve, prediction_curve
from workbench.ui.views.model import Beside, ModelView, Scene, scene_of
from workbench.ui.views.score_line import scores_of
from workbench.workspace.moment import Moment

MOST_SPOKES = 200


class NeighboursView(ModelView):
    title = "Neighbours"
    offer = Neighbourly

    @staticmethod
    def derive(moment: Moment) -> Scene:
        if moment.is_asking:
            return _unanswered(moment)
        step, problem, scene = moment.offer(Neighbourly), moment.problem, scene_of(moment)
        near, plane = step.neighbourhood(), scene.dots.plane
        if scene.raster and step.densities(problem.train.x[:1]) is not None:
            scene = replace(
                scene, raster=moment.of_run(("density", step.model, plane.features), partial(_shaded, moment, scene))
            )
        curve = None
        if plane.axes[1] is problem.amount is not None:
            curve = moment.of_run("curve", partial(prediction_curve, step, plane))
        makers: dict[str, Callable[[], Beside]] = {"Vote": partial(_vote, problem, near)}
        if problem.is_of_whole_images:
            makers = {"Images": partial(_images, moment, near), **makers}
        query = None if problem.is_mapped else Query(moment.index, near.point)
        return replace(scene, overlay=partial(_draw, problem, plane, near, curve), query=query).with_panels(
            moment, makers
        )


def _unanswered(moment: Moment) -> Scene:
    """The next query alone: its neighbours and the regions would give the vote away."""
    coming = replace(moment, index=moment.index + 1)
    near, dots = coming.offer(Neighbourly).neighbourhood(), class_dots(moment)

    def draw(painter: QPainter, frame: Frame) -> None:
        draw_handle(painter, frame.pixels(dots.plane.project(near.point)), "?")

    makers: dict[str, Callable[[], Beside]] = {"Vote": lambda: replace(_vote(moment.problem, near), rows=0)}
    if moment.problem.is_of_whole_images:
        makers = {"Images": partial(Templates.of, moment, near.point[None], [-1], ["query"]), **makers}
    return Scene(dots, scores_of(moment), overlay=draw).with_panels(moment, makers)


def _shaded(moment: Moment, scene: Scene) -> Raster | None:
    grid = grid_of_answers(
        partial(_densities, moment.offer(Neighbourly)), scene.dots.plane, slice_note(moment, scene.dots.plane)[0]
    )
    if not scene.raster or not grid:
        return None
    logs = grid.answers.ravel()
    return replace(scene.raster, strengths=np.exp((logs - np.quantile(logs, 0.995)).clip(-50, 0) * 0.7))


def _densities(step: Neighbourly, x: Array) -> Floats:
    logs = step.densities(x)
    assert logs is not None
    return logs


def _draw(
    problem: Problem, plane: Plane, near: Neighbourhood, curve: Floats | None, painter: QPainter, frame: Frame
) -> None:
    place, ends = plane.project(near.point), frame.pixels(plane.points[:, near.rows[:MOST_SPOKES]].T)
    if curve is not None:
        place[1] = near.answer
        draw_curve(painter, frame, curve)
    pixel = frame.pixels(place)
    if near.radius is not None and plane.is_whole_space:
        painter.setPen(pen(theme().text, 2))
        painter.setBrush(colour(theme().surface, 0.25))
        draw_ball(painter, frame, place, near.radius, near.distance, len(plane.origin) == 1)
    painter.setPen(pen(theme().text, 2 if len(ends) <= 15 else 1))
    draw_lines(painter, np.hstack([ends, np.broadcast_to(pixel, ends.shape)]))
    # Neighbours that huddle round the query would vanish under rings and a handle.
    is_roomy = np.hypot(*(ends - pixel).T).max(initial=99 * (not len(ends))) > 36
    draw_rings(painter, ends[: 15 * (is_roomy and len(ends) <= 15)], 8)
    draw_handle(painter, pixel, "?" * bool(is_roomy), 11 if is_roomy else 6)
    top = ends[:, 1].min(initial=pixel[1])
    draw_tag(
        painter,
        QPointF(pixel[0], min(pixel[1] - 16, max(pixel[1] - 90, top)) - 28),
        problem.spell_answer(near.answer),
        frame.rect,
    )


def _vote(problem: Problem, near: Neighbourhood) -> Cells:
    """The classes' shares, and then the neighbours."""

    def line(at: int) -> list[Cell]:
        if at < len(near.votes):
            kind, share, more = near.votes[at]
            name = Cell(problem.classes[kind], kind % SERIES, is_strong=True)
            return [
                name,
                Cell(more, tip="The density of this class here" * bool(more)),
                Cell(percent(share, 0), bar=share, ink=kind, is_strong=True),
            ]
        at -= len(near.votes)
        row, answer = int(near.rows[at]), problem.train.y[near.rows[at]]
        tip = (
            problem.corpus.texts[problem.train.rows[row]][:300]
            if problem.corpus
            else problem.data.row_text(problem.train.rows[row])
        )
        name = (
            Cell(problem.name(row), int(answer) % SERIES, tip=tip)
            if problem.classes
            else Cell(problem.spell_amount(answer), tip=tip)
        )
        return [name, Cell(number(near.distances[at], 3)), Cell(percent(near.shares[at], 0), is_quiet=True)]

    measure = "Density, distance" if any(more for _, _, more in near.votes) else "Distance"
    return Cells([Cell(), Cell(measure), Cell("Vote")], len(near.votes) + len(near.rows), line)


def _images(moment: Moment, near: Neighbourhood) -> Templates:
    train, rows = moment.problem.train, near.rows[:11]
    captions = ["query", *(moment.problem.spell_answer(answer) for answer in train.y[rows])]
    kinds = train.y[rows].tolist() if moment.problem.classes else [-1] * len(rows)
    return Templates.of(moment, np.vstack([near.point, train.x[rows]]), [-1, *kinds], captions)


class TemplatesView(ModelView):
    title = "Means"
    offer = Templated
    share_beside = 48

    @staticmethod
    def derive(moment: Moment) -> Scene:
        scene, problem, (classes, means) = scene_of(moment), moment.problem, moment.offer(Templated).templates()
        places, names = scene.dots.plane.project(means), [problem.classes[kind] for kind in classes]

        def draw(painter: QPainter, frame: Frame) -> None:
            pixels = frame.pixels(places)
            for kind, pixel in zip(classes.tolist(), pixels.tolist(), strict=True):
                painter.setPen(pen(theme().text, 2.5))
                painter.setBrush(colour(theme().surface))
                painter.drawEllipse(QPointF(*pixel), 14, 14)
                draw_marker(painter, QPointF(*pixel), 8, kind % SERIES)

        def table() -> Cells:
            heads = [
                Cell("Means"),
                *(Cell(name, kind % SERIES) for name, kind in zip(names, classes.tolist(), strict=True)),
            ]
            features = problem.features
            return Cells(
                heads,
                len(features),
                lambda at: [Cell(features[at].name), *(Cell(features[at].spell(v)) for v in means[:, at])],
            )

        images = partial(Templates.of, moment, means, classes.tolist(), names)
        return replace(scene, overlay=draw).with_panels(
            moment, {"Templates": images if problem.is_of_whole_images else table}
        )
