"""What the steps of fitted lines and of descents can offer."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from workbench.core.arrays import Floats, Ints
from workbench.core.charts import Bounds
from workbench.core.offers.general import Modelling, Optimising
from workbench.core.problem import Feature


class Fitting(Modelling):
    __slots__ = ()

    @abstractmethod
    def coefficients(self) -> list[tuple[str, float]]:
        """In the file's units, with the intercept last."""

    def batch(self) -> Ints | None:
        """The training rows that this step learned from, unless it took all."""
        return None


@dataclass(frozen=True, eq=False)
class Landscape:
    """With one axis it is a curve, and the bounds' bottom and top are heights."""

    across: Feature
    up: Feature | None
    bounds: Bounds
    heights: Callable[[Floats, Floats], Floats]
    start_at: Callable[[float, float], Mapping[str, float]]  # the parameters that begin the descent there
    lowest: tuple[float, float] | None = None


class Descending(Optimising):
    __slots__ = ()

    @abstractmethod
    def landscape(self) -> Landscape: ...

    @abstractmethod
    def path(self) -> Floats:
        """The places so far, (steps, 2)."""

    @abstractmethod
    def gradient(self) -> Floats:
        """At the last of them."""
