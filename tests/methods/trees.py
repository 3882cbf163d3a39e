"""What the tests of the tree learners share."""

from itertools import combinations

import numpy as np

from tests.helpers import labels, run
from workbench.core.dataset import Column, Dataset, Kind
from workbench.data.testing import Testing


def grown(method, data, parameters=None, **preparation):
    return run(method, data, parameters, testing=Testing("none"), **preparation)


def mixed_data(seed, classes, rows=120):
    """With no classes, the target holds amounts."""
    random = np.random.default_rng(seed)
    columns = (
        Column("few", Kind.NUMERIC, random.integers(4, size=rows).astype(float)),
        labels("kind", random.integers(6, size=rows)),
        Column("many", Kind.NUMERIC, random.normal(size=rows).round(seed % 3)),
    )
    if not classes:
        return Dataset("mixed", (*columns, Column("y", Kind.NUMERIC, 1.7e9 + random.integers(99, size=rows) / 4)))
    return Dataset("mixed", (*columns, labels("y", random.integers(classes, size=rows))))


def weighted_impurity(y, criterion):
    if criterion == "variance":
        return len(y) * np.var(y - y[0])
    shares = np.unique(y, return_counts=True)[1] / len(y)
    gini = max(0, 1 - shares @ shares)
    return len(y) * {"gini": gini, "sqrt-gini": gini**0.5, "entropy": -shares @ np.log2(shares)}[criterion]


def all_splits(values, largest_subset):
    """Thresholds, or subsets up to a size."""
    distinct = np.unique(values)
    if not largest_subset:
        return [values <= value for value in distinct[:-1]]
    sizes = range(1, min(largest_subset + 1, len(distinct)))
    return [np.isin(values, part) for size in sizes for part in combinations(distinct, size)]
