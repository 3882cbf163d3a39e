"""Exact best matches among many rows, without comparing most of them in full.

Each similarity ranks rows by q·x + b(x) on centred vectors. Splitting both vectors into their leading
principal components and a rest bounds that from above, because the rests' product is at most the product
of their lengths. One small float32 product gives every bound, and only the rows whose bound reaches a score
already seen are scored, in float64.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from workbench.core.arrays import (
    Array,
    Floats,
    Ints,
    blocks,
    row_dots,
    run_starts,
    spread_sample,
    squared_norms,
    stretches,
)
from workbench.core.components import principal_axes
from workbench.core.parallel import gather, stream
from workbench.core.progress import Progress

MOST_COMPONENTS = 126
VARIANCE_WANTED = 0.88
WORTHWHILE_SHARE = 0.03  # of the variance left, for a component beyond those
# With less than this in the leading components the bounds would spare nothing, so all columns are used.
LEAST_USEFUL_VARIANCE = 0.7
MOST_LOOKED_INTO = 0.4  # of the groups; beyond, a product over all columns is quicker
GROUP, WIDE_GROUP = 16, 4  # rows whose bounds are first looked at as one
CACHED_BOUNDS = 2**17
QUERIES_PER_BLOCK = 256
BOUNDS_PER_BLOCK = 2**24


class MatchIndex:
    """`similarity` is "cosine", "dot" or "euclidean". Ties go to the earlier row; a blank has cosine 0."""

    def __init__(self, rows: Array, similarity: str, progress: Progress, uses_all_columns: bool = False) -> None:
        self._rows, self._similarity = rows, similarity
        sample = self._vectors(spread_sample(rows, 2048)).astype(np.float64)
        self._mean = sample.mean(axis=0)
        sample -= self._mean
        self._unit = float(np.abs(sample).max()) or 1.0
        self._axes = None if uses_all_columns else _useful_axes((sample / self._unit).astype(np.float32))
        self._error = (rows.shape[1] + 16) * 2.0**-23
        width = (rows.shape[1] if self._axes is None else self._axes.shape[1]) + 2
        self._group = GROUP if width <= MOST_COMPONENTS + 2 else WIDE_GROUP
        self._sketches = np.zeros((-(-len(rows) // self._group) * self._group, width), np.float32)
        self._sketches[len(rows) :, -1] = -1e30  # padding that nothing matches
        self._squares = np.empty(len(rows))
        gather(self._sketch_rows, blocks(len(rows), 2**17 // rows.shape[1]), progress)

    @cached_property
    def _in_all_columns(self) -> "MatchIndex":
        """For queries unlike any row, such as shifted images, where the components' bounds spare little."""
        return MatchIndex(self._rows, self._similarity, Progress(), uses_all_columns=True)

    def _vectors(self, rows: Array) -> Array:
        if self._similarity != "cosine":
            return rows
        rows = rows.astype(np.float64)
        rows *= _inverse_lengths(squared_norms(rows))[:, None]
        return rows

    def _sketch(self, vectors: Array) -> tuple[Array, Floats, Floats]:
        """(leading components, length of the rest, 1) of each vector, and its centred form and square."""
        centred = vectors - self._mean
        squares = squared_norms(centred) / self._unit**2
        coarse = np.multiply(centred, 1 / self._unit, out=np.empty(centred.shape, np.float32), casting="same_kind")
        leading = coarse if self._axes is None else coarse @ self._axes
        # The added share keeps the rest's length an upper bound through rounding.
        rest = 0 if self._axes is None else np.maximum(squares - squared_norms(leading), 0) + 4 * self._error * squares
        lengths = np.sqrt(rest + 2 * self._error * squares)
        return np.column_stack([leading, lengths, np.ones(len(leading))]).astype(np.float32), centred, squares

    def _sketch_rows(self, block: slice) -> None:
        rows = self._rows[block].astype(np.float64)
        self._squares[block] = squared_norms(rows)
        if self._similarity == "cosine":
            rows *= _inverse_lengths(self._squares[block])[:, None]
        sketches, centred, squares = self._sketch(rows)
        bias = -squares / 2 if self._similarity == "euclidean" else centred @ self._mean / self._unit**2
        sketches[:, -1] = bias + self._error * np.abs(bias)
        self._sketches[block] = sketches

    def _merits(self, queries: Floats, asking: Ints, rows: Ints, progress: Progress) -> Floats:
        """Exact scores of pairs, turned so that larger is better and left without the query's own factor."""
        merits = np.empty(len(rows))
        for part in blocks(len(rows), 2**16 // queries.shape[1]):
            progress.check()
            found, asked = self._rows.take(rows[part], axis=0), queries.take(asking[part], axis=0)
            if self._similarity == "euclidean":
                asked -= found
                merits[part] = -squared_norms(asked)
            else:
                merits[part] = row_dots(asked, found.astype(np.float64, copy=False))
        return merits * _inverse_lengths(self._squares[rows]) if self._similarity == "cosine" else merits

    def _on_bound_scale(self, merits: Floats, queries: Floats, vectors: Floats, squares: Floats) -> Floats:
        """What the bound of a row with that merit would at least be."""
        if self._similarity == "euclidean":
            reached, shift = merits / 2, -squares * self._unit**2 / 2
        else:
            factor = _inverse_lengths(squared_norms(queries)) if self._similarity == "cosine" else 1
            reached, shift = merits * factor, vectors @ self._mean
        floors: Floats = (reached - shift - 1e-12 * (np.abs(reached) + np.abs(shift))) / self._unit**2
        return floors

    def search(self, queries: Array, count: int, progress: Progress) -> tuple[Ints, Floats]:
        """The `count` best rows for each query and their scores, both (queries, count), best first."""
        queries, count = queries.astype(np.float64), min(count, len(self._rows))
        vectors, each = self._vectors(queries), np.arange(len(queries))
        sketches, _, squares = self._sketch(vectors)
        peaks = self._peaks(sketches)

        # Any `count` rows give a score that the answer must reach; those with the best bounds give a high one.
        asking, groups = np.divmod(_high_in_each(peaks, min(count, peaks.shape[1])), peaks.shape[1])
        bounds = self._bounds(groups, sketches, asking)
        entry, member = np.divmod(_high_in_each(bounds.reshape(len(queries), -1), count), self._group)
        rows = groups[entry] * self._group + member
        merits = self._merits(queries, asking[entry], rows, progress)
        floors = self._on_bound_scale(merits.reshape(-1, count).min(axis=1), queries, vectors, squares)
        floors = np.nextafter(floors.astype(np.float32), -np.inf)

        peaks[asking, groups] = bounds[entry, member] = np.nan  # which reaches no floor
        more_asking, more_groups = np.divmod(np.flatnonzero(peaks >= floors[:, None]), peaks.shape[1])
        if self._axes is not None and len(queries) >= 16 and len(more_groups) > MOST_LOOKED_INTO * peaks.size:
            return self._in_all_columns.search(queries, count, progress)
        bounds = np.concatenate([bounds, self._bounds(more_groups, sketches, more_asking)])
        asking, groups = np.append(asking, more_asking), np.append(groups, more_groups)
        entry, member = np.divmod(np.flatnonzero(bounds >= floors[asking, None]), self._group)
        asking, rivals = asking[entry], groups[entry] * self._group + member
        merits = np.append(merits, self._merits(queries, asking, rivals, progress))
        asking, rows = np.append(np.repeat(each, count), asking), np.append(rows, rivals)
        best = _best_of_each(asking, rows, merits, count)
        return rows[best], self._scores(merits[best], queries)

    def _peaks(self, sketches: Array) -> Array:
        """The highest bound in each group of rows, (queries, groups). Keeping every bound would take twice as long."""
        members, columns = self._sketches.reshape(-1, self._group, sketches.shape[1]), np.ascontiguousarray(sketches.T)
        peaks = np.empty((len(sketches), len(members)), np.float32)
        for tile in blocks(len(members), CACHED_BOUNDS // len(sketches)):
            first, *others = members[tile].swapaxes(0, 1)
            highest = first @ columns
            bounds = np.empty_like(highest)
            for rows in others:
                np.maximum(highest, np.matmul(rows, columns, out=bounds), out=highest)
            peaks[:, tile] = highest.T
        return peaks

    def _bounds(self, groups: Ints, sketches: Array, asking: Ints) -> Array:
        """Of the rows of each group, for the query beside it."""
        members = self._sketches.reshape(-1, self._group, sketches.shape[1])
        bounds = np.empty((len(groups), self._group, 1), np.float32)
        for part in blocks(len(groups), 2**17 // members[0].size):
            np.matmul(members.take(groups[part], axis=0), sketches[asking[part], :, None], out=bounds[part])
        return bounds[..., 0]

    def _scores(self, merits: Floats, queries: Floats) -> Floats:
        if self._similarity == "cosine":
            return merits * _inverse_lengths(squared_norms(queries))[:, None]
        return np.sqrt(np.abs(merits)) if self._similarity == "euclidean" else merits

    def blocks(self, queries: int) -> list[slice]:
        return blocks(queries, min(QUERIES_PER_BLOCK, BOUNDS_PER_BLOCK // len(self._sketches)))

    def best_of_each(self, queries: Array, count: int, progress: Progress) -> Iterator[tuple[slice, Ints, Floats]]:
        """As from `search`, a block at a time as they are found."""
        yield from stream(
            lambda block: (block, *self.search(queries[block], count, progress)), self.blocks(len(queries)), progress
        )


def _high_in_each(table: Array, count: int) -> Ints:
    """Flat places of so many values in each row, none below its count-th highest. `argpartition` is far slower."""
    places = np.flatnonzero(table >= np.partition(table, -count)[:, -count, None])
    firsts = np.searchsorted(places, np.arange(len(table)) * table.shape[1])
    return places.take(stretches(firsts, np.full(len(table), count)))


def _best_of_each(asking: Ints, rows: Ints, merits: Floats, count: int) -> Ints:
    """The places of each query's best pairs, best first."""
    ranked = np.lexsort((rows, -merits, asking))
    best: Ints = ranked[run_starts(asking[ranked])[:, None] + np.arange(count)]
    return best


def _inverse_lengths(squares: Floats) -> Floats:
    inverses: Floats = np.divide(1, np.sqrt(squares), out=np.zeros(len(squares)), where=squares > 0)
    return inverses


def _useful_axes(sample: Array) -> Array | None:
    if sample.shape[1] <= MOST_COMPONENTS:
        return None
    axes, shares = principal_axes(sample, MOST_COMPONENTS)
    if shares.sum() < LEAST_USEFUL_VARIANCE:
        return None
    rests = 1 - np.cumsum(shares) + shares
    is_worth_it = (rests > 1 - VARIANCE_WANTED) | ((shares > WORTHWHILE_SHARE * rests) & (rests > 0.01))
    wanted = int(np.append(is_worth_it, False).argmin())
    return np.ascontiguousarray(axes[:, :wanted], np.float32)
