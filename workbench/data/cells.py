"""A column's cells before their kind is known. Each distinct text is parsed once."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, Mask, blocks
from workbench.core.dataset import spell_exactly
from workbench.core.progress import Progress
from workbench.data.dates import is_date, parse_date
from workbench.data.numbers import is_gap_among_numbers, is_number, parse_number

# One call over all of a million texts would hold the interpreter, and so the window, for too long.
TEXTS_AT_A_TIME = 20_000


@dataclass(frozen=True, eq=False)
class TwoReadings:
    """Each distinct text's value under two conventions, such as the two decimal marks."""

    values: Floats  # (texts, 2), NaN where the text cannot be read that way
    units: Array

    @cached_property
    def readable(self) -> Mask:
        return ~(np.isnan(self.values[:, 0]) & np.isnan(self.values[:, 1]))

    @cached_property
    def ambiguous(self) -> Mask:
        ambiguous: Mask = (self.values[:, 0] < self.values[:, 1]) | (self.values[:, 0] > self.values[:, 1])
        return ambiguous

    @cached_property
    def evidence(self) -> Ints:
        """How many texts can be read in the first way only, and in the second way only."""
        evidence: Ints = (np.isnan(self.values[:, ::-1]) & self.readable[:, None]).sum(axis=0)
        return evidence

    def under(self, convention: int) -> Floats:
        """A text that only the other convention can read is still read."""
        chosen = self.values[:, convention]
        return np.where(np.isnan(chosen), self.values[:, 1 - convention], chosen)


@dataclass(frozen=True, eq=False)
class TextCells:
    codes: Ints  # by row, into `texts`
    texts: list[str]  # distinct and stripped
    progress: Progress

    @classmethod
    def of(cls, chunks: list[Array], progress: Progress) -> "TextCells":
        """From arrays of strings."""
        texts: list[str] = []
        hashes = [np.empty(0, np.int64)]
        for part in (chunk[block] for chunk in chunks for block in blocks(len(chunk), TEXTS_AT_A_TIME)):
            progress.check()
            texts += (stripped := list(map(str.strip, part.tolist())))
            hashes.append(np.fromiter(map(hash, stripped), np.int64, len(stripped)))
        cells = cls(np.arange(len(texts), dtype=np.int32), texts, progress)
        # A column of identifiers is the costly one to number, and needs no numbering.
        return cells if np.diff(np.sort(np.concatenate(hashes))).all() else cells.renamed(texts)

    def renamed(self, texts: list[str]) -> "TextCells":
        """With new texts, of which some may be equal."""
        known: dict[str, int] = {}
        codes = np.array([known.setdefault(text, len(known)) for text in texts], np.int32)
        return TextCells(codes[self.codes], list(known), self.progress)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Mask) -> "TextCells":
        codes = self.codes[rows]
        kept = np.bincount(codes, minlength=len(self.texts)) > 0
        texts = [text for text, keep in zip(self.texts, kept.tolist(), strict=True) if keep]
        return TextCells((np.cumsum(kept, dtype=np.int32) - 1)[codes], texts, self.progress)

    def text(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def where(self, test: Callable[[str], object]) -> Mask:
        """By text, not by row."""
        return np.array([bool(test(text)) for text in self.texts], bool)

    def containing(self, hints: tuple[str, ...], test: Callable[[str], object]) -> Mask:
        """`where`, for a test that only texts with one of the lower-case hints can pass. It skips most columns."""
        passes = np.zeros(len(self.texts), bool)
        for block in blocks(len(self.texts), TEXTS_AT_A_TIME):
            self.progress.check()
            if any(map("\n".join(self.texts[block]).lower().__contains__, hints)):
                passes[block] = [bool(test(text)) for text in self.texts[block]]
        return passes

    def among(self, marks: frozenset[str]) -> Mask:
        """`where`, for being one of the marks."""
        passes = np.zeros(len(self.texts), bool)
        for block in blocks(len(self.texts), TEXTS_AT_A_TIME):
            if not marks.isdisjoint(texts := self.texts[block]):
                passes[block] = [text in marks for text in texts]
        return passes

    @cached_property
    def blanks(self) -> Mask:
        """By row."""
        return self.among(frozenset({""}))[self.codes]

    def first_row(self, texts: Mask) -> int:
        return int(texts[self.codes].argmax())

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.texts))

    @cached_property
    def gaps_among_numbers(self) -> Mask:
        return self.where(is_gap_among_numbers)

    def _worth_parsing(self, test: Callable[[str], bool]) -> bool:
        given = [text for text in self.texts[:: 1 + len(self.texts) // 200] if not is_gap_among_numbers(text)]
        return 4 * sum(map(test, given)) >= max(1, len(given))

    def _parse(self, parse: Callable[[str], tuple[object, ...]]) -> TwoReadings:
        values, units = np.empty((len(self.texts), 2)), np.full(len(self.texts), "", object)
        for block in blocks(len(self.texts), TEXTS_AT_A_TIME):
            self.progress.check()
            values[block, 0], values[block, 1], *rest = zip(*map(parse, self.texts[block]), strict=True)
            if rest:
                units[block] = rest[0]
        return TwoReadings(values, units)

    @cached_property
    def as_numbers(self) -> TwoReadings:
        """With a decimal point and with a decimal comma."""
        return self._parse(parse_number)

    @cached_property
    def as_dates(self) -> TwoReadings:
        """Day first and month first."""
        return self._parse(parse_date)

    @cached_property
    def has_numbers(self) -> bool:
        return self._worth_parsing(is_number)

    @cached_property
    def numbers(self) -> TwoReadings | None:
        """None unless the column is one of numbers."""
        return self._if_mostly(self.as_numbers) if self.has_numbers else None

    @cached_property
    def dates(self) -> TwoReadings | None:
        return self._if_mostly(self.as_dates) if self._worth_parsing(is_date) else None

    def strays(self, readings: TwoReadings) -> Mask:
        return ~readings.readable & ~self.gaps_among_numbers

    def _if_mostly(self, readings: TwoReadings) -> TwoReadings | None:
        strays, readable = self.counts[self.strays(readings)], self.counts[readings.readable]
        given = strays.sum() + readable.sum()
        if len(readable) <= 10 and strays.max(initial=0) >= 3:
            return None  # a few values of which one, such as "3+", keeps coming back are labels and not slips
        few_marks = len(readable) > 10 and len(strays) <= 3  # such as "<0.1" among measurements
        return readings if strays.sum() <= max((0.5 if few_marks else 0.1) * given, min(2, 0.25 * given)) else None

    def without(self, marks: Collection[str]) -> "TextCells":
        """With those texts made blank."""
        return self.renamed(["" if text in marks else text for text in self.texts]) if marks else self


# Floats are columns that a fast parser has already read as plain numbers, with NaN in the gaps.
Cells = Floats | TextCells


def blanks(cells: Cells) -> Mask:
    return cells.blanks if isinstance(cells, TextCells) else np.isnan(cells)


def as_text(cells: Cells, progress: Progress) -> TextCells:
    if isinstance(cells, TextCells):
        return cells
    values, codes = np.unique(cells, return_inverse=True)
    return TextCells(codes, [spell_exactly(value) if value == value else "" for value in values.tolist()], progress)
