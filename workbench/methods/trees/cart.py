"""CART: yes-or-no tests, for classes and for amounts."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np

from workbench.core.arrays import in_dealing_order
from workbench.core.method import Method, Step, Takes, Task
from workbench.core.parameters import Setting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.trees.grower import grow
from workbench.core.trees.pruning import Pruned, WeakestLinks, errors_on
from workbench.core.trees.rules import Training
from workbench.core.trees.search import Search
from workbench.core.trees.tree import TreeLog
from workbench.methods.trees.learning import learn, tree_code
from workbench.methods.trees.settings import Growing, criterion_setting, pruning_setting

FOLDS_FOR_ALPHA = 5


class Cart(Growing):
    criterion: Annotated[str, criterion_setting("gini", "entropy", "gain-ratio", "sqrt-gini", "variance")] = "gini"
    pruning: Annotated[str, pruning_setting("cost-complexity")] = "none"
    alpha: Annotated[
        float | None,
        Setting(
            "Price, α",
            "The impurity that a leaf must remove to be kept. Left empty, it is cross-validated on the training rows.",
            limits=(0, 1e100),
            sweep=(0.0001, 0.3),
            unset="Auto",
            for_one_data_set=True,
            only_with=("pruning", ("cost-complexity",)),
        ),
    ] = None
    categories: Annotated[
        str,
        Setting(
            "Categories",
            "What a test on categories asks.",
            {"subsets": "Any subset", "one": "One or the rest"},
            rare=True,
        ),
    ] = "subsets"


def cart(problem: Problem, parameters: Cart, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    def prune(log: TreeLog, training: Training) -> tuple[Pruned, float]:
        tree, alpha = log.after(len(log)), parameters.alpha
        links = WeakestLinks.of(tree, np.zeros(len(tree)), progress, np.inf if alpha is None else alpha)
        alpha = _cross_validated_alpha(links, training, random, progress) if alpha is None else alpha
        return links.up_to(alpha, log), alpha

    return learn(problem, parameters, parameters.rules(categories=parameters.categories), random, progress, prune)


def _cross_validated_alpha(
    links: WeakestLinks, training: Training, random: np.random.Generator, progress: Progress
) -> float:
    """One α stands for each of the pruned trees. That with the fewest errors wins, and of equal ones the largest."""
    if not links.alphas.any():
        return 0.0
    bounds = np.unique(np.append(links.alphas, (0, 2 * links.alphas[-1])))
    alphas, order = np.sqrt(bounds[:-1]) * np.sqrt(bounds[1:]), in_dealing_order(training.y, random)
    errors, folds = np.zeros(len(alphas)), min(FOLDS_FOR_ALPHA, len(order))
    for fold in range(folds):
        progress.report("Choosing α", fold / folds)
        held, rest = order[fold::folds], np.sort(np.delete(order, slice(fold, None, folds)))
        log = grow(Search(training.among(rest), progress.quiet()), progress.quiet())
        tree = log.after(len(log))
        errors += WeakestLinks.of(tree, errors_on(tree, training.x[held], training.y[held])[0], progress).errors_at(
            alphas
        )
    return float(alphas[errors <= errors.min() + 1e-12 * np.abs(errors).max()][-1])


CART = Method(
    id="cart",
    name="Decision tree (CART)",
    summary="Predicts a class or an amount by a series of yes-or-no tests.",
    task=Task.PREDICT,
    takes=Takes.COLUMNS,
    defaults=Cart(),
    pseudo_code=tree_code("Split it by the test that lowers impurity most"),
    run=cart,
    sample="penguins",
    opening={"max_depth": 3},
)
