"""Neighbours, perceptrons and lines beside their peers. Both sides train, and predict a held-out quarter."""

import warnings
from functools import partial

import numpy as np

from tests.benchmarks.program import ours_timed
from tests.benchmarks.timing import row, timed_peer
from tests.helpers import blobs, generated, recipe, sample, table


def ours_of(method, data, parameters=None, **preparation):
    seconds, run = ours_timed(recipe(method, data, parameters, **{"scale": "none", **preparation}))
    return seconds, run.problem.train, run.problem.test, run.steps[-1].test_predictions()


def peer_of(model, train_x, train_y, test_x):
    with warnings.catch_warnings(action="ignore"):  # that it has not converged
        return timed_peer(lambda: model.fit(train_x, train_y).predict(test_x))


def knn(rows, columns, peer):
    """Two classes and an odd k leave no tied vote."""
    import faiss
    from sklearn.neighbors import KNeighborsClassifier

    ours, train, test, predicted = ours_of("knn", table(*blobs(rows, columns, 2, 6 * columns**0.5, seed=7)))

    def flat_search():
        index = faiss.IndexFlatL2(columns)
        index.add(train.x.astype(np.float32))
        return train.y[index.search(test.x.astype(np.float32), 5)[1]].mean(axis=1) > 0.5

    model = KNeighborsClassifier(n_jobs=-1 if rows > 10_000 else None)
    theirs, answers = timed_peer(flat_search) if peer == "FAISS flat" else peer_of(model, train.x, train.y, test.x)
    assert (answers != predicted).mean() <= 0.002 * (peer == "FAISS flat")  # it settles close calls in float32
    return row(ours, peer, theirs, 2 if rows > 10_000 else None)


def balloon():
    from sklearn.neighbors import KNeighborsClassifier

    ours, train, test, predicted = ours_of("balloon", table(*blobs(200_000, 2, 2, 8, seed=7)), {"k": 11})
    theirs, answers = peer_of(KNeighborsClassifier(11, n_jobs=-1), train.x, train.y, test.x)
    assert np.array_equal(answers, predicted)
    return row(ours, "scikit-learn kNN", theirs, None)


def lmnn():
    """scikit-learn has no LMNN; its neighbourhood components learn a warp by another loss."""
    from sklearn.neighbors import KNeighborsClassifier, NeighborhoodComponentsAnalysis
    from sklearn.pipeline import make_pipeline

    ours, train, test, predicted = ours_of("lmnn", table(*blobs(3000, 8, 3, 6, seed=7)))
    model = make_pipeline(NeighborhoodComponentsAnalysis(), KNeighborsClassifier(3))
    theirs, answers = peer_of(model, train.x, train.y, test.x)
    assert np.mean(predicted == test.y) > np.mean(answers == test.y) - 0.02
    return row(ours, "(scikit-learn NCA)", theirs, None)


def class_means():
    from sklearn.neighbors import NearestCentroid

    ours, train, test, predicted = ours_of("class-means", sample("mnist"))
    theirs, answers = peer_of(NearestCentroid(), train.x, train.y, test.x)
    assert np.array_equal(answers, predicted)
    return row(ours, "scikit-learn", theirs, None)


def perceptron():
    """The two shuffle differently, so only their accuracies can agree."""
    from sklearn.linear_model import Perceptron

    ours, train, test, predicted = ours_of("perceptron", table(*blobs(200_000, 20, 2, 8, seed=7)), {"passes": 10})
    theirs, answers = peer_of(Perceptron(max_iter=10, tol=None), train.x, train.y, test.x)
    assert np.mean(predicted == test.y) > np.mean(answers == test.y) - 0.02
    return row(ours, "scikit-learn", theirs, None)


def strings(kernel):
    """No peer has a kernel perceptron. scikit-learn counts the pieces, for its perceptron or its SVM."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import Perceptron
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import Normalizer
    from sklearn.svm import SVC

    data = generated("dna", rows=20_000)
    ours, train, test, predicted = ours_of("kernel-perceptron", data, {"kernel": kernel, "passes": 10})
    texts = np.array(data.columns[0].cells(slice(None)))
    name, learner = ("perceptron", Perceptron(max_iter=10, tol=None)) if kernel == "cosine" else ("SVM", SVC())
    model = make_pipeline(CountVectorizer(analyzer="char", ngram_range=(5, 5)), Normalizer(), learner)
    theirs, answers = peer_of(model, texts[train.rows], train.y, texts[test.rows])
    assert np.mean(predicted == test.y) > np.mean(answers == test.y) - 0.05
    return row(ours, f"(scikit-learn {name})", theirs, None)


def line(method, rows, columns):
    from sklearn.linear_model import LinearRegression, SGDRegressor

    random = np.random.default_rng(7)
    x = random.normal(size=(rows, columns))
    y = x @ random.normal(size=columns) + random.normal(size=rows)
    ours, train, test, predicted = ours_of(method, table(np.column_stack([x, y])))
    is_exact = method == "least-squares"
    theirs, answers = peer_of(LinearRegression() if is_exact else SGDRegressor(), train.x, train.y, test.x)
    np.testing.assert_allclose(predicted, answers, atol=1e-9 if is_exact else 0.5)
    return row(ours, "scikit-learn" if is_exact else "(scikit-learn SGD)", theirs, None)


def demonstration(method, name):
    return row(ours_timed(recipe(method, sample(name)))[0])


CASES = {
    # Each beside the faster of the two peers.
    "kNN, 200k × 3": partial(knn, 200_000, 3, "scikit-learn"),
    "kNN, 50k × 12": partial(knn, 50_000, 12, "FAISS flat"),
    "kNN, 50k × 100": partial(knn, 50_000, 100, "FAISS flat"),
    "kNN, 1,000 × 4": partial(knn, 1000, 4, "scikit-learn"),
    "balloon, 200k × 2": balloon,
    "LMNN, 3,000 × 8": lmnn,
    "class means, MNIST": class_means,
    "perceptron, 200k × 20, 10 passes": perceptron,
    "kernel perceptron, 20k strands of DNA, cosine": partial(strings, "cosine"),
    "kernel perceptron, 20k strands of DNA, RBF": partial(strings, "rbf"),
    "least squares, 1M × 10": partial(line, "least-squares", 1_000_000, 10),
    "least squares, 1,000 × 4": partial(line, "least-squares", 1000, 4),
    "gradient descent, 1M × 10": partial(line, "gradient-descent", 1_000_000, 10),
    "demonstration: the curse of dimensionality": partial(demonstration, "curse", "iris"),
    "demonstration: accuracy against shift, MNIST": partial(demonstration, "shifts", "mnist"),
    "demonstration: kernel similarity, the novels": partial(demonstration, "kernel", "novels"),
    "demonstration: descent with many minima": partial(demonstration, "landscape", "iris"),
}
