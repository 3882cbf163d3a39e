"""Gaussian mixtures. A log density is linear in 1, x and x xᵀ, so both of EM's steps are matrix products."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, blocks, frozen, middle_row
from workbench.core.errors import Refusal
from workbench.core.parallel import gather, stream
from workbench.core.progress import Progress

# The least variance in any direction, as a share of the data's own. Much less would drown in the products' rounding.
VARIANCE_FLOOR = 1e-8
LEAST_LOG_SHARE = -300.0  # keeps every weight above zero, and denormal numbers out of the products
CELLS_PER_BLOCK = 2**17


@dataclass(frozen=True, eq=False)
class Gaussians:
    """In the standard units of a `MixtureSpace`. Covariance j is `axes[j] @ diag(variances[j]) @ axes[j].T`."""

    weights: Floats  # (k,)
    means: Floats  # (k, columns)
    variances: Floats  # (k, columns)
    axes: Floats | None  # (k, columns, columns); None where they are the features themselves
    # By component: in how many directions its rows do not vary at all. None before any were fitted.
    flat_directions: Ints | None = None

    def __post_init__(self) -> None:
        for array in (self.weights, self.means, self.variances):
            frozen(array)

    @property
    def flatness(self) -> int:
        return 0 if self.flat_directions is None else int(self.flat_directions.max())

    @property
    def collapsed(self) -> Ints:
        return np.flatnonzero([] if self.flat_directions is None else self.flat_directions)

    @property
    def floored(self) -> Ints:
        """The components that are held at the floor: the collapsed ones, and any that are merely very narrow."""
        return np.flatnonzero((self.variances <= VARIANCE_FLOOR).any(axis=1))

    def picked(self, components: list[int]) -> "Gaussians":
        weights, axes = self.weights[components], None if self.axes is None else self.axes[components]
        return Gaussians(weights / weights.sum(), self.means[components], self.variances[components], axes)


class MixtureSpace:
    """The rows in standard units, without the columns that never vary, on which no density exists."""

    def __init__(self, x: Array, covariance: str, progress: Progress) -> None:
        self._x, self._covariance, self._origin = x, covariance, middle_row(x)

        def moments(block: slice) -> Floats:
            offsets = x[block] - self._origin
            return np.stack([np.ones(len(offsets)) @ offsets, np.einsum("ij,ij->j", offsets, offsets)])

        mean, square = np.sum(gather(moments, blocks(len(x), 2**18 // x.shape[1]), progress), axis=0) / len(x)
        self.varying = np.flatnonzero(square > 0)
        if not len(self.varying):
            raise Refusal("A density needs rows that differ, and these features give only 1 distinct point.")
        variances = (square - mean**2)[self.varying]
        self._units = np.sqrt(np.full_like(variances, variances.mean()) if covariance == "spherical" else variances)
        columns = len(self.varying)
        self._pairs = np.triu_indices(columns) if covariance == "full" else (np.arange(columns),) * 2
        self._size = 1 + columns + len(self._pairs[0])

    def free_parameters(self, components: int) -> int:
        spreads = 1 if self._covariance == "spherical" else len(self._pairs[0])
        return components * (1 + len(self.varying) + spreads) - 1

    def standard(self, points: Array) -> Floats:
        standard: Floats = (points - self._origin)[:, self.varying] / self._units
        return standard

    def centres(self, gaussians: Gaussians) -> Floats:
        """The means in the model's space."""
        centres = np.tile(self._origin, (len(gaussians.means), 1))
        centres[:, self.varying] += gaussians.means * self._units
        return frozen(centres)

    def covariances_along(self, gaussians: Gaussians, basis: Floats) -> Floats:
        """Of the components' shadows on some directions of the model's space, (k, directions, directions)."""
        along = basis[self.varying] * self._units[:, None]
        along = along[None] if gaussians.axes is None else gaussians.axes.swapaxes(1, 2) @ along
        covariances: Floats = along.swapaxes(1, 2) @ (gaussians.variances[..., None] * along)
        return covariances

    def _products(self, rows: Ints | slice) -> Floats:
        """(products, rows)"""
        x, columns = self._x[rows], len(self.varying)
        products = np.empty((self._size, len(x)))
        z, seconds = products[1 : 1 + columns], products[1 + columns :]
        products[0] = 1
        np.subtract(x.T if columns == x.shape[1] else x.T[self.varying], self._origin[self.varying, None], out=z)
        z *= 1 / self._units[:, None]
        if self._covariance != "full":
            np.square(z, out=seconds)
            return products
        for at in range(columns):
            np.multiply(z[at], z[at:], out=seconds[: columns - at])
            seconds = seconds[columns - at :]
        return products

    def _coefficients(self, gaussians: Gaussians) -> Floats:
        """Those that turn the products into the log of each component's weight times its density."""
        means, axes = gaussians.means, gaussians.axes
        if axes is None:
            linear, seconds = means / gaussians.variances, -0.5 / gaussians.variances
        else:
            precisions = (axes / gaussians.variances[:, None]) @ axes.swapaxes(1, 2)
            linear = (precisions @ means[..., None])[..., 0]
            seconds = precisions[:, *self._pairs] * np.where(self._pairs[0] == self._pairs[1], -0.5, -1)
        spread = np.log(2 * np.pi * gaussians.variances).sum(axis=1) / 2 + np.log(self._units).sum()
        constant = np.log(gaussians.weights) - spread - (linear * means).sum(axis=1) / 2
        return np.column_stack([constant, linear, seconds])

    def _blocks(self, rows: int) -> list[slice]:
        return blocks(rows, max(128, CELLS_PER_BLOCK // max(16, self._size)))

    def log_densities(self, gaussians: Gaussians, rows: Ints) -> Floats:
        """Of each component at a few rows, its weight included, (k, rows)."""
        return self._coefficients(gaussians) @ self._products(rows)

    def of_shares(self, gaussians: Gaussians, use: Callable[[Floats], Array], progress: Progress) -> Array:
        """What `use` makes of the responsibilities, (k, rows), a block of rows at a time."""
        coefficients = self._coefficients(gaussians)

        def work(block: slice) -> Array:
            return use(normalise(coefficients @ self._products(block))[0])

        return np.concatenate(gather(work, self._blocks(len(self._x)), progress))

    def expect(self, gaussians: Gaussians, progress: Progress) -> tuple[float, Floats]:
        """The log-likelihood, and each component's sums of the products, weighted by its responsibilities."""
        coefficients = self._coefficients(gaussians)
        return self._summed(lambda _, products: normalise(coefficients @ products), progress)

    def sums_of(self, owners: Ints, components: int, progress: Progress) -> Floats:
        """As from `expect`, for responsibilities of 0 and 1."""
        shares = np.maximum(np.eye(components), np.exp(LEAST_LOG_SHARE))
        return self._summed(lambda block, _: (shares[:, owners[block]], 0.0), progress)[1]

    def _summed(
        self, weigh: Callable[[slice, Floats], tuple[Floats, float]], progress: Progress
    ) -> tuple[float, Floats]:
        def work(block: slice) -> tuple[float, Floats]:
            products = self._products(block)
            shares, likelihood = weigh(block, products)
            return likelihood, shares @ products.T

        total, sums = 0.0, np.zeros(())
        for likelihood, part in stream(work, self._blocks(len(self._x)), progress):
            total, sums = total + likelihood, sums + part
        return total, sums

    def maximise(self, sums: Floats) -> Gaussians:
        """Clipping the eigenvalues gives the likeliest covariance above the floor, so EM still cannot go downhill."""
        columns, axes = len(self.varying), None
        means, seconds = np.split(sums[:, 1:] / sums[:, :1], [columns], axis=1)
        variances = seconds - means[:, self._pairs[0]] * means[:, self._pairs[1]]
        if self._covariance == "full":
            upper = np.zeros((len(sums), columns, columns))
            upper[:, *self._pairs] = variances
            variances, axes = np.linalg.eigh(upper, "U")
        elif self._covariance == "spherical":
            variances = np.repeat(variances.mean(axis=1, keepdims=True), columns, axis=1)
        flat = np.count_nonzero(variances <= 1e-13 * (1 + (means**2).sum(axis=1, keepdims=True)), axis=1)
        return Gaussians(sums[:, 0] / sums[:, 0].sum(), means, np.maximum(variances, VARIANCE_FLOOR), axes, flat)

    def alike_around(self, centres: Floats, sums: Floats) -> Gaussians:
        """Equal components at the centres, each as wide in every feature as the rows lie from their own centre."""
        means, columns = self.standard(centres), len(self.varying)
        squares = sums[:, 1 + columns :][:, self._pairs[0] == self._pairs[1]]
        spread = (squares - 2 * means * sums[:, 1 : 1 + columns] + means**2 * sums[:, :1]).sum(axis=0) / len(self._x)
        spread = np.full(columns, spread.mean()) if self._covariance == "spherical" else spread
        count = len(means)
        axes = np.tile(np.eye(columns), (count, 1, 1)) if self._covariance == "full" else None
        return Gaussians(
            np.full(count, 1 / count), means, np.tile(np.maximum(spread, VARIANCE_FLOOR), (count, 1)), axes
        )


def normalise(logs: Floats) -> tuple[Floats, float]:
    """Log densities, (k, rows), turned in place into responsibilities; and the rows' log-likelihood."""
    largest = logs.max(axis=0)
    logs -= largest
    np.exp(np.maximum(logs, LEAST_LOG_SHARE, out=logs), out=logs)
    totals = logs.sum(axis=0)
    logs *= 1 / totals
    return logs, float(largest.sum() + np.log(totals).sum())
