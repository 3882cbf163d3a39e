"""A tree read as if-then rules, one for each leaf."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QMouseEvent, QPainter

from workbench.core.arrays import Ints
from workbench.core.offers.trees import Growing
from workbench.core.problem import Problem
from workbench.core.trees.tree import Tree
from workbench.core.trees.wording import answer, counted, leaves_in_order, rule
from workbench.core.wording import Noun, number, percent
from workbench.ui.controls import Button, column, row
from workbench.ui.drawings import Remark
from workbench.ui.items.markers import draw_marker
from workbench.ui.items.tiles import Tiles
from workbench.ui.items.tree_nodes import choose_node
from workbench.ui.painting import LEFT, draw_text, draw_wrapped, pen
from workbench.ui.theme import LARGE, colour, theme
from workbench.ui.views.dots import answer_looks
from workbench.ui.views.view import View
from workbench.workspace.moment import Moment
from workbench.workspace.workspace import Workspace

RULES = Noun("rule", "rules")
THEN_WIDTH, MOST_COPIED = 215, 2000


@dataclass(frozen=True, eq=False)
class RuleBook:
    problem: Problem
    step: Growing
    index: int
    tree: Tree
    leaves: list[int]
    looks: Ints
    chosen: int | None

    def support(self, leaf: int) -> str:
        size, errors = self.tree.sizes[leaf], self.tree.errors[leaf]
        if not size:
            return "no training rows"
        fit = (
            f"{percent(1 - errors / size, 0)} right"
            if self.tree.has_classes
            else f"± {number((errors / size) ** 0.5, 3)}"
        )
        return f"{counted(size, self.problem.data.noun)}, {fit}"


class RuleList(Tiles):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Rules", "Click a rule to select its rows", 100_000, 52)
        self._workspace = workspace
        self.book: RuleBook | None = None

    def draw_tile(self, painter: QPainter, box: QRectF, at: int) -> None:
        assert self.book
        book, leaf, ink = self.book, self.book.leaves[at], theme()
        if leaf == book.chosen:
            painter.fillRect(box, colour(ink.accent_wash))
        painter.setPen(pen(ink.grid))
        painter.drawLine(box.bottomLeft() + QPointF(0, 2), box.bottomRight() + QPointF(0, 2))
        draw_wrapped(painter, box.adjusted(4, 0, -THEN_WIDTH - 8, 0), rule(book.tree, leaf, book.problem)[0], 16, LEFT)
        then = QRectF(box.right() - THEN_WIDTH, box.top() + 2, THEN_WIDTH, 24)
        draw_text(painter, then, "then", ink.muted, 16, align=LEFT)
        draw_marker(painter, QPointF(then.left() + 46, then.center().y()), 6, int(book.looks[leaf]))
        draw_text(
            painter, then.adjusted(58, 0, 0, 0), answer(book.tree, leaf, book.problem), ink.text, LARGE, True, LEFT
        )
        draw_text(painter, then.translated(0, 21), book.support(leaf), ink.muted, 13, align=LEFT)

    def tip_at(self, place: QPointF) -> str:
        if not (book := self.book) or (at := self.tile_at(place)) is None:
            return ""
        why = book.step.why_leaf(book.tree.ids[book.leaves[at]])
        return f"{', then '.join(rule(book.tree, book.leaves[at], book.problem, 40))}\nA leaf because {why}"

    def choose(self, at: int) -> None:
        if book := self.book:
            choose_node(self._workspace, book.problem, book.index, book.tree, book.leaves[at])
            self.bring_into_view(at)

    def choose_next(self, by: int) -> None:
        if book := self.book:
            self.choose((book.leaves.index(book.chosen) + by) % self.count if book.chosen in book.leaves else 0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (at := self.tile_at(event.position())) is not None:
            self.choose(at)


class RulesView(View[RuleBook]):
    title = "Rules"
    offer = Growing

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.list, self._count = RuleList(workspace), Remark()
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._copy = Button("Copy", "Copy the rules as text (Ctrl+C)", self._copy_rules, role="link")
        self.setLayout(column(row(self._count, self._copy), self.list, spacing=2))
        choose = self.list.choose_next
        self.commands |= {"down": partial(choose, 1), "up": partial(choose, -1), "copy": self._copy_rules}

    @staticmethod
    def derive(moment: Moment) -> RuleBook:
        step = moment.offer(Growing)
        tree = step.tree
        chosen = tree.node_of(moment.probe.node) if moment.probe else None
        looks = answer_looks(moment, tree.answers)
        return RuleBook(moment.problem, step, moment.index, tree, leaves_in_order(tree), looks, chosen)

    def draw(self, picture: RuleBook) -> None:
        self.list.book = picture
        self.list.set_count(len(picture.leaves))
        self._count.show_text(
            f"{RULES.count(len(picture.leaves))} for {picture.problem.target}, with their training rows"
        )
        self._copy.show_text("Copy" if len(picture.leaves) <= MOST_COPIED else f"Copy the first {MOST_COPIED:,}")

    def _copy_rules(self) -> None:
        if book := self.list.book:
            parts = (
                (*rule(book.tree, leaf, book.problem, 10_000), book.support(leaf)) for leaf in book.leaves[:MOST_COPIED]
            )
            QGuiApplication.clipboard().setText("".join("{}, then {} ({})\n".format(*each) for each in parts))
            self.workspace.say("Copied")
