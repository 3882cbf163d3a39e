"""The work as it stood after each edit, for undo, redo and the list of earlier runs."""

from dataclasses import dataclass

from workbench.core.reading import ReadOptions
from workbench.data.loading import Source
from workbench.workspace.recipe import Recipe

MOST_KEPT = 500
MOST_BYTES = 2**29  # of data that only the history still holds


@dataclass(frozen=True, eq=False)
class Work:
    source: Source
    options: ReadOptions
    recipe: Recipe

    def is_same_as(self, other: "Work") -> bool:
        return self.recipe.run_key == other.recipe.run_key and self.recipe.parameters == other.recipe.parameters

    @property
    def title(self) -> str:
        """With the parameters that differ from their defaults."""
        changes = []
        for name, setting in self.recipe.changed_settings.items():
            value = getattr(self.recipe.parameters, name)
            changes.append(f"{setting.label} {setting.choices.get(value, setting.unset if value is None else value)}")
        changes += [f"Seed {self.recipe.seed}"] * bool(self.recipe.seed)
        return "; ".join([f"{self.recipe.method.name} on {self.recipe.data.name}", *changes])


class History:
    def __init__(self) -> None:
        self.past: list[Work] = []  # it ends with the present
        self.undone: list[Work] = []

    def record(self, work: Work) -> None:
        if self.past and work.is_same_as(self.past[-1]):
            return
        self.past, self.undone = [*self.past[1 - MOST_KEPT :], work], []
        if len(self.past) > 1 and work.recipe.data is not self.past[-2].recipe.data:
            self._forget_what_weighs_too_much()

    def undo(self) -> Work | None:
        if len(self.past) < 2:
            return None
        self.undone.append(self.past.pop())
        return self.past[-1]

    def redo(self) -> Work | None:
        if not self.undone:
            return None
        self.past.append(self.undone.pop())
        return self.past[-1]

    def _forget_what_weighs_too_much(self) -> None:
        """Versions of a data set share the columns that did not change."""
        counted, size = set(self.past[-1].recipe.data.columns), 0
        for at, work in reversed(list(enumerate(self.past))):
            columns = set(work.recipe.data.columns) - counted
            counted |= columns
            size += sum(column.values.nbytes for column in columns)
            if size > MOST_BYTES:
                del self.past[: at + 1]
                return
