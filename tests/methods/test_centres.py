"""k-medians, k-center and k-medoids, and the starts that all methods with centres share."""

from dataclasses import replace
from itertools import combinations, pairwise

import kmedoids
import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from tests.helpers import AWKWARD, CASES, awkward_points, blobs, execute, read, recipe, run, sample, table
from workbench.core.errors import Refusal, TooManyRows
from workbench.core.offers.clusters import CentreEdit
from workbench.workspace.results import summarise

GOALS = [
    ("kmedians", {}, "euclidean", np.sum),
    ("kmedians", {"distance": "manhattan"}, "cityblock", np.sum),
    ("kcenter", {}, "euclidean", np.max),
    ("kmedoids", {}, "euclidean", np.sum),
    ("kmedoids", {"update": "alternate"}, "euclidean", np.sum),
    ("kmedoids", {"update": "alternate", "distance": "manhattan"}, "cityblock", np.sum),
]


@pytest.mark.parametrize(("method", "settings", "metric", "total"), GOALS)
@pytest.mark.parametrize("kind", AWKWARD)
def test_every_step_reports_its_true_cost_and_none_raises_it(method, settings, metric, total, kind):
    x = awkward_points(kind, np.random.default_rng(1))
    steps = run(method, table(x), {"k": 6, "start": "random", **settings}, scale="none").steps
    steps = [step for step in steps if step.objective is not None]
    for step in steps:
        costs = cdist(x, step.centres, metric)[np.arange(len(x)), step.clusters()]
        assert step.objective == pytest.approx(total(costs), rel=1e-6, abs=0)
    assert all(later.objective <= earlier.objective * (1 + 1e-6) for earlier, later in pairwise(steps))
    assert not steps[-1].notes()
    assert len(set(steps[-1].clusters())) == 6


@pytest.mark.parametrize("seed", range(5))
def test_one_centre_is_the_geometric_median(seed):
    x = np.random.default_rng(seed).exponential(size=(40, 2 + seed))
    x[: 5 * seed] = x[0]  # in the end so many that the median is one of the points
    expected = minimize(lambda at: cdist(x, [at]).sum(), x.mean(axis=0), method="Powell", tol=1e-12)
    cost = run("kmedians", table(x), {"k": 1}, scale="none").steps[-1].objective
    assert expected.fun * (1 - 1e-4) <= cost <= expected.fun * (1 + 1e-9)


@pytest.mark.parametrize("kind", ["plain", "grid"])
@pytest.mark.parametrize("columns", [1, 2, 3, 8])
def test_one_centre_is_that_of_the_smallest_enclosing_ball(kind, columns):
    x = awkward_points(kind, np.random.default_rng(columns), 300, columns)
    inside = {"type": "ineq", "fun": lambda ball: ball[-1] - ((x - ball[:-1]) ** 2).sum(axis=1)}
    expected = minimize(lambda ball: ball[-1], [*x.mean(axis=0), 100], constraints=inside, tol=1e-12).fun ** 0.5
    assert run("kcenter", table(x), {"k": 1}, scale="none").steps[-1].objective == pytest.approx(expected, rel=1e-6)


def test_an_outlier_pulls_the_median_least_and_the_ball_most():
    data = table(blobs(100, centres=1)[0])
    moved, pulls = data.with_row_moved(0, {"x0": 200.0}), []
    for method in ("kmedians", "kmeans", "kcenter"):
        result = run(method, moved, {"k": 1}, scale="none")
        assert np.array_equal(result.unmoved_centres, run(method, data, {"k": 1}, scale="none").steps[-1].centres)
        pulls.append(np.linalg.norm(result.steps[-1].centres - result.unmoved_centres))
    assert pulls == [pytest.approx(0, abs=0.1), pytest.approx(2, abs=0.1), pytest.approx(100, abs=6)]


@pytest.mark.parametrize("seed", range(4))
def test_medoids_agree_with_pam_and_with_alternation_from_the_same_start(seed):
    x = blobs(150, 3, 5, 3, seed)[0]
    for update, peer in (("swap", kmedoids.pam), ("alternate", kmedoids.alternating)):
        last = run("kmedoids", table(x), {"k": 5, "start": "first", "update": update}, scale="none").steps[-1]
        assert last.objective == pytest.approx(peer(cdist(x, x), np.arange(5)).loss)


def test_no_single_swap_improves_the_medoids_of_a_larger_set():
    x = blobs(900, 2, 4, 4)[0]
    last, apart = run("kmedoids", table(x), {"k": 4}, scale="none").steps[-1], cdist(x, x)
    for staying in combinations(last.sites, 3):
        assert np.minimum(apart, apart[list(staying)].min(axis=0)).sum(axis=1).min() >= last.objective * (1 - 1e-9)


def test_medoids_on_the_roads_use_the_roads_and_not_the_map():
    result = run("kmedoids", sample("european_road_km"))
    best = min(result.problem.distances[list(three)].min(axis=0).sum() for three in combinations(range(21), 3))
    assert summarise(result)["metrics"]["cost"] == best


@pytest.mark.parametrize("method", ["kmeans", "kmedians", "kcenter", "kmedoids"])
def test_more_clusters_than_distinct_points_are_refused(method):
    with pytest.raises(Refusal, match="only 3 distinct points"):
        run(method, read(CASES / "a01_duplicates.csv"), {"k": 5}, scale="none")
    last = run(method, read(CASES / "a01_duplicates.csv"), scale="none").steps[-1]
    assert (sorted(last.centres.tolist()), last.objective) == ([[0, 1], [4, 5], [9, 2]], 0)


def test_medoids_refuse_more_rows_than_a_table_holds_and_take_a_sample():
    data = table(blobs(25_001)[0])
    with pytest.raises(TooManyRows):
        run("kmedoids", data)
    assert run("kmedoids", data, sample=500).problem.rows == 500


def test_k_means_plus_plus_draws_rows_by_their_squared_distance():
    data, settings = table([[0], [1], [3]]), {"k": 2, "candidates": 1, "restarts": 1000}
    picks = [step.centres.ravel() for step in run("kmeans", data, settings, scale="none").steps if step.line == 0][1::2]
    after_zero = [second for first, second in picks if first == 0]
    assert len(after_zero) == pytest.approx(333, abs=50)
    assert after_zero.count(3) / len(after_zero) == pytest.approx(0.9, abs=0.05)


def test_farthest_first_takes_the_row_that_it_ringed():
    steps = run("kcenter", sample("iris"), {"k": 4}).steps[:4]
    x = steps[0].goal.problem.train.x
    for before, after in pairwise(steps):
        assert after.row == before.marks().ringed[0] == cdist(x, before.centres).min(axis=1).argmax()


def test_a_start_from_ward_is_at_its_means():
    x = blobs(200, spread=4)[0]
    clusters = fcluster(linkage(x, "ward"), 3, "maxclust")
    first = run("kmeans", table(x), {"start": "ward"}, scale="none").steps[0]
    np.testing.assert_allclose(
        sorted(first.centres.tolist()), sorted(x[clusters == c].mean(0).tolist() for c in (1, 2, 3))
    )


@pytest.mark.parametrize("method", ["kmeans", "kmedoids", "mixture"])
def test_a_start_by_hand_waits_for_k_centres(method):
    waiting = recipe(method, sample("penguins"), {"start": "hand", "k": 2})
    edits = CentreEdit(0, None, (-1.0, -1.0)), CentreEdit(1, None, (1.0, 1.0))
    runs = [execute(replace(waiting, edits=edits[:count])) for count in range(3)]
    assert [each.steps[-1].awaits_centre for each in runs] == [True, True, False]
    assert set(runs[-1].steps[-1].clusters()) == {0, 1}


@pytest.mark.parametrize("method", ["kmeans", "kmedoids"])
def test_a_centre_cannot_be_added_beyond_the_distinct_points(method):
    full = recipe(method, table([[0.1]] * 3 + [[0.4]] * 3), {"k": 2}, scale="none")
    assert execute(full).steps[-1].objective == 0
    with pytest.raises(Refusal, match=r"2 distinct|medoid already"):
        execute(replace(full, edits=(CentreEdit(0, None, (0.0,)),)))


def test_a_table_larger_than_the_free_memory_is_refused_before_it_is_made(monkeypatch):
    monkeypatch.setattr("workbench.core.memory.free_bytes", lambda: 2**28)
    with pytest.raises(Refusal, match=r"needs 0.3 GiB of memory, and only 0.2 GiB is free"):
        run("kmedoids", table(np.random.default_rng(0).random((6000, 2))))
