"""How neighbours vote, and how that is said."""

from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, row_dots
from workbench.core.errors import Refusal
from workbench.core.finder import Finder
from workbench.core.parameters import Setting
from workbench.core.problem import Inputs, Problem
from workbench.core.progress import Progress
from workbench.core.wording import listing


def voices(distances: Floats, is_weighted: bool) -> Floats:
    """Each neighbour's share of its query's vote. Weighted by 1 / d, those at distance 0 have it all."""
    if not is_weighted:
        return np.full(distances.shape, 1 / distances.shape[1])
    nearest = distances.min(axis=1, keepdims=True)
    weights = np.where(nearest > 0, nearest / np.where(distances > 0, distances, 1), distances == 0)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def vote(answers: Array, shares: Floats, classes: int) -> Array:
    """From the neighbours' classes or amounts, nearest first. Of tied classes, that of the nearest neighbour wins."""
    if not classes:
        return answers[:, 0] + row_dots(answers - answers[:, :1], shares)
    cells = answers + np.arange(len(answers))[:, None] * classes
    support = np.bincount(cells.ravel(), shares.ravel()).take(cells)
    first = (support >= support.max(axis=1, keepdims=True, initial=0) - 1e-12).argmax(axis=1)
    return np.asarray(answers[np.arange(len(answers)), first])


def predictions(
    finder: Finder, queries: Inputs, y: Array, classes: int, is_weighted: bool = False, most: int | None = None
) -> Array:
    """By all the neighbours that the finder gives, or only by the first few."""
    found = finder.each(queries, Progress())
    return np.concatenate(
        [y[:0], *(vote(y[rows[:, :most]], voices(apart[:, :most], is_weighted), classes) for rows, apart in found)]
    )


def tallied(classes: Ints, shares: Floats) -> list[tuple[int, float]]:
    """The classes that have a voice with their shares: the winner first, and then by share."""
    totals = {kind: float(shares[classes == kind].sum()) for kind in classes.tolist()}
    return sorted(totals.items(), key=lambda each: -round(each[1], 12))


def outcome(problem: Problem, votes: Sequence[tuple[int, float, str]]) -> str:
    tied = [problem.classes[kind] for kind, share, _ in votes if share >= votes[0][1] - 1e-12]
    return f"{listing(tied, 3)} tie, and the nearest decides for {tied[0]}" if len(tied) > 1 else f"{tied[0]} wins"


def check_enough_rows(problem: Problem, k: int, besides: int = 0) -> None:
    """`besides` is 1 where a row's neighbours are other training rows."""
    if k + besides > len(problem.train):
        raise Refusal(
            f"{k:,} neighbours need {'more' if besides else 'as many'} training rows, "
            f"and there are only {len(problem.train):,}. Lower k."
        )


def neighbours_setting(help: str, slider: int = 25) -> Setting:
    return Setting("Neighbours, k", help, limits=(1, 1000), slider=slider, sweep=(1, 60))
