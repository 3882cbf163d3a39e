"""The views of the clustering methods, worked by mouse and keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QLineEdit, QSpinBox

from tests.driver import texts, wait_until
from tests.helpers import CASES, blobs, sample, write_idx

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier


def usable(choice):
    return [choice.itemText(at) for at in range(choice.count()) if choice.model().flags(choice.model().index(at, 0))]


def pixel_of_point(plot, point):
    return QPointF(*plot.frame.pixels(plot.dots.plane.points[:, point]))


def test_points_grow_with_their_chance_of_being_the_next_centre(app):
    plot = app.view.plot
    squares = ((plot.dots.problem.train.x - plot.placed.centres) ** 2).sum(axis=1)
    picks = plot.dots.looks.picks[np.argsort(squares)]
    assert (np.diff(picks) >= 0).all()
    assert picks[-1] - picks[0] >= 5


def test_centres_are_placed_by_hand_with_clicks_and_keys(app):
    app.choose("Start", "By hand")
    assert app.stage.transport.forward.text() == "Your turn"
    app.click(app.view.plot, QPointF(100, 250))
    app.click(app.view.plot, QPointF(300, 60))
    assert "place centre 3 of 3" in app.sentence
    app.press(Key.Key_A)
    app.press(Key.Key_End)
    assert app.sentence.startswith("Nothing changes")


def test_restarts_end_on_a_gallery_of_their_minima(app):
    app.press(Key.Key_End)
    app.workspace.set_parameters({"k": 6, "restarts": 5})
    app.settle()
    gallery = app.view.starts
    assert gallery.isVisible()
    assert [outcome.is_current for outcome in gallery.outcomes][:2] == [True, False]
    worse = gallery.outcomes[1].index
    app.click(gallery, gallery.boxes()[1].center())
    assert app.player.index == worse
    assert gallery.isVisible()


def test_a_dragged_point_moves_the_centres_and_can_be_put_back(app):
    app.choose("Method", "k-center")
    plot, data = app.view.plot, app.workspace.recipe.data
    row, centres, tick = (
        int(plot.dots.plane.points[1].argmin()),
        plot.placed.centres,
        plot.in_file_units(np.ones((1, 2))),
    )
    app.drag(plot, pixel_of_point(plot, row), QPointF(450, 360))
    assert (pixel_of_point(plot, row) - QPointF(450, 360)).manhattanLength() < 3
    np.testing.assert_allclose(plot.in_file_units(np.ones((1, 2))), tick)
    np.testing.assert_allclose(plot.placed.ghosts, plot.dots.plane.project(centres))
    assert app.window.data.moved.text() == "1 point moved"
    app.click(plot, pixel_of_point(plot, row))
    plot.setFocus()
    app.press(Key.Key_Left, SHIFT)
    assert pixel_of_point(plot, row).x() == pytest.approx(434, abs=2)
    app.click("Put back")
    assert app.workspace.recipe.data is data


def test_memberships_are_whole_for_k_means_and_shared_for_a_mixture(app):
    app.press(Key.Key_End)
    app.choose("Beside", "Memberships")
    assert {tuple(sorted(row[1:])) for row in texts(app.view.members)} == {("0", "0", "1")}
    app.choose("Method", "Gaussian mixture (EM)")
    shares = np.array([row[1:] for row in texts(app.view.members)], float)
    np.testing.assert_allclose(shares.sum(axis=1), 1, atol=0.02)
    assert ((shares > 0.2) & (shares < 0.8)).any()
    app.click(app.view.members, app.view.members.box(2, 1).center())
    assert np.flatnonzero(app.workspace.lens.selection.rows).tolist() == [2]
    assert "Component 1: " in app.view.plot.tip_at(pixel_of_point(app.view.plot, 2))


def test_only_distances_and_linkages_that_make_sense_are_offered(app):
    app.choose("Method", "Hierarchical clustering")
    assert usable(app.control("Distance")) == ["Euclidean"]
    app.choose("Linkage", "Average")
    app.choose("Distance", "Cosine")
    assert usable(app.control("Linkage")) == ["Average", "Complete", "Single", "Robust single"]
    app.choose("Linkage", "Robust single")
    assert app.control("Points, t", QSpinBox).value() == 10
    app.choose("Data", "European roads")
    assert usable(app.control("Distance")) == ["Given table"]


def test_the_distance_table_shrinks_and_lights_the_closest_pair(app):
    app.choose("Method", "Hierarchical clustering")
    app.choose("Data", "European roads")
    assert app.view.dendrogram.shows_names
    app.show_view("Distances")
    app.press(Key.Key_Home)
    app.press(Key.Key_Right)
    shown = app.view.plot.triangle
    assert ([shown.names[at] for at in shown.closest], shown.heights[shown.closest]) == (["Lyons", "Geneva"], 158)
    app.click(app.view.plot, app.view.plot.box(*shown.closest).center())
    assert app.workspace.lens.selection.count == 2
    app.press(Key.Key_Right)
    assert app.view.plot.triangle.names[app.view.plot.triangle.newest] == "Geneva + Lyons"
    assert len(app.view.plot.triangle.names) == 20


def test_a_deep_chain_is_drawn_and_cut(app):
    app.choose("Method", "Hierarchical clustering")
    app.choose("Linkage", "Single")
    app.open(CASES / "a06_deep_chain.csv")
    app.window.grab()
    assert "of 1,498, 1 and 1 rows" in app.sentence
    app.press(Key.Key_Up)
    assert "of 1,499 and 1 rows" in app.sentence


def test_the_radius_is_dragged_on_the_distance_curve_and_forgotten_with_the_data(app):
    app.choose("Method", "DBSCAN")
    chart, box = app.view.chart, app.control("Radius, ε", QLineEdit)
    app.drag(chart, QPointF(50, 200), QPointF(50, float(chart.frame.y(np.array(0.5)))))
    assert float(box.text()) == app.view.plot.shown.step.spread.radius == pytest.approx(0.5, abs=0.01)
    app.press(Key.Key_Up)
    assert float(box.text()) == pytest.approx(0.54, abs=0.01)
    app.choose("Data", "Iris")
    assert (box.text(), app.workspace.recipe.parameters.eps) == ("", None)


def test_the_sweep_marks_a_suggestion_and_a_click_adopts_a_k(app):
    app.choose("Method", "Gaussian mixture (EM)")
    app.show_view("Choose k")
    wait_until(lambda: app.workspace.sweep and app.workspace.sweep.complete and app.view.charts[3].graph)
    app.settle_fully()
    chart, sweep = app.view.charts[3], app.workspace.sweep
    assert chart.graph.pins[0].text == "lowest: k = 3"
    app.click(chart, QPointF(float(chart.frame.x(np.array(5.0))), 40))
    assert len(app.workspace.run.steps[-1].numbers) == 5
    app.click("Use the suggestion")
    assert (app.workspace.recipe.parameters.k, app.workspace.sweep) == (3, sweep)


def test_the_clusters_are_judged_against_the_species(app):
    app.press(Key.Key_End)
    app.show_view("Quality")
    counts = np.array([row[1:4] for row in texts(app.view.table)], int)
    assert counts.sum(axis=0).tolist() == [152, 68, 124]
    assert texts(app.view.scores)[0][1] == f"{counts.max(axis=1).sum() / 344:.1%}"
    assert sum(int(text.replace(",", "")) for row in texts(app.view.pairs) for text in row[1:]) == 344 * 343 // 2
    app.click(app.view.table, app.view.table.box(0, 2).center())
    assert app.workspace.lens.selection.count == counts[0, 1]
    app.show_view("Profiles")
    app.click(app.view.means, app.view.means.box(1, 0).center())
    flippers = sample("penguins").column("flipper_length_mm").values[app.workspace.lens.selection.rows]
    assert float(texts(app.view.means)[1][3]) == pytest.approx(flippers.mean(), abs=0.05)


def test_too_many_rows_for_a_table_offer_a_sample(app, tmp_path):
    np.savetxt(tmp_path / "big.csv", blobs(26_000)[0], "%.4f", ",", header="x,y", comments="")
    app.open(tmp_path / "big.csv")
    app.choose("Method", "k-medoids")
    assert "at most 25,000 rows" in app.window.model.notice.message.text()
    app.click("Use a sample of 10,000")
    assert app.window.data.summary.text() == "26,000 rows, 10,000 used"


def test_centres_of_images_are_shown_as_images(app, tmp_path):
    digits = sample("mnist")
    for name, rows in (("train", slice(200)), ("test", slice(200, 210))):
        write_idx(tmp_path / f"{name}-images", digits.images[rows])
        write_idx(tmp_path / f"{name}-labels", digits.column("label").values[rows])
    app.open(tmp_path)
    app.choose("Method", "k-means")
    members = digits.images[:200][app.workspace.sight().step.clusters() == 1]
    np.testing.assert_allclose(app.view.images.templates.levels[1], members.mean(axis=0), atol=1)
