"""Finding the header, and the first row of data, among a table's first rows."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high

from workbench.data.dates import is_date
from workbench.data.numbers import is_gap_among_numbers, is_number, parse_number

Row = list[str]

MOST_ROWS_ABOVE_DATA = 60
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


def find_heading(rows: list[Row]) -> Heading:
    """`rows` are stripped, equally long and not all blank."""
    used = [at for at, row in enumerate(rows) if any(row)]
    body = [rows[at] for at in used[len(used) // 2 :]][:50]
    amounts = [at for at, cells in enumerate(zip(*body, strict=True)) if _mostly_amounts(cells)]
    usual = median_high(_filled(row) for row in body)
    top = used[:MOST_ROWS_ABOVE_DATA]
    corner = any(row[0] for row in body)  # a header may leave the cell above the row names empty
    enough = max(min(2, usual), 0.6 * usual)
    full = [at for at in top if _filled(rows[at]) + (corner and not rows[at][0]) >= enough] or top
    header = _worded_header(rows, full, amounts)
    if header is None and _is_header(rows[full[0]], [rows[at] for at in used if at > full[0]], amounts):
        header = full[0]

    start = full[0] if header is None else header
    notes = []
    if skipped := sum(at < start for at in used):
        notes.append(f"Skipped {skipped} {'row' if skipped == 1 else 'rows'} of text above the table.")
    if header is None:
        return Heading(None, start, (*notes, "There is no header row, so the columns are numbered."))
    following = next((at for at in used if at > header), None)
    if following is not None and _is_units_row(rows[following], amounts):
        return Heading(header, following + 1, (*notes, f"Row {following + 1} holds units, not data."))
    return Heading(header, header + 1, tuple(notes))


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _is_amount(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def _is_word(cell: str) -> bool:
    return not is_gap_among_numbers(cell) and not _is_amount(cell)


def _mostly_amounts(cells: tuple[str, ...]) -> bool:
    given = [cell for cell in cells if not is_gap_among_numbers(cell)]
    return sum(map(_is_amount, given)) > 0.6 * len(given)


def _is_units_row(row: Row, amounts: list[int]) -> bool:
    over_amounts = [row[at] for at in amounts if row[at]]
    if any(map(_is_amount, over_amounts)) or not any(map(_is_word, over_amounts)):
        return False
    given = [cell for cell in row if not is_gap_among_numbers(cell)]
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in given) > len(given)


def _worded_header(rows: list[Row], full: list[int], amounts: list[int]) -> int | None:
    """The last and fullest row that has words over the columns of numbers, before the numbers begin."""
    header, data_rows = None, 0
    for at in full:
        row = rows[at]
        words = sum(_is_word(row[column]) for column in amounts)
        if words > sum(_is_amount(row[column]) for column in amounts):
            if header is None or not (
                _filled(row) < _filled(rows[header]) or row == rows[header] or _is_units_row(row, amounts)
            ):
                header, data_rows = at, 0
        elif not row[0].endswith(":") and _filled(row) >= max(map(_filled, rows[at : at + 8])):
            data_rows += 1
            if data_rows >= (3 if header is None else 1):
                break
    return header


def _is_header(row: Row, below: list[Row], amounts: list[int]) -> bool:
    """For a first row that does not simply have words over numbers."""
    labels = [at for at, cell in enumerate(row) if cell and at not in amounts]
    recurring = sum(any(other[at] == row[at] for other in below if other != row) for at in labels)
    if not amounts:
        return 2 * recurring < len(labels)
    if any(_is_word(row[at]) for at in amounts):
        return not recurring
    # Years, or 0, 1, 2, ...: numbers as names rise in even steps.
    names = [parse_number(row[at]).with_point for at in amounts if row[at]]
    steps = {second - first for first, second in pairwise(names)}
    if recurring or len(names) < 2:
        return False
    if all(is_date(row[at]) for at in amounts):
        return not any(is_date(other[at]) for other in below[:5] for at in amounts)
    years = all(1800 <= name <= 2100 and name % 1 == 0 for name in names) and min(steps) > 0
    if years:
        return not all(1800 <= parse_number(other[at]).with_point <= 2100 for other in below[:5] for at in amounts)
    return steps == {1} and names[0] in (0, 1) and (len(names) > 2 or not row[0]) and _unlike(row, below, amounts)


def _unlike(row: Row, below: list[Row], amounts: list[int]) -> bool:
    """Whether the rows below hold something else than the same few small numbers, as ratings would."""
    own = {row[at] for at in amounts}
    return any(other[at] not in own and not other[at].isdigit() for other in below for at in amounts) or len(own) > 10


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
