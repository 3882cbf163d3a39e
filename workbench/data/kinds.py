"""Deciding what each column holds, and saying what was decided."""

import re
import unicodedata
from collections import defaultdict

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask, spread_sample
from workbench.core.dataset import Column, Kind, spell_exactly
from workbench.core.wording import listing, quoted
from workbench.data.cells import Cells, TextCells, TwoReadings
from workbench.data.numbers import ERROR_CELL, LABEL_GAPS
from workbench.data.options import ReadOptions, Unclear

DECIMAL_MARKS = ("point", "comma")
DATE_ORDERS = ("day-first", "month-first")
FEWEST_WORDS_IN_SENTENCES = 5

# Digits that would not survive as a number: too many of them, or a leading zero.
EXACT_DIGITS = re.compile(r"-?\d{16,}|0\d{2,}")
_ID_NAME = re.compile(
    r"(?i:(?:.*[\W_])?(?:id|identifier|uid)|id[\W_].*|index|idx|key|#|row[\W_]?(?:id|no|names?|number)?"
    r"|n[or]\.?|unnamed: \d+)|.*[a-z](?:Id|ID)"
)


def natural_order(label: str) -> tuple[object, ...]:
    """Sorts "2" before "10", whatever the letter case."""
    pieces = re.split(r"(\d{1,18})", label.casefold())
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)], label


def label_key(label: str) -> str:
    """Equal for labels that mean the same. Short ones keep their case: AA, Aa and aa are three genotypes."""
    return label.casefold() if len(label) > 2 else label


class ColumnReader:
    """Types the columns of one table. What one column shows about the file's conventions settles the others."""

    def __init__(self, columns: list[Cells], row_numbers: Ints, options: ReadOptions, custom: "Custom") -> None:
        self.notes: list[str] = []
        self._row_numbers, self._options, self._custom = row_numbers, options, custom
        texts = [cells for cells in columns if isinstance(cells, TextCells)]
        self._marks_seen = sum((c.numbers.evidence for c in texts if c.numbers), np.array(custom.marks_seen))
        self._orders_seen = sum((c.dates.evidence for c in texts if not c.numbers and c.dates), np.zeros(2, int))

    def read(self, name: str, cells: Cells, heading: str | None) -> Column:
        """`heading` is the header's cell as written, or None if the table has no header."""
        if not isinstance(cells, TextCells):
            return _number_column(name, cells, heading)
        if cells.gaps_among_numbers.all() and all(text in LABEL_GAPS for text in cells.texts):
            return Column(name, Kind.NUMERIC, np.full(len(cells), np.nan))
        if cells.numbers and _are_codes(cells):
            return self._labels(name, cells, any(len(text) > 15 for text in cells.texts))
        if cells.numbers and self._has_one_unit(name, cells.numbers):
            return _number_column(name, self._numbers(name, cells, cells.numbers), heading)
        if cells.dates and (order := self._date_order(name, cells, cells.dates)) is not None:
            self._note_strays(name, cells, cells.dates, "a date")
            return Column(name, Kind.DATE, cells.dates.under(order)[cells.codes])
        return self._labels(name, cells)

    def _place(self, cells: TextCells, texts: Mask) -> tuple[str, str]:
        row = cells.first_row(texts)
        return cells.text(row), f"row {self._row_numbers[row]:,}"

    def _has_one_unit(self, name: str, numbers: TwoReadings) -> bool:
        units = sorted(set(numbers.units.tolist()) - {""})
        if len(units) > 1:
            self.notes.append(f"{quoted(name)} mixes {listing(units)}, so it is read as labels, not as numbers.")
        elif units:
            self.notes.append(f"{quoted(name)} is in {units[0]}.")
        return len(units) <= 1

    def _numbers(self, name: str, cells: TextCells, numbers: TwoReadings) -> Floats:
        mark = _settled(self._options.decimal, DECIMAL_MARKS, numbers.evidence, self._marks_seen)
        if numbers.ambiguous.any():
            text, row = self._place(cells, numbers.ambiguous)
            values = [spell_exactly(value) for value in numbers.values[cells.texts.index(text)]]
            mark = self._custom.usual_mark(text) if mark is None else mark
            if mark is None:
                question = f"{quoted(text)} in {quoted(name)}, {row}, could be {values[0]} or {values[1]}."
                raise Unclear(question, "decimal", dict(zip(DECIMAL_MARKS, values, strict=True)))
            if not numbers.evidence.any():
                self.notes.append(f"In {quoted(name)}, {quoted(text)} is read as {values[mark]}.")
        if numbers.evidence.all():
            self.notes.append(f"{quoted(name)} has both decimal points and decimal commas; both are read.")
        self._note_strays(name, cells, numbers, "a number")
        return numbers.under(mark or 0)[cells.codes]

    def _date_order(self, name: str, cells: TextCells, dates: TwoReadings) -> int | None:
        if not dates.ambiguous.any():
            return int(dates.evidence.argmax())
        order = _settled(self._options.date_order, DATE_ORDERS, dates.evidence, self._orders_seen)
        if order is None or (dates.evidence.all() and not self._options.date_order):
            text, row = self._place(cells, dates.ambiguous)
            self.notes.append(
                f"{quoted(text)} in {quoted(name)}, {row}, could have its day or its month first,"
                " so the column is read as labels. Set the date order to read it as dates."
            )
            return None
        return order

    def _note_strays(self, name: str, cells: TextCells, readings: TwoReadings, what: str) -> None:
        rows = np.flatnonzero(cells.strays(readings)[cells.codes])
        if len(rows):
            named = [f"{quoted(cells.text(row), 20)} (row {self._row_numbers[row]:,})" for row in rows[:5]]
            more = [f"{len(rows) - 5:,} more"] * (len(rows) > 5)
            self.notes.append(f"Not {what} in {quoted(name)}, and taken as missing: {listing(named + more)}.")

    def _labels(self, name: str, cells: TextCells, identifier: bool = False) -> Column:
        is_gap = cells.where(lambda text: text in LABEL_GAPS or (text[0] in "#E" and ERROR_CELL.fullmatch(text)))
        if marks := [quoted(cells.texts[at]) for at in np.flatnonzero(is_gap) if cells.texts[at]]:
            self.notes.append(f"In {quoted(name)}, {listing(marks)} is taken as missing.")
        given = np.flatnonzero(~is_gap)
        counts = cells.counts[given]
        words = np.mean([len(cells.texts[at].split()) for at in spread_sample(given, 200)] or [0])
        sentences = words >= FEWEST_WORDS_IN_SENTENCES and 2 * len(given) > counts.sum()
        if identifier or sentences or len(given) == counts.sum() > 2:
            codes = np.where(is_gap, -1, np.cumsum(~is_gap) - 1).astype(np.int32)
            levels = [cells.texts[at] for at in given.tolist()]
            return Column(name, Kind.TEXT, codes[cells.codes], levels, identifier=not sentences)

        spellings = defaultdict(list)
        for at in given[np.argsort(-counts, kind="stable")].tolist():
            label = unicodedata.normalize("NFC", " ".join(cells.texts[at].split()))
            spellings[label_key(label)].append((label, at))
        groups = sorted(spellings.values(), key=lambda group: natural_order(group[0][0]))
        codes = np.full(len(cells.texts), -1, np.int32)
        for code, group in enumerate(groups):
            codes[[at for _, at in group]] = code
        variants = [list(dict.fromkeys(label for label, _ in group)) for group in groups if len(group) > 1]
        if merged := [" = ".join(map(quoted, labels)) for labels in variants if len(labels) > 1]:
            self.notes.append(f"In {quoted(name)}, letter case is ignored: {listing(merged, 4)}.")
        return Column(name, Kind.CATEGORICAL, codes[cells.codes], [group[0][0] for group in groups])


class Custom:
    """What a file's form says about its decimal mark."""

    def __init__(self, separator: str = ",", marks_seen: tuple[int, int] = (0, 0)) -> None:
        self._separator, self.marks_seen = separator, marks_seen

    def usual_mark(self, ambiguous: str) -> int | None:
        """Commas between cells go with decimal points, and semicolons with decimal commas."""
        if self._separator == ";":
            return 1 if "," in ambiguous else None
        return 0 if self._separator == "," or "." in ambiguous else None


def _settled(option: str | None, conventions: tuple[str, str], own: Ints, whole_file: Ints) -> int | None:
    if option:
        return conventions.index(option)
    return next((int(seen.argmax()) for seen in (own, whole_file) if seen[0] != seen[1]), None)


def _are_codes(cells: TextCells) -> bool:
    given = [cells.texts[at] for at in np.flatnonzero(~cells.gaps_among_numbers).tolist()]
    return all(text.lstrip("-").isdigit() for text in given) and any(map(EXACT_DIGITS.fullmatch, given))


def _number_column(name: str, values: Floats, heading: str | None) -> Column:
    if heading is None:  # with no header to go by, only a running count is an identifier
        identifier = len(values) > 4 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    else:
        named_so = not heading or bool(_ID_NAME.fullmatch(heading))
        identifier = named_so and bool((values % 1 == 0).all() and np.diff(np.sort(values)).all())
    return Column(name, Kind.NUMERIC, values, identifier=identifier)
