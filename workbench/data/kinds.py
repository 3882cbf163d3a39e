"""Deciding what each column holds, and saying what was decided."""

import re
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.dataset import Column, Kind, spell_exactly
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.reading import DATE_ORDERS, DECIMAL_MARKS, Alternative, Unclear
from workbench.core.wording import listing, quoted
from workbench.data.cells import Cells, TextCells, TwoReadings, as_text
from workbench.data.findings import Findings
from workbench.data.labels import read_labels
from workbench.data.numbers import LABEL_GAPS, parse_number

# Digits that would not survive as a number: too many, a leading zero, a telephone number, or a month and year.
EXACT_DIGITS = re.compile(r"-?\d{16,}|0\d{2,}|\+\d{9,}|0\d\.\d{4}")
_SEASON = re.compile(r"\d\d(\d\d)[-/](\d\d)")
SPREADSHEET_EPOCH = -25_569  # 30 December 1899, in days since 1970
_ID_NAME = re.compile(
    r"(?i:(?:.*[\W_])?(?:id|identifier|uid)|id[\W_].*|index|idx|key|#|row[\W_]?(?:id|no|names?|number)?"
    r"|(?:.*[\W_])?n[or]\.?|.*[\W_](?:number|#)|unnamed: \d+)|.*[a-z](?:Id|ID)"
)
_DATE_NAME = re.compile(r"(?i:(?:^|[\W_])(?:date|datum|fecha)(?:$|[\W_])|^day$)|[a-z]Date$")


class ColumnReader:
    """Types the columns of one table. What one column shows about the file's conventions settles the others."""

    def __init__(self, columns: list[Cells], row_numbers: Ints, findings: Findings, progress: Progress) -> None:
        self._row_numbers, self._findings, self._progress = row_numbers, findings, progress
        self._options = findings.options
        texts = [cells for cells in columns if isinstance(cells, TextCells)]
        self._marks_seen = sum((c.numbers.evidence for c in texts if c.numbers), np.array(findings.marks_seen))
        self._orders_seen = sum((c.dates.evidence for c in texts if not c.numbers and c.dates), np.zeros(2, int))

    def read(self, name: str, cells: Cells, heading: str | None, kind: Kind | None) -> Column:
        """`heading` is the header's cell as written, or None if there is no header. A given `kind` is obeyed."""
        if not isinstance(cells, TextCells) and kind in (None, Kind.NUMERIC):
            return self._number_column(name, cells, heading, kind)
        if not isinstance(cells, TextCells) and kind is Kind.DATE:
            return self._days_column(name, cells)
        cells = as_text(cells, self._progress).without(self._options.missing_marks or ())
        if kind is Kind.NUMERIC:
            column = self._number_column(name, self._numbers(name, cells, cells.as_numbers), heading, kind)
            return replace(column, unit=listing(sorted(set(cells.as_numbers.units) - {""})))
        if kind is Kind.DATE and cells.numbers and not cells.dates:
            return self._days_column(name, self._numbers(name, cells, cells.numbers))
        if kind is Kind.DATE:
            return self._dates(name, cells, cells.as_dates, must=True)
        return read_labels(name, cells, kind, self._findings) if kind else self._guess(name, cells, heading)

    def _guess(self, name: str, cells: TextCells, heading: str | None) -> Column:
        if all(text in LABEL_GAPS for text in cells.texts) and (
            self._options.missing_marks is None or cells.texts == [""]
        ):
            return Column(name, Kind.NUMERIC, np.full(len(cells), np.nan))
        if cells.numbers and _are_codes(cells):
            is_long = any(len(text) > 15 or text.startswith("+") for text in cells.texts)
            return read_labels(name, cells, Kind.TEXT if is_long else None, self._findings)
        if cells.numbers and self._has_one_unit(name, cells.numbers):
            column = self._number_column(name, self._numbers(name, cells, cells.numbers), heading, None)
            return replace(column, unit=max(cells.numbers.units))
        if cells.dates and not _are_seasons(cells):
            return self._dates(name, cells, cells.dates, must=False)
        if cells.has_numbers and not cells.numbers and 2 * cells.counts[cells.as_numbers.readable].sum() > len(cells):
            text, row = self._place(cells, cells.strays(cells.as_numbers))
            self._findings.note(
                f"{quoted(name)} has numbers but also cells such as {quoted(text)} ({row}), so it is read as labels.",
                Alternative(f"Read {quoted(name, 14)} as numbers", "kinds", {**self._options.kinds, name: "numeric"}),
            )
        return read_labels(name, cells, None, self._findings)

    def _place(self, cells: TextCells, texts: Mask) -> tuple[str, str]:
        row = cells.first_row(texts)
        return cells.text(row), f"file row {self._row_numbers[row]:,}"

    def _has_one_unit(self, name: str, numbers: TwoReadings) -> bool:
        units = sorted(set(numbers.units.tolist()) - {""})
        if len(units) > 1:
            self._findings.note(f"{quoted(name)} mixes {listing(units)}, so it is read as labels, not as numbers.")
        elif units:
            self._findings.note(f"{quoted(name)} is in {units[0]}.")
        return len(units) <= 1

    def _numbers(self, name: str, cells: TextCells, numbers: TwoReadings) -> Floats:
        mark = _settled(self._options.decimal, DECIMAL_MARKS, numbers.evidence, self._marks_seen)
        if numbers.ambiguous.any():
            text, row = self._place(cells, numbers.ambiguous)
            values = [spell_exactly(value) for value in numbers.values[cells.texts.index(text)]]
            answers = [Alternative(f"Read it as {values[at]}", "decimal", DECIMAL_MARKS[at]) for at in (0, 1)]
            mark = self._usual_mark(text) if mark is None else mark
            if mark is None:
                raise Unclear(
                    f"{quoted(text)} in {quoted(name)}, {row}, could be {values[0]} or {values[1]}.", *answers
                )
            if not numbers.evidence.any() and not self._options.decimal:
                self._findings.note(f"In {quoted(name)}, {quoted(text)} is read as {values[mark]}.")
        if numbers.evidence.all():
            self._findings.note(f"{quoted(name)} has both decimal points and decimal commas; both are read.")
        if mark is not None and not self._findings.decided.decimal:
            self._findings.decide(decimal=DECIMAL_MARKS[mark])
        self._note_strays(name, cells, numbers, "a number")
        return numbers.under(mark or 0)[cells.codes]

    def _usual_mark(self, ambiguous: str) -> int | None:
        """Commas between cells go with decimal points, and semicolons with decimal commas."""
        separator = self._findings.decided.separator
        if separator == ";":
            return 1 if "," in ambiguous else None
        return 0 if separator == "," or "." in ambiguous else None

    def _number_column(self, name: str, values: Floats, heading: str | None, kind: Kind | None) -> Column:
        values = self._without_marks(values)
        if kind is None and _DATE_NAME.search(name) and _could_be_dates(values):
            as_numbers = Alternative(
                f"Read {quoted(name, 14)} as numbers", "kinds", {**self._options.kinds, name: "numeric"}
            )
            self._findings.note(f"The numbers in {quoted(name)} are read as dates.", as_numbers)
            return self._days_column(name, values)
        return Column(name, Kind.NUMERIC, values, identifier=kind is None and _number_the_rows(values, heading))

    def _without_marks(self, values: Floats) -> Floats:
        marks = [parse_number(mark).value for mark in self._options.missing_marks or ()]
        return np.where(np.isin(values, marks), np.nan, values) if marks else values

    def _days_column(self, name: str, values: Floats) -> Column:
        """Numbers as dates: years, 202401, 20240131, or a spreadsheet's count of days."""
        values = self._without_marks(values)
        known = values[~np.isnan(values)]
        are_years = ((known >= 1000) & (known < 3000) & (known % 1 == 0)).all()
        are_months = ((known >= 1e5) & (known < 3e5) & np.isin(known % 100, range(1, 13))).all()
        if not (are_years or are_months) and ((known > -6e5) & (known < 2e6)).all():
            return Column(name, Kind.DATE, values + SPREADSHEET_EPOCH)
        cells = as_text(values, self._progress)
        cells = TextCells(
            cells.codes, [f"{t[:4]}-{t[4:6] or 1}-{t[6:] or 1}" if t else t for t in cells.texts], self._progress
        )
        return self._dates(name, cells, cells.as_dates, must=True)

    def _dates(self, name: str, cells: TextCells, dates: TwoReadings, must: bool) -> Column:
        """Dates of unknown order stay labels, unless they `must` be dates."""
        order = _settled(self._options.date_order, DATE_ORDERS, dates.evidence, self._orders_seen)
        if dates.ambiguous.any() and (order is None or (dates.evidence.all() and not self._options.date_order)):
            text, row = self._place(cells, dates.ambiguous)
            question = f"{quoted(text)} in {quoted(name)}, {row}, could have its day or its month first."
            answers = [Alternative(f"Read dates {each.replace('-', ' ')}", "date_order", each) for each in DATE_ORDERS]
            if must:
                raise Unclear(question, *answers)
            self._findings.note(
                f"{question} Until the date order is set, the column is read as labels.", *answers, is_question=True
            )
            return read_labels(name, cells, None, self._findings)
        if order is not None:
            self._findings.decide(date_order=DATE_ORDERS[order])
        self._note_strays(name, cells, dates, "a date")
        return Column(name, Kind.DATE, dates.under(order or 0)[cells.codes])

    def _note_strays(self, name: str, cells: TextCells, readings: TwoReadings, what: str) -> None:
        rows = np.flatnonzero(cells.strays(readings)[cells.codes])
        if len(rows) and not readings.readable.any():
            raise Refusal(f"No cell of {quoted(name)} is {what}. Choose another kind for it.")
        if len(rows):
            named = [f"{quoted(cells.text(row), 20)} (file row {self._row_numbers[row]:,})" for row in rows[:5]]
            more = [f"{len(rows) - 5:,} more"] * (len(rows) > 5)
            self._findings.note(f"Not {what} in {quoted(name)}, and taken as missing: {listing(named + more)}.")


def _settled(option: str | None, conventions: tuple[str, str], own: Ints, whole_file: Ints) -> int | None:
    if option:
        return conventions.index(option)
    return next((int(seen.argmax()) for seen in (own, whole_file) if seen[0] != seen[1]), None)


def _are_codes(cells: TextCells) -> bool:
    given = [cells.texts[at] for at in np.flatnonzero(~cells.gaps_among_numbers).tolist()]
    return all(text.lstrip("-+").isdigit() for text in given) and any(map(EXACT_DIGITS.fullmatch, given))


def _are_seasons(cells: TextCells) -> bool:
    """2010-11 beside 2011-12 is a school year, not November."""
    found = (_SEASON.fullmatch(text) for text in cells.texts if text)
    return all(season and (int(season[1]) + 1) % 100 == int(season[2]) for season in found)


def _could_be_dates(values: Floats) -> bool:
    """As a spreadsheet counts the days from 1970 to 2060, or written like 20240131."""
    known = values[~np.isnan(values)]
    month, day = known // 100 % 100, known % 100
    is_written = (
        (known > 1.8e7) & (known < 2.2e7) & (known % 1 == 0) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    )
    return bool(len(known) and (is_written.all() or ((known >= -SPREADSHEET_EPOCH) & (known < 58_500)).all()))


def _number_the_rows(values: Floats, heading: str | None) -> bool:
    if heading is None:  # with no header to go by, only a running count is an identifier
        return len(values) > 4 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    named_so = not heading or bool(_ID_NAME.fullmatch(heading))
    return named_so and bool((values % 1 == 0).all() and np.diff(np.sort(values)).all())
