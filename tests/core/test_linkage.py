from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from tests.helpers import AWKWARD, CASES, awkward_points, generated, read, run, sample, table
from workbench.core.errors import Refusal, TooManyRows
from workbench.methods.clustering.linkages import LINKAGES
from workbench.workspace.results import final_step, summarise

IN_SCIPY = [name for name in LINKAGES if name != "robust"]


def merged(x, name, **more):
    return run("hierarchical", table(x), {"linkage": name, "k": 1, **more}, scale="none")


def log_of(x, name, **more):
    return merged(x, name, **more).steps[-1].log


@pytest.mark.parametrize("name", IN_SCIPY)
@pytest.mark.parametrize("kind", [kind for kind in AWKWARD if kind != "grid"])
@pytest.mark.parametrize("shape", [(2, 1), (150, 3), (1200, 2), (200, 40), (1100, 12)])
def test_merges_equal_scipy(name, kind, shape):
    x = awkward_points(kind, np.random.default_rng(2), *shape)
    log, expected = log_of(x, name), linkage(x, name)
    # Means of points a million away from the middle carry that distance's rounding.
    np.testing.assert_allclose(log.heights, expected[:, 2], rtol=1e-9, atol=1e-8 * (kind == "far groups"))
    if name != "centroid":
        k = min(5, len(x))
        assert adjusted_rand_score(log.clusters(len(x) - k), fcluster(expected, k, "maxclust")) == 1


@pytest.mark.parametrize("name", ["single", "average", "complete"])
@pytest.mark.parametrize("distance", ["manhattan", "cosine", "correlation"])
@pytest.mark.parametrize("columns", [4, 20])
def test_other_distances_equal_scipy(name, distance, columns):
    x = np.random.default_rng(3).normal(1, 1, (200, columns))
    expected = linkage(x, name, distance.replace("manhattan", "cityblock"))[:, 2]
    np.testing.assert_allclose(log_of(x, name, distance=distance).heights, expected, rtol=1e-7)


def by_definition(name, a, b):
    apart, between_means = cdist(a, b), np.linalg.norm(a.mean(axis=0) - b.mean(axis=0))
    return {
        "single": apart.min(),
        "complete": apart.max(),
        "average": apart.mean(),
        "centroid": between_means,
        "ward": np.sqrt(2 * len(a) * len(b) / (len(a) + len(b))) * between_means,
        "robust": max(np.sort(apart.min(axis=axis))[:3].max() for axis in (0, 1)),
    }[name]


@pytest.mark.parametrize("name", LINKAGES)
@pytest.mark.parametrize(("kind", "seed"), [("grid", 0), ("grid", 1), ("plain", 2)])
def test_with_ties_and_duplicates_every_merge_takes_a_closest_pair(name, kind, seed):
    x = awkward_points(kind, np.random.default_rng(seed), 24, 2)
    steps = merged(x, name, t=3).steps
    log = steps[0].log
    for merge, pair in enumerate(log.pairs):
        nodes = log.standing(merge)
        expected = [by_definition(name, x[log.members(a)], x[log.members(b)]) for a, b in combinations(nodes, 2)]
        closest = pytest.approx(min(expected), abs=1e-12)
        assert set(pair) <= set(nodes)
        assert by_definition(name, *(x[log.members(node)] for node in pair)) == closest
        assert log.heights[merge] == closest
        np.testing.assert_allclose(
            steps[0].heights_between(nodes)[np.triu_indices(len(nodes), 1)], expected, atol=1e-12
        )
        if deciding := steps[merge + 1].measured().deciding:
            assert np.linalg.norm(np.subtract(*x[list(deciding)])) == closest


def test_ward_tells_apart_rivals_that_float32_cannot():
    random = np.random.default_rng(5)
    x = random.integers(2, size=(400, 10)) + 1e-9 * random.normal(size=(400, 10))
    np.testing.assert_allclose(log_of(x, "ward").heights, linkage(x, "ward")[:, 2], rtol=1e-6)


def test_a_large_grid_has_the_total_scatter_in_its_ward_heights():
    x = np.argwhere(np.ones((60, 60))).astype(float)
    assert (log_of(x, "ward").heights ** 2).sum() / 2 == pytest.approx(((x - x.mean(axis=0)) ** 2).sum())


@pytest.mark.parametrize(("name", "kind"), [("ward", "grid"), ("centroid", "plain"), ("robust", "plain")])
def test_every_cut_gives_k_clusters_that_keep_their_numbers_despite_ties_and_inversions(name, kind):
    log = log_of(awkward_points(kind, np.random.default_rng(0), 60), name)
    assert bool(len(log.inversions)) == (name != "ward")
    coarser = np.zeros(60, int)
    for k in range(1, 61):
        clusters = log.clusters(60 - k)
        assert set(clusters) == set(range(k))
        assert np.array_equal(clusters[clusters != k - 1], coarser[clusters != k - 1])
        coarser = clusters


def test_a_chain_deeper_than_the_recursion_limit_is_arranged():
    chain = run("hierarchical", read(CASES / "a06_deep_chain.csv"), {"linkage": "single"}, scale="none")
    model = summarise(chain)["model"]
    assert (model["sizes"], model["top_heights"][-1]) == ([1, 1, 1498], 1499)
    assert sorted(chain.steps[-1].log.arrangement.rows) == list(range(1500))


@pytest.mark.parametrize("seed", range(4))
def test_robust_single_linkage_parts_the_bridged_groups_and_single_linkage_does_not(seed):
    data = generated("bridge", seed=seed)
    groups = data.column("group")
    ends = np.array(groups.cells(slice(None))) != "bridge"
    for name, agreement in (("robust", 1), ("single", 0)):
        clusters = final_step(run("hierarchical", data, {"linkage": name, "k": 2})).clusters()
        assert adjusted_rand_score(groups.values[ends], clusters[ends]) == pytest.approx(agreement, abs=0.01)


@pytest.mark.parametrize(("distance", "agreement"), [("correlation", 1), ("euclidean", 0)])
def test_correlation_groups_the_shoppers_by_taste(distance, agreement):
    result = run("hierarchical", generated("shoppers"), {"linkage": "average", "distance": distance})
    assert summarise(result)["metrics"]["adjusted_rand"] == pytest.approx(agreement, abs=0.15)


@pytest.mark.parametrize(
    ("distance", "named", "heights"),
    [
        ("cosine", "row 3,", [0.002591349, 0.012270403, 0.08530872, 0.434115073, 1.0]),
        ("correlation", "row 3 and row 6,", [0.006600732, 0.010256681, 1.0, 1.0, 1.472729971]),
    ],
)
def test_rows_without_a_direction_are_named_and_put_at_distance_one(distance, named, heights):
    settings = {"linkage": "average", "distance": distance}
    summary = summarise(run("hierarchical", read(CASES / "a07_zero_vector.csv"), settings, scale="none"))
    np.testing.assert_allclose(summary["model"]["top_heights"], heights, rtol=1e-6)
    assert any(named in note and "distance 1" in note for note in summary["notes"])


def test_gower_counts_a_number_by_its_range_and_a_mismatch_as_one():
    data, settings = sample("penguins"), {"linkage": "complete", "distance": "gower"}
    result = run("hierarchical", data, settings, features=("body_mass_g", "island", "sex"), missing="drop", sample=25)
    mass, island, sex = (
        data.column(name).values[result.problem.train.rows] for name in ("body_mass_g", "island", "sex")
    )
    expected = (np.abs(mass[:, None] - mass) / np.ptp(mass) + (island[:, None] != island) + (sex[:, None] != sex)) / 3
    np.testing.assert_allclose(result.steps[0].heights_between(np.arange(25)), expected, atol=1e-12)


def test_a_senseless_combination_is_refused():
    with pytest.raises(Refusal, match="Ward linkage needs Euclidean"):
        run("hierarchical", sample("iris"), {"linkage": "ward", "distance": "cosine"})


@pytest.mark.parametrize("name", [name for name in LINKAGES if name != "centroid"])
def test_only_linkages_that_need_a_table_have_a_row_limit(name):
    x = np.random.default_rng(0).random((25_001, 2))
    if LINKAGES[name].needs_table:
        with pytest.raises(TooManyRows, match="at most 25,000 rows"):
            merged(x, name)
    else:
        assert log_of(x, name).leaves == len(x)
