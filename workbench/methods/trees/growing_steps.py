"""The steps of a growing tree."""

import math
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Array, Floats
from workbench.core.method import Explanation, Report
from workbench.core.offers.trees import Growing
from workbench.core.problem import Problem
from workbench.core.trees.chi_square import bonferroni, chi_square
from workbench.core.trees.impurity import Impurity
from workbench.core.trees.inquiry import Inquiry, Merging
from workbench.core.trees.pruning import Pruned
from workbench.core.trees.rules import Stop, Training, sizes_of
from workbench.core.trees.tree import Tree, TreeLog
from workbench.core.trees.wording import LEAVES, Phrasing, categories_named, chance, counted, weight, why_stopped
from workbench.core.wording import digits_apart, listing, number, quoted, tex
from workbench.methods.scoring import score_formula


@dataclass(frozen=True, eq=False)
class Setup:
    problem: Problem
    training: Training  # without any rows held back for pruning
    log: TreeLog
    splits: int  # the first edits; the others prune
    pruning: str
    pruned: Pruned | None
    bound: float

    @property
    def held_back(self) -> int:
        return len(self.problem.train) - len(self.training.y)

    @property
    def words(self) -> Phrasing:
        return Phrasing(self.log.questions, self.problem.features, self.log.rules)

    def rows(self, tally: Floats) -> str:
        return counted(float(sizes_of(tally, self.log.has_classes)), self.problem.data.noun)


def tex_weight(size: float) -> str:
    return weight(size).replace(",", "{,}")


def tex_chance(log_p: float) -> str:
    mantissa, _, exponent = chance(log_p).partition("e−")
    return rf"{mantissa} \cdot 10^{{-{exponent}}}" if exponent else mantissa


@dataclass(frozen=True, eq=False, slots=True)
class TreeStep(Growing):
    setup: Setup
    edits: int  # made so far

    @property
    def tree(self) -> Tree:
        return self.setup.log.after(self.edits)

    @property
    def outline(self) -> Tree:
        return self.setup.log.after(max(self.edits, self.setup.splits))

    @property
    def size(self) -> int:
        return self.tree.leaves

    @property
    def effort(self) -> int:
        return int(self.setup.log.after(self.setup.splits).depths[-1]) + 1

    def predict(self, x: Array) -> Array:
        return self.tree.predict(x)

    @property
    def learned_from(self) -> Problem:
        return self.setup.problem

    def inquire(self, node: int) -> Inquiry:
        return Inquiry.of(self.setup.training, self.tree.reaching(node, self.setup.training.x))

    def why_leaf(self, node: int) -> str:
        log = self.setup.log
        if node in log.edits.nodes[self.setup.splits : self.edits]:
            return "its branches were pruned"
        return why_stopped(log.stops[node], log.rules, log.has_classes) if log.stops[node] else "its turn has not come"

    def report(self) -> Report:
        return Report(model={"leaves": self.tree.leaves, "nodes": len(self.tree), "depth": int(self.tree.depths[-1])})

    def _training_score(self) -> str:
        return score_formula(self.setup.problem, self.setup.problem.train, self.predict(self.setup.problem.train.x))


class Rooted(TreeStep):
    __slots__ = ()
    line = 0
    action = "Start"

    def explain(self) -> Explanation:
        setup, tally, impurity = self.setup, self.setup.log.tallies[0], self.setup.log.rules.impurity
        mixed = float(impurity.of(tally[None])[0])
        purpose = f"; {setup.held_back:,} more are held back for pruning" if setup.held_back else " used for training"
        sentence = f"One leaf holds the {setup.rows(tally)}{purpose}."
        sentence += f" Its {impurity.name} is {number(mixed, 3)}{impurity.unit}."
        if not setup.log.has_classes:
            return Explanation(
                sentence, rf"V = \frac{{1}}{{{tex(tally[0])}}} \sum_i (y_i - {tex(tally[1])})^2 = {tex(mixed)}"
            )
        shares = [rf"\frac{{{tex(count)}}}{{{tex(tally.sum())}}}" for count in tally if count]
        terms = [impurity.term.replace("p_c", share) for share in shares[:3]] + [r"\ldots"] * (len(shares) > 3)
        general, worked = impurity.whole % rf"\sum_c {impurity.term}", impurity.whole % " - ".join(terms)
        return Explanation(sentence, f"{impurity.symbol} = {general} = {worked} = {tex(mixed, 3)}")


@dataclass(frozen=True, eq=False, slots=True)
class Merged(TreeStep):
    line = 2
    action = "Merge categories"

    earlier: int  # merges in this node

    @property
    def focus(self) -> int:
        return int(self.setup.log.edits.nodes[self.edits])

    def merging(self) -> Merging:
        training, feature = self.setup.training, int(self.setup.log.questions.features[self.edits])
        return Merging.of(training, self.tree.reaching(self.focus, training.x), feature, self.earlier)

    def explain(self) -> Explanation:
        merging, level = self.merging(), self.setup.log.rules.merge_level
        feature, (statistic, _) = (
            self.setup.problem.features[merging.feature],
            chi_square(merging.counts[list(merging.pair)]),
        )
        first, second = (quoted(categories_named(feature, merging.groups[at])) for at in merging.pair)
        is_alike = merging.log_p > math.log(level)
        why = "are the most alike, and do not differ significantly" if is_alike else "differ, but one is too small"
        return Explanation(
            f"In {feature.name}, {first} and {second} {why}."
            f" They merge, which leaves {len(merging.groups) - 1} groups.",
            rf"\chi^2 = {tex(float(statistic), 3)} \qquad p = {tex_chance(merging.log_p)}"
            + f" > {tex(level)}" * is_alike,
        )


class Split(TreeStep):
    __slots__ = ()
    action = "Split a leaf"

    @property
    def line(self) -> int:
        return 2 + self.setup.log.rules.by_chi_square

    @property
    def focus(self) -> int:
        return int(self.setup.log.edits.nodes[self.edits - 1])

    def explain(self) -> Explanation:
        setup, question = self.setup, self.edits - 1
        log, first = setup.log, setup.log.edits.first[question]
        children = log.tallies[first : first + log.questions.arities[question]]
        sizes = [weight(size) for size in sizes_of(children, log.has_classes) if size]
        into = listing(sizes) if len(sizes) <= 5 else f"{len(sizes):,} groups"
        sentence = f"{quoted(setup.words.whole(question), 70)} parts {setup.rows(log.tallies[self.focus])} into {into}."
        if log.rules.by_chi_square:
            result = self._by_chi_square(children)
        elif log.rules.by_ratio or log.rules.is_c45:
            result = self._by_ratio()
        else:
            result = by_impurity(log.rules.impurity, log.tallies[self.focus], children, log.has_classes)
        if (rival := log.questions.tied_with[question]) >= 0:
            tie = f" A test on {setup.problem.features[rival].name} ties; the earlier column wins."
            return Explanation(f"{sentence} {result.sentence}{tie}", result.formula)
        return Explanation(f"{sentence} {result.sentence}", result.formula)

    def _by_ratio(self) -> Explanation:
        log = self.setup.log
        gain, split_bits = log.questions.gains[self.edits - 1], log.questions.split_bits[self.edits - 1]
        if not log.rules.by_ratio:
            return Explanation("No other test gains more.", rf"\text{{gain}} = {tex(gain, 3)} \text{{ bits}}")
        return Explanation(
            "Of the tests with at least average gain, it has the best gain ratio.",
            r"\text{gain ratio} = \frac{\text{gain}}{\text{split information}}"
            rf" = \frac{{{tex(gain, 3)}}}{{{tex(split_bits, 3)}}} = {tex(gain / split_bits, 3)}",
        )

    def _by_chi_square(self, children: Floats) -> Explanation:
        questions, question = self.setup.log.questions, self.edits - 1
        are_ordered = bool(self.setup.words.feature(question).edges)
        ways = bonferroni(len(questions.categories(question)[0]), len(children), are_ordered)
        adjusted, statistic = -questions.merits[question], float(chi_square(children)[0])
        factor = tex(ways) if ways < 10**7 else f"10^{{{math.log10(ways):.1f}}}"
        return Explanation(
            "No other column has a lower adjusted p.",
            rf"\chi^2 = {tex(round(statistic, 2), 12)} \qquad p_{{\mathrm{{adj}}}} = B \cdot p"
            rf" = {factor} \cdot {tex_chance(adjusted - math.log(ways))} = {tex_chance(adjusted)}",
        )


def by_impurity(impurity: Impurity, parent: Floats, children: Floats, has_classes: bool) -> Explanation:
    sizes, impurities, before = sizes_of(children, has_classes), impurity.of(children), impurity.of(parent[None])[0]
    after = float(impurities @ sizes / sizes.sum())
    gain = before - after if before - after > 1e-9 * before else 0.0
    digits = digits_apart(before, after, 3) if gain else 3
    change = (
        f"falls from {number(before, digits)} to {number(after, digits)}" if gain else f"stays at {number(before, 3)}"
    )
    terms = [
        rf"\frac{{{tex_weight(size)}}}{{{tex_weight(sizes.sum())}}} \cdot {tex(each, digits)}"
        for size, each in zip(sizes[:3], impurities, strict=False)
    ] + [r"\ldots"] * (len(sizes) > 3)
    formula = rf"\Delta {impurity.symbol} = {tex(before, digits)} - {' - '.join(terms)} = {tex(gain, 3)}"
    return Explanation(f"The {impurity.name} {change}.", formula)


class Grown(TreeStep):
    __slots__ = ()

    @property
    def line(self) -> int:
        return 3 + self.setup.log.rules.by_chi_square

    @property
    def action(self) -> str:
        return "Stop growing" if self.setup.pruned else "Finish"

    def explain(self) -> Explanation:
        tree, log = self.tree, self.setup.log
        stops = np.bincount(log.stops[tree.ids[tree.is_leaf]], minlength=len(Stop))
        stops[[Stop.PURE, Stop.EMPTY]], why = 0, ". No leaf is mixed."
        if stops.any():
            reason = why_stopped(int(stops.argmax()), log.rules, log.has_classes).replace("its rows", "the rows")
            mostly = " mostly" * bool(stops.max() < stops.sum())
            why = f", {stops.sum():,} still mixed{',' * bool(mostly)}{mostly} because {reason}."
        sentence = f"The tree is grown to depth {tree.depths[-1]:,}, with {LEAVES.count(tree.leaves)}{why}"
        return Explanation(sentence, self._training_score())
