"""Numbers as people write them: either decimal mark, thousands marks, signs, currencies and units."""

import math
import re
from typing import NamedTuple

ERROR_CELL = re.compile(r"#[A-ZÄÖÜ_¡¿][A-ZÄÖÜ_/0.]*[!?]|#N/?[AVD]|#{3,}|Err:\d{3}")
# In a column of labels only these exact spellings are gaps: "None", "Na" and "-" can be real labels.
LABEL_GAPS = frozenset({"", "NA", "N/A", "n/a", "N.A.", "n.a.", "NaN", "nan", "NULL", "null", "?", "<NA>", r"\N"})
NUMBER_GAPS = frozenset(
    {mark.casefold() for mark in LABEL_GAPS}
    | {"none", "nil", "missing", "unknown", "nat", "n.d.", "-", "--", "---", "–", "—", ".", "..", "...", "…"}
)

_CURRENCY = r"(?:US|R|[ACS])?\$|[€£¥₹₽₩₺₪]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł|Kč"
_UNIT = r"%|‰|°[CF]?|[kcmµ]?m|[km]?g|m?s|min|h|m?[lL]|km/h|mph|lbs?|oz|ft|k?Wh?"
_DRESSED = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+−–])?\s*(?P<before>{_CURRENCY})?\s*(?P<inner_sign>[-−–])?"
    rf"(?P<digits>[\d.,](?:[\d.,'’\s]*[\d.,])?)(?P<exponent>[eE][-+−]?\d{{1,3}})?(?P<late_sign>-)?"
    rf"\s*(?P<after>{_CURRENCY}|{_UNIT})?(?(open)\))",
    re.ASCII,
)
# Narrow and unbreakable spaces, and the full-width forms that East Asian keyboards type.
_TO_ASCII = dict.fromkeys(map(ord, "\u00a0\u202f\u2009"), ord(" ")) | {0xFEE0 + code: code for code in range(33, 127)}


def _style(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}'’ ]\d{{3}})+|[1-9]\d?(?:{thousands}\d\d)+{thousands}\d{{3}}"
    return re.compile(rf"(?P<whole>{grouped}|\d+|(?={decimal}\d))(?:{decimal}(?P<fraction>\d*))?", re.ASCII)


_POINT, _COMMA = _style(r"\.", ","), _style(",", r"\.")
_MONTH_AND_YEAR = re.compile(r"0[1-9]\.(?:19|20)\d\d")
_NOT_DIGITS = re.compile(r"\D")
_PLAINEST = re.compile(r"-?(?:0|[1-9]\d{0,14})(?P<fraction>\.(?:\d{1,2}|\d{4,}))?", re.ASCII)


class Number(NamedTuple):
    """A cell's value under each decimal mark, NaN where it cannot be read that way."""

    with_point: float
    with_comma: float
    unit: str = ""

    @property
    def value(self) -> float:
        """Where nothing else settles the mark."""
        return self.with_comma if math.isnan(self.with_point) else self.with_point


NOT_A_NUMBER = Number(math.nan, math.nan)


def parse_number(cell: str) -> Number:
    if _MONTH_AND_YEAR.fullmatch(cell):
        return NOT_A_NUMBER
    if plain := _PLAINEST.fullmatch(cell):
        value = float(cell)
        return Number(value, math.nan if plain["fraction"] else value)
    dressed = len(cell) < 400 and _DRESSED.fullmatch(cell.translate(_TO_ASCII))
    if not dressed:
        return NOT_A_NUMBER
    negative = dressed["open"] or dressed["inner_sign"] or dressed["late_sign"] or dressed["sign"] not in ("+", None)
    exponent = (dressed["exponent"] or "").replace("−", "-")

    def under(style: re.Pattern[str]) -> float:
        parts = style.fullmatch(dressed["digits"])
        if not parts:
            return math.nan
        value = float(f"{_NOT_DIGITS.sub('', parts['whole'])}.{parts['fraction'] or 0}{exponent}")
        return math.nan if math.isinf(value) else -value if negative else value

    return Number(under(_POINT), under(_COMMA), dressed["before"] or dressed["after"] or "")


def is_number(cell: str) -> bool:
    number = parse_number(cell)
    return not (math.isnan(number.with_point) and math.isnan(number.with_comma))


def is_gap_among_numbers(cell: str) -> bool:
    return cell.casefold() in NUMBER_GAPS or bool(ERROR_CELL.fullmatch(cell))
