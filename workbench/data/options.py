"""What a user can settle about how a file is read. Whatever is left open is decided from the file."""

from collections.abc import Mapping
from dataclasses import dataclass

from workbench.core.errors import Refusal


@dataclass(frozen=True)
class ReadOptions:
    decimal: str | None = None  # "point" or "comma"
    date_order: str | None = None  # "day-first" or "month-first"


class Unclear(Refusal):
    """The file can be read in several ways, and one option settles which."""

    def __init__(self, question: str, option: str, answers: Mapping[str, str]) -> None:
        super().__init__(question)
        self.option = option
        self.answers = answers  # the option's value: what it would mean here
