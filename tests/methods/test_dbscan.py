import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

from tests.helpers import AWKWARD, awkward_points, blobs, generated, run, sample, table
from workbench.workspace.results import summarise


def check(x, share, least, distance="euclidean"):
    apart = cdist(x, x, distance.replace("manhattan", "cityblock"))
    radius = np.quantile(apart[apart > 0], share) * (1 + 1e-7)
    steps = run("dbscan", table(x), {"eps": radius, "min_points": least, "distance": distance}, scale="none").steps
    expected, spread = DBSCAN(radius, min_samples=least, metric="precomputed").fit(apart), steps[0].spread
    assert np.array_equal(steps[-1].clusters(), expected.labels_)
    assert np.array_equal(np.flatnonzero(spread.is_core), expected.core_sample_indices_)
    reached = np.flatnonzero(spread.sources != np.arange(len(x)))
    sources = spread.sources[reached]
    assert (apart[reached, sources] <= radius).all()
    assert spread.is_core[sources].all()
    assert np.array_equal(spread.waves[reached], spread.waves[sources] + 1)


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize(("share", "least"), [(0.002, 1), (0.01, 4), (0.05, 20), (0.6, 5)])
@pytest.mark.parametrize("columns", [2, 15])
def test_labels_equal_scikit_learn_and_each_wave_comes_from_the_one_before(kind, share, least, columns):
    check(awkward_points(kind, np.random.default_rng(5), 500, columns), share, least)


@pytest.mark.parametrize("distance", ["manhattan", "cosine", "correlation"])
def test_other_distances(distance):
    check(blobs(400, 5, 4, 2)[0], 0.03, 5, distance)


def test_dense_clumps_that_only_just_touch_are_one_cluster():
    x = np.repeat(np.arange(12.0), 200)[:, None] + np.random.default_rng(0).normal(0, 1e-3, (2400, 2))
    assert summarise(run("dbscan", table(x), {"eps": 1.42}, scale="none"))["metrics"]["clusters"] == 1


def test_a_huge_radius_on_many_rows_needs_no_list_of_pairs():
    last = run("dbscan", table(blobs(60_000)[0]), {"eps": 100}).steps[-1]
    assert last.report().model["sizes"] == [60_000]


@pytest.mark.parametrize(("name", "clusters"), [("rings", 2), ("outliers", 3), ("blobs", 3)])
@pytest.mark.parametrize("seed", range(3))
def test_the_radius_that_is_chosen_finds_the_plain_groups(name, clusters, seed):
    metrics = summarise(run("dbscan", generated(name, seed=seed)))["metrics"]
    assert metrics["clusters"] == clusters
    assert metrics["adjusted_rand"] > 0.9


def test_it_runs_on_a_table_of_distances():
    result = run("dbscan", sample("european_road_km"), {"eps": 450, "min_points": 3})
    expected = DBSCAN(450, min_samples=3, metric="precomputed").fit(result.problem.distances)
    assert np.array_equal(result.steps[-1].clusters(), expected.labels_)


def test_a_distance_that_is_the_radius_but_for_rounding_is_within_it():
    summary = summarise(run("dbscan", table(np.arange(30)[:, None] / 10), {"eps": 0.1, "min_points": 3}, scale="none"))
    assert (summary["model"]["sizes"], summary["model"]["core_points"]) == ([30], 28)


@pytest.mark.parametrize("distance", ["cosine", "correlation"])
def test_rows_in_one_direction_are_at_distance_zero(distance):
    x = (np.arange(1, 31)[:, None, None] * np.array([[0.1, 0.2, 0.3], [3, 1, 1]])).reshape(-1, 3)
    assert summarise(run("dbscan", table(x), {"distance": distance, "eps": 0}, scale="none"))["model"]["sizes"] == [
        30,
        30,
    ]


def test_a_radius_is_chosen_even_when_every_point_is_core():
    assert 3 <= summarise(run("dbscan", generated("blobs"), {"min_points": 1}))["metrics"]["clusters"] < 30


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize(("share", "distance"), [(0.001, "euclidean"), (0.1, "euclidean"), (0.01, "cosine")])
def test_many_rows_in_many_dimensions(kind, share, distance):
    if distance == "euclidean" or kind in ("plain", "grid"):
        check(awkward_points(kind, np.random.default_rng(6), 2100, 12), share, 5, distance)
