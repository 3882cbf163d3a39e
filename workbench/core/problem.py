"""Prepared data: what a method is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, frozen
from workbench.core.corpus import Corpus
from workbench.core.dataset import Dataset, spell_date
from workbench.core.vectors import Vectors
from workbench.core.wording import listing, number, shortened

Inputs = Array | Vectors


@dataclass(frozen=True, eq=False)
class Feature:
    """One column of the model's space. In the file's units its value is `offset + scale * x`."""

    name: str
    offset: float = 0.0
    scale: float = 1.0
    # Set where the column holds category codes rather than amounts.
    levels: Sequence[str] = ()
    is_date: bool = False
    edges: Sequence[str] = ()  # between the levels, where they are bins
    one_hot_of: str | None = None  # the column, where this stands for one of its categories

    def in_file_units(self, value: float) -> float:
        return self.offset + self.scale * value

    def spell(self, value: float, digits: int = 4) -> str:
        """A value of the model's space, as the file would show it."""
        if value != value:
            return "missing"
        if self.levels:
            return self.levels[int(value)]
        amount = self.in_file_units(value)
        return spell_date(amount) if self.is_date else number(amount, digits)

    def spell_one_of(self, codes: Sequence[int], most: int, letters: int = 1000) -> str:
        """The condition of having one of the levels. Neighbouring bins read as one stretch."""
        if not self.edges:
            return f"is {listing([shortened(self.levels[code], letters) for code in codes], most, 'or')}"
        firsts, lasts = ([code for code in codes if code + side not in codes] for side in (-1, 1))
        return listing([stretch_of_bins(self.edges, *ends) for ends in zip(firsts, lasts, strict=True)], most, "or")


def stretch_of_bins(edges: Sequence[str], first: int, last: int) -> str:
    if not first:
        return f"≤ {edges[last]}" if last < len(edges) else "any"
    return f"{edges[first - 1]} to {edges[last]}" if last < len(edges) else f"> {edges[first - 1]}"


@dataclass(frozen=True, eq=False)
class Part:
    """The training or the test rows."""

    rows: Ints  # (n,) positions in the data set
    x: Array  # (n, features)
    y: Array  # (n,) index into the classes, -1 where unknown; or the amounts to predict

    def __post_init__(self) -> None:
        for array in (self.rows, self.x, self.y):
            frozen(array)

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset
    features: tuple[Feature, ...]
    train: Part
    test: Part
    target: str | None = None
    classes: Sequence[str] = ()
    notes: tuple[str, ...] = ()
    rows_filled: int = 0
    rows_dropped: int = 0
    edges: Mapping[str, Floats] = field(default_factory=dict)  # of the binned columns, in the file's units
    # Between the training rows, where the data gives them. The features are then a map drawn from these.
    distances: Floats | None = None
    amount: Feature | None = None  # the target, where it is an amount to predict
    # Of the training rows and then the test rows, where they are texts. The features are then a map of them, too.
    corpus: Corpus | None = None
    # Rows whose target is blank, with their inputs. They are only given a prediction.
    unanswered: tuple[Ints, Inputs] | None = None

    @property
    def rows(self) -> int:
        return len(self.train) + len(self.test)

    @property
    def map_notes(self) -> tuple[str, ...]:
        """For a method that needs coordinates."""
        note = (
            "Means need coordinates, so this ran on the map drawn from the distances, not on the distances themselves."
        )
        return () if self.distances is None else (note,)

    @property
    def asked(self) -> Part:
        """The rows that a model is tried on: the test rows or, without any, its own."""
        return self.test if len(self.test) else self.train

    @property
    def is_mapped(self) -> bool:
        return self.distances is not None or self.corpus is not None

    @cached_property
    def inputs(self) -> tuple[Inputs, Inputs]:
        """What a method that can read texts is given, for training and for testing."""
        if not self.corpus:
            return self.train.x, self.test.x
        return self.corpus.vectors[: len(self.train)], self.corpus.vectors[len(self.train) :]

    @property
    def is_of_whole_images(self) -> bool:
        data = self.data
        return 0 < data.pixels == len(self.features) and self.features[-1].name == data.columns[data.pixels - 1].name

    @cached_property
    def units(self) -> Floats:
        """The features' offsets and scales."""
        return np.array([(feature.offset, feature.scale) for feature in self.features]).T

    def spell_answer(self, value: Any) -> str:
        return self.classes[value] if self.classes else self.spell_amount(value)

    def name(self, row: int) -> str:
        """Of a training row."""
        return self.data.row_name(self.train.rows[row])

    def spell_amount(self, value: float) -> str:
        assert self.amount
        return self.amount.spell(value)

    def in_model_units(self, points: Array) -> Floats:
        offsets, scales = self.units
        return np.asarray((points - offsets) / scales)

    def in_file_units(self, point: Array) -> list[float]:
        return [feature.in_file_units(float(x)) for feature, x in zip(self.features, point, strict=True)]
