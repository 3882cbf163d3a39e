"""Two texts with their shared pieces lit and their kernel worked out; and a model's verdict on one."""

from collections.abc import Mapping
from dataclasses import dataclass

from workbench.core.offers.kernels import Comparing, Separating
from workbench.core.offers.neighbours import Evidence, Reading
from workbench.core.problem import Problem
from workbench.core.wording import capital, number
from workbench.ui.controls import Button, column, holder, label, row
from workbench.ui.items.markers import UNASSIGNED
from workbench.ui.items.sheet import Cell, Cells, Sheet
from workbench.ui.items.text_box import LitText, TextBox
from workbench.ui.theme import SERIES
from workbench.ui.views.view import View, side_by_side
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.workspace import Workspace

MOST_TERMS, MOST_EXEMPLARS, LONGEST_EXEMPLAR = 12, 12, 400


def _text_of(problem: Problem, row: int) -> str:
    assert problem.corpus
    return problem.corpus.texts[row].replace("\r\n", "\n")


def _lit(problem: Problem, text: str, series: Mapping[str, int]) -> LitText:
    assert problem.corpus
    pieces = problem.corpus.pieces.located(text)
    return LitText(text, [(start, end, series[piece]) for piece, start, end in pieces if piece in series])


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
        back = Button("Use the rows", "Drop what was typed", lambda: workspace.look(pair=None), role="link")
        left = column(
            row(self._titles[0], back), self.boxes[0], self._titles[1], self.boxes[1], self.working, spacing=3
        )
        self.setLayout(column(side_by_side((holder(left), 64), (self.shared, 36))))

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        return super().fits(sight) and _is_text(sight)

    @staticmethod
    def derive(moment: Moment) -> Pair:
        problem, step, typed = moment.problem, moment.offer(Comparing), moment.typed_pair
        assert problem.corpus
        rows, pieces = moment.compared_rows(step), problem.corpus.pieces
        texts = typed or [_text_of(problem, problem.train.rows[row]) for row in rows]
        shared, dots = pieces.compared(*texts)
        _, plain, value = step.kernel.worked(*dots)
        parts = [str(each[3]) for each in shared[:MOST_TERMS]] + ["…"] * (len(shared) > MOST_TERMS)
        working = f"a · b = {' + '.join(parts) + ' = ' if len(parts) > 1 else ''}{dots[0]:,}"

        def line(at: int) -> list[Cell]:
            piece, first, second, term = shared[at]
            name = piece.replace(" ", "␣") if pieces.kind == "spectrum" else piece
            return [Cell(name), Cell(str(first)), Cell(str(second)), Cell(str(term), is_strong=True)]

        heads = [Cell(head) for head in ("Shared", "a", "b", "Smaller" if pieces.takes_the_smaller else "Product")]
        return Pair(
            [f"{name}: {'typed' if typed else problem.name(row)}" for name, row in zip("ab", rows, strict=True)],
            [_lit(problem, text, {each[0]: 1 for each in shared}) for text in texts],
            Cells(heads, len(shared), line),
            working + f"\nk(a, b) = {plain} = {number(value, 3)}" * (plain != "a · b"),
        )

    def draw(self, picture: Pair) -> None:
        pair = self.workspace.lens.pair
        for title, box, name, text in zip(self._titles, self.boxes, picture.titles, picture.texts, strict=True):
            title.setText(name)
            box.show_text(text, pair is not None and pair[0] == self.workspace.player.index)
        self.shared.show_cells(picture.shared)
        self.working.setText(picture.working)

    def _type(self) -> None:
        player = self.workspace.player
        player.seek(player.index)  # which pauses it
        self.workspace.look(pair=(player.index, tuple(box.toPlainText() for box in self.boxes)))


@dataclass(frozen=True, eq=False)
class Verdict:
    title: str
    text: LitText
    verdict: str
    pieces: Cells
    exemplars: LitText


def _exemplars(problem: Problem, evidence: Evidence, text: str) -> LitText:
    """What each shares with the text is lit in the colour of its class."""
    assert problem.corpus
    listed, spans, asked = "", list[tuple[int, int, int]](), problem.corpus.pieces.cut(text)
    for at, amount in zip(evidence.rows[:MOST_EXEMPLARS].tolist(), evidence.amounts.tolist(), strict=False):
        answer, words = problem.train.y[at], _text_of(problem, problem.train.rows[at])
        listed += f"{problem.spell_answer(answer)}, {evidence.measure.lower()} {number(amount, 2)}:  "
        lit = _lit(problem, words[:LONGEST_EXEMPLAR], dict.fromkeys(asked, int(answer) if problem.classes else 0))
        spans += [(len(listed) + start, len(listed) + end, series) for start, end, series in lit.spans]
        listed += lit.text + "…" * (len(words) > LONGEST_EXEMPLAR) + "\n\n"
    return LitText(listed.rstrip(), spans)


class VerdictView(View[Verdict]):
    title = "Verdict"
    offer = Reading

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.box = TextBox("Text", lambda: workspace.look(text=self.box.toPlainText()))
        self.box.setFixedHeight(78)
        self._title, self.verdict = label("", "muted", wrap=True), label("", "verdict", wrap=True)
        self.pieces = Sheet("Pieces", "What each piece of the text adds to the score")
        self.exemplars = TextBox("Exemplars", None, "The training texts that count most, with the shared pieces lit")
        body = side_by_side((self.pieces, 27), (self.exemplars, 73))
        layout = column(self._title, self.box, self.verdict, body, spacing=4)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)

    @classmethod
    def fits(cls, sight: Sight) -> bool:
        return super().fits(sight) and _is_text(sight)

    @staticmethod
    def derive(moment: Moment) -> Verdict:
        problem, typed = moment.problem, moment.lens.text
        assert problem.corpus
        step = moment.offer(Reading)
        row = moment.row_in_question(step.query)
        if isinstance(step, Separating) and step.mistaken is not None and moment.selected is None:
            row = int(problem.train.rows[step.mistaken])
        truth, part = problem.data.column(problem.target or "").cell(row), " (a test row)" * (row in problem.test.rows)
        title = f"{capital(problem.data.row_name(row))}{part}, truly {truth}. Type your own, or select a row."
        text, title = (_text_of(problem, row), title) if typed is None else (typed, "Your text")
        evidence = step.evidence(text)
        is_wrong = typed is None and truth in problem.classes and problem.classes[int(evidence.answer)] != truth
        strongest = max((abs(part) for _, _, part in evidence.pieces), default=1)

        def marker(kind: int) -> int:
            return kind % SERIES if kind >= 0 and problem.classes else UNASSIGNED

        pieces = [
            [Cell(piece, marker(kind)), Cell(number(part, 2), bar=abs(part) / strongest, ink=kind)]
            for piece, kind, part in evidence.pieces[:200]
        ]
        telling = {piece: kind for piece, kind, part in evidence.pieces if abs(part) >= 0.2 * strongest and kind >= 0}
        guess = ". None of its pieces is known, so this is a guess." * (not problem.corpus.vector(text).values.nnz)
        lit, exemplars = _lit(problem, text, telling), _exemplars(problem, evidence, text)
        return Verdict(
            title,
            lit,
            evidence.verdict + ": wrong" * is_wrong + guess,
            Cells.listed(["Piece", "Adds"], pieces),
            exemplars,
        )

    def draw(self, picture: Verdict) -> None:
        self._title.setText(picture.title)
        self.box.show_text(picture.text, self.workspace.lens.text is not None)
        self.verdict.setText(picture.verdict)
        self.pieces.setVisible(picture.pieces.rows > 0)
        self.pieces.show_cells(picture.pieces)
        self.exemplars.show_text(picture.exemplars, False)
