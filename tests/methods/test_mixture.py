from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from tests.helpers import AWKWARD, CASES, awkward_points, blobs, execute, read, run, sample, table
from workbench.core.offers.clusters import CentreEdit
from workbench.workspace.results import summarise

SHAPES = {"full": "full", "diagonal": "diag", "spherical": "spherical"}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("columns", "offset"), [(1, 0), (2, 1.7e9), (6, 0)])
def test_every_iteration_agrees_with_scikit_learn_from_the_same_start(shape, columns, offset):
    x = np.round(blobs(600, columns, 3, 3, seed=columns)[0] * np.arange(1, columns + 1) * 1024) / 1024
    settings = {"covariance": shape, "max_iterations": 6, "tolerance": 0}
    steps = run("mixture", table(x + offset), settings, scale="none").steps
    first, last = next(step for step in steps if step.action == "Give shapes"), steps[-1]
    covariances = first.marks().bells.covariances_along(np.eye(columns))
    precisions = {
        "full": np.linalg.inv(covariances),
        "diagonal": 1 / np.einsum("kii->ki", covariances),
        "spherical": 1 / covariances[:, 0, 0],
    }[shape]
    start = {
        "weights_init": first.gaussians.weights,
        "means_init": first.centres - offset,
        "precisions_init": precisions,
    }
    expected = GaussianMixture(3, covariance_type=SHAPES[shape], reg_covar=0, max_iter=6, tol=0, **start).fit(x)
    np.testing.assert_allclose(last.centres - offset, expected.means_, atol=1e-4)
    np.testing.assert_allclose(last.marks().bells.shares(np.arange(600)), expected.predict_proba(x), atol=1e-5)
    assert last.objective == pytest.approx(expected.score(x) * 600)
    assert last.report().metrics["bic"] == pytest.approx(expected.bic(x))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("kind", AWKWARD)
def test_no_step_lowers_the_likelihood(shape, kind):
    settings = {"k": 5, "covariance": shape, "start": "random", "max_iterations": 60}
    steps = run("mixture", table(awkward_points(kind, np.random.default_rng(4))), settings, scale="none").steps
    values = [step.objective for step in steps if step.objective is not None]
    assert np.isfinite(values).all()
    assert all(later >= earlier - 1e-7 * abs(earlier) - 1e-5 for earlier, later in pairwise(values))


def test_a_singular_covariance_is_regularised_and_says_so():
    summary = summarise(run("mixture", read(CASES / "a04_singular_covariance.csv"), {"k": 2}, scale="none"))
    np.testing.assert_allclose(sorted(summary["model"]["means"]), [[1208000, 14496000], [5200000, 62400000]])
    np.testing.assert_allclose(summary["model"]["weights"], 0.5)
    assert np.isfinite(summary["metrics"]["log_likelihood"])
    assert any("regularised" in note for note in summary["notes"])


def test_the_floor_follows_the_unit_of_the_data():
    x = np.concatenate([np.zeros((20, 2)), blobs(80, centres=1)[0]])
    small, large = (run("mixture", table(x * unit), {"k": 2}, scale="none").steps[-1] for unit in (1e-9, 1e9))
    assert len(small.gaussians.collapsed) == 1
    assert np.array_equal(small.clusters(), large.clusters())
    assert small.objective - large.objective == pytest.approx(x.size * np.log(1e18))


def test_a_mean_added_far_from_the_rows_still_wins_some():
    first = run("mixture", sample("iris"))
    edit = CentreEdit(len(first.steps) - 1, None, (-2.0, 2.0))
    assert execute(replace(first.recipe, edits=(edit,))).steps[-1].gaussians.weights.min() > 1 / 300
