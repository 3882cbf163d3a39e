from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from sklearn.cluster import KMeans

from tests.helpers import CASES, blobs, execute, read, run, sample, table
from workbench.core.errors import Refusal
from workbench.core.offers.clusters import CentreEdit
from workbench.workspace.results import summarise


@pytest.mark.parametrize("seed", range(6))
def test_agrees_with_scikit_learn_from_the_same_start(seed):
    x, _ = blobs(2000, 1 + 3 * seed, 6, spread=3, seed=seed)
    last = run("kmeans", table(x), {"k": 6, "start": "first"}, scale="none").steps[-1]
    expected = KMeans(6, init=x[:6], n_init=1, tol=0, max_iter=1000).fit(x)
    assert np.array_equal(last.clusters(), expected.labels_)
    np.testing.assert_allclose(last.centres, expected.cluster_centers_)
    assert last.objective == pytest.approx(expected.inertia_)


@pytest.mark.parametrize("start", ["kmeans++", "random", "farthest", "first"])
@pytest.mark.parametrize("seed", range(3))
def test_every_step_reports_its_true_distortion_and_none_raises_it(start, seed):
    x = np.random.default_rng(seed).integers(5, size=(200, 2)).astype(float)
    steps = run("kmeans", table(x), {"k": 9, "start": start}, seed, scale="none").steps
    steps = [step for step in steps if step.objective is not None]
    for step in steps:
        assert step.objective == pytest.approx(((x - step.centres[step.clusters()]) ** 2).sum())
    assert all(later.objective <= earlier.objective + 1e-9 for earlier, later in pairwise(steps))
    assert len(set(steps[-1].clusters())) == 9


def test_assigning_and_moving_are_separate_steps():
    actions = [step.action for step in run("kmeans", sample("penguins")).steps]
    assert actions == [*["Pick a centre"] * 3, *["Assign points", "Move centres"] * 6, "Assign points", "Finish"]


def test_an_emptied_cluster_is_given_a_row_and_says_so():
    steps = run("kmeans", table([[0], [0], [1], [10]]), {"k": 2, "start": "first"}, scale="none").steps
    assert "Centre 2 was left empty" in steps[3].explain().sentence
    assert steps[-1].clusters().tolist() == [0, 0, 0, 1]


def test_restarts_keep_the_lowest_distortion():
    steps = run("kmeans", sample("iris"), {"k": 6, "start": "random", "restarts": 8}).steps
    finishes = [step.objective for step in steps if step.action == "Finish"]
    assert len(finishes) == 8
    assert steps[-1].objective == min(finishes) < max(finishes)


def test_the_iteration_limit_and_the_tolerance_stop_early_and_say_so():
    data, settings = table(blobs(500, spread=9)[0]), {"k": 8, "start": "first"}
    limited = run("kmeans", data, settings | {"max_iterations": 2})
    assert "limit of 2 iterations" in summarise(limited)["notes"][0]
    levelled = run("kmeans", data, settings | {"tolerance": 0.05})
    assert len(levelled.steps) < len(run("kmeans", data, settings).steps)
    assert "tolerance" in levelled.steps[-1].explain().sentence


def test_more_clusters_than_distinct_points_are_refused():
    with pytest.raises(Refusal, match="only 3 distinct points"):
        run("kmeans", read(CASES / "a01_duplicates.csv"), {"k": 5}, scale="none")
    model = summarise(run("kmeans", read(CASES / "a01_duplicates.csv"), scale="none"))["model"]
    assert sorted(model["centres"]) == [[0, 1], [4, 5], [9, 2]]


def test_a_constant_column_scales_to_zero():
    result = run("kmeans", read(CASES / "a03_constant_column.csv"), {"k": 2})
    assert not result.problem.train.x[:, 1].any()
    assert summarise(result)["metrics"]["distortion"] == pytest.approx(0.155844156)
    np.testing.assert_allclose(sorted(summarise(result)["model"]["centres"]), [[2, 0.1], [12, 0.1]])


@pytest.mark.parametrize(
    ("edit", "numbers"),
    [
        (CentreEdit(3, 1, (2.0, -2.0)), (0, 1, 2)),
        (CentreEdit(3, None, (0.0, 0.0)), (0, 1, 2, 3)),
        (CentreEdit(3, 0, None), (1, 2)),
    ],
)
def test_an_edit_keeps_the_steps_before_it_and_goes_on_as_lloyd_would(edit, numbers):
    before = run("kmeans", sample("penguins"))
    edited = replace(before.recipe, edits=(edit,))
    resumed, replayed = execute(edited, before), execute(edited)
    assert resumed.steps[:4] == before.steps[:4]
    assert [step.explain() for step in resumed.steps] == [step.explain() for step in replayed.steps]
    assert resumed.steps[4].numbers == numbers
    expected = KMeans(len(numbers), init=resumed.steps[4].centres.copy(), n_init=1, tol=0).fit(before.problem.train.x)
    assert np.array_equal(resumed.steps[-1].clusters(), np.array(numbers)[expected.labels_])
