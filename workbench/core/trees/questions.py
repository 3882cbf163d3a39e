"""The tests that nodes put to a row."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, frozen

CATEGORY_BITS = 32
NO_BRANCH, GAP = -1, -2


@dataclass(frozen=True, eq=False)
class Questions:
    """Arrays are by question, but for the last two."""

    features: Ints
    thresholds: Floats  # NaN where it is about categories. Branch 0 is for values up to it
    leeway: Floats  # how far the threshold lies from the training values on either side
    arities: Ints
    defaults: Ints  # the branch for a category that it has not seen, or NO_BRANCH
    gains: Floats
    split_bits: Floats  # the entropy of the branches' sizes
    merits: Floats  # what it was ranked by: its gain, its gain ratio, or minus the log of its adjusted p
    tied_with: Ints  # another feature that does as well, or -1
    # Sorted `question << CATEGORY_BITS | category` for the categories that each has seen, and their branches.
    keys: Ints
    key_branches: Ints

    def __post_init__(self) -> None:
        for field in fields(self):
            frozen(getattr(self, field.name))

    def __len__(self) -> int:
        return len(self.features)

    @classmethod
    def joined(cls, parts: Sequence["Questions"]) -> "Questions":
        none, firsts = [np.empty(0, np.int64)], np.cumsum([0, *map(len, parts)])
        arrays = {field.name: none + [getattr(part, field.name) for part in parts] for field in fields(cls)}
        arrays["keys"] = none + [
            part.keys + (first << CATEGORY_BITS) for part, first in zip(parts, firsts, strict=False)
        ]
        whole: dict[str, Array] = {name: np.concatenate(pieces) for name, pieces in arrays.items()}
        return cls(**whole)

    def branches(self, asked: Ints, values: Array) -> Ints:
        thresholds = self.thresholds.take(asked)
        branches: Ints = (values > thresholds).astype(np.intp)
        is_gap = np.isnan(values)
        if len(self.keys) and len(coded := np.flatnonzero(np.isnan(thresholds) & ~is_gap)):
            branches[coded] = self._by_category(asked.take(coded), values.take(coded).astype(np.int64))
        branches[is_gap] = GAP
        return branches

    @cached_property
    def _first_keys(self) -> Ints:
        return np.searchsorted(self.keys, np.arange(len(self) + 1) << CATEGORY_BITS)

    def _by_category(self, asked: Ints, categories: Ints) -> Ints:
        """Most questions have seen every category, and then a key's place is known without a search."""
        keys, at = asked << CATEGORY_BITS | categories, self._first_keys.take(asked) + categories
        branches = self.key_branches.take(at, mode="clip")
        missed = np.flatnonzero(self.keys.take(at, mode="clip") != keys)
        at = np.searchsorted(self.keys, keys[missed]).clip(max=len(self.keys) - 1)
        branches[missed] = np.where(self.keys[at] == keys[missed], self.key_branches[at], self.defaults[asked[missed]])
        return branches

    def categories(self, question: int) -> tuple[Ints, Ints]:
        """Those that it has seen, and their branches."""
        start, stop = self._first_keys[question : question + 2]
        return self.keys[start:stop] - (question << CATEGORY_BITS), self.key_branches[start:stop]
