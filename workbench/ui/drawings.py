"""Widgets that paint themselves."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import cast

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QFocusEvent,
    QHelpEvent,
    QPaintEngine,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QSizePolicy, QToolTip, QWidget

from workbench.core.progress import right_of_way
from workbench.ui.controls import tooltip
from workbench.ui.guard import Guarded
from workbench.ui.painting import LEFT, draw_text, pen
from workbench.ui.theme import colour, theme

LARGER_THAN_ANY_PICTURE = QSize(10_000, 10_000)
# Whether what is being painted can be completed a moment later, as an export cannot.
is_for_the_screen = ContextVar("is_for_the_screen", default=False)


def show_tip(widget: QWidget, event: QHelpEvent, text: str) -> None:
    QToolTip.showText(event.globalPos(), tooltip(text), widget)


@contextmanager
def way_for(event: QEvent) -> Iterator[None]:
    """For a window's events. Workers wait while it is laid out and painted."""
    is_painting = event.type() in (QEvent.Type.UpdateRequest, QEvent.Type.LayoutRequest)
    before = is_for_the_screen.set(is_painting)
    try:
        with right_of_way() if is_painting else nullcontext():
            yield
    finally:
        is_for_the_screen.reset(before)


def painter_of(widget: QWidget) -> QPainter:
    painter = QPainter(widget)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if painter.paintEngine().type() == QPaintEngine.Type.Pdf:  # it does not keep to a widget's edges by itself
        painter.setClipRect(widget.rect())
    return painter


class _Ring(Guarded, QWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        if parent := self.parentWidget():
            with painter_of(self) as painter:
                painter.setPen(pen(theme().accent, 2))
                painter.drawRoundedRect(QRectF(parent.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 6, 6)


class Ringed(Guarded):
    """A first base for a picture that takes keys. It has a ring while it holds a focus that Tab brought."""

    _ring: _Ring | None = None

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)  # type: ignore[misc]
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._ring = self._ring or _Ring(cast(QWidget, self))
            self._ring.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            self._ring.resize(LARGER_THAN_ANY_PICTURE)
            self._ring.show()
            self._ring.raise_()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)  # type: ignore[misc]
        if self._ring:
            self._ring.hide()


class Drawing(Ringed, QWidget):
    """A widget that paints itself, and may have a tooltip for each place."""

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def tip_at(self, place: QPointF) -> str:
        return ""

    def paintEvent(self, event: QPaintEvent) -> None:
        with painter_of(self) as painter:
            self.draw(painter)

    def event(self, event: QEvent) -> bool:
        return _shows_tip(self, event) or super().event(event)


class Remark(Drawing):
    """A quiet line of text that takes whatever width there is, and is whole in its tooltip."""

    def __init__(self, align: Qt.AlignmentFlag = LEFT) -> None:
        super().__init__()
        self._text, self._align = "", align
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def text(self) -> str:
        return self._text

    def show_text(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def tip_at(self, place: QPointF) -> str:
        return self._text

    def draw(self, painter: QPainter) -> None:
        draw_text(painter, QRectF(self.rect()), self._text, theme().muted, align=self._align, keeps_end=False)


class ScrollingDrawing(Ringed, QAbstractScrollArea):
    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def tip_at(self, place: QPointF) -> str:
        return ""

    def paintEvent(self, event: QPaintEvent) -> None:
        with painter_of(self.viewport()) as painter:
            painter.fillRect(event.rect(), colour(theme().surface))
            self.draw(painter)

    def viewportEvent(self, event: QEvent) -> bool:
        return _shows_tip(self, event) or super().viewportEvent(event)


def _shows_tip(widget: Drawing | ScrollingDrawing, event: QEvent) -> bool:
    if isinstance(event, QHelpEvent) and (tip := widget.tip_at(QPointF(event.pos()))):
        show_tip(widget, event, tip)
        return True
    return False
