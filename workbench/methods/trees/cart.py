"""CART for classes: binary splits on numbers and on subsets of categories."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np

from workbench.core.arrays import Ints, frozen
from workbench.core.impurity import Entropy, Gini, Impurity
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task
from workbench.core.offers import Splits
from workbench.core.parameters import Parameters, Setting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.tree import Tree
from workbench.core.tree_grower import grow_tree
from workbench.core.wording import Noun, digits_apart, number, percent, tex

CRITERIA = {"gini": Gini(), "entropy": Entropy()}
LEAVES = Noun("leaf", "leaves")


class Cart(Parameters):
    criterion: Annotated[
        str,
        Setting("Criterion", "How a mix of classes is measured.", choices={"gini": "Gini", "entropy": "Entropy"}),
    ] = "gini"
    max_depth: Annotated[
        int | None,
        Setting(
            "Depth limit",
            "The most tests on the way to a leaf.",
            limits=(1, 100_000),
            slider=10,
            unset="none",
        ),
    ] = None


def cart(problem: Problem, parameters: Cart, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    impurity = CRITERIA[parameters.criterion]
    setup = Setup(problem, grow_tree(problem, impurity, parameters.max_depth, progress), impurity, parameters)
    yield Rooted(setup, 0)
    for splits in range(1, setup.tree.splits + 1):
        yield Split(setup, splits)
    yield Grown(setup, setup.tree.splits)


@dataclass(frozen=True, eq=False)
class Setup:
    problem: Problem
    tree: Tree
    impurity: Impurity
    parameters: Cart

    @cached_property
    def train_leaves(self) -> Ints:
        return frozen(self.tree.leaves_of(self.problem.train.x))

    @cached_property
    def test_leaves(self) -> Ints:
        return frozen(self.tree.leaves_of(self.problem.test.x))


@dataclass(frozen=True, eq=False, slots=True)
class TreeStep(Splits):
    setup: Setup
    splits: int

    @property
    def tree(self) -> Tree:
        return self.setup.tree

    @property
    def newest(self) -> int | None:
        return None

    def nodes_reached(self) -> tuple[Ints, Ints]:
        return self.setup.train_leaves, self.setup.test_leaves

    def _predictions(self, leaves: Ints) -> Ints:
        predictions: Ints = self.tree.majority[self.tree.stand_ins(self.splits)][leaves]
        return predictions

    def test_predictions(self) -> Ints:
        return self._predictions(self.setup.test_leaves)

    def train_predictions(self) -> Ints:
        return self._predictions(self.setup.train_leaves)

    def report(self) -> Report:
        depth = int(self.tree.depths[2 * self.splits])
        return Report(model={"leaves": self.splits + 1, "nodes": 2 * self.splits + 1, "depth": depth})


class Rooted(TreeStep):
    __slots__ = ()
    line = 0
    action = "Start"

    def explain(self) -> Explanation:
        counts, impurity = self.tree.counts[0], self.setup.impurity
        rows, mixed = int(counts.sum()), impurity.of(counts)
        shares = [rf"\frac{{{tex(count)}}}{{{tex(rows)}}}" for count in counts if count]
        terms = [impurity.term.replace("p_c", share) for share in shares[:3]] + [r"\ldots"] * (len(shares) > 3)
        worked = f"{impurity.lead} - " + " - ".join(terms)
        noun = self.setup.problem.data.noun
        return Explanation(
            f"One leaf holds all {noun.count(rows)} used for training. Its {impurity.name} is {number(mixed, 3)}.",
            rf"{impurity.symbol} = {impurity.lead} - \sum_c {impurity.term} = {worked} = {tex(mixed, 3)}",
        )


class Split(TreeStep):
    __slots__ = ()
    line = 2
    action = "Split a leaf"

    @property
    def newest(self) -> int:
        return int(self.tree.parents[2 * self.splits])

    def explain(self) -> Explanation:
        tree, impurity, problem, node = self.tree, self.setup.impurity, self.setup.problem, self.newest
        family = tree.counts[[node, tree.yes[node], tree.yes[node] + 1]]
        whole, yes, no = family.sum(axis=1).tolist()
        before, on_yes, on_no = (impurity.of(counts) for counts in family)
        after = (yes * on_yes + no * on_no) / whole
        gain = max(0.0, round(before - after, 9))
        digits = digits_apart(before, after, 3) if gain else 3
        old, new = number(before, digits), number(after, digits)
        change = f"falls from {old} to {new}" if gain else f"stays at {old}"
        sentence = (
            f"“{' '.join(tree.test(node, problem.features))}” parts {problem.data.noun.count(whole)} into"
            f" {yes:,} and {no:,}. The {impurity.name} {change}."
        )
        if tree.tied_with[node] >= 0:
            sentence += f" A test on {problem.features[tree.tied_with[node]].name} ties; the earlier column wins."
        sides = (rf"\frac{{{tex(n)}}}{{{tex(whole)}}} \cdot {tex(i, digits)}" for n, i in ((yes, on_yes), (no, on_no)))
        return Explanation(
            sentence, rf"\Delta {impurity.symbol} = {tex(before, digits)} - {' - '.join(sides)} = {tex(gain, 3)}"
        )


class Grown(TreeStep):
    __slots__ = ()
    line = 3
    action = "Finish"

    def explain(self) -> Explanation:
        tree, limit = self.tree, self.setup.parameters.max_depth
        leaves = tree.yes < 0
        mixed = leaves & (np.count_nonzero(tree.counts, axis=1) > 1)
        if not mixed.any():
            why = "Every leaf holds one class only."
        elif (tree.depths[mixed] == limit).any():
            why = f"The depth limit stopped it with {LEAVES.count(int(mixed.sum()))} still mixed."
        else:
            why = f"In {LEAVES.count(int(mixed.sum()))}, rows with equal features differ in class."
        right, rows = int(tree.counts[leaves].max(axis=1).sum()), int(tree.counts[0].sum())
        share = percent(right / rows).replace("%", r"\%")
        return Explanation(
            f"The tree is grown, with {LEAVES.count(self.splits + 1)} and depth {tree.depths[-1]:,}. {why}",
            rf"\text{{training accuracy}} = \frac{{{tex(right)}}}{{{tex(rows)}}} = {share}",
        )


CART = Method(
    id="cart",
    name="Decision tree (CART)",
    summary="Predicts a class by a series of yes-or-no tests.",
    task=Task.CLASSIFY,
    takes=Takes.COLUMNS,
    defaults=Cart(),
    pseudo_code=lambda _: (
        "Put all rows in one leaf",
        "For each mixed leaf:",
        "  Split it by the test that lowers impurity most",
        "Each leaf predicts its most common class",
    ),
    run=cart,
    sample="penguins",
    opening={"max_depth": 3},
)
