"""Which character separates the cells of a text file, and whether its quotation marks enclose them."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import Any

from workbench.core.errors import Refusal
from workbench.data.dates import is_date
from workbench.data.numbers import is_gap_among_numbers, is_number

SEPARATORS = ("\t", ";", ",", "|", " ")  # in order of preference

csv.field_size_limit(2**30)


class Quoting(Enum):
    WITHIN_LINES = auto()
    OVER_LINES = auto()  # some quoted cells hold line ends
    NONE = auto()  # the marks are just characters, as in 5" or a ditto mark

    @property
    def for_csv(self) -> Any:
        return csv.QUOTE_NONE if self is Quoting.NONE else csv.QUOTE_MINIMAL


def records(lines: Iterable[str], separator: str, quoting: Quoting = Quoting.OVER_LINES, strict: bool = False) -> Any:
    """A `csv` reader."""
    if separator == " ":
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, quoting=quoting.for_csv, strict=strict)


def find_separator(lines: list[str]) -> str:
    """Of the candidates that give rows of one width, one that leaves no other inside the cells."""
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if not line.startswith("# ")] or lines
    if declared := re.fullmatch(r'"?sep=([^"\n])"?\s*', lines[0]):
        if not declared[1].isascii():
            raise Refusal(f"Its cells are parted by “{declared[1]}”. Save it with commas, semicolons or tabs.")
        return declared[1]
    regularity = {separator: _regularity(lines, separator) for separator in SEPARATORS}
    best = max(regularity.values())
    if best == 0 or _is_one_column(lines):
        return next((unused for unused in ",;\t|" if not any(unused in line for line in lines)), ",")
    plausible = [separator for separator in SEPARATORS if regularity[separator] >= 0.8 * best]
    return min(plausible, key=lambda separator: (_leaves_others(lines, separator, plausible), -regularity[separator]))


def _is_one_column(lines: list[str]) -> bool:
    """A heading over cells such as 1,5 or 5 kg or Smith, John."""
    heading, cells = lines[0], [line.strip() for line in lines[1:]]
    if not cells or re.search(r"[,;\t|]", heading):
        return False
    amounts = sum(is_number(cell) or is_date(cell) for cell in cells)
    if len(heading.split()) > 1 and all(len(cell.split()) == len(heading.split()) for cell in cells):
        return amounts == len(cells) and not all(cell.replace(" ", "").isdigit() for cell in cells)
    names = len(heading.split()) <= 2 and all(re.fullmatch(r"[^\d,]+, [^\d,]+", cell) for cell in cells)
    return names or amounts >= 0.8 * len(cells)


def _regularity(lines: list[str], separator: str) -> float:
    rows = [next(records([line], separator)) for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, alike = widths.most_common(1)[0]
    if separator == " ":
        # Words and sentences have spaces too, so ask for a column of numbers and for no other separator.
        columns = zip(*(row for row in rows[len(rows) // 2 :] if len(row) == width), strict=True)
        has_numbers = any(
            any(map(is_number, c)) and all(is_number(x) or is_gap_among_numbers(x) for x in c) for c in columns
        )
        has_numbers = has_numbers or all('" "' in line for line in lines[-3:])  # as R writes words
        others = any(re.search(r"[;|]|,$", cell) or ("," in cell and not is_number(cell)) for cell in rows[-1])
        return alike / len(rows) if has_numbers and not others and alike >= 0.7 * (len(rows) - 1) else 0
    split = sum(widths.values())
    return (alike + split) / 2 / len(rows) if 2 * split >= len(rows) or split >= 3 > len(widths) else 0


def _leaves_others(lines: list[str], separator: str, plausible: list[str]) -> bool:
    """Whether most rows keep a rival separator in a cell, other than as a decimal comma or within quotes."""
    rivals = [other for other in plausible if other not in (separator, " ")]
    rows = [re.sub(r'"[^"]*"', "", line).split(separator.strip(" ") or None) for line in lines[-20:]]
    left = [any(other in cell and not is_number(cell.strip()) for cell in row for other in rivals) for row in rows]
    return 2 * sum(left) > len(left)


def find_quoting(read_lines: Callable[[], Iterable[str]], separator: str) -> Quoting:
    """A stray mark that is taken to open a cell would swallow the rows after it."""
    opening = re.compile(rf'(?:^|{re.escape(separator)}) *"')
    if not any(line.count('"') % 2 and opening.search(line) for line in read_lines()):
        return Quoting.WITHIN_LINES
    lines = [line for line in read_lines() if separator in line or '"' in line]
    is_cut_short = not any(line.count('"') % 2 for line in lines[:-1]) and not lines[-1].endswith("\n")
    if len({line.count(separator) for line in lines}) == 1 and separator in lines[0] and not is_cut_short:
        return Quoting.NONE
    reader, start = (
        records((re.sub(r'" +(?=[,;|\t\n])', '"', line) for line in read_lines()), separator, strict=True),
        0,
    )
    try:
        for _ in reader:
            start = reader.line_num
    except csv.Error:
        if separator == "\t":
            return Quoting.NONE
        raise Refusal(f"A quotation mark in row {start + 1:,} is never closed. Close it, or remove it.") from None
    return Quoting.OVER_LINES
