"""DBSCAN's clusters, and the waves in which they spread, without ever holding all pairs of neighbours."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask, bend, frozen, run_starts, spread_sample
from workbench.core.distances import Distances
from workbench.core.duplicates import distinct_values
from workbench.core.graphs import join
from workbench.core.neighbours import Neighbours, nearest_outsiders
from workbench.core.progress import Progress

# A cluster spreads through this many of a row's nearest neighbours: on small data, in effect all that are within
# reach. Links are then added until the clusters are whole, so the number changes the waves and never the result.
FEWEST_LISTED, MOST_LISTED, LISTED_IN_ALL = 7, 128, 2**16
RADII_TRIED = 31
ROUNDING = 1 + 1e-9  # 0.8 − 0.7 is a little over 0.1, and should count as within it
SMALLEST_LARGE, LEAST_IN_LARGE = 0.03, 0.7  # shares of the rows, for one large cluster and for all of them


@dataclass(frozen=True, eq=False)
class Spread:
    """Arrays are by row unless noted."""

    radius: float
    reach: Floats  # the least radius that would make the row a core row
    clusters: Ints  # -1 for noise; numbered in the order of their first core rows
    waves: Ints  # when the row joins, counted through all clusters; for noise, after the last
    first_waves: Ints  # by cluster, and then the number of waves
    sources: Ints  # a core row of the wave before that reaches it; for the first of a cluster and for noise, itself

    def __post_init__(self) -> None:
        for array in (self.reach, self.clusters, self.waves, self.first_waves, self.sources):
            frozen(array)

    @property
    def is_core(self) -> Mask:
        return self.reach <= self.radius * ROUNDING


def steadiest_radius(reach: Floats, copies: Ints, neighbours: Ints, lengths: Floats, progress: Progress) -> float:
    """Well into the longest stretch of radii that give the same number of large clusters, two or more.

    If there is none, the bend of the sorted curve of reaches. Rounded up to two digits.
    """
    telling = reach if reach.any() else lengths[:, :2].max(axis=1)
    curve = np.sort(spread_sample(np.repeat(telling, copies), 100_000))
    curve = curve[: len(curve) - len(curve) // 100]  # a few far outliers would flatten all the rest
    radius = float(curve[bend(curve)])
    if not radius:
        return 0.0
    radii = np.geomspace(radius / 2, 4 * radius, RADII_TRIED)
    # A link holds once both its ends are core, and each is within reach of the other.
    needed = np.searchsorted(radii, np.maximum(lengths, np.maximum(reach[:, None], reach.take(neighbours))))
    groups, counts = np.arange(len(reach)), []
    for at in range(RADII_TRIED):
        progress.report("Choosing ε", at / RADII_TRIED)
        links = np.flatnonzero(needed == at)
        ends = groups.take(links // needed.shape[1]), groups.take(neighbours.take(links))
        groups = join(int(groups.max()) + 1, *ends, progress)[0].take(groups)
        shares = np.bincount(groups, copies * (reach <= radii[at])) / copies.sum()
        large = shares[shares >= SMALLEST_LARGE]
        counts.append(len(large) if len(large) > 1 and large.sum() >= LEAST_IN_LARGE else 0)
    starts = run_starts(np.array(counts))
    spans = np.diff(starts, append=RADII_TRIED) * (np.take(counts, starts) > 0)
    if spans.any():
        radius = float(radii[starts[spans.argmax()] + (spans.max() - 1) * 3 // 4])
    return float(f"{radius + 0.501 * 10 ** (np.floor(np.log10(radius)) - 1):.2g}")


def spread_clusters(distances: Distances, radius: float | None, least: int, progress: Progress) -> Spread:
    """A core row has at least `least` rows, itself included, within the radius. With no radius, one is chosen."""
    firsts, values = distinct_values(distances.keys, progress)
    local = Neighbours(distances, firsts, progress).local_order
    places = np.empty(len(firsts), np.intp)
    places[values[local]] = np.arange(len(local))
    values, distinct = places[values], distances.among(local)  # from here on, near values lie near in memory
    search = Neighbours(distinct, np.arange(len(local)), progress)
    copies = np.bincount(values)
    reach, neighbours, lengths = _list_neighbours(search, copies, least)
    radius = steadiest_radius(reach, copies, neighbours, lengths, progress) if radius is None else radius
    given, radius = radius, radius * ROUNDING
    is_core, is_near = reach <= radius, lengths <= radius
    links = _links(distinct, is_core, neighbours, is_near, radius, progress)
    clusters, depths, sources = _waves(is_core, local, *links, progress)
    _attach_borders(
        search, is_core, np.flatnonzero(~is_core & is_near[:, 1:].any(axis=1)), radius, least, clusters, depths, sources
    )
    counts = np.zeros(clusters.max() + 2, np.intp)
    np.maximum.at(counts, clusters + 1, (depths + 1) * (clusters >= 0))
    first_waves = np.cumsum(counts)
    waves = first_waves[clusters] + depths
    rows = np.arange(len(values))
    return Spread(
        given, reach[values], clusters[values], waves[values], first_waves,
        np.where(depths[values] > 0, local[sources[values]], rows),
    )  # fmt: skip


def _list_neighbours(search: Neighbours, copies: Ints, least: int) -> tuple[Floats, Ints, Floats]:
    """Each value's reach, its nearest values, and how far those are."""
    listed = int(np.clip(LISTED_IN_ALL // len(copies), FEWEST_LISTED, MOST_LISTED))

    def keep(part: slice, found: Ints, apart: Floats) -> tuple[Floats, Ints, Floats]:
        needed = (np.cumsum(copies.take(found[:, :least]), axis=1) < least).sum(axis=1)
        return apart[np.arange(len(apart)), needed], found[:, :listed].copy(), apart[:, :listed].copy()

    parts = search.each(keep, np.arange(len(copies)), max(listed, least))
    reach, neighbours, lengths = map(np.concatenate, zip(*parts, strict=True))
    return reach, neighbours, lengths


def _links(
    distances: Distances, is_core: Mask, neighbours: Ints, is_near: Mask, radius: float, progress: Progress
) -> tuple[Ints, Ints, Ints]:
    """Each value's component, and pairs of core values within the radius: enough to hold every cluster together."""
    progress.report("Joining core points")
    linked = np.flatnonzero(is_near & is_core[:, None] & is_core.take(neighbours))
    first, second = [linked // neighbours.shape[1]], [neighbours.take(linked)]
    groups = join(len(is_core), first[0], second[0], progress)[0]
    # A pair can be missing only if neither end had room on its list for the other.
    crowded = np.flatnonzero(is_core & is_near[:, -1])
    while len(crowded):
        asking = crowded[groups[crowded] != np.bincount(groups[crowded]).argmax()]
        found, apart = nearest_outsiders(distances, groups, asking, crowded, progress, radius)
        asking, found = asking[apart <= radius], found[apart <= radius]
        if not len(asking):
            break
        first.append(asking)
        second.append(found)
        groups = join(int(groups.max()) + 1, groups[asking], groups[found], progress)[0][groups]
    return groups, np.concatenate(first), np.concatenate(second)


def _waves(
    is_core: Mask, first_rows: Ints, groups: Ints, first: Ints, second: Ints, progress: Progress
) -> tuple[Ints, Ints, Ints]:
    """For core values: the cluster, the number of links from its first row, and the value before on that way."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order

    progress.report("Spreading the clusters")
    count, cores = len(is_core), np.flatnonzero(is_core)
    earliest = np.full(count, first_rows.max() + 1)
    np.minimum.at(earliest, groups[cores], first_rows[cores])
    seeds = cores[earliest[groups[cores]] == first_rows[cores]]
    seeds = seeds[np.argsort(first_rows[seeds])]
    numbers = np.full(count, -1)
    numbers[groups[seeds]] = np.arange(len(seeds))
    # One search from an extra node that is linked to every seed.
    ends = np.append(first, np.full(len(seeds), count)), np.append(second, seeds)
    graph = csr_array((np.ones(len(ends[0])), ends), shape=(count + 1, count + 1))
    before = breadth_first_order(graph, count, directed=False)[1][:count]
    depths = ((before >= 0) & (before < count)).astype(np.intp)
    sources = above = np.where(depths, before, np.arange(count))
    while (farther := depths.take(above)).any():
        depths, above = depths + farther, above.take(above)
    return numbers[groups], depths, sources


def _attach_borders(
    search: Neighbours,
    is_core: Mask,
    values: Ints,
    radius: float,
    least: int,
    clusters: Ints,
    depths: Ints,
    sources: Ints,
) -> None:
    """A value that is not core joins the first cluster to reach it. It has fewer than `least` neighbours."""
    never = np.iinfo(np.int64).max
    turns = np.where(is_core, clusters * len(clusters) + depths, never)

    def earliest(part: slice, found: Ints, apart: Floats) -> tuple[Ints, Ints]:
        turn = np.where(apart <= radius, turns.take(found), never)
        reached = np.flatnonzero(turn.min(axis=1) < never)
        return values[part][reached], found[reached, turn[reached].argmin(axis=1)]

    for borders, cores in search.each(earliest, values, least, radius):
        clusters[borders], depths[borders], sources[borders] = clusters[cores], depths[cores] + 1, cores
