"""How time and memory grow at ten times the rows, on each of the shapes."""

import tracemalloc
from dataclasses import replace
from functools import partial

import numpy as np

from tests.benchmarks.shapes import DATA
from tests.benchmarks.timing import timed
from tests.helpers import execute, recipe
from workbench.core.dataset import Column, Kind
from workbench.core.errors import Refusal
from workbench.core.method import Task
from workbench.methods import METHODS

HEADING = (
    "| At ten times the rows | The method needs | Time, median | Time, worst | Memory, worst |\n" + "|---" * 5 + "|"
)
WIDE = "300 columns", "60 categories"


def _cost(method, parameters, data):
    if METHODS[method].task is Task.REGRESS:
        noise = np.random.default_rng(0).normal(size=data.rows)
        data = replace(data, columns=(*data.columns[:-1], Column("y", Kind.NUMERIC, data.columns[-1].values + noise)))
    work = partial(execute, recipe(method, data, parameters))
    seconds = timed(work, most=2)[0]
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def growth(method, parameters, rows, needs):
    """Wide data starts from a fifth of the rows."""
    factors = {}
    for name, make in DATA.items():
        try:
            first = rows // 5 if name in WIDE else rows
            small, large = (_cost(method, parameters, make(size)) for size in (first, 10 * first))
            factors[name] = np.divide(large, small)
        except Refusal:
            continue  # beyond a stated limit
    slowest = max(factors, key=lambda name: factors[name][0])
    times, memories = np.transpose(list(factors.values()))
    return needs, f"{np.median(times):.0f}×", f"{times.max():.0f}× ({slowest})", f"{memories.max():.0f}×"


_TEN = {"max_iterations": 10}
LINEAR, SEARCH, SQUARE = "n", "n log n to n²", "n²"
CASES = {
    f"{METHODS[method].name}{', ' * bool(note)}{note}, from {rows:,} rows": partial(
        growth, method, parameters, rows, needs
    )
    for method, note, parameters, rows, needs in (
        *((method, "10 iterations", _TEN, 5000, LINEAR) for method in ("kmeans", "kmedians", "kcenter")),
        ("mixture", "10 iterations", _TEN, 2000, LINEAR),
        ("kmedoids", "", {}, 400, SQUARE),
        *(("hierarchical", name, {"linkage": name}, 1000, SEARCH) for name in ("ward", "single")),
        *(("hierarchical", name, {"linkage": name}, 500, SQUARE) for name in ("average", "centroid")),
        ("hierarchical", "robust", {"linkage": "robust"}, 150, SQUARE),
        *((method, "", {}, 3000, SEARCH) for method in ("dbscan", "knn", "balloon")),
        *((method, "", {}, 2000, "n log n") for method in ("cart", "id3", "c45")),
        ("chaid", "3 levels", {"max_depth": 3}, 2000, LINEAR),
        ("adaboost", "5 rounds", {"rounds": 5}, 2000, "n log n"),
        ("lmnn", "3 iterations", {"max_iterations": 3}, 300, SQUARE),
        ("perceptron", "2 passes", {"passes": 2}, 1000, LINEAR),
        ("kernel-perceptron", "2 passes", {"passes": 2}, 400, SQUARE),
        *((method, "", {}, 10_000, LINEAR) for method in ("class-means", "least-squares", "gradient-descent")),
    )
}
