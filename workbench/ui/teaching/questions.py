"""The question that a step answers, with rivals for its answer."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.offers.clusters import Centres, Merges
from workbench.core.offers.neighbours import Neighbourly
from workbench.core.offers.trees import Splitting
from workbench.ui.items.question import LETTERS, Question
from workbench.ui.views.dots import plane_of
from workbench.workspace.moment import Moment
from workbench.workspace.quiz import Topic, topic_of

SPOTS, PAIRS = 4, 4
APART = 0.13  # of the picture, between two spots


def question_of(moment: Moment) -> Question | None:
    quiz = moment.lens.quiz
    topic = topic_of(moment.run, quiz.step) if quiz and 0 <= quiz.step - moment.index <= 1 else None
    if not quiz or not topic or quiz.step >= moment.known:
        return None
    answer = replace(moment, index=quiz.step)
    question = answer.of_step(("question", moment.lens.axes), lambda: _MAKERS[topic](answer))
    return replace(question, guess=quiz.guess, is_revealed=moment.index == quiz.step)


def _shuffled(moment: Moment, count: int) -> list[int]:
    order: list[int] = np.random.default_rng([moment.index, moment.run.recipe.seed, 5]).permutation(count).tolist()
    return order


def _centre(moment: Moment) -> Question:
    plane, step = plane_of(moment, ()), moment.offer(Centres)
    before = replace(moment, index=moment.index - 1).offer(Centres)
    starts, ends = plane.project(before.centres), plane.project(step.centres)
    at = int(np.hypot(*(ends - starts).T).argmax())
    low, high = np.reshape(plane.bounds, (2, 2)).T
    least, move = APART * float((high - low).max()), complex(*(ends[at] - starts[at]))
    spots = [ends[at]]
    for length, turn in ((times, turn) for times in (1, 1.8, 2.6) for turn in (1.6, -1.6, 3.14, 0.8, -0.8, 0)):
        way = length * max(abs(move), least) * np.exp(1j * (np.angle(move) + turn))
        spot = starts[at] + (way.real, way.imag * (plane.axes[1] is not None))
        is_clear = np.hypot(*(np.array([*spots, *starts]) - spot).T).min() > 0.9 * least
        if len(spots) < SPOTS and is_clear and (low <= spot).all() and (spot <= high).all():
            spots.append(spot)
    order = _shuffled(moment, len(spots))
    prompt = f"Where will centre {step.numbers[at] + 1} go? Choose a letter, or click in the picture."
    places = tuple(spots[each][None] for each in order)
    return Question(prompt, ("",) * len(spots), frozenset([order.index(0)]), places, starts[at])


def _merge(moment: Moment) -> Question:
    step, plane, problem = moment.offer(Merges), plane_of(moment, ()), moment.problem
    log, done = step.log, step.merged - 1
    middles: dict[int, Floats] = {n: plane.points[:, log.members(n)].mean(axis=1) for n in log.standing(done).tolist()}
    # The best rivals are those that do merge later; after them, any that look near.
    heights = {
        frozenset(pair): height for pair, height in zip(log.pairs[done:].tolist(), log.heights[done:], strict=True)
    }
    near = sorted(combinations(middles, 2), key=lambda pair: np.hypot(*(middles[pair[0]] - middles[pair[1]])))
    later = [pair for pair in heights if pair <= middles.keys()]
    pairs = list(dict.fromkeys([*later[:3], *map(frozenset, near)]))[:PAIRS]
    pairs = [pairs[at] for at in _shuffled(moment, len(pairs))]

    def height(pair: frozenset[int]) -> float:
        is_small = log.sizes[list(pair)].sum() <= 100
        return float(heights.get(pair, step.heights_between(np.array(list(pair)))[0, 1] if is_small else np.inf))

    def named(node: int) -> str:
        rows = log.members(node)
        if problem.data.row_names and len(rows) <= 2:
            return "/".join(map(problem.name, rows))
        return f"{problem.name(rows[0])} group" if problem.data.row_names else f"{len(rows):,}"

    more = "" if problem.data.row_names else f" {problem.data.noun.many}"
    options = tuple(" + ".join(map(named, sorted(pair))) + more for pair in pairs)
    return Question(
        "Which two clusters merge next?",
        options if len(set(options)) == len(options) else ("",) * len(options),
        frozenset(at for at, pair in enumerate(pairs) if np.isclose(height(pair), log.heights[done], 1e-12, 0)),
        tuple(np.array([middles[node] for node in pair]) for pair in pairs),
    )


def _split(moment: Moment) -> Question:
    step = moment.offer(Splitting)
    inquiry = step.inquire(step.tree.node_of(step.focus) or 0)
    ranked = inquiry.candidates.features.tolist()
    padded = dict.fromkeys([*ranked, *range(len(moment.problem.features))])  # few columns may have a test at all
    listed = sorted(list(padded)[: min(len(LETTERS), max(len(ranked), 3))])
    rows = moment.problem.data.noun.count(len(inquiry.at))
    return Question(
        f"Which column gives the best split of these {rows}?",
        tuple(moment.problem.features[feature].name for feature in listed),
        frozenset(
            at for at, feature in enumerate(listed) if feature in ranked and inquiry.is_best[ranked.index(feature)]
        ),
    )


def _vote(moment: Moment) -> Question:
    near, classes = moment.offer(Neighbourly).neighbourhood(), moment.problem.classes
    likely = dict.fromkeys([int(near.answer), *(kind for kind, _, _ in near.votes), *range(len(classes))])
    listed = sorted(list(likely)[: len(LETTERS)])
    prompt = f"How will the neighbours of the {moment.problem.data.noun.one} at the question mark vote?"
    return Question(prompt, tuple(classes[kind] for kind in listed), frozenset([listed.index(int(near.answer))]))


_MAKERS: dict[Topic, Callable[[Moment], Question]] = {
    "centre": _centre,
    "merge": _merge,
    "split": _split,
    "vote": _vote,
}
