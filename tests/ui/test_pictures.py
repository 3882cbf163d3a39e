"""Working on the pictures themselves."""

from threading import current_thread

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QSpinBox

from tests.driver import PLAIN, wait_until
from tests.helpers import CASES, blobs, sample, table, write_idx
from workbench.data.loading import Kept
from workbench.ui.items.owner_map import OwnerMap
from workbench.ui.items.plot import Frame
from workbench.ui.theme import LIGHT

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier


def pixel_of_centre(app, at):
    return QPointF(*app.view.plot.frame.pixels(app.view.plot.places[at]))


def selected(app):
    return np.flatnonzero(app.workspace.lens.selection.rows)


def test_centres_glide_and_leave_trails_while_the_axes_stand_still(app):
    for _ in range(3):
        app.press(Key.Key_Right)
    plot = app.view.plot
    frame, start = plot.frame, plot.places
    app.press(Key.Key_Right, settle=False)
    wait_until(lambda: not np.array_equal(plot.places, start))
    assert 0 < np.abs(plot.places - start).sum() < np.abs(plot.placed.trails[-1] - start).sum()
    app.settle_fully()
    np.testing.assert_allclose(plot.placed.trails, [start, plot.places])
    assert plot.frame == frame


def test_a_unit_is_equally_long_on_both_axes_and_ticks_are_in_the_files_units(app):
    plot = app.view.plot
    app.window.resize(1100, 760)
    wait_until(lambda: app.window.width() == 1100)
    app.window.grab()
    frame = plot.frame
    assert frame.width / (frame.right - frame.left) == pytest.approx(frame.height / (frame.top - frame.bottom))
    marks = {text: place for place, text in plot.up.marks(frame.bottom, frame.top, frame.height)}
    flippers = sample("penguins").column("flipper_length_mm").values
    assert plot.dots.plane.points[1, np.argmax(flippers == 200)] == pytest.approx(marks["200"])


def test_dragging_a_centre_keeps_the_earlier_steps_and_goes_on_from_there(app):
    for _ in range(3):
        app.press(Key.Key_Right)
    app.settle_fully()
    earlier = app.workspace.run.steps[:4]
    app.drag(app.view.plot, pixel_of_centre(app, 0), QPointF(400, 350))
    assert app.workspace.run.steps[:4] == earlier
    assert (app.player.index, app.sentence[:19]) == (4, "You moved centre 1.")
    assert (pixel_of_centre(app, 0) - QPointF(400, 350)).manhattanLength() < 2
    app.click("Discard your changes")
    assert not app.workspace.recipe.edits


def test_centres_are_added_and_removed_by_mouse_and_by_keys(app):
    app.press(Key.Key_End)
    app.settle_fully()
    plot = app.view.plot
    app.click(plot, QPointF(30, 30), double=True)
    assert plot.placed.numbers == (0, 1, 2, 3)
    assert (pixel_of_centre(app, 3) - QPointF(30, 30)).manhattanLength() < 2
    app.click(plot, pixel_of_centre(app, 1), Qt.MouseButton.RightButton)
    assert plot.placed.numbers == (0, 2, 3)
    app.press(Key.Key_A)
    app.press(Key.Key_C)
    before = pixel_of_centre(app, 0)
    app.press(Key.Key_Right, SHIFT)
    app.settle_fully()
    assert pixel_of_centre(app, 0).x() - before.x() == pytest.approx(16)
    app.press(Key.Key_Delete)
    app.press(Key.Key_End)
    assert set(app.workspace.sight().step.clusters()) == {1, 2, 3}


def test_more_features_offer_components_or_axes_without_running_again(app):
    app.tick_feature("body_mass_g")
    run = app.workspace.run
    assert app.view.note.text() == "A projection of 3 dimensions"
    assert app.view.plot.dots.plane.axes[0].name.startswith("Component 1")
    app.choose("Across", "body_mass_g")
    assert [axis.name for axis in app.view.plot.dots.plane.axes] == ["body_mass_g", "flipper_length_mm"]
    assert app.workspace.run is run


def test_a_hundred_thousand_points_are_all_drawn_in_their_colours(app, tmp_path):
    np.savetxt(tmp_path / "big.csv", blobs(100_000)[0], "%.4f", ",", header="x,y", comments="")
    app.open(tmp_path / "big.csv")
    plot = app.view.plot
    image, corner = plot.grab().toImage(), plot.box.scenePos()
    clusters = app.workspace.sight().step.clusters()
    for at in range(3):
        outermost = np.flatnonzero(clusters == at)[plot.dots.plane.points[1, clusters == at].argmin()]
        x, y = plot.frame.pixels(plot.dots.plane.points[:, outermost]) + np.array(corner.toTuple())
        near = {image.pixelColor(int(x) + dx, int(y) + dy).name() for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
        assert LIGHT.series[at] in near


def test_the_cut_is_dragged_or_typed_and_nothing_runs_again(app):
    app.choose("Method", "Hierarchical clustering")
    plot, run = app.view.dendrogram, app.workspace.run
    heights = plot.frame.y(np.array([plot.cut_level(), plot.levels[-5:-3].mean()]))
    app.drag(plot, QPointF(100, heights[0]), QPointF(100, heights[1]))
    assert app.control("Clusters, k", QSpinBox).value() == 5
    assert len(set(app.view.plot.dots.styles)) == 5
    app.type_into(app.control("Clusters, k", QSpinBox), "2")
    app.choose("Heights", "Linear scale")
    assert plot.branches.log.heights[-2] < plot.cut_level() < plot.branches.log.heights[-1]
    app.type_into(app.control("Clusters, k", QSpinBox), "999")
    assert "cannot be cut into 999" in app.window.model.notice.message.text()
    assert (app.workspace.run, plot.branches.cut) == (run, 2)


def test_the_merging_pair_is_lit_in_both_pictures(app):
    app.choose("Method", "Hierarchical clustering")
    app.press(Key.Key_Home)
    app.press(Key.Key_Right)
    branches = app.view.dendrogram.branches
    assert (branches.lit, branches.merged) == (True, 1)
    lit = app.view.plot.pair.deciding
    np.testing.assert_allclose(lit, app.view.plot.dots.plane.points[:, branches.log.pairs[0]].T)


def test_a_tree_fits_then_zooms_and_pans(app):
    app.choose("Method", "Decision tree (CART)")
    app.type_into(app.control("Depth limit", QSpinBox), "0")
    diagram = app.view.diagram
    fitted, view = diagram.boxes(), QRectF(diagram.rect())
    assert all(view.contains(QRectF(*box)) for box in fitted)
    wheel = QWheelEvent(
        view.center(),
        view.center(),
        QPoint(),
        QPoint(0, 480),
        Qt.MouseButton.NoButton,
        PLAIN,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(diagram, wheel)
    zoomed = diagram.boxes()
    assert np.ptp(zoomed[:, 0]) > 1.5 * np.ptp(fitted[:, 0])
    app.drag(diagram, QPointF(200, 200), QPointF(230, 220))
    np.testing.assert_allclose(diagram.boxes()[:, :2] - zoomed[:, :2], np.tile((30, 20), (len(zoomed), 1)))
    app.click("Fit to view")
    np.testing.assert_allclose(diagram.boxes(), fitted)


@pytest.mark.parametrize("name", ["a06_deep_chain.csv", "a15_many_classes.csv"])
def test_awkward_trees_are_drawn(app, name):
    app.choose("Method", "Decision tree (CART)")
    app.type_into(app.control("Depth limit", QSpinBox), "0")
    app.open(CASES / name)
    app.choose("Test", "No test rows")
    app.window.grab()
    assert app.view.accuracies.text().split() == ["Training", "100.0%"]


def test_a_selection_made_in_one_view_shows_in_the_others(app):
    app.choose("Method", "Decision tree (CART)")
    flippers = sample("penguins").column("flipper_length_mm").values
    app.click(app.view.diagram, QRectF(*app.view.diagram.boxes()[2]).center())
    assert np.array_equal(selected(app), np.flatnonzero(flippers > 206.5))
    app.show_view("Scores")
    card = app.view.cards[1].matrix
    assert card.card.selected.rows == np.count_nonzero(flippers[card.card.score.rows] > 206.5)
    app.click(card, card.matrix_box()[0].topLeft() + QPointF(5, 5))
    assert len(selected(app)) == card.card.score.confusion.counts[0, 0]
    app.show_view("Table")
    app.click(app.view.grid, QPointF(app.view.grid.visualRect(app.view.model.index(6, 2)).center()))
    assert selected(app).tolist() == [6]
    app.show_view("Tree")
    assert app.view.diagram.growth.is_lit.sum() == 4
    app.drag(app.view.plot, QPointF(1, 1), QPointF(900, 900), SHIFT)
    assert len(selected(app)) == 344
    app.press(Key.Key_Escape)
    assert app.workspace.lens.selection is None


def test_the_table_shows_the_rows_with_their_cluster(app):
    app.press(Key.Key_End)
    app.press(Key.Key_5, Qt.KeyboardModifier.ControlModifier)
    model = app.view.model
    cluster = str(app.workspace.sight().step.clusters()[3] + 1)
    assert [model.data(model.index(3, at)) for at in range(4)] == [cluster, "Adelie", "Torgersen", "–"]


def test_a_folder_of_images_is_matched_and_its_mistakes_browsed(app, tmp_path):
    digits = sample("mnist")
    for name, rows in (("train", slice(300)), ("test", slice(300, 400))):
        write_idx(tmp_path / f"{name}-images", digits.images[rows])
        write_idx(tmp_path / f"{name}-labels", digits.column("label").values[rows])
    app.open(tmp_path)
    x, y = digits.images[:400].reshape(400, -1).astype(float), digits.column("label").values[:400]
    app.choose("Similarity", "Dot product")
    dots = x[300:] @ x[:300].T
    wrong = np.flatnonzero(y[dots.argmax(axis=1)] != y[300:])
    app.click("Mistakes")
    gallery = app.view.gallery
    assert np.array_equal(gallery.listed, wrong)
    app.press(Key.Key_Home)
    app.click(gallery, gallery.tile(2).center())
    assert app.player.index == wrong[2]
    assert np.array_equal(app.view.best.likeness.scores, np.sort(dots[wrong[2]])[:-5:-1])
    app.press(Key.Key_Down)
    assert app.player.index == wrong[3]
    assert "wrong. 4 mistakes so far" in app.sentence


def test_very_many_points_are_placed_in_the_background_and_end_up_as_in_an_export(app, monkeypatch):
    monkeypatch.setattr("workbench.ui.items.points.MOST_PLACED_AT_ONCE", 0)
    app.workspace.open(Kept(table(blobs(9000, 2)[0])))
    app.settle_fully()
    plot, threads, place = app.view.plot, [], OwnerMap.of
    monkeypatch.setattr(OwnerMap, "of", lambda *given: (threads.append(current_thread().name), place(*given))[1])
    app.press(Key.Key_Plus)

    def on_screen():
        corner = plot.mapTo(app.window, QPoint())
        return app.window.screen().grabWindow(app.window.winId(), *corner.toTuple(), *plot.size().toTuple()).toImage()

    wait_until(lambda: threads)
    exported = plot.grab().toImage().convertToFormat(on_screen().format())
    wait_until(lambda: on_screen() == exported, 5)
    assert [name.split("_")[0] for name in threads] == ["blocks"]


def test_each_point_in_view_covers_its_own_pixel_and_a_selected_one_lies_on_top():
    points = np.array([[0.55, 0.55, 0.05, np.nan, 7, -0.001], [0.25, 0.25, 0.95, 0.5, 0.5, 0.5]])
    placed = OwnerMap.of(points, np.arange(6) == 0, Frame(0, 1, 0, 1, 10, 10), 1, 0.2)
    covered = {(y, x): placed.owners[y, x] for y, x in np.argwhere(placed.is_covered).tolist()}
    assert covered == {(7, 5): 0, (0, 0): 2}


def test_every_stop_of_the_tab_key_in_a_trees_view_shows(app):
    app.choose("Method", "Decision tree (CART)")
    app.settle_fully()
    app.stage.tabs.setFocus()
    pictures = []
    while (app.press(Key.Key_Tab), focused := QApplication.focusWidget()) and app.view.isAncestorOf(focused):
        pictures.append(focused.grab().toImage())
        focused.clearFocus()
        assert focused.grab().toImage() != pictures[-1], focused.accessibleName()
        focused.setFocus()
    assert len(pictures) >= 4
