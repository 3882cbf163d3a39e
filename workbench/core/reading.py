"""How a file is read: what a user can settle, and what was decided."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.core.errors import Refusal

DECIMAL_MARKS = ("point", "comma")
DATE_ORDERS = ("day-first", "month-first")
SEPARATOR_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is None is decided from the file."""

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_row: int | None = None  # from 1; 0 for no header
    decimal: str | None = None
    date_order: str | None = None
    missing_marks: tuple[str, ...] | None = None
    letter_case: str | None = None  # "merge" or "keep"
    short_last_row: str | None = None  # "keep" or "drop"
    other_rows: str | None = None  # "keep" takes totals and footnotes as data
    kinds: Mapping[str, str] = field(default_factory=dict, hash=False)  # by column name


@dataclass(frozen=True)
class Alternative:
    """Another way to read a file, which one change of the options gives."""

    label: str
    option: str
    value: Any

    def applied_to(self, options: ReadOptions) -> ReadOptions:
        return replace(options, **{self.option: self.value})


@dataclass(frozen=True)
class Reading:
    format: str
    decided: ReadOptions = field(default_factory=ReadOptions)  # None where an option played no part
    sheets: tuple[str, ...] = ()
    alternatives: tuple[Alternative, ...] = ()

    def summary(self) -> str:
        decided, parts = self.decided, [self.format]
        if decided.encoding:
            parts.append(decided.encoding.upper().replace("_", "-"))
        if decided.separator:
            parts.append(f"{SEPARATOR_NAMES.get(decided.separator, decided.separator)}-separated")
        if len(self.sheets) > 1:
            parts.append(f"“{decided.sheet}” of {len(self.sheets)}")
        if decided.header_row is not None:
            parts.append(f"header in row {decided.header_row}" if decided.header_row else "no header")
        if decided.decimal:
            parts.append(f"decimal {decided.decimal}")
        return ", ".join(parts)


class Unclear(Refusal):
    """The file can be read in several ways, and nothing in it says which."""

    def __init__(self, question: str, *answers: Alternative) -> None:
        super().__init__(question)
        self.answers = answers
