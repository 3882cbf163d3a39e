"""Finding the header, and the first row of data, among a table's first rows."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high

from workbench.core.errors import Refusal
from workbench.core.wording import ROWS
from workbench.data.dates import is_date
from workbench.data.numbers import is_gap_among_numbers, is_number, parse_number

Row = list[str]

MOST_ROWS_ABOVE_DATA, MOST_ROWS_UNDER_HEADER = 60, 3
REMARK = re.compile(
    r"#(?: |$)|// |```|---|===|©|\* "
    r"|(?:data )?(?:sources?|notes?|quelle|exported|generated|created|copyright)\b[^:]{0,20}:",
    re.IGNORECASE,
)
# What survey tools and Markdown put under the names.
_SUBHEADING = re.compile(r'(?:Open-Ended )?Response|\{"ImportId".*|:?-{3,}:?')
_UNIT = re.compile(
    r"[(\[].*[)\]]|[^\w\s]{1,2}|°\s?[cfk]|(?:in )?(?:[kcmµun]?(?:m|g|s|l|v|w|pa|hz|mol)[²³23]?|min|h|ft|in|lbs?"
    r"|mph|eur|usd|gbp|years?|days?|yyyy|units?|counts?|grams?|percent)(?:/\w+[²³]?)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Heading:
    header: int | None  # positions among all rows, blank ones included
    first_data: int
    notes: tuple[str, ...]


def find_heading(rows: list[Row], header_row: int | None = None) -> Heading:
    """`rows` are stripped, equally long and not all blank. A given `header_row` counts from 1; 0 is none."""
    used = [at for at, row in enumerate(rows) if any(row)]
    plain = [at for at in used if _filled(rows[at]) > 1 or not REMARK.match(rows[at][0])] or used
    body = [rows[at] for at in plain[len(plain) // 2 :]][:50]
    usual = median_high(_filled(row) for row in body)
    body = [row for row in body if 2 * _filled(row) >= usual and not REMARK.match(row[0])] or body
    amounts = [at for at, cells in enumerate(zip(*body, strict=True)) if _mostly_amounts(cells)]
    top = plain[:MOST_ROWS_ABOVE_DATA]
    corner = any(row[0] for row in body)  # a header may leave the cell above the row names empty
    enough = max(min(2, usual), 0.6 * usual)
    full = [at for at in top if _filled(rows[at]) + (corner and not rows[at][0]) >= enough] or top
    notes = []
    if header_row is not None:
        header = header_row - 1 if header_row else None
        if header is not None and header not in used:
            raise Refusal(f"Row {header_row:,} cannot be the header: it is blank, or too far down.")
    else:
        header = _worded_header(rows, full, amounts)
        if header is None and _is_header(rows[full[0]], [rows[at] for at in plain if at > full[0]], amounts):
            header = full[0]
            if amounts and all(_is_amount(cell) for cell in rows[header] if cell):
                notes.append(f"Row {header + 1} is taken as the header, although it holds numbers.")

    start = full[0] if header is None else header
    if skipped := sum(at < start for at in used):
        notes.append(f"Skipped {ROWS.count(skipped)} above the table.")
    if header is None:
        return Heading(None, start, (*notes, "There is no header row, so the columns are numbered."))
    first_data = header + 1
    for at in [at for at in used if at > header][:MOST_ROWS_UNDER_HEADER]:
        if _is_units_row(rows[at], amounts):
            notes.append(f"File row {at + 1} holds units, not data.")
        elif _continues_header(rows[at], rows[header], amounts) or _has_subheading(rows[at], rows[at + 1 :]):
            notes.append(f"File row {at + 1} belongs to the header, and is not data.")
        else:
            break
        first_data = at + 1
    return Heading(header, first_data, tuple(notes))


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _is_amount(cell: str) -> bool:
    return is_number(cell.lstrip("<>≤≥~ ")) or is_date(cell)


def _is_word(cell: str) -> bool:
    return not is_gap_among_numbers(cell) and not _is_amount(cell)


def _mostly_amounts(cells: tuple[str, ...]) -> bool:
    given = [cell for cell in cells if not is_gap_among_numbers(cell)]
    return sum(map(_is_amount, given)) > 0.6 * len(given)


def _is_units_row(row: Row, amounts: list[int]) -> bool:
    if set(row) <= {"", "-", "–"}:  # a dash for each column without a unit
        return True
    over_amounts = [row[at] for at in amounts if row[at]]
    if any(map(_is_amount, over_amounts)) or not any(map(_is_word, over_amounts)):
        return False
    given = [cell for cell in row if not is_gap_among_numbers(cell)]
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in given) > len(given)


def _continues_header(row: Row, header: Row, amounts: list[int]) -> bool:
    if any(_is_amount(row[at]) for at in amounts):
        return False
    names_the_index = bool(row[0]) and _filled(row) == 1 < _filled(header) and not header[0]
    # One word over and over, such as "absent", is a row of data.
    different_words = {row[at] for at in amounts if _is_word(row[at])}
    return names_the_index or len(different_words) > 1


def _has_subheading(row: Row, below: list[Row]) -> bool:
    """As survey tools write them. A “Response” that recurs in its column, or stands beside a number, is an outcome."""
    own = (at for at, cell in enumerate(row) if _SUBHEADING.fullmatch(cell))
    return not any(map(_is_amount, row)) and any(all(other[at] != row[at] for other in below) for at in own)


def _worded_header(rows: list[Row], full: list[int], amounts: list[int]) -> int | None:
    """The first row with words over the columns of numbers, unless it turns out to be part of a preamble."""

    def is_worded(at: int) -> bool:
        return sum(_is_word(rows[at][c]) for c in amounts) > sum(_is_amount(rows[at][c]) for c in amounts)

    header, data_rows = None, 0
    for at in full:
        row = rows[at]
        if is_worded(at):
            if header is None or _gives_way(rows, header, at):
                header, data_rows = at, 0
            elif len(full) > 3 and _filled(row) == 2 and at == header + 2 and not _is_units_row(row, amounts):
                header = at  # the two rows above are pairs of a name and a value
        elif not row[0].endswith(":") and _filled(row) >= max(map(_filled, rows[at : at + 8])):
            data_rows += 1
            if data_rows >= (3 if header is None else 1):
                break
    if header is None:  # settings that look like data, then a blank row, and then the table
        return next((at for at in full if 0 < 2 * at <= len(rows) and not any(rows[at - 1]) and is_worded(at)), None)
    return header


def _gives_way(rows: list[Row], header: int, later: int) -> bool:
    spare = _filled(rows[later]) - _filled(rows[header])
    if spare:
        return spare > (not rows[header][0])
    is_remark = rows[header][0].endswith(":") or bool(REMARK.match(rows[header][0]))
    return is_remark or not any(rows[later - 1]) or _filled(rows[later]) == 1


def _is_header(row: Row, below: list[Row], amounts: list[int]) -> bool:
    """For a first row that does not simply have words over numbers."""
    labels = [at for at, cell in enumerate(row) if cell and at not in amounts]
    recurring = sum(any(other[at] == row[at] for other in below if other != row) for at in labels)
    if not amounts:
        return 2 * recurring < len(labels)
    named = [at for at in amounts if row[at]]
    names = [parse_number(row[at]).with_point for at in named]
    if recurring or any(_is_word(row[at]) for at in amounts):
        return not recurring and not any(name % 1 > 0 for name in names)
    if named and all(is_date(row[at]) for at in named):
        return not any(is_date(other[at]) for other in below[:5] for at in named)
    # Numbers that name columns, such as years or 0, 1, 2, are whole, in order, and unlike the numbers below.
    steps = {second - first for first, second in pairwise(names)}
    if not names or any(name % 1 != 0 for name in names) or (steps and min(steps) <= 0 <= max(steps)):
        return False
    counts_up = steps <= {1} and names[0] in (0, 1)
    has_corner = len(names) < _filled(row) or (not row[0] and any(other[0] for other in below))
    if counts_up and (len(names) > (3 if names[0] == 0 else 10) or (has_corner and (len(names) > 2 or not row[0]))):
        return True
    columns = [[other[at] for other in below[:50]] for at in named]
    are_years = all(1800 <= name <= 2100 for name in names)
    if are_years and len(steps) == 1 and abs(min(steps)) in (1, 5, 10):
        return not all(1800 <= parse_number(cell).with_point <= 2100 for cells in columns for cell in cells)
    is_unlike = all(_stands_apart(name, cells, counts_up) for name, cells in zip(names, columns, strict=True))
    return is_unlike and (are_years or len(names) > (1 if counts_up else 2))


def _stands_apart(name: float, cells: list[str], counts_up: bool) -> bool:
    values = [value for cell in cells if (value := max(parse_number(cell)[:2], key=lambda v: v == v)) == value]
    if not values:
        return False
    reach = 2 * (max(values) - min(values)) + 2
    is_far = not min(values) - reach <= name <= max(values) + reach
    return is_far or (counts_up and sum(value % 1 > 0 for value in values) > 0.7 * len(values))


def column_names(header: Row) -> tuple[list[str], list[str]]:
    """A distinct name for every column, and notes on those that had to change."""
    names: dict[str, None] = {}
    uses: Counter[str] = Counter()
    given = [" ".join(cell.split()) for cell in header]
    taken, notes = set(given), []
    for at, cell in enumerate(given):
        name = stem = cell or f"column {at + 1}"
        while name in names or (name != cell and name in taken):
            uses[stem] += 1
            name = f"{stem} ({uses[stem] + 1})"
        if cell and name != cell:
            notes.append(f"A second column named “{cell}” is now “{name}”.")
        names[name] = None
    return list(names), notes
