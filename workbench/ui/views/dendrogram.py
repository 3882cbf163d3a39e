"""The dendrogram beside the scatter plot, with the merging pair lit in both."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPainterPathStroker

from workbench.core.arrays import Floats, Ints
from workbench.core.offers.clusters import Merges
from workbench.core.wording import number
from workbench.ui.controls import Choice
from workbench.ui.geometry.plane import Plane
from workbench.ui.geometry.polygons import outline
from workbench.ui.items.dendrogram import Branches, DendrogramPlot
from workbench.ui.items.plot import Frame
from workbench.ui.items.scatter import Dots, Scatter
from workbench.ui.painting import draw_lines, draw_tag, pen, polygon, tag_box
from workbench.ui.theme import colour, theme
from workbench.ui.views.dots import cluster_dots, cluster_styles
from workbench.ui.views.scatter_view import ScatterView
from workbench.ui.views.view import side_by_side
from workbench.workspace.moment import Moment
from workbench.workspace.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Pair:
    """The two clusters of a merge, and what was measured between them, on the plane."""

    outlines: list[Floats]
    deciding: Floats | None  # (2, 2)
    others: Floats  # (lines, 2, 2)
    between_means: bool
    label: str


@dataclass(frozen=True, eq=False)
class Hierarchy:
    dots: Dots
    branches: Branches
    pair: Pair | None


class PairPlot(Scatter):
    moves_points = True
    pair: Pair | None = None

    def draw_over(self, painter: QPainter, frame: Frame) -> None:
        if not self.pair:
            return
        reach = self.cloud.radius(frame) + 4
        rim = QPainterPathStroker(pen(theme().text, 2 * reach))
        rim.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(pen(theme().text, 2))
        painter.setBrush(colour(theme().text, 0.07))
        for each in self.pair.outlines:
            corners, path = frame.pixels(each), QPainterPath()
            if np.ptp(corners, axis=0).max() < 1:
                path.addEllipse(QPointF(*corners[0]), reach, reach)
            else:
                path.addPolygon(polygon(corners))
                path.closeSubpath()
                path = rim.createStroke(path).united(path).simplified()
            painter.drawPath(path)
        others = frame.pixels(self.pair.others).reshape(-1, 4)
        painter.setPen(pen(colour(theme().text, 0.8 if len(others) <= 20 else 0.3), 1.5 if len(others) <= 20 else 1))
        draw_lines(painter, others)
        if self.pair.deciding is not None:
            ends = frame.pixels(self.pair.deciding)
            for ink, width in ((theme().surface, 7), (theme().text, 3.5)):
                painter.setPen(pen(ink, width))
                draw_lines(painter, ends.reshape(1, 4))
            painter.setPen(pen(theme().text, 3))
            painter.setBrush(colour(theme().surface if self.pair.between_means else theme().text))
            for x, y in ends.tolist():
                painter.drawEllipse(QPointF(x, y), *(6, 6) if self.pair.between_means else (2.5, 2.5))
        draw_tag(painter, self._tag_place(frame, self.pair), self.pair.label, frame.rect)

    def _tag_place(self, frame: Frame, pair: Pair) -> QPointF:
        """Beside the line, on the side with more room."""
        ends = frame.pixels(pair.others.mean(axis=0) if pair.deciding is None else pair.deciding)
        across, radius = (ends[1] - ends[0])[::-1] * (1, -1) + (0, -1e-9), self.cloud.radius(frame)
        inward = np.sign(across @ (frame.rect.center().toTuple() - ends.mean(axis=0))) or 1
        return QPointF(*(ends.mean(axis=0) + across / np.hypot(*across) * inward * (radius + 44, radius + 20)))

    def covered(self, frame: Frame) -> list[QRectF]:
        if not self.pair:
            return []
        return [tag_box(self._tag_place(frame, self.pair), self.pair.label, frame.rect)]


class DendrogramView(ScatterView[Hierarchy]):
    title = "Dendrogram"
    offer = Merges

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot, self.dendrogram = PairPlot(workspace), DendrogramPlot(workspace)
        self.heights = Choice(
            "Heights",
            "A square-root scale keeps the low merges visible",
            lambda root: workspace.look(is_root_scale=root),
        )
        self.heights.setFixedWidth(122)
        body = side_by_side((self.plot, 50), (self.dendrogram, 50))
        self.arrange(self.plot, body, [self.dendrogram], self.heights, hint="Grey points are still alone")
        self.commands |= {"down": partial(self.dendrogram.move_cut, 1), "up": partial(self.dendrogram.move_cut, -1)}

    @staticmethod
    def derive(moment: Moment) -> Hierarchy:
        step = moment.offer(Merges)
        log = step.log

        def clusters() -> Ints:
            """Until the cut is reached, rows that are still alone stay grey."""
            alone = log.arrangement.parents[: log.leaves] >= log.leaves + step.merged
            return np.where(alone & (step.merged < log.leaves - step.cut), -1, step.clusters())

        numbers = tuple(range(min(step.cut, 1000))) if step.merged >= log.leaves - step.cut else ()
        dots = cluster_dots(moment, clusters, numbers)
        styles = cluster_styles(moment, clusters)
        branches = Branches(moment.problem, log, step.merged, step.cut, step.cut_parameter, step.is_merge, styles)
        return Hierarchy(dots, branches, _pair(moment, dots.plane) if step.is_merge and not moment.is_asking else None)

    def draw(self, picture: Hierarchy) -> None:
        self.plot.pair = picture.pair
        self.draw_dots(picture.dots)
        self.dendrogram.show_branches(picture.branches)
        is_root_scale = self.workspace.lens.is_root_scale
        self.heights.offer([(True, "Root scale"), (False, "Linear scale")], is_root_scale)
        if is_root_scale != self.dendrogram.up.is_root_scale:
            self.dendrogram.use_root_scale(is_root_scale)


def _pair(moment: Moment, plane: Plane) -> Pair:
    step = moment.offer(Merges)
    measured, log = moment.of_step("measured", step.measured), step.log
    groups = [plane.points[:, log.members(node)] for node in log.pairs[step.merged - 1]]
    deciding = None if measured.deciding is None else plane.points.T[list(measured.deciding)]
    if measured.between_means:
        deciding = np.array([group.mean(axis=1) for group in groups])
    label = f"h = {number(log.heights[step.merged - 1], 3)}"
    return Pair(list(map(outline, groups)), deciding, plane.points.T[measured.pairs], measured.between_means, label)
