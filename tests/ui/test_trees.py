"""The views of the tree learners and of evaluation, worked by mouse and keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit, QSpinBox

from tests.driver import texts, wait_until
from tests.helpers import CASES, sample
from workbench.ui.items.markers import look_size

Key = Qt.Key


@pytest.fixture
def cart(app):
    app.choose("Method", "Decision tree (CART)")
    return app


def middle_of(app, node):
    app.settle_fully()
    return QRectF(*app.view.diagram.boxes()[node]).center()


def test_why_works_out_any_candidate_of_play_tennis(app):
    app.choose("Data", "Play tennis")
    app.choose("Method", "Decision tree (ID3)")
    app.show_view("Why")
    assert texts(app.view.ranking) == [
        ["outlook", "0.247"],
        ["humidity", "0.152"],
        ["wind", "0.048"],
        ["temperature", "0.029"],
    ]
    app.press(Key.Key_Down)
    assert [row[2] for row in texts(app.view.working)][:3] == ["= 0.940 bits", "= 0.788 bits", "= 0.152 bits"]
    assert texts(app.view.branches) == [["high", "4", "3"], ["normal", "1", "6"]]
    app.choose("Node", "outlook is overcast")
    assert app.view.fate.text() == "4 days. A leaf because its rows are all of one class."


def test_a_clicked_node_is_questioned_and_its_threshold_dragged(cart):
    cart.click(cart.view.diagram, middle_of(cart, 1))
    cart.show_view("Why")
    assert cart.view.node.currentText() == "flipper_length_mm ≤ 206.5"
    chart, best = cart.view.thresholds, texts(cart.view.working)[2][2]
    cart.drag(chart, QPointF(200, 50), QPointF(70, 50))
    tried = texts(cart.view.working)[2][2]
    assert float(tried[2:]) < float(best[2:]) / 2
    assert chart.graph.pins[1].text.endswith(tried[2:])
    current = chart.scanned.current
    chart.setFocus()
    cart.press(Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert chart.scanned.current == current + 1


def test_branches_fold_by_mouse_and_by_keys(cart):
    diagram = cart.view.diagram
    nodes = len(diagram.growth.tree)
    cart.click(diagram, middle_of(cart, 1), double=True)
    assert (len(diagram.growth.tree), diagram.growth.is_folded(1)) == (nodes - 6, True)
    for key in (Key.Key_Down, Key.Key_Down, Key.Key_F):
        cart.press(key)
    assert len(diagram.growth.tree) == nodes


@pytest.mark.parametrize(
    ("method", "words"),
    [
        ("ID3", "yes 62.5% and no 37.5%"),
        ("C4.5", "yes 62.5% and no 37.5%"),
        ("CART", "largest branch"),
        ("CHAID", "largest branch"),
    ],
)
def test_a_typed_category_that_was_never_seen_is_explained(app, method, words):
    app.open(CASES / "a09_unseen_category.csv")
    app.choose("Method", f"Decision tree ({method})")
    app.choose("Test", "No test rows")
    app.choose("Beside", "Follow a row")
    app.type_into(app.view.form.boxes["soil"], "peat")
    assert app.view.form.verdict.text() == "Predicted: yes"
    assert "No training row here had soil “peat”" in app.view.form.stages.text()
    assert words in app.view.form.stages.text()


def test_a_gap_goes_down_every_branch_of_c45_and_is_filled_for_cart(app):
    app.choose("Method", "Decision tree (C4.5)")
    app.choose("Beside", "Follow a row")
    app.workspace.select_rows(app.workspace.recipe.data, np.array([3]))
    app.settle()
    assert app.view.form.title.text().startswith("Row 4")
    assert app.view.diagram.growth.is_lit.all()
    app.choose("Method", "Decision tree (CART)")
    assert "takes the training rows’ mean" in app.view.form.stages.text()
    app.type_into(app.view.form.boxes["bill_length_mm"], "long")
    assert "takes a number, not “long”" in app.view.form.stages.text()


def test_pruning_is_watched_in_the_tree_and_on_the_curve(cart):
    cart.type_into(cart.control("Depth limit", QSpinBox), "0")
    cart.choose("Pruning", "Reduced error")
    cart.choose("Beside", "Error by size")
    cart.press(Key.Key_Left)
    growth, lines = cart.view.diagram.growth, cart.view.errors.graph.lines
    assert growth.is_pruned.any()
    assert growth.is_leaf[growth.focus]
    assert (np.diff(lines[0].x) >= 0).all()
    assert (np.diff(lines[1].x) <= 0).all()
    assert f"Test {100 - lines[3].y[-1]:.1f}%" in cart.view.accuracies.text()


def test_chaid_shows_its_merges_one_by_one(app):
    app.choose("Data", "Titanic")
    app.choose("Method", "Decision tree (CHAID)")
    for key in (Key.Key_Home, Key.Key_Right, Key.Key_Right):
        app.press(key)
    assert app.sentence.startswith("In class, “2nd” and “Crew” are the most alike")
    assert [row[0] for row in texts(app.view.rivals)] == ["1st", "2nd", "3rd", "Crew"]


def test_rules_select_their_rows_and_are_copied(cart):
    cart.show_view("Rules")
    cart.click(cart.view.list, cart.view.list.tile(1).center())
    bills = sample("penguins").column("bill_length_mm").values[cart.workspace.lens.selection.rows]
    assert 43.15 < np.nanmin(bills) <= np.nanmax(bills) <= 44.65
    cart.click("Copy")
    second = QGuiApplication.clipboard().text().splitlines()[1]
    assert second.startswith("If flipper_length_mm ≤ 206.5 and 43.15 < bill_length_mm ≤ 44.65, then species = Adelie")


def test_the_tree_is_exported_from_the_menu(cart, tmp_path):
    next(item for action, item in cart.window.menus.items if "Graphviz" in action.text).trigger()
    name = cart.window.findChild(QFileDialog).findChild(QLineEdit, "fileNameEdit")
    name.setText(str(tmp_path / "tree"))
    QTest.keyClick(name, Key.Key_Return)
    cart.settle()
    assert (tmp_path / "tree.dot").read_text("utf-8").count("->") == len(cart.view.diagram.growth.tree) - 1


def test_boosting_sizes_the_points_by_weight_over_its_regions(app):
    app.choose("Method", "AdaBoost")
    for key in (Key.Key_Home, Key.Key_Right):
        app.press(key)
    step, train, looks = app.workspace.sight().step, app.workspace.run.problem.train, app.view.plot.dots.looks
    sizes, is_wrong = (
        np.array(list(map(look_size, looks.palette)))[looks.picks[: len(train)]],
        step.predict(train.x) != train.y,
    )
    assert sizes[is_wrong].min() > 2 * sizes[~is_wrong].max()
    answers = app.view.plot.raster.grid.answers
    assert [app.workspace.run.problem.classes[at] for at in answers[[0, -1], 0]] == ["Gentoo", "Adelie"]


def test_scores_name_their_rows_and_leave_undefined_what_is(cart):
    cart.type_into(cart.control("Depth limit", QSpinBox), "1")
    cart.show_view("Scores")
    training, test = (card.heading.lines for card in cart.view.cards)
    assert (training[0], test[0], test[3]) == ("Training accuracy", "Test accuracy", "Always saying Adelie: 44.2%")
    cart.choose("Detail", "Precision and recall")
    assert texts(cart.view.cards[1].by_class)[1] == ["Chinstrap", "undefined", "0.0%", "undefined", "17"]
    cart.choose("Test", "5 folds")
    assert "±" in cart.view.cards[1].heading.lines[1]


def test_amounts_get_residuals(cart):
    cart.choose("Data", "Stopping cars")
    assert cart.control("Criterion").currentText() == "Variance"
    cart.show_view("Scores")
    card = cart.view.cards[1]
    assert float(card.heading.lines[1]) == pytest.approx(np.mean(card.residuals.shown.points[1] ** 2), rel=1e-3)


def test_any_numeric_parameter_is_swept_and_a_click_adopts_a_value(cart):
    cart.show_view("Sweep")
    cart.choose("Swept", "Rows per leaf")
    cart.type_into(cart.control("To", QLineEdit), "9")
    wait_until(lambda: cart.workspace.sweep.complete)
    cart.settle_fully()
    chart = cart.view.chart
    assert chart.graph.lines[1].x.tolist() == list(range(1, 10))
    cart.click(chart, QPointF(float(chart.frame.x(np.array(7.0))), 50))
    assert cart.workspace.recipe.parameters.min_leaf == 7
    cart.type_into(cart.control("To", QLineEdit), "lots")
    assert "whole number" in cart.window.model.notice.message.text()
