"""What the data and model panes share: a scrolling column, and a place for trouble."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLayout, QScrollArea, QWidget

from workbench.core.reading import ReadOptions
from workbench.data.loading import Source
from workbench.ui.controls import Button, clear, column, holder, label, release_focus, row
from workbench.ui.guard import Guarded
from workbench.workspace.trouble import Pane, Trouble
from workbench.workspace.workspace import Workspace

AdjustReading = Callable[[tuple[Source, ReadOptions]], None]


class Notice(QFrame):
    def __init__(self, workspace: Workspace, pane: Pane, adjust_reading: AdjustReading | None) -> None:
        super().__init__()
        self._adjust_reading = adjust_reading
        self.setObjectName("notice")
        self._workspace, self._pane = workspace, pane
        self.trouble: Trouble | None = None
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._remedies = column(spacing=4)
        dismiss = Button("Dismiss", "Hide this message", lambda: workspace.complain(None), role="link")
        layout = column(self.message, self._remedies, row(None, dismiss), spacing=4)
        layout.setContentsMargins(9, 8, 9, 5)
        self.setLayout(layout)
        self.hide()

    def refresh(self) -> bool:
        """Whether there is a new message."""
        trouble = self._workspace.trouble
        trouble = trouble if trouble and trouble.pane == self._pane else None
        if trouble is self.trouble:
            return False
        self.trouble = trouble
        release_focus(self)
        self.setVisible(trouble is not None)
        clear(self._remedies)
        if trouble:
            self.message.setText(trouble.message)
            for name, remedy in trouble.remedies:
                self._remedies.addWidget(Button(name, name, remedy))
            if trouble.unread and self._adjust_reading:
                adjust = partial(self._adjust_reading, trouble.unread)
                self._remedies.addWidget(Button("Reading options", "Say how the file should be read", adjust))
        return trouble is not None


class SidePane(Guarded, QScrollArea):
    def __init__(self, workspace: Workspace, pane: Pane, adjust_reading: AdjustReading | None = None) -> None:
        super().__init__()
        self.workspace, self.notice = workspace, Notice(workspace, pane, adjust_reading)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumWidth(200)
        workspace.on_change(self._changed)

    def fill(self, *parts: QWidget | QLayout | None) -> None:
        layout = column(*parts, spacing=7)
        layout.setContentsMargins(4, 4, 4, 0)
        content = holder(layout)
        content.setObjectName("side")
        content.setMinimumWidth(1)
        self.setWidget(content)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # keys that a control does not want are for the player, not for scrolling

    def refresh(self) -> None:
        raise NotImplementedError

    def _changed(self) -> None:
        self.refresh()
        if self.notice.refresh():
            self.show()
            self.scroll_to(self.notice)

    def scroll_to(self, widget: QWidget) -> None:
        """Once it has been laid out."""
        QTimer.singleShot(20, self, lambda: self.ensureWidgetVisible(widget, 0, 8))
