"""CHAID: categories that do not differ are merged, and the most significant column is split on."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.method import Method, Step, Takes, Task
from workbench.core.parameters import Setting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.wording import quoted
from workbench.methods.trees.learning import learn, tree_code
from workbench.methods.trees.settings import Growing

MOST_CATEGORIES = 1000  # every pair of them is compared


class Chaid(Growing):
    criterion: Annotated[str, Setting("Criterion", "How groups are compared.", {"chi-square": "Chi-square"})] = (
        "chi-square"
    )
    alpha_merge: Annotated[
        float,
        Setting("Merge above p", "Two groups merge while their p is above this.", limits=(1e-300, 1), sweep=(0.001, 1)),
    ] = 0.05
    alpha_split: Annotated[
        float,
        Setting(
            "Split up to p", "A node splits if an adjusted p is at most this.", limits=(1e-300, 1), sweep=(1e-6, 1)
        ),
    ] = 0.05


def chaid(problem: Problem, parameters: Chaid, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    for feature in problem.features:
        if len(feature.levels) > MOST_CATEGORIES:
            raise Refusal(
                f"{quoted(feature.name)} has {len(feature.levels):,} categories, and CHAID merges at most"
                f" {MOST_CATEGORIES:,}. Leave it out."
            )
    rules = parameters.rules(
        categories="merged", merge_level=parameters.alpha_merge, split_level=parameters.alpha_split
    )
    return learn(problem, parameters, rules, random, progress)


CHAID = Method(
    id="chaid",
    name="Decision tree (CHAID)",
    summary="Merges categories that do not differ, and splits while chi-square is significant.",
    task=Task.CLASSIFY,
    takes=Takes.CATEGORIES,
    defaults=Chaid(),
    pseudo_code=tree_code(
        "In each column, merge the categories that are alike", "Branch on the column with the lowest adjusted p"
    ),
    run=chaid,
    sample="titanic",
)
