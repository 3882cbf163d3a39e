"""Data and runs as the command line reports them."""

from dataclasses import asdict
from pathlib import Path

import numpy as np

from workbench.core.arrays import Ints, Mask
from workbench.core.cluster_scores import MOST_SILHOUETTE_ROWS, Agreement, SilhouetteSample
from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.method import Step
from workbench.core.offers import Classifying, Clustering
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.data.writing import write_rows
from workbench.workspace.run import Run
from workbench.workspace.scores import score
from workbench.workspace.sweep import Sweep

NOISE = "noise"


def describe(data: Dataset) -> dict[str, object]:
    return {"rows": data.rows, "notes": data.notes, "columns": [_describe(column) for column in data.columns]}


def _describe(column: Column) -> dict[str, object]:
    description: dict[str, object] = {"name": column.name, "kind": column.kind, "missing": column.missing}
    if column.kind is Kind.NUMERIC:
        known = column.values[~column.gaps()] if column.missing else column.values
        # Dividing by a power of two changes no digit, and keeps the sum of huge values from overflowing.
        description["mean"] = float((known / 2**32).mean() * 2**32) if len(known) else None
    return description


def final_step(run: Run) -> Step:
    return run.steps[-1].read(run.recipe.parameters)


def summarise(run: Run) -> dict[str, object]:
    step = final_step(run)
    report = step.report()
    metrics = dict(report.metrics)
    if isinstance(step, Classifying):
        for each in score(run, step):
            accuracy, errors = each.confusion.accuracy, each.confusion.errors
            metrics |= {"accuracy": accuracy, "errors": errors} if each.is_unseen else {"train_accuracy": accuracy}
    if isinstance(step, Clustering):
        metrics |= _quality(run.problem, step)
    return {
        "method": run.recipe.method.id,
        "rows": run.problem.rows,
        "features": run.recipe.preparation.features if run.recipe.data.images is None else "pixels",
        "target": run.problem.target,
        "steps": len(run.steps),
        "seconds": run.seconds,
        "notes": [*run.recipe.data.notes, *run.problem.notes, *step.notes(), *_silhouette_note(run.problem, step)],
        "metrics": metrics,
        "model": report.model,
    }


def _quality(problem: Problem, step: Clustering) -> dict[str, float | None]:
    clusters = step.clusters()
    metrics = {"silhouette": SilhouetteSample.of(problem, step.distance, Progress()).mean(clusters)}
    if agreement := Agreement.of(clusters, problem.train.y):
        metrics |= {
            name: getattr(agreement, name) for name in ("majority_accuracy", "impurity", "rand", "adjusted_rand")
        }
    return metrics


def _silhouette_note(problem: Problem, step: Step) -> tuple[str, ...]:
    is_sampled = isinstance(step, Clustering) and len(problem.train) > MOST_SILHOUETTE_ROWS
    return (f"The silhouette is that of a random sample of {MOST_SILHOUETTE_ROWS:,} rows.",) * is_sampled


def summarise_sweep(sweep: Sweep) -> dict[str, object]:
    return {"suggested_k": sweep.suggestion, "elbow": sweep.elbow, "trials": [asdict(trial) for trial in sweep.trials]}


def result_columns(run: Run, step: Step) -> list[Column]:
    """What the step says of each row of the data set; a row that it says nothing of has a gap."""
    problem = run.problem

    def column(name: str, levels: list[str], *parts: tuple[Ints, Ints | int]) -> Column:
        codes = np.full(problem.data.rows, -1, np.int32)
        for rows, values in parts:
            codes[rows] = values
        taken = {column.name for column in problem.data.columns}
        while name in taken:
            name = f"new {name}"
        return Column(name, Kind.CATEGORICAL, codes, levels)

    if isinstance(step, Clustering):
        clusters = step.clusters()
        names = [str(number + 1) for number in range(clusters.max() + 1)]
        if step.leaves_noise:
            clusters, names = np.where(clusters < 0, len(names), clusters), [*names, NOISE]
        return [column("cluster", names, (problem.train.rows, clusters))]
    if isinstance(step, Classifying):
        answers = [(each.rows, each.predicted) for each in score(run, step)]
        columns = [column("prediction", list(problem.classes), *answers)]
        if len(problem.test):
            columns.append(column("used for", ["training", "test"], (problem.train.rows, 0), (problem.test.rows, 1)))
        return columns
    return []


def export_rows(
    path: Path, data: Dataset, result: tuple[Run, Step] | None, only: Mask | None, progress: Progress
) -> None:
    columns = [*data.columns, *(result_columns(*result) if result else ())]
    write_rows(path, columns, np.arange(data.rows) if only is None else np.flatnonzero(only), progress)
