"""From a grid of cells to a data set, whatever kind of file the grid came from."""

import numpy as np

from workbench.core.dataset import Dataset
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.wording import listing, quoted
from workbench.data.cells import Cells, blanks
from workbench.data.header import Heading, column_names
from workbench.data.kinds import ColumnReader, Custom
from workbench.data.options import ReadOptions
from workbench.data.other_rows import data_rows


def build_table(
    name: str,
    columns: list[Cells],
    header: list[str] | None,
    heading: Heading,
    options: ReadOptions,
    custom: Custom,
    progress: Progress,
) -> Dataset:
    progress.report("Looking at the columns")
    cells_above = header or [""] * len(columns)
    used = [at for at, cells in enumerate(columns) if cells_above[at] or not blanks(cells).all()]
    columns, cells_above = [columns[at] for at in used], [cells_above[at] for at in used]
    keep, row_notes = data_rows(columns, cells_above, heading.first_data + 1)
    if not keep.any():
        raise Refusal("It has a header but no rows of data.")
    if not keep.all():
        columns = [cells[keep] for cells in columns]
    names, name_notes = column_names(cells_above)
    reader = ColumnReader(columns, np.flatnonzero(keep) + heading.first_data + 1, options, custom)
    typed = []
    for at, cells in enumerate(columns):
        progress.report("Looking at the columns", at / len(columns))
        typed.append(reader.read(names[at], cells, cells_above[at] if header else None))
    notes = [*heading.notes, *row_notes, *name_notes, *reader.notes]
    if identifiers := [quoted(column.name) for column in typed if column.identifier]:
        notes.append(f"Taken to name the rows, not to describe them: {listing(identifiers)}.")
    return Dataset(name, tuple(typed), tuple(notes))
