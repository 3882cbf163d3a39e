"""Each point's nearest centre, exactly, at a fraction of the cost of measuring every distance."""

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, blocks, middle_row, squared_norms
from workbench.core.parallel import gather
from workbench.core.progress import Progress

FLOAT32_ROUNDING = 2.0**-24
CELLS_PER_BLOCK = 2**18


class Points:
    """Rows made ready for many searches.

    A float32 product settles the clear cases; a row whose two best centres lie within that product's
    rounding error is measured again in float64. Equally near centres go to the first.
    """

    def __init__(self, x: Array, progress: Progress) -> None:
        self.x = x
        self.origin = middle_row(x)
        self.unit = max(float(x.max()) - self.origin.min(), self.origin.max() - float(x.min())) or 1.0
        # Rows of (x, |x|², 1), so that one product gives squared distances.
        self._coarse = np.empty((len(x), x.shape[1] + 2), np.float32)
        self.blocks = blocks(len(x), CELLS_PER_BLOCK // (x.shape[1] + 2))
        self.scatter = sum(gather(self._fill, self.blocks, progress))

    def _fill(self, block: slice) -> float:
        centred = self.x[block] - self.origin
        norms = squared_norms(centred)
        np.multiply(centred, 1 / self.unit, out=self._coarse[block, :-2], casting="same_kind")
        self._coarse[block, -2] = norms / self.unit / self.unit
        self._coarse[block, -1] = 1
        return float(norms.sum())

    def search_form(self, centres: Floats) -> Array:
        centred = (centres - self.origin) / self.unit
        return np.column_stack([-2 * centred, np.ones(len(centres)), squared_norms(centred)]).astype(np.float32)

    def search(self, rows: Ints | slice, centres: Floats, search_form: Array) -> tuple[Ints, Array]:
        """The rows' nearest centres, and at least how much farther the second nearest is, in `unit`s."""
        coarse = self._coarse[rows] if isinstance(rows, slice) else self._coarse.take(rows, axis=0)
        if len(centres) == 1:
            return np.zeros(len(coarse), np.intp), np.full(len(coarse), np.inf)
        nearest, first, second = _two_smallest(search_form @ coarse.T)
        error = (coarse.shape[1] + 4 * len(centres) + 8) * FLOAT32_ROUNDING
        slack = coarse[:, -2] * (9 * error) + 1e-30
        lead = np.sqrt(np.maximum(second * (1 - 3 * error) - slack, 0))
        lead -= np.sqrt(np.maximum(first * (1 + 3 * error) + slack, 0))
        close = np.flatnonzero(lead <= 0)
        for part in blocks(len(close), CELLS_PER_BLOCK // centres.size):
            exact = self.x[close[part] + rows.start if isinstance(rows, slice) else rows[close[part]]]
            differences = (exact[:, None] - centres).reshape(-1, centres.shape[1])
            nearest[close[part]] = squared_norms(differences).reshape(len(exact), -1).argmin(axis=1)
        return nearest, lead

    def search_blocks(self, count: int, centres: int) -> list[slice]:
        return blocks(count, min(2**16, 4 * CELLS_PER_BLOCK // (self._coarse.shape[1] + centres)))

    def nearest(self, centres: Floats) -> Ints:
        form = self.search_form(centres)
        parts = self.search_blocks(len(self.x), len(centres))
        return np.concatenate([self.search(block, centres, form)[0] for block in parts])

    def squared_distances(self, centres: Floats, owners: Ints | None, progress: Progress) -> Floats:
        """From each row to its owner among the centres, or to the only centre."""

        def measure(block: slice) -> Array:
            return squared_norms(self.x[block] - (centres if owners is None else centres[owners[block]]))

        return np.concatenate(gather(measure, self.blocks, progress))


def _two_smallest(table: Array) -> tuple[Ints, Array, Array]:
    """Down each column of a float32 table: where the least value is, that value, and the next.

    `argmin` is slow over a short axis. Floats above zero sort like their bits, so the row number rides in
    the lowest bits and a vectorised `min` finds both.
    """
    number_bits = (1 << (len(table) - 1).bit_length()) - 1
    bits = table.view(np.int32)
    bits &= ~number_bits
    bits |= np.arange(len(table), dtype=np.int32)[:, None]
    first = bits.min(axis=0)
    bits -= first + 1  # the least wraps round to the top of the unsigned range
    second = bits.view(np.uint32).min(axis=0).view(np.int32) + first + 1
    return (first & number_bits).astype(np.intp), first.view(np.float32), second.view(np.float32)


class Cells:
    """The points' membership as the centres move.

    A row cannot change its centre before the centres have travelled as far as its lead over the
    second nearest (Hamerly's bound), so few rows are revisited, and only those that switch touch the sums.
    """

    def __init__(self, points: Points, count: int, progress: Progress) -> None:
        self._points, self._progress = points, progress
        self._centres: Floats | None = None
        self._travel = np.zeros(count)
        self._safe_until = np.empty(len(points.x))
        self._sums = np.zeros((count, points.x.shape[1]))
        self.owners = np.full(len(points.x), -1, np.intp)
        self.sizes = np.zeros(count, np.intp)

    def assign(self, centres: Floats) -> int:
        """Give each row to its nearest centre, and count the rows that switched."""
        points, form = self._points, self._points.search_form(centres)
        due = self._due(centres)
        self._centres = centres

        def revisit(block: slice) -> tuple[int, Ints, Floats]:
            rows = block if due is None else due[block]
            nearest, lead = points.search(rows, centres, form)
            self._safe_until[rows] = self._travel.take(nearest) + lead
            before = self.owners[rows]
            moved = np.flatnonzero(nearest != before)
            switched = moved + block.start if due is None else due[block][moved]
            change = self._transfer(switched, None if due is None else before[moved], nearest[moved])
            self.owners[switched] = nearest[moved]
            return len(moved), *change

        parts = points.search_blocks(len(points.x if due is None else due), len(centres))
        changes = gather(revisit, parts, self._progress)
        for _, sizes, sums in changes:
            self.sizes += sizes
            self._sums += sums
        return sum(change[0] for change in changes)

    def _due(self, centres: Floats) -> Ints | None:
        """The rows whose lead may be used up; None at the first assignment, when all are."""
        if self._centres is None:
            return None
        moves = np.sqrt(squared_norms((centres - self._centres) / self._points.unit))
        rivals = np.full(len(moves), moves.max())
        rivals[moves.argmax()] = np.delete(moves, moves.argmax()).max(initial=0)
        self._travel += (moves + rivals) * (1 + 1e-9)

        def expired(block: slice) -> Ints:
            travelled = self._travel.take(self.owners[block], mode="clip")
            return np.flatnonzero(self._safe_until[block] <= travelled) + int(block.start)

        return np.concatenate(gather(expired, blocks(len(self.owners), 2**17), self._progress))

    def _transfer(self, rows: Ints, leaving: Ints | None, joining: Ints) -> tuple[Ints, Floats]:
        """What the sizes and sums gain when rows change cluster."""
        signs = np.zeros((len(self.sizes), len(rows)))
        signs[joining, np.arange(len(rows))] = 1
        if leaving is not None:
            signs[leaving, np.arange(len(rows))] = -1
        centred = self._points.x.take(rows, axis=0).astype(np.float64, copy=False)
        centred -= self._points.origin
        return signs.sum(axis=1).astype(np.intp), signs @ centred

    def means(self) -> Floats:
        """Each cluster's mean; an empty cluster's row is meaningless."""
        means: Floats = self._points.origin + self._sums / np.maximum(self.sizes, 1)[:, None]
        return means

    def squared_distances(self, centres: Floats) -> Floats:
        return self._points.squared_distances(centres, self.owners, self._progress)

    def distortion(self, centres: Floats) -> float:
        centred = centres - self._points.origin
        total = self._points.scatter + self.sizes @ squared_norms(centred) - 2 * np.vdot(centred, self._sums)
        if total < 1e-6 * self._points.scatter:  # the difference above has lost too many digits
            total = self.squared_distances(centres).sum()
        return float(total)
