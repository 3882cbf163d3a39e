"""Cutting a column of numbers into ordered bins."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.core.arrays import Floats, halfway
from workbench.core.dataset import spell_date
from workbench.core.errors import Refusal
from workbench.core.wording import number

MOST_BINS = 100


@dataclass(frozen=True)
class Binning:
    how: Literal["width", "frequency"]
    bins: int = 5

    def __post_init__(self) -> None:
        if not 2 <= self.bins <= MOST_BINS:
            raise Refusal(f"There must be 2 to {MOST_BINS} bins, not {self.bins}.")

    def edges(self, values: Floats) -> Floats:
        """The inner edges. A value on an edge belongs below it; equal values stay together, so bins may be fewer."""
        ordered = np.sort(values)
        if self.how == "width":
            edges = np.linspace(ordered[0], ordered[-1], self.bins + 1)[1:-1]
            edges = np.array([float(f"{edge:.15g}") for edge in edges])  # 0.9999999999999999 is meant to be 1
            return np.unique(edges[edges < ordered[-1]])
        rises = np.flatnonzero(np.diff(ordered)) + 1  # how many values lie below each possible edge
        if not len(rises):
            return np.empty(0)
        wanted = np.arange(1, self.bins) * len(ordered) / self.bins
        below = np.unique(rises[np.searchsorted((rises[1:] + rises[:-1]) / 2, wanted)])
        return halfway(ordered[below - 1], ordered[below])


def spell_edges(edges: Floats, values: Floats, are_dates: bool) -> list[str]:
    """With enough digits that the printed edges sort the values as the real ones do."""
    ordered = np.sort(values)

    def sorts_alike(digits: int) -> bool:
        printed = [float(number(edge, digits).replace(",", "").replace("−", "-")) for edge in edges]
        places = np.searchsorted(ordered, np.array([printed, edges]), "right")
        return np.array_equal(places[0], places[1]) and len(set(printed)) == len(edges)

    digits = next(filter(sorts_alike, range(4, 17)), 17)
    return [spell_date(edge) if are_dates else number(edge, digits) for edge in edges]
