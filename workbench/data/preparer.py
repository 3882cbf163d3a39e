"""From a data set and the user's choices to the problem that a method is given."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, Mask, blocks, frozen
from workbench.core.components import classical_scaling
from workbench.core.corpus import Corpus
from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.errors import Refusal, Unfit
from workbench.core.memory import check_room_for
from workbench.core.method import Method, Takes, Task
from workbench.core.parallel import gather
from workbench.core.pieces import Pieces
from workbench.core.problem import Feature, Part, Problem
from workbench.core.progress import Progress
from workbench.core.wording import ROWS, listing, quoted
from workbench.data.binning import Binning
from workbench.data.encoding import LARGEST_VALUE, Encoder
from workbench.data.limits import MOST_CELLS, MOST_CLASSES, MOST_ONE_HOT_CATEGORIES
from workbench.data.preparation import Preparation
from workbench.data.roles import classes_of
from workbench.data.testing import Testing, deal_folds, hold_out, hold_out_in_turn, rare_class_notes

AUTOMATIC_BINS = Binning("frequency", 4)
VALIDATION_FOLDS, MOST_ROWS_IN_ALL_FOLDS = 5, 20_000
_NO_ROWS = np.empty(0, np.intp)
_DONE_WITH_GAPS = {"drop": "Dropped", "keep": "Kept"}


class Preparer:
    """Checks the choices and picks the usable rows once; each split of them is then encoded on its own."""

    def __init__(self, data: Dataset, choices: Preparation, method: Method, seed: int, progress: Progress) -> None:
        task, takes = method.task, method.takes
        self._data, self._choices, self._takes, self._progress = data, choices, takes, progress
        self._task, self._seed, self._keeps_gaps = task, seed, method.keeps_gaps
        self._is_text = method.reads_text and choices.is_of_text(data)
        self._testing = choices.testing if task is not Task.CLUSTER else Testing("none")
        self._one_hot = takes is Takes.DISTANCES or (choices.one_hot and takes is Takes.COLUMNS)
        self._notes: list[str] = []
        progress.report("Preparing the data")
        if not data.rows and takes is not Takes.NOTHING:
            raise Refusal("There are no points yet. Paint some.")
        self._columns = self._feature_columns() if takes is not Takes.NOTHING else []
        self._binning = choices.binning
        if takes is Takes.CATEGORIES and not choices.binning and not all(column.coded for column in self._columns):
            self._binning = AUTOMATIC_BINS
            self._notes.append(
                f"This method needs categories, so numbers are cut into {AUTOMATIC_BINS.bins} equally full bins."
            )
        self._amounts = self._target_amounts() if choices.predicts_amounts(data, task) else None
        self._y, self._classes = self._target_classes(task)  # with amounts, 0 for every row that has one
        self._rows, self._gappy, self._dropped = self._usable_rows(task)
        self._draw_sample()
        self._unanswered = self._rows_without_target() if task is not Task.CLUSTER else _NO_ROWS
        if choices.thinning and choices.thinning[0] in self._classes:
            self._notes.append(
                f"Class {quoted(choices.thinning[0])} is thinned to {choices.thinning[1]:.0%} for training."
            )
        if task is not Task.CLUSTER and self._classes:
            self._notes += rare_class_notes(self._y[self._rows], self._classes, self._testing)

    def problem(self) -> Problem:
        """Under cross-validation the model on show is trained on every row."""
        if self._takes is Takes.NOTHING:
            nothing = Part(self._rows[:0], np.empty((0, 0)), self._rows[:0])
            return Problem(self._data, (), nothing, nothing)
        return self._encode(self._rows, self._held(), self._unanswered)

    def _held(self) -> Mask:
        held = np.zeros(len(self._rows), bool)
        if self._testing.scheme == "holdout":
            classes, share = self._y[self._rows], self._testing.share
            held = hold_out_in_turn(classes, share) if self._data.canvas else hold_out(classes, share, self._random())
        elif self._testing.scheme == "own":
            held = self._rows >= self._data.rows - self._data.own_test_rows
            if held.all() or not held.any():
                raise Refusal(f"{self._data.name} has no usable {'training' if held.any() else 'test'} rows.")
        return held

    def folds(self) -> tuple[int, Iterator[Problem]]:
        """How many problems cross-validation needs, and each in turn."""
        if not self._testing.cross_validates:
            return 0, iter(())
        folds = deal_folds(self._y[self._rows], self._testing, self._random())
        count = int(folds.max()) + 1
        return count, (self._encode(self._rows, folds == fold) for fold in range(count))

    def validation_folds(self) -> list[Problem]:
        """Within the training rows, to choose settings by without looking at the test rows. Of many rows, just one."""
        rows = self._rows[~self._held()]
        count = min(VALIDATION_FOLDS, max(2, len(rows)))
        folds = deal_folds(self._y[rows], Testing("folds", folds=count), self._random())
        return [
            self._encode(rows, folds == fold) for fold in range(count if len(rows) <= MOST_ROWS_IN_ALL_FOLDS else 1)
        ]

    def _random(self) -> np.random.Generator:
        return np.random.default_rng([self._seed, 1])  # a stream of its own, apart from the method's

    def _feature_columns(self) -> list[Column]:
        data, choices = self._data, self._choices
        if self._takes is Takes.IMAGES and data.images is None:
            raise Unfit(f"This method compares images, and {data.name} is a table.")
        if choices.target in choices.features:
            raise Refusal(f"{quoted(choices.target or '')} cannot be both a feature and the target.")
        if choices.missing == "keep" and not self._keeps_gaps:
            raise Refusal("This method cannot work with gaps. Fill them, or drop their rows.")
        chosen = [data.column(name) for name in choices.features]
        if not chosen:
            raise Refusal("Choose at least one feature.")
        if self._is_text:
            return chosen
        columns = [column for column in chosen if not column.holds_sentences]
        if sentences := listing([quoted(column.name) for column in chosen if column.holds_sentences]):
            if not columns:
                raise Unfit(f"This method needs numbers or categories, and {sentences} holds free text.")
            self._notes.append(f"Left out {sentences}: free text cannot be used beside other features.")
        for column in columns:
            if self._one_hot and len(column.levels) > MOST_ONE_HOT_CATEGORIES:
                raise Refusal(
                    f"{quoted(column.name)} has {len(column.levels):,} categories, and one-hot encoding takes"
                    f" at most {MOST_ONE_HOT_CATEGORIES:,}. Leave it out."
                )
        return columns

    def _target_amounts(self) -> Column:
        column = self._data.column(self._choices.target or "")
        if np.abs(column.values[~column.gaps()]).max(initial=0) > LARGEST_VALUE:
            raise Refusal(f"The values of {quoted(column.name)} are too large. Change their unit.")
        self._notes.append(f"The numbers in {quoted(column.name)} are taken as amounts.")
        return column

    def _target_classes(self, task: Task) -> tuple[Ints, Sequence[str]]:
        unknown = np.full(self._data.rows, -1, np.int32), ()
        if self._choices.target is None:
            if task is not Task.CLUSTER:
                raise Unfit("This method predicts a column. Choose one as the target.")
            return unknown
        if self._amounts:
            return -self._amounts.gaps().astype(np.int32), ()
        column = self._data.column(self._choices.target)
        if task is Task.REGRESS:
            raise Unfit(
                f"This method predicts an amount, and {quoted(column.name)} holds labels. Choose a target of numbers."
            )
        if not (column.coded or self._choices.task == "classify" or column.holds_classes):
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

    def _usable_rows(self, task: Task) -> tuple[Ints, Mask, int]:
        """Also which rows have a gap, and how many rows were dropped."""
        data, missing = self._data, self._choices.missing
        usable = np.ones(data.rows, bool)
        if task is Task.CLUSTER and data.own_test_rows:
            usable[-data.own_test_rows :] = False
            self._notes.append(f"The {data.own_test_rows:,} test {data.noun.many} are not clustered.")
        offered = np.count_nonzero(usable)
        if task is not Task.CLUSTER:
            usable &= self._y >= 0
            if not usable.any() and self._columns:
                raise Refusal(f"{quoted(self._choices.target or '')} is blank in every row. Choose another target.")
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
            worst = quoted(max(self._columns, key=lambda column: column.missing).name)
            most = f" The emptiest column is {worst}." * (sum(bool(column.missing) for column in self._columns) > 1)
            self._notes.append(f"{_DONE_WITH_GAPS.get(missing, 'Filled in')} {ROWS.count(gaps)} with gaps.{most}")
        if not usable.any() and self._columns:
            raise Refusal("Every row has a gap. Fill the gaps, or leave out the columns that have them.")
        return np.flatnonzero(usable), gappy, int(offered - np.count_nonzero(usable))

    def _rows_without_target(self) -> Ints:
        """Those that can be given a prediction."""
        rows, choices = np.flatnonzero(self._y < 0), self._choices
        if not len(rows):
            return rows
        note = f"Dropped {ROWS.count(len(rows))} with no {'amount' if self._amounts else 'class'}."
        rows = rows[~self._gappy[rows]] if choices.missing == "drop" else rows
        rows = rows[: choices.sample]
        self._notes.append(note + f" The model still predicts {len(rows):,} of them, in the table." * bool(len(rows)))
        return rows

    def _draw_sample(self) -> None:
        """A data set's own test rows all stay."""
        size, is_test = self._choices.sample, self._rows >= self._data.rows - self._data.own_test_rows
        if size and size < len(pool := self._rows[~is_test]):
            drawn = np.random.default_rng([self._seed, 2]).choice(pool, size, replace=False)
            self._rows = np.concatenate([np.sort(drawn), self._rows[is_test]])
            self._notes.append(f"A random sample of {size:,} of the {self._data.noun.count(len(pool))} is used.")

    def _thinned(self, rows: Ints, held: Mask, name: str, share: float) -> tuple[Ints, Mask]:
        """A lower share keeps a part of the training rows that a higher one keeps."""
        members = np.flatnonzero((self._y[rows] == self._classes.index(name)) & ~held)
        dropped = np.random.default_rng([self._seed, 3]).permutation(members)[max(1, round(share * len(members))) :]
        return np.delete(rows, dropped), np.delete(held, dropped)

    @cached_property
    def _texts(self) -> tuple[Corpus, Floats]:
        """Counting pieces learns nothing from the rows, so all splits share it. The map is only for drawing."""
        cells = zip(*(column.cells(slice(None)) for column in self._columns), strict=True)
        texts = [" ".join(parts) for parts in cells]
        corpus = Corpus.of(texts, self._rows, self._choices.pieces or Pieces.suiting(texts), self._progress)
        return corpus, corpus.drawn_as_a_map()

    def _encode(self, rows: Ints, held: Mask, unanswered: Ints = _NO_ROWS) -> Problem:
        if self._choices.thinning and self._choices.thinning[0] in self._classes:
            rows, held = self._thinned(rows, held, *self._choices.thinning)
        rows = np.concatenate([rows[~held], rows[held]])
        training = int(np.count_nonzero(~held))
        # Rows that are simply the first ones need no copy.
        in_order = rows.max() == len(rows) - 1 and not held[:training].any() and not len(unanswered)
        choices, amounts = self._choices, self._amounts
        y = amounts.values[rows].astype(np.float64) if amounts else self._y[rows]
        classes = self._y[rows[:training]] if choices.missing == "fill-by-class" else None
        picked = slice(len(rows)) if in_order else np.concatenate([rows, unanswered])
        fills = choices.missing != "keep"
        encoder = Encoder(picked, training, choices.scale, self._one_hot, fills, classes, self._binning, self._progress)
        distances, notes = self._given_distances(rows), self._notes
        corpus = None
        if self._is_text:
            places = np.searchsorted(self._rows, rows)
            corpus, x = self._texts[0].among(places), self._texts[1][places]
        elif distances is not None:
            x, notes = classical_scaling(distances), [*notes, "The rows are placed on a map by classical scaling."]
        else:
            features, x = self._matrix(encoder, len(rows) + len(unanswered))
        if corpus or distances is not None:
            features = tuple(Feature(f"Map direction {at + 1}") for at in range(x.shape[1]))
        train, test = (Part(rows[part], x[part], y[part]) for part in (slice(training), slice(training, len(rows))))
        asked = (
            corpus.vectors_of((corpus.texts[row] for row in unanswered), self._progress) if corpus else x[len(rows) :]
        )
        return Problem(
            self._data, features, train, test, choices.target, self._classes, tuple(notes),
            int(self._gappy[rows].sum()) * fills, self._dropped, encoder.edges, distances,
            Feature(amounts.name, is_date=amounts.kind is Kind.DATE) if amounts else None, corpus,
            (unanswered, asked) if len(unanswered) else None,
        )  # fmt: skip

    def _given_distances(self, rows: Ints) -> Floats | None:
        """With only some of its columns chosen, a table of distances is a table like any other."""
        if not self._data.is_distances or self._columns != list(self._data.columns[1:]):
            return None
        if self._takes is not Takes.DISTANCES or self._task is not Task.CLUSTER:
            raise Unfit(f"This method needs features, and {self._data.name} holds only distances.")
        return frozen(np.array([self._columns[row].values[rows] for row in rows]))

    def _matrix(self, encoder: Encoder, count: int) -> tuple[tuple[Feature, ...], Array]:
        data, columns, binning = self._data, self._columns, self._binning
        if (
            data.images is not None
            and encoder.scale == "none"
            and not binning
            and columns == list(data.columns[: data.pixels])
        ):
            return tuple(Feature(column.name) for column in columns), data.images.reshape(data.rows, -1)[encoder.rows]

        bins = binning.bins if binning else 1
        most = sum(len(column.levels) or bins for column in columns) if self._one_hot else len(columns)
        if most * count > MOST_CELLS:
            raise Refusal(f"These features make {most:,} columns, too many for {ROWS.count(count)}.")

        check_room_for(2 * 8 * most * count, "Preparing these features")

        def encode(part: slice) -> list[tuple[Feature, Array]]:
            return [encoded for column in columns[part] for encoded in encoder.encode(column)]

        parts = gather(encode, blocks(len(columns), 2**16 // count), self._progress)
        features, values = zip(*chain.from_iterable(parts), strict=True)
        # Trees read a column at a time, and distances a row at a time.
        x = np.empty((count, len(features)), order="F" if self._takes is Takes.COLUMNS else "C")

        def fill(block: slice) -> None:
            np.stack([column[block] for column in values], axis=1, out=x[block])

        gather(fill, blocks(count, max(2048, 2**17 // len(features))), self._progress)
        return features, x
