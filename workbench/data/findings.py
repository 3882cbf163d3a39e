"""What reading a table brought to light."""

from dataclasses import dataclass, field, replace
from typing import Any

from workbench.core.dataset import Dataset
from workbench.core.errors import Refusal
from workbench.core.reading import Alternative, Reading, ReadOptions
from workbench.core.wording import listing, quoted


@dataclass
class Findings:
    format: str
    options: ReadOptions
    notes: list[str] = field(default_factory=list)
    decided: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    # How many columns can only be read with a decimal point, and how many only with a comma.
    marks_seen: tuple[int, int] = (0, 0)
    _alternatives: dict[str, Alternative] = field(default_factory=dict)

    def note(self, text: str, *alternatives: Alternative, is_question: bool = False) -> None:
        self.notes.insert(0 if is_question else len(self.notes), text)
        self._alternatives |= {alternative.label: alternative for alternative in alternatives}

    def decide(self, **decisions: Any) -> None:
        self.decided = replace(self.decided, **decisions)

    def onto(self, data: Dataset) -> Dataset:
        reading = Reading(self.format, self.decided, self.sheets, tuple(self._alternatives.values()))
        return replace(data, notes=tuple(self.notes), reading=reading)


def chosen_part(wanted: str, names: tuple[str, ...], what: str) -> str:
    """A sheet or an array, by name or by number."""
    by_name = {str(at + 1): name for at, name in enumerate(names)} | {name.casefold(): name for name in names}
    if wanted not in names and wanted.casefold() not in by_name:
        raise Refusal(f"It has no {what} {quoted(wanted)}, only {listing([quoted(name) for name in names], 12)}.")
    return wanted if wanted in names else by_name[wanted.casefold()]
