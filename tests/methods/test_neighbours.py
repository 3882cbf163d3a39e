import math

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import KernelDensity, KNeighborsClassifier, KNeighborsRegressor, NearestCentroid

from tests.helpers import AWKWARD, CASES, awkward_points, blobs, generated, labels, read, run, sample, table
from workbench.core.dataset import Dataset
from workbench.core.finder import Finder
from workbench.core.large_margin import Loss
from workbench.core.progress import Progress
from workbench.core.sketches import Distortion, drawn, shifted
from workbench.data.images import image_set, label_column
from workbench.data.testing import Testing
from workbench.workspace.results import summarise

ALL, FOLDS = Testing("none"), Testing("folds")
MEASURES = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")


def accuracy(finished):
    return summarise(finished)["metrics"]["accuracy"]


@pytest.mark.parametrize("columns", [1, 3, 12, 140])
@pytest.mark.parametrize("kind", [*AWKWARD, "duplicates"])
def test_the_search_equals_brute_force(kind, columns):
    random = np.random.default_rng(columns)
    x = awkward_points("plain" if kind == "duplicates" else kind, random, 330, columns)
    queries, rows = np.split(x[random.integers(20, size=330)] if kind == "duplicates" else x, [30])
    apart = cdist(queries, rows)
    for k in (1, 7, 100 if kind == "far groups" else 300):  # across the gap, distances tie in twelve digits
        found, distances = Finder.among(rows, k, Progress()).nearest(queries, Progress())
        assert np.array_equal(found, np.argsort(apart, axis=1, kind="stable")[:, :k])
        np.testing.assert_allclose(distances, np.sort(apart)[:, :k], rtol=1e-9)


@pytest.mark.parametrize("columns", [3, 20])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("distance", ["euclidean", "manhattan", "cosine", "correlation"])
def test_votes_and_means_equal_scikit_learns(distance, weights, columns):
    x, y = blobs(300, columns + 1, 2, spread=9)
    for data, target, peer in ((table(x[:, 1:], y), "y", KNeighborsClassifier), (table(x), "x0", KNeighborsRegressor)):
        finished = run("knn", data, {"distance": distance, "weights": weights}, target=target)
        train, test = finished.problem.train, finished.problem.test
        expected = peer(weights=weights, metric=distance).fit(train.x, train.y).predict(test.x)
        np.testing.assert_allclose(finished.steps[-1].test_predictions(), expected, atol=1e-6)


@pytest.mark.parametrize("other", ["apple", "quince"])
def test_a_tie_is_shown_and_goes_to_the_nearest_whatever_the_names(tmp_path, other):
    (tmp_path / "tie.csv").write_text((CASES / "a08_knn_tie.csv").read_text().replace("apple", other))
    finished = run("knn", read(tmp_path / "tie.csv"), {"k": 2}, scale="none", testing=ALL)
    step = finished.steps[-1].asking((2.0,))
    near = step.neighbourhood()
    assert (near.rows.tolist(), near.distances.tolist()) == ([0, 1], [1, 2])
    assert finished.problem.classes[near.answer] == "pear"
    assert f"pear and {other} tie, and the nearest decides for pear" in step.explain().sentence


@pytest.mark.parametrize("testing", [Testing("loo"), Testing("folds", folds=3), Testing("holdout")])
def test_a_class_of_one_row_is_named_and_never_predicted(testing):
    summary = summarise(run("knn", read(CASES / "a10_single_member_class.csv"), {"k": 1}, testing=testing))
    assert any("“c”" in note and "1 row" in note for note in summary["notes"])
    assert summary["classes"]["c"]["precision"] is None
    assert summary["metrics"]["accuracy"] == pytest.approx(8 / 9 if testing.cross_validates else 1)


def test_without_scaling_the_penguins_mass_drowns_the_rest():
    scaled, raw = (
        accuracy(run("knn", sample("penguins"), features=MEASURES, testing=FOLDS, scale=scale))
        for scale in ("standard", "none")
    )
    assert scaled > 0.975
    assert 0.75 < raw < 0.84


def test_a_thinned_class_loses_ground():
    whole, thinned = (run("knn", sample("penguins"), thinning=each) for each in (None, ("Chinstrap", 0.1)))
    assert np.array_equal(whole.problem.test.rows, thinned.problem.test.rows)
    assert np.bincount(thinned.problem.train.y).tolist() == [114, 5, 93]
    assert summarise(thinned)["classes"]["Chinstrap"]["recall"] < summarise(whole)["classes"]["Chinstrap"]["recall"]


def test_mixed_columns_are_compared_by_gowers_distance():
    data = Dataset("d", (table([[0], [5], [10]]).columns[0], labels("kind", list("aba")), labels("y", list("pqp"))))
    near = run("knn", data, {"k": 3, "distance": "gower"}, target="y", testing=ALL).steps[0].neighbourhood()
    assert (near.rows.tolist(), near.distances.tolist()) == ([0, 2, 1], [0, 0.5, 0.75])


def test_the_balloons_density_is_k_over_n_times_its_volume():
    x, y = blobs(200, 3)
    growing = run("balloon", table(x, y), {"k": 9}, scale="none", testing=ALL).steps[-1]
    radii = np.sort(cdist(x[:20] + 0.1, x))[:, 8]
    np.testing.assert_allclose(np.exp(growing.densities(x[:20] + 0.1)), 9 / 200 / (4 / 3 * math.pi * radii**3))
    fixed = run("balloon", table(x, y), {"bubble": "fixed", "radius": 1.5}, scale="none", testing=ALL).steps[-1]
    np.testing.assert_allclose(
        fixed.densities(x), KernelDensity(kernel="tophat", bandwidth=1.5).fit(x).score_samples(x)
    )


@pytest.mark.parametrize("seed", range(3))
def test_lmnns_loss_is_its_definition_and_its_gradient_passes_a_numerical_check(seed):
    x, y = blobs(40, 3, spread=6, seed=seed)
    loss, warp = Loss(x, y, 2, 0.3, Progress()), np.random.default_rng(seed).normal(size=(3, 3)) / 4
    squares, (pull, push, gradient) = cdist(x @ warp, x @ warp, "sqeuclidean"), loss.at(warp, Progress())
    targets = np.argsort(np.where(y[:, None] == y, cdist(x, x), np.inf))[:, 1:3]
    pairs = [(i, j) for i in range(40) for j in targets[i]]
    assert pull == pytest.approx(0.7 * sum(squares[pair] for pair in pairs) / 40)
    assert push == pytest.approx(
        0.3 * sum((1 + squares[i, j] - squares[i, y != y[i]]).clip(0).sum() for i, j in pairs) / 40
    )
    for nudge in 1e-7 * np.eye(9).reshape(9, 3, 3):
        up, down = (sum(loss.at(warp + way * nudge, Progress())[:2]) for way in (1, -1))
        assert (up - down) / 2 == pytest.approx((gradient * nudge).sum(), rel=1e-4, abs=1e-13)


def test_lmnn_lowers_its_loss_at_every_step_and_learns_to_ignore_noise():
    random = np.random.default_rng(0)
    y = random.integers(2, size=240)
    finished = run(
        "lmnn",
        table(np.column_stack([y + random.normal(0, 0.15, 240), random.normal(0, 9, (240, 3))]), y),
        scale="none",
    )
    assert (np.diff([step.objective for step in finished.steps[:-1]]) < 0).all()
    assert summarise(finished)["metrics"]["accuracy_before"] < 0.7 < 0.95 < accuracy(finished)


def test_lmnn_opens_the_narrow_lanes():
    finished = run("lmnn", generated("lanes"))
    assert summarise(finished)["metrics"]["accuracy_before"] < 0.9 < 0.97 < accuracy(finished)


def test_the_curse_bunches_distances_and_wears_accuracy_down():
    history = run("curse", sample("iris")).steps[-1].history
    assert (np.diff([each.contrast for each in history]) > 0).all()
    assert history[0].accuracy > 0.97
    assert history[-1].accuracy < 0.65


def test_class_means_equal_scikit_learns():
    finished = run("class-means", table(*blobs(400, 5, 6, spread=7)))
    peer = NearestCentroid().fit(finished.problem.train.x, finished.problem.train.y)
    np.testing.assert_allclose(finished.steps[-1].templates()[1], peer.centroids_)
    assert np.array_equal(finished.steps[-1].test_predictions(), peer.predict(finished.problem.test.x))


def digits(count):
    mnist = sample("mnist")
    return image_set("digits", [mnist.images[:count]], label_column([mnist.column("label").values[:count]]))


def test_matching_under_shifts_takes_the_best_of_every_shift():
    finished = run("match", digits(400), {"shift": 1})
    train, images = finished.problem.train.x, finished.problem.test.x.reshape(-1, 28, 28)
    padded = np.pad(images, ((0, 0), (1, 1), (1, 1)))
    moved = [padded[:, y : y + 28, x : x + 28].reshape(-1, 784) for x in range(3) for y in range(3)]
    assert np.array_equal(
        finished.steps[-1].partners(), np.min([cdist(each, train, "cosine") for each in moved], 0).argmin(1)
    )


def test_every_rival_loses_accuracy_to_a_shift():
    for still, _, _, moved in summarise(run("shifts", digits(120), {"farthest": 3}))["model"][
        "accuracy_by_shift"
    ].values():
        assert moved < 0.8 * still


def test_a_drawing_is_sized_and_centred_wherever_it_was_made():
    seven = np.array([(0, 0), (0.7, 0), (0.2, 1)])
    small, large = (
        drawn((tuple(map(tuple, seven * size + at)),), (28, 28), True) for size, at in ((0.2, 0.7), (0.8, 0.1))
    )
    np.testing.assert_allclose(small, large, atol=1e-9)
    assert np.ptp(np.flatnonzero(small.max(axis=1) > 0.5)) in (18, 19, 20)
    assert [np.average(range(28), weights=small.sum(axis)) for axis in (0, 1)] == pytest.approx([14, 14], abs=0.1)


def test_distortions_move_turn_resize_and_thicken():
    image = sample("mnist").images[0].astype(float)
    assert np.array_equal(Distortion(across=2, down=-1).applied_to(image), np.roll(image, (-1, 2), (0, 1)))
    assert not shifted(image, 28, 0).any()
    assert np.corrcoef(Distortion(turn=90).applied_to(image).ravel(), np.rot90(image, -1).ravel())[0, 1] > 0.98
    assert Distortion(size=50).applied_to(image).sum() == pytest.approx(image.sum() / 4, rel=0.02)
    assert Distortion(weight=-2).applied_to(image).sum() < image.sum() < Distortion(weight=2).applied_to(image).sum()


def test_thinning_keeps_a_training_row_and_leaves_every_row_to_be_scored():
    for seed in range(8):
        assert np.bincount(run("knn", sample("iris"), seed=seed, thinning=("setosa", 0.02)).problem.train.y)[0] == 1
    summary = summarise(run("knn", sample("iris"), thinning=("virginica", 0.1), testing=Testing("folds", folds=5)))
    assert summary["metrics"]["accuracy"] == pytest.approx(1 - summary["metrics"]["errors"] / 150)
    assert summary["classes"]["virginica"]["recall"] < 0.8


def test_a_fixed_balloon_needs_no_k_rows_and_a_radius_without_effect_is_named():
    assert run("balloon", table(*blobs(8)), {"bubble": "fixed", "radius": 2}).complete
    assert (
        "radius has an effect only with bubble=fixed."
        in summarise(run("balloon", sample("iris"), {"radius": 2}))["notes"]
    )
