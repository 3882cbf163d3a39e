"""Which steps can be guessed before they are shown."""

from dataclasses import replace
from typing import Literal

import numpy as np

from workbench.core.offers.clusters import Centres, Merges
from workbench.core.offers.neighbours import Neighbourly
from workbench.core.offers.trees import Splitting
from workbench.workspace.lens import Quiz
from workbench.workspace.run import Run
from workbench.workspace.trouble import Trouble
from workbench.workspace.workspace import Workspace

Topic = Literal["centre", "merge", "split", "vote"]
FARTHEST_AHEAD = 300
MOST_CLUSTERS = 30  # among more, nobody could see which two are nearest


def topic_of(run: Run, index: int) -> Topic | None:
    """Of the question that this step answers."""
    if not 0 < index < len(run.steps):
        return None
    before, step = run.steps[index - 1 : index + 1]
    if isinstance(before, Centres) and isinstance(step, Centres) and not step.breaks_off:
        return "centre" if before.numbers == step.numbers and not np.array_equal(before.centres, step.centres) else None
    if isinstance(step, Merges):
        return "merge" if step.is_merge and 1 < step.log.leaves - step.merged < MOST_CLUSTERS else None
    if isinstance(before, Splitting) and isinstance(step, Splitting) and not step.is_pruning:
        has_rivals = len(run.problem.features) > 1 and step.focus is not None
        return "split" if has_rivals and step.size > before.size else None
    is_query = isinstance(step, Neighbourly) and index < len(run.problem.asked) + 1
    return "vote" if is_query and run.problem.classes and not run.problem.is_mapped else None


def ask(workspace: Workspace) -> None:
    """Opens the next question, or after the last one the first."""
    run, player = workspace.run, workspace.player
    if not run or workspace.out_of_date:
        return
    starts = (
        player.index + 1,
        max(player.index + 1, len(run.steps) - MOST_CLUSTERS - 1),
        0,
        len(run.steps) - MOST_CLUSTERS - 1,
    )
    ahead = (index for start in starts for index in range(start, start + FARTHEST_AHEAD))
    step = next((index for index in ahead if topic_of(run, index)), None)
    if step is None:
        message = "This run has no step to guess. Try moving centres, merges, a tree’s splits or the neighbours’ vote."
        workspace.complain(Trouble("model", message))
        return
    player.seek(step - 1)
    workspace.look(quiz=Quiz(step), view=None, data_view=None, probe=None, query=None)


def is_open(workspace: Workspace) -> bool:
    return workspace.lens.quiz is not None and workspace.lens.quiz.step == workspace.player.index + 1


def guess(workspace: Workspace, answer: int | tuple[float, float]) -> None:
    if workspace.lens.quiz and is_open(workspace):
        workspace.look(quiz=replace(workspace.lens.quiz, guess=answer))
