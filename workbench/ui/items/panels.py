"""One of several panels beside the main picture, with a list to choose it from."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.ui.controls import Choice, column, release_focus
from workbench.workspace.workspace import Workspace

NOTHING = "Nothing beside"
Content = TypeVar("Content")
Part = TypeVar("Part", bound=QWidget)


def chosen_panel(wanted: str | None, offered: Sequence[str]) -> str:
    return wanted if wanted and wanted in offered else offered[0]


class Panels(QWidget):
    """Each kind of content has its widget. A choice that is placed elsewhere can be of NOTHING, which hides them."""

    def __init__(self, workspace: Workspace, holds_choice: bool = True) -> None:
        super().__init__()
        self._stack = QStackedWidget()
        self._kinds: dict[type, Callable[[Any], QWidget]] = {}
        self.choice = Choice("Beside", "What is shown beside the picture", lambda name: workspace.look(beside=name))
        if not holds_choice:
            self.choice.setFixedWidth(142)
        self.setLayout(column(*[self.choice] * holds_choice, self._stack, spacing=2))

    def add(self, kind: type[Content], widget: Callable[[], Part], show: Callable[[Part, Content], object]) -> None:
        """The widget is asked for only when there is something to show in it, since plots take time to make."""

        def filled(content: Content) -> QWidget:
            if self._stack.indexOf(part := widget()) < 0:
                self._stack.addWidget(part)
            show(part, content)
            return part

        self._kinds[kind] = filled

    def show_panel(self, name: str, offered: Sequence[str], content: object) -> None:
        self.choice.offer([(each, each) for each in sorted(offered, key=lambda each: (each == NOTHING, each))], name)
        widget = self._kinds[type(content)](content) if type(content) in self._kinds else None
        if self._stack.currentWidget() is not widget:
            release_focus(self._stack)
        if widget:
            self._stack.setCurrentWidget(widget)
        self.setVisible(widget is not None)
