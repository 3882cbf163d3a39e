import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier

from tests.helpers import blobs, run, sample, table
from tests.methods.trees import grown
from workbench.core.errors import Refusal
from workbench.workspace.results import summarise


@pytest.mark.parametrize(("classes", "rate", "decimals"), [(2, 1, 4), (4, 1, 4), (3, 0.5, 0)])
def test_every_round_agrees_with_scikit_learn(classes, rate, decimals):
    x, y = blobs(1500, 3, classes, spread=8, seed=classes)
    result = run("adaboost", table(x.round(decimals).astype(np.float32), y), {"rounds": 25, "rate": rate})
    train, test, last = result.problem.train, result.problem.test, result.steps[-1]
    expected = AdaBoostClassifier(n_estimators=25, learning_rate=rate, random_state=0).fit(train.x, train.y)
    np.testing.assert_allclose([say for _, say in last.says()], expected.estimator_weights_)
    assert np.array_equal(last.test_predictions(), expected.predict(test.x))


def test_after_reweighting_the_last_stump_is_no_better_than_guessing():
    result = run("adaboost", sample("penguins"), {"rounds": 6}, features=("island", "sex", "bill_depth_mm"))
    train = result.problem.train
    for step in (step for step in result.steps if step.action == "Reweight"):
        assert np.average(step.tree.predict(train.x) != train.y, weights=step.weights()) == pytest.approx(2 / 3)


def test_it_stops_at_a_faultless_stump_and_refuses_a_useless_one():
    assert summarise(grown("adaboost", table([[0], [1], [2]], [0, 0, 1])))["model"] == {"stumps": 1}
    with pytest.raises(Refusal, match="better than guessing"):
        grown("adaboost", table([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]))


def test_it_runs_on_the_pixels_of_mnist_as_scikit_learn_does():
    result = run("adaboost", sample("mnist"), {"rounds": 4}, sample=3000)
    expected = AdaBoostClassifier(n_estimators=4, random_state=0).fit(result.problem.train.x, result.problem.train.y)
    np.testing.assert_allclose([say for _, say in result.steps[-1].says()], expected.estimator_weights_)
