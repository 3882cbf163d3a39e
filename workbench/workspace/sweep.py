"""Running a recipe with one value after another of one parameter."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from workbench.core.errors import Refusal
from workbench.core.parameters import Parameters
from workbench.core.progress import Progress
from workbench.core.wording import number
from workbench.workspace.recipe import Recipe

Trial = TypeVar("Trial")


def _key(recipe: Recipe, swept: str) -> object:
    others = [value for name, value in recipe.parameters.unattended() if name != swept]
    return recipe.problem_key, recipe.method, swept, others, recipe.seed


class Sweep(ABC, Generic[Trial]):
    """A worker only appends to `trials`, one for each value in turn, so any thread may read them meanwhile."""

    def __init__(self, recipe: Recipe, name: str, values: Sequence[float]) -> None:
        self.recipe, self.name, self.values = recipe, name, values
        self.trials: list[Trial] = []
        self.complete = False
        self._known: dict[float, Trial] = {}

    def serves(self, recipe: Recipe) -> bool:
        """Whether the recipe differs from its own only in the swept parameter and in edits."""
        return _key(recipe, self.name) == _key(self.recipe, self.name)

    def inherit(self, earlier: "Sweep[Any] | None") -> None:
        if earlier and earlier.name == self.name and earlier.serves(self.recipe):
            self._known = dict(zip(earlier.values, list(earlier.trials), strict=False))

    def execute(self, progress: Progress) -> None:
        for done, value in enumerate(self.values):
            progress.report(f"Trying {self.name} = {number(value)}", done / len(self.values))
            parameters = self.recipe.parameters.unattended().changed({self.name: value})
            try:
                self.trials.append(self._known.get(value) or self._try(parameters, progress.quiet()))
            except Refusal:
                if not self.trials:
                    raise
                break  # the data is too small for the values that follow
        self.complete = True

    @abstractmethod
    def _try(self, parameters: Parameters, progress: Progress) -> Trial: ...

    @property
    @abstractmethod
    def suggestion(self) -> float | None: ...

    @abstractmethod
    def summary(self) -> dict[str, object]:
        """As the command line prints it."""
