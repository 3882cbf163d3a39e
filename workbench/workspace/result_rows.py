"""What a step says of each row, as columns beside the data."""

from pathlib import Path

import numpy as np

from workbench.core.arrays import Array, Ints, Mask
from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.method import Step
from workbench.core.offers.clusters import Clustering
from workbench.core.offers.general import Modelling, Predicting
from workbench.core.progress import Progress
from workbench.data.writing import write_rows
from workbench.workspace.run import Run
from workbench.workspace.scores import score

NOISE = "noise"


def result_columns(run: Run, step: Step, is_last: bool, every_row: bool = True) -> list[Column]:
    """What the step says of each row of the data set; a row that it says nothing of has a gap.

    For `every_row`, the last step also predicts those that have no target.
    """
    problem = run.problem

    def column(name: str, levels: list[str], *parts: tuple[Ints, Array | int]) -> Column:
        is_amount = problem.amount is not None and not levels
        codes = np.full(problem.data.rows, np.nan) if is_amount else np.full(problem.data.rows, -1, np.int32)
        for rows, values in parts:
            codes[rows] = values
        taken = {column.name for column in problem.data.columns}
        while name in taken:
            name = f"new {name}"
        return Column(
            name, problem.data.column(problem.target or "").kind if is_amount else Kind.CATEGORICAL, codes, levels
        )

    if isinstance(step, Clustering):
        clusters = step.clusters()
        names = [str(number + 1) for number in range(clusters.max() + 1)]
        if step.leaves_noise:
            clusters, names = np.where(clusters < 0, len(names), clusters), [*names, NOISE]
        return [column("cluster", names, (problem.train.rows, clusters))]
    if isinstance(step, Predicting):
        answers = [(each.rows, each.predicted) for each in score(run, step, is_last)]
        if every_row and is_last and problem.unanswered and isinstance(step, Modelling):
            answers.append((problem.unanswered[0], step.predict(problem.unanswered[1])))
        columns = [column("prediction", list(problem.classes), *answers)]
        if len(problem.test):
            columns.append(column("used for", ["training", "test"], (problem.train.rows, 0), (problem.test.rows, 1)))
        return columns
    return []


def export_rows(
    path: Path, data: Dataset, result: tuple[Run, Step, bool] | None, only: Mask | None, progress: Progress
) -> None:
    columns = [*data.columns, *(result_columns(*result) if result else ())]
    write_rows(path, columns, np.arange(data.rows) if only is None else np.flatnonzero(only), progress)
