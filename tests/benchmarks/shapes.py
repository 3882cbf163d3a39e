"""Data of shapes that nothing was tuned to. Each gives features and classes."""

import numpy as np

from tests.helpers import blobs, labels, table
from workbench.core.dataset import Dataset


def _random():
    return np.random.default_rng(11)


def many_classes(rows):
    return blobs(rows, 6, 100, 2, seed=11)


def many_duplicates(rows):
    x, y = blobs(rows, 3, 3, 4, seed=11)
    return (x / 3).round(), y


def sorted_rows(rows):
    x, y = blobs(rows, 4, 3, 4, seed=11)
    order = np.lexsort((x[:, 0], y))
    return x[order], y[order]


def chain(rows):
    """Each point is a little farther from the last than that was from the one before."""
    along = np.cumsum(np.linspace(1, 2, rows))
    return np.column_stack([along, 1e-3 * _random().normal(size=rows)]), np.arange(rows) * 4 // rows % 2


def hundreds_of_columns(rows):
    return blobs(rows, 300, 3, 30, seed=11)


def no_structure(rows):
    return _random().random((rows, 8)), _random().integers(2, size=rows)


SHAPES = {
    "100 classes": many_classes,
    "many duplicates": many_duplicates,
    "sorted rows": sorted_rows,
    "a chain": chain,
    "300 columns": hundreds_of_columns,
    "no structure": no_structure,
}


def many_categories(rows):
    x, y = blobs(rows, 3, 3, 6, seed=11)
    ranks = np.argsort(np.argsort(x, axis=0), axis=0) * 60 // rows
    return Dataset(
        "d", (*(labels(f"x{at}", each) for at, each in enumerate(ranks.T)), labels("y", y)), starting_target="y"
    )


DATA = {
    **{name: lambda rows, make=make: table(*make(rows)) for name, make in SHAPES.items()},
    "60 categories": many_categories,
}
