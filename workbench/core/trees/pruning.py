"""Cutting a grown tree back: by a validation part, by the impurity that a split removes, or by cost and complexity."""

import heapq
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.progress import Progress
from workbench.core.trees.tree import LEAF, Edits, Tree, TreeLog


@dataclass(frozen=True, eq=False)
class Pruned:
    """The log with its pruning, and for each of those edits what was compared."""

    log: TreeLog
    as_leaf: Floats
    as_it_was: Floats
    as_branch: Floats  # where the largest branch could have taken the node's place

    @classmethod
    def cutting(cls, log: TreeLog, nodes: Ints, as_leaf: Floats, as_it_was: Floats) -> "Pruned":
        edits = Edits(nodes, np.full(len(nodes), LEAF), np.zeros_like(nodes))
        return cls(
            log.extended(edits, log.tallies, log.stops, log.born), as_leaf, as_it_was, np.full(len(nodes), np.nan)
        )


def errors_on(tree: Tree, x: Array, y: Array) -> tuple[Floats, Floats]:
    """By node: what it would get wrong of these rows as a leaf, and what it gets wrong of those that end at it."""
    errors = np.zeros((2, len(tree)))
    for at, ends in tree.visits(x):
        answers, truth = tree.answers.take(at.nodes), y.take(at.rows)
        wrong = (answers != truth if tree.has_classes else (answers - truth) ** 2) * at.amounts
        np.add.at(errors[0], at.nodes, wrong)
        np.add.at(errors[1], at.nodes[ends], wrong[ends])
    return errors[0], errors[1]


def _upwards(log: TreeLog, as_leaf: Floats, own: Floats, least_saving: float | None) -> Pruned:
    """From the deepest level up, make a leaf of each node whose subtree costs no less.

    With a least saving, of each node that has only leaves under it and saves less than that.
    """
    tree, cuts = log.after(len(log)), [np.empty((3, 0))]
    costs, is_leaf = np.where(tree.is_leaf, as_leaf, own), tree.is_leaf.copy()
    for nodes in reversed(list(tree.levels(np.zeros(1, np.intp)))):
        if not len(nodes := nodes[~is_leaf[nodes]]):
            continue
        children, starts = tree.children(nodes), np.cumsum(tree.arities(nodes)) - tree.arities(nodes)
        costs[nodes] += np.add.reduceat(costs[children], starts)
        is_cut = as_leaf[nodes] <= costs[nodes] * (1 + 1e-12)
        if least_saving is not None:
            is_cut = np.logical_and.reduceat(is_leaf[children], starts) & (as_leaf[nodes] - costs[nodes] < least_saving)
        nodes = nodes[is_cut]
        cuts.append(np.array([tree.ids[nodes], as_leaf[nodes], costs[nodes]]))
        costs[nodes], is_leaf[nodes] = as_leaf[nodes], True
    ids, leaves, subtrees = np.concatenate(cuts, axis=1)
    return Pruned.cutting(log, ids.astype(np.intp), leaves, subtrees)


def by_reduced_error(log: TreeLog, x: Array, y: Array) -> Pruned:
    return _upwards(log, *errors_on(log.after(len(log)), x, y), None)


def _risks(tree: Tree) -> Floats:
    """Each node's impurity, weighted by its share of the rows."""
    return tree.rules.impurity.of(tree.tallies) * tree.sizes / float(tree.sizes[0])


def by_least_decrease(log: TreeLog, least: float) -> Pruned:
    risks = _risks(log.after(len(log)))
    return _upwards(log, risks, np.zeros(len(risks)), least)


@dataclass(frozen=True, eq=False)
class WeakestLinks:
    """The cuts that take a tree down to its root, weakest first."""

    nodes: Ints
    alphas: Floats  # the risk that each adds for every leaf that it saves; they never fall
    as_leaf: Floats
    as_it_was: Floats
    extra_errors: Floats  # on other rows

    @classmethod
    def of(cls, tree: Tree, errors: Floats, progress: Progress, most: float = np.inf) -> "WeakestLinks":
        """A cut only strengthens the links above it, so a link is brought up to date when its turn seems to come."""
        risks, parents, inner = _risks(tree), tree.parents.tolist(), np.flatnonzero(~tree.is_leaf).tolist()
        savings = (risks - tree.sums_below(risks)).tolist()
        extra_leaves = (tree.sums_below(np.ones(len(tree))) - 1).tolist()
        extra_errors = (errors - tree.sums_below(errors)).tolist()
        queue, cuts, alpha = sorted((savings[node] / extra_leaves[node], node) for node in inner), [], 0.0
        while queue and queue[0][0] <= most:
            progress.check()
            strength, node = heapq.heappop(queue)
            above = [node]
            while above[-1]:
                above.append(parents[above[-1]])
            if not all(extra_leaves[each] for each in above):
                continue
            if (now := savings[node] / extra_leaves[node]) > strength:
                heapq.heappush(queue, (now, node))
                continue
            saving, leaves, wrong, alpha = savings[node], extra_leaves[node], extra_errors[node], max(alpha, now)
            cuts.append((node, alpha, risks[node], risks[node] - saving, wrong))
            for each in above:
                savings[each] -= saving
                extra_leaves[each] -= leaves
                extra_errors[each] -= wrong
        nodes, *measures = np.reshape(cuts, (-1, 5)).T
        return cls(nodes.astype(np.intp), *measures)

    def errors_at(self, alphas: Floats) -> Floats:
        """Beyond those of the whole tree."""
        errors: Floats = np.append(0, np.cumsum(self.extra_errors))[np.searchsorted(self.alphas, alphas, "right")]
        return errors

    def up_to(self, alpha: float, log: TreeLog) -> Pruned:
        used = self.alphas <= alpha
        return Pruned.cutting(log, log.after(len(log)).ids[self.nodes[used]], self.as_leaf[used], self.as_it_was[used])
