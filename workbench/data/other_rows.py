"""Rows inside a table that are not data: blank rows, repeated headers, totals and footnotes."""

import re

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.wording import listing
from workbench.data.cells import Cells, TextCells, blanks

_TOTAL = re.compile(
    r"(?:.*\s)?(?:sub-?)?(?:totals?|totale|totaal|sum|summe|suma|gesamt|insgesamt)(?:\s.*|:)?", re.IGNORECASE
)
_SURELY_TOTAL = re.compile(r"(?:grand |sub-?)?(?:totals?|sum|summe|gesamt):?", re.IGNORECASE)
_MEAN = re.compile(r"(?:mean|average|avg\.?|mittelwert|durchschnitt|moyenne):?", re.IGNORECASE)
MOST_FOOT_ROWS = 20


def data_rows(columns: list[Cells], header: list[str], first_row: int) -> tuple[Mask, list[str]]:
    """Which rows are data, and notes on the others. `first_row` is the first one's number in the file."""
    filled = np.zeros(len(columns[0]), np.int32)
    for cells in columns:
        filled += ~blanks(cells)
    keep, notes = filled > 0, []

    def leave_out(rows: list[int] | Ints, what: str) -> None:
        if len(rows):
            keep[rows] = False
            numbers = listing([f"{first_row + row:,}" for row in sorted(rows)])
            notes.append(f"Left out {'row' if len(rows) == 1 else 'rows'} {numbers}: {what}.")

    leave_out(_repeated_headers(columns, header), "the header again")
    leave_out(_footnotes(columns, np.flatnonzero(keep), filled), "a remark, not data")
    leave_out(_summaries(columns, np.flatnonzero(keep)), "totals or means, not data")
    return keep, notes


def _repeated_headers(columns: list[Cells], header: list[str]) -> Ints:
    named = [(cells, name) for cells, name in zip(columns, header, strict=True) if name]
    matches = [
        cells.codes == cells.texts.index(name)
        for cells, name in named
        if isinstance(cells, TextCells) and name in cells.texts
    ]
    is_repeated = len(matches) == len(named) > 1
    return np.flatnonzero(np.all(matches, axis=0) if is_repeated else [])


def _footnotes(columns: list[Cells], rows: Ints, filled: Ints) -> list[int]:
    """Rows with nothing but a piece of text in the first column: comments anywhere, and remarks at the end."""
    first = columns[0]
    if len(columns) == 1 or not isinstance(first, TextCells):
        return []
    lone = (filled[rows] == 1) & ~blanks(first)[rows]
    last_full = np.flatnonzero(~lone).max(initial=-1)

    def is_remark(at: int) -> bool:
        text = first.text(rows[at])
        if text.startswith(("#", "//", "```", "---", "===")):
            return True
        if not last_full < at <= last_full + MOST_FOOT_ROWS or first.counts[first.codes[rows[at]]] > 1:
            return False
        longest_above = max((len(first.text(row).split()) for row in rows[: last_full + 1][-200:]), default=99)
        return ":" in text or len(text.split()) > longest_above

    return [rows[at] for at in np.flatnonzero(lone).tolist() if is_remark(at)]


def _summaries(columns: list[Cells], rows: Ints) -> list[int]:
    """A row's label alone is not enough, since "Total" can be a name: its numbers must add up too."""
    texts = [cells for cells in columns if isinstance(cells, TextCells)]
    labelled: dict[int, str] = {}
    for cells in texts[:3]:
        marked = cells.where(lambda text: len(text) < 60 and (_TOTAL.fullmatch(text) or _MEAN.fullmatch(text)))
        for at in np.flatnonzero((marked & (cells.counts <= max(1, len(rows) / 3)))[cells.codes[rows]]).tolist():
            labelled[at] = cells.text(rows[at])
    if len(rows) < 3:
        return []
    amounts = [values for cells in columns if (values := _amounts(cells)) is not None]
    if not labelled:
        unnamed = all(not cells.text(rows[-1]) for cells in texts if cells.numbers is None)
        tested = [values for values in amounts if not np.isnan(values[rows[-1]])]
        suggestive = len(rows) > 4 and unnamed and (len(tested) > 1 or len(columns) > len(tested) > 0)
        return [rows[-1]] if suggestive and all(_sums_up(v, rows[:-1], rows[-1], 1e-9) for v in tested) else []

    plain = np.delete(np.arange(len(rows)), list(labelled))
    found, since = [], 0
    for at, label in sorted(labelled.items())[:5000]:
        above = np.searchsorted(plain, at)
        at_end, is_mean = above == len(plain), bool(_MEAN.fullmatch(label))
        scopes = [plain[since:above], *([plain] if at_end or above == 0 else [])]
        agreeing = max(sum(_sums_up(v, rows[scope], rows[at], 5e-3, is_mean) for v in amounts) for scope in scopes)
        tested_count = sum(not np.isnan(values[rows[at]]) for values in amounts)
        closes_table = at_end and _SURELY_TOTAL.fullmatch(label) and len(labelled) == 1
        if closes_table or (agreeing and 2 * agreeing >= tested_count):
            found.append(rows[at])
        since = int(above)
    return found


def _amounts(cells: Cells) -> Floats | None:
    if not isinstance(cells, TextCells):
        return cells
    return cells.numbers.under(int(cells.numbers.evidence.argmax()))[cells.codes] if cells.numbers else None


def _sums_up(values: Floats, rows: Ints, summary: int, tolerance: float, is_mean: bool = False) -> bool:
    known = values[rows][~np.isnan(values[rows])]
    if len(known) < 2 or not known.any():
        return False
    expected = known.mean() if is_mean else known.sum()
    return bool(abs(values[summary] - expected) <= tolerance * abs(expected))
