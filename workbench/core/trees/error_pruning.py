"""C4.5's pruning, by a pessimistic estimate of each leaf's errors."""

from collections.abc import Iterator
from itertools import islice
from statistics import NormalDist

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask, numbered_from_zero
from workbench.core.progress import Progress
from workbench.core.trees.found import first_best
from workbench.core.trees.pruning import Pruned
from workbench.core.trees.rules import SLACK, Arrivals, Stop, Training, errors_of
from workbench.core.trees.tree import LEAF, Edits, Nodes, TreeLog

LENIENCE = 0.1  # errors by which the smaller tree may be worse


def estimated_errors(tallies: Floats, confidence: float) -> Floats:
    """The upper end of a confidence interval for each leaf's errors: exact for none, else by the normal curve."""
    sizes, wrong, z = tallies.sum(axis=1).clip(1e-300), errors_of(tallies, True), NormalDist().inv_cdf(1 - confidence)

    def by_the_curve(errors: Floats) -> Floats:
        spread = np.sqrt(((errors + 0.5) * (1 - (errors + 0.5) / sizes) + z * z / 4).clip(0))
        bound = (errors + 0.5 + z * z / 2 + z * spread) * sizes / (sizes + z * z)
        return np.asarray(np.where(errors + 0.5 >= sizes, np.maximum(sizes, errors), bound))

    for_none = sizes * (1 - confidence ** (1 / sizes))
    between = for_none + wrong * (by_the_curve(np.ones(len(sizes))) - for_none)
    return np.where(sizes < SLACK, 0, np.where(wrong < 1, between, by_the_curve(wrong)))


def by_estimated_error(log: TreeLog, training: Training, confidence: float, raises: bool, progress: Progress) -> Pruned:
    """First go the subtrees that mend no training error. Their estimates are given as NaN."""
    pruner = _Pruner(log, training, confidence, raises, progress)
    pruner.collapse(log)
    # A raised subtree is pruned again before the level above it. The stack stands in for recursion.
    passes = [pruner.prune(Arrivals.at_root(len(training.y)))]
    while passes:
        if (raised := next(passes[-1], None)) is None:
            passes.pop()
        else:
            passes.append(pruner.prune(raised))
    nodes, first, asks, *compared = np.concatenate(pruner.edits, axis=1)
    edits = Edits(nodes.astype(np.intp), first.astype(np.intp), asks.astype(np.intp))
    return Pruned(log.extended(edits, pruner.tallies, pruner.stops, np.concatenate(pruner.born, axis=1)), *compared)


class _Pruner:
    """The nodes of one depth do not affect each other, so they are judged together."""

    def __init__(self, log: TreeLog, training: Training, confidence: float, raises: bool, progress: Progress) -> None:
        self._training, self._confidence, self._raises, self._progress = training, confidence, raises, progress
        self._nodes, self.tallies, self.stops = log.nodes_after(len(log)), log.tallies, log.stops
        self._estimates = estimated_errors(log.tallies, confidence)  # for each subtree as it stands
        self.edits, self.born = [np.empty((6, 0))], [log.born]

    def _edit(self, nodes: Ints, first: Ints | int, asks: Ints | int, *compared: Floats | float) -> None:
        self._nodes.first[nodes], self._nodes.asks[nodes] = first, asks
        self.edits.append(np.array(np.broadcast_arrays(nodes, first, asks, *compared), np.float64))

    def collapse(self, log: TreeLog) -> None:
        tree = log.after(len(log))
        is_useless, nodes = tree.sums_below(tree.errors) >= tree.errors - 1e-3, np.zeros(1, np.intp)
        while len(nodes := nodes[~tree.is_leaf[nodes]]):
            self._edit(tree.ids[nodes[is_useless[nodes]]], LEAF, 0, np.nan, np.nan, np.nan)
            nodes = tree.children(nodes[~is_useless[nodes]])

    def prune(self, start: Arrivals) -> Iterator[Arrivals]:
        """Yields the rows of any raised subtrees, and goes on when those have been pruned."""
        levels = [at.picked(np.flatnonzero(~ends)) for at, ends in self._nodes.descend(self._training.x, start, None)]
        while levels:
            self._progress.report("Pruning")
            if not len(at := levels.pop()):
                continue
            nodes, places = np.unique(at.nodes, return_inverse=True)
            children, arities = self._nodes.children(nodes), self._nodes.arities(nodes)
            starts, as_leaf = np.cumsum(arities) - arities, estimated_errors(self.tallies[nodes], self._confidence)
            as_it_was = self._estimates[nodes] = np.add.reduceat(self._estimates[children], starts)
            # Of equally large branches, the last.
            backwards = (
                self.tallies[children].sum(axis=1)[::-1],
                (len(children) - starts - arities)[::-1],
                arities[::-1],
            )
            largest = children[::-1][first_best(*backwards, np.full(len(nodes), SLACK))[1]][::-1]
            as_branch = self._under(largest, places, at, as_leaf) if self._raises else np.full(len(nodes), np.inf)
            is_cut = as_leaf <= np.minimum(as_it_was, as_branch) + LENIENCE + SLACK
            is_raised = ~is_cut & (as_branch <= as_it_was + LENIENCE + SLACK)
            compared = np.array([as_leaf, as_it_was, as_branch])
            self._edit(nodes[is_cut], LEAF, 0, *compared[:, is_cut])
            self._estimates[nodes[is_cut]] = as_leaf[is_cut]
            if is_raised.any():
                at = at.picked(np.flatnonzero(is_raised[places]))
                self._raise(nodes[is_raised], largest[is_raised], at, compared[:, is_raised])
                yield at

    def _under(self, largest: Ints, places: Ints, at: Arrivals, as_leaf: Floats) -> Floats:
        """The estimate for each node's rows, were they all sent down its largest branch."""
        has_tests: Mask = self._nodes.first[largest] != LEAF
        owners, estimates = np.zeros(len(self.tallies), np.intp), np.where(has_tests, 0, as_leaf)
        owners[largest] = np.arange(len(largest))
        start = Arrivals(at.rows, largest[places], at.weights).picked(np.flatnonzero(has_tests[places]))
        for nodes, tallies in self._recount(start):
            inner = nodes[self._nodes.first[nodes] != LEAF]
            owners[self._nodes.children(inner)] = np.repeat(owners[inner], self._nodes.arities(inner))
            is_leaf = self._nodes.first[nodes] == LEAF
            np.add.at(estimates, owners[nodes[is_leaf]], estimated_errors(tallies[is_leaf], self._confidence))
        return estimates

    def _recount(self, start: Arrivals) -> Iterator[tuple[Ints, Floats]]:
        """Level by level, the nodes that the rows reach, and their tallies."""
        for at, _ in self._nodes.descend(self._training.x, start, None):
            self._progress.check()
            low = at.nodes.min()
            places, count = numbered_from_zero(at.nodes - low)
            nodes = low + np.flatnonzero(np.bincount(at.nodes - low))
            yield nodes, self._training.tally(Arrivals(at.rows, places, at.weights), count)

    def _raise(self, nodes: Ints, largest: Ints, at: Arrivals, compared: Floats) -> None:
        """Earlier steps keep their tallies, so what hangs under each largest branch is copied and counted anew."""
        old, (copied, first, _) = self._nodes, self._nodes.copied_from(largest)
        first = np.where(first == LEAF, LEAF, first + len(self.tallies) - len(nodes))
        new, known = slice(len(nodes), None), len(self.tallies)
        self._nodes = Nodes(np.append(old.first, first[new]), np.append(old.asks, old.asks[copied[new]]), old.questions)
        self._edit(nodes, first[: len(nodes)], old.asks[largest], *compared)
        self.tallies = np.concatenate([self.tallies, np.zeros_like(self.tallies[copied[new]])])
        for reached, tallies in islice(self._recount(at), 1, None):
            self.tallies[reached] = tallies
        self.stops = np.append(self.stops, np.where(first[new] == LEAF, Stop.RAISED, Stop.NONE))
        self._estimates = np.append(self._estimates, estimated_errors(self.tallies[known:], self._confidence))
        self.born.append(np.array([first[new], old.asks[copied[new]]]))
