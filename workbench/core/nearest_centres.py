"""Each point's nearest centre, exactly, at a fraction of the cost of measuring every distance."""

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, blocks, middle_row, spread_sample, squared_norms
from workbench.core.parallel import gather
from workbench.core.progress import Progress

FLOAT32_ROUNDING = 2.0**-24
CELLS_PER_BLOCK = 2**20


class Points:
    """Rows made ready for many searches.

    A float32 product settles the clear cases; a row whose two best centres lie within that product's
    rounding error is measured again in float64. Equally near centres go to the first.
    """

    def __init__(self, x: Array, progress: Progress) -> None:
        self.x = x
        self.origin = middle_row(x)
        if self.origin @ self.origin <= np.median(squared_norms(spread_sample(x, 255) - self.origin)):
            self.origin = np.zeros_like(self.origin)  # near enough already, and centring takes time
        self.unit = max(float(x.max()) - self.origin.min(), self.origin.max() - float(x.min())) or 1.0
        # Rows of (x, |x|², 1), so that one product gives squared distances.
        self._coarse = np.empty((len(x), x.shape[1] + 2), np.float32)
        self._norms = np.empty(len(x), np.float32)
        self.blocks = self.search_blocks(len(x), 0)
        self.scatter = sum(gather(self._fill, self.blocks, progress))

    def centred(self, rows: Ints | slice) -> Floats:
        picked = _pick(self.x, rows)
        return picked - self.origin if self.origin.any() else picked.astype(np.float64, copy=False)

    def _fill(self, block: slice) -> float:
        centred = self.centred(block)
        norms = np.square(centred) @ np.ones(centred.shape[1])
        np.multiply(centred, 1 / self.unit, out=self._coarse[block, :-2], casting="same_kind")
        self._coarse[block, -2] = self._norms[block] = norms / self.unit / self.unit
        self._coarse[block, -1] = 1
        return float(norms.sum())

    def search_form(self, centres: Floats) -> Array:
        centred = (centres - self.origin) / self.unit
        return np.column_stack([-2 * centred, np.ones(len(centres)), squared_norms(centred)]).astype(np.float32)

    def search(self, rows: Ints | slice, centres: Floats, search_form: Array) -> tuple[Ints, Array]:
        """The rows' nearest centres, and at least how much farther the second nearest is, in `unit`s."""
        coarse = _pick(self._coarse, rows)
        if len(centres) == 1:
            return np.zeros(len(coarse), np.intp), np.full(len(coarse), np.inf)
        nearest, first, second = _two_smallest(search_form @ coarse.T)
        error = (coarse.shape[1] + 4 * len(centres) + 8) * FLOAT32_ROUNDING
        slack = _pick(self._norms, rows) * (9 * error) + 1e-30
        lead = np.sqrt(np.maximum(second * (1 - 3 * error) - slack, 0))
        lead -= np.sqrt(np.maximum(first * (1 + 3 * error) + slack, 0))
        close = np.flatnonzero(lead <= 0)
        for part in blocks(len(close), CELLS_PER_BLOCK // centres.size):
            exact = self.x[_among(rows, close[part])]
            differences = (exact[:, None] - centres).reshape(-1, centres.shape[1])
            nearest[close[part]] = squared_norms(differences).reshape(len(exact), -1).argmin(axis=1)
        return nearest, lead

    def search_blocks(self, count: int, centres: int) -> list[slice]:
        """Equally large, and an even number of them, so that no core waits long for another."""
        most = max(1, min(50_000, CELLS_PER_BLOCK // (self._coarse.shape[1] + centres)))
        parts = 1 if 4 * count <= most else 2 * -(-count // (2 * most))
        return blocks(count, -(-count // parts))

    def nearest(self, centres: Floats, progress: Progress) -> Ints:
        form = self.search_form(centres)
        parts = self.search_blocks(len(self.x), len(centres))
        return np.concatenate(gather(lambda block: self.search(block, centres, form)[0], parts, progress))

    def squared_distances(self, centres: Floats, owners: Ints | None, progress: Progress) -> Floats:
        """From each row to its owner among the centres, or to the only centre."""

        def measure(block: slice) -> Array:
            return squared_norms(self.x[block] - (centres if owners is None else centres.take(owners[block], axis=0)))

        return np.concatenate(gather(measure, self.blocks, progress))


def _pick(array: Array, rows: Ints | slice) -> Array:
    return array[rows] if isinstance(rows, slice) else array.take(rows, axis=0)


def _among(rows: Ints | slice, positions: Ints) -> Ints:
    return positions + int(rows.start) if isinstance(rows, slice) else rows.take(positions)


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
        self._travel, self._identity = np.zeros(count), np.eye(count)
        self._safe_until = np.empty(len(points.x))
        self._sums = np.zeros((count, points.x.shape[1]))
        self.owners = np.full(len(points.x), -1, np.intp)
        self.sizes = np.zeros(count, np.intp)

    def assign(self, centres: Floats) -> int:
        """Give each row to its nearest centre, and count the rows that switched."""
        points, form, is_first = self._points, self._points.search_form(centres), self._centres is None
        due, self._centres = self._due(centres), centres

        def revisit(rows: Ints | slice) -> tuple[int, Ints, Floats]:
            nearest, lead = points.search(rows, centres, form)
            self._safe_until[rows] = self._travel.take(nearest, mode="clip") + lead
            if is_first:
                self.owners[rows] = nearest
                return len(nearest), *self._transfer(rows, None, nearest)
            moved = np.flatnonzero(nearest != self.owners[rows])
            switched = _among(rows, moved)
            leaving, self.owners[switched] = self.owners[switched], nearest[moved]
            return len(moved), *self._transfer(switched, leaving, nearest[moved])

        parts = points.search_blocks(len(points.x if due is None else due), len(centres))
        tasks: list[Ints | slice] = [part if due is None else due[part] for part in parts]
        changes = gather(revisit, tasks, self._progress)
        for _, sizes, sums in changes:
            self.sizes += sizes
            self._sums += sums
        return sum(change[0] for change in changes)

    def _due(self, centres: Floats) -> Ints | None:
        """The rows whose lead may be used up, or None if they are so many that taking all is quicker."""
        if self._centres is None:
            return None
        moves = np.sqrt(squared_norms((centres - self._centres) / self._points.unit))
        rivals = np.full(len(moves), moves.max())
        rivals[moves.argmax()] = np.delete(moves, moves.argmax()).max(initial=0)
        self._travel += (moves + rivals) * (1 + 1e-9)

        def expired(rows: slice) -> Ints:
            return np.flatnonzero(self._safe_until[rows] <= self._travel.take(self.owners[rows], mode="clip"))

        stride = 1 + len(self.owners) // 1000
        if len(expired(slice(None, None, stride))) * stride > 0.6 * len(self.owners):
            return None
        parts = blocks(len(self.owners), 2**17)
        return np.concatenate(gather(lambda block: _among(block, expired(block)), parts, self._progress))

    def _transfer(self, rows: Ints | slice, leaving: Ints | None, joining: Ints) -> tuple[Ints, Floats]:
        """What the sizes and sums gain when rows change cluster."""
        count = len(self.sizes)
        sizes, signs = np.bincount(joining, minlength=count), self._identity.take(joining, axis=0)
        if leaving is not None:
            sizes -= np.bincount(leaving, minlength=count)
            signs -= self._identity.take(leaving, axis=0)
        return sizes, signs.T @ self._points.centred(rows)

    def means(self) -> Floats:
        """Each cluster's mean; an empty cluster's row is meaningless."""
        means: Floats = self._points.origin + self._sums / np.maximum(self.sizes, 1)[:, None]
        return means

    def distortion(self, centres: Floats) -> float:
        centred = centres - self._points.origin
        total = self._points.scatter + self.sizes @ squared_norms(centred) - 2 * np.vdot(centred, self._sums)
        if total < 1e-6 * self._points.scatter:  # the difference above has lost too many digits
            total = self._points.squared_distances(centres, self.owners, self._progress).sum()
        return float(total) if total > 1e-29 * self._points.scatter else 0.0  # the mean of equal rows can be rounded
