"""The linkages: how each is computed, what it measures between two clusters, and how that is said."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.distances import Distances
from workbench.core.linkage.centroid import centroid_linkage
from workbench.core.linkage.robust import robust_linkage
from workbench.core.linkage.rounds import agglomerate
from workbench.core.linkage.single import single_linkage
from workbench.core.linkage.table import TableLinkage, by_average, by_farthest
from workbench.core.linkage.ward import WardLinkage
from workbench.core.merge_log import MergeLog
from workbench.core.offers.clusters import Measured
from workbench.core.parallel import gather
from workbench.core.progress import Progress
from workbench.core.wording import tex

MOST_PAIRS_SHOWN = 120
NO_PAIRS = np.empty((0, 2), np.intp)


@dataclass(frozen=True, eq=False)
class Linkage(ABC):
    name: ClassVar[str]
    definition: ClassVar[str]  # in LaTeX
    measures: ClassVar[str]  # ends the sentence "Closest are A and B, at h, …"
    needs_means: ClassVar[bool] = False
    needs_table: ClassVar[bool] = False

    distances: Distances
    t: int

    @abstractmethod
    def merge(self, progress: Progress) -> MergeLog: ...

    @abstractmethod
    def height(self, first: Ints, second: Ints) -> float:
        """Between two small clusters, by the definition."""

    @abstractmethod
    def measured(self, log: MergeLog, merge: int) -> Measured: ...

    def worked(self, height: float, a: int, b: int) -> str:
        """The definition with the numbers put in, for clusters of a and b rows."""
        return ""

    def _extremes(self, rows: Ints, others: Ints, sign: int) -> tuple[Ints, Floats]:
        """For each row the nearest of the others, or with a negative sign the farthest, and how far it is."""

        def search(part: slice) -> Ints:
            table = self.distances.between(rows[part], others)
            found: Ints = others[table.argmin(axis=1) if sign > 0 else table.argmax(axis=1)]
            return found

        partners = np.concatenate(gather(search, self.distances.blocks(len(rows), len(others)), Progress()))
        return partners, self.distances.paired(rows, partners)


class Centroid(Linkage):
    name = "Centroid"
    definition = r"\| \mu_A - \mu_B \|"
    measures = "the distance between their means"
    needs_means = True

    def merge(self, progress: Progress) -> MergeLog:
        return centroid_linkage(self.distances, progress)

    def height(self, first: Ints, second: Ints) -> float:
        points = self.distances.points - self.distances.points[first[0]]
        return float(np.linalg.norm(points[first].mean(axis=0) - points[second].mean(axis=0)))

    def measured(self, log: MergeLog, merge: int) -> Measured:
        return Measured(None, NO_PAIRS, between_means=True)


class Ward(Centroid):
    name = "Ward"
    definition = r"\sqrt{\frac{2\,|A|\,|B|}{|A| + |B|}} \; \| \mu_A - \mu_B \|"
    measures = "the distance between their means, weighted by size"

    def merge(self, progress: Progress) -> MergeLog:
        return agglomerate(WardLinkage, self.distances, progress)

    def height(self, first: Ints, second: Ints) -> float:
        return _ward_factor(len(first), len(second)) * super().height(first, second)

    def worked(self, height: float, a: int, b: int) -> str:
        factor = rf"\sqrt{{\frac{{2 \cdot {tex(a)} \cdot {tex(b)}}}{{{tex(a)} + {tex(b)}}}}}"
        return rf"{factor} \cdot {tex(height / _ward_factor(a, b))}"


def _ward_factor(a: int, b: int) -> float:
    return float(np.sqrt(2 * a * b / (a + b)))


class Average(Linkage):
    name = "Average"
    definition = r"\frac{1}{|A|\,|B|} \sum_{a \in A} \sum_{b \in B} d(a, b)"
    measures = "the mean distance between their points"
    needs_table = True

    def merge(self, progress: Progress) -> MergeLog:
        return agglomerate(partial(TableLinkage, by_average), self.distances, progress)

    def height(self, first: Ints, second: Ints) -> float:
        return float(self.distances.between(first, second).mean())

    def measured(self, log: MergeLog, merge: int) -> Measured:
        first, second = map(log.members, log.pairs[merge])
        count = len(first) * len(second)
        pairs = np.random.default_rng(0).choice(count, min(count, MOST_PAIRS_SHOWN), replace=False)
        return Measured(None, np.column_stack([first[pairs // len(second)], second[pairs % len(second)]]))

    def worked(self, height: float, a: int, b: int) -> str:
        return rf"\frac{{{tex(height * a * b)}}}{{{tex(a)} \cdot {tex(b)}}}"


class Complete(Linkage):
    name = "Complete"
    definition = r"\max_{a \in A, \, b \in B} \, d(a, b)"
    measures = "the distance between their farthest points"
    needs_table = True

    def merge(self, progress: Progress) -> MergeLog:
        return agglomerate(partial(TableLinkage, by_farthest), self.distances, progress)

    def height(self, first: Ints, second: Ints) -> float:
        return float(self.distances.between(first, second).max())

    def measured(self, log: MergeLog, merge: int) -> Measured:
        first, second = map(log.members, log.pairs[merge])
        partners, apart = self._extremes(first, second, -1)
        return Measured((int(first[apart.argmax()]), int(partners[apart.argmax()])), NO_PAIRS)


class Single(Linkage):
    name = "Single"
    definition = r"\min_{a \in A, \, b \in B} \, d(a, b)"
    measures = "the distance between their nearest points"

    def merge(self, progress: Progress) -> MergeLog:
        return single_linkage(self.distances, progress)

    def height(self, first: Ints, second: Ints) -> float:
        return float(self.distances.between(first, second).min())

    def measured(self, log: MergeLog, merge: int) -> Measured:
        assert log.links is not None
        return Measured((int(log.links[merge, 0]), int(log.links[merge, 1])), NO_PAIRS)


class Robust(Linkage):
    name = "Robust single"
    definition = r"\max\left( d_{(t)}(A \to B), \; d_{(t)}(B \to A) \right)"
    measures = "the least reach that puts t points of each, or all it has, near the other"
    needs_table = True

    def merge(self, progress: Progress) -> MergeLog:
        return robust_linkage(self.t, self.distances, progress)

    def _links(self, first: Ints, second: Ints) -> tuple[Ints, Floats]:
        """From the t rows of each cluster that are nearest to the other, to their nearest there."""
        pairs, lengths = [], []
        for rows, others in ((first, second), (second, first)):
            partners, apart = self._extremes(rows, others, 1)
            nearest = np.argsort(apart, kind="stable")[: self.t]
            pairs.append(np.column_stack([rows[nearest], partners[nearest]]))
            lengths.append(apart[nearest])
        return np.concatenate(pairs), np.concatenate(lengths)

    def height(self, first: Ints, second: Ints) -> float:
        return float(self._links(first, second)[1].max())

    def measured(self, log: MergeLog, merge: int) -> Measured:
        pairs, lengths = self._links(*map(log.members, log.pairs[merge]))
        longest = pairs[lengths.argmax()]
        return Measured((int(longest[0]), int(longest[1])), pairs)


LINKAGES: dict[str, type[Linkage]] = {
    "ward": Ward,
    "average": Average,
    "complete": Complete,
    "single": Single,
    "robust": Robust,
    "centroid": Centroid,
}
