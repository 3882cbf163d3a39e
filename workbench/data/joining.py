"""A second file as the test set."""

from dataclasses import replace

import numpy as np

from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.errors import Refusal
from workbench.core.wording import quoted
from workbench.data.images import LABEL, image_set
from workbench.data.kinds import label_key
from workbench.data.roles import classes_of


def with_test_rows(data: Dataset, test: Dataset, needed: tuple[str, ...]) -> Dataset:
    """The data with the other set's rows as its test rows. Columns are matched by name, and labels by text."""
    own = slice(data.rows - data.own_test_rows)
    if data.images is not None and test.images is not None:
        if data.images.shape[1:] != test.images.shape[1:]:
            raise Refusal(f"The images in {data.name} and {test.name} differ in size.")
        images = image_set(data.name, [data.images[own], test.images], [])
        label = _joined(data.column(LABEL), own, test.column(LABEL), test)
        joined = replace(data, images=images.images, columns=(*images.columns, label))
    else:
        names = {column.name.casefold() for column in test.columns}
        columns = tuple(
            _joined(column, own, test.column(column.name), test)
            if column.name in needed or (column.identifier and column.name.casefold() in names)
            else _joined(column, own, _blank(column, test.rows), test)
            for column in data.columns
        )
        joined = replace(data, columns=columns, images=None)
    notes = (*data.notes, *(f"{test.name}: {note}" for note in test.notes))
    return replace(joined, notes=notes, own_test_rows=test.rows)


def _blank(like: Column, rows: int) -> Column:
    return replace(like, values=np.full(rows, -1 if like.coded else np.nan))


def _joined(column: Column, own: slice, other: Column, test: Dataset) -> Column:
    if not column.coded:
        if other.kind is not column.kind and other.missing < test.rows:
            raise Refusal(f"{quoted(column.name)} is {column.kind} for training but {other.kind} in {test.name}.")
        added = other.values if other.kind is column.kind else np.full(test.rows, np.nan)
        return replace(column, values=np.concatenate([column.values[own], added]))
    codes, labels = classes_of(other)
    key = label_key if column.kind is Kind.CATEGORICAL else str
    levels, known = list(column.levels), {key(level): at for at, level in enumerate(column.levels)}
    renamed = []
    for label in labels:
        if known.setdefault(key(label), len(levels)) == len(levels):
            levels.append(label)
        renamed.append(known[key(label)])
    added = np.array([*renamed, -1], np.int32)[codes]
    return replace(column, values=np.concatenate([column.values[own], added]), levels=levels)
