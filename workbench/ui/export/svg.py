"""A paint device that writes SVG. Qt's own clips wrongly inside widgets, and needs the font at the other end."""

import base64
import re
from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

from PySide6.QtCore import QBuffer, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPixmap,
    QPolygonF,
    QTextItem,
    QTransform,
)

from workbench.core.progress import give_way
from workbench.ui.guard import Guarded

LARGEST_IMAGE, QUICK_PACKING = 1000, 85
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_COMMANDS = {
    QPainterPath.ElementType.MoveToElement: "M",
    QPainterPath.ElementType.LineToElement: "L",
    QPainterPath.ElementType.CurveToElement: "C",
}
Part = str | Callable[[], str]
_CAPS = {Qt.PenCapStyle.SquareCap: "square", Qt.PenCapStyle.RoundCap: "round"}


def _outline(path: QPainterPath) -> str:
    give_way()
    words, start = [], None
    for at in range(path.elementCount()):
        element: Any = path.elementAt(at)
        place = f"{element.x:.2f} {element.y:.2f}"
        words.append(_COMMANDS.get(element.type, " ") + place)
        start = place if element.isMoveTo() else start
    is_closed = len(words) > 2 and words[-1].endswith(str(start))
    return "".join(words) + "Z" * is_closed


def _paint(what: str, shade: QColor, opacity: float) -> str:
    opacity *= shade.alphaF()
    return f' {what}="{shade.name()}"' + f' {what}-opacity="{opacity:.3g}"' * (opacity < 1)


def _matrix(t: QTransform) -> str:
    return f"matrix({t.m11():.6g} {t.m12():.6g} {t.m21():.6g} {t.m22():.6g} {t.dx():.2f} {t.dy():.2f})"


def _packed(image: QImage, part: QRect, size: QSize) -> str:
    buffer = QBuffer()
    image.copy(part).scaled(size).save(buffer, "PNG", QUICK_PACKING)  # type: ignore[call-overload]
    return base64.b64encode(buffer.data().data()).decode()


class _Engine(Guarded, QPaintEngine):
    """Outlines and images take long to spell out, so that is left until the document is asked for."""

    def __init__(self) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.parts: list[Part] = []
        self._clips: dict[str, int] = {}
        self._open: tuple[str, ...] = ()
        self._transform = QTransform()
        self._clipping: list[QPainterPath] = []

    def begin(self, device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        self._clip_to(())
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: Any) -> None:
        self._transform = state.transform()

    def _clip_to(self, outlines: tuple[str, ...]) -> None:
        if outlines != self._open:
            self.parts += ["</g>"] * len(self._open)
            for outline in outlines:
                if outline not in self._clips:
                    self._clips[outline] = len(self._clips)
                    self.parts.append(f'<clipPath id="c{self._clips[outline]}"><path d="{outline}"/></clipPath>')
                self.parts.append(f'<g clip-path="url(#c{self._clips[outline]})">')
            self._open = outlines

    def _add(self, *element: Part) -> None:
        """Within the widget's edges, and within whatever the painter is clipped to."""
        painter, widget = self.painter(), QPainterPath()
        widget.addRegion(self.systemClip())
        own = [self._transform.map(painter.clipPath())] if painter.hasClipping() else []
        if (clipping := [widget] * (not widget.isEmpty()) + own) != self._clipping:
            self._clipping = clipping
            self._clip_to(tuple(map(_outline, clipping)))
        self.parts += *element, "\n"

    def _draw(self, path: QPainterPath, is_filled: bool) -> None:
        painter = self.painter()
        pen, brush, opacity = painter.pen(), painter.brush(), painter.opacity()
        is_filled = is_filled and brush.style() != Qt.BrushStyle.NoBrush
        look = _paint("fill", brush.color(), opacity) if is_filled else ' fill="none"'
        look += ' fill-rule="evenodd"' * (is_filled and path.fillRule() == Qt.FillRule.OddEvenFill)
        if pen.style() != Qt.PenStyle.NoPen and pen.brush().style() != Qt.BrushStyle.NoBrush:
            width = (pen.widthF() or 1) * (1 if pen.isCosmetic() else abs(self._transform.determinant()) ** 0.5)
            look += _paint("stroke", pen.color(), opacity) + f' stroke-width="{width:.3g}"'
            look += f' stroke-linecap="{_CAPS.get(pen.capStyle(), "butt")}"'
            if pen.style() != Qt.PenStyle.SolidLine:
                look += f' stroke-dasharray="{" ".join(f"{length * width:.3g}" for length in pen.dashPattern())}"'
        self._add('<path d="', partial(_outline, self._transform.map(path)), f'"{look}/>')

    def drawPath(self, path: QPainterPath) -> None:
        self._draw(path, True)

    def drawPolygon(self, points: Any, mode: Any) -> None:
        path, is_closed = QPainterPath(), mode != QPaintEngine.PolygonDrawMode.PolylineMode
        path.addPolygon(QPolygonF([QPointF(point) for point in points]))
        if is_closed:
            path.closeSubpath()
        self._draw(path, is_closed)

    def drawTextItem(self, place: QPointF | Any, item: QTextItem) -> None:
        """As outlines, which look the same everywhere, under invisible text that can be searched and copied."""
        super().drawTextItem(place, item)
        self._add(
            f'<text transform="{_matrix(self._transform)}" x="{place.x():.2f}" y="{place.y():.2f}" fill-opacity="0"'
            f' font-size="{item.font().pixelSize()}" textLength="{item.width():.2f}">'
            f"{escape(_NOT_XML.sub('', item.text()), quote=False)}</text>"
        )

    def drawPixmap(self, box: QRectF | QRect, pixmap: QPixmap | QImage, part: QRectF | QRect) -> None:
        self.drawImage(box, pixmap.toImage() if isinstance(pixmap, QPixmap) else pixmap, part)

    def drawImage(self, box: QRectF | QRect, image: QImage, part: QRectF | QRect, flags: Any = None) -> None:
        size = (part := QRectF(part).toRect()).size()
        if not self.painter().testRenderHint(QPainter.RenderHint.SmoothPixmapTransform):
            # Many renderers would blur its pixels, whatever they are told.
            sides = (size.width(), box.width()), (size.height(), box.height())
            width, height = (have * max(1, int(min(2 * want, LARGEST_IMAGE) // max(1, have))) for have, want in sides)
            size = QSize(width, height)
        self._add(
            f'<image transform="{_matrix(self._transform)}" x="{box.x():.2f}" y="{box.y():.2f}"'
            f' width="{box.width():.2f}" height="{box.height():.2f}" opacity="{self.painter().opacity():.3g}"'
            ' preserveAspectRatio="none" xlink:href="data:image/png;base64,',
            partial(_packed, QImage(image), part, size),
            '"/>',
        )


class SvgDevice(QPaintDevice):
    def __init__(self, size: QSize) -> None:
        super().__init__()
        self._engine, self._size = _Engine(), size

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, which: QPaintDevice.PaintDeviceMetric) -> int:
        names, size = QPaintDevice.PaintDeviceMetric, self._size
        known = {
            names.PdmWidth: size.width(),
            names.PdmHeight: size.height(),
            names.PdmDepth: 32,
            names.PdmDevicePixelRatio: 1,
            names.PdmDevicePixelRatioScaled: round(self.devicePixelRatioFScale()),
        }
        return known.get(which, 96)  # the others are resolutions

    def document(self) -> Callable[[], bytes]:
        """It holds only Qt's values, which unlike its objects may go to a worker."""
        width, height = self._size.width(), self._size.height()
        head = (
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
            f' width="{width}" height="{height}" viewBox="0 0 {width} {height}" stroke-linejoin="round"'
            ' font-family="Inter, sans-serif">'
        )
        parts: list[Part] = [head, *self._engine.parts, "</svg>\n"]
        return lambda: "".join(part if isinstance(part, str) else part() for part in parts).encode()
