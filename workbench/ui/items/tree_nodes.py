"""What a tree's picture shows of each node, and how one node is drawn."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.offers.trees import Growing
from workbench.core.problem import Problem
from workbench.core.trees.tree import Tree
from workbench.core.trees.wording import Phrasing, answer, counted, mix, phrasing, weight
from workbench.ui.geometry.tree_layout import TreeLayout
from workbench.ui.items.markers import look_colour
from workbench.ui.painting import NO_PEN, draw_rects, draw_text, pen, text_width
from workbench.ui.theme import SERIES, colour, theme
from workbench.workspace.lens import Probe
from workbench.workspace.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Growth:
    """Arrays are by node of `tree`, which may hold more than the step's own."""

    problem: Problem
    step: Growing
    index: int
    tree: Tree
    layout: TreeLayout
    looks: Ints
    is_shown: Mask
    is_leaf: Mask  # at this step; a folded node is not
    is_pruned: Mask  # by this step
    is_lit: Mask | None  # whether a selected or typed row passes through
    focus: int | None
    chosen: int | None

    @property
    def words(self) -> Phrasing:
        return phrasing(self.tree, self.problem)

    def opacity(self, node: int) -> float:
        return 0.22 if self.is_pruned[node] else 1.0 if self.is_lit is None or self.is_lit[node] else 0.3

    def is_folded(self, node: int) -> bool:
        return bool(self.tree.is_leaf[node] and not self.is_leaf[node] and not self.is_pruned[node])

    def tip(self, node: int) -> str:
        tree, problem = self.tree, self.problem
        lines = [counted(tree.sizes[node], problem.data.noun), *mix(tree.tallies[node], problem)]
        if node and not self.words.is_yes_or_no(asked := tree.asks[parent := tree.parents[node]]):
            lines.insert(
                0, f"{self.words.feature(asked).name} {self.words.condition(asked, node - tree.first[parent], 20)}"
            )
        if self.is_pruned[node]:
            return "\n".join(["Pruned in this step", *lines])
        if self.is_leaf[node]:
            why = f"A leaf because {self.step.why_leaf(tree.ids[node])}"
            return "\n".join([f"Predicts {answer(tree, node, problem)}", *lines, why])
        return "\n".join([self.words.whole(tree.asks[node], 40), *lines, "Double-click to fold or unfold"])


def choose_node(workspace: Workspace, problem: Problem, step: int, tree: Tree, node: int | None) -> None:
    """Its rows are selected, and it becomes the one that is questioned."""
    parts = (problem.train, problem.test) if node is not None else ()
    rows = [part.rows[tree.reaching(node or 0, part.x).rows] for part in parts]
    workspace.select_rows(problem.data, np.concatenate([np.empty(0, np.intp), *rows]))
    workspace.look(probe=None if node is None else Probe(step, int(tree.ids[node])))


def draw_mixes(painter: QPainter, growth: Growth, nodes: Ints, boxes: Floats) -> None:
    """Each box becomes a bar divided by the node's classes, or in the colour of its mean."""
    pieces, looks = boxes, growth.looks[nodes]
    if growth.tree.has_classes:
        widths = growth.tree.tallies[nodes] / growth.tree.sizes[nodes, None].clip(1e-300) * boxes[:, 2:3]
        lefts, (bar, number) = boxes[:, :1] + np.cumsum(widths, axis=1) - widths, np.nonzero(widths)
        pieces, looks = (
            np.column_stack([lefts[bar, number], boxes[bar, 1], widths[bar, number], boxes[bar, 3]]),
            number % SERIES,
        )
    painter.setPen(NO_PEN)
    for look in np.unique(looks).tolist():
        painter.setBrush(look_colour(look))
        draw_rects(painter, pieces[looks == look])


def draw_node(painter: QPainter, growth: Growth, node: int, box: QRectF, size: int, lines: int) -> None:
    is_leaf, look = growth.is_leaf[node], int(growth.looks[node])
    painter.setPen(pen(theme().faint, 1.5) if growth.is_folded(node) else NO_PEN)
    painter.setBrush(colour(theme().surface))
    for behind in (8, 4, 0) if growth.is_folded(node) else (0,):  # a folded node lies on a pile
        painter.drawRoundedRect(box.adjusted(behind, behind, -behind, behind), 7, 7)
    painter.setOpacity(growth.opacity(node))
    style = Qt.PenStyle.SolidLine if growth.tree.sizes[node] else Qt.PenStyle.DotLine
    painter.setPen(pen(look_colour(look) if is_leaf else theme().faint, 1.5, style))
    painter.setBrush(look_colour(look, 0.17) if is_leaf else colour(theme().control))
    painter.drawRoundedRect(box, 7, 7)
    texts = _texts(growth, node, box.width() - 4, size, lines)
    line = min(1.4 * size, (box.height() - 14) / len(texts))
    top = box.top() + (box.height() - 9 - line * len(texts)) / 2
    for at, (text, ink, bold) in enumerate(texts):
        draw_text(painter, QRectF(box.left() + 2, top + at * line, box.width() - 4, line), text, ink, size, bold)
    draw_mixes(painter, growth, np.array([node]), np.array([[box.left() + 5, box.bottom() - 8, box.width() - 10, 5]]))
    painter.setOpacity(1)


def _texts(growth: Growth, node: int, width: float, size: int, lines: int) -> list[tuple[str, str, bool]]:
    """As many lines as there is room for, each with its ink and whether it is bold."""
    tree, problem, ink = growth.tree, growth.problem, theme()
    if growth.is_leaf[node]:
        return [
            (answer(tree, node, problem), ink.text, True),
            ("n = " * (not tree.has_classes) + weight(tree.sizes[node]), ink.text, False),
        ][:lines]
    count = counted(tree.sizes[node], problem.data.noun)
    rows = count if text_width(count, size) <= width else weight(tree.sizes[node]), ink.muted, False
    words, asked = growth.words, tree.asks[node]
    (name, condition), whole = words.asking(asked), words.whole(asked)
    # Cut in the middle, a list of categories would read as one that does not exist.
    for most, letters in ((3, 30), (3, 14), (2, 14), (2, 10), (2, 7)):
        if text_width(condition, size - 2, True) > width:
            condition = words.condition(asked, 0, most, letters)
    if lines == 1 or not condition or (lines == 2 and text_width(whole, size, True) <= width):
        return [(whole, ink.text, True), rows][:lines]
    return [(name, ink.text, False), (condition, ink.text, True), rows][:lines]
