import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from tests.helpers import CASES, generated, labels, read, run, sample, table
from workbench.core.dataset import Dataset
from workbench.data.testing import Testing
from workbench.methods.linear.landscapes import SHAPES
from workbench.workspace.results import summarise

ALL = Testing("none")


def houses(method, parameters=None, **preparation):
    return run(method, read(CASES / "a14_gradient_descent_units.csv"), parameters, testing=ALL, **preparation)


@pytest.mark.parametrize("scale", ["none", "standard", "range"])
@pytest.mark.parametrize("method", ["least-squares", "gradient-descent"])
def test_coefficients_are_scikit_learns_in_the_files_units(method, scale):
    random = np.random.default_rng(1)
    x = random.normal(2, (1, 3, 0.5), (200, 3))
    y = x @ (2, -1, 4) + random.normal(5, 1, 200)
    model = summarise(run(method, table(np.column_stack([x, y])), scale=scale, testing=ALL))["model"]
    peer = LinearRegression().fit(x, y)
    assert [*model["coefficients"], model["intercept"]] == pytest.approx([*peer.coef_, peer.intercept_], rel=1e-4)


@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_each_degree_is_numpys_polynomial(offset):
    x, y = (column.values for column in generated("curve").columns)
    steps = run(
        "least-squares", table(np.column_stack([x + offset, y])), {"degree": 9}, scale="none", testing=ALL
    ).steps
    for degree, step in enumerate(steps):
        expected = np.polynomial.Polynomial.fit(x + offset, y, degree)(x + offset)
        np.testing.assert_allclose(step.train_predictions(), expected, atol=1e-5)


def test_a_column_that_repeats_another_is_named_and_changes_no_prediction():
    x, y = (column.values for column in generated("line").columns)
    once, twice = (run("least-squares", table(np.column_stack([*xs, y]))).steps[-1] for xs in ([x], [x, 2 * x]))
    np.testing.assert_allclose(twice.test_predictions(), once.test_predictions())
    assert "follow from the others" in twice.notes()[0]


def test_standardised_descent_gives_the_slope_and_intercept_of_least_squares():
    for finished in (houses("least-squares"), houses("gradient-descent", {"rate": 0.1, "max_steps": 1000})):
        model = summarise(finished)["model"]
        assert (*model["coefficients"], model["intercept"]) == pytest.approx((0.198743368, 51.934655124), rel=1e-5)


@pytest.mark.parametrize("rate", [0.1, 1.3e-6, 1e6])
def test_too_large_a_rate_overshoots_and_stops_with_the_stable_rate_and_no_nan(rate):
    steps = houses("gradient-descent", {"rate": rate}, scale="none").steps
    assert "It overshot." in steps[1].explain().sentence
    assert "must stay below 1.289e−06" in steps[-1].explain().sentence
    assert steps[-1].report().model["diverged"]
    assert np.isfinite([step.train_predictions() for step in steps]).all()


def test_each_batch_step_is_the_textbooks_and_lowers_the_loss():
    finished = houses("gradient-descent", {"rate": 0.3, "start_weight": -5, "start_bias": 9})
    x, y, weights = (
        np.column_stack([finished.problem.train.x, np.ones(len(finished.problem.train))]),
        finished.problem.train.y,
        np.array([-5.0, 9]),
    )
    for step in finished.steps[:-1]:
        np.testing.assert_allclose(step.weights, weights)
        assert step.objective == pytest.approx(np.mean((x @ weights - y) ** 2) / 2)
        weights = weights - 0.3 * (x @ weights - y) @ x / len(y)
    assert (np.diff([step.objective for step in finished.steps[:-1]]) < 0).all()


@pytest.mark.parametrize("variant", ["batch", "mini-batch", "stochastic"])
def test_every_variants_defaults_reach_least_squares(variant):
    exact, model = (
        summarise(each)["model"]
        for each in (
            run("least-squares", sample("cars")),
            run("gradient-descent", sample("cars"), {"variant": variant}),
        )
    )
    assert model["converged"]
    assert model["coefficients"] == pytest.approx(exact["coefficients"], rel=0.005)


@pytest.mark.parametrize("name", SHAPES)
def test_a_landscapes_slope_is_its_heights_and_the_start_decides_the_end(name):
    height, tiny = SHAPES[name].height, 1e-6
    for x, y in np.random.default_rng(0).uniform(-2, 2, (5, 2)):
        rises = height(x + tiny, y) - height(x - tiny, y), height(x, y + tiny) - height(x, y - tiny)
        assert SHAPES[name].slope(x, y) == pytest.approx(np.divide(rises, 2 * tiny), abs=1e-6)
    ends = [run("landscape", sample("iris"), {"shape": name, "x": x}).steps[-1] for x in (-2.2, 2.2)]
    assert abs(ends[0].path()[-1][0] - ends[1].path()[-1][0]) > 1
    assert all(np.abs(end.gradient()).max() < 0.01 for end in ends)


def test_a_category_never_trained_on_keeps_the_intercept():
    x = np.arange(30.0) % 7
    data = Dataset(
        "d", (*table(np.column_stack([x, 1000 + x])).columns, labels("c", [*"rgb" * 9, *"zzz"])), own_test_rows=3
    )
    np.testing.assert_allclose(
        run("gradient-descent", data, target="x1").steps[-1].test_predictions(), 1000 + x[-3:], atol=0.01
    )


def test_a_mini_batch_has_its_size():
    steps = run("gradient-descent", sample("cars"), {"variant": "mini-batch", "batch_size": 20}).steps
    assert {len(step.batch()) for step in steps[1:-1]} == {20}


def test_what_cannot_be_trusted_is_noted():
    years = np.arange(1990.0, 2025)
    steps = run("least-squares", table(np.column_stack([years, np.sin(years / 5)])), {"degree": 8}).steps
    assert not steps[3].notes()
    assert "cancel" in steps[-1].notes()[0]
    assert "diverged" in run("landscape", sample("iris"), {"rate": 0.05}).steps[-1].notes()[0]
