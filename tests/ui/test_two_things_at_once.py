"""Where two features meet: a pinned run and the brush, the projector and the editor, an export and closing."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from tests.driver import wait, wait_until
from tests.helpers import blobs
from workbench.data.generators import GENERATORS, Generated, Making
from workbench.data.painting import Painting
from workbench.data.samples import SAMPLES
from workbench.desk.lessons import LESSONS
from workbench.methods import METHODS
from workbench.ui.teaching.gallery import Gallery
from workbench.ui.teaching.slide_editor import SlideEditor

Key, CONTROL, SHIFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def paint(app):
    app.workspace.paint(Painting())
    app.settle()
    app.drag(app.view.scatter, QPointF(100, 100), QPointF(300, 200))


def first_point(plot):
    return QPointF(*plot.frame.pixels(plot.dots.points[:, 0]))


@pytest.mark.parametrize("is_painted", [True, False])
def test_the_pinned_picture_changes_no_data(app, is_painted):
    if is_painted:
        paint(app)
    app.press(Key.Key_P, CONTROL)
    plot = app.stage.pinned.picture.view.scatter
    app.click(plot, QPointF(50, 50))
    app.drag(plot, first_point(plot), first_point(plot) + QPointF(30, 30))
    assert app.desk.comparison.pinned.recipe.data is app.workspace.recipe.data


def test_the_pinned_runs_sweep_can_be_cancelled_and_ends_with_the_pin(app):
    app.open(Generated(GENERATORS["uniform"], Making().changed({"rows": 50_000})))
    app.press(Key.Key_P, CONTROL)
    pinned = app.desk.comparison.pinned
    for stop in (lambda: app.press(Key.Key_Escape, settle=False), app.desk.comparison.toggle):
        pinned.crew.start("sweep", lambda progress: [progress.check() for _ in iter(int, 1)], bool, bool)
        stop()
        assert not pinned.progress


def test_a_name_with_a_dot_replaces_no_workspace_unasked(app, tmp_path):
    (older := tmp_path / "week 1.2.workbench").write_text("older")
    app.press(Key.Key_S, CONTROL, settle=False)
    app.name_the_file(tmp_path / "week 1.2")
    assert older.read_text() == "older"
    app.click("Replace it")
    assert (older.read_bytes()[:2], app.workspace.trouble) == (b"PK", None)


def test_a_save_that_works_ends_the_complaint_about_one_that_did_not(app, tmp_path):
    for folder, is_refused in ((tmp_path / "gone", True), (tmp_path, False)):
        app.desk.save(folder / "a.workbench")
        app.settle()
        assert bool(app.workspace.trouble) is is_refused


def test_the_editor_changes_its_own_slide_though_the_projector_went_on(app):
    app.add_slide("one")
    app.add_slide("two")
    app.press(Key.Key_F2, settle=False)
    editor = app.dialog(SlideEditor)
    app.desk.deck.go(0)
    editor.title.setText("changed")
    QTest.keyClick(editor.title, Key.Key_Return)
    assert [slide.title for slide in app.desk.deck.slides] == ["one", "changed"]


def test_an_arrow_ends_the_blank_and_takes_no_step(app):
    app.present()
    app.press(Key.Key_B)
    app.press(Key.Key_Right)
    assert (app.projector.is_blank, app.player.index) == (False, 0)


@pytest.mark.parametrize("size", [(1280, 720), (3840, 2160)])
def test_every_card_in_view_is_drawn_in_the_window_and_on_the_projector(app, tmp_path, size):
    np.savetxt(tmp_path / "wide.csv", blobs(30, 300)[0], delimiter=",")
    app.window.resize(*size)
    app.open(tmp_path / "wide.csv")
    app.show_view("Columns")
    app.view.cards.bring_into_view(200)
    for look in (app.settle, app.present):
        look()
        assert app.view.cards.in_view().start > 100
        assert set(app.view.cards.in_view()) <= set(app.view.cards.shown.by_place)


def test_a_faded_picture_is_not_exported_as_another(app, tmp_path):
    app.workspace.prepare(sample=12)
    app.set_k(90)
    app.menu("Copy the picture")
    assert "earlier settings" in app.workspace.trouble.message


def test_closing_does_not_drop_an_export_unasked(app, tmp_path):
    app.window.exporter.film(True, tmp_path / "run.gif")
    assert not app.window.close()
    app.workspace.trouble.remedies[0][1]()
    wait_until(app.window.isHidden)
    wait(0.01)
    assert not list(tmp_path.glob("*run*"))


@pytest.mark.parametrize("method", ["kmeans", "hierarchical", "dbscan"])
def test_shift_and_an_arrow_move_the_selected_point_of_any_clustering(app, method):
    app.workspace.choose_method(METHODS[method])
    app.settle()
    app.workspace.select(np.arange(344) == 7)
    app.settle()
    app.view.scatter.setFocus()
    app.press(Key.Key_Left, SHIFT)
    assert [row for row, *_ in app.workspace.recipe.data.moves] == [7]


def test_up_raises_a_k_that_lies_beyond_the_sweep(app):
    app.open(SAMPLES["iris"])
    app.set_k(15)
    app.show_view("Choose k")
    app.press(Key.Key_Up)
    assert app.workspace.recipe.parameters.k == 16


def test_a_seed_beyond_the_box_still_runs(app):
    app.workspace.set_seed(2**40)
    app.settle()
    assert app.workspace.finished_run.recipe.seed == 2**40


def test_saving_after_other_data_was_opened_asks_for_a_new_name(app, tmp_path):
    app.set_k(4)
    app.desk.save(first := tmp_path / "first.workbench")
    app.settle()
    saved = first.read_bytes()
    app.open(SAMPLES["iris"])
    assert app.window.windowTitle().startswith("Iris")
    app.press(Key.Key_S, CONTROL, settle=False)
    app.name_the_file(tmp_path / "second")
    assert (first.read_bytes(), app.desk.path) == (saved, tmp_path / "second.workbench")


def test_a_digit_chooses_a_lesson(app):
    app.press(Key.Key_L, CONTROL, settle=False)
    QTest.keyClick(app.dialog(Gallery), Key.Key_2)
    app.settle()
    assert app.desk.origin is list(LESSONS.values())[1]
