"""The table of distances between clusters, which loses a row with each merge."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter

from workbench.core.arrays import Floats, Ints
from workbench.core.offers.clusters import Merges
from workbench.core.problem import Problem
from workbench.core.wording import brief, listing
from workbench.ui.controls import column, described
from workbench.ui.drawings import Drawing
from workbench.ui.painting import LEFT, RIGHT, draw_text, text_width
from workbench.ui.theme import colour, theme
from workbench.ui.views.view import View
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.workspace import Workspace

MOST_ROWS = 30
NAME_ROOM = 110


@dataclass(frozen=True, eq=False)
class Triangle:
    problem: Problem
    members: list[Ints]
    names: list[str]
    heights: Floats
    closest: tuple[int, ...]  # the pair that this step merges, the later one first
    newest: int | None  # made by the step before
    is_selected: list[bool]


class TrianglePlot(Drawing):
    """As in a road atlas: each name heads its column and ends its row."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        described(self, "Distance table", "The linkage between every two clusters. Click a cell to select both")
        self._workspace = workspace
        self.triangle: Triangle | None = None

    def box(self, down: int, across: int) -> QRectF:
        assert self.triangle
        count = len(self.triangle.names)
        width, height = min(96, (self.width() - NAME_ROOM) / max(1, count - 1)), min(46, self.height() / count)
        left = max(0, (self.width() - width * (count - 1) - 3 * NAME_ROOM) / 2)
        return QRectF(left + across * width, (self.height() - count * height) / 2 + down * height, width, height)

    def draw(self, painter: QPainter) -> None:
        if not (shown := self.triangle):
            return
        ink, first, largest = theme(), self.box(0, 0), shown.heights.max() or 1
        size = int(np.clip(min(first.height() - 5, first.width() / 2.7), 10, 20))
        for down, name in enumerate(shown.names):
            place = self.box(down, down).adjusted(5, 0, 0, 0)
            place.setRight(self.width())
            is_lit = down in shown.closest
            name_ink = ink.accent if is_lit or shown.is_selected[down] else ink.text
            draw_text(painter, place, name, name_ink, int(np.clip(first.height() - 4, 10, 19)), is_lit, LEFT)
            for across in range(down):
                box, height = self.box(down, across).adjusted(0.5, 0.5, -0.5, -0.5), shown.heights[down, across]
                is_closest, is_new = (down, across) == shown.closest, shown.newest in (down, across)
                wash = colour(
                    ink.warning if is_new else ink.accent, 0.22 if is_new else 0.2 * (1 - height / largest) ** 2
                )
                painter.fillRect(box, colour(ink.accent_fill) if is_closest else wash)
                digits = 3 if text_width("0.888", size) <= box.width() else 2
                draw_text(painter, box, brief(height, digits), "#ffffff" if is_closest else ink.text, size, is_closest)
        keys = [("Before the merge: the least distance", ink.accent)] * bool(shown.closest)
        keys += [("Measured anew after the last merge", ink.warning)] * (shown.newest is not None)
        for at, (text, shade) in enumerate(keys):
            draw_text(painter, QRectF(self.width() - 260, 20 * at, 256, 20), text, shade, bold=True, align=RIGHT)

    def _pair_at(self, place: QPointF) -> tuple[int, int] | None:
        if not self.triangle:
            return None
        first = self.box(0, 0)
        down, across = (place.y() - first.top()) // first.height(), (place.x() - first.left()) // first.width()
        return (int(down), int(min(across, down))) if 0 <= down < len(self.triangle.names) and across >= 0 else None

    def tip_at(self, place: QPointF) -> str:
        if not self.triangle or not (pair := self._pair_at(place)):
            return ""
        groups = [listing(list(map(self.triangle.problem.name, self.triangle.members[at])), 30) for at in pair]
        return groups[0] if pair[0] == pair[1] else "\n".join([brief(self.triangle.heights[pair], 6), *groups])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if shown := self.triangle:
            rows = [row for at in self._pair_at(event.position()) or () for row in shown.members[at].tolist()]
            self._workspace.select_rows(shown.problem.data, shown.problem.train.rows[rows])


class DistancesView(View[Triangle]):
    title = "Distances"
    offer = Merges

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot = TrianglePlot(workspace)
        self.setLayout(column(self.plot))

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        return super().fits(sight) and isinstance(sight, Moment) and len(sight.problem.train) <= MOST_ROWS

    @staticmethod
    def derive(moment: Moment) -> Triangle:
        """A merge is shown in the table that it was chosen from."""
        step, problem = moment.offer(Merges), moment.problem
        log = step.log
        merged = step.merged - 1 if step.is_merge else min(step.merged, log.leaves - step.cut)
        nodes = sorted(log.standing(merged).tolist(), key=lambda node: log.members(node).min())
        members = [np.sort(log.members(node)) for node in nodes]
        closest = sorted(map(nodes.index, log.pairs[merged]), reverse=True) if step.is_merge else []
        selected = np.zeros(problem.data.rows, bool) if moment.selected is None else moment.selected
        return Triangle(
            problem,
            members,
            [listing(list(map(problem.name, rows)), 3, "+") for rows in members],
            moment.of_step("table", lambda: step.heights_between(np.array(nodes))),
            tuple(closest),
            nodes.index(log.leaves + merged - 1) if merged and step.is_merge else None,
            [bool(selected[problem.train.rows[rows]].any()) for rows in members],
        )

    def draw(self, picture: Triangle) -> None:
        self.plot.triangle = picture
        self.plot.update()
