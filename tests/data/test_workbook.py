import csv
import zipfile
from datetime import date, datetime

import openpyxl
import pandas as pd
import pytest
import xlwt

from tests.helpers import cells, kinds, read, sample
from workbench.core.errors import Refusal
from workbench.data.samples import SAMPLES


def typed(cell):
    try:
        return float(cell)
    except ValueError:
        return None if cell == "NA" else cell


TEXT = list(csv.reader(SAMPLES["penguins"].path.read_text().splitlines()))
ROWS = [[typed(cell) for cell in row] for row in TEXT]


def write_xlsx(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def write_xls(path, rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            sheet.write(down, across, cell)
    book.save(path)


RESAVINGS = {
    "xlsx": lambda path: write_xlsx(path, data=ROWS),
    "xls": lambda path: write_xls(path, ROWS),
    "ods": lambda path: pd.DataFrame(ROWS).to_excel(path, engine="odf", header=False, index=False),
    "numbers stored as text": lambda path: write_xlsx(path, data=TEXT),
    "title and margins": lambda path: write_xlsx(
        path, data=[[], [None, "Penguins"], [], *([None, *row] for row in ROWS)]
    ),
    "totals and a note": lambda path: write_xlsx(path, data=[*ROWS, ["Total", None, 15021.3], [], ["Source: Palmer"]]),
    "cover sheet": lambda path: write_xlsx(path, about=[["Penguins"], [], ["By", "K. Gorman"]], empty=[], data=ROWS),
}


@pytest.mark.parametrize("name", RESAVINGS)
def test_a_workbook_reads_like_the_clean_csv_whatever_its_name(tmp_path, name):
    RESAVINGS[name](tmp_path / "book.ods")
    data = read((tmp_path / "book.ods").rename(tmp_path / "book.csv"))
    assert kinds(data) == kinds(sample("penguins"))
    assert cells(data) == cells(sample("penguins"))


def test_sheets_are_chosen_by_name_or_number(tmp_path):
    write_xlsx(tmp_path / "b.xlsx", First=ROWS, Second=[["a", "b"], [1, 2]])
    assert read(tmp_path / "b.xlsx").reading.sheets == ("First", "Second")
    assert [read(tmp_path / "b.xlsx", sheet=sheet).rows for sheet in (None, "second", "2")] == [344, 1, 1]
    with pytest.raises(Refusal, match="no sheet “x”, only “First” and “Second”"):
        read(tmp_path / "b.xlsx", sheet="x")


def test_dates_flags_merged_labels_and_true_numbers_beside_typed_ones(tmp_path):
    rows = [
        ["site", "day", "ok", "n"],
        ["north", date(2024, 1, 2), True, 1.234],
        [None, datetime(2024, 3, 4, 6), False, "2,5"],
        ["south", None, True, "3,5"],
    ]
    book = write_xlsx(tmp_path / "b.xlsx", data=rows)
    book["data"].merge_cells("A2:A3")
    book.save(tmp_path / "b.xlsx")
    assert cells(read(tmp_path / "b.xlsx")) == {
        "site": ["north", "north", "south"],
        "day": ["2024-01-02", "2024-03-04 06:00:00", ""],
        "ok": ["True", "False", "True"],
        "n": ["1.234", "2.5", "3.5"],
    }


def test_a_stray_cell_far_out_is_refused_before_it_fills_the_memory(tmp_path):
    book = write_xlsx(tmp_path / "b.xlsx", data=ROWS[:5])
    book["data"]["XFD1048576"] = 1
    book.save(tmp_path / "b.xlsx")
    with pytest.raises(Refusal, match="limit"):
        read(tmp_path / "b.xlsx")


def test_empty_and_damaged_workbooks_say_so(tmp_path):
    write_xlsx(tmp_path / "empty.xlsx", data=[])
    write_xlsx(tmp_path / "whole.xlsx", data=ROWS)
    write_xls(tmp_path / "whole.xls", ROWS)
    for name in ("xlsx", "xls"):
        (tmp_path / f"cut.{name}").write_bytes((tmp_path / f"whole.{name}").read_bytes()[:5000])
    with zipfile.ZipFile(tmp_path / "hollow.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "nonsense")
    for name, cause in (
        ("empty.xlsx", "empty"),
        ("cut.xlsx", "damaged"),
        ("cut.xls", "damaged"),
        ("hollow.xlsx", "damaged"),
    ):
        with pytest.raises(Refusal, match=f"cannot be read.*{cause}"):
            read(tmp_path / name)
