import math
from datetime import datetime, timedelta

import numpy as np
import pytest

from workbench.data.dates import is_date, parse_date
from workbench.data.numbers import is_number, parse_number


@pytest.mark.parametrize("thousands", ["", ",", " ", "\u202f", "'"])
@pytest.mark.parametrize("dress", ["{}", "${}", "{} €", "{}%", "EUR {}", "{} kg"])
def test_written_numbers_read_back(thousands, dress):
    random = np.random.default_rng(0)
    for _ in range(100):
        decimals = int(random.integers(5))
        value = round(random.normal() * 10.0 ** random.integers(9), decimals)
        english = f"{value:,.{decimals}f}".replace(",", thousands)
        continental = english.translate(str.maketrans(".,", ",."))
        assert parse_number(dress.format(english)).with_point == value
        assert parse_number(dress.format(continental)).with_comma == value


@pytest.mark.parametrize(
    ("cell", "value"),
    [("−4.5", -4.5), ("(12)", -12), ("12-", -12), ("-$3", -3), ("+.5", 0.5), ("1.5E-3", 0.0015), ("12,34,567", 1234567),
     ("\uff11\uff12", 12)],
)  # fmt: skip
def test_other_spellings(cell, value):
    assert parse_number(cell).with_point == value


@pytest.mark.parametrize(
    "cell", ["", ".", "1st", "1.2.3", "12 34", "1,23,4", "3+", "1-2", "inf", "1e999", "10²", "(1", "1_0"]
)
def test_not_numbers(cell):
    assert not is_number(cell)


@pytest.mark.parametrize(
    ("spelling", "order"),
    [("%Y-%m-%d", 0), ("%Y/%m/%d", 1), ("%d.%m.%Y", 0), ("%d/%m/%y", 0), ("%m/%d/%Y", 1), ("%d %B %Y", 1),
     ("%b %d, %Y", 0), ("%d-%b-%y", 0), ("%A, %B %d, %Y", 0), ("%Y-%m-%dT%H:%M:%SZ", 0), ("%m/%d/%Y %I:%M:%S %p", 1)],
)  # fmt: skip
def test_written_dates_read_back(spelling, order):
    for seconds in np.random.default_rng(0).integers(-(10**9), 1.8 * 10**9, size=100).tolist():
        text = (datetime(1970, 1, 1) + timedelta(seconds=seconds)).strftime(spelling)
        expected = seconds / 86_400 if "%S" in spelling else seconds // 86_400
        assert parse_date(text)[order] == pytest.approx(expected, abs=1e-9)


def test_time_zones_are_taken_off():
    assert parse_date("2024-01-01T01:30:00+01:30") == parse_date("2024-01-01")


def test_only_possible_orders_are_offered():
    assert math.isnan(parse_date("25/04/2024").month_first)
    assert not any(map(is_date, ["2024-02-30", "May", "1.2.3", "room 12", "13/13/2024", "12:30:00"]))
