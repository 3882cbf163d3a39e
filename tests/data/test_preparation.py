import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, MinMaxScaler, StandardScaler

from tests.helpers import CASES, blobs, cells, read, recipe, run, sample, table
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.reading import ReadOptions
from workbench.data.binning import Binning
from workbench.data.joining import with_test_file
from workbench.data.testing import Testing, deal_folds, hold_out
from workbench.methods import METHODS


def gappy():
    x, y = blobs(200, 3)
    x[np.random.default_rng(0).random(x.shape) < 0.1] = np.nan
    return x, y


@pytest.mark.parametrize(("scale", "scaler"), [("standard", StandardScaler), ("range", MinMaxScaler)])
def test_fills_and_scales_come_from_the_training_rows_alone(scale, scaler):
    x, y = gappy()
    problem = run("cart", table(x, y), scale=scale).problem
    fitted = make_pipeline(SimpleImputer(), scaler()).fit(x[problem.train.rows])
    for part in (problem.train, problem.test):
        np.testing.assert_allclose(part.x, fitted.transform(x[part.rows]), atol=1e-12)
    assert problem.rows_filled == np.isnan(x).any(axis=1).sum()


def test_filling_by_class_never_looks_at_a_test_rows_class():
    x, y = gappy()
    problem = run("cart", table(x, y), missing="fill-by-class").problem
    train, test = x[problem.train.rows, 0], x[problem.test.rows, 0]
    class_means = np.array([np.nanmean(train[problem.train.y == at]) for at in range(3)])
    np.testing.assert_allclose(problem.train.x[np.isnan(train), 0], class_means[problem.train.y[np.isnan(train)]])
    assert problem.test.x[np.isnan(test), 0] == pytest.approx(np.nanmean(train))


def test_dropping_looks_only_at_the_chosen_columns():
    assert run("kmeans", sample("penguins"), missing="drop").problem.rows_dropped == 2
    assert run("kmeans", sample("penguins"), missing="drop", features=("body_mass_g", "sex")).problem.rows == 333


def test_a_category_mismatch_adds_exactly_one_to_the_squared_distance():
    data = sample("play_tennis")
    x = run("kmeans", data).problem.train.x
    codes = np.column_stack([column.values for column in data.columns[:4]])
    np.testing.assert_allclose(((x[:, None] - x) ** 2).sum(axis=2), (codes[:, None] != codes).sum(axis=2))


@pytest.mark.parametrize("seed", range(20))
def test_splits_are_stratified(seed):
    random = np.random.default_rng(seed)
    y, share = np.repeat(np.arange(5), random.integers(3, 60, size=5)), random.uniform(0.1, 0.5)
    held = hold_out(y, share, random)
    assert abs(held.sum() - share * len(y)) <= 0.5
    assert (abs(np.bincount(y[held], minlength=5) - share * np.bincount(y)) < 1).all()
    counts = np.zeros((5, 4))
    np.add.at(counts, (y, deal_folds(y, Testing("folds", folds=4), random)), 1)
    assert np.ptp(counts, axis=1).max() <= 1
    assert np.ptp(counts.sum(axis=0)) <= 1


@pytest.mark.parametrize("testing", [Testing("holdout"), Testing("folds", folds=3), Testing("loo")])
def test_a_class_of_one_row_is_named_under_every_scheme(testing):
    problem = run("cart", read(CASES / "a10_single_member_class.csv"), testing=testing).problem
    assert "“c” has 1 row" in problem.notes[0]
    assert 2 in problem.train.y


@pytest.mark.parametrize(
    ("method", "data", "choices", "cause"),
    [
        ("kmeans", "penguins", {"features": ()}, "at least one feature"),
        ("kmeans", "novels", {}, "holds free text"),
        ("c45", "cars", {}, "Choose one as the target"),
        ("c45", "penguins", {"target": "body_mass_g"}, "holds amounts"),
        ("cart", "iris", {"features": ("species",)}, "both a feature and the target"),
        ("cart", "iris", {"missing": "keep"}, "cannot work with gaps"),
        ("cart", "play_tennis", {"testing": Testing("folds", folds=20)}, "cannot fill 20 folds"),
        ("match", "iris", {}, "compares images"),
    ],
)
def test_impossible_choices_name_their_cause(method, data, choices, cause):
    with pytest.raises(Refusal, match=cause):
        run(method, sample(data), **choices)


def test_values_whose_squares_would_overflow_are_refused():
    with pytest.raises(Refusal, match="too large"):
        run("kmeans", table([[1e200], [2e200], [3e200]]))


def test_equal_width_bins_equal_scikit_learns_and_come_from_the_training_rows():
    x, y = blobs(200, 2)
    problem = run("cart", table(x, y), binning=Binning("width", 6)).problem
    fitted = KBinsDiscretizer(6, encode="ordinal", strategy="uniform").fit(x[problem.train.rows])
    np.testing.assert_allclose(problem.edges["x0"], fitted.bin_edges_[0][1:-1])
    assert np.array_equal(problem.test.x, fitted.transform(x[problem.test.rows]))


@pytest.mark.parametrize("seed", range(10))
def test_equal_frequency_bins_are_as_even_as_the_rows_allow(seed):
    random = np.random.default_rng(seed)
    values, bins = random.exponential(size=random.integers(20, 200)), int(random.integers(2, 12))
    counts = np.bincount(np.searchsorted(Binning("frequency", bins).edges(values), values))
    assert (len(counts), np.ptp(counts) <= 1) == (bins, True)


def test_equal_values_share_a_bin_and_bins_are_named_by_their_edges():
    values = [[0.0]] * 8 + [[1.0], [3.0]]
    problem = run("cart", table(values, [0, 1] * 5), binning=Binning("frequency", 10), testing=Testing("none")).problem
    assert list(problem.features[0].levels) == ["≤ 0.5", "0.5 to 2", "> 2"]
    assert [problem.features[0].spell_one_of(codes, 4) for codes in ([0, 1], [1, 2], [0, 2])] == [
        "≤ 2",
        "> 0.5",
        "≤ 0.5 or > 2",
    ]
    assert not len(Binning("width").edges(np.ones(5))) + len(Binning("frequency").edges(np.ones(5)))


def test_a_coordinate_named_y_is_not_the_target(parse):
    assert recipe("cart", parse("x,y,colour\n" + "1,2,red\n2,1,blue\n" * 3)).preparation.target == "colour"


def test_a_change_of_method_and_back_restores_the_features(parse):
    first = recipe("kmeans", parse("a,b,rooms\n" + "1.5,2.5,3\n2.5,1.5,4\n" * 3))
    tree = first.with_method(METHODS["cart"], METHODS["cart"].defaults)
    assert tree.preparation.target == "rooms"
    assert tree.with_method(first.method, first.parameters) == first


def test_a_value_on_an_edge_goes_below_it():
    values = np.array([0, 0.1, 0.2, 0.3])
    assert np.searchsorted(Binning("width", 3).edges(values), values).tolist() == [0, 0, 1, 2]


@pytest.mark.parametrize(
    ("training", "test", "options", "expected"),
    [
        ("v\tc\n1,5\ta\n1.200,5\tb\n", "v\tc\n1.250\ta\n", {}, ["1.5", "1200.5", "1250"]),
        ("v;c\n1,5;a\n2,5;b\n", "v,c\n1.250,a\n", {}, ["1.5", "2.5", "1.25"]),
        ("v,c\nyes,a\nYes,b\n", "v,c\nYes,a\nyes,b\n", {"letter_case": "keep"}, ["yes", "Yes", "Yes", "yes"]),
        ("v,c\n1,a\n0,b\n", "v,c\n1.0,a\n", {"kinds": {"v": "categorical"}}, ["1", "0", "1"]),
    ],
)
def test_a_test_file_is_read_as_the_training_file_was(parse, tmp_path, training, test, options, expected):
    (tmp_path / "test.csv").write_text(test)
    joined = with_test_file(
        parse(training, **options), tmp_path / "test.csv", ReadOptions(**options), ("v",), Progress()
    )
    assert cells(joined)["v"] == expected


def test_a_test_file_in_another_unit_is_refused(parse, tmp_path):
    (tmp_path / "test.csv").write_text("v,c\n500g,a\n")
    with pytest.raises(Refusal, match="in kg for training but g"):
        with_test_file(parse("v,c\n1kg,a\n2kg,b\n"), tmp_path / "test.csv", ReadOptions(), ("v",), Progress())
