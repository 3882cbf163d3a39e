"""A row that is typed in, put into a problem's space as a row of the data would be."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.dataset import SECONDS_PER_DAY, Column, Kind, spell_date
from workbench.core.errors import Refusal
from workbench.core.problem import Problem
from workbench.core.wording import number, quoted
from workbench.data.encoding import ONE_HOT, typical
from workbench.data.numbers import parse_number


@dataclass(frozen=True, eq=False)
class TypedRow:
    x: Floats  # a category that the data does not have gets the code after its last
    texts: Mapping[str, str]  # by column, after any filling
    notes: Mapping[str, str]  # on the columns that were filled


def source_columns(problem: Problem) -> list[Column]:
    return list(map(problem.data.column, dict.fromkeys(each.one_hot_of or each.name for each in problem.features)))


def encode_typed(problem: Problem, typed: Mapping[str, str], keeps_gaps: bool) -> TypedRow:
    values, texts, notes = {}, {}, {}
    for column in source_columns(problem):
        texts[column.name] = text = typed.get(column.name, "").strip()
        value = _parsed(column, text) if text else np.nan
        if not text and not keeps_gaps:
            value = typical(column, column.values[problem.train.rows[~column.gaps()[problem.train.rows]]])
            texts[column.name] = column.levels[int(value)] if column.coded else _spelt(column, value)
            kind = "most common value" if column.coded else "mean"
            notes[column.name] = f"{column.name} is missing, so it takes the training rows’ {kind}."
        is_binned = column.name in problem.edges and value == value
        values[column.name] = float(np.searchsorted(problem.edges[column.name], value)) if is_binned else value
    x, codes = [], dict.fromkeys(values, 0)
    for feature in problem.features:
        if name := feature.one_hot_of:
            x.append((values[name] == codes[name]) * ONE_HOT + 0 * values[name])
            codes[name] += 1
        else:
            x.append((values[feature.name] - feature.offset) / feature.scale)
    return TypedRow(np.array(x), texts, notes)


def _spelt(column: Column, value: float) -> str:
    return spell_date(value) if column.kind is Kind.DATE else number(value)


def _parsed(column: Column, text: str) -> float:
    if column.coded:
        levels = list(column.levels)
        folded = [level.casefold() for level in levels] + [text.casefold()]
        return levels.index(text) if text in levels else folded.index(text.casefold())
    try:
        if column.kind is Kind.DATE:
            return float(np.datetime64(text, "s").astype(np.int64)) / SECONDS_PER_DAY
        if np.isfinite(value := parse_number(text).value):  # as the window spells it: 20,550 is thousands, 2,5 is not
            return value
    except ValueError:
        pass
    wanted = "a date such as 2024-12-31" if column.kind is Kind.DATE else "a number"
    raise Refusal(f"{column.name} takes {wanted}, not {quoted(text)}.")
