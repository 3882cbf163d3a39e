"""What the steps of kernels and perceptrons can offer."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Self

from workbench.core.arrays import Floats
from workbench.core.charts import Graph
from workbench.core.kernels import Kernel
from workbench.core.method import Step
from workbench.core.offers.general import Modelling


class Comparing(Step):
    """Rows are compared by a kernel."""

    __slots__ = ()

    @property
    @abstractmethod
    def kernel(self) -> Kernel: ...

    def pair(self) -> tuple[int, int]:
        """Two training rows that this step compares."""
        return 0, 1

    def about(self, pair: tuple[int, int], texts: tuple[str, str] | None) -> Self:
        """This step, speaking of chosen rows or of typed texts, if it speaks of a pair at all."""
        return self


@dataclass(frozen=True, eq=False)
class Boundary:
    """It passes through the points where `weights @ x + offset` is 0."""

    weights: Floats
    offset: float


class Separating(Modelling):
    """A model that learns from its mistakes, one at a time."""

    __slots__ = ()

    @property
    @abstractmethod
    def mistaken(self) -> int | None:
        """The training row that this step learns from."""

    @abstractmethod
    def boundaries(self) -> list[Boundary]:
        """Where they are straight: the present one, and then that before this step."""

    @abstractmethod
    def exemplars(self) -> Floats | None:
        """Each training row's weight, where the model is kept as those."""

    @abstractmethod
    def mistakes(self) -> Graph:
        """Pass by pass."""
