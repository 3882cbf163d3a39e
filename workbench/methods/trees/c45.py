"""C4.5, with the defaults and habits of its eighth release."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np

from workbench.core.method import Method, Step, Takes, Task
from workbench.core.parameters import Setting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.trees.error_pruning import by_estimated_error
from workbench.core.trees.pruning import Pruned
from workbench.core.trees.rules import Training
from workbench.core.trees.tree import TreeLog
from workbench.methods.trees.learning import learn, tree_code
from workbench.methods.trees.settings import Growing, criterion_setting, leaf_setting, pruning_setting

_ERROR_BASED = "pruning", ("error-based",)


class C45(Growing):
    criterion: Annotated[str, criterion_setting("gain-ratio", "entropy")] = "gain-ratio"
    pruning: Annotated[str, pruning_setting("error-based")] = "error-based"
    min_leaf: Annotated[int, leaf_setting("A test must leave so many in at least two branches.")] = 2
    confidence: Annotated[
        float,
        Setting(
            "Confidence",
            "The lower it is, the more pessimistic the estimate of errors, and the more is pruned.",
            limits=(1e-6, 0.5),
            sweep=(0.001, 0.5),
            only_with=_ERROR_BASED,
        ),
    ] = 0.25
    raising: Annotated[
        str,
        Setting(
            "Raising",
            "Whether a node’s largest branch may take its place.",
            {"on": "On", "off": "Off"},
            rare=True,
            only_with=_ERROR_BASED,
        ),
    ] = "on"


def c45(problem: Problem, parameters: C45, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    def prune(log: TreeLog, training: Training) -> tuple[Pruned, float]:
        confidence = parameters.confidence
        return by_estimated_error(log, training, confidence, parameters.raising == "on", progress), confidence

    return learn(problem, parameters, parameters.rules(categories="each", is_c45=True), random, progress, prune)


C4_5 = Method(
    id="c45",
    name="Decision tree (C4.5)",
    summary="Splits on categories and thresholds, shares out rows with gaps, and prunes itself.",
    task=Task.CLASSIFY,
    takes=Takes.COLUMNS,
    defaults=C45(),
    pseudo_code=tree_code("Split it by the best test, sharing out rows with a gap"),
    run=c45,
    sample="penguins",
    keeps_gaps=True,
)
