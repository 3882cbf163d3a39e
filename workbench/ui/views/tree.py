"""The tree, beside the space that it cuts up, its rival tests, its errors, or one row's way through it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from workbench.core.arrays import Array, Mask, run_starts
from workbench.core.charts import Graph
from workbench.core.offers.trees import Growing
from workbench.core.trees.tree import Tree
from workbench.ui.geometry.regions import cut_regions
from workbench.ui.geometry.tree_layout import TreeLayout, lay_out
from workbench.ui.items.chart import Chart
from workbench.ui.items.panels import NOTHING, Panels, chosen_panel
from workbench.ui.items.regions import Patches, RegionsPlot
from workbench.ui.items.row_form import Journey, RowForm
from workbench.ui.items.scatter import Dots
from workbench.ui.items.sheet import Cells, Sheet
from workbench.ui.items.tree_diagram import TreeDiagram
from workbench.ui.items.tree_nodes import Growth
from workbench.ui.views.dots import answer_looks, class_dots, slice_note
from workbench.ui.views.journey import follow
from workbench.ui.views.learning_curve import learning_curve
from workbench.ui.views.model import ERRORS
from workbench.ui.views.rankings import merge_table, questioned, ranking
from workbench.ui.views.scatter_view import ScatterView
from workbench.ui.views.score_line import ScoreLine, scores_of
from workbench.ui.views.view import side_by_side
from workbench.workspace.moment import Moment
from workbench.workspace.scores import Score
from workbench.workspace.workspace import Workspace

REGIONS, RIVALS, ROW = "Regions", "Rival tests", "Follow a row"
PANELS = REGIONS, RIVALS, ERRORS, ROW, NOTHING
NEEDS_THE_WIDTH = 9, 32  # leaf widths; a wider tree cannot be read without zooming anyway


@dataclass(frozen=True, eq=False)
class Sliced:
    patches: Patches | None


@dataclass(frozen=True, eq=False)
class Cutting:
    dots: Dots
    growth: Growth
    panel: str
    beside: Sliced | Cells | Graph | Journey | None
    note: str
    scores: list[Score]


class TreeView(ScatterView[Cutting]):
    title = "Tree"
    offer = Growing

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot, self.diagram, self.accuracies = RegionsPlot(workspace), TreeDiagram(workspace), ScoreLine()
        self._panels = Panels(workspace, holds_choice=False)
        self._panels.add(Sliced, lambda: self.plot, lambda plot, shown: setattr(plot, "patches", shown.patches))
        self._panels.add(Cells, lambda: self.rivals, Sheet.show_cells)
        self._panels.add(Graph, lambda: self.errors, Chart.show_graph)
        self._panels.add(Journey, lambda: self.form, RowForm.show_journey)
        self.plot.setParent(self._panels)
        self.plot.hide()  # until it has a place among them
        self._halves = side_by_side((self.diagram, 62), (self._panels, 38))
        self._is_canvas = False
        self.arrange(self.plot, self._halves, [self.diagram], self.accuracies, self._panels.choice)
        self.commands |= {
            "down": partial(self.diagram.choose_next, 1),
            "up": partial(self.diagram.choose_next, -1),
            "fold": lambda: self.diagram.fold(self.diagram.growth.chosen if self.diagram.growth else None),
        }

    @cached_property
    def rivals(self) -> Sheet:
        return Sheet("Rival tests", "For the node that was split or clicked. The Why tab works them out")

    @cached_property
    def errors(self) -> Chart:
        return Chart("Error by size", "On the training and the test rows")

    @cached_property
    def form(self) -> RowForm:
        return RowForm(self._type)

    @staticmethod
    def derive(moment: Moment) -> Cutting:
        step, problem = moment.offer(Growing), moment.problem
        dots = class_dots(moment, first_tested(step.outline.questions.features))
        panel = chosen_panel(moment.lens.beside, [moment.of_run("panel", partial(_first_panel, moment)), *PANELS])
        beside: Sliced | Cells | Graph | Journey | None = None
        note, lit = "", None
        if panel == ROW:
            beside, x = follow(moment)
            lit = None if x is None else x[None]
        elif (selected := moment.selected) is not None:
            lit = np.concatenate([part.x[selected[part.rows]] for part in (problem.train, problem.test)])
        if panel == REGIONS:
            patches, note = moment.of_step(
                ("patches", dots.plane.features, moment.is_asking), partial(_patches, moment, dots)
            )
            beside = Sliced(patches)
        elif panel == ERRORS:
            beside = learning_curve(moment)
        elif panel == RIVALS:
            merging = None if moment.probe else step.merging()
            beside = merge_table(problem, merging) if merging else ranking(questioned(moment), None)
            beside = replace(beside, rows=0) if moment.is_asking else beside
        return Cutting(dots, _growth(moment, lit), panel, beside, note, scores_of(moment))

    def draw(self, picture: Cutting) -> None:
        if self._is_canvas != (is_canvas := picture.dots.problem.data.canvas is not None):
            self._is_canvas = is_canvas
            self._halves.setSizes([4500, 5500] if is_canvas else [6200, 3800])  # painting needs room
        self._panels.show_panel(picture.panel, PANELS, picture.beside)
        self.draw_dots(picture.dots, picture.note, is_shown=picture.panel == REGIONS)
        self.diagram.show_growth(picture.growth)
        self.accuracies.show_scores(picture.scores)

    def animate(self, seconds: float) -> None:
        self.diagram.animate(seconds)

    def _type(self, texts: Mapping[str, str]) -> None:
        self.workspace.look(typed=tuple(texts.items()))


def first_tested(features: Array) -> tuple[int, ...]:
    """The first two features that a model tests, which make the most telling axes."""
    return tuple(dict.fromkeys([*features[run_starts(features)[:2]].tolist(), 0, 1]))[:2]


def _first_panel(moment: Moment) -> str:
    first, last = moment.run.steps[0], moment.newest
    assert isinstance(first, Growing)
    assert isinstance(last, Growing)
    if moment.data.canvas:
        return REGIONS
    if last.is_pruning and first.outline.leaves > 2 * last.tree.leaves:
        return ERRORS
    if last.tree.leaves < 100 and NEEDS_THE_WIDTH[0] < lay_out(last.tree).width < NEEDS_THE_WIDTH[1]:
        return NOTHING
    is_a_slice = len(set(last.tree.questions.features[last.tree.asks[~last.tree.is_leaf]].tolist())) > 2
    return RIVALS if is_a_slice or all(feature.levels for feature in moment.problem.features) else REGIONS


def _laid_out(moment: Moment) -> tuple[Tree, TreeLayout]:
    tree = moment.offer(Growing).outline
    tree = tree.folded(moment.lens.folded) if moment.lens.folded else tree
    return tree, lay_out(tree)


def _focus(moment: Moment) -> int | None:
    """While the next split is being guessed, its node."""
    step = moment.run.steps[moment.index + moment.is_asking]
    return step.focus if isinstance(step, Growing) else None


def _growth(moment: Moment, lit_rows: Array | None) -> Growth:
    step = moment.offer(Growing)
    key = "layout", step.is_pruning and moment.index, moment.lens.folded
    (tree, layout), now = moment.of_run(key, partial(_laid_out, moment)), step.tree
    exists = np.isin(tree.ids, now.ids, kind="table")
    is_leaf = np.where(exists, np.isin(tree.ids, now.ids[now.is_leaf], kind="table"), tree.is_leaf)
    is_pruned, is_lit = ~exists & step.is_pruning, None if lit_rows is None else _visited(tree, lit_rows)
    chosen = tree.node_of(moment.probe.node) if moment.probe else None
    return Growth(
        moment.problem, step, moment.index, tree, layout, answer_looks(moment, tree.answers),
        exists | is_pruned, is_leaf, is_pruned, is_lit, tree.node_of(_focus(moment)), chosen,
    )  # fmt: skip


def _visited(tree: Tree, x: Array) -> Mask:
    visited = np.zeros(len(tree), bool)
    for at, _ in tree.visits(x):
        visited[at.nodes] = True
    return visited


def _patches(moment: Moment, dots: Dots) -> tuple[Patches | None, str]:
    step, (held, note) = moment.offer(Growing), slice_note(moment, dots.plane)
    tree, focus = step.tree, step.tree.node_of(_focus(moment))
    if not (rectangles := cut_regions(tree, dots.plane, held)):
        return None, ""
    nodes, answers = rectangles.nodes, tree.answers[rectangles.nodes]
    is_new = (nodes == focus) | (tree.parents[nodes] == focus)
    heights = answers if dots.plane.axes[1] is moment.problem.amount is not None else None
    return Patches(rectangles.boxes, answer_looks(moment, answers), is_new, heights), note
