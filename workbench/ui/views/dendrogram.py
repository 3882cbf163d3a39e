"""The dendrogram beside the scatter plot, with the merging pair lit in both."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPainterPathStroker

from workbench.core.arrays import Floats, Ints
from workbench.core.offers import Merges
from workbench.ui.controls import Choice
from workbench.ui.geometry.polygons import outline
from workbench.ui.items.dendrogram import Branches, DendrogramPlot
from workbench.ui.items.plot import Frame
from workbench.ui.items.scatter import Dots, Scatter
from workbench.ui.painting import pen, polygon
from workbench.ui.theme import colour, theme
from workbench.ui.views.dots import ScatterView, cluster_dots, cluster_styles
from workbench.ui.views.view import side_by_side
from workbench.workspace.moment import Moment
from workbench.workspace.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Group:
    outline: Floats
    middle: Floats


@dataclass(frozen=True, eq=False)
class Hierarchy:
    dots: Dots
    branches: Branches
    pair: tuple[Group, ...]  # empty unless this step merges


class PairPlot(Scatter):
    pair: tuple[Group, ...] = ()

    def draw_over(self, painter: QPainter, frame: Frame) -> None:
        if not self.pair:
            return
        reach = self.cloud.radius(frame) + 4
        rim = QPainterPathStroker(pen(theme().text, 2 * reach))
        rim.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(pen(theme().text, 2))
        painter.setBrush(colour(theme().text, 0.07))
        for group in self.pair:
            corners, path = frame.pixels(group.outline), QPainterPath()
            if np.ptp(corners, axis=0).max() < 1:
                path.addEllipse(QPointF(*corners[0]), reach, reach)
            else:
                path.addPolygon(polygon(corners))
                path.closeSubpath()
                path = rim.createStroke(path).united(path).simplified()
            painter.drawPath(path)
        ends = [QPointF(*frame.pixels(group.middle)) for group in self.pair]
        painter.setPen(pen(theme().text, 3.5))
        painter.drawLine(*ends)
        painter.setBrush(colour(theme().text))
        for end in ends:
            painter.drawEllipse(end, 2, 2)


class DendrogramView(ScatterView[Hierarchy]):
    title = "Dendrogram"
    offer = Merges

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot, self.dendrogram = PairPlot(workspace), DendrogramPlot(workspace)
        heights = Choice("Heights", "A square-root scale keeps the low merges visible", self.dendrogram.use_root_scale)
        heights.offer([(True, "Root scale"), (False, "Linear scale")], True)
        heights.setFixedWidth(122)
        body = side_by_side((self.plot, 50), (self.dendrogram, 50))
        self.arrange(self.plot, body, [self.dendrogram], heights, hint="Grey points are still alone")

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
        pair = []
        for node in log.pairs[step.merged - 1] if step.is_merge else ():
            points = dots.plane.points[:, log.members(node)]
            pair.append(Group(outline(points), points.mean(axis=1)))
        styles = cluster_styles(moment, clusters)
        branches = Branches(moment.problem, log, step.merged, step.cut, step.cut_parameter, step.is_merge, styles)
        return Hierarchy(dots, branches, tuple(pair))

    def draw(self, picture: Hierarchy) -> None:
        self.plot.pair = picture.pair
        self.draw_dots(picture.dots)
        self.dendrogram.show_branches(picture.branches)
