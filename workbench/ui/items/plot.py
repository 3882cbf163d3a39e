"""A plot whose content is painted in one pass, in pixels. pyqtgraph supplies the axes, panning and zooming."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.charts import Bounds
from workbench.ui.controls import described
from workbench.ui.drawings import Ringed, show_tip
from workbench.ui.guard import Guarded
from workbench.ui.items.axis import RIGHT_MARGIN, Axis
from workbench.ui.painting import draw_lines, pen
from workbench.ui.theme import theme

# Called with the pointer's place as it moves, and last with True as it is let go.
Drag = Callable[[QPointF, bool], None]

CLICK_SLOP = 4
FAR = 1e5  # pixels; Qt's rasteriser goes wrong with coordinates much farther out


def _near(pixels: Array) -> Array:
    near: Array = np.minimum(np.maximum(pixels, -FAR), FAR)  # np.clip takes several times as long on a few values
    return near


@dataclass(frozen=True)
class Frame:
    """What part of the plane is in view, and on how many pixels."""

    left: float
    right: float
    bottom: float
    top: float
    width: float
    height: float

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    def x(self, values: Array) -> Array:
        return _near((values - self.left) * (self.width / (self.right - self.left)))

    def y(self, values: Array) -> Array:
        return _near((self.top - values) * (self.height / (self.top - self.bottom)))

    def pixels(self, points: Array) -> Floats:
        scales = self.width / (self.right - self.left), self.height / (self.bottom - self.top)
        return _near((points - (self.left, self.top)) * scales)

    def holds(self, bounds: Bounds) -> bool:
        left, right, bottom, top = bounds
        slack = 0.01 * (self.right - self.left), 0.01 * (self.top - self.bottom)
        return (
            max(self.left - left, right - self.right) <= slack[0]
            and max(self.bottom - bottom, top - self.top) <= slack[1]
        )

    def inside(self, band: QRectF, x: Array, y: Array) -> Ints:
        """Which points lie in a rectangle of pixels."""
        (left, top), (right, bottom) = self.place(band.topLeft()), self.place(band.bottomRight())
        return np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))

    def places(self, pixels: Floats) -> Floats:
        spans = (self.right - self.left) / self.width, (self.bottom - self.top) / self.height
        places: Floats = pixels * spans + (self.left, self.top)
        return places

    def place(self, pixel: QPointF) -> Floats:
        return self.places(np.array([pixel.x(), pixel.y()]))


class _Content(Guarded, QGraphicsItem):
    def __init__(self, parent: QGraphicsItem, draw: Callable[[QPainter], None]) -> None:
        super().__init__(parent)
        self._draw = draw
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, FAR, FAR)  # the view box clips it

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        self._draw(painter)


class Plot(Ringed, pg.GraphicsView):  # type: ignore[misc]
    """Not a PlotWidget, which spends most of the time it takes to make on controls that are never shown."""

    def __init__(self, name: str, hint: str) -> None:
        self.across, self.up = Axis("bottom"), Axis("left")
        self._drag: Drag | None = None
        self._pressed_at: QPointF | None = None
        self._bounds: Bounds | None = None
        super().__init__()
        described(self, name, hint)
        self.setAcceptDrops(False)  # a dropped file is for the window
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(120, 100)
        self.box, layout = pg.ViewBox(enableMenu=False), pg.GraphicsLayout()
        self.box.disableAutoRange()
        layout.setContentsMargins(0, 6, RIGHT_MARGIN, 2)
        layout.setSpacing(0)
        for item, cell in ((self.up, (0, 0)), (self.box, (0, 1)), (self.across, (1, 1))):
            layout.addItem(item, *cell)
        self.up.linkToView(self.box)
        self.across.linkToView(self.box)
        self.setCentralItem(layout)
        self._content = _Content(self.box, self._paint)
        self.restyle()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        raise NotImplementedError

    def begin_drag(self, pixel: QPointF, event: QMouseEvent) -> Drag | None:
        """What a press here takes hold of. With nothing, dragging pans."""
        return None

    def click(self, pixel: QPointF, event: QMouseEvent) -> None:
        pass

    def takes_guess(self, pixel: QPointF) -> bool:
        """Whether a click there answers an open question, and so does nothing else."""
        return False

    def cursor_at(self, pixel: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.ArrowCursor

    def tip_at(self, pixel: QPointF) -> str:
        return ""

    @property
    def frame(self) -> Frame:
        (left, right), (bottom, top) = self.box.viewRange()
        return Frame(left, right, bottom, top, max(1, self.box.width()), max(1, self.box.height()))

    def pixel_of(self, position: QPointF) -> QPointF:
        """From the widget's coordinates to the frame's."""
        pixel: QPointF = position - self.box.scenePos()
        return pixel

    def set_bounds(self, bounds: Bounds, keep_view: bool = False) -> None:
        left, right, bottom, top = self._bounds = bounds
        most = 1e3 * max(right - left, top - bottom)
        self.box.setLimits(
            minXRange=1e-7 * (right - left), minYRange=1e-7 * (top - bottom), maxXRange=most, maxYRange=most
        )
        if not keep_view:
            self.fit()

    def fit(self) -> None:
        if self._bounds:
            self.box.setRange(xRange=self._bounds[:2], yRange=self._bounds[2:], padding=0)

    def zoom(self, factor: float) -> None:
        self.box.scaleBy((1 / factor, 1 / factor))

    def frame_like(self, other: "Plot") -> None:
        if other.is_zoomed:
            across, up = other.box.viewRange()
            self.box.setRange(xRange=across, yRange=up, padding=0)

    @property
    def is_zoomed(self) -> bool:
        """Or panned. When it is neither, the bounds lie in the middle and fill one direction."""
        if not self._bounds:
            return False
        bounds = np.reshape(self._bounds, (2, 2))
        slack = (np.array(self.box.viewRange()) - bounds) / np.diff(bounds)
        return bool(np.abs(slack.sum(axis=1)).max() > 0.01 or np.abs(slack).min() > 0.01 or slack[:, 0].max() > 0.01)

    def redraw(self) -> None:
        self._content.update()

    def restyle(self) -> None:
        self._styled_for = theme()  # Qt also reports a change of style for each new parent
        self.setBackground(theme().surface)
        self.across.restyle()
        self.up.restyle()

    def draw_grid(self, painter: QPainter, frame: Frame) -> None:
        """Level lines at the upright axis's ticks."""
        heights = frame.y(np.array([place for place, _ in self.up.marks(frame.bottom, frame.top, frame.height)]))
        painter.setPen(pen(theme().grid))
        draw_lines(painter, np.array([(0, y, frame.width, y) for y in heights.round() + 0.5]))

    def _paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.draw(painter, self.frame)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.__dict__.get("_styled_for", theme()) is not theme():
            self.restyle()
        super().changeEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            show_tip(self, event, self.tip_at(self.pixel_of(QPointF(event.pos()))))
            return True
        return bool(super().viewportEvent(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = pixel = self.pixel_of(event.position())
        if event.button() == Qt.MouseButton.LeftButton:
            self._drag = self.begin_drag(pixel, event)
        if not self._drag:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = self.pixel_of(event.position())
        if self._pressed_at is not None and (pixel - self._pressed_at).manhattanLength() > CLICK_SLOP:
            self._pressed_at = None
        if not self._drag:
            self.viewport().setCursor(self.cursor_at(pixel))
            super().mouseMoveEvent(event)
        elif self._pressed_at is None:
            self._drag(pixel, False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pixel, drag, was_click = self.pixel_of(event.position()), self._drag, self._pressed_at is not None
        self._drag = self._pressed_at = None
        if not drag:
            super().mouseReleaseEvent(event)
        if was_click and not self.takes_guess(pixel):
            self.click(pixel, event)
        elif drag and not was_click:
            drag(pixel, True)
