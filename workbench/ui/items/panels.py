"""One of several panels beside the main picture, with a list to choose it from."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.ui.controls import Choice, column, release_focus
from workbench.workspace.workspace import Workspace


def chosen_panel(wanted: str | None, offered: Sequence[str]) -> str:
    return wanted if wanted and wanted in offered else offered[0]


class Panels(QWidget):
    def __init__(self, workspace: Workspace, panels: Mapping[str, QWidget]) -> None:
        super().__init__()
        self._panels, self._stack = panels, QStackedWidget()
        self._choice = Choice("Beside", "What is shown beside the picture", lambda name: workspace.look(beside=name))
        for panel in panels.values():
            self._stack.addWidget(panel)
        self.setLayout(column(self._choice, self._stack, spacing=2))

    def show_panel(self, name: str, offered: Sequence[str]) -> None:
        self._choice.offer([(each, each) for each in self._panels if each in offered], name)
        self._choice.setVisible(len(offered) > 1)
        if self._stack.currentWidget() is not self._panels[name]:
            release_focus(self._stack)
            self._stack.setCurrentWidget(self._panels[name])
