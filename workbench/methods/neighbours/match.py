"""Predicting each test image by its best match among all the training images."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.errors import Refusal
from workbench.core.match_index import MatchIndex
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task
from workbench.core.offers import Matches
from workbench.core.parameters import Parameters, Setting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.wording import Noun, percent, tex

SCORE_NAMES = {"cosine": "cosine", "dot": "dot product", "euclidean": "distance"}
MISTAKES = Noun("mistake", "mistakes")


class Match(Parameters):
    similarity: Annotated[
        str,
        Setting(
            "Similarity",
            "How two images are compared. The dot product sums the products of their pixels;"
            " the cosine divides that by both images' lengths.",
            choices={"cosine": "Cosine", "dot": "Dot product", "euclidean": "Euclidean distance"},
        ),
    ] = "cosine"


def match(problem: Problem, parameters: Match, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    train, test = problem.train, problem.test
    if not len(test):
        raise Refusal("Matching needs test images. Hold some out, or use the data's own test set.")
    progress.report("Indexing the training images")
    index = MatchIndex(train.x, parameters.similarity, progress)
    setup = Setup(problem, index, parameters.similarity, np.empty(len(test), np.intp))
    errors = 0
    for block, partners in index.best_of_each(test.x, progress):
        progress.report("Matching", block.stop / len(test))
        setup.partners[block] = partners
        for query, wrong in enumerate((train.y[partners] != test.y[block]).tolist(), block.start):
            errors += wrong
            yield Matched(setup, query, errors)
    yield Counted(setup, len(test) - 1, errors)


@dataclass(frozen=True, eq=False)
class Setup:
    problem: Problem
    index: MatchIndex
    similarity: str
    partners: Ints  # filled as the run goes; a step reads only up to its own query


@dataclass(frozen=True, eq=False, slots=True)
class MatchStep(Matches):
    setup: Setup
    query: int
    errors: int

    @property
    def score_name(self) -> str:
        return SCORE_NAMES[self.setup.similarity]

    def partners(self) -> Ints:
        return self.setup.partners[: self.query + 1]

    def test_predictions(self) -> Ints:
        return self.setup.problem.train.y[self.partners()]

    def best_matches(self, count: int) -> tuple[Ints, Floats]:
        query = self.setup.problem.test.x[self.query : self.query + 1]
        rows, scores = self.setup.index.search(query, count, Progress())
        return rows[0], scores[0]

    def report(self) -> Report:
        return Report()


class Matched(MatchStep):
    __slots__ = ()
    line = 1
    action = "Match next"

    def explain(self) -> Explanation:
        problem, partner = self.setup.problem, self.setup.partners[self.query]
        truth, found = problem.classes[problem.test.y[self.query]], problem.classes[problem.train.y[partner]]
        noun = problem.data.noun
        sentence = (
            f"Test {noun.one} {self.query + 1:,} is labelled {truth}. Its best match among {len(problem.train):,} is"
            f" labelled {found}: {'right' if truth == found else 'wrong'}. {MISTAKES.count(self.errors)} so far."
        )
        return Explanation(sentence, self._formula(problem.test.x[self.query], problem.train.x[partner]))

    def _formula(self, query: Floats, partner: Floats) -> str:
        q, x = query.astype(np.float64), partner.astype(np.float64)
        dot = float(q @ x)
        if self.setup.similarity == "dot":
            return rf"q \cdot x = \sum_{{p=1}}^{{{len(q)}}} q_p \, x_p = {tex(dot)}"
        if self.setup.similarity == "euclidean":
            squares = float((q - x) @ (q - x))
            return rf"\| q - x \| = \sqrt{{\sum_p (q_p - x_p)^2}} = \sqrt{{{tex(squares)}}} = {tex(squares**0.5)}"
        lengths = float(np.linalg.norm(q)), float(np.linalg.norm(x))
        if not all(lengths):
            return r"\cos(q, x) = 0 \quad \text{for a blank image}"
        worked = rf"\frac{{{tex(dot)}}}{{{tex(lengths[0])} \cdot {tex(lengths[1])}}}"
        return (
            rf"\cos(q, x) = \frac{{q \cdot x}}{{\| q \| \, \| x \|}} = {worked} = {tex(dot / lengths[0] / lengths[1])}"
        )


class Counted(MatchStep):
    __slots__ = ()
    line = 2
    action = "Count mistakes"

    def explain(self) -> Explanation:
        rows, noun = self.query + 1, self.setup.problem.data.noun
        share = percent(1 - self.errors / rows, 2).replace("%", r"\%")
        return Explanation(
            f"{self.errors:,} of the {rows:,} test {noun.many} took a wrong label from their best match.",
            rf"\text{{test accuracy}} = \frac{{{tex(rows)} - {tex(self.errors)}}}{{{tex(rows)}}} = {share}",
        )


MATCH = Method(
    id="match",
    name="Image matching",
    summary="Labels an image like the training image most like it.",
    task=Task.CLASSIFY,
    takes=Takes.IMAGES,
    defaults=Match(),
    pseudo_code=lambda _: (
        "For each test image:",
        "  Score every training image, and take the label of the best",
        "Count the mistakes",
    ),
    run=match,
    sample="mnist",
)
