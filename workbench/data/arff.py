"""Weka's ARFF, dense or sparse."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice

import numpy as np

from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.reading import ReadOptions
from workbench.core.wording import quoted
from workbench.data.cells import Cells, TextCells
from workbench.data.findings import Findings
from workbench.data.labels import tidied
from workbench.data.limits import check_shape
from workbench.data.table import NO_ROWS, finish_table, typed_columns
from workbench.data.text import Text

Lines = Iterator[tuple[int, str]]  # with their numbers

GAP = ""  # what an unquoted question mark becomes
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"""\s*({_QUOTED}|[^,\t%'"][^,\t%]*|)\s*(?:[,\t]|(%.*|$))""")
_SPARSE = re.compile(rf"\s*(\d+)\s+({_QUOTED}|[^,]*?)\s*(?:,|$)")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_DATE_PARTS = {
    "yy": "%y",
    "y": "%Y",
    "MMMM": "%B",
    "MMM": "%b",
    "M": "%m",
    "d": "%d",
    "H": "%H",
    "h": "%I",
    "m": "%M",
    "s": "%S",
    "S": "%f",
    "a": "%p",
    "Z": "%z",
    "X": "%z",
}
_KINDS = dict.fromkeys(("numeric", "real", "integer"), Kind.NUMERIC) | {"string": Kind.TEXT, "date": Kind.DATE}


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: Kind
    levels: list[str]
    date_format: str = ""


def is_arff(text: Text) -> bool:
    return next(_lines(text), (0, ""))[1].lower().startswith(("@relation", "@attribute"))


def _lines(text: Text) -> Lines:
    stripped = (line.strip() for line in text.lines())
    return ((number, line) for number, line in enumerate(stripped, 1) if line and not line.startswith("%"))


def read_arff(name: str, text: Text, findings: Findings, progress: Progress) -> Dataset:
    lines = _lines(text)
    attributes = _header(lines)
    check_shape(text.line_count, len(attributes))
    chunks = []
    numbers: list[int] = []
    while chunk := list(islice(lines, max(64, 2**16 // len(attributes)))):
        progress.report("Reading")
        numbers += (number for number, _ in chunk)
        chunks.append(np.array([_row(number, line, attributes) for number, line in chunk], object))
    if not numbers:
        raise Refusal(NO_ROWS)
    # The format leaves nothing to guess: its labels are exact, and only "?" is a gap.
    own = findings.options
    order = next(
        filter(None, ({"d": "day-first", "M": "month-first"}.get(a.date_format[:1]) for a in attributes)), None
    )
    findings.options = ReadOptions(
        decimal="point",
        date_order=own.date_order or order,
        missing_marks=own.missing_marks or (),
        letter_case="keep",
        kinds=own.kinds,
    )
    grid: list[Cells] = [
        _with_iso_dates(TextCells.of([chunk[:, at] for chunk in chunks], progress), attribute.date_format)
        for at, attribute in enumerate(attributes)
    ]
    kinds = [attribute.kind for attribute in attributes]
    columns = typed_columns(grid, [a.name for a in attributes], np.array(numbers), findings, progress, kinds)
    for at, attribute in enumerate(attributes):
        if attribute.kind is columns[at].kind is Kind.CATEGORICAL:
            columns[at] = _in_declared_order(columns[at], attribute, numbers)
    findings.decide(decimal=None)
    return replace(finish_table(name, columns, findings), likely_target=columns[-1].name)


def _with_iso_dates(cells: TextCells, java_format: str) -> TextCells:
    """A cell that does not follow the format is left to the usual rules for dates."""

    def directive(part: re.Match[str]) -> str:
        return _DATE_PARTS.get(part[0]) or _DATE_PARTS.get(part[0][0]) or part[0].strip("'")

    def iso(text: str) -> str:
        cells.progress.check()
        try:
            return datetime.strptime(text, pattern).isoformat()
        except (ValueError, re.error):
            return text

    pattern = re.sub(r"'[^']*'|([A-Za-z])\1*", directive, java_format)
    return cells.renamed(list(map(iso, cells.texts))) if "%d" in pattern or "%m" in pattern else cells


def _header(lines: Lines) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in lines:
        if line.lower().startswith("@data") and attributes:
            return attributes
        if line.lower().startswith("@relation"):
            continue
        if not (declared := _ATTRIBUTE.fullmatch(line)):
            raise Refusal(f"Line {number} should declare an attribute, but reads {quoted(line)}.")
        name, form = _unquoted(declared[1]), declared[2]
        word, *rest = form.split(maxsplit=1) or [""]
        if form.startswith("{"):
            while "}" not in form and (following := next(lines, None)):
                form += following[1]
            attributes.append(_Attribute(name, Kind.CATEGORICAL, _values(number, _listed(form))))
        elif kind := _KINDS.get(re.split(r"\W", word)[0].lower()):
            attributes.append(_Attribute(name, kind, [], _date_format(rest) if kind is Kind.DATE else ""))
        else:
            raise Refusal(
                f"Attribute {quoted(name)} in line {number} is of type {quoted(word)}, which is not read here."
            )
    raise Refusal("It ends before its @data section. Is the file cut short?")


def _listed(form: str) -> str:
    """What stands between the braces. A comment after them may hold another."""
    closed = re.match(rf"\{{((?>{_QUOTED}|.)*?)\}}\s*(?:%|$)", form)
    return closed[1] if closed else form[1 : form.rfind("}")]


def _date_format(rest: list[str]) -> str:
    found = re.match(rf"{_QUOTED}|[^%]*", "".join(rest))
    return _unquoted(found[0]) if found else ""


def _unquoted(token: str) -> str:
    if token.startswith(("'", '"')):
        return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])
    return GAP if token.strip() == "?" else token.strip()


def _values(number: int, line: str) -> list[str]:
    if not re.search(r"""['"%\t]""", line):
        return [GAP if (cell := token.strip()) == "?" else cell for token in line.split(",")]
    values, at = [], 0
    while found := _VALUE.match(line, at):
        values.append(_unquoted(found[1]))
        if found[2] is not None:
            return values
        at = found.end()
    raise Refusal(f"A quotation mark in line {number:,} is never closed.")


def _row(number: int, line: str, attributes: list[_Attribute]) -> list[str]:
    line = re.sub(r",\s*\{[\d.]+\}$", "", line) if line.endswith("}") else line  # a row's weight
    if line.startswith("{") and line.endswith("}"):
        row = [attribute.levels[0] if attribute.levels else "0" for attribute in attributes]
        for at, value in _SPARSE.findall(line[1:-1]):
            if int(at) >= len(row):
                raise Refusal(f"Line {number:,} names attribute {at}, and there are only {len(row)}.")
            row[int(at)] = _unquoted(value)
        return row
    row = _values(number, line.removesuffix(","))
    if len(row) == 1 < len(attributes):
        row = [_unquoted(token) for token in re.findall(rf"{_QUOTED}|\S+", line)]
    if len(row) != len(attributes):
        raise Refusal(f"Line {number:,} has {len(row)} values for {len(attributes)} attributes. Is the file cut short?")
    return row


def _in_declared_order(column: Column, attribute: _Attribute, numbers: list[int]) -> Column:
    declared = map(tidied, attribute.levels)
    codes = {level: at for at, level in enumerate(dict.fromkeys(declared))}
    for at, level in enumerate(column.levels):
        if level not in codes:
            line = numbers[int(np.argmax(column.values == at))]
            raise Refusal(
                f"{quoted(level)} in line {line:,} is not among the values declared for {quoted(column.name)}."
            )
    renamed = np.array([*(codes[level] for level in column.levels), -1], np.int32)
    return replace(column, values=renamed[column.values], levels=list(codes))
