"""Principal components."""

import numpy as np

from workbench.core.arrays import Array, Floats, spread_sample

MOST_EXACT_COLUMNS = 256


def turned_alike(axes: Floats) -> Floats:
    """An eigenvector's sign is arbitrary; this fixes it, so that a picture never flips."""
    turned: Floats = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return turned


def principal_axes(centred: Array, count: int) -> tuple[Floats, Floats]:
    """Orthonormal directions of most variance, (columns, count), and the share of variance along each.

    Wide data gets subspace iteration: the directions are then nearly the best, and still exactly orthonormal.
    """
    columns = centred.shape[1]
    centred = centred / (np.abs(centred).max() or 1)
    basis = np.eye(columns)
    if columns > max(MOST_EXACT_COLUMNS, count + 16):
        basis = np.random.default_rng(0).standard_normal((columns, count + 16))
        for _ in range(3):
            basis = np.linalg.qr((centred.T @ (centred @ basis.astype(centred.dtype))).astype(np.float64))[0]
    reduced = (centred @ basis.astype(centred.dtype)).astype(np.float64)
    variances, turns = np.linalg.eigh(reduced.T @ reduced)
    axes = turned_alike(basis @ turns[:, ::-1][:, :count])
    total = float(np.einsum("ij,ij->i", centred, centred).sum(dtype=np.float64))
    return axes, variances[::-1][:count].clip(0) / (total or 1)


def classical_scaling(distances: Floats, most: int = 64) -> Floats:
    """Coordinates, most telling first, whose Euclidean distances are as near the given ones as can be."""
    products = -0.5 * (distances / (distances.max() or 1)) ** 2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    axes = principal_axes(products, min(most, len(products)))[0]
    strengths = np.einsum("ij,ij->j", axes, products @ axes)
    real = np.argsort(-strengths)[: max(1, np.count_nonzero(strengths > 1e-10 * np.abs(strengths).max()))]
    coordinates: Floats = axes[:, real] * np.sqrt(strengths[real].clip(0)) * distances.max()
    # Where the distances are not Euclidean, further directions can stretch the map more than they mend it.
    rows = spread_sample(np.arange(len(distances)), 200)
    apart = np.sqrt(np.cumsum((coordinates[rows, None] - coordinates[rows]) ** 2, axis=2))
    strains = ((apart - distances[np.ix_(rows, rows)][..., None]) ** 2).sum(axis=(0, 1))
    return coordinates[:, : max(2, len(strains) - int(strains[::-1].argmin()))]
