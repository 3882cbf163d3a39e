"""The one split search: every column's best test for each node of a level, and the winner among them."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask, blocks, halfway, stretches
from workbench.core.parallel import gather
from workbench.core.progress import Progress
from workbench.core.trees.categories import best_groupings
from workbench.core.trees.found import Found, Groupings, Thresholds
from workbench.core.trees.level import Level, Regrouping, SortedColumn
from workbench.core.trees.questions import CATEGORY_BITS, NO_BRANCH, Questions
from workbench.core.trees.rules import SLACK, Stop, Training
from workbench.core.trees.thresholds import best_thresholds

CELLS_PER_TASK = 2**16


@dataclass(frozen=True, eq=False)
class Ranking:
    """Tables are (features, nodes)."""

    found: list[Found]
    gains: Floats  # in the target's units
    merits: Floats
    is_eligible: Mask  # under gain ratio, only tests with at least average gain are
    is_best: Mask  # those that tie for first place; the leftmost wins
    stops: Ints  # by node


class Search:
    def __init__(self, training: Training, progress: Progress, rows: Ints | slice = slice(None)) -> None:
        """Among some of the rows, which are then numbered from 0."""
        self.training, self._progress, self._is_whole = training, progress, isinstance(rows, slice)
        self.y = training.y[rows].astype(np.min_scalar_type(training.classes) if training.classes else np.float64)
        progress.report("Sorting the columns")

        def sort(part: slice) -> list[SortedColumn]:
            values = np.asfortranarray(training.x[rows, part])
            return [SortedColumn(v, len(f.levels)) for v, f in zip(values.T, training.features[part], strict=True)]

        width = max(CELLS_PER_TASK // len(self.y), 32 * (training.x.itemsize == 1))  # pixels lie row by row
        self.columns = [
            column for part in gather(sort, blocks(training.x.shape[1], width), progress) for column in part
        ]

    def root(self, tallies: Floats, weights: Floats | None) -> Level:
        return Level(self.training, tallies, None, weights, np.zeros(len(self.y), np.intp), self.y)

    def rank(self, level: Level, regrouping: Regrouping | None) -> Ranking:
        """Without a regrouping, the level is the root."""
        parts = blocks(len(self.columns), CELLS_PER_TASK // level.ends[-1] * (1 if regrouping else 8) or 1)
        found = [
            each for part in gather(partial(self._find, level, regrouping), parts, self._progress) for each in part
        ]
        rules, gains = level.rules, np.array([each.gains for each in found])
        exists = is_eligible = gains > -np.inf
        gains, tolerance = gains.clip(0), level.tolerance / level.sizes
        merits = gains
        if rules.by_chi_square:
            merits = -np.array([each.log_p for each in found if isinstance(each, Groupings)])
            tolerance = 1e-12 * np.abs(merits).max(axis=0)
        elif rules.by_ratio:
            merits = gains / np.maximum(np.array([each.split_bits for each in found]), SLACK)
            counted = exists & self._counts_in_the_average[:, None]
            average = (gains * counted).sum(axis=0) / np.maximum(counted.sum(axis=0), 1)
            is_eligible = exists & counted.any(axis=0) & (gains >= average - 1e-3)
        merits = np.where(exists, merits, -np.inf)
        best = np.where(is_eligible, merits, -np.inf).max(axis=0)
        is_best = is_eligible & (merits >= best - tolerance)
        gain = (gains * level.units)[is_best.argmax(axis=0), np.arange(level.count)]
        stops = np.select(
            [
                ~is_best.any(axis=0),
                (best < -np.log(rules.split_level)) & rules.by_chi_square,
                (gain < rules.least_gain * (1 - 1e-9)) | ((best <= SLACK) & rules.is_c45),
            ],
            [Stop.NO_TEST, Stop.NOT_SIGNIFICANT, Stop.LOW_GAIN],
        )
        return Ranking(found, gains * level.units, merits * level.units, is_eligible, is_best, stops)

    @property
    def _counts_in_the_average(self) -> Mask:
        """C4.5 leaves out columns with a category for every few rows, unless all are such."""
        is_usual = np.array([len(each.levels) < 0.3 * len(self.training.y) for each in self.training.features])
        counts: Mask = is_usual | (not is_usual.any() or not self.training.rules.is_c45)
        return counts

    def _find(self, level: Level, regrouping: Regrouping | None, part: slice) -> list[Found]:
        found: list[Found] = []
        for column, feature in zip(self.columns[part], self.training.features[part], strict=True):
            column.follow(level, regrouping)
            if column.is_coded:
                found.append(best_groupings(level, column.table(level), bool(feature.edges), self._progress))
            else:
                found.append(best_thresholds(level, column))
        return found

    def questions(self, ranking: Ranking, nodes: Ints, features: Ints) -> Questions:
        """The best test of each of those features, for the node in the same place."""
        rules, count = self.training.rules, len(nodes)
        thresholds, leeway, split_bits = np.full((3, count), np.nan)
        arities, defaults, keys = np.full(count, 2), np.full(count, NO_BRANCH), [np.empty((2, 0), np.int64)]
        for feature in np.unique(features).tolist():
            found, asked = ranking.found[feature], np.flatnonzero(features == feature)
            split_bits[asked] = found.split_bits[nodes[asked]]
            if isinstance(found, Thresholds):
                thresholds[asked], leeway[asked] = self._between(
                    feature, found.below[nodes[asked]], found.above[nodes[asked]]
                )
                continue
            assert isinstance(found, Groupings)
            if rules.is_c45:
                arities[asked] = lengths = np.full(len(asked), len(self.training.features[feature].levels))
                categories = branches = stretches(np.zeros_like(lengths), lengths)
            else:
                starts = np.searchsorted(found.nodes, nodes[asked])
                lengths = np.searchsorted(found.nodes, nodes[asked], "right") - starts
                categories, branches = (each[stretches(starts, lengths)] for each in (found.categories, found.branches))
                arities[asked] = np.maximum.reduceat(branches, np.cumsum(lengths) - lengths) + 1
            if rules.categories != "each":
                defaults[asked] = 1 if rules.categories == "one" else found.largest[nodes[asked]]
            keys.append(np.array([np.repeat(asked, lengths) << CATEGORY_BITS | categories, branches]))
        rivals = ranking.is_best[:, nodes] & (np.arange(len(self.columns))[:, None] != features)
        tied_with = np.where(rivals.any(axis=0), rivals.argmax(axis=0), -1)
        pairs = np.concatenate(keys, axis=1)
        return Questions(
            features, thresholds, leeway, arities, defaults, ranking.gains[features, nodes], split_bits,
            ranking.merits[features, nodes], tied_with, *pairs[:, np.argsort(pairs[0])],
        )  # fmt: skip

    def _between(self, feature: int, below: Floats, above: Floats) -> tuple[Floats, Floats]:
        """Thresholds and their leeway. C4.5 takes the largest value of all the training rows up to halfway."""
        middle, leeway = halfway(below, above), above / 2 - below / 2
        # Scaling rounds a value that lies exactly halfway to either side.
        slack = 1e-9 * leeway * (self.training.features[feature].scale != 1)
        if not self.training.rules.is_c45:
            return middle + slack, leeway
        values = self.columns[feature].distinct if self._is_whole else np.unique(self.training.x[:, feature])
        on_a_value = values[np.searchsorted(values, middle + 1e-9 * leeway, "right") - 1].astype(np.float64)
        return on_a_value, np.minimum(leeway, 1e-15 * np.abs(on_a_value) + 1e-300)
