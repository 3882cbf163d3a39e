"""A step's scores, and the line that gives them at the top of a view."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from workbench.core.offers.general import Predicting
from workbench.ui.items.score_heading import spell_figure
from workbench.workspace.moment import Moment
from workbench.workspace.scores import Score, score


def scores_of(moment: Moment) -> list[Score]:
    def measure() -> list[Score]:
        scores = score(moment.run, moment.offer(Predicting), moment.is_last)
        for each in scores:  # worked out here, off the GUI thread
            _ = each.figure, each.baseline, each.by_fold, each.confusion if each.classes else each.r2
        return scores

    return moment.of_step(("scores", moment.is_last), measure)


class ScoreLine(QLabel):
    """The scores in a few words, for the top of another view."""

    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setObjectName("scores")
        self.setProperty("role", "strong")
        self.setContentsMargins(0, 0, 6, 0)

    def show_scores(self, scores: list[Score]) -> None:
        parts = (f"{each.name}{' MSE' * (not each.classes)} {spell_figure(each, each.figure)}" for each in scores)
        self.setText("   ".join(parts))
