"""Tests, leaves and paths in the file's terms."""

import math
from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.dataset import spell_date
from workbench.core.problem import Feature, Problem
from workbench.core.trees.questions import Questions
from workbench.core.trees.rules import Rules, Stop
from workbench.core.trees.tree import Tree
from workbench.core.wording import Noun, listing, number

LEAVES = Noun("leaf", "leaves")


def weight(size: float) -> str:
    """Of rows, which may be fractions."""
    return f"{round(size):,}" if abs(size - round(size)) < 0.005 or size >= 1000 else f"{size:.{1 + (size < 10)}f}"


def counted(size: float, noun: Noun) -> str:
    return f"{weight(size)} {noun.one if weight(size) == '1' else noun.many}"


def chance(log_p: float) -> str:
    """Also one too small for a float."""
    if log_p > math.log(1e-4):
        return number(math.exp(min(0.0, log_p)), 3)
    exponent = math.floor(log_p / math.log(10) + 1e-3)
    return f"{math.exp(log_p - exponent * math.log(10)):.1f}e−{-exponent}"


def spell_threshold(feature: Feature, threshold: float, leeway: float) -> str:
    """With enough digits that the printed test sorts the training rows as the real one does."""
    threshold, leeway = feature.in_file_units(threshold), leeway * feature.scale
    if feature.scale != 1:
        leeway += 1e-14 * (abs(feature.offset) + abs(threshold))
        threshold = threshold if abs(threshold) > 1e-14 * abs(feature.offset) else 0.0
    if feature.is_date:
        are_whole_days = leeway > 0.49 and all(
            abs((day + 0.5) % 1 - 0.5) < 1e-6 for day in (threshold - leeway, threshold + leeway)
        )
        return spell_date(np.floor(threshold + 1e-6) if are_whole_days else threshold)
    enough = (digits for digits in range(4, 17) if abs(float(f"{threshold:.{digits}g}") - threshold) <= leeway / 2)
    return number(threshold, next(enough, 17))


class Phrasing:
    """Of some questions."""

    def __init__(self, questions: Questions, features: Sequence[Feature], rules: Rules) -> None:
        self._questions, self._features, self._rules = questions, features, rules

    def feature(self, question: int) -> Feature:
        feature: Feature = self._features[self._questions.features[question]]
        return feature

    def is_yes_or_no(self, question: int) -> bool:
        return not self.feature(question).levels or self._rules.categories in ("subsets", "one")

    def threshold(self, question: int) -> str:
        questions = self._questions
        return spell_threshold(self.feature(question), questions.thresholds[question], questions.leeway[question])

    def codes(self, question: int, branch: int) -> list[int]:
        categories, branches = self._questions.categories(question)
        codes: list[int] = categories[branches == branch].tolist()
        return codes

    def condition(self, question: int, branch: int, most: int = 4, letters: int = 1000) -> str:
        """Such as "≤ 40" or "is clay or sand"."""
        feature = self.feature(question)
        if feature.one_hot_of:
            return ("is false", "is true")[branch]
        if not feature.levels:
            return f"{'≤>'[branch]} {self.threshold(question)}"
        return feature.spell_one_of(self.codes(question, branch), most, letters)

    def branch(self, question: int, branch: int, most: int = 3) -> str:
        """What is written on it."""
        if self.is_yes_or_no(question):
            return ("yes", "no")[branch]
        return self.condition(question, branch, most).removeprefix("is ")

    def asking(self, question: int, most: int = 4) -> tuple[str, str]:
        """The feature's name, and its condition if the answer is yes or no."""
        return self.feature(question).name, self.condition(question, 0, most) if self.is_yes_or_no(question) else ""

    def whole(self, question: int, most: int = 4) -> str:
        return " ".join(self.asking(question, most)).strip()


def phrasing(tree: Tree, problem: Problem) -> Phrasing:
    return Phrasing(tree.questions, problem.features, tree.rules)


def answer(tree: Tree, node: int, problem: Problem) -> str:
    return problem.spell_answer(tree.answers[node])


def mix(tally: Floats, problem: Problem, most: int = 12) -> list[str]:
    if not problem.classes:
        return [f"mean {problem.spell_amount(tally[1])}", f"deviation {number(math.sqrt(tally[2] / (tally[0] or 1)))}"]
    commonest = np.argsort(-tally, kind="stable")[:most]
    return [f"{problem.classes[at]}: {weight(tally[at])}" for at in commonest if tally[at]]


def why_stopped(stop: int, rules: Rules, has_classes: bool) -> str:
    """Ends the sentence "It is a leaf because …"."""
    sides = f" and leaves {rules.min_leaf} rows in {'two branches' if rules.is_c45 else 'each branch'}" * (
        rules.min_leaf > 1
    )
    too_little = f"less than {number(rules.least_gain)}" if rules.least_gain else "nothing"
    return {
        Stop.PURE: "its rows are all of one class" if has_classes else "its rows all have the same amount",
        Stop.EMPTY: "no training row comes here, so it answers as its parent would",
        Stop.DEPTH: f"the depth limit of {rules.max_depth} is reached",
        Stop.FEW_ROWS: f"a split needs {rules.fewest_to_split} rows",
        Stop.NO_TEST: f"no test {'gains enough' if rules.is_c45 else 'parts its rows'}{sides}",
        Stop.LOW_GAIN: f"the best test gains {too_little}",
        Stop.NOT_SIGNIFICANT: f"no test is significant at {number(rules.split_level)}",
        Stop.RAISED: "it was one before its branch was raised",
    }[Stop(stop)]


def conditions(tree: Tree, node: int, problem: Problem, most: int) -> list[str]:
    """What holds of the rows that reach a node, with the tests on one feature joined."""
    words, tightest = phrasing(tree, problem), dict[str, dict[int, tuple[int, int]]]()
    for below in tree.path(node)[1:]:  # a later test on the same side of a feature is the tighter
        question, branch = int(tree.asks[tree.parents[below]]), int(below - tree.first[tree.parents[below]])
        feature = words.feature(question)
        tightest.setdefault(feature.name, {})[0 if feature.levels else branch] = question, branch
    return [
        f"{words.threshold(sides[1][0])} < {name} ≤ {words.threshold(sides[0][0])}"
        if len(sides) == 2
        else f"{name} {words.condition(*next(iter(sides.values())), most)}"
        for name, sides in tightest.items()
    ]


def rule(tree: Tree, leaf: int, problem: Problem, most: int = 6) -> tuple[str, str]:
    """Its if and its then."""
    parts = conditions(tree, leaf, problem, most)
    return f"If {' and '.join(parts)}" if parts else "Always", f"{problem.target} = {answer(tree, leaf, problem)}"


def leaves_in_order(tree: Tree) -> list[int]:
    """From left to right."""
    leaves, waiting = [], [0]
    while waiting:
        if tree.is_leaf[node := waiting.pop()]:
            leaves.append(node)
        else:
            waiting += range(tree.first[node] + tree.questions.arities[tree.asks[node]] - 1, tree.first[node] - 1, -1)
    return leaves


def categories_named(feature: Feature, codes: Sequence[int]) -> str:
    return (
        feature.spell_one_of(codes, 3).removeprefix("is ")
        if feature.edges
        else listing([feature.levels[code] for code in codes], 3, "+")
    )
