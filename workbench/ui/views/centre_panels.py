"""Deriving what goes beside the centres: the memberships, and the results of the starts."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.core.arrays import Ints, spread_sample
from workbench.core.offers.clusters import Centres, Marks
from workbench.core.wording import brief, number
from workbench.ui.geometry.plane import Plane
from workbench.ui.items.markers import styles_of
from workbench.ui.items.sheet import Cell, Cells
from workbench.ui.items.starts import Outcome
from workbench.ui.theme import SERIES
from workbench.ui.views.dots import clusters_of
from workbench.workspace.moment import Moment

MOST_MEMBERS, MOST_OUTCOMES, POINTS_IN_AN_OUTCOME = 1000, 8, 400


@dataclass(frozen=True, eq=False)
class Memberships:
    rows: Ints  # of the data set
    cells: Cells


def memberships(moment: Moment, marks: Marks) -> Memberships:
    """Of the ringed rows and then the others; of a selection, if it is of more than one."""
    step, problem, selection = moment.offer(Centres), moment.problem, moment.lens.selection
    chosen = np.flatnonzero(selection.rows[problem.train.rows]) if selection else np.empty(0, np.intp)
    listed = chosen[:MOST_MEMBERS] if len(chosen) > 1 else spread_sample(np.arange(len(problem.train)), MOST_MEMBERS)
    first = sorted({*(marks.ringed if marks.bells else ()), *np.setdiff1d(chosen[:1], listed).tolist()})
    rows = np.append(np.array(first, np.intp), listed[~np.isin(listed, first)])
    clusters = clusters_of(moment)[rows]
    shares = marks.bells.shares(rows) if marks.bells else (clusters[:, None] == step.numbers).astype(float)

    def line(at: int) -> list[Cell]:
        texts = (f"{share:.2f}" if marks.bells else f"{share:.0f}" for share in shares[at])
        cells = (
            Cell(text, shade=share, ink=cluster, is_quiet=share < 0.005) if clusters[at] >= 0 else Cell("–")
            for text, share, cluster in zip(texts, shares[at].tolist(), step.numbers, strict=True)
        )
        return [Cell(problem.name(rows[at]), is_strong=rows[at] in marks.ringed), *cells]

    heads = [Cell(), *(Cell(str(cluster + 1), cluster % SERIES) for cluster in step.numbers)]
    lit = int(np.argmax(rows == chosen[0])) if len(chosen) == 1 else None
    return Memberships(problem.train.rows[rows], Cells(heads, len(rows), line, lit))


def _ends(moment: Moment) -> list[tuple[int, float]]:
    steps = enumerate(moment.run.steps[: moment.known])
    return [(at, step.objective or 0) for at, step in steps if isinstance(step, Centres) and step.ends_start]


def ends_of_starts(moment: Moment) -> list[tuple[int, float]]:
    """The steps, and the objective at each."""
    return moment.of_run(("ends", moment.known), partial(_ends, moment))


def outcomes(moment: Moment, plane: Plane) -> list[Outcome]:
    """Starts whose objectives agree in their first digits count as one."""
    step, alike = moment.offer(Centres), dict[str, list[tuple[int, float]]]()
    for end in ends_of_starts(moment):
        if end[0] <= moment.index:
            alike.setdefault(number(end[1], 5), []).append(end)
    ranked = sorted(alike.items(), key=lambda each: each[1][0][1], reverse=step.is_raised)
    if len(ranked) > MOST_OUTCOMES:
        ranked = [*ranked[: MOST_OUTCOMES - 1], ranked[-1]]
    rows = spread_sample(np.arange(len(moment.problem.train)), POINTS_IN_AN_OUTCOME)
    points = moment.of_problem(("few points", plane), lambda: plane.points[:, rows])

    def styles(index: int) -> Ints:
        ended = moment.run.steps[index]
        assert isinstance(ended, Centres)
        return styles_of(ended.clusters()[rows])

    order = {end: at for at, end in enumerate(ends_of_starts(moment))}
    now = number(step.objective or 0, 5) if step.ends_start or step.compares_starts else None
    return [
        Outcome(
            ends[0][0],
            f"Start {order[ends[0]] + 1}" + f" and {len(ends) - 1} more" * (len(ends) > 1),
            brief(ends[0][1], 5),
            value == now,
            points,
            moment.of_run(("outcome", ends[0][0]), partial(styles, ends[0][0])),
            plane.bounds,
        )
        for value, ends in ranked
    ]
