"""ID3, C4.5 and CHAID, and what all four learners share."""

import re
import shutil
import subprocess
from itertools import pairwise, product
from xml.etree import ElementTree

import CHAID
import numpy as np
import pytest
from scipy.stats import chi2, chi2_contingency

from tests.helpers import CASES, WEKA_EXAMPLES, blobs, labels, read, run, sample, table
from tests.methods.trees import grown, mixed_data
from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.trees.chi_square import bonferroni, log_p
from workbench.core.trees.wording import leaves_in_order, rule
from workbench.core.trees.working import by_chi_square, by_impurity
from workbench.data.binning import Binning
from workbench.data.testing import Testing
from workbench.data.typed_row import encode_typed
from workbench.workspace.dot import dot_lines
from workbench.workspace.results import summarise

LEARNERS = ["id3", "c45", "cart", "chaid"]
WEKA_JAR = "/usr/share/java/weka.jar"
needs_weka = pytest.mark.skipif(not WEKA_EXAMPLES.is_dir(), reason="Debian's weka package is not installed")


def results(lines):
    return [line.result for line in lines]


def test_play_tennis_reads_as_in_the_textbook():
    result = run("id3", sample("play_tennis"))
    inquiry = result.steps[1].inquire(0)
    names = [result.problem.features[at].name for at in inquiry.candidates.features]
    gains = dict(zip(names, inquiry.candidates.gains.round(3).tolist(), strict=True))
    assert list(gains.items()) == [("outlook", 0.247), ("humidity", 0.152), ("wind", 0.048), ("temperature", 0.029)]
    worked = by_impurity(inquiry.divide(0), inquiry.training.rules, True)
    assert results(worked) == ["0.940 bits", "0.694 bits", "0.247 bits", "1.577 bits", "0.156"]
    tree = result.steps[-1].tree
    assert rule(tree, leaves_in_order(tree)[1], result.problem) == (
        "If outlook is rain and wind is strong",
        "play = no",
    )


def test_sex_against_survival_on_the_titanic():
    counts = run("chaid", sample("titanic")).steps[1].inquire(0).divide(0).tallies
    assert results(by_chi_square(counts, 2, False))[:3] == ["456.87", "1", "2.3e−101"]


def j48(path, *options):
    """Its leaves in order, as class and weight."""
    command = ["java", "-cp", WEKA_JAR, "weka.classifiers.trees.J48", "-t", path, "-no-cv", *options]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [(name, float(size)) for name, size in re.findall(r": (.*) \(([\d.]+)(?:/[\d.]+)?\)$", printed, re.M)]


def assert_same_leaves(result, expected):
    tree, classes = result.steps[-1].tree, result.problem.classes
    leaves = leaves_in_order(tree)
    assert [classes[tree.answers[leaf]] for leaf in leaves] == [name for name, _ in expected]
    np.testing.assert_allclose(tree.sizes[leaves], [size for _, size in expected], atol=0.0051)


@needs_weka
@pytest.mark.parametrize("name", ["soybean", "glass", "credit-g", "labor", "ionosphere", "breast-cancer", "vote"])
def test_c45_gives_the_leaves_of_j48(name):
    data = read(WEKA_EXAMPLES / f"{name}.arff")
    assert_same_leaves(grown("c45", data, target=data.columns[-1].name), j48(WEKA_EXAMPLES / f"{name}.arff"))


@needs_weka
@pytest.mark.parametrize("seed", range(3))
def test_c45_gives_the_leaves_of_j48_on_noisy_data_with_gaps(seed, tmp_path):
    x, y = blobs(700, 5, 3, 6, seed)
    cells = np.column_stack([x[:, :3].round(seed).astype(str), (x[:, 3:] // 4 % 4).astype(int), y]).astype(str)
    cells[:, :5][np.random.default_rng(seed).random((700, 5)) < 0.12] = "?"
    kinds = ["numeric"] * 3 + ["{0,1,2,3}"] * 2 + ["{0,1,2}"]
    header = "@relation r\n" + "".join(f"@attribute a{at} {kind}\n" for at, kind in enumerate(kinds)) + "@data"
    np.savetxt(tmp_path / "r.arff", cells, "%s", ",", header=header, comments="")
    settings = {"confidence": 0.1 + 0.15 * seed, "min_leaf": 3 - seed}
    expected = j48(tmp_path / "r.arff", "-C", str(settings["confidence"]), "-M", str(settings["min_leaf"]))
    assert_same_leaves(grown("c45", read(tmp_path / "r.arff"), settings, target="a5"), expected)


def test_c45_tells_apart_values_that_differ_only_in_their_last_digits():
    x, y = 1 + np.arange(40)[:, None] * 1e-13, np.arange(40) // 20
    assert summarise(grown("c45", table(x, y)))["metrics"]["train_accuracy"] == 1


@pytest.mark.parametrize("is_ordered", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_chaid_merges_as_an_independent_implementation_does(seed, is_ordered):
    random, classes = np.random.default_rng(seed), 2 + seed % 3
    kinds = np.arange(1400) % 7
    y = (random.random((1400, 1)) > np.cumsum(random.dirichlet(np.full(classes, 6), 7), axis=1)[kinds]).sum(axis=1)
    column = Column("kind", Kind.NUMERIC, kinds * 1.0) if is_ordered else labels("kind", kinds)
    data, settings = Dataset("d", (column, labels("y", y))), {"max_depth": 1}
    tree = grown("chaid", data, settings, binning=Binning("frequency", 7)).steps[-1].tree
    kind = ["ordinal" if is_ordered else "nominal"]
    expected = CHAID.Tree.from_numpy(kinds[:, None], y, max_depth=1, variable_types=kind).get_node(0).split
    categories, branches = tree.questions.categories(0)
    groups = [categories[branches == branch].tolist() for branch in range(tree.questions.arities[0])]
    assert groups == sorted(sorted(map(int, group)) for group in expected.split_map)
    assert np.exp(-tree.questions.merits[0]) == pytest.approx(
        expected.p * bonferroni(7, len(groups), is_ordered), rel=1e-9, abs=0
    )


def test_chaid_splits_every_node_on_its_lowest_adjusted_p():
    result = grown("chaid", sample("penguins"), features=("island", "sex", "body_mass_g", "bill_depth_mm"))
    last = result.steps[-1]
    for node in np.flatnonzero(~last.tree.is_leaf):
        inquiry, adjusted = last.inquire(node), []
        for at, feature in enumerate(inquiry.candidates.features):
            counts, present = inquiry.divide(at).tallies, len(set(inquiry.values(feature)))
            ways = bonferroni(present, len(counts), bool(result.problem.features[feature].edges))
            adjusted.append(ways * chi2_contingency(counts[:, counts.any(axis=0)], correction=False).pvalue)
        assert np.exp(-last.tree.questions.merits[last.tree.asks[node]]) == pytest.approx(
            min(adjusted), rel=1e-9, abs=0
        )
        assert min(adjusted) <= 0.05


@pytest.mark.parametrize("groups", range(1, 6))
def test_bonferronis_factor_counts_the_groupings(groups):
    groupings = {
        tuple(each.index(n) for n in each) for each in product(range(groups), repeat=5) if len(set(each)) == groups
    }
    assert bonferroni(5, groups, False) == len(groupings)
    assert bonferroni(5, groups, True) == sum(list(each) == sorted(each) for each in groupings)


def test_a_p_too_small_for_a_float_still_has_a_log():
    np.testing.assert_allclose(log_p(np.array([30.0, 5000]), np.array([3, 2])), [chi2.logsf(30, 3), -2500])
    assert log_p(np.array([1500.0]), np.array([40]))[0] == pytest.approx(chi2.logsf(1500, 40))


@pytest.mark.parametrize("method", LEARNERS)
def test_an_unseen_category_gets_the_commoner_class(method):
    result = grown(method, read(CASES / "a09_unseen_category.csv"))
    peat = encode_typed(result.problem, {"soil": "peat"}, False).x
    assert result.problem.classes[result.steps[-1].predict(peat[None])[0]] == "yes"
    assert len(result.steps[-1].tree) > 1


@pytest.mark.parametrize("method", LEARNERS)
def test_hundreds_of_categories_are_told_apart(method):
    kinds = np.arange(3000) % 300
    summary = summarise(grown(method, Dataset("d", (labels("kind", kinds), labels("y", kinds % 3)))))
    assert (summary["model"]["leaves"], summary["metrics"]["train_accuracy"]) == (
        300 if method in ("id3", "c45") else 3,
        1,
    )


@pytest.mark.parametrize(("method", "more"), [("c45", {}), ("cart", {"criterion": "gain-ratio"}), ("id3", {})])
def test_asking_why_gives_the_winner_and_the_score_that_growing_found(method, more):
    features = ("island", "bill_length_mm", "bill_depth_mm", "sex")
    last = grown(method, sample("penguins"), {"pruning": "none", **more}, features=features).steps[-1]
    tree, questions = last.tree, last.tree.questions
    for node in np.flatnonzero(~tree.is_leaf):
        inquiry, asked = last.inquire(node), tree.asks[node]
        assert inquiry.candidates.features[0] == questions.features[asked]
        np.testing.assert_array_equal(inquiry.candidates.thresholds[0], questions.thresholds[asked])
        worked = results(by_impurity(inquiry.divide(0), tree.rules, True))
        assert float(worked[2].split()[0]) == pytest.approx(questions.gains[asked], abs=6e-4)
        assert float(worked[4]) == pytest.approx(questions.gains[asked] / questions.split_bits[asked], abs=6e-4)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"max_depth": 1}, "depth limit of 1"),
        ({"min_split": 60}, "needs 60 rows"),
        ({"min_gain": 0.1}, "gains less than 0.1"),
        ({"pruning": "least-decrease"}, "pruned"),
    ],
)
def test_a_leaf_says_why_it_stopped(settings, reason):
    last = grown("cart", sample("iris"), settings).steps[-1]
    reasons = {last.why_leaf(leaf) for leaf in last.tree.ids[last.tree.is_leaf]}
    assert any(reason in each for each in reasons)
    assert any("one class" in each for each in reasons)


@pytest.mark.parametrize(("method", "classes"), [("id3", 3), ("cart", 2), ("cart", 0)])
def test_reduced_error_pruning_never_raises_the_validation_error_and_never_sees_the_test_rows(method, classes):
    data = mixed_data(2, classes, 400)
    result = run(method, data, {"pruning": "reduced-error"}, target="y")
    train, steps = result.problem.train, [step for step in result.steps if step.action in ("Stop growing", "Prune")]
    grown_on = steps[0].setup.training

    def loss(step, x, y):
        return np.sum(step.predict(x) != y if classes else (step.predict(x) - y) ** 2)

    errors = [loss(step, train.x, train.y) - loss(step, grown_on.x, grown_on.y) for step in steps]
    assert (len(grown_on.y), len(train)) == (201, 300)
    assert len(errors) > 5
    assert all(later <= earlier + 1e-3 for earlier, later in pairwise(errors))
    x = data.columns[2].values.copy()
    x[result.problem.test.rows] = 0
    changed = Dataset("mixed", (*data.columns[:2], Column("many", Kind.NUMERIC, x), data.columns[3]))
    again = run(method, changed, {"pruning": "reduced-error"}, target="y")
    assert np.array_equal(again.steps[-1].train_predictions(), result.steps[-1].train_predictions())


def test_least_decrease_keeps_a_useless_split_that_leads_to_good_ones():
    x = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (10, 1))
    assert grown("cart", table(x, x.sum(axis=1) % 2), {"pruning": "least-decrease"}).steps[-1].size == 4


@pytest.mark.parametrize("preparation", [{}, {"scale": "standard", "one_hot": True}, {"binning": Binning("width", 4)}])
@pytest.mark.parametrize("method", ["cart", "c45"])
def test_a_typed_row_is_prepared_as_a_row_of_the_data_is(method, preparation):
    data, features = sample("penguins"), ("island", "bill_length_mm", "sex")
    problem = run(method, data, features=features, **preparation).problem
    for row, x in zip(problem.train.rows[:12], problem.train.x, strict=False):
        typed = {name: data.column(name).cell(row).upper() for name in features}
        np.testing.assert_allclose(encode_typed(problem, typed, method == "c45").x, x, atol=1e-12)


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_any_names_as_they_are():
    names = ["a<b", '"x"', "größe", "back\\", r"\N\l", "&amp;", "{a|b}", "->"]
    kinds = np.array(names * 4)
    result = run("id3", Dataset("d", (labels('<i>"', kinds), labels("y", kinds))), target="y", testing=Testing("none"))
    source = "".join(dot_lines(result.steps[-1].tree, result.problem))
    drawn = subprocess.run(["dot", "-Tsvg"], input=source.encode(), capture_output=True, check=True)
    assert not drawn.stderr
    assert {*names, '<i>"'} <= {text.text for text in ElementTree.fromstring(drawn.stdout).iterfind(".//{*}text")}


@pytest.mark.parametrize("scale", ["standard", "range"])
def test_scaling_keeps_a_value_on_the_threshold_in_the_first_branch(scale):
    for top in range(4, 30):
        result = grown("cart", table([[0], [1], [3], [top]], [0, 0, 1, 1]), scale=scale)
        assert result.steps[-1].predict(encode_typed(result.problem, {"x0": "2"}, False).x[None]) == 0


def test_printed_bin_edges_sort_the_rows_as_the_real_ones_do():
    data = table([[3749], [3751], [3751], [3752], [3755], [3755]], [0, 0, 0, 1, 1, 1])
    result = grown("chaid", data, binning=Binning("frequency", 2), one_hot=True)
    assert list(result.problem.features[0].levels) == ["≤ 3751.5", "> 3751.5"]
