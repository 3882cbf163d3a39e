"""One of several panels beside the main picture, with a list to choose it from."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.ui.controls import Choice, column, release_focus
from workbench.workspace.workspace import Workspace

NOTHING = "Nothing beside"


def chosen_panel(wanted: str | None, offered: Sequence[str]) -> str:
    return wanted if wanted and wanted in offered else offered[0]


class Panels(QWidget):
    def __init__(self, workspace: Workspace, panels: Mapping[str, QWidget], holds_choice: bool = True) -> None:
        """A choice that is placed elsewhere can also be of NOTHING, which hides the panels."""
        super().__init__()
        self._panels, self._stack = panels, QStackedWidget()
        self.choice = Choice("Beside", "What is shown beside the picture", lambda name: workspace.look(beside=name))
        for panel in panels.values():
            self._stack.addWidget(panel)
        self.setLayout(column(*[self.choice] * holds_choice, self._stack, spacing=2))

    def show_panel(self, name: str, offered: Sequence[str]) -> None:
        self.choice.offer([(each, each) for each in (*self._panels, NOTHING) if each in offered], name)
        if self._stack.currentWidget() is not (panel := self._panels.get(name)):
            release_focus(self._stack)
        if panel:
            self._stack.setCurrentWidget(panel)
        self.setVisible(panel is not None)
