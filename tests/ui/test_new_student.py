"""A class list as a student would bring it, and a lecturer with only a keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QSpacerItem, QWidgetItem
from shiboken6 import Shiboken

from tests.driver import wait_until
from workbench.data.samples import SAMPLES
from workbench.desk.lessons import LESSONS

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def class_list(tmp_path):
    random, lines = np.random.default_rng(0), ["Name,Student no.,Hours,Programme,Passed?,Notes"]
    for at, hours in enumerate(random.uniform(0, 20, 90)):
        name = f"{chr(65 + random.integers(9))}. {chr(65 + random.integers(12))}son"
        passed = "yes" if hours > 9 else "no"
        lines.append(f"{name},{20240 + at},{hours:.1f},{['Maths', 'Art'][at % 2]},{passed},{'resit' * (at % 15 == 0)}")
    (path := tmp_path / "class.csv").write_text("\n".join(lines))
    return path


def test_names_numbers_and_remarks_are_neither_features_nor_the_target(app, class_list):
    app.open(class_list)
    assert app.workspace.recipe.preparation.features == ("Hours",)
    app.choose("Method", "Decision tree (CART)")
    preparation = app.workspace.recipe.preparation
    assert (preparation.features, preparation.target) == (("Hours", "Programme"), "Passed?")


def test_a_letter_answers_a_question_and_does_nothing_else(app):
    app.present()
    app.press(Key.Key_Home)
    app.press(Key.Key_Q)
    for at, key in enumerate([Key.Key_A, Key.Key_B]):
        app.press(key)
        assert app.workspace.lens.quiz.guess == at
    assert not app.workspace.recipe.edits
    assert not app.projector.is_blank


def test_a_closed_list_leaves_letters_and_steps_to_the_window(app):
    app.press(Key.Key_Home)
    app.press(Key.Key_F6)
    assert QApplication.focusWidget() is app.control("Method")
    app.press(Key.Key_F6)
    assert app.window.data.isAncestorOf(QApplication.focusWidget())
    app.control("Data").setFocus()
    recipe = app.workspace.recipe
    for key in (Key.Key_I, Key.Key_Right):
        app.press(key)
    assert (app.workspace.recipe, app.player.index) == (recipe, 1)
    app.press(Key.Key_F6)
    assert QApplication.focusWidget() is app.stage


def test_the_panes_cannot_be_hidden_unseen(app):
    app.present()
    app.press(Key.Key_B, CONTROL)
    assert not app.window.data.isHidden()


def test_an_export_outlives_the_projector_it_began_on(app, tmp_path):
    app.present()
    app.window.exporter.film(False, path := tmp_path / "a.png")
    app.press(Key.Key_Escape)
    wait_until(path.exists, 10)
    assert path.read_bytes().startswith(b"\x89PNG")


def test_tab_reaches_a_slides_control_first(app):
    app.open_lesson(list(LESSONS.values())[2], 2)
    app.present()
    for key in (Key.Key_Tab, Key.Key_Up):
        app.press(key)
    assert app.workspace.recipe.parameters.k == 4


def test_python_keeps_no_item_of_a_layout(app):
    """One that Qt has deleted crashes the program when something else is made at its address."""
    for key in (Key.Key_F6, Key.Key_Tab, Key.Key_Tab):
        app.press(key)
    app.choose("Method", "Decision tree (CART)")
    for width in (900, 1280):
        app.window.resize(width, 720)
        app.settle()
    assert not [each for each in Shiboken.getAllValidWrappers() if isinstance(each, QWidgetItem | QSpacerItem)]


def test_a_row_of_dashes_under_the_header_is_not_a_student(app, class_list):
    header, _, body = class_list.read_text().partition("\n")
    class_list.write_text(f"{header}\n,,-,,,\n{body}")
    app.open(class_list)
    assert app.workspace.recipe.data.rows == 90


def test_a_nearly_empty_column_is_no_feature_and_the_legend_names_a_target_of_yes_and_no(app, tmp_path):
    rows = [f"{n % 7},{n % 5},{('late', 'ill')[n % 2] * (n < 4)},{('no', 'yes')[n % 7 > 3]}" for n in range(60)]
    (path := tmp_path / "marks.csv").write_text("\n".join(["Hours,Sleep,Comment,Passed", *rows]))
    app.open(path)
    app.choose("Method", "Decision tree (CART)")
    assert app.workspace.recipe.preparation.features == ("Hours", "Sleep")
    assert [text for text, _ in app.view.legend.entries][:2] == ["Passed: no", "yes"]


def test_pairs_of_categories_are_clouds_and_not_lines(app):
    app.open(SAMPLES["titanic"])
    app.show_view("Pairs")
    spreads = [scale.shares * len(scale.column.levels) % 1 for scale in app.view.plot.matrix.scales]
    assert abs(np.corrcoef(spreads)[np.triu_indices(len(spreads), 1)]).max() < 0.1


def test_a_verdict_is_about_the_row_that_the_step_learns_from(app):
    app.open(SAMPLES["novels"])
    app.choose("Method", "Kernel perceptron")
    app.player.seek(5)
    app.settle()
    assert app.view.derive(app.workspace.sight()).title.split(",")[0] == app.sentence.split(" is ")[0]
