"""A text to edit, with some stretches of it lit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from workbench.ui.controls import described, leave
from workbench.ui.guard import Guarded
from workbench.ui.painting import blend
from workbench.ui.theme import LARGE, SERIES, font, theme

MOST_LIT = 2000


@dataclass(frozen=True, eq=False)
class LitText:
    text: str
    spans: Sequence[tuple[int, int, int]]  # start, end and series


class TextBox(Guarded, QPlainTextEdit):
    _shown = LitText("", ())

    def __init__(self, name: str, typed: Callable[[], None] | None, hint: str = "Type any text") -> None:
        super().__init__()
        described(self, name, hint)
        self.setFont(font(LARGE))
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)
        self.setReadOnly(not typed)
        if typed:
            self.textChanged.connect(typed)

    def show_text(self, shown: LitText, is_typed: bool) -> None:
        """What is being typed may be ahead of its picture, and is left alone."""
        if (not is_typed or not self.hasFocus()) and shown.text != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(shown.text)
        self._shown = shown
        self._light(shown)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._light(self._shown)
        super().changeEvent(event)

    def _light(self, shown: LitText) -> None:
        # Qt counts in UTF-16, where some characters take two places.
        places = np.cumsum([0, *(1 + (ord(letter) > 0xFFFF) for letter in shown.text)]).tolist()
        lit = []
        for start, end, series in shown.spans[:MOST_LIT] if shown.text == self.toPlainText() else ():
            stretch: Any = QTextEdit.ExtraSelection()
            cursor = QTextCursor(self.document())
            cursor.setPosition(places[start])
            cursor.setPosition(places[end], QTextCursor.MoveMode.KeepAnchor)
            stretch.cursor = cursor
            stretch.format.setBackground(
                QColor(int(blend(theme().control, [(theme().series[series % SERIES], np.array(0.35))])))
            )
            lit.append(stretch)
        self.setExtraSelections(lit)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            leave(self)
        else:
            super().keyPressEvent(event)
