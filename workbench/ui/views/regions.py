"""Decision regions, for any model that has no picture of its own; and with them the rounds of boosting."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtWidgets import QWidget

from workbench.core.charts import Graph
from workbench.core.offers.general import Modelling
from workbench.core.offers.trees import Boosting, Growing
from workbench.core.trees.wording import answer, phrasing
from workbench.core.wording import number
from workbench.ui.geometry.regions import Grid, cut_regions, grid_of_answers
from workbench.ui.items.chart import Chart
from workbench.ui.items.markers import Looks, sized
from workbench.ui.items.panels import NOTHING, Panels, chosen_panel
from workbench.ui.items.regions import Patches, RegionsPlot
from workbench.ui.items.scatter import Dots
from workbench.ui.items.sheet import Cell, Cells, Sheet
from workbench.ui.items.templates import TemplateGallery, Templates
from workbench.ui.theme import SERIES
from workbench.ui.views.dots import ScatterView, answer_looks, class_dots, slice_note
from workbench.ui.views.learning_curve import learning_curve
from workbench.ui.views.scores import ScoreLine, scores_of
from workbench.ui.views.tree import ERRORS, first_tested
from workbench.ui.views.view import side_by_side
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.scores import Score
from workbench.workspace.workspace import Workspace

STUMPS, PIXELS, HEAVIEST = "Stumps", "Pixels tested", "Heaviest images"
HEAVIEST_SHOWN = 12


@dataclass(frozen=True, eq=False)
class Regions:
    dots: Dots
    raster: tuple[Grid, Looks] | None
    note: str
    scores: list[Score]
    newest: Patches | None = None
    panels: tuple[str, ...] = (NOTHING,)
    panel: str = NOTHING
    beside: Graph | Cells | Templates | None = None


class RegionsView(ScatterView[Regions]):
    title = "Regions"
    offer = Modelling

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot, self.accuracies = RegionsPlot(workspace), ScoreLine()
        self.errors = Chart("Error by size", "On the training and the test rows")
        self.stumps = Sheet("Stumps", "Each round’s test and its say in the vote")
        self.images = TemplateGallery("Images", "The images that weigh most, or the pixels that the stumps test")
        panels: dict[str, QWidget] = {
            ERRORS: self.errors,
            STUMPS: self.stumps,
            PIXELS: self.images,
            HEAVIEST: self.images,
        }
        self._panels = Panels(workspace, panels, holds_choice=False)
        self._panels.choice.setFixedWidth(148)
        self.arrange(
            self.plot, side_by_side((self.plot, 60), (self._panels, 40)), [], self.accuracies, self._panels.choice
        )

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        return super().fits(sight) and isinstance(sight, Moment) and not isinstance(sight.run.steps[0], Growing)

    @staticmethod
    def derive(moment: Moment) -> Regions:
        step, newest = moment.offer(Modelling), moment.run.steps[moment.known - 1]
        suggested: tuple[int, ...] = ()
        if isinstance(newest, Boosting) and moment.data.images is None:
            suggested = first_tested(np.concatenate([stump.questions.features for stump, _ in newest.says()]))
        dots = class_dots(moment, suggested)
        held, note = slice_note(moment, dots.plane)

        def raster() -> tuple[Grid, Looks] | None:
            grid = grid_of_answers(step.predict, dots.plane, held)
            return (grid, Looks.of(answer_looks(moment, grid.answers.ravel()))) if grid else None

        picture = Regions(dots, moment.of_step(("raster", dots.plane.features), raster), note, scores_of(moment))
        return _with_boosting(moment, picture) if isinstance(step, Boosting) else picture

    def draw(self, picture: Regions) -> None:
        self.plot.raster, self.plot.patches, beside = picture.raster, picture.newest, picture.beside
        self.draw_dots(picture.dots, picture.note)
        self.accuracies.show_scores(picture.scores)
        self._panels.show_panel(picture.panel, picture.panels)
        if isinstance(beside, Graph):
            self.errors.show_graph(beside)
        elif isinstance(beside, Cells):
            self.stumps.show_cells(beside)
        elif beside:
            self.images.show_templates(beside)


def _with_boosting(moment: Moment, picture: Regions) -> Regions:
    step, problem, dots = moment.offer(Boosting), moment.problem, picture.dots
    weights = moment.of_step("weights", step.weights)
    dots = replace(
        dots, looks=Looks.of(sized(dots.styles, np.sqrt(np.append(weights, np.full(len(problem.test), 0.6)))))
    )
    cut = cut_regions(step.tree, dots.plane, slice_note(moment, dots.plane)[0]) if step.focus is not None else None
    newest = Patches(cut.boxes, np.zeros_like(cut.nodes), cut.nodes > 0) if cut else None
    panels = (*(HEAVIEST, PIXELS) * problem.is_of_whole_images, ERRORS, STUMPS, NOTHING)
    panel = chosen_panel(moment.lens.beside, panels)
    makers: dict[str, Callable[[Moment], Graph | Cells | Templates]]
    makers = {ERRORS: learning_curve, STUMPS: _stumps, PIXELS: _pixels, HEAVIEST: _heaviest}
    beside = makers[panel](moment) if panel in makers else None
    return replace(picture, dots=dots, newest=newest, panels=panels, panel=panel, beside=beside)


def _stumps(moment: Moment) -> Cells:
    says, problem = moment.offer(Boosting).says(), moment.problem
    most = max(say for _, say in says)

    def line(at: int) -> list[Cell]:
        stump, say = says[at]
        test = phrasing(stump, problem).whole(0) if len(stump) > 1 else "Always"
        sides = (
            Cell(marker=int(stump.answers[node]) % SERIES, tip=answer(stump, node, problem))
            for node in (len(stump) // 2, -1)
        )
        return [Cell(test), *sides, Cell(number(say, 2), bar=say / most)]

    return Cells([Cell(head) for head in ("Stump", "Yes", "No", "Say")], len(says), line, len(says) - 1)


def _pixels(moment: Moment) -> Templates:
    """Over a faint mean image, the stronger the more say."""
    says, x = np.zeros(len(moment.problem.features)), moment.problem.train.x
    for stump, say in moment.offer(Boosting).says():
        says[stump.questions.features] += say
    mean = moment.of_problem("mean", lambda: x[:2000].mean(axis=0))
    image = np.where(says > 0, x[:2000].max() * (0.55 + 0.45 * says / (says.max() or 1)), 0.3 * mean)
    return Templates.of(moment, image[None], [-1], [f"{np.count_nonzero(says):,} tested"])


def _heaviest(moment: Moment) -> Templates:
    weights, problem = moment.of_step("weights", moment.offer(Boosting).weights), moment.problem
    rows = np.argsort(-weights, kind="stable")[:HEAVIEST_SHOWN]
    captions = [f"{problem.classes[problem.train.y[row]]}: ×{number(weights[row], 2)}" for row in rows]
    return Templates.of(moment, problem.train.x[rows], problem.train.y[rows].tolist(), captions)
