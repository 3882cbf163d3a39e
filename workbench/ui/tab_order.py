"""Tab follows the layout. Qt's own order is that of creation, which views and forms made on demand upset."""

from collections.abc import Iterator
from functools import cmp_to_key
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def follow_layout(root: QWidget) -> None:
    for first, second in pairwise([root, *_stops(root)]):
        QWidget.setTabOrder(first, second)


def go_round(root: QWidget, by: int) -> None:
    """For widgets in a scene, where Qt's own Tab stops at either end."""
    stops, now = [each for each in _stops(root) if each.isEnabled()], root.focusWidget()
    at = next((at for at, each in enumerate(stops) if now and now.hasFocus() and each.isAncestorOf(now)), min(0, -by))
    if stops:
        stops[(at + by) % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)


def enter(pane: QWidget) -> None:
    next(_stops(pane), pane).setFocus(Qt.FocusReason.TabFocusReason)


def _stops(part: QWidget) -> Iterator[QWidget]:
    """By place, not by asking the layout: PySide keeps a layout's items after Qt has deleted them, and then crashes."""
    if part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
        return
    children = part.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    for child in sorted((c for c in children if not c.isHidden() and not c.isWindow()), key=cmp_to_key(_reading_order)):
        yield from _stops(child)


def _reading_order(first: QWidget, second: QWidget) -> int:
    a, b = first.geometry(), second.geometry()
    return a.left() - b.left() if a.top() <= b.bottom() and b.top() <= a.bottom() else a.top() - b.top()
