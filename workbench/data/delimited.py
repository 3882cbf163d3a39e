"""CSV and other delimited text: its layout is found from the first lines."""

import re
from collections import deque
from dataclasses import replace

import numpy as np

from workbench.core.dataset import Dataset
from workbench.core.progress import Progress
from workbench.core.reading import DECIMAL_MARKS, Alternative, Unclear
from workbench.core.wording import listing
from workbench.data.cells import Cells, TextCells, blanks
from workbench.data.delimited_body import Body
from workbench.data.findings import Findings
from workbench.data.header import REMARK, Heading, Row, find_heading
from workbench.data.kinds import EXACT_DIGITS
from workbench.data.limits import check_shape
from workbench.data.numbers import LABEL_GAPS, is_number, parse_number
from workbench.data.separator import Quoting, find_quoting, find_separator, records
from workbench.data.table import table_from_grid
from workbench.data.text import Text

_PLAIN = [re.compile(rf"[-+]?(?:\d+{mark}?\d*|{mark}\d+)(?:[eE][-+]?\d+)?", re.ASCII) for mark in (r"\.", ",")]


def read_delimited(name: str, text: Text, findings: Findings, progress: Progress) -> Dataset:
    lines = text.sample()
    separator = findings.options.separator or find_separator(lines)
    findings.decide(separator=separator)
    check_shape(text.line_count, 1)
    quoting = find_quoting(text.lines, separator) if b'"' in text.content else Quoting.WITHIN_LINES
    if quoting is Quoting.NONE:
        findings.note("Its quotation marks do not come in pairs, so they are read as ordinary characters.")
    rows, line_ends = _first_rows(lines, separator, quoting)
    lengths = [len(row) for row in rows]
    longest = max(lengths)
    check_shape(text.line_count, longest)
    rows = [row + [""] * (longest - len(row)) for row in rows]
    heading, header, width = _heading(rows, lengths, lines, findings)

    sample = list(zip(*(row for row in rows[heading.first_data :] if any(row)), strict=True))
    mark, plain = _plain_number_columns(sample, separator, findings)
    whole_only = not any(findings.marks_seen) and separator != "," and not findings.options.decimal
    # Codes of one length, such as postcodes: a smaller number further down has lost a leading zero.
    digits = {at: {len(cell) * cell.isdigit() for cell in sample[at] if cell} for at in plain}
    least = {at: 10 ** (min(lengths) - 1) for at, lengths in digits.items() if len(lengths) == 1 and min(lengths) > 3}
    recurring = {at for at, cells in enumerate(sample) if _are_recurring_words(cells)}
    body = Body(text, separator, quoting, line_ends[heading.first_data], mark, whole_only, recurring, least, progress)
    columns = body.read(longest, plain)
    if blanks(columns[width - 1]).any():
        columns = _mind_short_rows(body, columns, heading, width, findings)
    return table_from_grid(name, columns, header and header[:width], heading, width, findings, progress)


def _first_rows(lines: list[str], separator: str, quoting: Quoting) -> tuple[list[Row], list[int]]:
    """Also the line on which each begins."""
    reader, rows, line_ends = records(lines, separator, quoting), [], [0]
    for record in reader:
        rows.append([cell.strip() for cell in record])
        line_ends.append(reader.line_num)
    usual = len(next((row for row in rows[::-1] if row and row[0] != "#"), []))
    for at, row in enumerate(rows):
        if lines[line_ends[at]].startswith("# "):  # a comment, or the header as NumPy writes it
            names = row[1:] if row[0] == "#" else [row[0][2:].strip(), *row[1:]]
            is_last = at + 1 < len(rows) and not lines[line_ends[at + 1]].startswith("#")
            is_header = is_last and len(names) == usual and all(line.startswith("#") for line in lines[: line_ends[at]])
            rows[at] = names if is_header else [lines[line_ends[at]].strip()]
    if separator == "," and _opens_with_prose(lines, rows):
        rows[0] = [lines[0].strip()]
    return rows, line_ends


def _opens_with_prose(lines: list[str], rows: list[Row]) -> bool:
    """A title's commas have spaces after them. So may a typed header's, but data follows that, and not words."""
    first, following = lines[0], next((row for row in rows[1:] if any(row)), [])
    is_spaced = 0 < first.count(", ") == first.count(",") and '"' not in first and len(first.split()) > 2
    are_others_tight = len(lines) > 2 and not any(", " in line for line in lines[1:4])
    has_numbers = any(map(is_number, rows[-1])) or any(map(is_number, rows[len(rows) // 2]))
    return is_spaced and are_others_tight and has_numbers and not any(map(is_number, following))


def _heading(
    rows: list[Row], lengths: list[int], lines: list[str], findings: Findings
) -> tuple[Heading, Row | None, int]:
    """Also the header's cells, and how many columns the table has."""
    heading = find_heading(rows, findings.options.header_row)
    below = sorted(lengths[at] for at in range(heading.first_data, len(rows)) if any(rows[at]))
    if heading.header is None:
        return heading, None, below[len(below) // 2]
    header, width = rows[heading.header], lengths[heading.header]
    names = [row[0] for row in rows[heading.first_data :] if any(row)]
    is_as_r_writes = findings.decided.separator != "," or lines[0].startswith('"')
    if (
        is_as_r_writes
        and set(below) == {width + 1}
        and len(set(names)) == len(names)
        and any(row[width] for row in rows)
    ):
        note = "The header is one cell short, so the first column is taken as row names."
        return replace(heading, notes=(*heading.notes, note)), ["", *header], width + 1
    return heading, header, width


def _plain_number_columns(sample: list[tuple[str, ...]], separator: str, findings: Findings) -> tuple[int, set[int]]:
    """The decimal mark that the first rows suggest, and the columns that pandas can safely parse with it."""
    given = [set(cells) - LABEL_GAPS for cells in sample]
    plain = [
        {at for at, cells in enumerate(given) if cells and all(map(pattern.fullmatch, cells))} for pattern in _PLAIN
    ]
    proving = [
        {at for at in plain[mark] - plain[1 - mark] if any(np.isnan(parse_number(c)[1 - mark]) for c in given[at])}
        for mark in (0, 1)
    ]
    seen = findings.marks_seen = len(proving[0]), len(proving[1])
    chosen = findings.options.decimal
    mark = DECIMAL_MARKS.index(chosen) if chosen else int(seen[1] > seen[0] and separator != ",")
    if chosen or seen[mark]:
        findings.decide(decimal=DECIMAL_MARKS[mark])
    sure = proving[mark] | (plain[0] & plain[1])
    if mark == 0 and separator != ";" and (separator == "," or seen[0]) and not seen[1]:
        sure |= plain[0]
    if (mark == 1 and separator == ",") or set(findings.options.kinds.values()) - {"numeric", "date"}:
        sure = set()  # labels keep their spelling, such as 1.50
    return mark, {at for at in sure if not any(map(EXACT_DIGITS.fullmatch, given[at]))}


def _are_recurring_words(cells: tuple[str, ...]) -> bool:
    return len(set(cells)) < 0.98 * len(cells) and not all(is_number(cell) for cell in set(cells) - {""})


def _is_torn(lone: str, first_column: Cells) -> bool:
    """Whether a row's only cell is the start of a value of its column, and so no footnote."""
    if not isinstance(first_column, TextCells):
        return True
    return is_number(lone) or any(text != lone and text.startswith(lone) for text in first_column.texts[:1000])


def _mind_short_rows(body: Body, columns: list[Cells], heading: Heading, width: int, findings: Findings) -> list[Cells]:
    """Short rows get gaps and are named. A single one at the very end may be where a download stopped."""
    short = []
    for at, row in enumerate(records(body.lines(), body.separator, body.quoting)):
        if not at % 10_000:
            body.progress.check()
        if (
            len(row) < width
            and any(row)
            and not REMARK.match(row[0])
            and (len(row) > 1 or _is_torn(row[0], columns[0]))
        ):
            short.append(at)
    numbers = [f"{heading.first_data + at + 1:,}" for at in short[:6]] + ["…"] * len(short[6:])
    choice, last = findings.options.short_last_row, len(columns[0]) - 1
    if short == [last] and choice != "keep" and not deque(body.lines(), maxlen=1)[0].endswith("\n"):
        if not choice:
            raise Unclear(
                f"Its last row, {numbers[0]}, stops short of the table's {width} columns. The file may be cut off.",
                Alternative("Leave that row out", "short_last_row", "drop"),
                Alternative("Keep it, with gaps", "short_last_row", "keep"),
            )
        findings.note(f"Left out file row {numbers[0]}, which stops short.")
        return [cells[np.arange(last + 1) < last] for cells in columns]
    if short:
        named = f"{'row' if len(short) == 1 else 'rows'} {listing(numbers)}"
        findings.note(f"Too few cells in file {named}; the last columns are taken as missing.")
    return columns
