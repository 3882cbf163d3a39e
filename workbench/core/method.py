"""A method is a generator of small, immutable steps."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Self

import numpy as np

from workbench.core.parameters import Parameters
from workbench.core.problem import Problem
from workbench.core.progress import Progress


@dataclass(frozen=True)
class Explanation:
    sentence: str
    # LaTeX with the step's numbers put in. It never holds the user's text.
    formula: str


@dataclass(frozen=True)
class Report:
    """A result as the command line prints it."""

    metrics: Mapping[str, float | None] = field(default_factory=dict)
    model: Mapping[str, object] = field(default_factory=dict)


class Step(ABC):
    __slots__ = ()

    @property
    @abstractmethod
    def line(self) -> int:
        """Of the method's pseudo-code; a negative one counts from the end."""

    @property
    @abstractmethod
    def action(self) -> str:
        """What the step button calls it."""

    @abstractmethod
    def explain(self) -> Explanation: ...

    @abstractmethod
    def report(self) -> Report: ...

    def notes(self) -> tuple[str, ...]:
        """What anyone who uses this result should know. They cost no time to give."""
        return ()

    def read(self, parameters: Any) -> Self:
        """This step under the parameters that only read a result, such as a dendrogram's cut."""
        return self


def last_of(steps: Iterator[Step]) -> Step:
    return deque(steps, maxlen=1)[0]


class Task(Enum):
    CLUSTER = auto()  # or anything else that needs no target
    CLASSIFY = auto()
    REGRESS = auto()
    PREDICT = auto()  # classes or amounts, whichever the target holds


class Takes(Enum):
    DISTANCES = auto()  # numbers: scaled by default, categories one-hot
    COLUMNS = auto()  # numbers and categories as they are
    CATEGORIES = auto()  # numbers are cut into bins
    IMAGES = auto()
    NOTHING = auto()  # a demonstration, which makes what it needs


@dataclass(frozen=True, eq=False)
class Method:
    id: str
    name: str
    summary: str
    task: Task
    takes: Takes
    defaults: Parameters
    pseudo_code: Callable[[Any], tuple[str, ...]]  # from the parameters; leading spaces indent a line
    run: Callable[[Problem, Any, np.random.Generator, Progress], Iterator[Step]]
    sample: str  # offered when the data does not fit
    # Where the window starts from other values than the defaults, for a first picture that can be read.
    opening: Mapping[str, object] = field(default_factory=dict)
    reads_text: bool = False
    keeps_gaps: bool = False  # whether it works with them, as NaN, and does so by default
