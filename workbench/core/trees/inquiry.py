"""Why a node is split as it is: the search, run again on its rows alone."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.core.arrays import Floats, Ints, halfway
from workbench.core.progress import Progress
from workbench.core.trees.chi_square import merges
from workbench.core.trees.level import Level, SortedColumn
from workbench.core.trees.questions import GAP, Questions
from workbench.core.trees.rules import Arrivals, Training, errors_of
from workbench.core.trees.search import Search
from workbench.core.trees.thresholds import cuts_of


@dataclass(frozen=True, eq=False)
class Division:
    """The rows of a node under one test."""

    tallies: Floats  # by branch, without the gaps
    known: Floats  # the tally of all branches together
    gaps: float
    price: float = 0.0  # in bits, for naming a threshold


@dataclass(frozen=True, eq=False)
class Scan:
    """The gain of every threshold that the rules allow."""

    thresholds: Floats
    gains: Floats
    price: float


@dataclass(frozen=True, eq=False)
class Inquiry:
    training: Training
    at: Arrivals
    tally: Floats
    candidates: Questions  # the best test of each feature that has one, the winner first
    is_best: list[bool]  # those that tie for first place
    is_eligible: list[bool]

    @classmethod
    def of(cls, training: Training, at: Arrivals) -> "Inquiry":
        at = replace(at, nodes=np.zeros(len(at), np.intp))
        tally = training.tally(at, 1)
        if not errors_of(tally, bool(training.classes))[0] > 0:
            return cls(training, at, tally[0], Questions.joined([]), [], [])
        search = Search(training, Progress(), at.rows)
        ranking = search.rank(search.root(tally, at.weights), None)
        merits, is_best, is_eligible = ranking.merits[:, 0], ranking.is_best[:, 0], ranking.is_eligible[:, 0]
        order = np.lexsort((np.where(is_best, 0, -merits), ~is_eligible, ~is_best))[
            : np.count_nonzero(merits > -np.inf)
        ]
        candidates = search.questions(ranking, np.zeros(len(order), np.intp), order)
        return cls(training, at, tally[0], candidates, is_best[order].tolist(), is_eligible[order].tolist())

    def values(self, feature: int) -> Floats:
        return np.asarray(self.training.x[self.at.rows, feature], np.float64)

    def tallies_by(self, groups: Ints, count: int) -> Floats:
        """Rows in a negative group are left out."""
        return self.training.tally(replace(self.at, nodes=groups).picked(np.flatnonzero(groups >= 0)), count)

    def divide(self, candidate: int, threshold: float | None = None) -> Division:
        """By a candidate, or by another threshold on its feature."""
        questions, feature = self.candidates, int(self.candidates.features[candidate])
        if threshold is not None:
            questions = replace(questions, thresholds=np.full(len(questions), threshold))
        branches = questions.branches(np.full(len(self.at), candidate), self.values(feature))
        is_priced = self.training.rules.is_c45 and not self.training.features[feature].levels
        return Division(
            self.tallies_by(branches, int(questions.arities[candidate])),
            self.tallies_by(np.minimum(branches, 0), 1)[0],
            float(self.at.amounts[branches == GAP].sum()),
            self.scan(feature).price if is_priced else 0.0,
        )

    def scan(self, feature: int) -> Scan:
        y = self.training.y[self.at.rows]
        level = Level(self.training, self.tally[None], None, self.at.weights, self.at.nodes, y)
        cuts = cuts_of(level, column := SortedColumn(self.values(feature), 0))
        allowed, price = np.flatnonzero(cuts.purities > -np.inf), float(cuts.prices(level)[0])
        below, above = cuts.values_at(column, allowed), cuts.values_at(column, allowed + 1)
        gains = (cuts.purities[allowed] - cuts.uncut[0]) / level.sizes[0] * level.units[0] - price
        return Scan(halfway(below, above), gains, price)


@dataclass(frozen=True, eq=False)
class Merging:
    """CHAID's groups of one feature's categories, just before one merge."""

    feature: int
    groups: list[list[int]]
    counts: Floats
    pair: tuple[int, int]
    log_p: float

    @classmethod
    def of(cls, training: Training, at: Arrivals, feature: int, earlier: int) -> "Merging":
        """After so many earlier merges."""
        codes, places = np.unique(training.x[at.rows, feature].astype(np.intp), return_inverse=True)
        counts, groups = training.tally(replace(at, nodes=places), len(codes))[None], codes[:, None].tolist()
        for done, merge in enumerate(merges(counts, bool(training.features[feature].edges), training.rules)):
            kept, gone = int(merge.kept[0]), int(merge.gone[0])
            if done == earlier:
                break
            groups[kept], groups[gone] = sorted(groups[kept] + groups[gone]), []
        standing = [place for place, group in enumerate(groups) if group]
        pair = standing.index(kept), standing.index(gone)
        return cls(feature, [groups[place] for place in standing], counts[0, standing], pair, float(merge.log_p[0]))
