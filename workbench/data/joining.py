"""A second file as the test set."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.reading import ReadOptions
from workbench.core.wording import quoted
from workbench.data.images import image_set
from workbench.data.labels import label_key
from workbench.data.limits import check_shape
from workbench.data.loading import load
from workbench.data.roles import classes_of


def with_test_file(
    data: Dataset, path: Path, options: ReadOptions, needed: tuple[str, ...], progress: Progress
) -> Dataset:
    """A test file is often too short to show its columns' kinds or its conventions, so it takes the data's."""
    moves = [move for move in data.moves if move[0] < data.root.rows - data.root.own_test_rows]
    kinds = {} if data.pixels else {column.name: str(column.kind) for column in data.columns}
    decided = data.reading.decided if data.reading else ReadOptions()
    own = replace(options, sheet=None, separator=None, kinds=kinds, header_row=0 if decided.header_row == 0 else None)
    own = replace(own, date_order=options.date_order or decided.date_order)
    test = load(path, replace(own, decimal=options.decimal or decided.decimal), progress)
    if test.reading and test.reading.decided.separator != decided.separator:  # saved by another program
        test = load(path, own, progress)
    return replace(_with_test_rows(data.root, test, needed), test_path=path).with_moves(moves)


def _with_test_rows(data: Dataset, test: Dataset, needed: tuple[str, ...]) -> Dataset:
    """Columns are matched by name, and labels by their text."""
    own, names = slice(data.rows - data.own_test_rows), {column.name.casefold() for column in test.columns}
    check_shape(data.rows + test.rows, len(data.columns))
    columns = [
        _joined(
            column,
            own,
            test.column(column.name)
            if column.name in needed or column.name.casefold() in names
            else _blank(column, test.rows),
            test,
        )
        for column in data.columns[data.pixels :]
    ]
    joined = replace(data, columns=tuple(columns))
    if data.images is not None:
        if test.images is None or data.images.shape[1:] != test.images.shape[1:]:
            raise Refusal(f"{test.name} does not hold images of the same size as {data.name}.")
        images = image_set(data.name, [data.images[own], test.images], None)
        joined = replace(data, images=images.images, columns=(*images.columns, *columns))
    notes = (*data.notes, f"The test rows come from {test.name}.", *(f"{test.name}: {note}" for note in test.notes))
    return replace(joined, notes=notes, own_test_rows=test.rows, without_test_file=data)


def _loosely(label: str) -> str:
    return label_key(label).removesuffix(".0")


def _blank(like: Column, rows: int) -> Column:
    return replace(like, values=np.full(rows, -1 if like.coded else np.nan))


def _joined(column: Column, own: slice, other: Column, test: Dataset) -> Column:
    if not column.coded:
        if other.kind is not column.kind and other.missing < test.rows:
            raise Refusal(f"{quoted(column.name)} is {column.kind} for training but {other.kind} in {test.name}.")
        if column.unit and other.unit and column.unit != other.unit:
            raise Refusal(f"{quoted(column.name)} is in {column.unit} for training but {other.unit} in {test.name}.")
        added = other.values if other.kind is column.kind else np.full(test.rows, np.nan)
        return replace(column, values=np.concatenate([column.values[own], added]))
    codes, labels = classes_of(other)
    is_loose = column.kind is Kind.CATEGORICAL and len(set(map(_loosely, column.levels))) == len(column.levels)
    key = _loosely if is_loose else str
    levels, known = list(column.levels), {key(level): at for at, level in enumerate(column.levels)}
    renamed = []
    for label in labels:
        if known.setdefault(key(label), len(levels)) == len(levels):
            levels.append(label)
        renamed.append(known[key(label)])
    added = np.array([*renamed, -1], np.int32)[codes]
    return replace(column, values=np.concatenate([column.values[own], added]), levels=levels)
