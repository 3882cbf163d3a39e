from itertools import combinations

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from tests.helpers import CASES, blobs, labels, read, run, sample, table
from workbench.core.dataset import Column, Dataset, Kind
from workbench.data.testing import Testing
from workbench.workspace.results import summarise

NO_TEST = Testing("none")


def grown(data, parameters=None, **preparation):
    return run("cart", data, parameters, testing=NO_TEST, **preparation)


def weighted_impurity(y, criterion):
    shares = np.unique(y, return_counts=True)[1] / len(y)
    return len(y) * (1 - shares @ shares if criterion == "gini" else -shares @ np.log2(shares))


def all_splits(values, coded):
    distinct = np.unique(values)
    if coded:
        return [np.isin(values, part) for size in range(1, len(distinct)) for part in combinations(distinct, size)]
    return [values <= value for value in distinct[:-1]]


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("classes", [2, 3, 6])
@pytest.mark.parametrize("seed", range(3))
def test_every_split_is_the_best_of_all_and_ties_go_to_the_leftmost_column(criterion, classes, seed):
    random = np.random.default_rng(seed)
    columns = (
        Column("few", Kind.NUMERIC, random.integers(4, size=120).astype(float)),
        labels("kind", random.integers(6, size=120)),
        Column("many", Kind.NUMERIC, random.normal(size=120).round(seed)),
        labels("y", random.integers(classes, size=120)),
    )
    result = grown(Dataset("mixed", columns), {"criterion": criterion})
    step, x, y = result.steps[-1], result.problem.train.x, result.problem.train.y
    tree, leaves = step.tree, step.nodes_reached()[0]
    for node in range(len(tree.yes)):
        rows = tree.below(node)[leaves]
        assert np.array_equal(tree.counts[node], np.bincount(y[rows], minlength=classes))

        def cost(yes, here=y[rows]):
            return weighted_impurity(here[yes], criterion) + weighted_impurity(here[~yes], criterion)

        best = np.array([min(map(cost, all_splits(x[rows, at], at == 1)), default=np.inf) for at in range(3)])
        if tree.yes[node] < 0:
            assert len(set(y[rows])) == 1 or np.isinf(best).all()
        else:
            assert cost(tree.below(tree.yes[node])[leaves[rows]]) == pytest.approx(best.min(), abs=1e-9)
            assert tree.features[node] == np.argmax(best < best.min() + 1e-9)


def test_many_categories_and_two_classes_get_the_best_subset():
    random = np.random.default_rng(0)
    kinds, y = random.integers(12, size=300), random.integers(2, size=300)
    yes = (
        grown(Dataset("d", (labels("kind", kinds), labels("y", y))), {"max_depth": 1}).steps[-1].nodes_reached()[0] == 1
    )
    costs = [
        weighted_impurity(y[s], "gini") + weighted_impurity(y[~s], "gini") for s in (yes, *all_splits(kinds, True))
    ]
    assert costs[0] == pytest.approx(min(costs))


def test_hundreds_of_categories_and_several_classes_are_told_apart():
    kinds = np.arange(3000) % 600
    assert summarise(grown(Dataset("d", (labels("kind", kinds), labels("y", kinds % 3)))))["model"]["leaves"] == 3


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_scikit_learn(criterion, seed):
    x, y = blobs(4000, 5, 4, spread=9, seed=seed)
    result = run("cart", table(x.astype(np.float32), y), {"criterion": criterion, "max_depth": 3})
    train, test = result.problem.train, result.problem.test
    expected = DecisionTreeClassifier(criterion=criterion, max_depth=3, random_state=0).fit(train.x, train.y)
    assert np.array_equal(result.steps[-1].test_predictions(), expected.predict(test.x))


def test_each_step_predicts_as_the_tree_so_far():
    steps = grown(sample("iris")).steps
    truth = steps[0].setup.problem.train.y
    assert [int((step.train_predictions() == truth).sum()) for step in steps[:3]] == [50, 100, 144]


def test_neighbouring_floats_still_split_and_print_apart():
    result = grown(table([[1.0], [np.nextafter(1, 2)], [1.7e9 + 0.25], [1.7e9 + 0.5]], [0, 1, 0, 1]))
    assert summarise(result)["metrics"]["train_accuracy"] == 1
    assert any("≤ 1,700,000,000.4" in step.explain().sentence for step in result.steps)


def test_a_chain_deeper_than_the_recursion_limit():
    summary = summarise(grown(read(CASES / "a06_deep_chain.csv")))
    assert (summary["model"]["depth"], summary["model"]["leaves"], summary["metrics"]["train_accuracy"]) == (
        1499,
        1500,
        1,
    )


def test_an_unseen_category_joins_the_larger_side():
    result = grown(read(CASES / "a09_unseen_category.csv"))
    tree = result.steps[-1].tree
    assert result.problem.classes[tree.majority[tree.leaves_of(np.array([[99.0]]))[0]]] == "yes"


def test_a_tie_is_named():
    sentence = grown(read(CASES / "a12_tied_splits.csv")).steps[1].explain().sentence
    assert sentence.startswith("“first ≤ 5”")
    assert "second ties" in sentence


def test_numbers_as_classes_keep_their_numeric_order():
    result = grown(read(CASES / "a15_many_classes.csv"), target="room")
    assert list(result.problem.classes) == ["3", "5", "10", "11", "20", "21", "35", "40", "41", "77", "90", "100"]
    tree = result.steps[-1].tree
    assert result.problem.classes[tree.majority[tree.leaves_of(np.array([[95.2]]))[0]]] == "77"


def test_cross_validation_equals_scikit_learn_on_the_same_folds():
    x, y = blobs(60, 1, 2, spread=6)
    result = run("cart", table(x.astype(np.float32), y), testing=Testing("loo"))
    others = ~np.eye(60, dtype=bool)
    expected = [DecisionTreeClassifier().fit(x[rest], y[rest]).predict(x[~rest])[0] for rest in others]
    assert result.validated.tolist() == expected
