"""Tables that are really something else: images, or distances between their own rows."""

import math
import re
from dataclasses import replace

import numpy as np

from workbench.core.arrays import blocks
from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.errors import Refusal
from workbench.core.wording import number, quoted
from workbench.data.findings import Findings
from workbench.data.images import image_set

MNIST_PIXELS = 784
_PIXEL_NAME = re.compile(r"(?:pixel|px)[ _.]?\d+(?:[_x]\d+)?|\d+x\d+", re.IGNORECASE)
# Road distances and the like differ a little with the direction; more than this is another kind of table.
MOST_ASYMMETRY = 0.1


def recognise_shape(data: Dataset, findings: Findings) -> Dataset:
    return _as_images(data, findings) or _as_distances(data, findings) or data


def _as_images(data: Dataset, findings: Findings) -> Dataset | None:
    """784 columns of grey levels, or a square number of columns named as pixels, with a label first or last."""
    columns = [column for column in data.columns if not column.identifier or len(data.columns) <= MNIST_PIXELS + 1]
    pixels = [column for column in columns if _PIXEL_NAME.fullmatch(column.name)]
    if len(pixels) < 16 or math.isqrt(len(pixels)) ** 2 != len(pixels):
        if len(columns) not in (MNIST_PIXELS, MNIST_PIXELS + 1):
            return None
        # A corner pixel hardly varies, and a label does.
        first, last = (
            column.coded or np.mean(column.values != column.values[0]) for column in (columns[0], columns[-1])
        )
        pixels = columns[:MNIST_PIXELS] if last > first else columns[-MNIST_PIXELS:]
    is_pixel = set(pixels)
    others = [column for column in columns if column not in is_pixel and not column.identifier]
    if len(others) > 1 or any(column.kind is not Kind.NUMERIC for column in pixels):
        return None
    planes = np.empty((len(pixels), data.rows), np.uint8)
    for at, column in enumerate(pixels):
        if not 0 <= column.values.min() <= column.values.max() <= 255:
            return None
        planes[at] = column.values
        if planes.dtype == np.uint8 and (planes[at] != column.values).any():  # grey levels from 0 to 1, say
            planes = planes.astype(np.float64)
            planes[at] = column.values
    images = np.concatenate([planes[:, block].T.copy() for block in blocks(data.rows, 512)])
    side = math.isqrt(len(pixels))
    findings.note(f"The rows are read as images of {side} × {side} pixels.")
    return image_set(data.name, [images], others[0] if others else None)


def _as_distances(data: Dataset, findings: Findings) -> Dataset | None:
    """Rows and columns have the same names. One triangle is enough, and the diagonal may be blank."""
    names, *columns = data.columns
    if not 2 < data.rows == len(columns) or any(column.kind is not Kind.NUMERIC for column in columns):
        return None
    row_names, by_name = names.cells(slice(None)), {column.name.casefold(): column for column in columns}
    if {name.casefold() for name in row_names} != by_name.keys():
        return None
    columns = [by_name[name.casefold()] for name in row_names]
    table = np.column_stack([column.values for column in columns])
    for triangle in (np.triu_indices(data.rows, 1), np.tril_indices(data.rows, -1)):
        if not np.nan_to_num(table[triangle]).any():
            table[triangle] = np.nan
    table = np.where(np.isnan(table), table.T, table)
    if np.nan_to_num(table.diagonal()).any() or (table < 0).any():
        findings.note("It is not read as distances, which are 0 from a row to itself and never negative.")
        return None
    np.fill_diagonal(table, 0)
    uneven = np.abs(table - table.T)
    if np.isnan(table).any() or (uneven > MOST_ASYMMETRY * table).any():
        row, column = np.argwhere(~(uneven <= MOST_ASYMMETRY * table))[0]
        pair = f"{quoted(row_names[row])} and {quoted(row_names[column])}"
        if np.isnan(table[row, column]):
            raise Refusal(f"It is a table of distances, but has none between {pair}. Fill that cell in.")
        both = f"{number(table[row, column])} one way and {number(table[column, row])} the other"
        findings.note(f"It is not read as distances, because {pair} are {both}.")
        return None
    findings.note(
        "It is read as the distances between its rows." + " The two directions are averaged." * bool(uneven.any())
    )
    table = (table + table.T) / 2
    named = Column(names.name, Kind.TEXT, np.arange(data.rows, dtype=np.int32), row_names, identifier=True)
    filled = (replace(column, values=table[at], identifier=False) for at, column in enumerate(columns))
    return replace(data, columns=(named, *filled), is_distances=True)
