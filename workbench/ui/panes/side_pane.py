"""What the data and model panes share: a scrolling column, and a place for trouble."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFormLayout, QFrame, QLayout, QScrollArea, QWidget

from workbench.ui.controls import Button, clear, column, holder, label, row
from workbench.workspace.workspace import Pane, Trouble, Workspace


def form() -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(8)
    layout.setVerticalSpacing(6)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return layout


class Notice(QFrame):
    def __init__(self, workspace: Workspace, pane: Pane) -> None:
        super().__init__()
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
        self.setVisible(trouble is not None)
        clear(self._remedies)
        if trouble:
            self.message.setText(trouble.message)
            for name, remedy in trouble.remedies:
                self._remedies.addWidget(Button(name, name, remedy))
        return trouble is not None


class SidePane(QScrollArea):
    def __init__(self, workspace: Workspace, pane: Pane) -> None:
        super().__init__()
        self.workspace, self.notice = workspace, Notice(workspace, pane)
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

    def refresh(self) -> None:
        raise NotImplementedError

    def _changed(self) -> None:
        self.refresh()
        if self.notice.refresh():
            self.show()
            QTimer.singleShot(0, self, lambda: self.ensureWidgetVisible(self.notice, 0, 8))
