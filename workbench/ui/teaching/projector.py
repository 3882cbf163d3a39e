"""A stage of its own, enlarged to fill a display."""

import math
from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QCloseEvent, QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QResizeEvent, QTransform
from PySide6.QtWidgets import QApplication, QFrame, QGraphicsScene, QGraphicsView, QToolTip

from workbench.desk.desk import Desk
from workbench.ui.drawings import way_for
from workbench.ui.guard import Guarded
from workbench.ui.panes.stage import Stage, Venue
from workbench.ui.tab_order import go_round
from workbench.ui.theme import style_sheet, theme

SLIDE_WIDTH, SLIDE_HEIGHT = 960, 540  # what a display of any size shows, in the window's pixels
SIZES = (0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.3)
SPOTLIGHT_RADIUS = 90
POINTER_SECONDS = 3.0
_TABS = Qt.Key.Key_Tab, Qt.Key.Key_Backtab
_MODIFIERS = Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_AltGr, Qt.Key.Key_Meta
# These belong to the presenter even while a control has the focus.
_REMOTE_KEYS = Qt.Key.Key_PageDown, Qt.Key.Key_PageUp, Qt.Key.Key_F5, Qt.Key.Key_Escape


class Projector(Guarded, QGraphicsView):
    """Qt cannot change a window's scale while it runs, so the stage is drawn through a scaled scene."""

    closed = Signal()

    def __init__(self, desk: Desk, take_key: Callable[[QKeyEvent], bool], size: float) -> None:
        super().__init__()
        self._take_key, self.type_size = take_key, size if size in SIZES else 1.0
        self.is_blank = self.has_spotlight = False
        self._pointer, self._still_for = QPointF(SLIDE_WIDTH / 2, SLIDE_HEIGHT / 2), 0.0
        self.stage = Stage(desk, Venue.PROJECTOR)
        self._restyle()
        self.setScene(QGraphicsScene(self))
        self._proxy = self.scene().addWidget(self.stage)
        self.setAccessibleName("Projector")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.viewport().setMouseTracking(True)

    def tick(self, seconds: float) -> None:
        if self._styled_for is not theme():
            self._restyle()
        self.stage.tick(seconds)
        self._fit()
        if self._still_for < POINTER_SECONDS <= self._still_for + seconds:
            self.viewport().setCursor(Qt.CursorShape.BlankCursor)
        self._still_for += seconds

    def _restyle(self) -> None:
        self._styled_for = theme()
        for widget in (self, self.stage):
            widget.setStyleSheet(style_sheet(theme()))

    def change_size(self, by: int) -> None:
        self.type_size = SIZES[max(0, min(SIZES.index(self.type_size) + by, len(SIZES) - 1))]

    def blank(self) -> None:
        self.is_blank = not self.is_blank
        QToolTip.hideText()
        self.viewport().update()

    def toggle_spotlight(self) -> None:
        self.has_spotlight = not self.has_spotlight
        self.viewport().update()

    def _fit(self) -> None:
        """No larger than lets all of the stage fit."""
        width, height, least = self.width(), self.height(), self.stage.minimumSizeHint()
        scale = self.type_size * math.sqrt(width * height / (SLIDE_WIDTH * SLIDE_HEIGHT))
        scale = min(scale, width / least.width(), height / least.height())
        whole = QRectF(0, 0, math.ceil(width / scale - 1e-6), math.ceil(height / scale - 1e-6))
        if scale != self.transform().m11() or whole != self._proxy.geometry():
            self.setTransform(QTransform.fromScale(scale, scale))
            self.stage.setFixedSize(whole.size().toSize())
            self._proxy.setGeometry(whole)
            self.setSceneRect(0, 0, width / scale, height / scale)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def drawForeground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        if self.is_blank:
            painter.fillRect(exposed, Qt.GlobalColor.black)
        elif self.has_spotlight:
            shade = QPainterPath()
            shade.addRect(self.sceneRect().adjusted(-2, -2, 2, 2))
            shade.addEllipse(self._pointer, SPOTLIGHT_RADIUS, SPOTLIGHT_RADIUS)
            painter.fillPath(shade, QColor(0, 0, 0, 150))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._still_for >= POINTER_SECONDS:
            self.viewport().unsetCursor()
        self._pointer, self._still_for = self.mapToScene(event.position().toPoint()), 0.0
        if self.has_spotlight:
            self.viewport().update()
        super().mouseMoveEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _TABS:
            go_round(self.stage, -1 if event.key() == Qt.Key.Key_Backtab or event.modifiers() else 1)
            return True
        with way_for(event):
            return super().event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        return (event.type() == QEvent.Type.ToolTip and self.is_blank) or super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.blank() if self.is_blank else super().mousePressEvent(event)

    def wakes_to(self, event: QKeyEvent) -> bool:
        """A key that ends the blank does nothing else, so that the room sees what it saw before."""
        wakes = self.is_blank and event.key() not in _MODIFIERS
        if wakes:
            self.blank()
        return wakes

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()
        if event.key() not in _REMOTE_KEYS and self.stage.focusWidget() and not self.is_blank:
            QApplication.sendEvent(self.scene(), event)
        if not event.isAccepted():
            self._take_key(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.stage.shut_down()
        self.closed.emit()
        self.deleteLater()
