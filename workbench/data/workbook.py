"""Spreadsheets: xlsx, xls and ods."""

import re
import zipfile
from collections.abc import Iterator
from datetime import timedelta
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.arrays import Array
from workbench.core.dataset import Dataset, spell_exactly
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.wording import listing, quoted
from workbench.data.cells import Cells, TextCells
from workbench.data.findings import Findings, chosen_part
from workbench.data.header import find_heading
from workbench.data.limits import check_shape
from workbench.data.table import NO_ROWS, table_from_grid
from workbench.data.text import SAMPLE_LINES

CELLS_PER_CHUNK = 2**15
_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')


def read_workbook(path: Path, is_ods: bool, findings: Findings, progress: Progress) -> Dataset:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError

    if zipfile.is_zipfile(path):
        _check_extents(path)
    try:
        # By content rather than by name, which is often wrong.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheet = _choose_sheet(book, not is_ods, findings, progress)
    except PasswordError:
        raise Refusal("It is protected by a password. Save a copy without one.") from None
    except CalamineError:
        raise Refusal("It is a damaged workbook, or no workbook at all. Save it again.") from None
    check_shape(sheet.height, sheet.width)
    rows = _filled_down(sheet, [] if is_ods else sheet.merged_cell_ranges)
    first = list(islice(rows, sheet.start[0] + SAMPLE_LINES))
    heading = find_heading([[_text(cell) for cell in row] for row in first], findings.options.header_row)
    header = None if heading.header is None else [_text(cell) for cell in first[heading.header]]
    columns = _columns(chain(first[heading.first_data :], rows), len(first[-1]), sheet.end[0] + 1, progress)
    return table_from_grid(path.name, columns, header, heading, len(columns), findings, progress)


def _check_extents(path: Path) -> None:
    """A sheet is held as a full rectangle, so one stray cell far out would exhaust the memory."""
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as sheet:
                    if last := _LAST_CELL.search(sheet.read(4096)):
                        check_shape(int(last[2]), sum((c - 64) * 26**at for at, c in enumerate(last[1][::-1])))


def _choose_sheet(book: Any, knows_merges: bool, findings: Findings, progress: Progress) -> Any:
    """The one asked for, else the first visible one that holds a table, else the largest."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    listed = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    findings.sheets = tuple(sheet.name for sheet in listed)
    names = [sheet.name for sheet in listed if sheet.visible == SheetVisibleEnum.Visible]
    if findings.options.sheet is not None:
        names = [chosen_part(findings.options.sheet, findings.sheets, "sheet")]
    sheets = []
    for name in names:
        progress.report(f"Reading sheet {name}")
        sheets.append(sheet := book.get_sheet_by_name(name, load_merged_cells=knows_merges))
        if sheet.height > 2 and sheet.width > 1 and _is_mostly_filled(sheet):
            break
    else:
        sheet = max(sheets, key=lambda each: each.height * each.width, default=None)
    if sheet is None or not sheet.height:
        raise Refusal("It is empty." if findings.options.sheet is None else f"Sheet {quoted(names[0])} is empty.")
    findings.decide(sheet=sheet.name)
    if others := [quoted(name) for name in findings.sheets if name != sheet.name]:
        findings.note(f"This is sheet {quoted(sheet.name)}. The workbook also has {listing(others)}.")
    return sheet


def _is_mostly_filled(sheet: Any) -> bool:
    rows = sheet.to_python(nrows=40)
    return sum(sum(cell != "" for cell in row) > 1 for row in rows) > max(2, len(rows) / 3)


def _filled_down(sheet: Any, merges: Any) -> Iterator[list[Any]]:
    """The rows, from the sheet's first. A cell merged over several rows counts for each of them."""
    left = sheet.start[1]
    spans: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in merges or ():
        if bottom > top and 0 <= column - left < sheet.width:
            spans.setdefault(top, []).append((column - left, bottom))
    carried: list[tuple[int, int, Any]] = []
    for at, row in enumerate(sheet.iter_rows()):
        if carried or at in spans:
            carried = [entry for entry in carried if entry[1] >= at]
            for column, _, value in carried:
                row[column] = value
            carried += [(column, bottom, row[column]) for column, bottom in spans.get(at, ())]
        yield row


def _text(cell: object) -> str:
    if isinstance(cell, timedelta):
        cell = cell.total_seconds()
    if not isinstance(cell, float):
        return str(cell).strip()
    text = spell_exactly(cell)
    # A true number must not look like one with a thousands mark.
    return f"{text}0" if text[-4:-3] == "." else text


def _columns(rows: Iterator[list[Any]], width: int, count: int, progress: Progress) -> list[Cells]:
    chunks: list[list[Array]] = [[] for _ in range(width)]
    done = 0
    while chunk := list(islice(rows, max(1, CELLS_PER_CHUNK // width))):
        done += len(chunk)
        progress.report("Reading", done / count)
        for parts, cells in zip(chunks, zip(*chunk, strict=True), strict=True):
            is_plain = all(cell == "" or (type(cell) in (float, int) and abs(cell) < 1e15) for cell in cells)
            parts.append(
                np.array([np.nan if c == "" else c for c in cells], float) if is_plain else np.array(cells, object)
            )
    if not done:
        raise Refusal(NO_ROWS)
    return [_joined(parts, progress) for parts in chunks]


def _joined(parts: list[Array], progress: Progress) -> Cells:
    if all(part.dtype.kind == "f" for part in parts):
        return np.concatenate(parts)
    progress.check()
    texts = [np.array([_text(cell) if cell == cell else "" for cell in part.tolist()], object) for part in parts]
    return TextCells.of(texts, progress)
