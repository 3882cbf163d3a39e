"""What a step can offer. Views are chosen by these, never by the method that made the step."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from workbench.core.arrays import Floats, Ints
from workbench.core.merge_log import MergeLog
from workbench.core.method import Step
from workbench.core.progress import Progress
from workbench.core.tree import Tree


class Clustering(Step):
    __slots__ = ()

    @abstractmethod
    def clusters(self) -> Ints:
        """Each training row's cluster, or -1. A cluster keeps its number from step to step."""


class Optimising(Step):
    __slots__ = ()

    objective_name: ClassVar[str]
    objective: float | None
    # The step does not follow from the one before it, as at a restart.
    breaks_off: ClassVar[bool] = False


@dataclass(frozen=True)
class CentreEdit:
    """A centre placed by hand after a step. No `cluster` adds a centre; no `position` removes one."""

    after_step: int
    cluster: int | None
    position: tuple[float, ...] | None


class Centres(Clustering, Optimising):
    __slots__ = ()

    centres: Floats  # (k, features), in the model's space
    numbers: tuple[int, ...]  # each centre's cluster

    @abstractmethod
    def resume(self, edit: CentreEdit, progress: Progress) -> Iterator[Step]:
        """The steps that follow when this one is edited."""


class Merges(Clustering):
    __slots__ = ()

    cut_parameter: ClassVar[str]
    is_merge: ClassVar[bool] = False  # whether this step made the newest merge
    merged: int  # merges made so far
    cut: int  # clusters under the cut line

    @property
    @abstractmethod
    def log(self) -> MergeLog: ...


class Classifying(Step):
    __slots__ = ()

    @abstractmethod
    def test_predictions(self) -> Ints:
        """Classes for the test rows, or for as many of the first ones as have been answered."""

    def train_predictions(self) -> Ints | None:
        """Classes for the training rows, where they come cheaply."""
        return None


class Splits(Classifying):
    __slots__ = ()

    splits: int  # made so far

    @property
    @abstractmethod
    def tree(self) -> Tree: ...

    @property
    @abstractmethod
    def newest(self) -> int | None:
        """The node that this step split."""

    @abstractmethod
    def nodes_reached(self) -> tuple[Ints, Ints]:
        """The leaf of the finished tree for each training row and each test row."""


class Matches(Classifying):
    __slots__ = ()

    query: int  # the test row that this step answers

    @property
    @abstractmethod
    def score_name(self) -> str: ...

    @abstractmethod
    def partners(self) -> Ints:
        """The best training row for each test row up to this one."""

    @abstractmethod
    def best_matches(self, count: int) -> tuple[Ints, Floats]:
        """The best training rows for this query and their scores, best first."""
