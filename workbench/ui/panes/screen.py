"""One run's picture with its narration. One picture is derived at a time, for the newest step wanted."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.core.method import Explanation
from workbench.core.progress import become_a_worker
from workbench.ui.controls import column, holder, release_focus, rule
from workbench.ui.drawings import Drawing
from workbench.ui.guard import Guarded
from workbench.ui.items.question import Question
from workbench.ui.panes.narration import FORMULA_HEIGHT, Narration
from workbench.ui.teaching.options import Options
from workbench.ui.teaching.questions import question_of
from workbench.ui.theme import colour, theme
from workbench.ui.views import views_of
from workbench.ui.views.scatter_view import ScatterView
from workbench.ui.views.view import View, ViewType
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.quiz import guess
from workbench.workspace.workspace import Workspace

HURRIED_STEP_SECONDS = 0.2
# While following a run as it computes: every frame drawn would take a core from the run. So each is followed by a rest
# some times as long as it took to derive, within these bounds.
RACING_REST, RACING_SECONDS = 4, (0.1, 0.8)
LONGER_THAN_ANY_MOTION = 10.0
WIDE, LOW_OPTIONS_HEIGHT = 1.75, 38
Derived = tuple[object, Explanation, Question | None]


@dataclass(frozen=True)
class Request:
    view: ViewType
    sight: Sight


def _derive(derive: Callable[[Sight], object], sight: Sight) -> Derived:
    if not isinstance(sight, Moment):
        return derive(sight), Explanation("Nothing has run on this data." if sight.data.rows else "", ""), None
    explanation, question = sight.step.explain(), question_of(sight)
    if question:
        sentence = f"{question.verdict} {explanation.sentence}" if question.is_revealed else question.prompt
        explanation = Explanation(sentence, "")
    return derive(sight), explanation, question


class Veil(Drawing):
    """Fades a picture that belongs to earlier settings."""

    def draw(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), colour(theme().surface, 0.6))


class Screen(Guarded, QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._deriver = ThreadPoolExecutor(1, "pictures", become_a_worker)
        self._pending: tuple[Request, Future[Derived]] | None = None
        self._requested: Request | None = None
        self._prefetched: Request | None = None
        self._offered_for: object = None
        self.offered: list[ViewType] = []
        self._rest = self._waited = 0.0
        self.shown: Request | None = None
        self._views: dict[ViewType, View[Any]] = {}  # made on first use and kept: remaking plots pauses the GUI
        self._drawn: set[ViewType] = set()
        self._is_bare = self._is_shared = False

        self._stack = QStackedWidget()
        self._stack.addWidget(QWidget())  # blank until the first picture
        self.narration, self.options = Narration(), Options(partial(guess, workspace))
        self.options.hide()
        self.words = holder(column(rule(), column(self.narration, self.options, spacing=0), spacing=4))
        layout = column(self._stack, self.words, spacing=4)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        self.veil = Veil(self)
        self.veil.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.veil.hide()

    @property
    def view(self) -> View[Any] | None:
        current = self._stack.currentWidget()
        return current if isinstance(current, View) else None

    @property
    def is_up_to_date(self) -> bool:
        return self.shown == self.wanted()

    def wanted(self, ahead: int = 0) -> Request | None:
        if not (sight := self.workspace.sight(ahead)):
            return None
        if self._offered_for is not sight.subject:
            self._offered_for, self.offered = sight.subject, views_of(sight)
        titles = sight.lens.data_view, sight.lens.view
        chosen = (view for title in titles for view in self.offered if view.title == title)
        return Request(next(chosen, self.offered[0]), sight)

    def dress(self, is_bare: bool, is_shared: bool) -> None:
        """A bare view has no tools, and one that shares the stage shows only its main part."""
        if (is_bare, is_shared) != (self._is_bare, self._is_shared):
            self._is_bare, self._is_shared = is_bare, is_shared
            self.empty()

    def empty(self) -> None:
        release_focus(self)
        for view in self._views.values():
            self._stack.removeWidget(view)
            view.hide()
            view.deleteLater()
        self._views, self._drawn, self.offered = {}, set(), []
        self.shown = self._requested = self._prefetched = self._pending = self._offered_for = None
        self._explain(Explanation("", ""), None)

    def tick(self, seconds: float, is_busy: bool) -> None:
        player, wanted = self.workspace.player, self.wanted()
        if self._pending and self._pending[0].view not in self._views:
            self._view_of(self._pending[0].view)  # in a tick of its own, while its picture is derived
        elif self._pending and self._pending[1].done():
            (request, future), self._pending = self._pending, None
            if wanted and request.view is wanted.view and request.sight.subject is wanted.sight.subject:
                self._draw(request.view, *future.result())
                self.shown, self._rest = request, min(RACING_REST * self._waited + RACING_SECONDS[0], RACING_SECONDS[1])
            else:
                self._requested = None
        is_racing = player.following and self.workspace.crew.progress("run") is not None
        self._rest, self._waited = self._rest - seconds, self._waited + seconds if self._pending else 0.0
        if wanted and not self._pending and not (is_racing and self._rest > 0):
            self._ask_for(wanted)
        self._fade(self.workspace.out_of_date and (is_busy or not self.workspace.progress))
        if self.view:
            self.view.animate(LONGER_THAN_ANY_MOTION if is_racing else seconds)
        self.narration.tick(seconds, is_racing or (player.playing and player.step_seconds() < HURRIED_STEP_SECONDS))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._explain(self.narration.explanation, self.options.question)

    def shut_down(self) -> None:
        self._deriver.shutdown(cancel_futures=True)
        self.narration.shut_down()

    def _view_of(self, kind: ViewType) -> View[Any]:
        if kind not in self._views:
            view = self._views[kind] = kind(self.workspace)
            if self._is_bare:
                view.strip()
            self._stack.addWidget(view)
        return self._views[kind]

    def _draw(self, kind: ViewType, picture: object, explanation: Explanation, question: Question | None) -> None:
        if self.view and not isinstance(self.view, kind):
            release_focus(self.view)
        self._stack.setCurrentWidget(view := self._view_of(kind))
        if isinstance(view, ScatterView):
            view.scatter.question = question
        view.is_narrow = self._is_shared
        view.draw(picture)
        if self._is_shared and kind not in self._drawn:  # after the view has had its own say on its halves
            view.narrow()
        self._drawn.add(kind)
        self._explain(explanation, question)
        # Qt would paint first and lay out afterwards, so a new picture would jump and be painted twice.
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def _explain(self, explanation: Explanation, question: Question | None) -> None:
        is_wide = self.width() > WIDE * self.height()
        has_formula = not (self._is_shared or question)
        self.narration.show_explanation(explanation, has_formula, self._is_shared or (is_wide and not question))
        self.options.setFixedHeight(LOW_OPTIONS_HEIGHT if is_wide else FORMULA_HEIGHT)
        if question or self.options.question:
            self.options.show_question(question)

    def _ask_for(self, wanted: Request) -> None:
        if wanted != self._requested:
            self._requested = wanted
            self._pending = wanted, self._deriver.submit(_derive, wanted.view.derive, wanted.sight)
        elif self.workspace.player.playing and (following := self.wanted(1)) and following != self._prefetched:
            self._prefetched = following
            self._deriver.submit(following.view.derive, following.sight)  # what it derives stays in the cache

    def _fade(self, is_stale: bool) -> None:
        if is_stale:
            self.veil.setGeometry(self.rect())
            self.veil.raise_()
        if is_stale == self.veil.isHidden():
            self.veil.setVisible(is_stale)
