"""What a line chart shows, apart from how it is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.problem import Feature

Bounds = tuple[float, float, float, float]  # left, right, bottom, top


@dataclass(frozen=True, eq=False)
class Line:
    x: Floats
    y: Floats  # NaN where it breaks
    ink: str | int = "accent"  # a colour of the theme by name, or a series
    width: float = 2.5
    opacity: float = 1.0
    has_dots: bool = True  # if they are few
    spread: Floats | None = None  # how far a band reaches on either side


@dataclass(frozen=True)
class Pin:
    x: float
    y: float
    text: str
    ink: str | int = "accent"
    is_below: bool = False


@dataclass(frozen=True, eq=False)
class Graph:
    across: Feature
    up: Feature
    bounds: Bounds
    lines: Sequence[Line]
    pins: Sequence[Pin] = ()
    cursor: float | None = None  # where a dashed upright line stands
    is_counted: bool = True  # whether only whole numbers lie along the level axis
    is_log: bool = False  # whether places along it are the common logs of its labels
    suffix: str = ""  # of the upright axis's labels
    least: float = -np.inf  # it has no ticks beyond these
    most: float = np.inf
    names: Sequence[str] = ()  # of the series, for a legend


def padded(values: Floats, below: float, above: float) -> tuple[float, float]:
    """The range of the known values, widened by shares of itself."""
    known = values[np.isfinite(values)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
    span = high - low if high - low > 1e-9 * abs(high) else abs(high) or 1
    return low - below * span, high + above * span
