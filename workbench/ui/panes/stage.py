"""The visualization pane: the views of the current step, its narration, and the player."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabBar, QWidget

from workbench.core.dataset import Dataset
from workbench.core.method import Explanation
from workbench.ui.controls import column, described, row, rule
from workbench.ui.panes.activity import Activity
from workbench.ui.panes.narration import Narration
from workbench.ui.panes.transport import Transport
from workbench.ui.views import VIEWS
from workbench.ui.views.table import Rows, TableView
from workbench.ui.views.view import View
from workbench.workspace.moment import Moment
from workbench.workspace.workspace import Workspace

ViewType = type[View[Any]]

HURRIED_STEP_SECONDS = 0.2


@dataclass(frozen=True)
class Request:
    view: ViewType
    moment: Moment


def _derive(derive: Callable[[Moment], object], moment: Moment) -> tuple[object, Explanation]:
    return derive(moment), moment.step.explain()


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
        self._bare_data: Dataset | None = None
        self.shown: Request | None = None
        self.offered: list[ViewType] = []
        self._views: dict[ViewType, View[Any]] = {}  # made on first use and kept: remaking plots pauses the GUI

        self.tabs = described(QTabBar(), "Views", "Ways to look at this step (Ctrl+1, Ctrl+2, …)")
        self.tabs.setDrawBase(False)
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._stack = QStackedWidget()
        self._stack.addWidget(QWidget())  # blank until the first picture
        self.activity, self.narration, self.transport = Activity(workspace), Narration(), Transport(workspace)
        top = row(self.tabs, self.activity)
        top.setStretchFactor(self.activity, 1)
        layout = column(column(top, rule(), spacing=0), self._stack, rule(), self.narration, self.transport, spacing=4)
        layout.setStretchFactor(self._stack, 1)
        layout.setContentsMargins(10, 2, 10, 8)
        self.setLayout(layout)

    @property
    def view(self) -> View[Any] | None:
        """The one on screen."""
        current = self._stack.currentWidget()
        return current if isinstance(current, View) else None

    @property
    def is_up_to_date(self) -> bool:
        return self.shown == self._wanted()

    def _wanted(self, ahead: int = 0) -> Request | None:
        moment = self._workspace.moment(ahead)
        if not moment:
            return None
        self._offer([view for view in VIEWS if isinstance(moment.run.steps[0], view.offer)])
        return Request(self.offered[self.tabs.currentIndex()], moment)

    def tick(self, seconds: float) -> None:
        player, wanted = self._workspace.player, self._wanted()
        if self._pending and self._pending[1].done():
            (request, future), self._pending = self._pending, None
            if wanted and request.view is wanted.view and request.moment.run is wanted.moment.run:
                self._draw(request.view, *future.result())
                self.shown = request
            else:
                self._requested = None
        if not wanted:
            self._show_bare_data()
        elif not self._pending and wanted != self._requested:
            self._requested = wanted
            self._pending = wanted, self._deriver.submit(_derive, wanted.view.derive, wanted.moment)
            self._view_of(wanted.view)  # a new view is built while its picture is derived
        elif not self._pending and player.playing and (following := self._wanted(1)) != self._prefetched and following:
            self._prefetched = following
            self._deriver.submit(following.view.derive, following.moment)  # what it derives stays in the cache
        if self.view:
            self.view.animate(seconds)
        is_racing = player.following and self._workspace.progress is not None
        self.narration.tick(seconds, is_racing or (player.playing and player.step_seconds() < HURRIED_STEP_SECONDS))
        self.activity.tick(seconds)
        self.transport.tick()

    def shut_down(self) -> None:
        self._deriver.shutdown(cancel_futures=True)
        self.narration.shut_down()

    def _offer(self, views: list[ViewType]) -> None:
        if views != self.offered:
            self.offered = views
            with QSignalBlocker(self.tabs):
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for view in views:
                    self.tabs.addTab(view.title)

    def _view_of(self, kind: ViewType) -> View[Any]:
        if kind not in self._views:
            self._views[kind] = kind(self._workspace)
            self._stack.addWidget(self._views[kind])
        return self._views[kind]

    def _draw(self, kind: ViewType, picture: object, explanation: Explanation) -> None:
        self._stack.setCurrentWidget(self._view_of(kind))
        self._views[kind].draw(picture)
        self.narration.show_explanation(explanation)
        self._bare_data = None

    def _show_bare_data(self) -> None:
        """Data on which nothing could run is still shown."""
        recipe = self._workspace.recipe
        if recipe and recipe.data is not self._bare_data and not self._workspace.progress:
            self._offer([TableView])
            self._draw(TableView, Rows(recipe.data), Explanation("Nothing has run on this data yet.", ""))
            self._bare_data, self.shown, self._requested, self._prefetched = recipe.data, None, None, None
