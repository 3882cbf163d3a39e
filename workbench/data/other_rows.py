"""Rows inside a table that are not data: blank rows, repeated headers, totals and footnotes."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.dataset import spell_exactly
from workbench.core.reading import Alternative
from workbench.core.wording import listing
from workbench.data.cells import Cells, TextCells, blanks
from workbench.data.findings import Findings
from workbench.data.header import REMARK

_SUM = "(?:totals?|totale|totaal|sum|summe|suma|gesamt|insgesamt)"
_TOTAL = re.compile(rf"(?:.{{1,50}}\s)?(?:sub-?)?{_SUM}(?:\s.{{1,30}}|:)?", re.IGNORECASE)
_PLAIN_TOTAL = re.compile(rf"(?:grand |sub-?)?{_SUM}:?", re.IGNORECASE)
_STATISTICS: dict[str, Callable[[Floats], Any]] = {
    r"(?:\w+ )?(?:mean|average|avg)(?: \w+)?|mittelwert|durchschnitt|moyenne": np.mean,
    r"median": np.median,
    r"min(?:imum)?": np.min,
    r"max(?:imum)?": np.max,
    r"all": np.sum,
    r"count|n": len,
    r"sd|sem?|variance|std|st\.? ?dev|std\.? dev|standard deviation": partial(np.std, ddof=1),
}
MOST_FOOT_ROWS = 20


def data_rows(columns: list[Cells], header: list[str], first_row: int, findings: Findings) -> Mask:
    """Which rows are data. `first_row` is the first one's number in the file."""
    filled = np.zeros(len(columns[0]), np.min_scalar_type(len(columns)))
    for cells in columns:
        filled += ~blanks(cells)
    keep = filled > 0
    if findings.options.other_rows == "keep":
        return keep

    def leave_out(rows: list[int] | Ints, what: str) -> None:
        if len(rows):
            keep[rows] = False
            numbers = listing([f"{first_row + row:,}" for row in sorted(rows)])
            switch = Alternative("Keep the rows left out", "other_rows", "keep")
            findings.note(f"Left out file {'row' if len(rows) == 1 else 'rows'} {numbers}: {what}.", switch)

    leave_out(_repeated_headers(columns, header), "the header again")
    if isinstance(columns[0], TextCells) and len(columns) > 1:
        leave_out(_footnotes(columns[0], np.flatnonzero(keep), filled), "a remark, not data")
    leave_out(_summaries(columns, np.flatnonzero(keep)), "totals or means, not data")
    return keep


def _repeated_headers(columns: list[Cells], header: list[str]) -> Ints:
    named = [(cells, name) for cells, name in zip(columns, header, strict=True) if name]
    if not all(isinstance(cells, TextCells) for cells, _ in named):
        return np.empty(0, np.intp)
    matches = [
        cells.codes == cells.texts.index(name)
        for cells, name in named
        if isinstance(cells, TextCells) and name in cells.texts
    ]
    is_repeated = len(matches) == len(named) > 1
    return np.flatnonzero(np.all(matches, axis=0) if is_repeated else [])


def _footnotes(first: TextCells, rows: Ints, filled: Ints) -> list[int]:
    """Comments anywhere, and at the end also lone text that is unlike the cells above it."""
    if not len(rows):
        return []
    marked = first.containing((*"#/`=©*:", "---"), REMARK.match)[first.codes[rows]]
    marked &= marked.mean() <= 0.5  # else it is how this column's cells look
    lone = (filled[rows] == 1) & ~blanks(first)[rows]
    found = np.flatnonzero(marked & (lone | first.among(frozenset("#"))[first.codes[rows]])).tolist()
    foot = int(np.flatnonzero(~lone & ~marked).max(initial=-1)) + 1
    if foot > 0 and len(rows) - foot <= MOST_FOOT_ROWS:
        above = [first.text(row) for row in rows[:foot][-200:]]
        most_words, has_colons = max(len(text.split()) for text in above), any(":" in text for text in above)
        for at in range(foot, len(rows)):
            text, is_set_off = first.text(rows[at]), rows[at] - rows[foot - 1] > at - foot + 1
            is_unlike = (":" in text and not has_colons) or len(text.split()) > most_words + (0 if is_set_off else 2)
            if (marked[at] and (lone[at] or most_words < 3 or first.numbers)) or (lone[at] and is_unlike):
                found.append(at)
    return [rows[at] for at in set(found)]


def _summaries(columns: list[Cells], rows: Ints) -> list[int]:
    """A label alone is not enough, since "Total" can be a name and "average" a grade: the numbers must fit."""
    if len(rows) < 3:
        return []
    amounts = [values for cells in columns if (values := _amounts(cells)) is not None]
    texts = [cells for cells in columns if isinstance(cells, TextCells)]
    labelling = [cells for cells in texts[:3] if cells is columns[0] or cells.blanks.mean() < 0.5]
    totals, foot = np.zeros(len(rows), bool), len(rows)
    for cells in labelling:
        totals |= cells.containing(("tota", "sum", "gesamt"), _TOTAL.fullmatch)[cells.codes[rows]]

    def statistics_named(row: int) -> list[Callable[[Floats], Any]]:
        once = [cells.text(row).rstrip(".:") for cells in labelling if cells.counts[cells.codes[row]] == 1]
        return [
            how for name, how in _STATISTICS.items() if any(re.fullmatch(name, text, re.IGNORECASE) for text in once)
        ]

    while foot > max(2, len(rows) - MOST_FOOT_ROWS) and (totals[foot - 1] or statistics_named(rows[foot - 1])):
        foot -= 1
    if foot == len(rows) and not totals.any():
        return [rows[-1]] if _is_unnamed_total(columns, amounts, rows) else []
    plain = rows[:foot][~totals[:foot]]
    found, since = [], 0
    for row in rows[:foot][totals[:foot]][:5000].tolist():  # subtotals, or a total on top
        above = int(np.searchsorted(plain, row))
        if _agreeing(amounts, plain[since:above] if above else plain, row, np.sum) >= 0.5:
            found.append(row)
        since = above
    for row, is_total in zip(rows[foot:], totals[foot:], strict=True):
        ways: list[Callable[[Floats], Any]] = [np.sum, np.mean] if is_total else statistics_named(row)
        fits = max(_agreeing(amounts, scope, row, how) for scope in (plain, plain[since:]) for how in ways)
        is_plain_total = any(_PLAIN_TOTAL.fullmatch(cells.text(row)) for cells in labelling)
        if fits > (0 if is_plain_total else 0.5) or (is_plain_total and _stands_out(columns, amounts, plain, row)):
            return [*found, *rows[foot:]]
    return found


def _stands_out(columns: list[Cells], amounts: list[Floats], plain: Ints, row: int) -> bool:
    """Whether a last row called a total is unlike the data, though it is not the sum of what is listed."""
    if not len(plain):
        return False
    beyond = any(values[row] > np.nanmax(values[plain], initial=-np.inf) > 0 for values in amounts)
    return beyond or not amounts or _has_odd_blank(columns, plain, row)


def _has_odd_blank(columns: list[Cells], plain: Ints, row: int) -> bool:
    lacking = (
        cells for cells in columns if (not cells.text(row) if isinstance(cells, TextCells) else np.isnan(cells[row]))
    )
    return any(not blanks(cells)[plain].any() for cells in lacking)


def _is_unnamed_total(columns: list[Cells], amounts: list[Floats], rows: Ints) -> bool:
    """Small whole numbers add up by chance, so the row must also be set off, or be far the largest."""
    row, plain = rows[-1], rows[:-1]
    if any(cells.text(row) for cells in columns if isinstance(cells, TextCells) and not cells.numbers):
        return False
    given = [values for values in amounts if not np.isnan(values[row])]
    towers = len(given) > 1 and not any(
        (3 * np.abs(values[plain[-1000:]]) >= abs(values[row])).any() for values in given
    )
    is_set_off = towers or row > plain[-1] + 1 or _has_odd_blank(columns, plain, row)
    return bool(given and is_set_off and all(_agreeing([values], plain, row, np.sum) for values in given))


def _amounts(cells: Cells) -> Floats | None:
    if not isinstance(cells, TextCells):
        return cells
    return cells.numbers.under(int(cells.numbers.evidence.argmax()))[cells.codes] if cells.numbers else None


def _agreeing(amounts: list[Floats], rows: Ints, summary: int, how: Callable[[Floats], Any]) -> float:
    """The share of the summary's numbers that are the rows' sum or mean, as far as their digits go."""
    agreeing = []
    for values in amounts:
        if not np.isnan(printed := float(values[summary])):
            known = values[rows][~np.isnan(values[rows])]
            expected = how(known) if len(known) > 1 and known.any() else np.nan
            rounding = 0.5 * 10.0 ** -len(spell_exactly(printed).partition(".")[2]) + 1e-9 * abs(expected)
            agreeing.append(abs(printed - expected) <= min(rounding, 0.1 * abs(expected)))
    return sum(agreeing) / max(1, len(agreeing))
