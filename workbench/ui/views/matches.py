"""Test images with their best matches, the running accuracy, and a gallery of every pair."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from workbench.core.arrays import Mask
from workbench.core.offers.neighbours import Matches
from workbench.core.wording import percent
from workbench.ui.controls import Button, column, holder, row
from workbench.ui.items.curve import Curve, Progressing, Series
from workbench.ui.items.image_pairs import (
    MATCHES_SHOWN,
    ONLY_IN_MATCH,
    ONLY_IN_TEST,
    BestMatches,
    Likeness,
    PairGallery,
    Pairs,
)
from workbench.ui.items.legend import Legend
from workbench.ui.items.markers import INK
from workbench.ui.items.pictures import Greys
from workbench.ui.views.view import View, side_by_side
from workbench.workspace.lens import Selection
from workbench.workspace.moment import Moment
from workbench.workspace.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Matching:
    pairs: Pairs
    best: Likeness
    accuracy: Series
    selection: Selection | None
    chosen: Mask  # the pairs with a selected image, or all


class MatchesView(View[Matching]):
    title = "Matches"
    offer = Matches

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.best, self.curve = BestMatches(), Curve(workspace.player.seek)
        self.gallery = PairGallery(workspace.player.seek)
        self._picture: Matching | None = None
        self.all = Button("All pairs", "List every test image", partial(self._filter, False))
        self.mistakes = Button("Mistakes", "List only the wrongly labelled test images", partial(self._filter, True))
        for button in (self.all, self.mistakes):
            button.setCheckable(True)
        legend = Legend()
        legend.show_entries((("shared ink", INK), ("test only", ONLY_IN_TEST), ("match only", ONLY_IN_MATCH)))
        above = side_by_side((self.best, 69), (self.curve, 31))
        below = holder(column(row(legend, self.all, self.mistakes), self.gallery, spacing=4))
        self.setLayout(column(side_by_side((above, 61), (below, 39), orientation=Qt.Orientation.Vertical)))
        self.commands |= {"down": partial(self.gallery.go, True), "up": partial(self.gallery.go, False)}

    @staticmethod
    def derive(moment: Moment) -> Matching:
        step, problem, newest = moment.offer(Matches), moment.problem, moment.newest
        assert isinstance(newest, Matches)
        assert problem.data.images is not None
        partners = newest.partners()
        wrong = problem.train.y[partners] != problem.test.y[: len(partners)]
        accuracy = 100 * np.cumsum(~wrong) / np.arange(1, len(wrong) + 1)
        matches, scores = moment.of_step("best", partial(step.best_matches, MATCHES_SHOWN))
        pairs = Pairs(problem, Greys.of(moment), step.query, partners, wrong)
        title = f"Test {problem.data.noun.one} {step.query + 1:,}"
        chosen = np.ones(len(partners), bool)
        if (selected := moment.selected) is not None:
            chosen = selected[problem.test.rows[: len(partners)]] | selected[problem.train.rows[partners]]
        low = min(90.0, 10 * np.floor(accuracy[min(50, len(accuracy) - 1) :].min() / 10))
        counted = f"Test {problem.data.noun.many}"
        return Matching(
            pairs,
            Likeness(
                problem,
                pairs.greys,
                title,
                pairs.greys.levels(problem.test.rows[step.query]),
                problem.test.y[step.query],
                matches,
                scores,
                step.score_name,
            ),
            Series("Accuracy so far", counted, accuracy.clip(low), len(problem.test), low, 100, "%"),
            moment.lens.selection,
            chosen,
        )

    def draw(self, picture: Matching) -> None:
        old, self._picture, pairs = self._picture, picture, picture.pairs
        self.best.show_likeness(picture.best)
        self.curve.show_progress(
            Progressing(picture.accuracy, pairs.query, percent(1 - pairs.wrong[: pairs.query + 1].mean(), 2))
        )
        self.all.show_text(f"{'Selected' if picture.selection else 'All'} {np.count_nonzero(picture.chosen):,}")
        self.mistakes.show_text(f"Mistakes {np.count_nonzero(pairs.wrong & picture.chosen):,}")
        self._list(jump=picture.selection is not None and (not old or old.selection is not picture.selection))

    def _filter(self, only_mistakes: bool) -> None:
        self.workspace.look(only_mistakes=only_mistakes)
        self._list(jump=True)

    def _list(self, jump: bool) -> None:
        """With `jump`, the player goes to the first pair listed unless it is on one."""
        only_mistakes = self.workspace.lens.only_mistakes
        self.all.setChecked(not only_mistakes)
        self.mistakes.setChecked(only_mistakes)
        if picture := self._picture:
            listed = np.flatnonzero(picture.chosen & picture.pairs.wrong if only_mistakes else picture.chosen)
            self.gallery.show_pairs(picture.pairs, listed)
            if jump and len(listed) and picture.pairs.query not in listed:
                self.workspace.player.seek(int(listed[0]))
