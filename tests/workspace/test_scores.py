from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support

from tests.helpers import blobs, recipe, run, sample, table
from workbench.core.errors import Refusal
from workbench.core.metrics import Confusion
from workbench.core.progress import Progress
from workbench.data.testing import Testing
from workbench.workspace.result_rows import result_columns
from workbench.workspace.results import summarise
from workbench.workspace.score_sweep import ScoreSweep, numeric_ranges


def test_precision_and_recall_equal_scikit_learn_and_are_undefined_where_they_are():
    random = np.random.default_rng(0)
    truth, predicted = random.choice([0, 1, 2], 200), random.choice([0, 1, 3], 200)
    confusion = Confusion.of(truth, predicted, 4)
    precision, recall, f1, _ = precision_recall_fscore_support(truth, predicted, average=None, zero_division=np.nan)
    np.testing.assert_allclose([confusion.precision, confusion.recall], [precision, recall])
    np.testing.assert_allclose(confusion.f1, [*f1[:2], np.nan, np.nan])


def test_cross_validation_gives_the_spread_of_its_folds():
    result = run("cart", sample("penguins"), testing=Testing("folds", folds=5))
    right = result.validation.predicted == result.problem.train.y
    metrics = summarise(result)["metrics"]
    assert metrics["accuracy_deviation"] == pytest.approx(
        np.std([right[result.validation.folds == n].mean() for n in range(5)], ddof=1)
    )
    assert metrics["baseline_accuracy"] == 152 / 344


def swept(data):
    sweep = ScoreSweep(recipe("cart", data), "max_depth", 1, 12)
    sweep.execute(Progress())
    return sweep


def test_a_sweep_shows_overfitting_and_never_looks_at_the_test_rows():
    x, y = blobs(600, 2, 2, spread=7)
    sweep = swept(table(x, y))
    assert [trial.value for trial in sweep.trials] == list(range(1, 13))
    assert (np.diff([trial.train for trial in sweep.trials]) >= 0).all()
    assert sweep.suggestion < 6
    x[run("cart", table(x, y)).problem.test.rows] = 0
    assert swept(table(x, y)).trials == sweep.trials


def test_a_cross_validated_mean_is_no_worse_than_its_baseline():
    metrics = summarise(run("cart", table([[1, 1.5], [1, 2.5], [1, 7.5], [1, 9.5]]), testing=Testing("loo")))["metrics"]
    assert metrics["mse"] == pytest.approx(metrics["baseline_mse"])


def with_blank_copies(data, target, rows):
    """The rows once more at the end, without their target."""

    def longer(column):
        blank = np.full(len(rows), -1 if column.coded else np.nan, column.values.dtype)
        return replace(column, values=np.append(column.values, blank if column.name == target else column.values[rows]))

    return replace(data, columns=tuple(map(longer, data.columns)))


PREDICTORS = ["id3", "c45", "cart", "chaid", "adaboost", "knn", "balloon", "lmnn", "class-means", "perceptron"]


@pytest.mark.parametrize(
    ("method", "name"),
    [
        *((method, "penguins") for method in (*PREDICTORS, "kernel-perceptron")),
        *((method, "novels") for method in ("knn", "perceptron", "kernel-perceptron")),
        *((method, "cars") for method in ("least-squares", "gradient-descent")),
    ],
)
def test_a_row_with_no_target_is_predicted_as_a_test_row_would_be_and_changes_nothing(method, name):
    plain = run(method, sample(name))
    tested = plain.problem.test.rows
    longer = run(method, with_blank_copies(sample(name), plain.problem.target, tested))
    predicted = result_columns(longer, longer.steps[-1], True)[0].values
    np.testing.assert_allclose(predicted[-len(tested) :], plain.steps[-1].test_predictions())
    assert summarise(longer)["metrics"] == summarise(plain)["metrics"]
    assert f"still predicts {len(tested)} of them" in " ".join(longer.problem.notes)


def test_a_setting_that_texts_make_idle_is_neither_swept_nor_passed_over_in_silence():
    assert "gamma" in numeric_ranges(recipe("kernel-perceptron", sample("iris")))
    assert "gamma" not in numeric_ranges(recipe("kernel-perceptron", sample("novels")))
    notes = summarise(run("kernel", sample("novels"), {"gamma": 2}))["notes"]
    assert "gamma has an effect only with kernel=rbf." in notes


def test_a_target_that_is_blank_throughout_is_named():
    data = table(np.arange(12).reshape(6, 2), list("aabbab"))
    blank = replace(data, columns=(*data.columns[:2], replace(data.columns[2], values=np.full(6, -1, np.int32))))
    with pytest.raises(Refusal, match="“y” is blank in every row"):
        run("knn", blank, target="y")


def test_knn_names_a_row_that_has_no_cosine():
    x, y = blobs(20)
    x[0] = 0
    result = run("knn", table(x, y), {"distance": "cosine"}, scale="none", testing=Testing("none"))
    assert "undefined for row 1," in result.steps[-1].notes()[0]
