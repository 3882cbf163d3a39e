"""Data and runs summed up, in the form of the command line's JSON."""

from collections.abc import Iterator
from typing import Any

from workbench.core.cluster_scores import MOST_SILHOUETTE_ROWS, Agreement, SilhouetteSample
from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.method import Step
from workbench.core.offers.clusters import Clustering
from workbench.core.offers.general import Predicting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.wording import listing
from workbench.workspace.run import Run
from workbench.workspace.scores import Score, score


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


def summarise(run: Run, step: Step | None = None) -> dict[str, Any]:
    """The step is the last one, as it is being read."""
    step = step or final_step(run)
    report = step.report()
    metrics, more = dict(report.metrics), {}
    if isinstance(step, Predicting):
        scores = score(run, step, is_last=True)
        metrics |= {name: value for each in scores for name, value in _metrics(each).items()}
        more = {"classes": _by_class(run.problem, scores[-1])} if run.problem.classes and scores[-1].is_unseen else {}
    if isinstance(step, Clustering):
        metrics |= _quality(run.problem, step)
    return {
        "method": run.recipe.method.id,
        "rows": run.problem.rows,
        "features": "pixels" if run.problem.is_of_whole_images else run.recipe.preparation.features,
        "target": run.problem.target,
        "steps": len(run.steps),
        "seconds": run.seconds,
        "notes": [
            *run.recipe.data.notes,
            *run.problem.notes,
            *step.notes(),
            *_silhouette_note(run.problem, step),
            *_idle_parameters(run),
        ],
        "metrics": metrics,
        **more,
        "model": report.model,
    }


def _idle_parameters(run: Run) -> Iterator[str]:
    for name, setting in run.recipe.changed_settings.items():
        if setting.only_with and name not in run.recipe.active_settings:
            other, values = setting.only_with
            fitting = [value for value in values if value != getattr(run.recipe.parameters, other)]
            yield f"{name} has an effect only with {other}={listing(fitting, 6, 'or')}."


def _metrics(score: Score) -> dict[str, float | None]:
    name = "accuracy" if score.classes else "mse"
    if not score.is_unseen:
        return {f"train_{name}": score.figure}
    metrics = {name: score.figure, **({"errors": score.confusion.errors} if score.classes else {"r2": score.r2})}
    spread = {} if score.deviation is None else {f"{name}_deviation": score.deviation}
    return metrics | {f"baseline_{name}": score.baseline} | spread


def _by_class(problem: Problem, score: Score) -> dict[str, dict[str, float | None]]:
    measures = {name: getattr(score.confusion, name).tolist() for name in ("precision", "recall", "f1")}
    return {
        label: {name: values[at] if values[at] == values[at] else None for name, values in measures.items()}
        for at, label in enumerate(problem.classes)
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
