"""What a step can offer. Views are chosen by these, never by the method that made the step."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.density import Spread
from workbench.core.merge_log import MergeLog
from workbench.core.method import Step
from workbench.core.progress import Progress
from workbench.core.trees.inquiry import Inquiry, Merging
from workbench.core.trees.tree import Tree


class Clustering(Step):
    __slots__ = ()

    leaves_noise: ClassVar[bool] = False  # whether a row in no cluster is noise, rather than not yet placed

    @property
    def distance(self) -> str:
        """The name of the one that the clusters were made by."""
        return "euclidean"

    @abstractmethod
    def clusters(self) -> Ints:
        """Each training row's cluster, or -1. A cluster keeps its number from step to step."""


class Optimising(Step):
    __slots__ = ()

    objective: float | None
    # The step does not follow from the one before it, as at a restart.
    breaks_off: ClassVar[bool] = False

    @property
    @abstractmethod
    def objective_name(self) -> str: ...

    @property
    def is_raised(self) -> bool:
        """Rather than lowered."""
        return False


@dataclass(frozen=True)
class CentreEdit:
    """A centre placed by hand after a step. No `cluster` adds a centre; no `position` removes one."""

    after_step: int
    cluster: int | None
    position: tuple[float, ...] | None


@dataclass(frozen=True, eq=False)
class Bells:
    """The components of a Gaussian mixture, in the order of the centres."""

    weights: Floats
    covariances_along: Callable[[Floats], Floats]  # from directions of the model's space, (features, directions)
    shares: Callable[[Ints], Floats]  # the responsibilities for some rows, (rows, k)
    # For every row its two likeliest components, and the second one's part of their responsibility.
    leading: Callable[[], tuple[Ints, Ints, Floats]] | None


@dataclass(frozen=True, eq=False)
class Marks:
    """What a step of centres has to show besides them."""

    caption: str = ""
    cells: str | None = None  # the distance by which each centre owns the space nearest to it
    shading: Floats | None = None  # by row: what its chance of being the next centre goes by
    ringed: tuple[int, ...] = ()  # rows to look at
    spokes: bool = False  # whether to join each row to its centre
    radii: Floats | None = None  # of the balls that cover the clusters
    tag: tuple[int, str] | None = None  # a centre's place in the list, and a few words to put beside it
    bells: Bells | None = None


class Centres(Clustering, Optimising):
    __slots__ = ()

    numbers: tuple[int, ...]  # each centre's cluster
    ends_start: ClassVar[bool] = False  # whether this is where one start came to rest
    compares_starts: ClassVar[bool] = False

    @property
    @abstractmethod
    def centres(self) -> Floats:
        """(k, features), in the model's space."""

    @property
    def awaits_centre(self) -> bool:
        """Whether the run goes on only when a centre has been added by hand."""
        return False

    @abstractmethod
    def marks(self) -> Marks: ...

    @abstractmethod
    def resume(self, edit: CentreEdit, progress: Progress) -> Iterator[Step]:
        """The steps that follow when this one is edited."""


@dataclass(frozen=True, eq=False)
class Measured:
    """What a linkage measured between two clusters."""

    deciding: tuple[int, int] | None  # the two rows whose distance is the height
    pairs: Ints  # (pairs, 2): other rows whose distances count, or a sample of them
    between_means: bool = False


class Merges(Clustering):
    __slots__ = ()

    cut_parameter: ClassVar[str]
    is_merge: ClassVar[bool] = False  # whether this step made the newest merge
    merged: int  # merges made so far
    cut: int  # clusters under the cut line

    @property
    @abstractmethod
    def log(self) -> MergeLog: ...

    @abstractmethod
    def measured(self) -> Measured:
        """For the newest merge."""

    @abstractmethod
    def heights_between(self, nodes: Ints) -> Floats:
        """The linkage between every two of a few small clusters, by its definition."""


class Density(Clustering):
    __slots__ = ()

    radius_parameter: ClassVar[str]
    wave: int  # the newest that has joined; -1 before the first

    @property
    @abstractmethod
    def spread(self) -> Spread: ...

    @property
    @abstractmethod
    def least(self) -> int:
        """How many rows a core row has within reach."""

    @abstractmethod
    def circled(self) -> Ints:
        """The rows whose neighbourhoods this step looks at."""


class Predicting(Step):
    """Predictions are classes, or amounts where the problem has no classes."""

    __slots__ = ()

    @abstractmethod
    def test_predictions(self) -> Array:
        """For the test rows, or for as many of the first ones as have been answered."""

    def train_predictions(self) -> Array | None:
        """For the training rows, where they come cheaply."""
        return None


class Modelling(Predicting):
    """A model that can be asked about any point."""

    __slots__ = ()

    @abstractmethod
    def predict(self, x: Array) -> Array: ...


class Splitting(Modelling):
    """A model made of tests, which grows from step to step. Nodes go by their ids, unless noted."""

    __slots__ = ()
    size_name: ClassVar[str]
    is_pruning: ClassVar[bool] = False

    @property
    @abstractmethod
    def size(self) -> int: ...

    @property
    @abstractmethod
    def effort(self) -> int:
        """About how many tests one prediction takes."""

    @property
    @abstractmethod
    def tree(self) -> Tree:
        """As it stands; of several, the newest."""

    @property
    def focus(self) -> int | None:
        """The node that this step is about."""
        return None

    @abstractmethod
    def inquire(self, node: int) -> Inquiry:
        """For a node by its place in the tree."""

    @abstractmethod
    def why_leaf(self, node: int) -> str:
        """Ends the sentence "It is a leaf because …"."""

    def merging(self) -> Merging | None:
        """The categories that this step merges, if it does."""
        return None


class Growing(Splitting):
    __slots__ = ()
    size_name = "Leaves"

    @property
    @abstractmethod
    def outline(self) -> Tree:
        """The tree to make room for: with the branches still to grow, or with those that this step prunes."""


class Boosting(Splitting):
    __slots__ = ()
    size_name = "Stumps"

    @abstractmethod
    def weights(self) -> Floats:
        """Of the training rows, with a mean of 1."""

    @abstractmethod
    def says(self) -> list[tuple[Tree, float]]:
        """The stumps so far, each with its say in the vote."""


class Matches(Predicting):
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
