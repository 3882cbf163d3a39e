"""Which character separates the cells of a text file."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from workbench.data.numbers import is_number

# In order of preference: a comma may be a decimal mark, and a space part of a name.
SEPARATORS = ("\t", ";", "|", ",", " ")
_DECIMAL_COMMA = re.compile(r"-?\d+(,\d+)?")

csv.field_size_limit(2**30)


def records(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def find_separator(lines: list[str]) -> str:
    """The candidate that gives the most rows of one width."""
    lines = [line for line in lines if line.strip()]
    if declared := re.fullmatch(r'"?sep=([^"\n])"?\s*', lines[0]):
        return declared[1]
    if "," not in lines[0] and len(lines) > 1 and all(_DECIMAL_COMMA.fullmatch(s.strip()) for s in lines[1:]):
        return ";"  # one column of numbers with decimal commas
    regularity = {separator: _regularity(lines, separator) for separator in SEPARATORS}
    best = max(regularity.values())
    if best == 0:
        return "\t" if not any("\t" in line for line in lines) and any("," in line for line in lines) else ","
    return next(separator for separator in SEPARATORS if regularity[separator] >= 0.8 * best)


def _regularity(lines: list[str], separator: str) -> float:
    rows = list(records(lines, separator))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, alike = widths.most_common(1)[0]
    if separator == " ":
        # Words and sentences have spaces too, so ask for a column of numbers and for no other separator.
        columns = zip(*(row for row in rows[len(rows) // 2 :] if len(row) == width), strict=True)
        has_numbers = any(all(map(is_number, column)) for column in columns)
        rival = any(_regularity(lines, other) >= 0.9 for other in SEPARATORS[:3])
        last = rows[-1]
        commas = any("," in cell and not is_number(cell) for cell in last) or any(c.endswith(",") for c in last)
        return alike / len(rows) if has_numbers and not rival and not commas and alike >= 0.7 * (len(rows) - 1) else 0
    split = sum(widths.values())
    return (alike + split) / 2 / len(rows) if 2 * split >= len(rows) or split >= 3 > len(widths) else 0
