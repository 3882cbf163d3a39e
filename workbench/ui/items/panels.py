"""One of several panels beside the main picture, with a list to choose it from."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.ui.controls import Choice, column, release_focus
from workbench.workspace.workspace import Workspace

NOTHING = "Nothing beside"


def chosen_panel(wanted: str | None, offered: Sequence[str]) -> str:
    return wanted if wanted and wanted in offered else offered[0]


class Panels(QWidget):
    """Each kind of content has its widget. A choice that is placed elsewhere can be of NOTHING, which hides them."""

    def __init__(self, workspace: Workspace, holds_choice: bool = True) -> None:
        super().__init__()
        self._stack = QStackedWidget()
        self._kinds: dict[type, tuple[QWidget, Callable[[Any], None]]] = {}
        self.choice = Choice("Beside", "What is shown beside the picture", lambda name: workspace.look(beside=name))
        if not holds_choice:
            self.choice.setFixedWidth(142)
        self.setLayout(column(*[self.choice] * holds_choice, self._stack, spacing=2))

    def add(self, kind: type, widget: QWidget, show: Callable[[Any], None]) -> None:
        self._kinds[kind] = widget, show
        self._stack.addWidget(widget)

    def show_panel(self, name: str, offered: Sequence[str], content: object) -> None:
        self.choice.offer([(each, each) for each in sorted(offered, key=lambda each: (each == NOTHING, each))], name)
        widget, show = self._kinds.get(type(content), (None, None))
        if self._stack.currentWidget() is not widget:
            release_focus(self._stack)
        if widget and show:
            self._stack.setCurrentWidget(widget)
            show(content)
        self.setVisible(widget is not None)
