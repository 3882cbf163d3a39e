"""A model's score as a formula."""

from workbench.core.arrays import Array, how_many
from workbench.core.metrics import loss
from workbench.core.offers.general import Predicting
from workbench.core.problem import Part, Problem
from workbench.core.wording import tex, tex_percent


def score_formula(problem: Problem, part: Part, predicted: Array) -> str:
    name = "test" if part is problem.test else "training"
    if not problem.classes:
        return rf"\text{{{name} MSE}} = {tex(loss(part.y, predicted, False))}"
    right, rows = how_many(predicted == part.y), len(predicted)
    share = tex_percent(right / rows, 1 + (rows >= 10_000))
    return rf"\text{{{name} accuracy}} = \frac{{{tex(right)}}}{{{tex(rows)}}} = {share}"


def final_score(problem: Problem, step: Predicting) -> str:
    """On the test rows, if there are any."""
    predicted = step.test_predictions() if len(problem.test) else step.train_predictions()
    assert predicted is not None
    return score_formula(problem, problem.asked, predicted)
