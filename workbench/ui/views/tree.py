"""The tree beside the feature space that it cuts into rectangles."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QPainter

from workbench.core.arrays import Floats, Ints, Mask, run_starts
from workbench.core.offers import Splits
from workbench.core.tree import Tree
from workbench.core.wording import listing, percent
from workbench.ui.controls import label
from workbench.ui.geometry.tree_layout import lay_out
from workbench.ui.geometry.tree_regions import Regions, cut_regions
from workbench.ui.items.plot import Frame
from workbench.ui.items.scatter import Dots, Scatter
from workbench.ui.items.tree_diagram import Growth, TreeDiagram
from workbench.ui.painting import NO_BRUSH, draw_rects, pen
from workbench.ui.theme import SERIES, colour, series_colour, theme
from workbench.ui.views.dots import ScatterView, class_dots
from workbench.ui.views.scores import scores_of
from workbench.ui.views.view import side_by_side
from workbench.workspace.moment import Moment
from workbench.workspace.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Rectangles:
    boxes: Floats  # left, right, bottom, top
    classes: Ints
    new: Mask  # made by this step


@dataclass(frozen=True, eq=False)
class Cutting:
    dots: Dots
    growth: Growth
    rectangles: Rectangles | None
    note: str
    accuracies: str


class RegionsPlot(Scatter):
    rectangles: Rectangles | None = None

    def _on_screen(self, frame: Frame, boxes: Floats) -> Floats:
        x, y = (
            frame.x(boxes[:, :2]).clip(-5, frame.width + 5).round(),
            frame.y(boxes[:, 2:]).clip(-5, frame.height + 5).round(),
        )
        return np.column_stack([x[:, 0], y[:, 1], x[:, 1] - x[:, 0], y[:, 0] - y[:, 1]])

    def draw_under(self, painter: QPainter, frame: Frame) -> None:
        if not self.rectangles:
            return
        boxes, series = self._on_screen(frame, self.rectangles.boxes), self.rectangles.classes % SERIES
        seen = boxes[:, 2] * boxes[:, 3] > 0
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(pen(colour(theme().muted, 0.7 if seen.sum() < 300 else 0)))
        for number in np.unique(series[seen]).tolist():
            painter.setBrush(series_colour(number, 0.16))
            draw_rects(painter, boxes[seen & (series == number)])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def draw_over(self, painter: QPainter, frame: Frame) -> None:
        if self.rectangles:
            painter.setPen(pen(theme().text, 2.5))
            painter.setBrush(NO_BRUSH)
            draw_rects(painter, self._on_screen(frame, self.rectangles.boxes[self.rectangles.new]))


class TreeView(ScatterView[Cutting]):
    title = "Tree"
    offer = Splits

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot, self.diagram, self.accuracies = RegionsPlot(workspace), TreeDiagram(workspace), label(role="strong")
        self._halves = side_by_side((self.diagram, 62), (self.plot, 38))
        self._is_canvas = False
        self.arrange(self.plot, self._halves, [self.diagram], self.accuracies)

    @staticmethod
    def derive(moment: Moment) -> Cutting:
        step, problem = moment.offer(Splits), moment.problem
        tree = step.tree
        dots = class_dots(moment, _first_tested(tree))
        regions = moment.of_run(("regions", dots.plane.features), lambda: cut_regions(tree, problem, dots.plane))
        selected = moment.of_run(("paths", moment.lens.selection), lambda: _selected_paths(moment, step))
        layout = moment.of_run("layout", lambda: lay_out(tree))
        growth = Growth(problem, tree, layout, step.splits, step.newest, step.nodes_reached(), selected)
        accuracies = "    ".join(f"{s.name} {percent(s.confusion.accuracy)}" for s in scores_of(moment))
        if regions is None:
            return Cutting(dots, growth, None, "", accuracies)
        held = [
            f"{feature.name} = {feature.spell(regions.held[at])}"
            for at, feature in enumerate(problem.features)
            if at not in dots.plane.features
        ]
        return Cutting(dots, growth, _rectangles(step, regions), f"Slice at {listing(held, 4)}", accuracies)

    def draw(self, picture: Cutting) -> None:
        if self._is_canvas != (is_canvas := picture.dots.problem.data.canvas is not None):
            self._is_canvas = is_canvas
            self._halves.setSizes([4500, 5500] if is_canvas else [6200, 3800])  # painting needs room
        self.plot.rectangles = picture.rectangles
        self.draw_dots(picture.dots, picture.note)
        self.diagram.show_growth(picture.growth)
        self.accuracies.setText(picture.accuracies)

    def animate(self, seconds: float) -> None:
        self.diagram.animate(seconds)


def _first_tested(tree: Tree) -> tuple[int, ...]:
    """The first two features that the tree tests, which make the most telling axes."""
    tested = tree.features[tree.yes >= 0]
    return tuple(dict.fromkeys([*tested[run_starts(tested)[:2]].tolist(), 0, 1]))[:2]


def _rectangles(step: Splits, regions: Regions) -> Rectangles:
    is_leaf = np.zeros(len(step.tree.yes), bool)
    is_leaf[: 2 * step.splits + 1] = step.tree.is_leaf(step.splits)
    shown = is_leaf[regions.nodes]
    nodes = regions.nodes[shown]
    new = (nodes >= 2 * step.splits - 1) & (step.newest is not None)
    return Rectangles(regions.boxes[shown], step.tree.majority[nodes], new)


def _selected_paths(moment: Moment, step: Splits) -> Mask | None:
    if moment.lens.selection is None:
        return None
    passed = np.zeros(len(step.tree.yes), bool)
    for part, leaves in zip((moment.problem.train, moment.problem.test), step.nodes_reached(), strict=True):
        passed[leaves[moment.lens.selection.rows[part.rows]]] = True
    nodes = np.flatnonzero(passed)
    while len(nodes := np.unique(step.tree.parents[nodes[nodes > 0]])):
        passed[nodes] = True
    return passed
