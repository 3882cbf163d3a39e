"""A recipe together with where its data came from."""

from dataclasses import dataclass

from workbench.core.reading import ReadOptions
from workbench.data.loading import Source
from workbench.workspace.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Work:
    source: Source
    options: ReadOptions
    recipe: Recipe
