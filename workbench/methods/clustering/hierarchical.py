"""Agglomerative hierarchical clustering."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Self

import numpy as np

from workbench.core.agglomeration import LinkageFactory, agglomerate
from workbench.core.arrays import Ints
from workbench.core.average_linkage import average_of_distances, average_of_points
from workbench.core.errors import Refusal, Unfit
from workbench.core.merge_log import MergeLog
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task
from workbench.core.offers import Merges
from workbench.core.parameters import Parameters, Setting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.ward_linkage import WardLinkage
from workbench.core.wording import CLUSTERS, digits_apart, listing, number, tex

LINKAGES: dict[str, LinkageFactory] = {"ward": WardLinkage, "average": average_of_points}
MOST_ROWS_IN_A_TABLE = 25_000


class Hierarchical(Parameters):
    linkage: Annotated[
        str,
        Setting(
            "Linkage",
            "How far apart two clusters are. Ward: how much merging them adds to the squared error."
            " Average: the mean distance between their points.",
            choices={"ward": "Ward", "average": "Average"},
        ),
    ] = "ward"
    distance: Annotated[str, Setting("Distance", "How far apart two rows are.", choices={"euclidean": "Euclidean"})] = (
        "euclidean"
    )
    k: Annotated[
        int,
        Setting("Clusters, k", "Where the dendrogram is cut.", limits=(1, 10_000_000), slider=12, reading=True),
    ] = 3


def hierarchical(
    problem: Problem, parameters: Hierarchical, random: np.random.Generator, progress: Progress
) -> Iterator[Step]:
    rows = len(problem.train)
    if rows < 2:
        raise Refusal("Merging needs at least 2 rows, and there is only 1.")
    if parameters.linkage != "ward" and rows > MOST_ROWS_IN_A_TABLE:
        raise Unfit(
            f"Average linkage keeps every distance in memory and takes at most {MOST_ROWS_IN_A_TABLE:,} rows,"
            f" not {rows:,}. Ward's linkage has no such limit."
        )
    if problem.distances is not None and parameters.linkage == "average":
        log = agglomerate(problem.distances, average_of_distances, progress)
    else:
        log = agglomerate(problem.train.x, LINKAGES[parameters.linkage], progress)
    setup = Setup(problem, log, parameters.linkage)
    yield Apart(setup, 0)
    for merged in range(1, rows):
        yield Merged(setup, merged)
    yield Cut(setup, rows - 1)


@dataclass(frozen=True, eq=False)
class Setup:
    problem: Problem
    log: MergeLog
    linkage: str


@dataclass(frozen=True, eq=False, slots=True)
class HierarchyStep(Merges):
    cut_parameter: ClassVar[str] = "k"

    setup: Setup
    merged: int
    cut: int = 1

    @property
    def log(self) -> MergeLog:
        return self.setup.log

    def read(self, parameters: Hierarchical) -> Self:
        if parameters.k > self.log.leaves:
            rows = self.setup.problem.data.noun.count(self.log.leaves)
            raise Refusal(f"{rows} cannot be cut into {parameters.k:,} clusters. Lower k.")
        return replace(self, cut=parameters.k)

    def clusters(self) -> Ints:
        return self.log.clusters(min(self.merged, self.log.leaves - self.cut))

    def report(self) -> Report:
        heights = self.log.heights[: self.merged][-5:]
        return Report(model={"sizes": np.sort(np.bincount(self.clusters())).tolist(), "top_heights": heights.tolist()})


class Apart(HierarchyStep):
    __slots__ = ()
    line = 0
    action = "Start"

    def explain(self) -> Explanation:
        rows = self.setup.problem.data.noun.count(self.log.leaves)
        return Explanation(f"Each of the {rows} starts as a cluster of its own.", _DEFINITIONS[self.setup.linkage])


class Merged(HierarchyStep):
    __slots__ = ()
    line = 2
    action = "Merge closest"
    is_merge = True

    def _name(self, node: int) -> str:
        problem = self.setup.problem
        if node < self.log.leaves:
            return problem.data.row_name(problem.train.rows[node])
        return f"a cluster of {self.log.sizes[node]:,}"

    def explain(self) -> Explanation:
        pair, height = self.log.pairs[self.merged - 1], self.log.heights[self.merged - 1]
        a, b = self.log.sizes[pair].tolist()
        left = self.log.leaves - self.merged
        sentence = (
            f"The closest pair, {self._name(pair[0])} and {self._name(pair[1])}, merges at height {number(height)}."
            f" {CLUSTERS.count(left)} {'is' if left == 1 else 'are'} left."
        )
        if self.setup.linkage == "ward":
            apart = height / np.sqrt(2 * a * b / (a + b))
            worked = rf"\sqrt{{\frac{{2 \cdot {tex(a)} \cdot {tex(b)}}}{{{tex(a)} + {tex(b)}}}}} \cdot {tex(apart)}"
        else:
            worked = rf"\frac{{{tex(height * a * b)}}}{{{tex(a)} \cdot {tex(b)}}}"
        return Explanation(sentence, f"{_DEFINITIONS[self.setup.linkage]} = {worked} = {tex(height)}")


class Cut(HierarchyStep):
    __slots__ = ()
    line = 3
    action = "Cut the tree"

    def explain(self) -> Explanation:
        log, noun = self.log, self.setup.problem.data.noun
        kept = log.leaves - self.cut
        sizes = [f"{size:,}" for size in np.sort(log.sizes[log.standing(kept)])[::-1][:7]]
        held = f", of {listing(sizes)} {noun.many}" if self.cut <= 6 else ""
        low = log.heights[kept - 1] if kept else 0
        if self.cut == 1:
            formula = rf"h \geq {tex(low)}"
        else:
            digits = digits_apart(low, log.heights[kept])
            between = rf"{tex(low, digits)} \leq h < {tex(log.heights[kept], digits)}"
            formula = between if low < log.heights[kept] else f"h = {tex(low)}"
        sentence = f"The cut leaves {CLUSTERS.count(self.cut)}{held}. Drag the line to cut elsewhere."
        return Explanation(sentence, rf"{formula} \quad\Rightarrow\quad k = {tex(self.cut)}")


_DEFINITIONS = {
    "ward": r"d(A, B) = \sqrt{\frac{2\,|A|\,|B|}{|A| + |B|}} \; \| \mu_A - \mu_B \|",
    "average": r"d(A, B) = \frac{1}{|A|\,|B|} \sum_{a \in A} \sum_{b \in B} \| a - b \|",
}

HIERARCHICAL = Method(
    id="hierarchical",
    name="Hierarchical clustering",
    summary="Merges the closest clusters until one is left.",
    task=Task.CLUSTER,
    takes=Takes.DISTANCES,
    defaults=Hierarchical(),
    pseudo_code=(
        "Make each point a cluster",
        "While several are left:",
        "  Merge the two closest clusters",
        "Cut the tree into k clusters",
    ),
    run=hierarchical,
    sample="penguins",
)
