"""Which columns serve as features and as the target, and the classes that a target holds."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from workbench.core.arrays import Ints, spread_sample
from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.method import Task

MOST_MISSING = 0.9  # of a default feature; filling in more would make up the column
_TARGET_NAME = re.compile(r"class|label|target|species|outcome|result|diagnosis|survived", re.IGNORECASE)


def classes_of(column: Column) -> tuple[Ints, Sequence[str]]:
    """Each row's class, -1 in a gap, and the classes' names."""
    if column.coded:
        return column.values, column.levels
    gaps = column.gaps()
    _, firsts, codes = np.unique(np.where(gaps, np.inf, column.values), return_index=True, return_inverse=True)
    return np.where(gaps, -1, codes), [column.cell(row) for row in firsts if not gaps[row]]


def default_target(data: Dataset, task: Task) -> str | None:
    """A sample's own. Otherwise clustering needs none, and a classifier takes the likeliest column.

    A method that also predicts amounts takes the last numbers where there are no classes.
    """
    if task is Task.REGRESS and data.images is None and not data.is_distances:
        return _likeliest_amount(data)
    if data.starting_target or task is Task.CLUSTER or data.images is not None or data.is_distances:
        return data.starting_target
    columns, filled = _ends_first(data.columns), _ends_first(list(filter(_is_well_filled, data.columns)))
    plain_y = "y" * all(column.name != "x" for column in columns)  # beside an x, it is a coordinate
    likeliest_first = chain(
        (column for column in columns if column.name == data.likely_target),
        (column for column in columns if _TARGET_NAME.fullmatch(column.name) or column.name == plain_y),
        (last for last in filled[:1] if _holds_at_most(2, last)),  # 0s and 1s come before labels; years do not
        (column for column in filled if column.kind is Kind.CATEGORICAL),
        filled[:1],
        (column for column in filled if _holds_at_most(5, column)),
    )
    amounts = _numbers(data)
    named = [column for column in amounts if _TARGET_NAME.fullmatch(column.name) or column.name == data.likely_target]
    if task is Task.PREDICT and named and not named[-1].holds_classes:
        return named[-1].name
    fallback = amounts[-1].name if task is Task.PREDICT and amounts and len(data.columns) > 1 else None
    return next((column.name for column in likeliest_first if column.holds_classes), fallback)


def _ends_first(columns: Sequence[Column]) -> list[Column]:
    return [*columns[-1:], *columns[:1], *columns[-2:0:-1]]


def _is_well_filled(column: Column) -> bool:
    """Unlike a column for remarks, which few rows have."""
    return 2 * column.missing <= len(column.values) and not _is_one_label(column)


def _is_one_label(column: Column) -> bool:
    return column.coded and len(column.levels) == 1


def _numbers(data: Dataset) -> list[Column]:
    return [each for each in data.columns if each.kind is Kind.NUMERIC and not each.identifier]


def _likeliest_amount(data: Dataset) -> str | None:
    """Numbers that are named like a target, or else the last of a sample's own features, or else the last numbers."""
    numbers = _numbers(data)
    ranked = sorted(
        numbers,
        key=lambda c: (not c.holds_classes, bool(_TARGET_NAME.fullmatch(c.name)), c.name in data.starting_features),
    )
    return ranked[-1].name if ranked and len(data.columns) > 1 else None


def _holds_at_most(values: int, column: Column) -> bool:
    return 2 <= len(np.unique(spread_sample(column.values, 1000))) <= values


def default_features(data: Dataset, task: Task, target: str | None) -> tuple[str, ...]:
    if data.is_distances:
        return tuple(column.name for column in data.columns[1:])
    if own := tuple(name for name in data.starting_features if name != target):
        return own
    others = [column for column in data.columns if column.name != target and column.missing < data.rows]
    usable = [column for column in others if not column.identifier and not _is_one_label(column)] or others[-1:]
    usable = [column for column in usable if column.missing <= MOST_MISSING * data.rows] or usable
    numeric = [column for column in usable if column.kind is Kind.NUMERIC]
    return tuple(column.name for column in (numeric if numeric and task is Task.CLUSTER else usable))
