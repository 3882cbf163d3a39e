import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QSpinBox

from tests.helpers import labels, read, sample
from workbench.core.dataset import Column, Kind
from workbench.data.generators import GENERATORS, Generated, Making
from workbench.ui.geometry.histogram import summarise_column
from workbench.ui.items.markers import DIMMED
from workbench.ui.views.table import sorted_rows

PENGUINS = sample("penguins")
MASSES = PENGUINS.column("body_mass_g").values


def selected(app):
    return app.workspace.lens.selection.rows


def click_heading(app, at):
    header = app.view.grid.horizontalHeader()
    app.view.grid.scrollTo(app.view.model.index(0, at))
    app.click(header, QPointF(header.sectionViewportPosition(at) + 20, 8))


def test_the_table_sorts_up_down_and_back_and_selects_the_row_shown(app):
    app.show_view("Table")
    model = app.view.model
    for first in ("2700", "6300"):
        click_heading(app, 6)
        assert (model.data(model.index(0, 6)), model.data(model.index(343, 6))) == (first, "–")
    app.click(app.view.grid, QPointF(app.view.grid.visualRect(model.index(0, 6)).center()))
    assert MASSES[selected(app)].tolist() == [6300]
    click_heading(app, 6)
    assert model.data(model.index(0, 6)) == "3750"


def test_text_sorts_naturally():
    column = Column("id", Kind.TEXT, np.array([0, 1, -1, 2, 3]), ["b10", "B9", "a", "b100"], identifier=True)
    assert column.cells(sorted_rows(column, False)) == ["a", "B9", "b10", "b100", ""]


def test_the_table_scrolls_to_the_last_of_a_million_rows(app):
    source = Generated(GENERATORS["blobs"], Making(rows=1_000_000))
    app.open(source)
    app.show_view("Table")
    click_heading(app, 1)
    app.click(app.view.grid, QPointF(50, 50))
    app.press(Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    app.press(Qt.Key.Key_Up)
    app.press(Qt.Key.Key_Down)
    assert read(source).column("x").values[selected(app)].tolist() == [read(source).column("x").values.max()]


def test_a_summary_gives_the_columns_figures():
    summary = summarise_column(PENGUINS.column("body_mass_g"))
    assert summary.facts == (f"mean 4202, deviation {np.nanstd(MASSES):.1f}", "median 4050")
    expected = np.histogram(MASSES[~np.isnan(MASSES)] + 1e-6, 24, (2700, 6300 + 2e-6))[0]
    assert np.abs(np.bincount(summary.bars)[:24].cumsum() - expected.cumsum()).max() <= 12  # values on an edge
    assert summarise_column(PENGUINS.column("year")).names == ["2007", "2008", "2009"]
    assert summarise_column(labels("many", np.arange(100) % 30)).names[-1] == "others"


@pytest.mark.parametrize("values", [[5.0, 5.0], [np.nan, np.nan], [1e308, -1e308], [0.0, 0.0], [1.7e12, 1.7e12 + 0.5]])
def test_any_column_can_be_summarised(values):
    summary = summarise_column(Column("x", Kind.NUMERIC, np.array(values)))
    assert "nan" not in str(summary.facts)
    assert len(set(summary.bars)) == len(set(map(str, values)))


def test_bins_are_drawn_on_the_histogram_and_bars_select_their_rows(app):
    app.choose("Bins", "Equal width")
    app.type_into(app.control("How many", QSpinBox), "2")
    app.show_view("Columns")
    cards = app.view.cards
    assert cards.shown.by_place[4].edges.tolist() == [(172 + 231) / 2]
    assert cards.shown.by_place[3].edges is None
    box = cards.bars_box(1)
    app.drag(cards, box.center(), QPointF(box.right() - 2, box.center().y()))
    assert set(PENGUINS.column("island").cells(selected(app))) == {"Dream", "Torgersen"}
    assert cards.shown.by_place[0].selected.sum(axis=1).tolist() == [108, 68, 0]
    assert cards.tip_at(box.center()) == "Dream: 124 penguins"


def test_a_selection_in_the_matrix_lights_the_same_rows_everywhere(app):
    app.show_view("Pairs")
    plot = app.view.plot
    assert [scale.column.name for scale in plot.matrix.scales][:2] == ["bill_length_mm", "flipper_length_mm"]
    box = plot.box(0, 1)
    app.drag(plot, box.topLeft() + QPointF(1, 1), QPointF(box.right(), box.center().y()))
    flippers = PENGUINS.column("flipper_length_mm").values
    assert np.array_equal(selected(app), flippers > 201.5)
    cell = plot.matrix.cells[3, 2]
    assert np.array_equal(cell.styles < DIMMED, selected(app)[cell.rows])
    app.show_view("Clusters")
    assert np.array_equal(app.view.plot.dots.styles < DIMMED, selected(app))
    heaviest = QPointF(*app.view.plot.frame.pixels(app.view.plot.dots.plane.points[:, 185]))
    assert "Row 186\nspecies: Gentoo" in app.view.plot.tip_at(heaviest)


def test_a_confusion_cell_brings_up_its_images_and_pairs(app):
    app.choose("Data", "MNIST digits")
    app.show_view("Scores")
    card = app.view.cards[0].matrix
    box = card.matrix_box()[0]
    app.click(card, box.topLeft() + QPointF(0.95 * box.width(), 0.45 * box.height()))
    app.show_view("Images")
    assert app.view.grid.count == card.card.score.confusion.counts[4, 9] > 0
    assert "label: 4\nprediction: 9" in app.view.grid.tip_at(app.view.grid.tile(0).center())
    app.show_view("Matches")
    app.settle()
    assert "labelled 4. Its best match among 60,000 is labelled 9" in app.sentence
    app.show_view("Columns")
    bar = app.view.cards.verticalScrollBar()
    bar.setValue(bar.maximum())
    app.settle()
    assert app.view.cards.shown.by_place[784].summary.column.name == "pixel783"


def test_data_that_no_method_fits_can_still_be_explored(app, tmp_path):
    (tmp_path / "kinds.csv").write_text("kind\n" + "a\nb\n" * 500)
    app.open(tmp_path / "kinds.csv")
    app.choose("Method", "Image matching")
    assert "none of the methods fits" in app.window.model.notice.message.text()
    app.show_view("Columns")
    assert app.view.cards.shown.by_place[0].counts.sum() == 1000


def test_a_selection_is_never_shown_on_other_data(app):
    app.workspace.select(np.ones(PENGUINS.rows, bool))
    selected_penguins = app.workspace.lens
    app.choose("Data", "Iris")
    app.workspace.lens = selected_penguins  # as a pinned run that lags behind would share it
    assert app.workspace.sight().selected is None
