"""Rows as a CSV file that a spreadsheet opens with its text intact."""

import csv
from collections.abc import Sequence
from pathlib import Path

from workbench.core.arrays import Ints, blocks
from workbench.core.dataset import Column
from workbench.core.progress import Progress
from workbench.data.numbers import is_number
from workbench.data.replacing import replacing


def _inert(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    could_run = len(text) > 1 and text.lstrip().startswith(("=", "+", "-", "@")) and not is_number(text)
    return f"'{text}" if could_run else text


def write_rows(path: Path, columns: Sequence[Column], rows: Ints, progress: Progress) -> None:
    # Without the byte-order mark, Excel takes UTF-8 for the system's code page.
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_inert(column.name) for column in columns)
        for block in blocks(len(rows), 2**14 // len(columns)):
            progress.report("Writing", block.start / len(rows))
            cells = (map(_inert if column.coded else str, column.cells(rows[block])) for column in columns)
            writer.writerows(zip(*cells, strict=True))
