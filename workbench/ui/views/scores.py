"""Accuracy and the confusion matrix, on the training rows and on unseen rows."""

from workbench.core.metrics import Confusion
from workbench.core.offers import Classifying
from workbench.ui.controls import row
from workbench.ui.items.confusion import Card, ConfusionCard
from workbench.ui.views.view import View
from workbench.workspace.moment import Moment
from workbench.workspace.scores import Score, score
from workbench.workspace.workspace import Workspace


def scores_of(moment: Moment) -> list[Score]:
    return moment.of_step(("scores", moment.complete), lambda: score(moment.run, moment.offer(Classifying)))


class ScoresView(View[list[Card]]):
    title = "Scores"
    offer = Classifying

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.cards = ConfusionCard(workspace), ConfusionCard(workspace)
        self.setLayout(row(*self.cards))

    @staticmethod
    def derive(moment: Moment) -> list[Card]:
        problem, selection = moment.problem, moment.lens.selection

        def of_selection(score: Score) -> Confusion | None:
            if selection is None:
                return None
            chosen = selection.rows[score.rows]
            return Confusion.of(score.truth[chosen], score.predicted[chosen], len(problem.classes))

        return [Card(problem, score, of_selection(score)) for score in scores_of(moment)]

    def draw(self, picture: list[Card]) -> None:
        for at, widget in enumerate(self.cards):
            widget.setVisible(at < len(picture))
            if at < len(picture):
                widget.show_card(picture[at])
