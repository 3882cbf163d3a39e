import unicodedata

import numpy as np
import pytest

from tests.helpers import cells, read, run, table
from workbench.core.pieces import Pieces
from workbench.data.testing import Testing
from workbench.data.typed_row import encode_typed


def test_numpy_dates_that_count_like_years_stay_dates(tmp_path):
    days = ["1903-01-01", "1905-06-30", "1907-12-24"]
    np.save(tmp_path / "days.npy", np.array([*days, "NaT"], "datetime64[D]"))
    assert cells(read(tmp_path / "days.npy")) == {"x1": [*days, ""]}


@pytest.mark.parametrize(("typed", "meant"), [("20,550", 20_550), ("2,5", 2.5), ("−1.5e3", -1500), ("", 20_550)])
def test_a_typed_number_is_read_as_the_window_spells_it(typed, meant):
    problem = run("cart", table([[20_000], [21_100]], [0, 1]), testing=Testing("none")).problem
    row = encode_typed(problem, {"x0": typed}, False)
    assert row.x[0] == encode_typed(problem, row.texts, False).x[0] == meant


def test_arff_takes_the_chosen_date_order_and_separate_accents(tmp_path):
    text = "@relation r\n@attribute d date\n@attribute c {café,tea}\n@data\n01/02/2020,café\n"
    (path := tmp_path / "a.arff").write_text(unicodedata.normalize("NFD", text), encoding="utf-8")
    assert cells(read(path, date_order="day-first")) == {"d": ["2020-02-01"], "c": ["café"]}


@pytest.mark.parametrize("text", ["İzmir zmi", unicodedata.normalize("NFD", "été zmi")])
def test_a_piece_is_found_where_it_is(text):
    assert {text[start:end] for piece, start, end in Pieces("spectrum", 3).located(text) if piece == "zmi"} == {"zmi"}


@pytest.mark.parametrize("columns", [8, 9])
def test_a_row_of_zeros_is_nearest_to_its_like_by_cosine(columns):
    x = np.vstack([np.eye(columns), np.zeros(columns)])
    result = run("knn", table(x, x.any(axis=1)), {"k": 1, "distance": "cosine"}, scale="none", testing=Testing("none"))
    assert result.steps[-1].train_predictions().tolist() == result.problem.train.y.tolist()
