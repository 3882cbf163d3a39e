"""The lessons, each with a picture."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QDialog, QGridLayout, QToolButton, QWidget

from workbench.desk.lessons import LESSONS, Lesson
from workbench.ui.controls import Button, column, described, label, native_keys, row
from workbench.ui.guard import Guarded

THUMBNAIL = QSize(280, 140)
HINT = (
    "F5 presents a lesson; Page Down and Page Up go through it.\n\n"
    "For a lesson of your own, add any picture as a slide with Ctrl+I, and save the workspace."
)


class Gallery(Guarded, QDialog):
    def __init__(self, parent: QWidget, chosen: Callable[[Lesson], None]) -> None:
        super().__init__(parent)
        self._chosen = chosen
        self.setWindowTitle("Lessons")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        grid = QGridLayout(self)
        grid.setContentsMargins(16, 16, 16, 14)
        grid.setSpacing(14)
        for at, lesson in enumerate(LESSONS.values()):
            tile = described(QToolButton(), lesson.title, lesson.summary)
            tile.setText(f"&{at + 1}. {lesson.title}")
            tile.setIcon(QIcon(str(lesson.thumbnail)))
            tile.setIconSize(THUMBNAIL)
            tile.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            tile.clicked.connect(partial(self._choose, lesson))
            grid.addLayout(column(tile, label(lesson.summary, "muted", wrap=True), None, spacing=4), *divmod(at, 3))
        close = Button("Close", "Close the gallery", self.reject)
        close.setAutoDefault(False)
        grid.addLayout(
            column(None, label(native_keys(HINT), wrap=True), None, row(None, close)), *divmod(len(LESSONS), 3)
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(
            tile := self.focusWidget(), QAbstractButton
        ):
            tile.click()
        elif 0 <= (at := event.key() - Qt.Key.Key_1) < len(LESSONS):
            self._choose(list(LESSONS.values())[at])
        else:
            super().keyPressEvent(event)

    def _choose(self, lesson: Lesson, checked: bool = False) -> None:
        self.accept()
        self._chosen(lesson)
