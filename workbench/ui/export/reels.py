"""The picture formats. A reel takes frames on the GUI thread, and a worker finishes and encodes them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, TYPE_CHECKING, ClassVar

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QSize, QSizeF
from PySide6.QtGui import QGuiApplication, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtWidgets import QWidget

from workbench.ui.export.svg import SvgDevice
from workbench.ui.teaching.projector import SLIDE_HEIGHT, SLIDE_WIDTH
from workbench.workspace.player import LONG_RUN_SECONDS, SLOWEST_STEP_SECONDS

if TYPE_CHECKING:
    from PIL.Image import Image

Frame = Callable[[], bytes]
SLIDE = QSize(SLIDE_WIDTH, SLIDE_HEIGHT)
QUICKEST_FRAME, LAST_FRAME = 60, 3000  # milliseconds


def _image_of(stage: QWidget, ratio: int) -> QImage:
    image = QImage(SLIDE * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    with QPainter(image) as painter:
        stage.render(painter, QPoint())
    return image


class Reel:
    def take(self, stage: QWidget, is_last: bool) -> Frame:
        raise NotImplementedError

    def abandon(self) -> None:
        pass

    @classmethod
    def encode(cls, frames: Iterator[bytes], count: int, file: IO[bytes]) -> None:
        file.writelines(frames)


class Png(Reel):
    ratio: ClassVar[int] = 2

    def take(self, stage: QWidget, is_last: bool) -> Frame:
        image = _image_of(stage, self.ratio)
        return lambda: bytes(image.constBits())

    @classmethod
    def images(cls, frames: Iterator[bytes]) -> "Iterator[Image]":
        from PIL.Image import frombytes

        size = SLIDE_WIDTH * cls.ratio, SLIDE_HEIGHT * cls.ratio
        return (frombytes("RGB", size, frame, "raw", "BGRX") for frame in frames)

    @classmethod
    def encode(cls, frames: Iterator[bytes], count: int, file: IO[bytes]) -> None:
        next(cls.images(frames)).save(file, "PNG", compress_level=3)


class Gif(Png):
    ratio = 1

    @classmethod
    def encode(cls, frames: Iterator[bytes], count: int, file: IO[bytes]) -> None:
        from PIL.Image import Dither, Quantize

        first, *others = (each.quantize(255, Quantize.MAXCOVERAGE, dither=Dither.NONE) for each in cls.images(frames))
        seconds = min(SLOWEST_STEP_SECONDS, LONG_RUN_SECONDS / count)
        lengths = [max(QUICKEST_FRAME, round(1000 * seconds))] * len(others) + [LAST_FRAME]
        first.save(file, "GIF", save_all=True, append_images=others, duration=lengths if others else 0, loop=0)


class Svg(Reel):
    def take(self, stage: QWidget, is_last: bool) -> Frame:
        device = SvgDevice(SLIDE)
        with QPainter(device) as painter:
            stage.render(painter, QPoint())
        return device.document()


class Pdf(Reel):
    def __init__(self) -> None:
        self._buffer, self._painter = QBuffer(), QPainter()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self._writer = QPdfWriter(self._buffer)
        self._writer.setResolution(96)
        self._writer.setPageSize(QPageSize(QSizeF(SLIDE) / 96, QPageSize.Unit.Inch))
        self._writer.setPageMargins(QMarginsF())
        self._writer.setCreator("Stepwise Workbench")

    def take(self, stage: QWidget, is_last: bool) -> Frame:
        self._writer.newPage() if self._painter.isActive() else self._painter.begin(self._writer)
        self._painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        stage.render(self._painter, QPoint())
        if not is_last:
            return bytes
        self._painter.end()
        return partial(bytes, self._buffer.data().data())

    def abandon(self) -> None:
        if self._painter.isActive():
            self._painter.end()


class Clipboard(Reel):
    def take(self, stage: QWidget, is_last: bool) -> Frame:
        image = _image_of(stage, Png.ratio)
        image.setDevicePixelRatio(1)
        QGuiApplication.clipboard().setImage(image)
        return bytes


REELS: dict[str, type[Reel]] = {".png": Png, ".svg": Svg, ".pdf": Pdf, ".gif": Gif}
