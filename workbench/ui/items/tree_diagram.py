"""A decision tree as boxes and branches, with as much detail as the zoom has room for."""

from bisect import bisect
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath, QResizeEvent, QWheelEvent

from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.problem import Problem
from workbench.core.tree import Tree
from workbench.ui.controls import described
from workbench.ui.geometry.tree_layout import TreeLayout
from workbench.ui.items.plot import CLICK_SLOP
from workbench.ui.items.tree_camera import TreeCamera
from workbench.ui.painting import (
    ARROWS,
    LEFT,
    NO_BRUSH,
    NO_PEN,
    Drawing,
    draw_lines,
    draw_rects,
    draw_text,
    pen,
    text_width,
)
from workbench.ui.theme import SERIES, colour, series_colour, theme
from workbench.workspace.workspace import Workspace

GROW_SECONDS = 0.35
MOST_CURVED_BRANCHES = 250
NARROWEST_SUBTREE = 3  # pixels; a narrower one is drawn as a single stem
NARROWEST_LABELLED = 25
LEVEL_FOR_LINES = (24, 42, 60)  # the least height of a level that has room for one, two and three lines of text


@dataclass(frozen=True, eq=False)
class Growth:
    problem: Problem
    tree: Tree
    layout: TreeLayout
    splits: int
    newest: int | None
    reached: tuple[Ints, Ints]  # the finished tree's leaf for each training row and each test row
    selected: Mask | None  # by node: whether a selected row passes through


class TreeDiagram(Drawing):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        described(self, "Tree", "Drag to pan, scroll to zoom, click a node to select its rows")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(160, 100)
        self._workspace = workspace
        self.growth: Growth | None = None
        self.camera = TreeCamera(1, 1)
        self._grown = 1.0
        self._pressed_at = self._pointer = QPointF()

    def show_growth(self, growth: Growth) -> None:
        old, self.growth = self.growth, growth
        if not old or old.tree is not growth.tree:
            self.camera, self._grown = TreeCamera(growth.layout.width, int(growth.tree.depths[-1]) + 1), 1.0
            self.camera.resize(self.width(), self.height())
        elif old.splits != growth.splits:
            is_quick = self._workspace.player.playing and self._workspace.player.step_seconds() < GROW_SECONDS
            self._grown = 0.0 if growth.splits == old.splits + 1 and not is_quick else 1.0
        self.update()

    def animate(self, seconds: float) -> None:
        if self._grown < 1:
            self._grown = min(1.0, self._grown + seconds / GROW_SECONDS)
            self.update()

    def fit(self) -> None:
        self.camera.fit()
        self.update()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        self.camera.zoom_about(QRectF(self.rect()).center() if about is None else about, factor)
        self.update()

    @property
    def _lines(self) -> int:
        return bisect(LEVEL_FOR_LINES, self.camera.level)

    @property
    def _type_size(self) -> int:
        fitting_height = (0.75 * self.camera.level - 12) / (1.25 * max(1, self._lines))
        return int(np.clip(min(fitting_height, 10 + self.camera.leaf / 14), 10, 17))

    def boxes(self) -> Floats:
        """Left, top, width and height of every node grown so far."""
        assert self.growth
        camera, layout, count = self.camera, self.growth.layout, 2 * self.growth.splits + 1
        size, lines = self._type_size, self._lines
        height = lines * (1.17 * size + 1) + 10 + (lines > 2) * 3 if lines else 0.45 * camera.level
        room = layout.rooms[:count] * camera.leaf
        most = np.where(self.growth.tree.is_leaf(self.growth.splits), 7.0, 11.5) * size if lines else 3.2 * height
        widths = np.minimum(np.maximum(room - 4, 0.8 * room), most)
        x = camera.left + layout.middles[:count] * camera.leaf
        y = camera.top + (self.growth.tree.depths[:count] + 0.5) * camera.level
        if self._grown < 1:  # the two newest nodes slide out of their parent
            parent, left_to_go = self.growth.tree.parents[count - 1], (1 - self._grown) ** 2
            x[-2:] += (x[parent] - x[-2:]) * left_to_go
            y[-2:] += (y[parent] - y[-2:]) * left_to_go
        return np.column_stack([x - widths / 2, y - height / 2, widths, np.full(count, height)])

    def draw(self, painter: QPainter) -> None:
        if not (growth := self.growth):
            return
        boxes = self.boxes()
        left, top, width, height = boxes.T
        parents = growth.tree.parents[: len(boxes)]
        exists = growth.layout.spans[parents] * self.camera.leaf >= NARROWEST_SUBTREE
        self._draw_branches(painter, boxes, exists)
        in_view = exists & (left + width > 0) & (left < self.width()) & (top + height > 0) & (top < self.height())
        labelled = in_view & (width >= NARROWEST_LABELLED) & (self._lines > 0)
        small = np.flatnonzero(in_view & ~labelled & (width >= 3) & (height >= 2))
        self._draw_mixes(painter, small, boxes[small])
        is_leaf = growth.tree.is_leaf(growth.splits)
        for node in np.flatnonzero(labelled)[::-1].tolist():
            self._draw_node(painter, node, QRectF(*boxes[node]), is_leaf[node])
        if growth.splits and self.camera.level - height[0] < 18:
            draw_text(painter, QRectF(4, 0, 130, 18), "yes: left, no: right", theme().muted, 13, align=LEFT)
        if growth.newest is not None:
            painter.setPen(pen(theme().text, 2.5))
            painter.setBrush(NO_BRUSH)
            margin = 0 if labelled[growth.newest] else 4
            painter.drawRoundedRect(QRectF(*boxes[growth.newest]).adjusted(-margin, -margin, margin, margin), 7, 7)

    def _draw_branches(self, painter: QPainter, boxes: Floats, exists: Mask) -> None:
        assert self.growth
        tree, layout, camera = self.growth.tree, self.growth.layout, self.camera
        parents, x = tree.parents[: len(boxes)], boxes[:, 0] + boxes[:, 2] / 2
        ends = np.column_stack([x[parents], boxes[parents, 1] + boxes[parents, 3], x, boxes[:, 1]])
        stem = (layout.spans[: len(x)] * camera.leaf < NARROWEST_SUBTREE) & ~tree.is_leaf(self.growth.splits)
        stem_ends = ends[:, 3] + camera.level * np.minimum(
            layout.heights[: len(x)], tree.depths[len(x) - 1] - tree.depths[: len(x)]
        )
        lowest = np.where(stem, stem_ends, ends[:, 3])
        seen = (np.maximum(ends[:, 0], x) > -20) & (np.minimum(ends[:, 0], x) < self.width() + 20)
        nodes = np.flatnonzero(exists & seen & (lowest > 0) & (ends[:, 1] < self.height()))
        nodes = nodes[nodes > 0]
        stems = nodes[stem[nodes]]
        widths = 1 + tree.counts[nodes].sum(axis=1) / tree.counts[0].sum() * min(22, 0.3 * camera.level + 3)
        painter.setBrush(NO_BRUSH)
        curved = np.argsort(-widths, kind="stable")[:MOST_CURVED_BRANCHES]
        if len(nodes) > MOST_CURVED_BRANCHES:
            curved = curved[widths[curved] > 1.25][:60]
        thin = np.concatenate([np.delete(nodes, curved), stems])
        lines = np.concatenate([ends[np.delete(nodes, curved)], np.column_stack([x, ends[:, 3], x, stem_ends])[stems]])
        for series in np.unique(tree.majority[thin] % SERIES).tolist():
            painter.setPen(pen(series_colour(series, 0.8)))
            draw_lines(painter, lines[tree.majority[thin] % SERIES == series])
        for node, width in zip(nodes[curved].tolist(), widths[curved].tolist(), strict=True):
            self._draw_branch(painter, node, ends[node], width + 0.7)

    def _draw_branch(self, painter: QPainter, node: int, ends: Floats, width: float) -> None:
        assert self.growth
        x1, y1, x2, y2 = ends.tolist()
        is_yes = node % 2 == 1
        x1 += (-1 if is_yes else 1) * min(width / 2 + 1, abs(x2 - x1))
        path = QPainterPath(QPointF(x1, y1))
        path.cubicTo(x1, (y1 + y2) / 2, x2, (y1 + y2) / 2, x2, y2)
        line = pen(series_colour(self.growth.tree.majority[node], 0.55 * self._opacity(node)), width)
        line.setCapStyle(Qt.PenCapStyle.FlatCap)
        painter.setPen(line)
        painter.drawPath(path)
        if y2 - y1 >= 18 and abs(x2 - x1) >= 14 and (self.camera.leaf >= 56 or node < 7):
            size = self._type_size - 1
            text = "yes" if is_yes else "no"
            beside = (-1 if is_yes else 1) * (width / 2 + text_width(text, size) / 2 + 4)
            beside = float(np.clip(beside, 12 - x2, self.width() - 12 - x2)) if 0 < x2 < self.width() else beside
            draw_text(painter, QRectF(x2 + beside - 20, y2 - size - 5, 40, size + 2), text, theme().muted, size)

    def _opacity(self, node: int) -> float:
        assert self.growth
        return 1.0 if self.growth.selected is None or self.growth.selected[node] else 0.3

    def _draw_mixes(self, painter: QPainter, nodes: Ints, boxes: Floats) -> None:
        """Each box becomes a bar divided by the node's classes."""
        assert self.growth
        counts = self.growth.tree.counts[nodes]
        widths = counts / counts.sum(axis=1, keepdims=True) * boxes[:, 2:3]
        lefts = boxes[:, :1] + np.cumsum(widths, axis=1) - widths
        bar, number = np.nonzero(counts)
        pieces = np.column_stack([lefts[bar, number], boxes[bar, 1], widths[bar, number], boxes[bar, 3]])
        painter.setPen(NO_PEN)
        for series in np.unique(number % SERIES).tolist():
            painter.setBrush(series_colour(series))
            draw_rects(painter, pieces[number % SERIES == series])

    def _draw_node(self, painter: QPainter, node: int, box: QRectF, is_leaf: bool) -> None:
        assert self.growth
        size = self._type_size
        majority = int(self.growth.tree.majority[node])
        painter.setPen(NO_PEN)
        painter.setBrush(colour(theme().surface))
        painter.drawRoundedRect(box, 7, 7)
        painter.setOpacity(self._opacity(node))
        painter.setPen(pen(series_colour(majority) if is_leaf else theme().faint, 1.5))
        painter.setBrush(series_colour(majority, 0.17) if is_leaf else colour(theme().control))
        painter.drawRoundedRect(box, 7, 7)
        texts = self._texts(node, is_leaf, box.width() - 4)
        line = min(1.4 * size, (box.height() - 14) / len(texts))
        top = box.top() + (box.height() - 9 - line * len(texts)) / 2
        for at, (text, ink, bold) in enumerate(texts):
            draw_text(painter, QRectF(box.left() + 2, top + at * line, box.width() - 4, line), text, ink, size, bold)
        self._draw_mixes(painter, np.array([node]), np.array([[box.left() + 5, box.bottom() - 8, box.width() - 10, 5]]))
        painter.setOpacity(1)

    def _texts(self, node: int, is_leaf: bool, width: float) -> list[tuple[str, str, bool]]:
        """As many lines as there is room for, each with its ink and whether it is bold."""
        assert self.growth
        tree, problem, ink = self.growth.tree, self.growth.problem, theme()
        rows = int(tree.counts[node].sum())
        if is_leaf:
            return [(problem.classes[tree.majority[node]], ink.text, True), (f"{rows:,}", ink.text, False)][
                : self._lines
            ]
        count = problem.data.noun.count(rows)
        counted = count if text_width(count, self._type_size) <= width else f"{rows:,}", ink.muted, False
        name, condition = tree.test(node, problem.features)
        if self._lines == 1 or (self._lines == 2 and text_width(f"{name} {condition}", self._type_size, True) <= width):
            return [(f"{name} {condition}", ink.text, True), counted][: self._lines]
        return [(name, ink.text, False), (condition, ink.text, True), counted][: self._lines]

    def _node_at(self, place: QPointF) -> int | None:
        if not self.growth:
            return None
        boxes, at = self.boxes(), (place.x(), place.y())
        apart = np.linalg.norm(np.clip(at, boxes[:, :2], boxes[:, :2] + boxes[:, 2:]) - at, axis=1)
        return int(apart.argmin()) if apart.min() <= 4 else None

    def tip_at(self, place: QPointF) -> str:
        node = self._node_at(place)
        if node is None or not self.growth:
            return ""
        tree, problem = self.growth.tree, self.growth.problem
        counts, is_leaf = tree.counts[node], tree.is_leaf(self.growth.splits)[node]
        title = (
            f"Predicts {problem.classes[tree.majority[node]]}"
            if is_leaf
            else " ".join(tree.test(node, problem.features, 40))
        )
        mix = [f"{problem.classes[at]}: {counts[at]:,}" for at in np.argsort(-counts, kind="stable")[:12] if counts[at]]
        return "\n".join([title, problem.data.noun.count(int(counts.sum())), *mix])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.camera.resize(self.width(), self.height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.002 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.camera.pan(ARROWS[event.key()] * -60)
            self.update()
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = self._pointer = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.camera.pan(event.position() - self._pointer)
        self._pointer = event.position()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self.growth or (event.position() - self._pressed_at).manhattanLength() > CLICK_SLOP:
            return
        node, problem = self._node_at(event.position()), self.growth.problem
        below = np.zeros(len(self.growth.tree.yes), bool) if node is None else self.growth.tree.below(node)
        train, test = self.growth.reached
        self._workspace.select_rows(
            problem.data, np.append(problem.train.rows[below[train]], problem.test.rows[below[test]])
        )
