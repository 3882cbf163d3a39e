"""A dendrogram that grows merge by merge, with a cut line to drag."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.merge_log import MergeLog
from workbench.core.problem import Feature, Problem
from workbench.core.wording import number
from workbench.ui.items.markers import DIMMED, UNASSIGNED, series_of
from workbench.ui.items.plot import Drag, Frame, Plot
from workbench.ui.painting import LEFT, NO_PEN, RIGHT, draw_image, draw_lines, draw_tag, draw_text, image_of, pen
from workbench.ui.theme import colour, series_colour, theme
from workbench.workspace.workspace import Workspace

NARROWEST_BRANCH = 2  # pixels; a narrower one is drawn as a single stem
STRIP = 12  # pixels of the band under the leaves that shows each row's cluster
CUT_REACH = 9
NARROWEST_NAMED, NAME_ROOM = 7, 104  # pixels


@dataclass(frozen=True, eq=False)
class Branches:
    problem: Problem
    log: MergeLog
    merged: int
    cut: int
    cut_parameter: str
    lit: bool  # whether this step made the newest merge
    styles: Array  # by row


class DendrogramPlot(Plot):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Dendrogram", "Drag the dashed line to cut; click a branch to select it; scroll to zoom")
        self._workspace = workspace
        self.branches: Branches | None = None
        self.levels: Floats = np.empty(0)  # how high each node is drawn
        self.up.is_root_scale, self.up.least = True, 0
        self._placed_cut: float | None = None
        # The highest merge up to each node. A level line can undo merges only in their order.
        self._reached: Floats = np.empty(0)
        self.box.setMouseEnabled(True, False)
        self.box.sigXRangeChanged.connect(self._make_room_for_names)
        self.box.sigResized.connect(self._make_room_for_names)

    def show_branches(self, branches: Branches) -> None:
        old, self.branches = self.branches, branches
        if not old or old.log is not branches.log:
            self.use_root_scale(self.up.is_root_scale)
        self.redraw()

    def use_root_scale(self, is_root_scale: bool) -> None:
        self.up.is_root_scale, self._placed_cut = is_root_scale, None
        if self.branches:
            log = self.branches.log
            self.levels = np.append(np.zeros(log.leaves), np.sqrt(log.heights) if is_root_scale else log.heights)
            self._reached = np.maximum.accumulate(self.levels)
            top, margin = float(self._reached[-1]) or 1.0, 0.5 + 0.015 * log.leaves
            self.across.measure(None, 0, 1)
            self.up.measure(Feature("Merge height" + " (√ scale)" * is_root_scale), 0, top)
            # The room on the right is for the cut's tag.
            bounds = -margin, 1.22 * log.leaves, -0.045 * top, 1.1 * top
            self.box.setLimits(**dict(zip(("xMin", "xMax", "yMin", "yMax"), bounds, strict=True)))
            self.set_bounds(bounds)
            self._make_room_for_names()

    def zoom(self, factor: float) -> None:
        self.box.scaleBy(x=1 / factor)

    def _clusters_under(self, level: float) -> int:
        return len(self.levels) + 1 - int(np.searchsorted(self._reached, level, "right"))

    def cut_level(self) -> float:
        """Where it was left by hand, if that still gives this many clusters; else midway between two merges."""
        assert self.branches
        cut, placed = self.branches.cut, self._placed_cut
        if placed is not None and (self._drag or self._clusters_under(placed) == cut):
            return placed
        return float(self._reached[-cut] + (self._reached[1 - cut] if cut > 1 else 1.1 * self._reached[-1])) / 2

    def _elbows(self, frame: Frame, merges: Ints, feet: Floats) -> Floats:
        """Three lines for each merge, (3, merges, 4). `feet` are the heights where its two stems end."""
        assert self.branches
        log = self.branches.log
        x, top = frame.x(log.arrangement.middles[log.pairs[merges]]).T, frame.y(self.levels[log.leaves + merges])
        bottoms = frame.y(feet).T
        return np.array(
            [(x[0], top, x[1], top), (x[0], top, x[0], bottoms[0]), (x[1], top, x[1], bottoms[1])]
        ).swapaxes(1, 2)

    def _visible(self, frame: Frame) -> tuple[Ints, Ints]:
        """The merges made so far that are in view: those wide enough to draw, and narrow ones that stand alone."""
        assert self.branches
        log, nodes = self.branches.log, slice(self.branches.log.leaves, self.branches.log.leaves + self.branches.merged)
        starts, sizes = log.arrangement.starts[nodes], log.sizes[nodes]
        in_view = (starts < frame.right + 1) & (starts + sizes > frame.left)
        wide = sizes >= self._fewest_leaves(frame)
        return np.flatnonzero(in_view & wide), np.flatnonzero(
            in_view & ~wide & (log.arrangement.parents[nodes] >= nodes.stop)
        )

    def _fewest_leaves(self, frame: Frame) -> float:
        return NARROWEST_BRANCH * (frame.right - frame.left) / frame.width

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if not (branches := self.branches):
            return
        self.draw_grid(painter, frame)
        log, (wide, narrow) = branches.log, self._visible(frame)
        if branches.lit:
            self._draw_band(painter, frame)
        parts = log.pairs[wide]
        elbows = self._elbows(
            frame, wide, np.where(log.sizes[parts] >= self._fewest_leaves(frame), self.levels[parts], 0)
        )
        x = frame.x(log.arrangement.middles[log.leaves + narrow]).round()
        tallest = len(x) - 1 - np.unique(x[::-1], return_index=True)[1]  # one stem a pixel is enough
        x, narrow = x[tallest], narrow[tallest]
        stems = np.column_stack([x, frame.y(self.levels[log.leaves + narrow]), x, frame.y(np.zeros(len(x)))])
        lines, merges = np.concatenate([*elbows, stems]), np.concatenate([wide, wide, wide, narrow])
        styles = branches.styles[log.arrangement.rows[log.arrangement.starts[log.leaves + merges]]] % DIMMED
        styles[merges >= log.leaves - branches.cut] = UNASSIGNED
        thick = log.sizes[log.leaves + merges] >= 2.5 * self._fewest_leaves(frame)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for style in np.unique(styles).tolist():
            for width in (1, 2):
                painter.setPen(pen(theme().muted if style == UNASSIGNED else series_colour(style), width))
                draw_lines(painter, lines[(styles == style) & (thick == (width == 2))].round())
        self._draw_strip(painter, frame)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw_inversions(painter, frame, wide)
        if branches.lit:
            self._draw_newest(painter, frame)
        cut = float(frame.y(np.array(self.cut_level())))
        painter.setPen(pen(theme().text, 2, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(0, cut), QPointF(frame.width, cut))
        if 0 <= cut <= frame.height:
            draw_tag(painter, QPointF(frame.width, cut), f"k = {branches.cut:,}", frame.rect)

    def _draw_inversions(self, painter: QPainter, frame: Frame, shown: Ints) -> None:
        """A merge that hangs below one of its parts is drawn as a heavy bar."""
        assert self.branches
        log = self.branches.log
        merges = np.intersect1d(log.inversions, shown)
        bars = self._elbows(frame, merges, self.levels[log.pairs[merges]])[0]
        if len(bars := bars[np.abs(bars[:, 2] - bars[:, 0]) > 3]):
            painter.setPen(pen(theme().text, 3.5))
            draw_lines(painter, np.vstack([bars, (8, 9, 24, 9)]))
            draw_text(painter, QRectF(31, 0, 80, 18), "inversion", theme().text, 13, align=LEFT)

    def _draw_band(self, painter: QPainter, frame: Frame) -> None:
        """A wash behind the two clusters that have just merged."""
        assert self.branches
        log, node = self.branches.log, self.branches.log.leaves + self.branches.merged - 1
        left, right = frame.x(log.arrangement.starts[node] + np.array([-0.5, log.sizes[node] - 0.5]))
        top, bottom = frame.y(np.array([self.levels[node], 0]))
        painter.setPen(NO_PEN)
        painter.setBrush(colour(theme().text, 0.1))
        painter.drawRoundedRect(QRectF(left - 4, top - 14, right - left + 8, bottom - top + STRIP + 20), 5, 5)

    def _draw_newest(self, painter: QPainter, frame: Frame) -> None:
        assert self.branches
        newest = np.array([self.branches.merged - 1])
        lines = self._elbows(frame, newest, self.levels[self.branches.log.pairs[newest]])[:, 0]
        painter.setPen(pen(theme().text, 3.5))
        draw_lines(painter, lines)
        joint = QPointF((lines[0, 0] + lines[0, 2]) / 2, lines[0, 1])
        painter.setPen(pen(theme().surface, 1.5))
        painter.setBrush(colour(theme().text))
        painter.drawEllipse(joint, 6, 6)

    def _draw_strip(self, painter: QPainter, frame: Frame) -> None:
        assert self.branches
        log = self.branches.log
        styles = self.branches.styles[log.arrangement.rows]
        edges = np.linspace(frame.left, frame.right, int(frame.width), endpoint=False).round()
        inside = (edges >= 0) & (edges < log.leaves)
        firsts = edges.clip(0, log.leaves - 1).astype(np.intp)
        # The least style under a pixel is a selected row's, if there is one.
        shown = np.where(styles[firsts] < DIMMED, styles[firsts], np.minimum.reduceat(styles, firsts))
        shades = {
            s: series_colour(series_of(s)) if s < DIMMED else colour(theme().grid) for s in np.unique(shown).tolist()
        }
        pixels = np.array([shades[style].rgba() for style in shown.tolist()]) * inside
        draw_image(painter, QRectF(0, float(frame.y(np.zeros(1))[0]) + 2, frame.width, STRIP), image_of(pixels[None]))

    def _draw_names(self, painter: QPainter, frame: Frame) -> None:
        """Under the strip, once the leaves are far enough apart."""
        assert self.branches
        problem, log, room = self.branches.problem, self.branches.log, frame.width / (frame.right - frame.left)
        top = min(float(frame.y(np.zeros(1))[0]) + STRIP + 6, frame.height + 4)
        for position in range(max(0, int(frame.left)), min(log.leaves, int(frame.right) + 1)):
            if 0 <= (x := float(frame.x(np.array(position)))) <= frame.width:
                painter.save()
                painter.translate(self.box.scenePos() + QPointF(x, top))
                painter.rotate(-90)
                box = QRectF(-NAME_ROOM, -room / 2, NAME_ROOM, room)
                name = problem.name(log.arrangement.rows[position])
                draw_text(painter, box, name, theme().text, int(min(14, room + 2)), align=RIGHT)
                painter.restore()

    @property
    def shows_names(self) -> bool:
        return self.frame.width >= NARROWEST_NAMED * (self.frame.right - self.frame.left)

    def _make_room_for_names(self) -> None:
        self.across.setHeight(NAME_ROOM + 4 if self.shows_names else 4)
        self.viewport().update()

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if self.branches and self.shows_names:
            self._draw_names(painter, self.frame)

    def move_cut(self, by: int) -> None:
        if branches := self.branches:
            self._workspace.set_from_picture(
                {branches.cut_parameter: min(max(1, branches.cut + by), branches.log.leaves)}
            )

    def _near_cut(self, pixel: QPointF) -> bool:
        return bool(self.branches and abs(self.frame.y(np.array(self.cut_level())) - pixel.y()) <= CUT_REACH)

    def begin_drag(self, pixel: QPointF, event: QMouseEvent) -> Drag | None:
        def move_cut(to: QPointF, dropped: bool) -> None:
            assert self.branches
            self._placed_cut = max(0.0, min(float(self.frame.place(to)[1]), self.frame.top))
            self._workspace.set_from_picture({self.branches.cut_parameter: self._clusters_under(self._placed_cut)})
            self.redraw()

        return move_cut if self._near_cut(pixel) else None

    def _node_at(self, pixel: QPointF) -> int | None:
        """The merge whose lines pass nearest."""
        if not self.branches:
            return None
        log, merges = self.branches.log, self._visible(self.frame)[0]
        lines, at = self._elbows(self.frame, merges, self.levels[log.pairs[merges]]), (pixel.x(), pixel.y())
        nearest = np.clip(at, np.minimum(lines[..., :2], lines[..., 2:]), np.maximum(lines[..., :2], lines[..., 2:]))
        apart = np.linalg.norm(nearest - at, axis=-1)
        if apart.min(initial=np.inf) > 6:
            return None
        line, merge = np.unravel_index(apart.argmin(), apart.shape)
        return int(log.pairs[merges[merge], line - 1] if line else log.leaves + merges[merge])

    def click(self, pixel: QPointF, event: QMouseEvent) -> None:
        if self.branches:
            node, problem = self._node_at(pixel), self.branches.problem
            members = np.empty(0, np.intp) if node is None else self.branches.log.members(node)
            self._workspace.select_rows(problem.data, problem.train.rows[members])

    def cursor_at(self, pixel: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.SizeVerCursor if self._near_cut(pixel) else Qt.CursorShape.ArrowCursor

    def tip_at(self, pixel: QPointF) -> str:
        node = self._node_at(pixel)
        if node is None or not self.branches:
            return ""
        problem, log = self.branches.problem, self.branches.log
        if node < log.leaves:
            return problem.name(node)
        return f"{problem.data.noun.count(log.sizes[node])}, merged at height {number(log.heights[node - log.leaves])}"
