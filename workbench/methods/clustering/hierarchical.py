"""Agglomerative hierarchical clustering."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Annotated, ClassVar, Self

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.distances import DISTANCE, Distances, check_table_fits, distance_conflicts
from workbench.core.errors import Refusal
from workbench.core.merge_log import MergeLog
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task
from workbench.core.offers.clusters import Measured, Merges
from workbench.core.parameters import Outline, Parameters, Setting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.wording import CLUSTERS, POINTS, digits_apart, listing, number, tex
from workbench.methods.clustering.linkages import LINKAGES, Linkage


class Hierarchical(Parameters):
    linkage: Annotated[
        str,
        Setting(
            "Linkage",
            "\n".join(
                ["How far apart two clusters are.", *(f"{each.name}: {each.measures}." for each in LINKAGES.values())]
            ),
            choices={id: each.name for id, each in LINKAGES.items()},
        ),
    ] = "ward"
    t: Annotated[
        int,
        Setting(
            "Points, t",
            "How many points of each cluster must be near the other. With 1 this is single linkage.",
            limits=(1, 1000),
            slider=20,
            only_with=("linkage", ("robust",)),
        ),
    ] = 10
    distance: Annotated[str, DISTANCE] = "euclidean"
    k: Annotated[
        int,
        Setting("Clusters, k", "Where the dendrogram is cut.", limits=(1, 10_000_000), slider=12, reading=True),
    ] = 3

    def conflicts(self, outline: Outline) -> Iterator[str]:
        if LINKAGES[self.linkage].needs_means and (outline.is_distances or outline.is_text):
            yield f"{LINKAGES[self.linkage].name} linkage needs coordinates, and this data has only distances."
        yield from distance_conflicts(self.distance, outline)
        if LINKAGES[self.linkage].needs_means and self.distance != "euclidean":
            yield f"{LINKAGES[self.linkage].name} linkage needs Euclidean distance."


def hierarchical(
    problem: Problem, parameters: Hierarchical, random: np.random.Generator, progress: Progress
) -> Iterator[Step]:
    rows, kind = len(problem.train), LINKAGES[parameters.linkage]
    if rows < 2:
        raise Refusal("Merging needs at least 2 rows, and there is only 1.")
    if kind.needs_table:
        check_table_fits(rows, f"{kind.name} linkage")
    linkage = kind(Distances.of(problem, parameters.distance), parameters.t)
    setup = Setup(problem, linkage.merge(progress), linkage)
    yield Apart(setup, 0)
    for merged in range(1, rows):
        yield Merged(setup, merged)
    yield Cut(setup, rows - 1)


@dataclass(frozen=True, eq=False)
class Setup:
    problem: Problem
    log: MergeLog
    linkage: Linkage


@dataclass(frozen=True, eq=False, slots=True)
class HierarchyStep(Merges):
    cut_parameter: ClassVar[str] = "k"

    setup: Setup
    merged: int
    cut: int = 1

    @property
    def log(self) -> MergeLog:
        return self.setup.log

    @property
    def distance(self) -> str:
        return self.setup.linkage.distances.name

    @property
    def _definition(self) -> str:
        return f"d(A, B) = {self.setup.linkage.definition}"

    def measured(self) -> Measured:
        return self.setup.linkage.measured(self.log, self.merged - 1)

    def heights_between(self, nodes: Ints) -> Floats:
        members, table = [self.log.members(node) for node in nodes], np.zeros((len(nodes), len(nodes)))
        for a, b in combinations(range(len(nodes)), 2):
            table[a, b] = table[b, a] = self.setup.linkage.height(members[a], members[b])
        return table

    def notes(self) -> tuple[str, ...]:
        return self.setup.linkage.distances.notes(self.setup.problem)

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
        return Explanation(f"Each of the {rows} starts as a cluster of its own.", self._definition)


class Merged(HierarchyStep):
    __slots__ = ()
    line = 2
    action = "Merge closest"
    is_merge = True

    def _name(self, node: int) -> str:
        return self.setup.problem.name(node) if node < self.log.leaves else f"a cluster of {self.log.sizes[node]:,}"

    def explain(self) -> Explanation:
        log, linkage = self.log, self.setup.linkage
        pair, height, left = log.pairs[self.merged - 1], log.heights[self.merged - 1], log.leaves - self.merged
        a, b = log.sizes[pair].tolist()
        measures = "" if a == b == 1 else f", {linkage.measures}".replace(" t points", f" {POINTS.count(linkage.t)}")
        ending = f"{CLUSTERS.count(left)} {'is' if left == 1 else 'are'} left."
        if self.merged - 1 in log.inversions:
            ending = "That is lower than the merge that made one of them: an inversion."
        sentence = (
            f"Closest are {self._name(pair[0])} and {self._name(pair[1])}, at {number(height)}{measures}. {ending}"
        )
        return Explanation(
            sentence, " = ".join(filter(None, (self._definition, linkage.worked(height, a, b), tex(height))))
        )


class Cut(HierarchyStep):
    __slots__ = ()
    line = 3
    action = "Cut the tree"

    def explain(self) -> Explanation:
        log, noun = self.log, self.setup.problem.data.noun
        kept = log.leaves - self.cut
        nodes = log.standing(kept)
        sizes = [f"{size:,}" for size in log.sizes[nodes[np.argsort(log.arrangement.numbers[nodes])[:6]]]]
        held = f", of {listing(sizes)} {noun.many}" if self.cut <= 6 else ""
        low, advice = log.heights[:kept].max(initial=0), "Drag the dendrogram’s line to cut elsewhere."
        if self.cut == 1:
            formula = rf"h \geq {tex(low)}"
        elif low < log.heights[kept] * (1 - 1e-12):
            digits = digits_apart(low, log.heights[kept])
            formula = rf"{tex(low, digits)} \leq h < {tex(log.heights[kept], digits)}"
        else:
            formula = rf"{tex(log.leaves)} - {tex(kept)} \text{{ merges}}"
            advice = "No level line gives that many, so the last merges are undone in their order."
        sentence = f"The cut leaves {CLUSTERS.count(self.cut)}{held}. {advice}"
        return Explanation(sentence, rf"{formula} \quad\Rightarrow\quad k = {tex(self.cut)}")


HIERARCHICAL = Method(
    id="hierarchical",
    name="Hierarchical clustering",
    summary="Merges the closest clusters until one is left.",
    task=Task.CLUSTER,
    takes=Takes.DISTANCES,
    defaults=Hierarchical(),
    pseudo_code=lambda _: (
        "Make each point a cluster",
        "While several are left:",
        "  Merge the two closest clusters",
        "Cut the tree into k clusters",
    ),
    run=hierarchical,
    sample="penguins",
    reads_text=True,
)
