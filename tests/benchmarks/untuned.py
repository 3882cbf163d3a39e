"""The main methods beside their peers on shapes that nothing was tuned to. A case fails if the answers differ."""

import warnings
from functools import partial

import numpy as np

from tests.benchmarks.shapes import SHAPES
from tests.benchmarks.timing import ratio, timed, timed_peer
from tests.helpers import execute, recipe, table
from workbench.data.testing import Testing

HEADING = f"| Beside the peer | {' | '.join(SHAPES)} |\n" + "|---" * (len(SHAPES) + 1) + "|"


def _ours(method, x, y, parameters=None, **preparation):
    seconds, run = timed(partial(execute, recipe(method, table(x, y), parameters, scale="none", **preparation)), most=2)
    return seconds, run.problem, run.steps[-1]


def _peer(work):
    with warnings.catch_warnings(action="ignore"):
        return timed_peer(work, most=2)


def kmeans(x, y, has_ties):
    from sklearn.cluster import KMeans

    ours, _, last = _ours("kmeans", x, y, {"k": 8, "start": "first"})
    start = x[np.sort(np.unique(x, axis=0, return_index=True)[1])[:8]]
    theirs, model = _peer(partial(KMeans(8, init=start, n_init=1, tol=0, max_iter=1000).fit, x))
    np.testing.assert_allclose(last.objective, model.inertia_, rtol=0.05 if has_ties else 1e-6)
    return ratio(ours, theirs)


def linkage(name, x, y, has_ties):
    import fastcluster

    ours, _, last = _ours("hierarchical", x, y, {"linkage": name})
    theirs, merges = _peer(partial(fastcluster.linkage if name == "average" else fastcluster.linkage_vector, x, name))
    if has_ties and name != "single":
        np.testing.assert_allclose(last.log.heights.sum(), merges[:, 2].sum(), rtol=0.05)
    else:
        np.testing.assert_allclose(last.log.heights, merges[:, 2], rtol=1e-6)
    return ratio(ours, theirs)


def dbscan(x, y, has_ties):
    from sklearn.cluster import DBSCAN

    radius = _ours("dbscan", x[:: len(x) // 2000], None)[2].spread.radius * 0.7 + 1e-4
    ours, _, last = _ours("dbscan", x, y, {"eps": radius})
    theirs, model = _peer(partial(DBSCAN(radius, n_jobs=-1).fit, x))
    assert np.array_equal(last.clusters(), model.labels_)
    return ratio(ours, theirs)


def cart(x, y, has_ties):
    from sklearn.tree import DecisionTreeClassifier

    x = x.astype(np.float32)
    ours, problem, last = _ours("cart", x, y, testing=Testing("none"))
    theirs, model = _peer(partial(DecisionTreeClassifier(random_state=0).fit, x, y))
    assert np.mean(last.train_predictions() == problem.train.y) == model.score(x, y)
    return ratio(ours, theirs)


def knn(x, y, has_ties):
    from sklearn.neighbors import KNeighborsClassifier

    ours, problem, last = _ours("knn", x, y, {"k": 1})
    model = KNeighborsClassifier(1, n_jobs=-1)
    theirs, answers = _peer(lambda: model.fit(problem.train.x, problem.train.y).predict(problem.test.x))
    right = np.mean(last.test_predictions() == problem.test.y), np.mean(answers == problem.test.y)
    assert abs(right[0] - right[1]) <= 0.05 * has_ties
    return ratio(ours, theirs)


def on_every_shape(case, rows):
    sizes = {name: rows // 4 if name == "300 columns" else rows for name in SHAPES}
    return [case(*make(sizes[name]), name == "many duplicates") for name, make in SHAPES.items()]


CASES = {
    "k-means, 40k rows": partial(on_every_shape, kmeans, 40_000),
    **{
        f"{name.capitalize()} linkage, 8k rows": partial(on_every_shape, partial(linkage, name), 8000)
        for name in ("ward", "average", "single", "centroid")
    },
    "DBSCAN, 20k rows": partial(on_every_shape, dbscan, 20_000),
    "CART, 40k rows": partial(on_every_shape, cart, 40_000),
    "kNN, 40k rows": partial(on_every_shape, knn, 40_000),
}
