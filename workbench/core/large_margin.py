"""LMNN's loss and its gradient."""

from functools import partial

import numpy as np

from workbench.core.arrays import Floats, Ints, blocks, squared_norms
from workbench.core.finder import Finder
from workbench.core.offers.neighbours import Margins
from workbench.core.parallel import gather
from workbench.core.progress import Progress


class Loss:
    """(1 - μ) Σ d²(i, j) + μ Σ max(0, 1 + d²(i, j) - d²(i, l)) over targets j and other classes' rows l, per row."""

    def __init__(self, x: Floats, y: Ints, k: int, push: float, progress: Progress) -> None:
        self.x, self._y, self._push = x, y, push
        self.targets = np.repeat(np.arange(len(x))[:, None], k, axis=1)
        for members in (np.flatnonzero(y == kind) for kind in np.unique(y)):
            others = without_themselves(Finder.among(x[members], k + 1, progress).nearest(x[members], progress)[0])
            self.targets[members, : others.shape[1]] = members[others]

    def _intrusions(self, z: Floats, near: Floats, part: slice) -> tuple[Ints, Ints, Floats]:
        """Rows, their impostors, and how deep those are within the margin of each target."""
        norms = squared_norms(z)
        table = (-2 * z[part]) @ z.T
        table += norms
        rows, others = np.divmod(np.flatnonzero(table < (near[part].max(axis=1) + 1 - norms[part])[:, None]), len(z))
        differ = self._y[rows + part.start] != self._y[others]
        rows, others = rows[differ] + part.start, others[differ]
        depths = 1 + near[rows] - squared_norms(z[rows] - z[others])[:, None]
        return rows, others, np.where(self.targets[rows] != rows[:, None], depths, 0).clip(0)

    def _warped(self, warp: Floats) -> tuple[Floats, Floats, list[slice]]:
        z = self.x @ warp
        return z, ((z[:, None] - z[self.targets]) ** 2).sum(axis=2), blocks(len(z), max(8, 2**17 // len(z)))

    def at(self, warp: Floats, progress: Progress) -> tuple[float, float, Floats]:
        """The pull, the push, and the gradient of their sum."""
        x, (z, near, parts) = self.x, self._warped(warp)

        def of_part(part: slice) -> tuple[float, Floats]:
            rows, others, depths = self._intrusions(z, near, part)
            weights = np.full(near[part].shape, 1 - self._push)
            np.add.at(weights, rows - part.start, self._push * (depths > 0))
            pulled, pushed = (x[part, None] - x[self.targets[part]]).reshape(-1, x.shape[1]), x[rows] - x[others]
            return float(depths.sum()), (pulled.T * weights.ravel()) @ pulled - (
                pushed.T * (self._push * (depths > 0).sum(axis=1))
            ) @ pushed

        hinges, products = zip(*gather(of_part, parts, progress), strict=True)
        return (
            (1 - self._push) * near.sum() / len(x),
            self._push * sum(hinges) / len(x),
            2 * np.sum(products, axis=0) @ warp / len(x),
        )

    def margins(self, warp: Floats) -> Margins:
        z, near, parts = self._warped(warp)
        found = gather(partial(self._intrusions, z, near), parts, Progress())
        rows, others, depths = map(np.concatenate, zip(*found, strict=True))
        return Margins(self.targets, rows[depths.any(axis=1)], others[depths.any(axis=1)])


def without_themselves(found: Ints) -> Ints:
    """Among equal rows, one may not have found itself; it then loses its last."""
    is_own = found == np.arange(len(found))[:, None]
    is_own[~is_own.any(axis=1), -1] = True
    return np.reshape(found[~is_own], (len(found), found.shape[1] - 1))
