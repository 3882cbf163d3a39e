import re

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSpinBox

from tests.driver import texts
from tests.helpers import sample, write_idx
from workbench.ui.controls import Slider


def test_a_query_is_put_by_a_click_dragged_and_followed_by_k(app):
    app.choose("Method", "Nearest neighbours")
    plot = app.view.plot
    low, high = (QPointF(plot.frame.width * x, plot.frame.height * y) for x, y in ((0.2, 0.75), (0.6, 0.15)))
    app.click(plot, low)
    assert "nearest to your point vote 5 for Adelie" in app.sentence
    app.drag(plot, low, high)
    assert "so Gentoo wins" in app.sentence
    assert len(texts(app.view.table)) == 1 + 5
    place = app.workspace.lens.query
    app.choose("Scaling", "None")
    assert "your point" in app.sentence
    assert app.stage.shown.sight.step.neighbourhood().point == pytest.approx(place[1])
    before = plot.raster.grid.answers
    app.type_into(app.control("Neighbours, k", QSpinBox), "1")
    assert (plot.raster.grid.answers != before).any()


def test_an_amount_is_not_drawn_to_the_scale_of_its_feature(app):
    app.choose("Data", "Stopping cars")
    app.choose("Method", "Nearest neighbours")
    assert np.ptp(app.view.plot.frame.pixels(app.view.plot.dots.points.T)[:, 0]) > 0.7 * app.view.plot.frame.width


def test_thinning_a_class_shrinks_its_region(app):
    app.choose("Method", "Nearest neighbours")
    areas = []
    for act in (lambda: None, lambda: app.choose("Thin", "Chinstrap"), lambda: press_on(app, "Kept", Qt.Key.Key_Home)):
        act()
        areas.append(np.mean(app.view.plot.raster.grid.answers == 1))
    assert areas[0] > areas[1] > areas[2]


def press_on(app, slider, key):
    app.control(slider, Slider).setFocus(Qt.FocusReason.TabFocusReason)
    app.press(key)


def test_the_balloon_grows_by_steps_over_a_density_map(app):
    app.choose("Method", "Balloon estimator")
    app.press(Qt.Key.Key_Home)
    app.press(Qt.Key.Key_Right)
    assert app.sentence.endswith("holds 2 penguins.")
    assert np.ptp(app.view.plot.raster.strengths) > 0.9


def test_a_drawn_stroke_is_read_as_a_one_and_turning_it_changes_its_matches(app, tmp_path):
    mnist = sample("mnist")
    write_idx(tmp_path / "train-images-idx3-ubyte", mnist.images[:600])
    write_idx(tmp_path / "train-labels-idx1-ubyte", mnist.column("label").values[:600])
    app.open(tmp_path)
    app.choose("Method", "Image matching")
    app.show_view("Draw")
    box = app.view.pad.box()
    app.drag(app.view.pad, box.topLeft() + QPointF(32, 10), box.topLeft() + QPointF(28, 70))
    assert app.view.verdict.text() == "Predicted: 1"
    press_on(app, "Turn", Qt.Key.Key_End)
    assert app.view.verdict.text() != "Predicted: 1"
    app.click("Clear")
    assert not app.view.pad.strokes


def retype(app, box, text):
    app.click(box)
    box.selectAll()
    QTest.keyClicks(box, text)
    app.settle()
    assert box.toPlainText() == text


def test_two_texts_are_worked_out_as_they_are_typed(app):
    app.choose("Data", "Two novels")
    app.choose("Method", "Kernel similarity")
    app.press(Qt.Key.Key_Home)
    assert app.view.working.text().startswith("a · b = 4 + 1 + 1 + 1 = 7")
    app.choose("Pieces", "Shared words")
    assert app.view.working.text().startswith("a · b = 2 + 1 + 1 + 1 = 5")
    retype(app, app.view.boxes[0], "a cat and a hat")
    retype(app, app.view.boxes[1], "A hat, a mat")
    assert texts(app.view.shared) == [["a", "2", "2", "2"], ["hat", "1", "1", "1"]]
    assert [each.cursor.selectedText() for each in app.view.boxes[1].extraSelections()] == ["A", "hat", "a"]
    assert "your two texts score 0.6708" in app.sentence
    app.click("Step forward")
    assert app.view.boxes[0].toPlainText().startswith("Almost simultaneously")
    app.show_view("Kernel")
    app.click(app.view.map, QPointF(app.view.map.rect().center()) + QPointF(40, -60))
    first, second = app.workspace.lens.selection.rows.nonzero()[0] + 1
    assert re.search(f"row {first} .* and row {second} .* score", app.sentence)


def test_a_typed_sentence_gets_a_verdict_with_its_words(app):
    app.choose("Data", "Two novels")
    assert app.workspace.recipe.method.id == "kernel-perceptron"
    for sentence, book in (("Ahab saw the whale", "Moby Dick"), ("Elizabeth danced with Darcy", "Pride and Prejudice")):
        retype(app, app.view.box, sentence)
        assert app.view.verdict.text().startswith(book)
        assert {row[0] for row in texts(app.view.pieces)} <= set(sentence.lower().split())
        assert app.view.exemplars.extraSelections()
    retype(app, app.view.box, "zzzz")
    assert "this is a guess" in app.view.verdict.text()


def test_the_verdict_follows_the_row_that_the_step_speaks_of(app):
    app.choose("Data", "Two novels")
    app.choose("Method", "Nearest neighbours")
    app.player.seek(4)
    app.settle()
    row = app.stage.shown.sight.problem.test.rows[3]
    assert f"row {row + 1} " in app.sentence
    assert app.view.box.toPlainText() == sample("novels").column("sentence").cell(row)


@pytest.mark.parametrize(
    ("method", "names"),
    [("Gradient descent", ("start_weight", "start_bias")), ("Descent with many minima", ("x", "y"))],
)
def test_dragging_the_start_of_a_descent_runs_it_from_there(app, method, names):
    app.choose("Data", "Stopping cars")
    app.choose("Method", method)
    plot = app.view.contours
    app.press(Qt.Key.Key_Home)
    start, end = QPointF(*plot.frame.pixels(app.stage.shown.sight.step.path()[0])), QPointF(60, 30)
    app.drag(plot, start, end)
    assert [getattr(app.workspace.recipe.parameters, name) for name in names] == pytest.approx(
        plot.frame.place(end), rel=0.03
    )
