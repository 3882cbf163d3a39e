"""k nearest neighbours, for classes and for amounts."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Self

import numpy as np

from workbench.core.arrays import Array, Floats, how_many
from workbench.core.distances import DISTANCE, distance_conflicts
from workbench.core.finder import Finder
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task
from workbench.core.offers.neighbours import Evidence, Neighbourhood, Neighbourly, Reading
from workbench.core.parameters import Outline, Parameters, Setting
from workbench.core.problem import Inputs, Problem
from workbench.core.progress import Progress
from workbench.core.wording import listing, tex, tex_percent
from workbench.methods.neighbours.voting import (
    check_enough_rows,
    neighbours_setting,
    outcome,
    predictions,
    tallied,
    voices,
    vote,
)
from workbench.methods.scoring import final_score


class Knn(Parameters):
    k: Annotated[int, neighbours_setting("How many of the nearest training rows vote.")] = 5
    weights: Annotated[
        str,
        Setting(
            "Votes", "Whether a nearer neighbour counts for more.", {"uniform": "Equal", "distance": "By 1 / distance"}
        ),
    ] = "uniform"
    distance: Annotated[str, DISTANCE] = "euclidean"

    def conflicts(self, outline: Outline) -> Iterator[str]:
        return distance_conflicts(self.distance, outline)


def knn(problem: Problem, parameters: Knn, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    check_enough_rows(problem, parameters.k)
    train, test, done = problem.train, problem.test, 0
    finder = Finder.of(problem, parameters.distance, parameters.k, progress)
    setup = Setup(problem, parameters, finder, np.empty_like(test.y))
    yield Stored(setup, 0)
    for rows, apart in setup.finder.each(problem.inputs[1], progress):
        progress.report("Finding neighbours", done / len(test))
        setup.answers[done : done + len(rows)] = vote(
            train.y[rows], voices(apart, setup.is_weighted), len(problem.classes)
        )
        for answered in range(done + 1, (done := done + len(rows)) + 1):
            yield Voted(setup, answered)
    yield Scored(setup, done)


@dataclass(frozen=True, eq=False)
class Setup:
    problem: Problem
    parameters: Knn
    finder: Finder
    answers: Array  # filled as the run goes; a step reads only up to its own query

    @property
    def is_weighted(self) -> bool:
        return self.parameters.weights == "distance"

    def predict(self, queries: Inputs) -> Array:
        return predictions(self.finder, queries, self.problem.train.y, len(self.problem.classes), self.is_weighted)

    @cached_property
    def own_answers(self) -> Array:
        return self.predict(self.problem.inputs[0])


@dataclass(frozen=True, eq=False, slots=True)
class KnnStep(Neighbourly, Reading):
    setup: Setup
    answered: int
    point: tuple[float, ...] | None = None  # put by hand, in place of the newest test row

    @property
    def model(self) -> Hashable:
        return None

    @property
    def query(self) -> int:
        return max(0, self.answered - 1)

    def asking(self, point: tuple[float, ...]) -> Self:
        return replace(self, point=point)

    def predict(self, x: Array) -> Array:
        return self.setup.predict(x)

    @property
    def learned_from(self) -> Problem:
        return self.setup.problem

    def test_predictions(self) -> Array:
        return self.setup.answers[: self.answered]

    def train_predictions(self) -> Array | None:
        return None if len(self.setup.problem.test) else self.setup.own_answers

    def notes(self) -> tuple[str, ...]:
        return self.setup.finder.notes

    def _around(self, point: Floats, query: Inputs) -> Neighbourhood:
        problem, distance = self.setup.problem, self.setup.parameters.distance
        rows, apart = self.setup.finder.nearest(query, Progress())
        shares, answers = voices(apart, self.setup.is_weighted), problem.train.y[rows]
        votes = [(kind, share, "") for kind, share in tallied(answers[0], shares[0])] if problem.classes else []
        radius = float(apart.max()) if distance in ("euclidean", "manhattan") else None
        answer = vote(answers, shares, len(problem.classes))[0]
        return Neighbourhood(point, rows[0], apart[0], shares[0], radius, distance, answer, votes)

    def neighbourhood(self) -> Neighbourhood:
        problem, at = self.setup.problem, self.query
        if self.point is not None:
            return self._around(np.array(self.point), np.array([self.point]))
        part, inputs = (problem.test, problem.inputs[1]) if len(problem.test) else (problem.train, problem.inputs[0])
        return self._around(part.x[at].astype(np.float64), inputs[at : at + 1])

    def evidence(self, text: str) -> Evidence:
        problem = self.setup.problem
        assert problem.corpus
        near = self._around(np.empty(0), problem.corpus.vector(text))
        return Evidence(near.answer, problem.spell_answer(near.answer), "Distance", near.rows, near.distances)

    def report(self) -> Report:
        return Report()

    def explain(self) -> Explanation:
        return self._explain_own() if self.point is None else self._explain_vote("your point", "")

    def _explain_own(self) -> Explanation:
        raise NotImplementedError

    def _explain_vote(self, whose: str, truth: str) -> Explanation:
        problem, near = self.setup.problem, self.neighbourhood()
        k, lead = len(near.rows), f"{problem.data.noun.count(len(near.rows))} nearest to {whose}"
        if not problem.classes:
            parts = zip(near.shares[:3].tolist(), problem.train.y[near.rows].tolist(), strict=False)
            terms = [rf"{tex(share, 2)} \cdot {tex(amount)}" for share, amount in parts] + [r"\ldots"] * (k > 3)
            sentence = f"The {lead} average {problem.spell_amount(near.answer)}.{truth}"
            return Explanation(sentence, rf"\hat y = {' + '.join(terms)} = {tex(near.answer)}")
        counts = [
            f"{how_many(problem.train.y[near.rows] == kind)} for {problem.classes[kind]}" for kind, _, _ in near.votes
        ]
        share = rf"\frac{{{how_many(problem.train.y[near.rows] == near.answer)}}}{{{k}}}"
        if self.setup.is_weighted:
            share = r"\frac{\sum_{\mathrm{its\ class}} 1 / d_i}{\sum_i 1 / d_i}"
        return Explanation(
            f"The {lead} vote {listing(counts, 3)}, so {outcome(problem, near.votes)}.{truth}",
            rf"d_{{({k})}} = {tex(near.distances[-1], 3)} \qquad \text{{share}} = {share} ="
            rf" {tex_percent(near.votes[0][1], 0)}",
        )


class Stored(KnnStep):
    __slots__ = ()
    line = 0
    action = "Start"

    def _explain_own(self) -> Explanation:
        problem = self.setup.problem
        rows, columns = len(problem.train), len(problem.corpus.columns if problem.corpus else problem.features)
        sentence = (
            f"Nothing is fitted: the model is the {problem.data.noun.count(rows)} used for training, as they are."
        )
        return Explanation(sentence, rf"X \in \mathbb{{R}}^{{{tex(rows)} \times {tex(columns)}}}")


class Voted(KnnStep):
    __slots__ = ()
    line = 2
    action = "Next query"

    def _explain_own(self) -> Explanation:
        problem, at = self.setup.problem, self.answered - 1
        truth = problem.spell_answer(problem.test.y[at])
        verdict = (
            " That is right."
            if problem.classes and problem.test.y[at] == self.setup.answers[at]
            else f" In truth it is {truth}."
        )
        return self._explain_vote(problem.data.row_name(problem.test.rows[at]), verdict)


class Scored(KnnStep):
    __slots__ = ()
    line = 3
    action = "Score"

    def _explain_own(self) -> Explanation:
        problem = self.setup.problem
        rows = (
            f"the {self.answered:,} test {problem.data.noun.many}"
            if self.answered
            else "each training row, itself included,"
        )
        return Explanation(
            f"With k = {self.setup.parameters.k}, the vote on {rows} scores as below.", final_score(problem, self)
        )


KNN = Method(
    id="knn",
    name="Nearest neighbours",
    summary="Lets the k most similar training rows vote.",
    task=Task.PREDICT,
    takes=Takes.DISTANCES,
    defaults=Knn(),
    pseudo_code=lambda _: (
        "Keep the training rows",
        "For each query:",
        "  Find the k nearest, and take their vote or their mean",
        "Score the answers",
    ),
    run=knn,
    sample="penguins",
    reads_text=True,
)
