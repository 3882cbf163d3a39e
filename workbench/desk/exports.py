"""Writing rows, scores and trees from the work on show."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from workbench.core.dataset import Column, Kind
from workbench.core.errors import Refusal
from workbench.core.offers.trees import Growing
from workbench.core.progress import Progress
from workbench.data.writing import write_rows
from workbench.desk.comparison import Comparison
from workbench.desk.settings import title_of
from workbench.workspace.dot import export_dot
from workbench.workspace.moment import Moment
from workbench.workspace.outcome import Outcome
from workbench.workspace.recipe import Recipe
from workbench.workspace.result_rows import export_rows
from workbench.workspace.run import Run
from workbench.workspace.workspace import Workspace


def start_export(workspace: Workspace, write: Callable[[Progress], None], remark: str) -> None:
    if workspace.crew.progress("export"):
        raise Refusal("Another export is still being written. Wait for it, or cancel it.")
    workspace.write("export", write, partial(workspace.say, remark))


def rows(workspace: Workspace, only_selected: bool, path: Path) -> None:
    """With what the step on screen says of each."""
    if sight := workspace.sight():
        result = (sight.run, sight.step, sight.is_last) if isinstance(sight, Moment) else None
        only = sight.selected if only_selected else None
        start_export(workspace, partial(export_rows, path, sight.data, result, only), f"Saved {path.name}")


def has_tree(workspace: Workspace) -> bool:
    return workspace.run is not None and isinstance(workspace.run.steps[0], Growing)


def tree(workspace: Workspace, path: Path) -> None:
    if isinstance(moment := workspace.sight(), Moment) and isinstance(step := moment.step, Growing):
        start_export(workspace, partial(export_dot, path, step, moment.problem), f"Saved {path.name}")


def scores(comparison: Comparison, path: Path) -> None:
    sides = [(side.finished_run, side.recipe) for side in (comparison.pinned, comparison.live)]
    runs = [(run, recipe) for run, recipe in sides if run and recipe]
    start_export(comparison.live, partial(write_scores, path, runs), f"Saved {path.name}")


def write_scores(path: Path, runs: Sequence[tuple[Run, Recipe]], progress: Progress) -> None:
    """A line for each measure, and a column for each run."""
    figures = [Outcome.of(run, recipe.parameters, progress).figures for run, recipe in runs]
    names = list(dict.fromkeys(name for each in figures for name in each))
    columns = [Column("measure", Kind.TEXT, np.arange(len(names)), names)]
    for (_, recipe), each in zip(runs, figures, strict=True):
        title = title_of(recipe, *(other for _, other in runs if other is not recipe))
        columns.append(Column(title, Kind.NUMERIC, np.array([each.get(name, np.nan) for name in names])))
    write_rows(path, columns, np.arange(len(names)), progress)
