"""CSV and other delimited text. pandas splits the cells; what they mean is decided here."""

import io
import re
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from workbench.core.arrays import Array
from workbench.core.dataset import Dataset
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.wording import quoted
from workbench.data.cells import Cells, TextCells, TextCollector, blanks
from workbench.data.header import Heading, Row, find_heading
from workbench.data.kinds import DECIMAL_MARKS, EXACT_DIGITS, Custom
from workbench.data.limits import check_shape
from workbench.data.numbers import LABEL_GAPS, parse_number
from workbench.data.options import ReadOptions
from workbench.data.separator import find_separator, records
from workbench.data.table import build_table

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
SAMPLE_LINES = 300
CELLS_PER_CHUNK = 2**19
_PLAIN = [re.compile(rf"[-+]?(?:\d+{mark}?\d*|{mark}\d+)(?:[eE][-+]?\d+)?", re.ASCII) for mark in (r"\.", ",")]


@dataclass(frozen=True)
class _Text:
    content: bytes
    encoding: str

    def open(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.content), self.encoding)


def read_delimited(name: str, content: bytes, options: ReadOptions, progress: Progress) -> Dataset:
    from charset_normalizer import from_bytes

    # The library ranks readings by how much they look like prose, which tables do not: take the plainest.
    readings = from_bytes(content, cp_isolation=ENCODINGS, threshold=9)
    guess = min(readings, key=lambda r: ("\0" in str(r), r.encoding != "utf_8", r.encoding != "cp1252"), default=None)
    text = _Text(content, guess.encoding if guess else "latin_1")
    lines = [line.removeprefix("\ufeff") for line in islice(text.open(), SAMPLE_LINES)]
    if not guess or any(re.search(r"[\x00-\x08\x0e-\x19]", line) for line in lines):
        raise Refusal("It is not a text file. Save the table as CSV and open that.")
    if not any(re.search(r'[^\s,;|"]', line) for line in lines):
        raise Refusal("It is empty.")

    separator = find_separator(lines)
    reader: Any = records(lines, separator)
    rows, line_ends = [], [0]
    for record in reader:
        rows.append([cell.strip() for cell in record])
        line_ends.append(reader.line_num)
    lengths = [len(row) for row in rows]
    width = max(lengths)
    check_shape(content.count(b"\n") or content.count(b"\r"), width)
    rows = [row + [""] * (width - len(row)) for row in rows]
    heading, header, declared = _heading(rows, lengths)

    mark, marks_seen, plain = _plain_number_columns(rows[heading.first_data :], separator, options)
    body = _Body(text, separator, line_ends[heading.first_data], heading.first_data, progress)
    columns = body.read(width, plain, mark, whole_only=not any(marks_seen) and separator != ",")
    _refuse_overflow(columns, declared, heading, separator)
    if header:
        header = (header + [""] * declared)[:declared]
    return build_table(name, columns[:declared], header, heading, options, Custom(separator, marks_seen), progress)


def _heading(rows: list[Row], lengths: list[int]) -> tuple[Heading, Row | None, int]:
    """Also the header's cells, and how many columns the table has."""
    used = [at for at, row in enumerate(rows) if any(row)]
    first, later = used[0], used[1:]
    # R leaves out the header's cell above the row names.
    if lengths[first] > 1 and later and all(lengths[at] == lengths[first] + 1 for at in later):
        names = [rows[at][0] for at in later]
        ends_filled = any(rows[at][lengths[first]] for at in later)
        if ends_filled and len(set(names)) == len(names) and find_heading(rows).header in (first, None):
            rows[first], lengths[first] = ["", *rows[first][:-1]], lengths[first] + 1
    heading = find_heading(rows)
    if heading.header is None:
        below = sorted(lengths[at] for at in used if at >= heading.first_data)
        return heading, None, below[len(below) // 2]
    return heading, rows[heading.header], lengths[heading.header]


def _plain_number_columns(
    rows: list[Row], separator: str, options: ReadOptions
) -> tuple[int, tuple[int, int], set[int]]:
    """The decimal mark that the first rows suggest, the evidence for each, and the columns pandas can parse."""
    given = [set(cells) - LABEL_GAPS for cells in zip(*rows, strict=True)]
    plain = [
        {at for at, cells in enumerate(given) if cells and all(map(pattern.fullmatch, cells))} for pattern in _PLAIN
    ]
    proving = [
        {at for at in plain[mark] - plain[1 - mark] if any(np.isnan(parse_number(c)[1 - mark]) for c in given[at])}
        for mark in (0, 1)
    ]
    seen = len(proving[0]), len(proving[1])
    mark = DECIMAL_MARKS.index(options.decimal) if options.decimal else int(seen[1] > seen[0] and separator != ",")
    sure = proving[mark] | (plain[0] & plain[1])
    if mark == 0 and (separator == "," or seen[0]) and not seen[1]:
        sure |= plain[0] if separator != ";" else set()
    if mark == 1 and separator == ",":
        sure = set()
    return mark, seen, {at for at in sure if not any(map(EXACT_DIGITS.fullmatch, given[at]))}


@dataclass(frozen=True)
class _Body:
    text: _Text
    separator: str
    lines_above: int
    rows_above: int
    progress: Progress

    def read(self, width: int, plain: set[int], mark: int, whole_only: bool) -> list[Cells]:
        """Every column, and one more that catches the cells of rows that are too long."""
        import pandas as pd

        while True:
            try:
                columns = self._read(width + 1, plain, mark, whole_only)
            except pd.errors.ParserError as error:
                if longer := re.search(r"Expected \d+ fields in line \d+, saw (\d+)", str(error)):
                    width = int(longer[1])
                    check_shape(1, width)
                    continue
                if unclosed := re.search(r"EOF inside string starting at row (\d+)", str(error)):
                    row = int(unclosed[1]) + self.rows_above + 1
                    raise Refusal(f"A quotation mark in row {row:,} is never closed. Is the file cut short?") from None
                raise Refusal("Its rows cannot be split into cells. Save the table as CSV again.") from None
            if isinstance(columns, list):
                return columns
            plain = plain - columns

    def _read(self, width: int, plain: set[int], mark: int, whole_only: bool) -> list[Cells] | set[int]:
        """The columns, or those of the supposedly plain ones that hold more than plain numbers."""
        import pandas as pd

        stream: Any = self.text.open()
        for _ in range(self.lines_above):
            stream.readline()
        numbers: dict[int, list[Array]] = {at: [] for at in plain}
        texts = {at: TextCollector() for at in range(width) if at not in plain}
        gaps: Any = {at: list(LABEL_GAPS) for at in plain}
        failed, rows = set(), 0
        with pd.read_csv(
            stream,
            sep=r"\s+" if self.separator == " " else self.separator,
            header=None,
            names=list(range(width)),
            index_col=False,
            dtype=dict.fromkeys(texts, object),
            decimal=".,"[mark if plain else 0],
            keep_default_na=False,
            na_values=gaps,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            chunksize=max(256, CELLS_PER_CHUNK // width),
        ) as chunks:
            for chunk in chunks:
                self.progress.report("Reading", stream.buffer.tell() / len(self.text.content))
                rows += len(chunk)
                for at, parts in numbers.items():
                    values = chunk[at].to_numpy()
                    if _are_plain(values, whole_only):
                        parts.append(values)
                    else:
                        failed.add(at)
                for at, collector in texts.items():
                    collector.add(chunk[at].to_numpy())
        if not rows:
            raise Refusal("It has a header but no rows of data.")
        return failed or [
            np.concatenate(numbers.pop(at), dtype=np.float64) if at in plain else texts[at].cells(self.progress)
            for at in range(width)
        ]


def _are_plain(values: Array, whole_only: bool) -> bool:
    if values.dtype.kind == "i":
        return bool(np.abs(values).max(initial=0) < 10**15)
    if values.dtype.kind != "f" or np.isinf(values).any():
        return False
    return not whole_only or not (values % 1 > 0).any()


def _refuse_overflow(columns: list[Cells], declared: int, heading: Heading, separator: str) -> None:
    """A row with a cell too many has its later cells under the wrong names, and nothing says which."""
    for cells in columns[declared:]:
        filled = ~blanks(cells)
        if filled.any():
            row = int(filled.argmax())
            cell = cells.text(row) if isinstance(cells, TextCells) else f"{cells[row]:g}"
            raise Refusal(
                f"Row {heading.first_data + row + 1:,} has more cells than the table's {declared} columns"
                f" ({quoted(cell)} is left over). Put quotation marks round any cell that holds {quoted(separator)}."
            )
