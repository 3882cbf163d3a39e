"""What steps of any kind of method can offer."""

from abc import abstractmethod
from collections.abc import Hashable, Mapping
from typing import Any, ClassVar

from workbench.core.arrays import Array
from workbench.core.charts import Graph
from workbench.core.method import Step
from workbench.core.problem import Problem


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
    # It finds each training row among its own neighbours, so their score would flatter it and cost a search each.
    keeps_its_rows: ClassVar[bool] = False

    @property
    @abstractmethod
    def learned_from(self) -> Problem: ...

    @abstractmethod
    def predict(self, x: Any) -> Array:
        """For rows like the problem's `inputs`."""

    def test_predictions(self) -> Array:
        return self.predict(self.learned_from.inputs[1])

    def train_predictions(self) -> Array | None:
        problem = self.learned_from
        return None if self.keeps_its_rows and len(problem.test) else self.predict(problem.inputs[0])

    @property
    def model(self) -> Hashable:
        """Equal for those steps of a run that predict alike."""
        return self


class Sized(Modelling):
    """A model that grows from step to step, and may then shrink."""

    __slots__ = ()
    size_name: ClassVar[str]
    is_pruning: ClassVar[bool] = False

    @property
    @abstractmethod
    def size(self) -> int: ...

    @property
    @abstractmethod
    def effort(self) -> int:
        """About how many operations one prediction takes."""


class Charted(Step):
    """A demonstration that is all charts."""

    __slots__ = ()

    @abstractmethod
    def charts(self) -> Mapping[str, Graph]:
        """By title."""
