"""Predicting each test image by its best match among all the training images."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, blocks, squared_norms
from workbench.core.errors import Refusal
from workbench.core.match_index import MatchIndex
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task
from workbench.core.offers.neighbours import Matches
from workbench.core.parameters import Parameters, Setting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.sketches import shifted
from workbench.core.wording import MISTAKES, tex
from workbench.methods.scoring import final_score

SCORE_NAMES = {"cosine": "cosine", "dot": "dot product", "euclidean": "distance"}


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
    shift: Annotated[
        int,
        Setting(
            "Allowed shift",
            "Also try the test image moved by up to so many pixels each way.",
            limits=(0, 4),
            slider=4,
            sweep=(0, 1),
        ),
    ] = 0


def whole_images(problem: Problem, who: str) -> tuple[int, ...]:
    """Their height and width."""
    if problem.data.images is None or not problem.is_of_whole_images or (problem.units.T != (0, 1)).any():
        raise Refusal(f"{who} needs whole images. Use all the pixels, with no scaling.")
    return problem.data.images.shape[1:]


def check_test_images(problem: Problem, who: str) -> None:
    if not len(problem.test):
        raise Refusal(f"{who} needs test images. Hold some out, or use the data’s own test set.")


def match(problem: Problem, parameters: Match, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    train, test = problem.train, problem.test
    check_test_images(problem, "Matching")
    progress.report("Indexing the training images")
    index = MatchIndex(train.x, parameters.similarity, progress)
    setup = Setup(problem, index, parameters.similarity, parameters.shift, np.empty(len(test), np.intp))
    errors = 0
    for block, partners in setup.best_of_each(test.x, progress):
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
    shift: int
    partners: Ints  # filled as the run goes; a step reads only up to its own query

    def variants(self, x: Array) -> Array:
        """Each query as it is, and then under every allowed shift, (queries, shifts, pixels)."""
        if not self.shift:
            return x[:, None]
        images, steps = (
            x.reshape(len(x), *whole_images(self.problem, "A shift")),
            sorted(range(-self.shift, self.shift + 1), key=abs),
        )
        return np.stack([shifted(images, across, down).reshape(x.shape) for down in steps for across in steps], axis=1)

    def merits(self, scores: Floats) -> Floats:
        return -scores if self.similarity == "euclidean" else scores

    def best_of_each(self, x: Array, progress: Progress) -> Iterator[tuple[slice, Ints]]:
        if not self.shift:
            yield from ((block, rows[:, 0]) for block, rows, _ in self.index.best_of_each(x, 1, progress))
            return
        for block in blocks(len(x), 128):
            found = self.index.best_of_each(self.variants(x[block]).reshape(-1, x.shape[1]), 1, progress)
            rows, scores = (
                np.concatenate(each).reshape(len(x[block]), -1) for each in list(zip(*found, strict=True))[1:]
            )
            yield block, rows[np.arange(len(rows)), self.merits(scores).argmax(axis=1)]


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

    @property
    def learned_from(self) -> Problem:
        return self.setup.problem

    def test_predictions(self) -> Ints:
        return self.setup.problem.train.y[self.partners()]

    def predict(self, x: Array) -> Array:
        best: Ints = np.concatenate([rows for _, rows in self.setup.best_of_each(x, Progress())])
        return self.setup.problem.train.y[best]

    def best_matches(self, count: int, x: Array | None = None) -> tuple[Ints, Floats]:
        query = self.setup.problem.test.x[self.query] if x is None else x
        found = self.setup.index.search(self.setup.variants(query[None])[0], count, Progress())
        rows, scores = found[0].ravel(), found[1].ravel()
        ranked = np.argsort(-self.setup.merits(scores), kind="stable")
        best = ranked[np.sort(np.unique(rows[ranked], return_index=True)[1])[:count]]
        return rows[best], scores[best]

    def scores(self, queries: Array, row: int) -> Floats:
        queries, x = queries.astype(np.float64), self.setup.problem.train.x[row].astype(np.float64)
        if self.setup.similarity == "euclidean":
            return np.sqrt(squared_norms(queries - x))
        lengths = np.sqrt(squared_norms(queries) * (x @ x)) if self.setup.similarity == "cosine" else 1
        return np.asarray(queries @ x / np.where(lengths, lengths, 1))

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
        variants = self.setup.variants(problem.test.x[self.query][None])[0]
        best = variants[self.setup.merits(self.scores(variants, partner)).argmax()]
        return Explanation(sentence, self._formula(best, problem.train.x[partner]))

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
        sentence = f"{self.errors:,} of the {rows:,} test {noun.many} took a wrong label from their best match."
        return Explanation(sentence, final_score(self.setup.problem, self))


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
