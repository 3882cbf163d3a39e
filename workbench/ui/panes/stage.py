"""The visualization pane: the views of the current step, its narration, and the player."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from workbench.core.method import Explanation
from workbench.ui.controls import column, release_focus, row, rule
from workbench.ui.painting import Drawing
from workbench.ui.panes.activity import Activity
from workbench.ui.panes.narration import Narration
from workbench.ui.panes.transport import Transport
from workbench.ui.panes.view_tabs import ViewTabs, ViewType
from workbench.ui.theme import colour, theme
from workbench.ui.views import VIEWS
from workbench.ui.views.view import View
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.workspace import Workspace

HURRIED_STEP_SECONDS = 0.2
# While following a run as it computes: every frame drawn would take a core from the run.
RACING_FRAME_SECONDS = 0.08
ROOM_FOR_ACTIVITY = 190


@dataclass(frozen=True)
class Request:
    view: ViewType
    sight: Sight


def _derive(derive: Callable[[Sight], object], sight: Sight) -> tuple[object, Explanation]:
    if isinstance(sight, Moment):
        return derive(sight), sight.step.explain()
    return derive(sight), Explanation("Nothing has run on this data." if sight.data.rows else "", "")


class Veil(Drawing):
    """Fades a picture that belongs to earlier settings."""

    def draw(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), colour(theme().surface, 0.6))


class Stage(QFrame):
    """One picture is derived at a time, always for the newest step wanted, so playback skips when behind."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("stage")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._workspace = workspace
        self._deriver = ThreadPoolExecutor(1, "pictures")
        self._pending: tuple[Request, Future[tuple[object, Explanation]]] | None = None
        self._requested: Request | None = None
        self._prefetched: Request | None = None
        self._offered_for: Sight | None = None
        self._since_drawn = 0.0
        self.shown: Request | None = None
        self._views: dict[ViewType, View[Any]] = {}  # made on first use and kept: remaking plots pauses the GUI

        self.tabs = ViewTabs()
        self._stack = QStackedWidget()
        self._stack.addWidget(QWidget())  # blank until the first picture
        self.activity, self.narration, self.transport = Activity(workspace), Narration(), Transport(workspace)
        top = row(self.tabs, self.activity)
        top.setStretchFactor(self.activity, 1)
        layout = column(
            column(top, self.activity.bar, spacing=0), self._stack, rule(), self.narration, self.transport, spacing=4
        )
        layout.setStretchFactor(self._stack, 1)
        layout.setContentsMargins(10, 2, 10, 8)
        self.setLayout(layout)
        self.veil = Veil(self)
        self.veil.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.veil.hide()

    @property
    def view(self) -> View[Any] | None:
        """The one on screen."""
        current = self._stack.currentWidget()
        return current if isinstance(current, View) else None

    @property
    def is_up_to_date(self) -> bool:
        return self.shown == self._wanted()

    def _wanted(self, ahead: int = 0) -> Request | None:
        sight = self._workspace.sight(ahead)
        if not sight:
            return None
        if not (old := self._offered_for) or old.subject is not sight.subject:
            self._offered_for, is_same_data = sight, old is not None and old.data.name == sight.data.name
            self.tabs.offer([view for view in VIEWS if view.fits(sight)], is_same_data)
        return Request(self.tabs.chosen, sight)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.tabs.fit_into(self.width() - ROOM_FOR_ACTIVITY)

    def tick(self, seconds: float) -> None:
        player, wanted = self._workspace.player, self._wanted()
        if self._pending and self._pending[1].done():
            (request, future), self._pending = self._pending, None
            if wanted and request.view is wanted.view and request.sight.subject is wanted.sight.subject:
                self._draw(request.view, *future.result())
                self.shown, self._since_drawn = request, 0.0
            else:
                self._requested = None
        is_racing = player.following and self._workspace.progress is not None
        self._since_drawn += seconds
        if wanted and not self._pending and not (is_racing and self._since_drawn < RACING_FRAME_SECONDS):
            self._ask_for(wanted)
        self._fade_if_stale()
        if self.view:
            self.view.animate(seconds)
        self.narration.tick(seconds, is_racing or (player.playing and player.step_seconds() < HURRIED_STEP_SECONDS))
        self.activity.tick(seconds)
        self.transport.tick()

    def shut_down(self) -> None:
        self._deriver.shutdown(cancel_futures=True)
        self.narration.shut_down()

    def _view_of(self, kind: ViewType) -> View[Any]:
        if kind not in self._views:
            self._views[kind] = kind(self._workspace)
            self._stack.addWidget(self._views[kind])
        return self._views[kind]

    def _draw(self, kind: ViewType, picture: object, explanation: Explanation) -> None:
        if self.view and not isinstance(self.view, kind):
            release_focus(self.view)
        self._stack.setCurrentWidget(self._view_of(kind))
        self._views[kind].draw(picture)
        self.narration.show_explanation(explanation)

    def _ask_for(self, wanted: Request) -> None:
        if wanted != self._requested:
            self._requested = wanted
            self._pending = wanted, self._deriver.submit(_derive, wanted.view.derive, wanted.sight)
            self._view_of(wanted.view)  # a new view is built while its picture is derived
        elif self._workspace.player.playing and (following := self._wanted(1)) and following != self._prefetched:
            self._prefetched = following
            self._deriver.submit(following.view.derive, following.sight)  # what it derives stays in the cache

    def _fade_if_stale(self) -> None:
        is_stale = self._workspace.out_of_date and (self.activity.is_busy or not self._workspace.progress)
        if is_stale:
            self.veil.setGeometry(self._stack.geometry().united(self.narration.geometry()))
            self.veil.raise_()
        if is_stale == self.veil.isHidden():
            self.veil.setVisible(is_stale)
