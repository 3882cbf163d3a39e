"""The node that is being questioned, and tables of its candidates, branches and merges."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.offers.trees import Splitting
from workbench.core.problem import Problem
from workbench.core.trees.inquiry import Inquiry, Merging
from workbench.core.trees.rules import sizes_of
from workbench.core.trees.wording import Phrasing, categories_named, chance, weight
from workbench.core.trees.working import score
from workbench.core.wording import capital, number
from workbench.ui.items.sheet import Cell, Cells
from workbench.ui.theme import SERIES
from workbench.workspace.moment import Moment


@dataclass(frozen=True, eq=False)
class Questioned:
    node: int  # its place in the step's tree
    id: int
    inquiry: Inquiry
    words: Phrasing  # of its candidates


def questioned(moment: Moment) -> Questioned:
    step = moment.offer(Splitting)
    node = step.tree.node_of(moment.probe.node if moment.probe else step.focus) or 0
    inquiry = moment.of_step(("inquiry", node), partial(step.inquire, node))
    words = Phrasing(inquiry.candidates, moment.problem.features, inquiry.training.rules)
    return Questioned(node, int(step.tree.ids[node]), inquiry, words)


def ranking(asked: Questioned, lit: int | None) -> Cells:
    inquiry, rules = asked.inquiry, asked.inquiry.training.rules
    candidates, is_tie = inquiry.candidates, sum(inquiry.is_best) > 1
    most = max(candidates.merits.max(initial=0), 1e-300)

    def line(at: int) -> list[Cell]:
        merit, is_out = float(candidates.merits[at]), not inquiry.is_eligible[at]
        tied = "Ties go to the earlier column" * (is_tie and inquiry.is_best[at])
        tip = "Its gain is below the average, so it cannot win" if is_out else tied
        text = (chance(-merit) if rules.by_chi_square else score(merit)) + " (tie)" * bool(tied)
        cells = [Cell(asked.words.whole(at), is_strong=inquiry.is_best[at] and not at, is_quiet=is_out)]
        cells += [Cell(score(candidates.gains[at]) + " (low)" * is_out, is_quiet=is_out, tip=tip)] * rules.by_ratio
        return [
            *cells,
            Cell(text, bar=max(0, merit / most), ink="faint" if is_out else "accent", is_quiet=is_out, tip=tip),
        ]

    heads = ["Best test of each column", *["Gain"] * rules.by_ratio, capital(rules.score_name)]
    return Cells([Cell(head) for head in heads], len(candidates), line, lit)


def tally_table(problem: Problem, title: str, names: Sequence[str], tallies: Floats, lit: Sequence[int] = ()) -> Cells:
    sizes = sizes_of(tallies, bool(problem.classes))
    present = np.flatnonzero(tallies.any(axis=0)).tolist()

    def line(at: int) -> list[Cell]:
        name = Cell(names[at], shade=0.7 * (at in lit), ink="warning", is_strong=at in lit)
        if not problem.classes:
            deviation = number((tallies[at, 2] / (sizes[at] or 1)) ** 0.5)
            return [name, Cell(weight(sizes[at])), Cell(problem.spell_amount(tallies[at, 1])), Cell(deviation)]
        counts = ((kind, tallies[at, kind]) for kind in present)
        return [name, *(Cell(weight(n), bar=n / (sizes[at] or 1), ink=kind, is_quiet=not n) for kind, n in counts)]

    heads = [Cell(problem.classes[kind], kind % SERIES) for kind in present] if problem.classes else []
    return Cells(
        [Cell(title), *(heads or map(Cell, ("Rows", "Mean", "Deviation")))],
        len(names),
        line,
        None,
        lit[0] if lit else None,
    )


def merge_table(problem: Problem, merging: Merging) -> Cells:
    feature = problem.features[merging.feature]
    names = [categories_named(feature, group) for group in merging.groups]
    return tally_table(problem, feature.name, names, merging.counts, merging.pair)
