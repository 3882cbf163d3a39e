"""From a grid of cells to a data set, whatever kind of file the grid came from."""

from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Ints, Mask
from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.wording import listing, quoted
from workbench.data.cells import Cells, as_text, blanks
from workbench.data.findings import Findings
from workbench.data.header import Heading, column_names
from workbench.data.kinds import ColumnReader
from workbench.data.other_rows import data_rows
from workbench.data.table_shapes import recognise_shape

NO_ROWS = "It has a header but no rows of data."


def table_from_grid(
    name: str,
    columns: list[Cells],
    header: list[str] | None,
    heading: Heading,
    width: int,
    findings: Findings,
    progress: Progress,
) -> Dataset:
    """For cells as people lay them out. Columns past `width` must be blank in every row of data."""
    progress.report("Looking at the columns")
    findings.notes += heading.notes
    findings.decide(header_row=0 if heading.header is None else heading.header + 1)
    above = [*(header or ()), *[""] * len(columns)][: len(columns)]
    used = [at for at, cells in enumerate(columns) if above[at] or not blanks(cells).all()]
    if not used:
        raise Refusal(NO_ROWS)
    keep = data_rows([columns[at] for at in used], [above[at] for at in used], heading.first_data + 1, findings)
    if not keep.any():
        raise Refusal(NO_ROWS)
    for at in used:
        if at >= width:
            _refuse_overflow(columns[at], keep, width, heading, findings, progress)
    used = [at for at in used if above[at] or not blanks(columns[at])[keep].all()]
    kept = [columns[at] if keep.all() else columns[at][keep] for at in used]
    row_numbers = np.flatnonzero(keep)
    row_numbers += heading.first_data + 1
    headings = [above[at] for at in used] if header else None
    return finish_table(name, typed_columns(kept, headings, row_numbers, findings, progress), findings)


def _refuse_overflow(
    cells: Cells, keep: Mask, width: int, heading: Heading, findings: Findings, progress: Progress
) -> None:
    """A row with a cell too many has its later cells under the wrong names, and nothing says which."""
    rows = np.flatnonzero(~blanks(cells) & keep)
    if len(rows):
        raise Refusal(
            f"Row {heading.first_data + rows[0] + 1:,} has more cells than the table's {width} columns"
            f" ({quoted(as_text(cells, progress).text(rows[0]))} is left over)."
            f" Put quotation marks round any cell that holds {quoted(findings.decided.separator or '')}."
        )


def typed_columns(
    columns: list[Cells],
    headings: list[str] | None,
    row_numbers: Ints,
    findings: Findings,
    progress: Progress,
    declared: Sequence[Kind | None] = (),
) -> list[Column]:
    """A kind that the user chose comes before one that the file declares, and that before a guess."""
    names, notes = column_names(headings or [""] * len(columns))
    findings.notes += notes
    chosen = {name: Kind(kind) for name, kind in findings.options.kinds.items()}
    loosely = {name.casefold(): chosen[name] for name in chosen.keys() - set(names)}
    reader, typed = ColumnReader(columns, row_numbers, findings, progress), []
    for at, (name, cells) in enumerate(zip(names, columns, strict=True)):
        progress.report("Looking at the columns", at / len(columns))
        kind = chosen.get(name) or loosely.get(name.casefold(), declared[at] if declared else None)
        typed.append(reader.read(name, cells, headings[at] if headings else None, kind))
    return typed


def finish_table(name: str, columns: list[Column], findings: Findings) -> Dataset:
    data = recognise_shape(Dataset(name, tuple(columns)), findings)
    identifiers = [quoted(column.name) for column in data.columns if column.identifier]
    if identifiers and not data.is_distances:
        findings.note(f"Taken to name the rows, not to describe them: {listing(identifiers)}.")
    return findings.onto(data)
