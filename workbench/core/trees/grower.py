"""The one grower. It splits a whole level at a time, so the splits come breadth first."""

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.trees.level import Level, Regrouping
from workbench.core.trees.questions import Questions
from workbench.core.trees.rules import SLACK, Arrivals, Stop, Training, errors_of, sizes_of
from workbench.core.trees.search import Search
from workbench.core.trees.tree import LEAF, Edits, Nodes, TreeLog

MOST_TALLIES = 200_000_000  # nodes times classes


def grow(search: Search, progress: Progress, weights: Floats | None = None) -> TreeLog:
    """Split every node that the rules allow. Ties go to the leftmost column and the lowest threshold."""
    training, rows = search.training, len(search.y)
    at = Arrivals.at_root(rows, weights)  # the entries in open nodes, with each node's place in the level
    entries, ids = np.arange(rows), np.zeros(1, np.intp)  # those entries' numbers, and the nodes'
    tallies, asked, edited = [training.tally(at, 1)], list[Questions](), [np.empty((2, 0), np.intp)]
    stops, count = [_early_stops(training, tallies[0], 0)], 1
    level, regrouping = None if stops[0][0] else search.root(tallies[0], weights), None
    while level:
        depth, most = len(asked), training.rules.max_depth or np.inf
        progress.report(f"Splitting at depth {depth}", max(0, 1 - len(at) / rows, depth / most))
        ranking = search.rank(level, regrouping)
        stops[-1][ids - (count - len(stops[-1]))] = ranking.stops
        splitting = np.flatnonzero(ranking.stops == Stop.NONE)
        if not len(splitting):
            break
        splitting = splitting[np.argsort(ids[splitting])]
        asked.append(questions := search.questions(ranking, splitting, ranking.is_best.argmax(axis=0)[splitting]))
        first, asks, born = np.full(level.count, LEAF), np.zeros(level.count, np.intp), int(questions.arities.sum())
        first[splitting], asks[splitting] = np.cumsum(questions.arities) - questions.arities, np.arange(len(splitting))
        if (count + born) * tallies[0].shape[1] > MOST_TALLIES:
            raise Refusal(f"The tree would have over {count:,} nodes. Limit its depth, or ask for larger leaves.")
        edited.append(np.array([ids[splitting], count + first[splitting]]))
        sources, at = Nodes(first, asks, questions).step_down(training.x, at, None)
        tallies.append(training.tally(at, born))
        stops.append(_early_stops(training, tallies[-1], depth + 1))

        parents, children = np.repeat(splitting, questions.arities), np.flatnonzero(stops[-1] == Stop.NONE)
        branches = np.arange(born) - first[parents]
        children = children[np.lexsort((parents[children], branches[children]))]
        ids, count = count + children, count + born
        if not len(children):
            break
        level, regrouping, at, entries = _next_level(
            search, level, at, entries[sources], tallies[-1], children, branches
        )
    nodes, firsts = np.concatenate(edited, axis=1)
    return TreeLog(
        Edits(nodes, firsts, np.arange(len(nodes))), Questions.joined(asked), np.concatenate(tallies),
        np.concatenate(stops), np.full((2, count), [[LEAF], [0]]), bool(training.classes), training.rules,
    )  # fmt: skip


def _early_stops(training: Training, tallies: Floats, depth: int) -> Ints:
    rules, sizes = training.rules, sizes_of(tallies, bool(training.classes))
    is_pure = errors_of(tallies, bool(training.classes)) <= SLACK * rules.is_c45
    return np.select(
        [sizes == 0, is_pure, np.full(len(sizes), depth == rules.max_depth), sizes < rules.fewest_to_split - SLACK],
        [Stop.EMPTY, Stop.PURE, Stop.DEPTH, Stop.FEW_ROWS],
    )


def _next_level(
    search: Search, level: Level, at: Arrivals, entries: Ints, tallies: Floats, children: Ints, branches: Ints
) -> tuple[Level, Regrouping, Arrivals, Ints]:
    """From the arrivals at all children, each with the entry that it comes from, and the children that are open."""
    rows, weights, y, copies = level.rows, level.weights, search.y, None
    if at.weights is not None and (weights is None or not np.array_equal(weights[entries], at.weights)):
        copies, entries = np.bincount(entries, minlength=len(level.places)), np.arange(len(at))
        rows, weights = at.rows, at.weights
    if rows is not None:
        y = y.take(rows)
    places, sides = np.full(len(tallies), len(children)), np.full(len(tallies), branches.max() + 1)
    places[children], sides[children] = np.arange(len(children)), branches[children]
    place_of, side_of = (
        np.full(len(y), len(children)),
        np.full(len(y), branches.max() + 1, np.min_scalar_type(sides.max() + 1)),
    )
    place_of[entries], side_of[entries] = (placed := places.take(at.nodes)), sides.take(at.nodes)
    going = np.flatnonzero(placed < len(children))
    following = Level(search.training, tallies[children], rows, weights, place_of, y)
    return (
        following,
        Regrouping(copies, side_of),
        Arrivals(at.rows, placed, at.weights).picked(going),
        entries.take(going),
    )
