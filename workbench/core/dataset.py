"""A table as it was read, before any preparation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from workbench.core.arrays import Array, Mask, frozen, spread_sample
from workbench.core.errors import Refusal
from workbench.core.reading import Reading
from workbench.core.wording import ROWS, Noun, listing, quoted

SECONDS_PER_DAY = 86_400
MOST_NUMBERS_AS_CLASSES = 20
MOST_CELLS_TOLD = 12


class Kind(StrEnum):
    NUMERIC = "numeric"
    CATEGORICAL = "categorical"
    TEXT = "text"
    DATE = "date"


def spell_date(days: float) -> str:
    if not abs(days) < 1e10:  # a diverged model's; no calendar reaches so far
        return f"{days:.3g} days"
    moment = np.datetime64(round(days * SECONDS_PER_DAY * 1000), "ms")
    return str(moment).removesuffix(".000").removesuffix("T00:00:00").replace("T", " ")


def spell_exactly(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers and dates (days since 1970) hold NaN in a gap; other kinds index `levels`, with -1 in a gap."""

    name: str
    kind: Kind
    values: Array
    levels: Sequence[str] = ()
    identifier: bool = False
    unit: str = ""  # as written in its cells
    unmoved: "Column | None" = None  # as it was before a point was moved by hand

    def __post_init__(self) -> None:
        frozen(self.values)

    @property
    def coded(self) -> bool:
        return self.kind in (Kind.CATEGORICAL, Kind.TEXT)

    @property
    def holds_sentences(self) -> bool:
        return self.kind is Kind.TEXT and not self.identifier

    @cached_property
    def holds_classes(self) -> bool:
        """Numbers count as classes when they are whole, few, and occur twice each on average."""
        if self.kind is not Kind.NUMERIC:
            return self.kind is Kind.CATEGORICAL
        for values in (spread_sample(self.values, 1000), self.values):  # the sample rules most columns out
            known = values[~np.isnan(values)]
            distinct = np.unique(known)
            if len(distinct) > MOST_NUMBERS_AS_CLASSES or (distinct % 1).any():
                return False
        return 0 < 2 * len(distinct) <= len(known)

    def gaps(self) -> Mask:
        gaps: Mask = self.values < 0 if self.coded else np.isnan(self.values)
        return gaps

    @cached_property
    def missing(self) -> int:
        return 0 if self.values.dtype.kind == "u" else int(np.count_nonzero(self.gaps()))

    def cell(self, row: int) -> str:
        return self.cells(slice(row, row + 1))[0]

    def cells(self, rows: Array | slice) -> list[str]:
        """The values as text, with nothing for a gap."""
        if self.coded:
            return [self.levels[code] if code >= 0 else "" for code in self.values[rows].tolist()]
        spell = spell_date if self.kind is Kind.DATE else spell_exactly
        return [spell(value) if value == value else "" for value in self.values[rows].tolist()]


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()
    noun: Noun = ROWS
    credit: str = ""
    # (rows, height, width). The leading columns are views of these pixels.
    images: Array | None = None
    # How many of the last rows form a test set that came with the data.
    own_test_rows: int = 0
    starting_features: tuple[str, ...] = ()
    starting_target: str | None = None
    # So few rows, or numbers so well known, that the model should be trained on all and cross-validated.
    starting_test: Literal["folds", "loo"] | None = None
    likely_target: str | None = None  # by the custom of its format
    reading: Reading | None = None
    # The columns after the row names are the rows' distances to each other.
    is_distances: bool = False
    # Painted or generated: the coordinates share one unit, so scaling would only distort them.
    is_made: bool = False
    canvas: tuple[float, float, float, float] | None = None  # left, right, bottom, top of a painting
    # The data before a second file's test rows were added, and that file.
    without_test_file: "Dataset | None" = None
    test_path: Path | None = None
    # The data before points were moved by hand, and those points.
    unmoved: "Dataset | None" = None
    moved_rows: tuple[int, ...] = ()

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    @property
    def pixels(self) -> int:
        """How many of the leading columns are pixels."""
        return 0 if self.images is None else int(self.images[0].size)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def column(self, name: str) -> Column:
        """The column of that name; letter case and outer spaces count only where they tell columns apart."""
        if name in self._by_name:
            return self._by_name[name]
        alike = [column for column in self.columns if column.name.casefold() == name.strip().casefold()]
        if len(alike) == 1:
            return alike[0]
        names = get_close_matches(name, self._by_name) or list(self._by_name)
        choices = listing([quoted(name) for name in names], 10, "or")
        raise Refusal(f"{self.name} has no column {quoted(name)}. Did you mean {choices}?")

    @property
    def original(self) -> "Dataset":
        return self.unmoved or self

    def with_row_moved(self, row: int, values: Mapping[str, float]) -> "Dataset":
        def moved(column: Column) -> Column:
            cells = column.values.astype(np.float64)
            cells[row] = values[column.name]
            return replace(column, values=cells, unmoved=column.unmoved or column)

        columns = tuple(moved(column) if column.name in values else column for column in self.columns)
        return replace(self, columns=columns, unmoved=self.original, moved_rows=tuple({*self.moved_rows, row}))

    @property
    def moves(self) -> list[tuple[int, dict[str, float]]]:
        """The rows that were moved by hand, each with where it is now."""
        moved = [column for column in self.columns if column.unmoved]
        cells = ((row, {column.name: float(column.values[row]) for column in moved}) for row in self.moved_rows)
        return [(row, {name: value for name, value in values.items() if value == value}) for row, values in cells]

    def with_moves(self, moves: Sequence[tuple[int, Mapping[str, float]]]) -> "Dataset":
        """Of those rows that it has."""
        data = self
        for row, values in moves:
            data = data.with_row_moved(row, values) if row < self.rows else data
        return data

    @property
    def root(self) -> "Dataset":
        """As it was read: no point moved, and no test file added."""
        return self.original.without_test_file or self.original

    @cached_property
    def row_names(self) -> Column | None:
        return next((column for column in self.columns if column.identifier), None)

    def row_name(self, row: int) -> str:
        return (self.row_names.cell(row) if self.row_names else "") or f"row {row + 1:,}"

    def row_text(self, row: int) -> str:
        """The row's first cells, a line each."""
        cells = (
            f"{column.name}: {column.cell(row)[:200] or 'missing'}"
            for column in self.columns[self.pixels :][:MOST_CELLS_TOLD]
        )
        return "\n".join([f"Row {row + 1:,}", *cells])

    def label_first(self, at: int) -> Column:
        """The columns in the order to show them: an image's label before its hundreds of pixels."""
        return self.columns[(at + self.pixels) % len(self.columns)]
