"""Growing a tree, pruning it, and telling both as steps: all that the four learners do alike."""

from collections.abc import Callable, Iterator

import numpy as np

from workbench.core.arrays import in_dealing_order
from workbench.core.errors import Refusal
from workbench.core.method import Step
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.trees.grower import grow
from workbench.core.trees.pruning import Pruned, by_least_decrease, by_reduced_error
from workbench.core.trees.questions import CATEGORY_BITS
from workbench.core.trees.rules import Rules, Training
from workbench.core.trees.search import Search
from workbench.core.trees.tree import TreeLog
from workbench.methods.trees.growing_steps import Grown, Merged, Rooted, Setup, Split
from workbench.methods.trees.pruning_steps import Cut, Finished
from workbench.methods.trees.settings import Growing

# A learner's own way. It also gives the bound that it pruned by.
OwnPruning = Callable[[TreeLog, Training], tuple[Pruned, float]]


def training_of(problem: Problem, rules: Rules) -> Training:
    return Training(problem.train.x, problem.train.y, problem.features, len(problem.classes), rules)


def learn(
    problem: Problem,
    parameters: Growing,
    rules: Rules,
    random: np.random.Generator,
    progress: Progress,
    own_pruning: OwnPruning | None = None,
) -> Iterator[Step]:
    training, held = training_of(problem, rules), np.empty(0, np.intp)
    if parameters.pruning == "reduced-error":
        is_held = np.diff(np.floor(np.arange(len(training.y) + 1) * parameters.validation + 1e-9)) > 0
        held = in_dealing_order(training.y, random)[is_held]
        if not len(held):
            raise Refusal("There are too few training rows to hold any back for pruning. Choose another pruning.")
        training = training.among(np.delete(np.arange(len(training.y)), held))
    log = grow(Search(training, progress), progress)
    pruned, bound = None, 0.0
    if parameters.pruning == "reduced-error":
        pruned = by_reduced_error(log, problem.train.x[held], problem.train.y[held])
    elif parameters.pruning == "least-decrease":
        bound = parameters.least_decrease * float(rules.impurity.of(log.tallies[:1])[0])
        pruned = by_least_decrease(log, bound)
    elif own_pruning and parameters.pruning != "none":
        pruned, bound = own_pruning(log, training)

    setup = Setup(problem, training, pruned.log if pruned else log, len(log), parameters.pruning, pruned, bound)
    seen = np.bincount(log.questions.keys >> CATEGORY_BITS, minlength=len(log))
    yield Rooted(setup, 0)
    for splits, merges in enumerate(((seen - log.questions.arities) * rules.by_chi_square).tolist()):
        for earlier in range(merges):
            yield Merged(setup, splits, earlier)
        yield Split(setup, splits + 1)
    yield Grown(setup, len(log))
    if pruned:
        for edits in range(len(log) + 1, len(pruned.log) + 1):
            yield Cut(setup, edits)
        yield Finished(setup, len(pruned.log))


_PRUNING_LINES = {
    "reduced-error": "Cut each subtree that does no better on the validation rows",
    "least-decrease": "Undo each last split that removes too little impurity",
    "cost-complexity": "Cut the weakest link while it saves at most α a leaf",
    "error-based": "Cut or raise a branch where that lowers the estimated errors",
}


def tree_code(*splitting: str) -> Callable[[Growing], tuple[str, ...]]:
    """From the lines that split one leaf."""

    def code(parameters: Growing) -> tuple[str, ...]:
        pruning = (_PRUNING_LINES[parameters.pruning],) if parameters.pruning != "none" else ()
        answer = "mean" if parameters.criterion == "variance" else "most common class"
        lines = "Put all rows in one leaf", "For each mixed leaf:", *(f"  {line}" for line in splitting)
        return *lines, f"Each leaf predicts its {answer}", *pruning

    return code
