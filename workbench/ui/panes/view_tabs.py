"""The tabs that choose a view."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QTabBar

from workbench.ui.controls import described, native_keys
from workbench.ui.guard import Guarded
from workbench.ui.icons import icon
from workbench.ui.painting import text_width
from workbench.ui.theme import theme
from workbench.ui.views.view import ViewType

TAB_TYPE, TAB_PADDING, ICON_TAB_WIDTH = 15, 18, 34


class ViewTabs(Guarded, QTabBar):
    def __init__(self, chosen: Callable[[ViewType], None]) -> None:
        self.views: list[ViewType] = []
        self._room = 10_000
        super().__init__()
        described(self, "Views", "Ways to look at this step (Ctrl+1, Ctrl+2, …)")
        self.setDrawBase(False)
        self.setExpanding(False)
        self.setUsesScrollButtons(False)
        self.setIconSize(QSize(20, 20))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.currentChanged.connect(lambda at: chosen(self.views[at]))

    @property
    def chosen(self) -> ViewType:
        return self.views[self.currentIndex()]

    def offer(self, views: list[ViewType], chosen: ViewType) -> None:
        if views == self.views and chosen is self.chosen:
            return
        with QSignalBlocker(self):
            if views != self.views:
                self._list(views)
            self.setCurrentIndex(views.index(chosen))

    def _list(self, views: list[ViewType]) -> None:
        self.views = views
        while self.count():
            self.removeTab(0)
        for at, view in enumerate(views):
            self.addTab("")
            self.setAccessibleTabName(at, view.title)
            self.setTabToolTip(at, native_keys(f"{view.title} (Ctrl+{at + 1})") if at < 9 else view.title)
        self.fit_into(self._room)

    def fit_into(self, room: int) -> None:
        self._room = room
        is_tight = sum(text_width(view.title, TAB_TYPE, True) + TAB_PADDING for view in self.views) > room
        for at, view in enumerate(self.views):
            as_icon = is_tight and view.icon
            self.setTabText(at, "" if as_icon else view.title)
            self.setTabIcon(at, icon(view.icon, theme().muted, theme().faint) if as_icon else QIcon())

    def tabSizeHint(self, at: int) -> QSize:
        text = self.tabText(at)
        width = text_width(text, TAB_TYPE, True) + TAB_PADDING if text else ICON_TAB_WIDTH
        return QSize(round(width), 35)

    def minimumTabSizeHint(self, at: int) -> QSize:
        return QSize(min(ICON_TAB_WIDTH, self.tabSizeHint(at).width()), 35)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.fit_into(self._room)
        super().changeEvent(event)
