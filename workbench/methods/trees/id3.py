"""ID3: a branch for each category, chosen by information gain."""

from collections.abc import Iterator

import numpy as np

from workbench.core.method import Method, Step, Takes, Task
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.methods.trees.learning import learn, tree_code
from workbench.methods.trees.settings import Growing


def id3(problem: Problem, parameters: Growing, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    return learn(problem, parameters, parameters.rules(categories="each"), random, progress)


ID3 = Method(
    id="id3",
    name="Decision tree (ID3)",
    summary="Gives each category a branch. Numbers are first cut into bins.",
    task=Task.CLASSIFY,
    takes=Takes.CATEGORIES,
    defaults=Growing(),
    pseudo_code=tree_code("Branch on the column that gains most"),
    run=id3,
    sample="play_tennis",
)
