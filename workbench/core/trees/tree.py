"""Nodes that pass rows down, a whole tree of them, and the log from which a tree at any step is built."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, Mask, stretches
from workbench.core.trees.impurity import TINY
from workbench.core.trees.questions import GAP, Questions
from workbench.core.trees.rules import SLACK, Arrivals, Rules, errors_of, sizes_of

LEAF = -1


@dataclass(frozen=True, eq=False)
class Nodes:
    """Arrays are by node. A node's children are neighbours, in the order of its branches."""

    first: Ints  # child, or LEAF
    asks: Ints  # its question, unless it is a leaf
    questions: Questions

    def arities(self, nodes: Ints) -> Ints:
        return self.questions.arities.take(self.asks.take(nodes))

    def children(self, nodes: Ints) -> Ints:
        """Of nodes that are not leaves, one family after another."""
        return stretches(self.first.take(nodes), self.arities(nodes))

    def step_down(self, x: Array, at: Arrivals, sizes: Floats | None) -> tuple[Ints, Arrivals]:
        """The arrivals one level lower, in order, each with the place of the one that it comes from.

        A row with a gap goes down every branch, in proportion to the children's sizes. Without those, in
        proportion to the other rows that go there.
        """
        sources = np.flatnonzero(self.first.take(at.nodes) != LEAF)
        at = at if len(sources) == len(at) else at.picked(sources)
        asked = self.asks.take(at.nodes)
        branches = self.questions.branches(asked, x[at.rows, self.questions.features.take(asked)])
        below = Arrivals(at.rows, self.first.take(at.nodes) + branches, at.weights)
        if branches.min(initial=0) >= 0:
            return sources, below
        known, gaps = np.flatnonzero(branches >= 0), np.flatnonzero(branches == GAP)
        if not len(gaps):
            return sources[known], below.picked(known)
        weights, arities, children = at.amounts, self.arities(at.nodes[gaps]), self.children(at.nodes[gaps])
        if sizes is None:
            sizes = np.bincount(below.nodes[known], weights[known], children.max() + 1).astype(np.float64)
        shares = sizes[children] + TINY
        shares /= np.repeat(np.add.reduceat(shares, np.cumsum(arities) - arities), arities)
        is_taken = shares > SLACK
        copied, children, shares = np.repeat(gaps, arities)[is_taken], children[is_taken], shares[is_taken]
        places = np.append(known, copied)
        order = np.argsort(places, kind="stable")
        nodes, weights = np.append(below.nodes[known], children), np.append(weights[known], weights[copied] * shares)
        return sources[places[order]], Arrivals(at.rows[places], nodes, weights).picked(order)

    def descend(self, x: Array, at: Arrivals, sizes: Floats | None) -> Iterator[tuple[Arrivals, Mask]]:
        """Level by level: the arrivals, and which of them go no further."""
        while len(at):
            sources, below = self.step_down(x, at, sizes)
            ends = np.ones(len(at), bool)
            ends[sources] = False
            yield at, ends
            at = below

    def levels(self, roots: Ints) -> Iterator[Ints]:
        while len(roots):
            yield roots
            roots = self.children(roots[self.first.take(roots) != LEAF])

    def copied_from(self, roots: Ints) -> tuple[Ints, Ints, Ints]:
        """The nodes below some roots, level by level; each one's first child among those; and its depth."""
        levels = list(self.levels(roots))
        nodes = np.concatenate(levels)
        is_inner = self.first[nodes] != LEAF
        arities = np.zeros(len(nodes), np.intp)
        arities[is_inner] = self.arities(nodes[is_inner])
        first = np.where(is_inner, len(roots) + np.cumsum(arities) - arities, LEAF)
        return nodes, first, np.repeat(np.arange(len(levels)), list(map(len, levels)))


@dataclass(frozen=True, eq=False)
class Tree(Nodes):
    """Node 0 is the root, and the others follow level by level from the left."""

    ids: Ints  # what each node is called in the log, and so at every step
    depths: Ints
    tallies: Floats  # of the training rows, as from `Training.tally`
    has_classes: bool
    rules: Rules

    @classmethod
    def of(cls, nodes: Nodes, ids: Ints | None, tallies: Floats, has_classes: bool, rules: Rules) -> "Tree":
        """From whatever hangs under node 0."""
        kept, first, depths = nodes.copied_from(np.zeros(1, np.intp))
        ids = kept if ids is None else ids[kept]
        return cls(first, nodes.asks[kept], nodes.questions, ids, depths, tallies[kept], has_classes, rules)

    def __len__(self) -> int:
        return len(self.first)

    def folded(self, ids: frozenset[int]) -> "Tree":
        nodes = Nodes(np.where(np.isin(self.ids, list(ids)), LEAF, self.first), self.asks, self.questions)
        return Tree.of(nodes, self.ids, self.tallies, self.has_classes, self.rules)

    def node_of(self, id: int | None) -> int | None:
        found = np.flatnonzero(self.ids == id)
        return int(found[0]) if len(found) else None

    @cached_property
    def is_leaf(self) -> Mask:
        is_leaf: Mask = self.first == LEAF
        return is_leaf

    @property
    def leaves(self) -> int:
        return int(self.is_leaf.sum())

    @cached_property
    def parents(self) -> Ints:
        """The root is its own."""
        inner = np.flatnonzero(~self.is_leaf)
        return np.append(0, np.repeat(inner, self.arities(inner)))

    @cached_property
    def sizes(self) -> Floats:
        return sizes_of(self.tallies, self.has_classes)

    @cached_property
    def errors(self) -> Floats:
        return errors_of(self.tallies, self.has_classes)

    @cached_property
    def shares(self) -> Floats:
        """Of the classes. A node that no training row reached has its parent's."""
        speaking = np.arange(len(self))
        while (is_empty := self.sizes[speaking] == 0).any():
            speaking[is_empty] = self.parents[speaking[is_empty]]
        shares: Floats = self.tallies[speaking] / self.sizes[speaking, None]
        return shares

    @cached_property
    def answers(self) -> Array:
        """Each node's mean, or its most common class: of equally common ones, the first."""
        return _likeliest(self.shares) if self.has_classes else self.tallies[:, 1]

    def visits(self, x: Array) -> Iterator[tuple[Arrivals, Mask]]:
        return self.descend(x, Arrivals.at_root(len(x)), self.sizes)

    def predict(self, x: Array) -> Array:
        """A row that ends in several leaves takes the likeliest class of their mix."""
        predicted, fractions = np.zeros(len(x), self.answers.dtype), []
        for at, ends in self.visits(x):
            ended = at.picked(np.flatnonzero(ends))
            predicted[ended.rows] = self.answers.take(ended.nodes)
            if ended.weights is not None:
                fractions.append(ended.picked(np.flatnonzero(ended.weights < 1)))
        if fractions:
            rows, places = np.unique(np.concatenate([each.rows for each in fractions]), return_inverse=True)
            mixes = np.zeros((len(rows), self.tallies.shape[1]))
            np.add.at(mixes, places, np.concatenate([self.shares[e.nodes] * e.amounts[:, None] for e in fractions]))
            predicted[rows] = _likeliest(mixes)
        return predicted

    def path(self, node: int) -> list[int]:
        """From the root to the node."""
        nodes = [node]
        while nodes[-1]:
            nodes.append(int(self.parents[nodes[-1]]))
        return nodes[::-1]

    def reaching(self, node: int, x: Array) -> Arrivals:
        at = Arrivals.at_root(len(x))
        for below in self.path(node)[1:]:
            at = self.step_down(x, at, self.sizes)[1]
            at = at.picked(np.flatnonzero(at.nodes == below))
        return at

    def sums_below(self, amounts: Floats) -> Floats:
        """For each node, the amounts of all the leaves under it."""
        sums, starts = np.where(self.is_leaf, amounts, 0.0), np.searchsorted(self.depths, range(self.depths[-1] + 2))
        for start, stop in zip(starts[-2:0:-1].tolist(), starts[:1:-1].tolist(), strict=True):
            np.add.at(sums, self.parents[start:stop], sums[start:stop])
        return sums


def _likeliest(shares: Floats) -> Ints:
    classes: Ints = (shares >= shares.max(axis=1, keepdims=True) - 1e-12).argmax(axis=1)
    return classes


@dataclass(frozen=True, eq=False)
class Edits:
    """Each gives a node new children and a question, or with LEAF takes its children away."""

    nodes: Ints
    first: Ints
    asks: Ints


@dataclass(frozen=True, eq=False)
class TreeLog:
    """Every node that the tree has at any step, and the edits that grow and prune it. Split i asks question i."""

    edits: Edits
    questions: Questions
    tallies: Floats
    stops: Ints
    born: Ints  # (2, nodes): the first child and question that each has before any edit. Only copies have one
    has_classes: bool
    rules: Rules
    _recent: list[tuple[int, Tree]] = field(default_factory=list, init=False)

    def __len__(self) -> int:
        return len(self.edits.nodes)

    def nodes_after(self, edits: int) -> Nodes:
        last = np.full(len(self.tallies), -1)
        np.maximum.at(last, self.edits.nodes[:edits], np.arange(edits))
        first, asks, edited = *self.born.copy(), np.flatnonzero(last >= 0)
        first[edited], asks[edited] = self.edits.first[last[edited]], self.edits.asks[last[edited]]
        return Nodes(first, asks, self.questions)

    def after(self, edits: int) -> Tree:
        recent = dict(self._recent)
        tree = recent.pop(edits, None) or Tree.of(
            self.nodes_after(edits), None, self.tallies, self.has_classes, self.rules
        )
        self._recent[:] = [(edits, tree), *recent.items()][:4]
        return tree

    def extended(self, edits: Edits, tallies: Floats, stops: Ints, born: Ints) -> "TreeLog":
        """The other arrays are for all nodes, old and new."""
        own = self.edits
        joined = Edits(
            np.append(own.nodes, edits.nodes), np.append(own.first, edits.first), np.append(own.asks, edits.asks)
        )
        return TreeLog(joined, self.questions, tallies, stops, born, self.has_classes, self.rules)
