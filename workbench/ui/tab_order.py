"""Tab follows the layout. Qt's own order is that of creation, which views and forms made on demand upset."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSplitter, QWidget


def follow_layout(root: QWidget) -> None:
    for first, second in pairwise([root, *_stops(root)]):
        QWidget.setTabOrder(first, second)


def enter(pane: QWidget) -> None:
    next(_stops(pane), pane).setFocus(Qt.FocusReason.TabFocusReason)


def _stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in map(part.itemAt, range(part.count())):
            yield from _stops(item.widget() or item.layout()) if item else ()
    elif part is None or part.isHidden():
        return
    elif part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    elif isinstance(part, QSplitter):
        for at in range(part.count()):
            yield from _stops(part.widget(at))
    else:
        yield from _stops(part.widget() if isinstance(part, QScrollArea) else part.layout())
