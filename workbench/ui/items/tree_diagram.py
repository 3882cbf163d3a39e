"""A decision tree as boxes and branches, with as much detail as the zoom has room for."""

from bisect import bisect

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath, QResizeEvent, QWheelEvent

from workbench.core.arrays import Floats, Ints
from workbench.ui.controls import described
from workbench.ui.drawings import Drawing
from workbench.ui.items.markers import look_colour
from workbench.ui.items.plot import CLICK_SLOP
from workbench.ui.items.tree_camera import TreeCamera
from workbench.ui.items.tree_nodes import Growth, choose_node, draw_mixes, draw_node
from workbench.ui.painting import LEFT, NO_BRUSH, RIGHT, draw_lines, draw_text, nudge_of, pen, text_width
from workbench.ui.theme import colour, theme
from workbench.workspace.workspace import Workspace

GLIDE_SECONDS = 0.35
MOST_CURVED_BRANCHES, MOST_GLIDING = 250, 1000
NARROWEST_SUBTREE = 3  # pixels; a narrower one is drawn as a single stem
NARROWEST_LABELLED, WIDEST_BOX = 25, 200
LEVEL_FOR_LINES = (24, 42, 60)  # the least height of a level that has room for one, two and three lines of text


class TreeDiagram(Drawing):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        described(self, "Tree", "Drag to pan, scroll to zoom; click a node for its rows, double-click to fold it")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(160, 100)
        self._workspace = workspace
        self.growth: Growth | None = None
        self.camera = TreeCamera(1, 1)
        self._glide_from: Floats = np.empty((0, 4))
        self._glided = 1.0
        self._pressed_at: QPointF | None = None
        self._pointer = QPointF()

    def show_growth(self, growth: Growth) -> None:
        old, player = self.growth, self._workspace.player
        is_same_run = old is not None and old.tree.questions is growth.tree.questions
        has_changed = old is not None and (old.tree is not growth.tree or old.index != growth.index)
        glides = (
            is_same_run
            and len(growth.tree) <= MOST_GLIDING
            and not (player.playing and player.step_seconds() < GLIDE_SECONDS)
        )
        before = self.boxes() if glides and has_changed else None
        self.growth, self.camera = growth, self.camera if is_same_run else TreeCamera(1, 1)
        self.camera.tree_width, self.camera.levels = growth.layout.width, int(growth.tree.depths[-1]) + 1
        self.camera.resize(self.width(), self.height())
        if old and before is not None:
            self._glide_from, self._glided = before[_forebears(old, growth)], 0.0
        elif has_changed:
            self._glided = 1.0
        self.update()

    def animate(self, seconds: float) -> None:
        if self._glided < 1:
            self._glided = min(1.0, self._glided + seconds / GLIDE_SECONDS)
            self.update()

    def fit(self) -> None:
        self.camera.fit()
        self.update()

    def frame_like(self, other: "TreeDiagram") -> None:
        self.camera.look_like(other.camera)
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

    def boxes(self, nodes: Ints | slice = slice(None)) -> Floats:
        """Left, top, width and height of each."""
        assert self.growth
        camera, layout, size, lines = self.camera, self.growth.layout, self._type_size, self._lines
        height = lines * (1.17 * size + 1) + 10 + (lines > 2) * 3 if lines else 0.45 * camera.level
        room = layout.rooms[nodes] * camera.leaf
        most = np.where(self.growth.is_leaf[nodes], 7.0, 11.5) * size if lines else 3.2 * height
        widths = np.minimum(np.maximum(room - 4, 0.8 * room), most)
        x = camera.left + layout.middles[nodes] * camera.leaf
        y = camera.top + (self.growth.tree.depths[nodes] + 0.5) * camera.level
        boxes = np.column_stack([x - widths / 2, y - height / 2, widths, np.full(len(x), height)])
        if self._glided < 1:
            boxes += (self._glide_from[nodes] - boxes) * (1 - self._glided) ** 2
        return boxes

    def box(self, node: int) -> QRectF:
        return QRectF(*self.boxes(slice(node, node + 1))[0])

    def _near_the_view(self) -> Ints:
        """The nodes that may be seen: of a huge tree, only a few."""
        assert self.growth
        camera, layout, tree = self.camera, self.growth.layout, self.growth.tree
        wide = np.flatnonzero(layout.spans >= NARROWEST_SUBTREE / camera.leaf)
        if self._glided == 1:
            off_centre = np.abs(camera.left + layout.middles[wide] * camera.leaf - self.width() / 2)
            wide = wide[off_centre < self.width() / 2 + layout.spans[wide] * camera.leaf + WIDEST_BOX]
        nodes = np.append(0, tree.children(wide[~tree.is_leaf[wide]]))
        shown: Ints = nodes[self.growth.is_shown[nodes]]
        return shown

    def draw(self, painter: QPainter) -> None:
        if not (growth := self.growth):
            return
        boxes = self.boxes(nodes := self._near_the_view())
        left, top, width, height = boxes.T
        self._draw_branches(painter, nodes[1:], boxes[1:])
        in_view = (left + width > 0) & (left < self.width()) & (top + height > 0) & (top < self.height())
        labelled = in_view & (width >= NARROWEST_LABELLED) & (self._lines > 0)
        small = in_view & ~labelled & (width >= 3) & (height >= 2)
        is_faint = growth.is_pruned[nodes] | (False if growth.is_lit is None else ~growth.is_lit[nodes])
        for opacity, chosen in ((0.25, small & is_faint), (1, small & ~is_faint)):
            painter.setOpacity(opacity)
            draw_mixes(painter, growth, nodes[chosen], boxes[chosen])
        size, lines = self._type_size, self._lines
        for at in np.flatnonzero(labelled)[::-1].tolist():
            draw_node(painter, growth, int(nodes[at]), QRectF(*boxes[at]), size, lines)
        if (
            not growth.is_leaf[0]
            and self.camera.level - height[0] < 18
            and growth.words.is_yes_or_no(growth.tree.asks[0])
        ):
            is_left = self.box(0).center().x() >= self.width() / 2  # in the corner farther from the root
            corner = QRectF(4 if is_left else self.width() - 134, 0, 130, 18)
            draw_text(painter, corner, "yes: left, no: right", theme().muted, 13, align=LEFT if is_left else RIGHT)
        for marked, ink in ((growth.focus, theme().text), (growth.chosen, theme().accent)):
            if marked is not None:
                painter.setPen(pen(ink, 2.5))
                painter.setBrush(NO_BRUSH)
                margin = 0 if marked in nodes[labelled] else 4
                painter.drawRoundedRect(self.box(marked).adjusted(-margin, -margin, margin, margin), 7, 7)

    def _draw_branches(self, painter: QPainter, nodes: Ints, boxes: Floats) -> None:
        """Those that lead to the nodes."""
        assert self.growth
        growth, tree, camera = self.growth, self.growth.tree, self.camera
        above, x, looks = self.boxes(tree.parents[nodes]), boxes[:, 0] + boxes[:, 2] / 2, growth.looks[nodes]
        ends = np.column_stack([above[:, 0] + above[:, 2] / 2, above[:, 1] + above[:, 3], x, boxes[:, 1]])
        is_stem = (growth.layout.spans[nodes] * camera.leaf < NARROWEST_SUBTREE) & ~growth.is_leaf[nodes]
        below = np.minimum(growth.layout.heights[nodes], tree.depths[growth.is_shown][-1] - tree.depths[nodes])
        lowest = ends[:, 3] + camera.level * below * is_stem
        is_across = (np.maximum(ends[:, 0], x) > -20) & (np.minimum(ends[:, 0], x) < self.width() + 20)
        seen = np.flatnonzero(is_across & (lowest > 0) & (ends[:, 1] < self.height()))
        widths = 1.7 + tree.sizes[nodes] / tree.sizes[0] * min(22, 0.3 * camera.level + 3)
        curved = seen[np.argsort(-widths[seen], kind="stable")[:MOST_CURVED_BRANCHES]]
        if len(seen) > MOST_CURVED_BRANCHES:
            curved = curved[widths[curved] > 1.95][:60]
        straight, stems = np.setdiff1d(seen, curved), seen[is_stem[seen]]
        lines = np.concatenate([ends[straight], np.column_stack([x, ends[:, 3], x, lowest])[stems]])
        looks = looks[np.append(straight, stems)]
        painter.setBrush(NO_BRUSH)
        for look in np.unique(looks).tolist():
            painter.setPen(pen(look_colour(look, 0.8)))
            draw_lines(painter, lines[looks == look])
        for at in curved.tolist():
            self._draw_branch(painter, int(nodes[at]), ends[at], widths[at])
        has_room = (ends[:, 3] - ends[:, 1] >= 18) & (boxes[:, 2] >= NARROWEST_LABELLED)
        for at in seen[has_room[seen]].tolist():
            self._label_branch(painter, int(nodes[at]), ends[at], widths[at])

    def _draw_branch(self, painter: QPainter, node: int, ends: Floats, width: float) -> None:
        assert self.growth
        x1, y1, x2, y2 = ends.tolist()
        x1 += float(np.clip(x2 - x1, -width / 2 - 1, width / 2 + 1))
        path = QPainterPath(QPointF(x1, y1))
        path.cubicTo(x1, (y1 + y2) / 2, x2, (y1 + y2) / 2, x2, y2)
        line = pen(look_colour(int(self.growth.looks[node]), 0.55 * self.growth.opacity(node)), width)
        line.setCapStyle(Qt.PenCapStyle.FlatCap)
        painter.setPen(line)
        painter.drawPath(path)

    def _label_branch(self, painter: QPainter, node: int, ends: Floats, width: float) -> None:
        """Yes and no stand beside their branch, and categories on it."""
        assert self.growth
        growth, (x1, top, x, y), size = self.growth, ends.tolist(), self._type_size - 1
        asked, branch = growth.tree.asks[parent := growth.tree.parents[node]], node - growth.tree.first[parent]
        if not -200 < x < self.width() + 200:
            return
        text = growth.words.branch(asked, branch).replace(" to ", "–" if growth.words.feature(asked).edges else " to ")
        painter.setOpacity(growth.opacity(node))
        if not growth.words.is_yes_or_no(asked):
            room = growth.layout.rooms[node] * self.camera.leaf
            box = QRectF(0, 0, min(text_width(text, size) + 6, room - 1), size + 3)
            # It would run into its neighbours; but it must not go under its parent.
            is_raised = branch % 2 and box.width() > room - 8 and y - top >= 2 * size + 6
            box.moveCenter(QPointF(x, y - size / 2 - 4 - bool(is_raised) * size))
            painter.fillRect(box, colour(theme().surface, 0.72))
            draw_text(painter, box, text, theme().text, size)
        elif abs(x - x1) >= 14 and (self.camera.leaf >= 56 or node < 7):
            beside = (1 if branch else -1) * (width / 2 + text_width(text, size) / 2 + 4)
            beside = float(np.clip(beside, 12 - x, self.width() - 12 - x)) if 0 < x < self.width() else beside
            draw_text(painter, QRectF(x + beside - 20, y - size - 5, 40, size + 2), text, theme().muted, size)
        painter.setOpacity(1)

    def _node_at(self, place: QPointF) -> int | None:
        if not self.growth:
            return None
        boxes, at = self.boxes(nodes := self._near_the_view()), (place.x(), place.y())
        apart = np.linalg.norm(np.clip(at, boxes[:, :2], boxes[:, :2] + boxes[:, 2:]) - at, axis=1)
        return int(nodes[apart.argmin()]) if apart.min() <= 4 else None

    def tip_at(self, place: QPointF) -> str:
        node = self._node_at(place)
        return self.growth.tip(node) if self.growth and node is not None else ""

    def choose(self, node: int | None) -> None:
        if growth := self.growth:
            choose_node(self._workspace, growth.problem, growth.index, growth.tree, node)

    def choose_next(self, by: int) -> None:
        if growth := self.growth:
            nodes = np.flatnonzero(growth.is_shown & ~growth.is_pruned)
            at = 0 if growth.chosen is None else int(np.searchsorted(nodes, growth.chosen)) + by
            self.choose(node := int(nodes[at % len(nodes)]))
            if not QRectF(self.rect()).contains(box := self.box(node)):
                self.camera.pan(QRectF(self.rect()).center() - box.center())

    def fold(self, node: int | None) -> None:
        if self.growth and node is not None and not self.growth.is_leaf[node]:
            self._workspace.look(folded=self._workspace.lens.folded ^ {int(self.growth.tree.ids[node])})

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.camera.resize(self.width(), self.height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.002 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if nudge := nudge_of(event):
            self.camera.pan(nudge * -60)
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
        if self._pressed_at is not None and (event.position() - self._pressed_at).manhattanLength() <= CLICK_SLOP:
            self.choose(self._node_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._pressed_at, self._pointer = None, event.position()
        self.fold(self._node_at(event.position()))
        self.choose(None)


def _forebears(old: Growth, new: Growth) -> Ints:
    """For each node, its place in the earlier picture, or that of its nearest ancestor that was in it."""
    places = np.full(max(old.tree.ids.max(), new.tree.ids.max()) + 1, -1)
    places[old.tree.ids[old.is_shown]] = np.flatnonzero(old.is_shown)
    nodes = np.arange(len(new.tree))
    while (is_new := places[new.tree.ids[nodes]] < 0).any():
        nodes[is_new] = new.tree.parents[nodes[is_new]]
    return places.take(new.tree.ids[nodes])
