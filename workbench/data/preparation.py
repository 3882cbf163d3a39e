"""From a data set and the user's choices to the problem that a method is given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal

import numpy as np

from workbench.core.arrays import Array, Ints, Mask, blocks
from workbench.core.dataset import Column, Dataset
from workbench.core.errors import Refusal, Unfit
from workbench.core.method import Takes, Task
from workbench.core.parallel import gather
from workbench.core.problem import Feature, Part, Problem
from workbench.core.progress import Progress
from workbench.core.wording import ROWS, listing, quoted
from workbench.data.encoding import Encoder
from workbench.data.limits import MOST_CELLS, MOST_CLASSES, MOST_ONE_HOT_CATEGORIES
from workbench.data.roles import classes_of, holds_classes
from workbench.data.testing import Testing, deal_folds, hold_out, rare_class_notes

Scale = Literal["none", "standard", "range"]
Missing = Literal["drop", "fill", "fill-by-class", "keep"]


@dataclass(frozen=True)
class Preparation:
    features: tuple[str, ...]
    target: str | None
    scale: Scale
    missing: Missing = "fill"
    one_hot: bool = False  # methods that measure distances always get it
    testing: Testing = field(default_factory=Testing)
    numbers_are_classes: bool = False  # however many different ones the target holds


class Preparer:
    """Checks the choices and picks the usable rows once; each split of them is then encoded on its own."""

    def __init__(
        self, data: Dataset, choices: Preparation, task: Task, takes: Takes, seed: int, progress: Progress
    ) -> None:
        self._data, self._choices, self._takes, self._progress = data, choices, takes, progress
        self._seed = seed
        self._testing = choices.testing if task is Task.CLASSIFY else Testing("none")
        self._one_hot = choices.one_hot or takes is Takes.DISTANCES
        self._notes: list[str] = []
        progress.report("Preparing the data")
        self._columns = self._feature_columns()
        self._y, self._classes = self._target_classes(task)
        self._rows, self._filled, self._dropped = self._usable_rows(task)
        if task is Task.CLASSIFY:
            self._notes += rare_class_notes(self._y[self._rows], self._classes, self._testing)

    def problem(self) -> Problem:
        """Under cross-validation the model on show is trained on every row."""
        held = np.zeros(len(self._rows), bool)
        if self._testing.scheme == "holdout":
            held = hold_out(self._y[self._rows], self._testing.share, self._random())
        elif self._testing.scheme == "own":
            held = self._rows >= self._data.rows - self._data.own_test_rows
            if held.all() or not held.any():
                raise Refusal(f"{self._data.name} has no usable {'training' if held.any() else 'test'} rows.")
        return self._encode(held)

    def folds(self) -> tuple[int, Iterator[Problem]]:
        """How many problems cross-validation needs, and each in turn."""
        if not self._testing.cross_validates:
            return 0, iter(())
        folds = deal_folds(self._y[self._rows], self._testing, self._random())
        count = int(folds.max()) + 1
        return count, (self._encode(folds == fold) for fold in range(count))

    def _random(self) -> np.random.Generator:
        return np.random.default_rng([self._seed, 1])  # a stream of its own, apart from the method's

    def _feature_columns(self) -> list[Column]:
        data, choices = self._data, self._choices
        if self._takes is Takes.IMAGES and data.images is None:
            raise Unfit(f"This method compares images, and {data.name} is a table.")
        if choices.target in choices.features:
            raise Refusal(f"{quoted(choices.target or '')} cannot be both a feature and the target.")
        if choices.missing == "keep":
            raise Refusal("This method cannot work with gaps. Fill them, or drop their rows.")
        chosen = [data.column(name) for name in choices.features]
        if not chosen:
            raise Refusal("Choose at least one feature.")
        columns = [column for column in chosen if not column.holds_sentences]
        if sentences := listing([quoted(column.name) for column in chosen if column.holds_sentences]):
            if not columns:
                raise Unfit(f"This method needs numbers or categories, and {sentences} holds sentences.")
            self._notes.append(f"Left out {sentences}: this method cannot use sentences.")
        for column in columns:
            if self._one_hot and len(column.levels) > MOST_ONE_HOT_CATEGORIES:
                raise Refusal(
                    f"{quoted(column.name)} has {len(column.levels):,} categories, and one-hot encoding takes"
                    f" at most {MOST_ONE_HOT_CATEGORIES:,}. Leave it out."
                )
        return columns

    def _target_classes(self, task: Task) -> tuple[Ints, Sequence[str]]:
        unknown = np.full(self._data.rows, -1, np.int32), ()
        if self._choices.target is None:
            if task is Task.CLASSIFY:
                raise Unfit("This method predicts a class. Choose a target column that holds classes.")
            return unknown
        column = self._data.column(self._choices.target)
        if not (column.coded or self._choices.numbers_are_classes or holds_classes(column)):
            if task is Task.CLASSIFY:
                raise Unfit(
                    f"This method predicts a class, and {quoted(column.name)} holds amounts."
                    " Choose a target that holds classes."
                )
            return unknown
        y, classes = classes_of(column)
        if len(classes) > MOST_CLASSES:
            raise Refusal(
                f"{quoted(column.name)} has {len(classes):,} classes, and the limit is {MOST_CLASSES:,}."
                " Choose another target."
            )
        if not column.coded:
            self._notes.append(f"The numbers in {quoted(column.name)} are taken as {len(classes)} classes.")
        return y, classes

    def _usable_rows(self, task: Task) -> tuple[Ints, int, int]:
        """Also how many of them have a gap to fill, and how many rows were dropped."""
        data, missing = self._data, self._choices.missing
        usable = np.ones(data.rows, bool)
        if task is Task.CLUSTER and data.own_test_rows:
            usable[-data.own_test_rows :] = False
            self._notes.append(f"The {data.own_test_rows:,} test {data.noun.many} are not clustered.")
        offered = np.count_nonzero(usable)
        if task is Task.CLASSIFY and (unknown := np.count_nonzero(self._y < 0)):
            usable &= self._y >= 0
            self._notes.append(f"Dropped {ROWS.count(int(unknown))} with no class.")
        gappy = np.zeros(data.rows, bool)
        for column in self._columns:
            if column.missing:
                gappy |= column.gaps()
        gaps = int(np.count_nonzero(gappy & usable))
        if missing == "fill-by-class" and not self._classes:
            raise Refusal("Filling gaps within the class needs a target that holds classes.")
        if missing == "drop":
            usable &= ~gappy
        if gaps:
            self._notes.append(f"{'Dropped' if missing == 'drop' else 'Filled in'} {ROWS.count(gaps)} with gaps.")
        if not usable.any():
            raise Refusal("Every row has a gap. Fill the gaps, or leave out the columns that have them.")
        return (
            np.flatnonzero(usable),
            0 if missing == "drop" else gaps,
            int(offered - np.count_nonzero(usable)),
        )

    def _encode(self, held: Mask) -> Problem:
        rows = np.concatenate([self._rows[~held], self._rows[held]])
        training = int(np.count_nonzero(~held))
        # Rows that are simply the first ones need no copy.
        in_order = rows[-1] == len(rows) - 1 and not held[:training].any()
        features, x = self._matrix(slice(len(rows)) if in_order else rows, len(rows), training)
        y = self._y[rows]
        train, test = (Part(rows[part], x[part], y[part]) for part in (slice(training), slice(training, None)))
        return Problem(
            self._data, features, train, test, self._choices.target, self._classes, tuple(self._notes),
            self._filled, self._dropped,
        )  # fmt: skip

    def _matrix(self, rows: Ints | slice, count: int, training: int) -> tuple[tuple[Feature, ...], Array]:
        data, choices, columns = self._data, self._choices, self._columns
        images = data.images
        if images is not None and choices.scale == "none" and columns == list(data.columns[: images[0].size]):
            return tuple(Feature(column.name) for column in columns), images.reshape(data.rows, -1)[rows]

        width = sum(len(column.levels) if column.coded and self._one_hot else 1 for column in columns)
        if width * count > MOST_CELLS:
            raise Refusal(f"These features make {width:,} columns, too many for {ROWS.count(count)}.")
        classes = self._y[rows][:training] if choices.missing == "fill-by-class" else None
        encoder = Encoder(rows, training, choices.scale, self._one_hot, classes, self._progress)

        def encode(part: slice) -> list[tuple[Feature, Array]]:
            return [encoded for column in columns[part] for encoded in encoder.encode(column)]

        parts = gather(encode, blocks(len(columns), 2**16 // count), self._progress)
        features, values = zip(*chain.from_iterable(parts), strict=True)
        # Trees read a column at a time, and distances a row at a time.
        x = np.empty((count, width), order="F" if self._takes is Takes.COLUMNS else "C")

        def fill(block: slice) -> None:
            np.stack([column[block] for column in values], axis=1, out=x[block])

        gather(fill, blocks(count, max(2048, 2**17 // width)), self._progress)
        return features, x
