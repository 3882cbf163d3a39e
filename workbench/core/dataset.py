"""A table as it was read, before any preparation."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum
from functools import cached_property

import numpy as np

from workbench.core.arrays import Array, Mask, frozen
from workbench.core.errors import Refusal
from workbench.core.wording import ROWS, Noun, listing, quoted

SECONDS_PER_DAY = 86_400


class Kind(StrEnum):
    NUMERIC = "numeric"
    CATEGORICAL = "categorical"
    TEXT = "text"
    DATE = "date"


def spell_date(days: float) -> str:
    moment = np.datetime64(round(days * SECONDS_PER_DAY), "s")
    return str(moment).removesuffix("T00:00:00").replace("T", " ")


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

    def __post_init__(self) -> None:
        frozen(self.values)

    @property
    def coded(self) -> bool:
        return self.kind in (Kind.CATEGORICAL, Kind.TEXT)

    @property
    def holds_sentences(self) -> bool:
        return self.kind is Kind.TEXT and not self.identifier

    def gaps(self) -> Mask:
        gaps: Mask = self.values < 0 if self.coded else np.isnan(self.values)
        return gaps

    @cached_property
    def missing(self) -> int:
        return 0 if self.values.dtype.kind == "u" else int(np.count_nonzero(self.gaps()))

    def cell(self, row: int) -> str:
        """The value as text, or nothing for a gap."""
        value = self.values[row]
        if self.coded:
            return self.levels[value] if value >= 0 else ""
        if np.isnan(value):
            return ""
        return spell_date(value) if self.kind is Kind.DATE else spell_exactly(value)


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

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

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

    @cached_property
    def row_names(self) -> Column | None:
        return next((column for column in self.columns if column.identifier), None)

    def row_name(self, row: int) -> str:
        return (self.row_names.cell(row) if self.row_names else "") or f"row {row + 1:,}"
