import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.helpers import CASES, blobs, labels, read, run, sample, table
from tests.methods.trees import all_splits, grown, mixed_data, weighted_impurity
from workbench.core.dataset import Dataset
from workbench.data.testing import Testing
from workbench.workspace.results import summarise


@pytest.mark.parametrize(
    ("criterion", "classes"),
    [("gini", 2), ("gini", 6), ("entropy", 2), ("entropy", 3), ("sqrt-gini", 2), ("sqrt-gini", 3), ("variance", 0)],
)
@pytest.mark.parametrize(("seed", "categories", "least"), [(0, "subsets", 1), (1, "one", 1), (2, "subsets", 7)])
def test_every_split_is_the_best_of_all_and_ties_go_to_the_leftmost_column(criterion, classes, seed, categories, least):
    settings = {"criterion": criterion, "categories": categories, "min_leaf": least}
    result = grown("cart", mixed_data(seed, classes), settings, target="y")
    tree, x, y = result.steps[-1].tree, result.problem.train.x, result.problem.train.y
    for node in range(len(tree)):
        rows = tree.reaching(node, x).rows
        assert tree.sizes[node] == len(rows)

        def cost(yes, here=y[rows]):
            is_allowed = least <= yes.sum() <= len(yes) - least
            return sum(weighted_impurity(here[side], criterion) for side in (yes, ~yes)) if is_allowed else np.inf

        splits = (all_splits(x[rows, at], (at == 1) * (1 if categories == "one" else 9)) for at in range(3))
        best = np.array([min(map(cost, each), default=np.inf) for each in splits])
        if tree.is_leaf[node]:
            assert len(set(y[rows])) == 1 or np.isinf(best).all()
        else:
            assert cost(np.isin(rows, tree.reaching(tree.first[node], x).rows)) == pytest.approx(best.min(), abs=1e-7)
            assert tree.questions.features[tree.asks[node]] == np.argmax(best < best.min() + 1e-7)


def test_many_categories_and_two_classes_get_the_best_subset():
    random = np.random.default_rng(0)
    kinds, y = random.integers(12, size=300), random.integers(2, size=300)
    result = grown("cart", Dataset("d", (labels("kind", kinds), labels("y", y))), {"max_depth": 1})
    yes = np.isin(np.arange(300), result.steps[-1].tree.reaching(1, result.problem.train.x).rows)
    costs = [weighted_impurity(y[s], "gini") + weighted_impurity(y[~s], "gini") for s in (yes, *all_splits(kinds, 6))]
    assert costs[0] == pytest.approx(min(costs))


@pytest.mark.parametrize(
    "settings",
    [
        ({"max_depth": 3}, {"max_depth": 3}),
        ({"criterion": "entropy", "min_leaf": 150}, {"criterion": "entropy", "min_samples_leaf": 150}),
        ({"min_split": 900}, {"min_samples_split": 900}),
        ({"pruning": "cost-complexity", "alpha": 0.004}, {"ccp_alpha": 0.004}),
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_classes_agree_with_scikit_learn(settings, seed):
    x, y = blobs(4000, 5, 4, spread=9, seed=seed)
    result = run("cart", table(x.astype(np.float32), y), settings[0])
    train, test = result.problem.train, result.problem.test
    expected = DecisionTreeClassifier(**settings[1], random_state=0).fit(train.x, train.y)
    assert np.array_equal(result.steps[-1].test_predictions(), expected.predict(test.x))
    assert result.steps[-1].size == expected.get_n_leaves()


@pytest.mark.parametrize(
    "settings",
    [({"max_depth": 4}, {"max_depth": 4}), ({"pruning": "cost-complexity", "alpha": 0.02}, {"ccp_alpha": 0.02})],
)
def test_amounts_agree_with_scikit_learn(settings):
    x = np.random.default_rng(0).normal(size=(1500, 4)).astype(np.float32)
    x[:, 3] = np.sin(2 * x[:, 0]) + x[:, 1] + x[:, 3] / 3
    result = run("cart", table(x), settings[0])
    train, test = result.problem.train, result.problem.test
    expected = DecisionTreeRegressor(**settings[1], random_state=0).fit(train.x, train.y)
    np.testing.assert_allclose(result.steps[-1].test_predictions(), expected.predict(test.x))
    metrics = summarise(result)["metrics"]
    assert metrics["r2"] == pytest.approx(expected.score(test.x, test.y))
    assert metrics["baseline_mse"] == pytest.approx(np.mean((test.y - train.y.mean()) ** 2))


def test_a_cross_validated_alpha_undoes_overfitting():
    data = table(*blobs(1200, 2, 2, spread=7))
    whole, pruned = (summarise(run("cart", data, {"pruning": pruning})) for pruning in ("none", "cost-complexity"))
    assert pruned["model"]["leaves"] < whole["model"]["leaves"] / 5
    assert pruned["metrics"]["accuracy"] > whole["metrics"]["accuracy"] + 0.03


def test_each_step_predicts_as_the_tree_so_far():
    result = grown("cart", sample("iris"))
    assert [int((step.train_predictions() == result.problem.train.y).sum()) for step in result.steps[:3]] == [
        50,
        100,
        144,
    ]


def test_neighbouring_floats_still_split_and_print_apart():
    result = grown("cart", table([[1.0], [np.nextafter(1, 2)], [1.7e9 + 0.25], [1.7e9 + 0.5]], [0, 1, 0, 1]))
    assert summarise(result)["metrics"]["train_accuracy"] == 1
    assert any("≤ 1,700,000,000.4" in step.explain().sentence for step in result.steps)


@pytest.mark.parametrize("pruning", ["none", "cost-complexity", "least-decrease"])
def test_a_chain_deeper_than_the_recursion_limit(pruning):
    settings = {"pruning": pruning, "alpha": 0, "least_decrease": 0}
    summary = summarise(grown("cart", read(CASES / "a06_deep_chain.csv"), settings))
    assert (summary["model"]["depth"], summary["model"]["leaves"]) == (1499, 1500)
    assert summary["metrics"]["train_accuracy"] == 1


def test_a_tie_is_named_and_broken_by_the_column():
    steps = grown("cart", read(CASES / "a12_tied_splits.csv")).steps
    assert steps[1].explain().sentence.startswith("“first ≤ 5”")
    assert "second ties" in steps[1].explain().sentence
    inquiry = steps[1].inquire(0)
    assert (inquiry.is_best, inquiry.candidates.thresholds.tolist()) == ([True, True], [5, 50])
    assert inquiry.candidates.gains.tolist() == [0.5, 0.5]


def test_numbers_as_classes_keep_their_numeric_order():
    result = grown("cart", read(CASES / "a15_many_classes.csv"), target="room")
    assert list(result.problem.classes) == ["3", "5", "10", "11", "20", "21", "35", "40", "41", "77", "90", "100"]
    assert result.problem.classes[result.steps[-1].predict(np.array([[95.2]]))[0]] == "77"


def test_cross_validation_equals_scikit_learn_on_the_same_folds():
    x, y = blobs(60, 1, 2, spread=6)
    result = run("cart", table(x.astype(np.float32), y), testing=Testing("loo"))
    others = ~np.eye(60, dtype=bool)
    expected = [DecisionTreeClassifier().fit(x[rest], y[rest]).predict(x[~rest])[0] for rest in others]
    assert result.validation.predicted.tolist() == expected
