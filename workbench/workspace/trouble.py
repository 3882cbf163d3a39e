"""A problem in plain words, for the pane where it arose, with anything that one click would mend."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from workbench.core.reading import ReadOptions
from workbench.data.loading import Source

Pane = Literal["data", "model"]
Remedy = tuple[str, Callable[[], None]]


@dataclass(frozen=True, eq=False)
class Trouble:
    pane: Pane
    message: str
    remedies: tuple[Remedy, ...] = ()
    unread: tuple[Source, ReadOptions] | None = None  # what could not be read, which other options might mend
