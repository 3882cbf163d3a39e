"""Dates in the usual spellings, as days since 1970."""

import math
import re
from datetime import date
from typing import NamedTuple

from workbench.core.dataset import SECONDS_PER_DAY

_MONTH_NAMES = (
    "january januar janvier janv enero ene",
    "february februar février févr febrero",
    "march märz mär mrz mars marzo",
    "april avril avr abril abr",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet juil julio",
    "august août agosto ago",
    "september sept septembre septiembre",
    "october oktober okt octobre octubre",
    "november novembre noviembre",
    "december dezember dez décembre déc diciembre dic",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in (names[:3], *names.split())}
_TIME = re.compile(
    r"(?:t|,? (?:at )?)(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?"
    r" ?(?P<half>[ap])?(?(half)\.?m\.?) ?(?:z|utc|gmt|[a-z]{1,3}t)?(?:(?P<zone>[-+]\d\d?):?(?P<zone_minutes>\d\d)?)?$"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_NAME, _DAY, _YEAR = r"(?P<m>[^\W\d_]{3,10})\.?", r"(?P<d>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<y>\d{4}|\d\d)"
_UNAMBIGUOUS = [
    re.compile(pattern)
    for pattern in (
        r"(?P<y>\d{4})([-/.])(?P<m>\d\d?|[^\W\d_]{3,10})\2(?P<d>\d\d?)",
        r"(?P<y>[12]\d{3})[-/](?P<m>\d\d)",
        rf"{_DAY}[-/ ]?(?:of |de )?{_NAME},?[-/ ]?(?:de )?{_YEAR}",
        rf"{_NAME}[-/ ]{_DAY}(?:, ?|[-/ ]){_YEAR}",
        rf"{_NAME}[- ](?P<y>\d{{4}})",
        rf"{_NAME}-(?P<y>\d\d)",
        r"(?P<m>\d\d)[./](?P<y>[12]\d{3})",
    )
]
_EITHER_ORDER = re.compile(r"(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)")
_EPOCH = date(1970, 1, 1).toordinal()


class Date(NamedTuple):
    """A cell's value under each order of day and month, NaN where it cannot be read that way."""

    day_first: float
    month_first: float


NOT_A_DATE = Date(math.nan, math.nan)


def parse_date(cell: str) -> Date:
    if not 6 <= len(cell) <= 60:
        return NOT_A_DATE
    text, time = _WEEKDAY.sub("", " ".join(cell.casefold().split())), 0.0
    if clock := _TIME.search(text):
        text, time = text[: clock.start()], _time_of_day(clock)
    if either := _EITHER_ORDER.fullmatch(text):
        first, mark, second, year = either.groups()
        day_first, month_first = _days(year, second, first), _days(year, first, second)
        if mark.startswith(".") and not math.isnan(day_first):  # dots go with the day first everywhere
            month_first = math.nan
        return Date(day_first + time, month_first + time)
    for pattern in _UNAMBIGUOUS:
        if found := pattern.fullmatch(text):
            days = _days(found["y"], found["m"], found.groupdict().get("d", "1")) + time
            return Date(days, days)
    return NOT_A_DATE


def is_date(cell: str) -> bool:
    return not all(map(math.isnan, parse_date(cell)))


def _days(year: str, month: str, day: str) -> float:
    # Two-digit years turn over as in spreadsheets: 29 is 2029, and 30 is 1930.
    century = 0 if len(year) == 4 else 2000 if int(year) < 30 else 1900
    try:
        return date(century + int(year), _MONTHS.get(month) or int(month), int(day)).toordinal() - _EPOCH
    except ValueError:
        return math.nan


def _time_of_day(clock: re.Match[str]) -> float:
    hour = int(clock["hour"])
    if hour > 24:
        return math.nan
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    minutes = 60 * hour + int(clock["minute"])
    if zone := clock["zone"]:
        minutes -= int(zone) * 60 + int(zone[0] + (clock["zone_minutes"] or "0"))
    return (60 * minutes + float((clock["second"] or "0").replace(",", "."))) / SECONDS_PER_DAY
