"""k-means by Lloyd's algorithm."""

from collections.abc import Generator, Iterator
from functools import partial
from typing import Annotated

import numpy as np

from workbench.core.arrays import Floats, frozen
from workbench.core.duplicates import distinct_rows
from workbench.core.errors import Refusal
from workbench.core.method import Method, Step, Takes, Task
from workbench.core.nearest_centres import Cells, Points
from workbench.core.parameters import Parameters, Setting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.methods.clustering.kmeans_steps import (
    MOST_CENTRES,
    Assigned,
    Kept,
    KMeansStep,
    Moved,
    Setup,
    Started,
    Stopped,
)
from workbench.methods.clustering.starts import STARTS


class KMeans(Parameters):
    k: Annotated[int, Setting("Clusters, k", "How many centres there are.", limits=(1, MOST_CENTRES), slider=12)] = 3
    start: Annotated[
        str,
        Setting(
            "Start",
            "How the first centres are chosen. k-means++ favours rows far from the centres so far.",
            choices={
                "kmeans++": "k-means++",
                "random": "Random rows",
                "farthest": "Farthest first",
                "first": "First k rows",
            },
        ),
    ] = "kmeans++"
    restarts: Annotated[
        int,
        Setting("Restarts", "How many starts to try. The one with the lowest J is kept.", limits=(1, 1000)),
    ] = 1
    max_iterations: Annotated[
        int,
        Setting("Most iterations", "Stop after moving the centres this often.", limits=(1, 100_000), rare=True),
    ] = 1000
    tolerance: Annotated[
        float, Setting("Tolerance", "Stop when J falls by less than this share.", limits=(0, 1), rare=True)
    ] = 0.0


def kmeans(problem: Problem, parameters: KMeans, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    k, x = parameters.k, problem.train.x
    if (distinct := len(distinct_rows(x, k, progress))) < k:
        raise Refusal(
            f"{k} clusters need {k} different points, and these features give only {distinct} distinct"
            f" {'point' if distinct == 1 else 'points'}. Lower k, or choose more features."
        )
    setup = Setup(problem, Points(x, progress), partial(lloyd, parameters))
    outcomes = []
    for attempt in range(1, parameters.restarts + 1):
        rows = STARTS[parameters.start](setup.points, k, random, progress)
        start = Started(
            setup,
            frozen(x[rows].astype(np.float64)),
            tuple(range(k)),
            None,
            parameters.start,
            attempt,
            parameters.restarts,
        )
        yield start
        outcomes.append((yield from lloyd(parameters, start, progress)))
    if len(outcomes) > 1:
        scores = tuple(outcome.distortion for outcome in outcomes)
        best = outcomes[int(np.argmin(scores))]
        yield Kept(setup, best.centres, best.numbers, best.distortion, best, scores)


def lloyd(parameters: KMeans, start: KMeansStep, progress: Progress) -> Generator[Step, None, Stopped]:
    """Alternate Lloyd's two moves, neither of which can raise the distortion J."""
    setup, centres, numbers = start.setup, start.centres, start.numbers
    limit, tolerance = parameters.max_iterations, parameters.tolerance
    cells = Cells(setup.points, len(centres), progress)
    distortion: float | None = None
    earlier: float | None = None
    for iteration in range(limit + 1):
        progress.report(f"Iteration {iteration + 1}")
        switched = cells.assign(centres)
        before, distortion = distortion, cells.distortion(centres)
        yield Assigned(setup, centres, numbers, distortion, before, switched)
        levelled = tolerance > 0 and earlier is not None and earlier - distortion <= tolerance * earlier
        if not switched or levelled or iteration == limit:
            break
        sizes, previous, centres = (
            tuple(cells.sizes.tolist()),
            centres,
            frozen(_next_centres(setup, cells, centres)),
        )
        earlier, distortion = distortion, cells.distortion(centres)
        yield Moved(setup, centres, numbers, distortion, earlier, previous, sizes)
    reason = "settled" if not switched else "levelled" if levelled else "limit"
    assert distortion is not None
    stopped = Stopped(setup, centres, numbers, distortion, tuple(cells.sizes.tolist()), iteration, reason)
    yield stopped
    return stopped


def _next_centres(setup: Setup, cells: Cells, centres: Floats) -> Floats:
    """The means. A centre left with no rows jumps to the row that lies farthest from its own centre."""
    means = np.where(cells.sizes[:, None] > 0, cells.means(), centres)
    empty = np.flatnonzero(cells.sizes == 0)
    if len(empty):
        distances = cells.squared_distances(means)
        farthest = np.argsort(-distances, kind="stable")[: len(empty)]
        farthest = farthest[distances[farthest] > 0]
        means[empty[: len(farthest)]] = setup.points.x[farthest]
    return means


KMEANS = Method(
    id="kmeans",
    name="k-means",
    summary="Finds k centres that lie close to the points.",
    task=Task.CLUSTER,
    takes=Takes.DISTANCES,
    defaults=KMeans(),
    pseudo_code=(
        "Choose k centres",
        "Repeat:",
        "  Assign each point to its nearest centre",
        "  Move each centre to the mean of its points",
        "Stop when no point changes cluster",
        "Of several starts, keep the lowest J",
    ),
    run=kmeans,
    sample="penguins",
)
