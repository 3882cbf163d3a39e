"""Setting rows aside to score a supervised method."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.core.arrays import Ints, Mask, in_dealing_order, places_in_groups
from workbench.core.errors import Refusal
from workbench.core.wording import ROWS, listing, quoted

MOST_ROWS_LEFT_OUT_IN_TURN = 10_000


@dataclass(frozen=True)
class Testing:
    """`own` takes the test rows that came with the data."""

    __test__ = False  # not for pytest to collect

    scheme: Literal["none", "holdout", "folds", "loo", "own"] = "holdout"
    share: float = 0.25
    folds: int = 10

    def __post_init__(self) -> None:
        if not 0 < self.share < 1:
            raise Refusal(f"The share held out must lie between 0 and 1, not {self.share:g}.")
        if self.folds < 2:
            raise Refusal(f"There must be at least 2 folds, not {self.folds}.")

    @property
    def cross_validates(self) -> bool:
        return self.scheme in ("folds", "loo")


def hold_out(classes: Ints, share: float, random: np.random.Generator) -> Mask:
    """Which rows are for testing: each class gives its share, and keeps at least one row for training."""
    sizes = np.bincount(classes)
    spare = np.maximum(sizes - 1, 0)
    taken = np.minimum(np.floor(sizes * share).astype(int), spare)
    short = max(1, int(len(classes) * share + 0.5)) - taken.sum()
    most_owed = np.argsort(taken - sizes * share, kind="stable")
    taken[most_owed[(taken < spare)[most_owed]][:short]] += 1
    if not taken.any():
        raise Refusal(
            "No class has a second row to hold out for testing. If the target only names the rows, choose another."
            " Otherwise test on the training rows."
        )
    order = in_dealing_order(classes, random)
    held = np.empty(len(classes), bool)
    held[order] = places_in_groups(sizes) < np.repeat(taken, sizes)
    return held


def hold_out_in_turn(classes: Ints, share: float) -> Mask:
    """Every so-manyth row of each class, so that rows added later change no earlier row's part."""
    sizes, order = np.bincount(classes), np.argsort(classes, kind="stable")
    ranks = np.empty(len(classes))
    ranks[order] = places_in_groups(sizes)
    held: Mask = np.floor((ranks + 1) * share) > np.floor(ranks * share)
    return held


def deal_folds(classes: Ints, testing: Testing, random: np.random.Generator) -> Ints:
    """Each row's fold. Every class is dealt round the folds like cards."""
    rows = len(classes)
    if testing.scheme == "loo" and rows > MOST_ROWS_LEFT_OUT_IN_TURN:
        raise Refusal(f"Leave-one-out takes at most {MOST_ROWS_LEFT_OUT_IN_TURN:,} rows. Use folds instead.")
    count = max(2, rows) if testing.scheme == "loo" else testing.folds
    if count > rows:
        raise Refusal(f"{ROWS.count(rows)} cannot fill {count} folds. Use fewer folds, or leave-one-out.")
    folds = np.empty(rows, np.intp)
    folds[in_dealing_order(classes, random)] = np.arange(rows) % count
    return folds


def rare_class_notes(classes: Ints, names: Sequence[str], testing: Testing) -> list[str]:
    if testing.scheme in ("none", "own"):
        return []
    sizes = np.bincount(classes)
    enough = testing.folds if testing.scheme == "folds" else 2
    rare = [f"{quoted(names[at])} has {ROWS.count(size)}" for at, size in enumerate(sizes) if 0 < size < enough]
    return [f"Too rare to be both learned and tested evenly: class {listing(rare)}."] if rare else []
