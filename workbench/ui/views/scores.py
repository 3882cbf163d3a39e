"""Any predicting method's scores: on the training rows, and on rows that it has not seen."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.core.charts import Graph, padded
from workbench.core.metrics import Confusion
from workbench.core.offers.general import Predicting
from workbench.core.problem import Feature, Problem
from workbench.core.wording import percent
from workbench.ui.controls import Choice, column, release_focus, row
from workbench.ui.drawings import Remark
from workbench.ui.items.confusion import Card, ConfusionMatrix
from workbench.ui.items.markers import HOLLOW, UNASSIGNED
from workbench.ui.items.residuals import ResidualPlot, Residuals
from workbench.ui.items.score_heading import ScoreHeading
from workbench.ui.items.sheet import Cell, Cells, Sheet
from workbench.ui.theme import SERIES
from workbench.ui.views.dots import dimmed
from workbench.ui.views.score_line import scores_of
from workbench.ui.views.view import View
from workbench.workspace.lens import Lens
from workbench.workspace.moment import Moment
from workbench.workspace.scores import Score
from workbench.workspace.workspace import Workspace

_, FRACTIONS, BY_CLASS = DETAILS = Lens.detail, "Fractions of each class", "Precision and recall"


@dataclass(frozen=True, eq=False)
class Scores:
    problem: Problem
    scores: list[Score]
    bodies: list[Card | Cells | Residuals]
    note: str


class ScoreCard(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.heading, self.matrix, self.residuals = ScoreHeading(), ConfusionMatrix(workspace), ResidualPlot(workspace)
        self.by_class = Sheet(
            "By class", "Precision: how many of its predictions are right. Recall: how many are found"
        )
        self._stack = QStackedWidget()
        for body in (self.matrix, self.by_class, self.residuals):
            self._stack.addWidget(body)
        self.setLayout(column(self.heading, self._stack, spacing=2))

    def show_body(self, body: Card | Cells | Residuals) -> None:
        shown = self.matrix if isinstance(body, Card) else self.by_class if isinstance(body, Cells) else self.residuals
        if shown is not self._stack.currentWidget():
            release_focus(self._stack)
            self._stack.setCurrentWidget(shown)
        if isinstance(body, Card):
            self.matrix.show_card(body)
        elif isinstance(body, Cells):
            self.by_class.show_cells(body)
        else:
            self.residuals.show_residuals(body)


class ScoresView(View[Scores]):
    title = "Scores"
    offer = Predicting

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.cards, self.note = (ScoreCard(workspace), ScoreCard(workspace)), Remark()
        self.detail = Choice("Detail", "What is shown under each score", lambda detail: workspace.look(detail=detail))
        self.detail.setFixedWidth(196)
        layout = column(cards := row(*self.cards, spacing=12), row(self.note, self.detail), spacing=0)
        layout.setStretchFactor(cards, 1)
        for card in self.cards:
            cards.setStretchFactor(card, 1)
        self.setLayout(layout)

    @staticmethod
    def derive(moment: Moment) -> Scores:
        scores, note = scores_of(moment), ""
        if not any(each.is_unseen for each in scores):
            is_to_come = moment.preparation.testing.cross_validates
            note = (
                "Cross-validation scores the last step." if is_to_come else "No rows were held out, so this flatters."
            )
        bodies = [_of_classes(moment, each) if each.classes else _residuals(moment, each, scores) for each in scores]
        return Scores(moment.problem, scores, bodies, note)

    def draw(self, picture: Scores) -> None:
        self.note.show_text(picture.note)
        self.detail.offer([(each, each) for each in DETAILS], self.workspace.lens.detail)
        self.detail.setVisible(bool(picture.problem.classes))
        for at, card in enumerate(self.cards):
            card.setVisible(at == len(picture.scores) - 1 if self.is_narrow else at < len(picture.scores))
            if at < len(picture.scores):
                card.heading.show_score(picture.problem, picture.scores[at])
                card.show_body(picture.bodies[at])


def _of_classes(moment: Moment, score: Score) -> Card | Cells:
    if moment.lens.detail == BY_CLASS:
        return _by_class(moment.problem, score.confusion)
    chosen = None if moment.selected is None else moment.selected[score.rows]
    selected = None if chosen is None else Confusion.of(score.truth[chosen], score.predicted[chosen], score.classes)
    return Card(moment.problem, score, selected, moment.lens.detail == FRACTIONS)


def _by_class(problem: Problem, confusion: Confusion) -> Cells:
    measures, sizes = (
        np.column_stack([confusion.precision, confusion.recall, confusion.f1]),
        confusion.counts.sum(axis=1),
    )
    whys = "It is never predicted", "It does not occur in these rows", "It needs both precision and recall"

    def line(at: int) -> list[Cell]:
        cells = (
            Cell(percent(share), bar=share) if share == share else Cell("undefined", is_quiet=True, tip=why)
            for share, why in zip(measures[at].tolist(), whys, strict=True)
        )
        return [Cell(problem.classes[at], at % SERIES), *cells, Cell(f"{sizes[at]:,}", is_quiet=True)]

    return Cells([Cell(head) for head in ("", "Precision", "Recall", "F1", "Rows")], len(sizes), line)


def _residuals(moment: Moment, score: Score, scores: list[Score]) -> Residuals:
    """All on the same axes, so that they can be compared."""
    problem = moment.problem
    assert problem.amount
    reach = 1.1 * max(np.abs(each.truth - each.predicted).max() for each in scores) or 1
    low, high = padded(np.concatenate([each.predicted for each in scores]), 0.06, 0.06)
    across = Feature(f"Predicted {problem.target}", is_date=problem.amount.is_date)
    graph = Graph(across, Feature("Residual"), (low, high, -reach, reach), [], is_counted=False)
    styles = dimmed(np.full(len(score.rows), HOLLOW if score.is_unseen else UNASSIGNED, np.uint8), moment, score.rows)
    points = np.array([score.predicted, score.truth - score.predicted])
    return Residuals(problem, score.rows, points, styles, moment.selected is not None, graph)
