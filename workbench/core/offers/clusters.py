"""What the steps of a clustering can offer."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from workbench.core.arrays import Floats, Ints
from workbench.core.density import Spread
from workbench.core.merge_log import MergeLog
from workbench.core.method import Step
from workbench.core.offers.general import Optimising
from workbench.core.progress import Progress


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
