"""Rows as a CSV file that a spreadsheet opens with its text intact."""

import csv
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from workbench.core.arrays import Ints, blocks
from workbench.core.dataset import Column
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.data.numbers import is_number


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a place to write. It takes the file's place only when whole, so a failure loses nothing."""
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.parent / f".workbench-{uuid4().hex[:12]}.part"
    try:
        draft.touch(exist_ok=False)
        with suppress(OSError):  # there may be no old file, or no permissions on this drive
            shutil.copymode(target, draft)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        # Windows will not replace a file that is open.
        hint = " If it is open in another program, close it there." * (
            isinstance(error, PermissionError) and os.name == "nt"
        )
        raise Refusal(f"{path.name or path} cannot be written: {error.strerror or error}.{hint}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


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
