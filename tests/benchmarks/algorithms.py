"""Each method beside its peer, on the same input and cores. A case fails if their answers differ.

Our time is that of a whole run: preparing the features, the method, and recording every step.
"""

import re
import subprocess
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmarks import predictors
from tests.benchmarks.program import ours_timed
from tests.benchmarks.timing import row, timed_peer
from tests.helpers import blobs, labels, read, recipe, sample, table
from workbench.core.dataset import Dataset
from workbench.data.images import image_set
from workbench.data.testing import Testing


def _images(kind):
    """Sets that the index was not tuned to, with 30,000 images to search and 5,000 to match."""
    from scipy.ndimage import gaussian_filter

    random = np.random.default_rng(7)
    pixels = random.normal(size=(35_000, 28, 28)).astype(np.float32)
    pixels = gaussian_filter(pixels, (0, 2.5, 2.5)) if kind == "clouds" else pixels
    pixels = (128 + 40 * pixels / pixels.std()).clip(0, 255).astype(np.uint8)
    return image_set(kind, np.split(pixels, [30_000]), labels("label", random.integers(10, size=35_000)))


def match(similarity, make=lambda: sample("mnist"), target=5):
    import faiss

    ours, run = ours_timed(recipe("match", make(), {"similarity": similarity}))
    train, test = (part.x.astype(np.float32) for part in (run.problem.train, run.problem.test))

    def flat_search():
        rows = train / np.linalg.norm(train, axis=1, keepdims=True) if similarity == "cosine" else train
        index = (faiss.IndexFlatL2 if similarity == "euclidean" else faiss.IndexFlatIP)(rows.shape[1])
        index.add(rows)
        return index.search(test, 1)[1][:, 0]

    theirs, found = timed_peer(flat_search)
    assert (found != run.steps[-1].partners()).sum() <= 3  # FAISS settles close calls in float32
    return row(ours, "FAISS flat", theirs, target)


def kmeans(make, k, target=2):
    from sklearn.cluster import KMeans

    data = make()
    ours, run = ours_timed(recipe("kmeans", data, {"k": k, "start": "first"}, scale="none"))
    x = run.problem.train.x.astype(np.float64)
    peers = {
        name: timed_peer(partial(KMeans(k, init=x[:k], n_init=1, tol=0, max_iter=1000, algorithm=name).fit, x))
        for name in ("lloyd", "elkan")
    }
    name = min(peers, key=lambda name: peers[name][0])
    assert np.array_equal(peers[name][1].labels_, run.steps[-1].clusters())
    return row(ours, f"scikit-learn {name.title()}", peers[name][0], target)


def cart(rows, classes, target):
    from sklearn.datasets import make_classification
    from sklearn.tree import DecisionTreeClassifier

    x, y = make_classification(rows, 20, n_informative=10, n_classes=classes, random_state=7)
    x = x.astype(np.float32)
    ours, run = ours_timed(recipe("cart", table(x, y), testing=Testing("none")))
    theirs, model = timed_peer(partial(DecisionTreeClassifier(random_state=0).fit, x, y))
    tree = run.steps[-1].tree
    assert tree.questions.features[0] == model.tree_.feature[0]
    assert abs(len(tree) / model.tree_.node_count - 1) < 0.03  # ties are broken differently
    return row(ours, "scikit-learn", theirs, target)


def regression_tree():
    from sklearn.datasets import make_friedman1
    from sklearn.tree import DecisionTreeRegressor

    x, y = make_friedman1(200_000, 20, noise=1, random_state=7)
    x = x.astype(np.float32)
    ours, run = ours_timed(recipe("cart", table(np.column_stack([x, y])), testing=Testing("none")))
    theirs, model = timed_peer(partial(DecisionTreeRegressor(random_state=0).fit, x, y))
    assert abs(len(run.steps[-1].tree) / model.tree_.node_count - 1) < 0.001
    return row(ours, "scikit-learn", theirs, None)


def _categories(rows, columns, levels):
    x, y = blobs(rows, columns, 3, spread=12, seed=7)
    return np.argsort(np.argsort(x, axis=0), axis=0) * levels // rows, y


def beside_weka(method, learner, rows, columns, levels):
    """Weka's time is what it reports for building the model, without starting Java or reading the file."""
    x, y = _categories(rows, columns, levels) if levels else blobs(rows, columns, 3, spread=12, seed=7)
    kinds = [f"{{{','.join(map(str, range(count)))}}}" if count else "numeric" for count in [levels] * columns + [3]]
    header = "@relation r\n" + "".join(f"@attribute a{at} {kind}\n" for at, kind in enumerate(kinds)) + "@data"
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder, "r.arff"), np.column_stack([x, y]), "%.4g", ",", header=header, comments="")
        ours, run = ours_timed(recipe(method, read(path), target=f"a{columns}", testing=Testing("none")))
        command = ["java", "-cp", "/usr/share/java/weka.jar", f"weka.classifiers.trees.{learner}", "-t", path, "-no-cv"]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    right = np.count_nonzero(run.steps[-1].train_predictions() == y)
    assert abs(right - int(re.search(r"Correctly Classified Instances +(\d+)", printed)[1])) <= rows / 1000
    return row(ours, f"Weka {learner}", float(re.search(r"build model: ([\d.]+)", printed)[1]), None)


def chaid(rows, columns, levels):
    """The peer has no Bonferroni adjustment, so both are held to three levels."""
    import CHAID

    x, y = _categories(rows, columns, levels)
    data = Dataset("d", (*(labels(f"x{at}", values) for at, values in enumerate(x.T)), labels("y", y)))
    ours, run = ours_timed(recipe("chaid", data, {"max_depth": 3}, testing=Testing("none")))
    theirs, root = timed_peer(lambda: CHAID.Tree.from_numpy(x, y, max_depth=3, min_child_node_size=1).get_node(0), 1)
    assert run.steps[-1].tree.questions.features[0] == root.split.column_id
    return row(ours, "CHAID on PyPI", theirs, None)


def many_categories(method):
    x, y = _categories(20_000, 1, 500)
    data = Dataset("d", (labels("kind", x[:, 0]), labels("y", y)))
    return row(ours_timed(recipe(method, data, testing=Testing("none")))[0])


def adaboost(make, rounds):
    from sklearn.ensemble import AdaBoostClassifier

    ours, run = ours_timed(recipe("adaboost", make(), {"rounds": rounds}))
    train, test = run.problem.train, run.problem.test
    theirs, predicted = timed_peer(
        lambda: AdaBoostClassifier(n_estimators=rounds).fit(train.x, train.y).predict(test.x)
    )
    assert (predicted != run.steps[-1].test_predictions()).mean() < 0.001
    return row(ours, "scikit-learn", theirs, None)


def hierarchical(linkage, rows, columns, target):
    import fastcluster

    x = blobs(rows, columns, 8, spread=2, seed=7)[0]
    ours, run = ours_timed(recipe("hierarchical", table(x), {"linkage": linkage}, scale="none"))
    peer = fastcluster.linkage_vector if linkage in ("ward", "single", "centroid") else fastcluster.linkage
    theirs, merges = timed_peer(partial(peer, x, linkage))
    np.testing.assert_allclose(run.steps[-1].log.heights, merges[:, 2])
    return row(ours, "fastcluster", theirs, target)


def mixture(rows, columns, target):
    """Twenty iterations from the first rows, with equal weights."""
    from sklearn.mixture import GaussianMixture

    x, settings = (
        blobs(rows, columns, 8, 5, seed=7)[0],
        {"k": 8, "start": "first", "max_iterations": 20, "tolerance": 0},
    )
    ours, run = ours_timed(recipe("mixture", table(x), settings, scale="none"))
    precisions = np.linalg.inv(run.steps[1].marks().bells.covariances_along(np.eye(columns)))
    start = {"weights_init": np.full(8, 1 / 8), "means_init": x[:8], "precisions_init": precisions}
    with warnings.catch_warnings(action="ignore"):  # that it has not converged
        theirs, model = timed_peer(partial(GaussianMixture(8, reg_covar=0, max_iter=20, tol=0, **start).fit, x))
    np.testing.assert_allclose(run.steps[-1].centres, model.means_, atol=1e-6)
    return row(ours, "scikit-learn", theirs, target)


def dbscan(rows, columns, radius, target):
    from sklearn.cluster import DBSCAN

    x = blobs(rows, columns, 8, 2, seed=7)[0]
    ours, run = ours_timed(recipe("dbscan", table(x), {"eps": radius}, scale="none"))
    theirs, model = timed_peer(partial(DBSCAN(radius, n_jobs=-1).fit, x))
    assert np.array_equal(run.steps[-1].clusters(), model.labels_)
    return row(ours, "scikit-learn", theirs, target)


def medoids(update, target):
    """Both measure their own distances. Swaps made in another order can end in another local minimum."""
    import kmedoids
    from sklearn.metrics import pairwise_distances

    x, settings = blobs(5000, 8, 8, 4, seed=7)[0], {"k": 8, "start": "first", "update": update}
    ours, run = ours_timed(recipe("kmedoids", table(x), settings, scale="none"))
    peer = kmedoids.fasterpam if update == "swap" else kmedoids.alternating
    theirs, result = timed_peer(lambda: peer(pairwise_distances(x), np.arange(8)))
    assert run.steps[-1].objective <= result.loss * (1 + 1e-9)
    return row(ours, f"kmedoids.{peer.__name__}", theirs, target)


def without_a_peer(method, settings, rows, columns):
    """No well-kept library has it, so the nearest method of scikit-learn's or fastcluster's gives a scale."""
    import fastcluster
    from sklearn.cluster import KMeans

    x = blobs(rows, columns, 8, 2, seed=7)[0]
    ours, _ = ours_timed(recipe(method, table(x), {"k": 8, **settings}, scale="none"))
    if method == "hierarchical":
        return row(ours, "(fastcluster, average)", timed_peer(partial(fastcluster.linkage, x, "average"))[0], None)
    return row(ours, "(scikit-learn k-means)", timed_peer(partial(KMeans(8, tol=0, random_state=0).fit, x))[0], None)


def _blobs(rows, columns, centres, spread):
    return lambda: table(blobs(rows, columns, centres, spread, seed=7)[0])


CASES = {
    "match, MNIST, cosine": partial(match, "cosine"),
    "match, MNIST, Euclidean": partial(match, "euclidean"),
    "match, 35k smooth random images": partial(match, "euclidean", partial(_images, "clouds"), 3),
    "match, 35k images of pure noise": partial(match, "euclidean", partial(_images, "noise"), 0.9),
    "k-means, 1M × 2, k = 8": partial(kmeans, _blobs(1_000_000, 2, 8, 2), 8),
    "k-means, 200k × 16, k = 16, overlapping": partial(kmeans, _blobs(200_000, 16, 16, 10), 16),
    "k-means, 200k × 16, k = 16, settled in 12 iterations": partial(kmeans, _blobs(200_000, 16, 16, 5), 16),
    "k-means, MNIST, k = 10": partial(kmeans, partial(sample, "mnist"), 10),
    "k-means, 1,000 × 4, k = 5": partial(kmeans, _blobs(1000, 4, 5, 3), 5, None),
    "CART, 200k × 20, 2 classes": partial(cart, 200_000, 2, 5),
    "CART, 200k × 20, 10 classes": partial(cart, 200_000, 10, 3),
    "CART, 1,000 × 20, 2 classes": partial(cart, 1000, 2, None),
    "CART, 200k × 20, amounts": regression_tree,
    "C4.5, 100k × 10 numbers": partial(beside_weka, "c45", "J48", 100_000, 10, 0),
    "C4.5, 100k × 10 categories": partial(beside_weka, "c45", "J48", 100_000, 10, 5),
    "ID3, 100k × 10 categories": partial(beside_weka, "id3", "Id3", 100_000, 10, 5),
    "CHAID, 100k × 10 categories": partial(chaid, 100_000, 10, 8),
    **{f"{name}, 20k rows of 500 categories": partial(many_categories, name.lower()) for name in ("CART", "CHAID")},
    "AdaBoost, MNIST, 10 rounds": partial(adaboost, partial(sample, "mnist"), 10),
    "AdaBoost, 100k × 10, 50 rounds": partial(adaboost, lambda: table(*blobs(100_000, 10, 2, 12, seed=7)), 50),
    "Ward, 30k × 2": partial(hierarchical, "ward", 30_000, 2, 4),
    "Ward, 10k × 8": partial(hierarchical, "ward", 10_000, 8, None),
    "Ward, 500 × 4": partial(hierarchical, "ward", 500, 4, None),
    "average linkage, 10k × 8": partial(hierarchical, "average", 10_000, 8, 1.5),
    "complete linkage, 10k × 8": partial(hierarchical, "complete", 10_000, 8, 1.5),
    "single linkage, 30k × 2": partial(hierarchical, "single", 30_000, 2, 2),
    "single linkage, 10k × 8": partial(hierarchical, "single", 10_000, 8, 2),
    "centroid linkage, 30k × 2": partial(hierarchical, "centroid", 30_000, 2, 1),
    "centroid linkage, 10k × 8": partial(hierarchical, "centroid", 10_000, 8, 1),
    "robust single linkage, 5k × 2": partial(without_a_peer, "hierarchical", {"linkage": "robust"}, 5000, 2),
    "EM, 200k × 8, k = 8, full covariance": partial(mixture, 200_000, 8, 5),
    "EM, 1,000 × 2, k = 8, full covariance": partial(mixture, 1000, 2, None),
    "DBSCAN, 200k × 2, ε = 0.05": partial(dbscan, 200_000, 2, 0.05, 2),
    "DBSCAN, 200k × 2, ε = 0.3": partial(dbscan, 200_000, 2, 0.3, 2),
    "DBSCAN, 20k × 16, ε = 7": partial(dbscan, 20_000, 16, 7, None),
    "k-medoids by swaps, 5k × 8, k = 8": partial(medoids, "swap", 1),
    "k-medoids by alternating, 5k × 8, k = 8": partial(medoids, "alternate", None),
    "k-medians, 200k × 2, k = 8": partial(without_a_peer, "kmedians", {}, 200_000, 2),
    "k-center, 200k × 2, k = 8": partial(without_a_peer, "kcenter", {}, 200_000, 2),
    **predictors.CASES,
}
