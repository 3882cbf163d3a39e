"""The rounds of boosting: points sized by weight, with the newest stump over the vote's regions."""

from dataclasses import replace
from functools import partial

import numpy as np

from workbench.core.offers.trees import Boosting
from workbench.core.trees.wording import answer, phrasing
from workbench.core.wording import number
from workbench.ui.geometry.regions import cut_regions
from workbench.ui.items.markers import Looks, sized
from workbench.ui.items.regions import Patches
from workbench.ui.items.sheet import Cell, Cells
from workbench.ui.items.templates import Templates
from workbench.ui.theme import SERIES
from workbench.ui.views.dots import slice_note
from workbench.ui.views.learning_curve import learning_curve
from workbench.ui.views.model import ERRORS, ModelView, Scene, scene_of
from workbench.ui.views.tree import first_tested
from workbench.workspace.moment import Moment

HEAVIEST_SHOWN = 12


class BoostingView(ModelView):
    title = "Regions"
    offer = Boosting

    @staticmethod
    def derive(moment: Moment) -> Scene:
        step, problem, newest = moment.offer(Boosting), moment.problem, moment.newest
        assert isinstance(newest, Boosting)
        tested = np.concatenate([stump.questions.features for stump, _ in newest.says()])
        scene = scene_of(moment, first_tested(tested) if moment.data.images is None else ())
        sizes, plane = (
            np.sqrt(np.append(moment.of_step("weights", step.weights), np.full(len(problem.test), 0.6))),
            scene.dots.plane,
        )
        cut = cut_regions(step.tree, plane, slice_note(moment, plane)[0]) if step.focus is not None else None
        of_images = {"Heaviest images": partial(_heaviest, moment), "Pixels tested": partial(_pixels, moment)}
        return replace(
            scene,
            dots=replace(scene.dots, looks=Looks.of(sized(scene.dots.styles, sizes))),
            patches=Patches(cut.boxes, np.zeros_like(cut.nodes), cut.nodes > 0) if cut else None,
        ).with_panels(
            moment,
            {
                **(of_images if problem.is_of_whole_images else {}),
                ERRORS: partial(learning_curve, moment),
                "Stumps": partial(_stumps, moment),
            },
        )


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
