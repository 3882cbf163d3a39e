"""A column's summary, and the bar that each of its rows falls in."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Array
from workbench.core.dataset import Column, Kind, spell_date
from workbench.core.wording import brief

NUMBER_BARS, MOST_CATEGORY_BARS = 24, 12


@dataclass(frozen=True, eq=False)
class Summary:
    column: Column
    facts: tuple[str, str]  # two lines
    bars: Array  # by row; as many as there are names for a gap
    names: list[str]  # of the bars
    ends: tuple[str, str] | None = None  # labels of the two ends, for bars along a scale
    scale: tuple[float, float] = (0, 1)  # the values at the two ends


def summarise_column(column: Column) -> Summary:
    if column.missing == len(column.values):
        return Summary(column, ("No values", ""), np.zeros(len(column.values), np.uint8), [])
    return _of_labels(column) if column.coded else _of_amounts(column)


def _of_labels(column: Column) -> Summary:
    counts = np.bincount(column.values[column.values >= 0], minlength=len(column.levels))
    if counts.max() == 1 and len(counts) > 2:
        return Summary(
            column,
            (f"{counts.sum():,} different values", "each occurs once"),
            np.zeros(len(column.values), np.uint8),
            [],
        )
    shown = np.arange(len(counts))
    if len(counts) > MOST_CATEGORY_BARS:
        shown = np.argsort(-counts, kind="stable")[: MOST_CATEGORY_BARS - 1]
    names = [column.levels[code] for code in shown.tolist()] + ["others"] * (len(shown) < len(counts))
    bar_of = np.full(len(counts) + 1, len(shown), np.uint8)
    bar_of[shown], bar_of[-1] = np.arange(len(shown)), len(names)
    commonest = f"most common: {column.levels[int(counts.argmax())]} ({counts.max():,})"
    return Summary(column, (f"{np.count_nonzero(counts):,} different values", commonest), bar_of[column.values], names)


def _of_amounts(column: Column) -> Summary:
    values, gaps = column.values.astype(np.float64), column.gaps()
    unit = float(np.nanmax(np.abs(values))) or 1.0  # dividing by it keeps squares and ranges from overflowing
    known, low, high = values[~gaps] / unit, float(np.nanmin(values)), float(np.nanmax(values))
    mean, median, deviation = (unit * float(fact) for fact in (known.mean(), np.median(known), known.std()))
    digits = int(np.clip(3 + np.log10(unit / (deviation or unit)), 4, 15))

    def spell(value: float) -> str:
        return (
            spell_date(value if high - low < 3 else np.floor(value))
            if column.kind is Kind.DATE
            else brief(value, digits)
        )

    facts = f"mean {spell(mean)}, deviation {brief(deviation)}", f"median {spell(median)}"
    count, start, stop = NUMBER_BARS, low, high
    if high - low < 10 * NUMBER_BARS and (low == high or not (values[~gaps] % 1).any()):
        # Whole numbers get bars of a whole width, or some bars would hold more values than others.
        width = np.ceil((high - low + 1) / NUMBER_BARS)
        count = int(np.ceil((high - low + 1) / width))
        start, stop = low - 0.5, low - 0.5 + count * width
    shares = (values / unit - start / unit) / (stop / unit - start / unit or 1)
    bars = np.where(gaps, count, (np.nan_to_num(shares) * count).clip(0, count - 1)).astype(np.uint8)
    edges = np.linspace(start / unit, stop / unit, count + 1) * unit
    is_single = stop - start == count
    names = [
        spell(edges[at] + 0.5) if is_single else f"{spell(edges[at])} to {spell(edges[at + 1])}" for at in range(count)
    ]
    return Summary(column, facts, bars, names, (spell(low), spell(high)), (start, stop))
