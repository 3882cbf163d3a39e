"""Clusters spreading through dense regions, beside the curve on which the radius is set."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from workbench.core.arrays import Array, Floats, spread_sample
from workbench.core.charts import Graph, Line
from workbench.core.offers.clusters import Density
from workbench.core.problem import Feature
from workbench.core.wording import number, ordinal
from workbench.ui.items.chart import Chart
from workbench.ui.items.markers import HOLLOW, NOISE, UNASSIGNED, styles_of
from workbench.ui.items.plot import Drag, Frame
from workbench.ui.items.scatter import Dots, Scatter
from workbench.ui.items.shapes import draw_ball, draw_rings
from workbench.ui.painting import draw_lines, draw_tag, pen
from workbench.ui.theme import colour, series_colour, theme
from workbench.ui.views.dots import cluster_dots, clusters_of, dimmed
from workbench.ui.views.scatter_view import ScatterView
from workbench.ui.views.view import side_by_side
from workbench.workspace.moment import Moment
from workbench.workspace.workspace import Workspace

MOST_CIRCLES, MOST_LINKS, CURVE_POINTS = 150, 3000, 800
RADIUS_STEP = 1.08


@dataclass(frozen=True, eq=False)
class Spreading:
    step: Density
    dots: Dots
    circled: Floats  # places on the plane
    links: Floats  # (links, 2, 2), from core points to those that they have just reached
    cluster: int  # that is spreading, or -1
    curve: Graph


class SpreadPlot(Scatter):
    moves_points = True
    shown: Spreading | None = None

    def draw_under(self, painter: QPainter, frame: Frame) -> None:
        if not (shown := self.shown) or shown.step.distance not in ("euclidean", "manhattan"):
            return  # under the others a neighbourhood is no ball on this plane
        plane, ink = shown.dots.plane, series_colour(shown.cluster) if shown.cluster >= 0 else colour(theme().text)
        if shown.step.distance == "euclidean" or plane.features:
            painter.setPen(pen(ink, 2 if len(shown.circled) < 30 else 1))
            painter.setBrush(colour(ink.name(), 0.14 if len(shown.circled) < 10 else 0.06))
            for place in shown.circled:
                draw_ball(painter, frame, place, shown.step.spread.radius, shown.step.distance, plane.axes[1] is None)

    def draw_over(self, painter: QPainter, frame: Frame) -> None:
        if shown := self.shown:
            painter.setPen(pen(colour(theme().text, 0.75), 1.5 if len(shown.links) < 100 else 1))
            draw_lines(painter, frame.pixels(shown.links).reshape(-1, 4))
            if not len(shown.links):
                draw_rings(painter, frame.pixels(shown.circled), self.cloud.radius(frame) + 2)

    def point_tip(self, point: int) -> str:
        assert self.shown
        spread = self.shown.step.spread
        kind = "Core point" if spread.is_core[point] else "Border point" if spread.clusters[point] >= 0 else "Noise"
        return f"{kind}: core from ε = {number(spread.reach[point], 3)}\n"


class ReachChart(Chart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Neighbour distances", "Points under the line are core points. Drag it, or press Up and Down")
        self._workspace = workspace
        self.step: Density | None = None
        self._dragged_to: float | None = None

    @property
    def radius(self) -> float:
        return self._dragged_to if self._dragged_to is not None else self.step.spread.radius if self.step else 0

    def _set_radius(self, radius: float) -> None:
        if self.step:
            self._workspace.set_from_picture({self.step.radius_parameter: float(f"{radius:.3g}")})

    def scale_radius(self, factor: float) -> None:
        self._set_radius(self.radius * factor or self.frame.top / 100)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        super().draw(painter, frame)
        y = float(np.clip(frame.y(np.array(self.radius)), 1, frame.height))
        painter.fillRect(frame.rect.adjusted(0, y, 0, 0), colour(theme().accent, 0.08))
        painter.setPen(pen(theme().text, 2, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(0, y), QPointF(frame.width, y))
        draw_tag(painter, QPointF(0, y), f"ε = {number(self.radius, 3)}", frame.rect)

    def _radius_at(self, pixel: QPointF) -> float:
        return float(np.clip(self.frame.place(pixel)[1], 0, self.frame.top))

    def begin_drag(self, pixel: QPointF, event: QMouseEvent) -> Drag:
        def move(to: QPointF, dropped: bool) -> None:
            self._dragged_to = None if dropped else self._radius_at(to)
            if dropped or not self._workspace.progress:  # or no run would ever be shown
                self._set_radius(self._radius_at(to))
            self.redraw()

        return move

    def click(self, pixel: QPointF, event: QMouseEvent) -> None:
        self._set_radius(self._radius_at(pixel))

    def cursor_at(self, pixel: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.SizeVerCursor


class DensityView(ScatterView[Spreading]):
    title = "Density"
    offer = Density

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot, self.chart = SpreadPlot(workspace), ReachChart(workspace)
        self.arrange(self.plot, side_by_side((self.plot, 67), (self.chart, 33)), [])
        scale = self.chart.scale_radius
        self.commands |= {"up": partial(scale, RADIUS_STEP), "down": partial(scale, 1 / RADIUS_STEP)}

    @staticmethod
    def derive(moment: Moment) -> Spreading:
        step = moment.offer(Density)
        spread, dots = step.spread, cluster_dots(moment, partial(clusters_of, moment), ())
        if not dots.legend:
            others = [("border", UNASSIGNED | HOLLOW), ("noise", NOISE)] if step.leaves_noise else []
            legend = ("core", UNASSIGNED), *(others or [("not core", UNASSIGNED | HOLLOW)])
            styles = moment.of_step(("kinds", moment.lens.selection), partial(_styles, moment))
            dots = replace(dots, styles=styles, legend=legend)
        points = dots.plane.points.T
        joined = np.flatnonzero((spread.waves == step.wave) & (spread.clusters >= 0))
        reached = spread_sample(joined[spread.sources[joined] != joined], MOST_LINKS)
        return Spreading(
            step,
            dots,
            points[spread_sample(step.circled(), MOST_CIRCLES)],
            np.stack([points[spread.sources[reached]], points[reached]], axis=1),
            int(spread.clusters[joined[0]]) if len(joined) else -1,
            moment.of_run("reach", partial(_curve, step)),
        )

    def draw(self, picture: Spreading) -> None:
        self.plot.shown, self.chart.step = picture, picture.step
        self.draw_dots(picture.dots)
        self.chart.show_graph(picture.curve)


def _styles(moment: Moment) -> Array:
    step, clusters = moment.offer(Density), clusters_of(moment)
    styles = styles_of(clusters) | (~step.spread.is_core * np.uint8(HOLLOW))
    if step.leaves_noise:
        styles[clusters < 0] = NOISE
    return dimmed(styles, moment, moment.problem.train.rows)


def _curve(step: Density) -> Graph:
    reach = np.sort(step.spread.reach)
    ranks = np.unique(np.linspace(0, len(reach) - 1, CURVE_POINTS).astype(int))
    top = min(reach[-1], 2.5 * reach[len(reach) * 19 // 20] or np.inf) * 1.08 or 1.0  # outliers run off the top
    name = f"Distance to the {ordinal(step.least - 1)} neighbour" if step.least > 1 else "Distance to itself"
    bounds = (
        0.0,
        1.02 * len(reach) + 0.5,
        0.0,
        float(top if step.spread.radius <= 1.01 * top else 1.2 * step.spread.radius),
    )
    return Graph(Feature("Points, sorted"), Feature(name), bounds, [Line(ranks + 1.0, reach[ranks], width=3)])
