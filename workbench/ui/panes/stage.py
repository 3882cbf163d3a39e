"""The visualization pane: a slide's heading, the tabs, one run or two side by side, and the player."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from workbench.desk.desk import Desk
from workbench.ui.controls import Button, Tick, column, holder, label, row, show
from workbench.ui.guard import Guarded
from workbench.ui.panes.activity import Activity
from workbench.ui.panes.run_heading import RunHeading
from workbench.ui.panes.screen import Request, Screen
from workbench.ui.panes.transport import Transport
from workbench.ui.panes.view_tabs import ViewTabs
from workbench.ui.teaching.slide_heading import SlideHeading
from workbench.ui.views.view import View, ViewType
from workbench.workspace.workspace import Workspace

ROOM_FOR_ACTIVITY = 190


class Venue(Enum):
    WINDOW = auto()
    PROJECTOR = auto()
    PAPER = auto()


class Side(QWidget):
    """A run's screen, with what it needs only beside another."""

    def __init__(self, own: Workspace, other: Workspace, name: str) -> None:
        super().__init__()
        self.heading, self.picture, self.transport = (
            RunHeading(own, other, name),
            Screen(own),
            Transport(own, True),
        )
        layout = column(self.heading, self.picture, self.transport, spacing=4)
        layout.setStretchFactor(self.picture, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)


class Stage(Guarded, QFrame):
    def __init__(self, desk: Desk, venue: Venue = Venue.WINDOW) -> None:
        super().__init__()
        self.setObjectName("stage" if venue is Venue.WINDOW else "slide")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._desk, self._venue, workspace, comparison = desk, venue, desk.workspace, desk.comparison
        self.heading = SlideHeading(desk, has_title=venue is not Venue.WINDOW, has_controls=venue is Venue.PROJECTOR)
        self.tabs, self.activity, self.transport = ViewTabs(self._choose), Activity(comparison), Transport(workspace)
        self.live = Side(workspace, comparison.pinned, "Live")
        self.pinned: Side | None = None
        self.trouble = label("", "warning", wrap=True)
        self._linked = Tick("Play together", "One player for both runs, or one for each", comparison.link)
        self._unlike = label("Dropping gaps gives them different rows", "warning")
        swap = Button("Swap", "Change places, so that the controls act on the other run", comparison.swap, role="link")
        unpin = Button("Unpin", "Go on with the live run alone (Ctrl+P)", comparison.toggle, role="link")
        self._comparing = holder(row(self._linked, self._unlike, None, swap, unpin, spacing=10))
        self._top = holder(top := row(self.tabs, self.activity))
        top.setStretchFactor(self.activity, 1)
        self._sides = row(self.live, spacing=12)
        self._sides.setStretchFactor(self.live, 1)
        tabs = column(self._top, self.activity.bar, spacing=0)
        layout = column(self.heading, tabs, self.trouble, self._sides, self._comparing, self.transport, spacing=4)
        layout.setStretchFactor(self._sides, 1)
        layout.setContentsMargins(*(10, 2, 10, 8) if venue is Venue.WINDOW else (14, 8, 14, 8))
        self.setLayout(layout)
        self._dress()

    @property
    def screens(self) -> list[Screen]:
        return [side.picture for side in (self.live, self.pinned) if side and not side.isHidden()]

    @property
    def view(self) -> View[Any] | None:
        return self.live.picture.view

    @property
    def commands(self) -> Mapping[str, Callable[[], None]]:
        """What the menus can ask of the picture. While a question is open, Up and Down go through its options."""
        options, own = self.live.picture.options, self.view.commands if self.view else {}
        is_open = options.question and not options.question.is_revealed
        return own | {"down": partial(options.go, 1), "up": partial(options.go, -1)} if is_open else own

    @property
    def shown(self) -> Request | None:
        return self.live.picture.shown

    @property
    def is_up_to_date(self) -> bool:
        is_whole = len(self.screens) == 1 + self._desk.comparison.is_on
        return is_whole and all(screen.is_up_to_date for screen in self.screens)

    @property
    def is_finished(self) -> bool:
        """Whether nothing is still to arrive: no step, trial, figure or formula."""
        screens = self.screens
        if any(each.workspace.progress or each.workspace.crew.progress("outcome") for each in screens):
            return False
        return self.is_up_to_date and all(each.narration.is_typeset for each in screens)

    def frame_like(self, other: "Stage") -> None:
        for own, theirs in zip(self.screens, other.screens, strict=False):
            if own.view and theirs.view and type(own.view) is type(theirs.view):
                own.view.frame_like(theirs.view)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.tabs.fit_into(self.width() - ROOM_FOR_ACTIVITY)

    def tick(self, seconds: float) -> None:
        self._dress()
        if wanted := self.live.picture.wanted():
            self.tabs.offer(self.live.picture.offered, wanted.view)
        self.activity.tick(seconds)
        self.heading.tick()
        self.transport.tick()
        for side in (self.live, self.pinned):
            if side and not side.isHidden():
                side.picture.tick(seconds, self.activity.is_busy or side is self.pinned)
                if not side.heading.isHidden():
                    side.heading.tick(is_named=not self._top.isHidden())
                    side.transport.tick()

    def shut_down(self) -> None:
        for side in filter(None, (self.live, self.pinned)):
            side.picture.shut_down()

    def _choose(self, view: ViewType) -> None:
        """Someone who is judging a result goes on doing so when the method changes."""
        titles = (None, view.title) if view.icon else (view.title, None)
        self._desk.workspace.look(view=titles[0], data_view=titles[1])

    def _dress(self) -> None:
        comparison, slide, workspace = self._desk.comparison, self._desk.deck.showing, self._desk.workspace
        is_paired, is_window = comparison.is_on, self._venue is Venue.WINDOW
        has_tools = is_window or (self._venue is Venue.PROJECTOR and not slide)
        is_apart = is_paired and not comparison.is_linked
        # On a still slide the caption says it all, and the picture gets the room.
        has_words = is_window or not slide or not slide.caption or slide.moves or workspace.lens.quiz is not None
        if is_paired and not self.pinned:
            self.pinned = Side(comparison.pinned, workspace, "Pinned")
            self._sides.insertWidget(0, self.pinned, 1)
            self.pinned.show()
        if self.pinned and self.pinned.isHidden() == is_paired:
            self.pinned.picture.empty()
            show(self.pinned, is_paired)
        for side in filter(None, (self.live, self.pinned)):
            side.picture.dress(is_paired or not has_tools, is_paired)
            show(side.heading, is_paired)
            show(side.transport, is_apart and has_tools)
            show(side.picture.words, has_words)
        show(self.heading, slide is not None or self._venue is Venue.PROJECTOR)
        show(self._top, has_tools)
        show(self.activity.bar, self._venue is not Venue.PAPER or slide is not None)
        show(self.transport, has_tools and not is_apart)
        show(self._comparing, is_paired and has_tools)
        show(self.trouble, self._venue is Venue.PROJECTOR and workspace.trouble is not None)
        if workspace.trouble:
            self.trouble.setText(workspace.trouble.message)
        if is_paired:
            self._linked.setChecked(comparison.is_linked)
            show(self._unlike, not comparison.has_same_rows)
