"""A classifier's scores, each under a name that says which rows it was measured on."""

from dataclasses import dataclass

from workbench.core.metrics import Confusion
from workbench.core.offers import Classifying
from workbench.workspace.run import Run


@dataclass(frozen=True, eq=False)
class Scores:
    train: Confusion | None
    test: Confusion | None
    test_name: str


def score(run: Run, step: Classifying) -> Scores:
    problem = run.problem
    classes, fitted = len(problem.classes), step.train_predictions()
    train = None if fitted is None else Confusion.of(problem.train.y, fitted, classes)
    if run.validated is not None:
        return Scores(train, Confusion.of(problem.train.y, run.validated, classes), "Cross-validated")
    test = Confusion.of(problem.test.y, step.test_predictions(), classes) if len(problem.test) else None
    return Scores(train, test, "Test")
