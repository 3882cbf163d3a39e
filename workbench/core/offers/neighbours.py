"""What the steps of methods that look for similar rows can offer."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.method import Step
from workbench.core.offers.general import Modelling, Optimising


class Matches(Modelling):
    __slots__ = ()
    keeps_its_rows = True

    query: int  # the test row that this step answers

    @property
    @abstractmethod
    def score_name(self) -> str: ...

    @abstractmethod
    def partners(self) -> Ints:
        """The best training row for each test row up to this one."""

    @abstractmethod
    def best_matches(self, count: int, x: Array | None = None) -> tuple[Ints, Floats]:
        """The best training rows for this query, or for another, and their scores, best first."""

    @abstractmethod
    def scores(self, queries: Array, row: int) -> Floats:
        """Of some queries, as they are, against one training row."""


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """Arrays are by neighbour, nearest first."""

    point: Floats  # the query, in the model's space
    rows: Ints
    distances: Floats
    shares: Floats  # of the vote
    radius: float | None  # of the ball that holds them, in a distance that has one
    distance: str
    answer: float
    # For each class that has a voice: its number, its share of the vote, and any more to say.
    votes: Sequence[tuple[int, float, str]]


class Neighbourly(Modelling):
    __slots__ = ()
    keeps_its_rows = True

    @abstractmethod
    def asking(self, point: tuple[float, ...]) -> Self:
        """This step, about another query."""

    @abstractmethod
    def neighbourhood(self) -> Neighbourhood: ...

    def densities(self, x: Array) -> Floats | None:
        """Their logs, where the method estimates them."""
        return None


@dataclass(frozen=True, eq=False)
class Evidence:
    answer: float
    verdict: str
    measure: str  # what the amounts are
    rows: Ints  # training rows, the most telling first
    amounts: Floats
    # Pieces of the text, each with the class that it speaks for and how strongly.
    pieces: Sequence[tuple[str, int, float]] = ()


class Reading(Step):
    """A model that can say what lies behind its verdict on a text."""

    __slots__ = ()

    @property
    def query(self) -> int:
        """The test row that this step speaks of."""
        return 0

    @abstractmethod
    def evidence(self, text: str) -> Evidence: ...


class Templated(Modelling):
    __slots__ = ()

    @abstractmethod
    def templates(self) -> tuple[Ints, Floats]:
        """The classes so far, and the point that stands for each."""


@dataclass(frozen=True, eq=False)
class Margins:
    targets: Ints  # (rows, k); a row with too few of its class has itself
    intruded: Ints  # with `impostors`: pairs of a row and one of another class within its margin
    impostors: Ints


class Warping(Modelling, Optimising):
    __slots__ = ()
    keeps_its_rows = True
    warp: Floats  # rows are multiplied by it

    @abstractmethod
    def margins(self) -> Margins: ...

    @abstractmethod
    def accuracy(self) -> float:
        """Of the neighbours' vote on the training rows, each left out in turn."""
