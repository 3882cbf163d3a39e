"""A classifier's scores, each under a name that says which rows it was measured on."""

from dataclasses import dataclass

from workbench.core.arrays import Ints
from workbench.core.metrics import Confusion
from workbench.core.offers import Classifying
from workbench.core.problem import Part
from workbench.workspace.run import Run


@dataclass(frozen=True, eq=False)
class Score:
    name: str
    is_unseen: bool  # whether the rows were kept from the model that predicted them
    rows: Ints  # positions in the data set
    truth: Ints
    predicted: Ints
    confusion: Confusion


def score(run: Run, step: Classifying) -> list[Score]:
    """On the training rows where that comes cheaply, then on unseen rows if there are any."""
    problem = run.problem

    def of(name: str, is_unseen: bool, part: Part, predicted: Ints | None) -> list[Score]:
        if predicted is None or not len(predicted):
            return []
        rows, truth = part.rows[: len(predicted)], part.y[: len(predicted)]
        return [Score(name, is_unseen, rows, truth, predicted, Confusion.of(truth, predicted, len(problem.classes)))]

    # Cross-validation scores the finished method, so it says nothing of an earlier step.
    validated = run.validated if run.complete and step.line == run.steps[-1].line else None
    return [
        *of("Training", False, problem.train, step.train_predictions()),
        *of("Test", True, problem.test, step.test_predictions()),
        *of("Cross-validated", True, problem.train, validated),
    ]
