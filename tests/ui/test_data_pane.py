"""Bringing data in, making it, and taking it out again."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu, QSpinBox

from tests.data.test_workbook import ROWS, write_xlsx
from tests.driver import Driver, wait_until
from tests.helpers import CASES, cells
from workbench.data.generators import GENERATORS
from workbench.ui.reading_dialog import ReadingDialog

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def answer_file_dialog(app, path):
    name = app.window.findChild(QFileDialog).findChild(QLineEdit, "fileNameEdit")
    name.setText(str(path))
    QTest.keyClick(name, Key.Key_Return)
    app.settle()


def previewed(app):
    wait_until(lambda: not app.workspace.crew.progress("preview"))
    return app.window.findChild(ReadingDialog)


def test_the_pane_says_what_was_decided_and_one_switch_changes_it(app):
    app.open(CASES / "r05_na_none_categories.csv")
    assert app.window.data.credit.text().startswith("Text, UTF-8, comma-separated, header in row 1")
    assert app.window.data.notes.text.isVisible()
    assert "“NA” is taken as missing" in app.window.data.notes.text.text()
    app.click("Keep “NA” as a label")
    assert app.workspace.recipe.data.column("region").missing == 0


def test_the_preview_follows_the_options_and_only_apply_changes_the_work(app, tmp_path):
    (tmp_path / "a.csv").write_bytes("miasto;kod;n\nŁódź;1;-9\nŁódź;2;4,5\nEłk;1;6\nEłk;2;7\n".encode("cp1250"))
    app.open(tmp_path / "a.csv")
    before = app.workspace.recipe
    app.click("Change how it is read")
    dialog = previewed(app)
    assert app.control("Separator").currentText() == "Auto: Semicolon"
    app.choose("Encoding", "Central European")
    app.choose("Column", "kod")
    app.choose("Kind", "Categorical")
    QTest.keyClicks(dialog.marks, "-9")
    QTest.keyClick(dialog.marks, Key.Key_Return)
    model = previewed(app).preview.model()
    assert [model.data(model.index(0, at)) for at in range(3)] == ["Łódź", "1", "–"]
    assert model.headerData(1, Qt.Orientation.Horizontal) == "kod\ncategorical"
    assert app.workspace.recipe is before
    app.click("Apply")
    assert app.workspace.recipe.preparation.features == ("n",)
    assert cells(app.workspace.recipe.data)["n"] == ["", "4.5", "6", "7"]


def test_a_file_that_is_refused_can_be_mended_in_the_options(app, tmp_path):
    (tmp_path / "a.txt").write_text("Sizes,cm\n1,2\n3,4\n5,6,7\n8,9\n")
    app.open(tmp_path / "a.txt")
    app.click("Reading options")
    assert not previewed(app).apply.isEnabled()
    app.choose("Separator", "Semicolon")
    assert previewed(app).apply.isEnabled()


def test_a_workbooks_sheet_is_chosen(app, tmp_path):
    write_xlsx(tmp_path / "b.xlsx", All=ROWS, Few=ROWS[:21])
    app.open(tmp_path / "b.xlsx")
    app.click("Change how it is read")
    previewed(app)
    app.choose("Sheet", "Few")
    app.click(previewed(app).apply)
    assert app.workspace.recipe.data.rows == 20


def test_reload_takes_the_new_rows_and_keeps_the_choices(app, tmp_path):
    (tmp_path / "a.csv").write_text("a,b,c\n1,2,3\n4,5,6\n7,8,10\n")
    app.open(tmp_path / "a.csv")
    app.tick_feature("b")
    (tmp_path / "a.csv").write_text("a,b,c\n1,2,3\n4,5,6\n7,8,10\n0,0,1\n")
    app.press(Key.Key_R, CONTROL)
    assert (app.workspace.run.problem.rows, app.workspace.recipe.preparation.features) == (4, ("a", "c"))


def test_recent_files_are_offered_at_the_next_start_with_their_options(app, tmp_path):
    app.open(CASES / "r05_na_none_categories.csv")
    app.click("Keep “NA” as a label")
    app.window.close()
    again = Driver(tmp_path / "settings.ini")
    again.choose("Data", "r05_na_none_categories.csv")
    assert again.workspace.recipe.data.column("region").missing == 0
    again.close()


def test_cells_are_pasted(app):
    QApplication.clipboard().setText("größe\tpreis\n1,5\t2 €\n2,5\t3 €\n4\t9 €\n")
    app.press(Key.Key_V, CONTROL)
    assert cells(app.workspace.run.recipe.data) == {"größe": ["1.5", "2.5", "4"], "preis": ["2", "3", "9"]}


def test_cancelled_loading_leaves_the_work_in_place(app, tmp_path):
    (tmp_path / "big.csv").write_text("a,b\n" + "1.5,x\n" * 3_000_000)
    run = app.workspace.run
    app.workspace.open(tmp_path / "big.csv")
    app.press(Key.Key_Escape)
    assert (app.workspace.run, app.window.data.source.currentText()) == (run, "Penguins")


def test_a_second_file_is_the_test_set_until_another_scheme_is_chosen(app, tmp_path):
    (tmp_path / "more.csv").write_text("Species;flipper_length_mm;bill_length_mm\ngentoo;225;50\nAdelie;185;36,5\n")
    app.choose("Method", "Decision tree (CART)")
    app.choose("Test", "A second file…")
    answer_file_dialog(app, tmp_path / "more.csv")
    assert "344 to train, 2 to test" in app.window.data.summary.text()
    assert app.view.accuracies.text().endswith("Test 100.0%")
    app.choose("Test", "5 folds")
    assert app.workspace.run.problem.rows == 344
    assert "Cross-validated" in app.view.accuracies.text()


def test_rows_and_the_selection_are_exported_with_their_cluster(app, tmp_path):
    app.press(Key.Key_End)
    app.workspace.select_rows(app.workspace.recipe.data, np.array([0, 200]))
    app.settle()
    clusters = app.workspace.sight().step.clusters() + 1
    for modifier, rows in ((CONTROL, range(344)), (CONTROL | Qt.KeyboardModifier.ShiftModifier, [0, 200])):
        app.activate()
        app.press(Key.Key_E, modifier)
        answer_file_dialog(app, tmp_path / f"{len(rows)}.csv")
        with (tmp_path / f"{len(rows)}.csv").open(encoding="utf-8-sig") as file:
            assert [row["cluster"] for row in csv.DictReader(file)] == [str(clusters[row]) for row in rows]


def test_every_generator_opens_and_follows_its_controls(app):
    app.choose("Data", "Generated")
    app.type_into(app.control("Rows", QSpinBox), "120")
    for generator in GENERATORS.values():
        app.choose("Shape", generator.title)
        assert (app.stage.shown.sight.data.name, app.stage.shown.sight.data.rows) == (generator.title, 120)


def paint(app, tool, start, end):
    app.click(tool)
    app.drag(app.view.plot, QPointF(*start), QPointF(*end))
    return app.workspace.source


def test_painting_two_classes_gives_a_tree_and_the_eraser_takes_them_away(app):
    app.choose("Method", "Decision tree (CART)")
    app.choose("Data", "Painted")
    assert app.view.title == "Canvas"
    assert len(paint(app, "Brush", (50, 330), (215, 330)).points) == 11
    app.click("Class B")
    frame = app.view.plot.frame
    sprayed = paint(app, "Spray", (60, 70), (200, 70))
    assert np.bincount(sprayed.classes).tolist() == [11, pytest.approx(60, abs=4)]
    assert (app.view.title, app.view.plot.frame) == ("Tree", frame)
    assert app.view.accuracies.text().split()[1] == "100.0%"
    assert len(paint(app, "Eraser", (0, 330), (280, 330)).points) < len(sprayed.points)
    kept = app.workspace.source
    app.click("Clear")
    assert app.view.title == "Canvas"
    app.click("Clear")
    app.choose("Data", "Iris")
    app.choose("Data", "Painted")
    assert app.workspace.source is kept


def test_the_model_follows_a_dragged_point(app):
    app.choose("Data", "Painted")
    app.type_into(app.control("Clusters, k", QSpinBox), "1")
    app.click("Brush")
    for place in ((200, 200), (240, 200), (220, 240)):
        app.click(app.view.plot, QPointF(*place))
    app.click("Move")
    plot, before = app.view.plot, app.workspace.source.points
    app.drag(plot, QPointF(*plot.frame.pixels(before[2])), QPointF(400, 60))
    after = app.workspace.source.points
    np.testing.assert_allclose(after, [*before[:2], plot.frame.place(QPointF(400, 60))], atol=0.2)
    np.testing.assert_allclose(plot.placed.centres[0], after.mean(axis=0))


def test_painting_over_a_sample_loses_no_painting_and_keeps_each_points_part(app):
    app.choose("Data", "Painted")
    plain = paint(app, "Spray", (60, 70), (200, 70))
    app.choose("Data", "Penguins")
    app.choose("Method", "Decision tree (CART)")
    next(item for action, item in app.window.menus.items if "over these" in action.text).trigger()
    app.settle()
    held = app.workspace.run.problem.test.rows
    assert len(paint(app, "Brush", (60, 70), (200, 70)).points) == 342 + 9
    assert np.array_equal(app.workspace.run.problem.test.rows[: len(held)], held)
    app.choose("Bins", "Equal width")
    assert not app.control("Brush").isEnabled()
    app.choose("Data", "Painted")
    assert app.workspace.source is plain


def test_the_recent_menu_lists_files_before_forgetting_them(app):
    app.open(CASES / "r02_utf8_bom.csv")
    (menu,) = [menu for menu in app.window.findChildren(QMenu) if menu.title() == "&Recent files"]
    for _ in range(2):
        menu.aboutToShow.emit()
    assert [item.text() for item in menu.actions()] == ["r02_utf8_bom.csv", "", "&Forget these files"]
    app.choose("Data", "Iris")
    menu.actions()[0].trigger()
    app.settle()
    assert app.workspace.recipe.data.rows == 4
