"""The awkward files of tests/cases, each against the outcome that cases.json gives."""

import json

import numpy as np
import pytest

from tests.helpers import CASES, read

READING = [case for case in json.loads((CASES / "cases.json").read_text("utf-8")) if case["file"].startswith("r")]


@pytest.mark.parametrize("case", READING, ids=lambda case: case["file"])
def test_reading(case):
    data, right = read(CASES / case["file"]), case["right"]
    if case["file"].startswith("r05"):  # NA among labels is ambiguous: the default is stated, and one switch undoes it
        assert "“region”, “NA” is taken as missing" in data.notes[0]
        (switch,) = data.reading.alternatives
        data = read(CASES / case["file"], **{switch.option: switch.value})
    assert data.rows == right["rows"]
    assert [column.name for column in data.columns] == right["columns"]
    assert {column.name: column.kind for column in data.columns} == right["kinds"]
    assert {column.name: column.missing for column in data.columns} == right["missing"]
    assert {name: np.nanmean(data.column(name).values) for name in right["means"]} == pytest.approx(right["means"])
    for name, values in right["values"].items():
        assert [data.column(name).cell(row) or None for row in range(data.rows)] == values
