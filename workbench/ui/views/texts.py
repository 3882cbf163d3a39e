"""Two texts with their shared pieces lit and their kernel worked out; and a model's verdict on one."""

import operator
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workbench.core.offers.kernels import Comparing
from workbench.core.offers.neighbours import Reading
from workbench.core.problem import Problem
from workbench.core.wording import capital, number
from workbench.ui.controls import Button, column, holder, label, row
from workbench.ui.items.markers import UNASSIGNED
from workbench.ui.items.sheet import Cell, Cells, Sheet
from workbench.ui.items.text_box import LitText, TextBox
from workbench.ui.theme import SERIES
from workbench.ui.views.kernel_matrix import compared_rows
from workbench.ui.views.view import View, side_by_side
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.workspace import Workspace

MOST_TERMS = 12


def _text_of(problem: Problem, row: int) -> str:
    assert problem.corpus
    return problem.corpus.texts[row].replace("\r\n", "\n")


def _lit(problem: Problem, text: str, series: Mapping[str, int]) -> LitText:
    assert problem.corpus
    pieces = zip(problem.corpus.pieces.cut(text), problem.corpus.pieces.spans(text), strict=False)
    return LitText(text, [(*span, series[piece]) for piece, span in pieces if piece in series])


def _is_text(sight: Sight) -> bool:
    return isinstance(sight, Moment) and sight.problem.corpus is not None


@dataclass(frozen=True, eq=False)
class Pair:
    titles: list[str]
    texts: list[LitText]
    shared: Cells
    working: str


class TwoTextsView(View[Pair]):
    title = "Two texts"
    offer = Comparing

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.boxes = [TextBox(name, self._type) for name in ("First text", "Second text")]
        self._titles, self.working = (
            [label("", "muted", wrap=True) for _ in self.boxes],
            label("", "verdict", wrap=True),
        )
        self.shared = Sheet("Shared pieces", "How often each is in a and in b, and what it adds")
        back = Button("Use the rows", "Drop what was typed", lambda: workspace.look(texts=None), role="link")
        left = column(
            row(self._titles[0], back), self.boxes[0], self._titles[1], self.boxes[1], self.working, spacing=3
        )
        self.setLayout(column(side_by_side((holder(left), 64), (self.shared, 36))))

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        return super().fits(sight) and _is_text(sight)

    @staticmethod
    def derive(moment: Moment) -> Pair:
        problem, rows, typed = moment.problem, compared_rows(moment), moment.lens.texts
        assert problem.corpus
        is_typed, pieces = typed is not None and len(typed) == 2, problem.corpus.pieces
        texts = typed if typed and is_typed else [_text_of(problem, problem.train.rows[row]) for row in rows]
        first, second = (Counter(pieces.cut(text)) for text in texts)
        combine = min if pieces.takes_the_smaller else operator.mul
        terms = Counter({piece: combine(first[piece], second[piece]) for piece in first if piece in second})
        squares = (sum(combine(uses, uses) for uses in counts.values()) for counts in (first, second))
        _, plain, value = moment.offer(Comparing).kernel.worked(terms.total(), *squares)
        ranked = terms.most_common()
        parts = [str(term) for _, term in ranked[:MOST_TERMS]] + ["…"] * (len(ranked) > MOST_TERMS)
        working = f"a · b = {' + '.join(parts) + ' = ' if len(parts) > 1 else ''}{terms.total():,}"

        def line(at: int) -> list[Cell]:
            piece, term = ranked[at]
            return [
                Cell(piece.replace(" ", "␣") if pieces.kind == "spectrum" else piece),
                Cell(str(first[piece])),
                Cell(str(second[piece])),
                Cell(str(term), is_strong=True),
            ]

        heads = [Cell(head) for head in ("Shared", "a", "b", "Smaller" if pieces.takes_the_smaller else "Product")]
        return Pair(
            [f"{name}: {'typed' if is_typed else problem.name(row)}" for name, row in zip("ab", rows, strict=True)],
            [_lit(problem, text, dict.fromkeys(terms, 1)) for text in texts],
            Cells(heads, len(ranked), line),
            working + f"\nk(a, b) = {plain} = {number(value, 3)}" * (plain != "a · b"),
        )

    def draw(self, picture: Pair) -> None:
        for title, box, name, text in zip(self._titles, self.boxes, picture.titles, picture.texts, strict=True):
            title.setText(name)
            box.show_text(text, len(self.workspace.lens.texts or ()) == 2)
        self.shared.show_cells(picture.shared)
        self.working.setText(picture.working)

    def _type(self) -> None:
        self.workspace.look(texts=tuple(box.toPlainText() for box in self.boxes))


@dataclass(frozen=True, eq=False)
class Verdict:
    title: str
    text: LitText
    verdict: str
    pieces: Cells
    exemplars: Cells


class VerdictView(View[Verdict]):
    title = "Verdict"
    offer = Reading

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.box = TextBox("Text", lambda: workspace.look(texts=(self.box.toPlainText(),)))
        self.box.setFixedHeight(78)
        self._title, self.verdict = label("", "muted", wrap=True), label("", "verdict", wrap=True)
        self.pieces = Sheet("Pieces", "What each piece of the text adds to the score")
        self.exemplars = Sheet("Exemplars", "The training texts that count most")
        body = side_by_side((self.pieces, 27), (self.exemplars, 73))
        layout = column(self._title, self.box, self.verdict, body, spacing=4)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        return super().fits(sight) and _is_text(sight)

    @staticmethod
    def derive(moment: Moment) -> Verdict:
        problem, typed = moment.problem, moment.lens.texts
        row = int(
            (problem.test if len(problem.test) else problem.train).rows[moment.offer(Reading).query]
            if moment.selected is None
            else moment.selected.argmax()
        )
        truth = problem.data.column(problem.target or "").cell(row)
        text, title = (
            _text_of(problem, row),
            f"{capital(problem.data.row_name(row))}, truly {truth}. Type your own, or select a row.",
        )
        if typed and len(typed) == 1:
            text, title = typed[0], "Your text"
        evidence = moment.offer(Reading).evidence(text)
        most, strongest = (
            np.abs(evidence.amounts).max(initial=1e-300),
            max((abs(part) for _, _, part in evidence.pieces), default=1),
        )

        def marker(kind: int) -> int:
            return kind % SERIES if kind >= 0 and problem.classes else UNASSIGNED

        pieces = [
            [Cell(piece, marker(kind)), Cell(number(part, 2), bar=abs(part) / strongest, ink=kind)]
            for piece, kind, part in evidence.pieces[:200]
        ]
        exemplars = [
            [
                Cell(
                    words := _text_of(problem, problem.train.rows[at])[:300],
                    marker(kind := int(problem.train.y[at])),
                    tip=words,
                ),
                Cell(number(amount, 2), bar=abs(amount) / most, ink=kind),
            ]
            for at, amount in zip(evidence.rows.tolist(), evidence.amounts.tolist(), strict=True)
        ]
        telling = {piece: kind for piece, kind, part in evidence.pieces if abs(part) >= 0.2 * strongest and kind >= 0}
        return Verdict(
            title, _lit(problem, text, telling), evidence.verdict,
            Cells.listed(["Piece", "Adds"], pieces), Cells.listed(["Training text", evidence.measure], exemplars),
        )  # fmt: skip

    def draw(self, picture: Verdict) -> None:
        self._title.setText(picture.title)
        self.box.show_text(picture.text, len(self.workspace.lens.texts or ()) == 1)
        self.verdict.setText(picture.verdict)
        self.pieces.setVisible(picture.pieces.rows > 0)
        self.pieces.show_cells(picture.pieces)
        self.exemplars.show_cells(picture.exemplars)
