"""Turning one column into features. Fills and scales are fitted on the training rows alone."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, Mask
from workbench.core.dataset import Column, Kind
from workbench.core.errors import Refusal
from workbench.core.problem import Feature, stretch_of_bins
from workbench.core.progress import Progress
from workbench.core.wording import quoted
from workbench.data.binning import Binning, spell_edges

# Squares of values beyond these bounds would overflow or vanish.
LARGEST_VALUE, SMALLEST_SPREAD = 1e100, 1e-100
# Two rows that differ in a category differ in two one-hot columns, and so by 1 in squared distance.
ONE_HOT = math.sqrt(0.5)


@dataclass(frozen=True)
class Encoder:
    rows: Ints | slice  # the training rows, then the test rows
    training: int
    scale: str
    one_hot: bool
    fills: bool  # if not, a gap becomes NaN
    # The training rows' classes, where gaps are filled within the class.
    classes: Ints | None
    binning: Binning | None
    progress: Progress
    edges: dict[str, Floats] = field(default_factory=dict)  # of the columns binned so far

    def encode(self, column: Column) -> Iterator[tuple[Feature, Array]]:
        """Gaps that are kept are filled at first too, so that every later step sees numbers."""
        gaps = column.gaps()[self.rows] if column.missing and not self.fills else None
        for feature, values in self._encode_filled(column, gaps):
            yield feature, values if gaps is None else np.where(gaps, np.nan, values)

    def _encode_filled(self, column: Column, kept_gaps: Mask | None) -> Iterator[tuple[Feature, Array]]:
        values = self._filled(column)
        marks: list[str] = []
        if self.binning and not column.coded:
            fitted = (
                values[: self.training] if kept_gaps is None else values[: self.training][~kept_gaps[: self.training]]
            )
            edges = self.edges[column.name] = self.binning.edges(fitted.astype(np.float64))
            values = np.searchsorted(edges, values)
            marks = spell_edges(edges, fitted.astype(np.float64), column.kind is Kind.DATE)
            column = Column(
                column.name, Kind.CATEGORICAL, values, [stretch_of_bins(marks, at, at) for at in range(len(marks) + 1)]
            )
        if not column.coded:
            yield self._scaled(column, values.astype(np.float64, copy=False))
        elif self.one_hot:
            for code, level in enumerate(column.levels):
                self.progress.check()
                name = f"{column.name} {level}" if level[:1] in "≤>" else f"{column.name} = {level}"
                yield Feature(name, scale=1 / ONE_HOT, one_hot_of=column.name), (values == code) * ONE_HOT
        else:
            yield Feature(column.name, levels=column.levels, edges=marks), values

    def _filled(self, column: Column) -> Array:
        values = column.values[self.rows]
        if not column.missing:
            return values
        gaps = column.gaps()[self.rows]
        known = np.flatnonzero(~gaps[: self.training])
        if not len(known) and not self.fills and not self.binning:
            return np.zeros_like(values)
        if not len(known):
            raise Refusal(f"{quoted(column.name)} has no values in the training rows. Leave it out.")
        filled = np.where(gaps, typical(column, values[known]), values)
        if self.classes is not None:  # test rows keep the overall value: their class is what is asked
            lacking = np.flatnonzero(gaps[: self.training])
            for group in np.unique(self.classes[lacking]):
                peers = known[self.classes[known] == group]
                if group >= 0 and len(peers):
                    filled[lacking[self.classes[lacking] == group]] = typical(column, values[peers])
        return filled

    def _scaled(self, column: Column, values: Floats) -> tuple[Feature, Array]:
        """Moving a point by hand leaves the scale alone, so that only that point moves."""
        fitted = (self._filled(column.unmoved) if column.unmoved else values)[: self.training]
        low, high = float(fitted.min()), float(fitted.max())
        largest = max(-low, high, np.abs(values[self.training :]).max(initial=0))
        if largest > LARGEST_VALUE or 0 < high - low < SMALLEST_SPREAD:
            raise Refusal(f"The values of {quoted(column.name)} are too large or too small. Change their unit.")
        is_date = column.kind is Kind.DATE
        if self.scale == "none":
            return Feature(column.name, is_date=is_date), values
        if low == high:  # its computed deviation would be rounding noise, not zero
            offset, spread = low, 1.0
        elif self.scale == "standard":
            offset, spread = float(fitted.mean()), float(fitted.std())
        else:
            offset, spread = low, high - low
        return Feature(column.name, offset, spread, is_date=is_date), (values - offset) / spread


def typical(column: Column, known: Array) -> float | int:
    if column.coded:
        return int(np.bincount(known).argmax())
    return float(np.clip(known.mean(), known.min(), known.max()))  # the mean of equal values must equal them
