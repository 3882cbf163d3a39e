"""A data set's images, in the theme's inks."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from workbench.core.arrays import Array
from workbench.ui.painting import blend, draw_image
from workbench.ui.theme import Theme, theme
from workbench.workspace.moment import Sight


@dataclass(frozen=True, eq=False)
class Greys:
    images: Array
    darkest: float
    brightest: float

    @classmethod
    def of(cls, sight: Sight) -> "Greys":
        images = sight.data.images
        assert images is not None
        return cls(images, *sight.of_data("greys", lambda: (min(0.0, float(images.min())), float(images.max()))))

    def levels(self, row: int) -> Array:
        return self.levels_of(self.images[row])

    def levels_of(self, pixels: Array) -> Array:
        """From 0 to 255."""
        if pixels.dtype == np.uint8 and self.brightest == 255:
            return pixels
        levels: Array = (pixels - self.darkest) * (255 / (self.brightest - self.darkest or 1))
        return levels.clip(0, 255).astype(np.uint8)


@lru_cache(2)
def _inks(shown: Theme) -> list[int]:
    inks: list[int] = blend(shown.window, [(shown.text, np.linspace(0, 1, 256))]).tolist()
    return inks


def picture(levels: Array) -> QImage:
    return _picture(levels.tobytes(), levels.shape, theme())


@lru_cache(512)
def _picture(levels: bytes, shape: tuple[int, ...], shown: Theme) -> QImage:
    image = QImage(levels, shape[1], shape[0], shape[1], QImage.Format.Format_Indexed8).copy()
    image.setColorTable(_inks(shown))
    return image.convertToFormat(QImage.Format.Format_RGB32)


def draw_picture(painter: QPainter, box: QRectF, image: QImage) -> None:
    target = QRectF(QPointF(), image.size().toSizeF().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
    target.moveCenter(box.center())
    draw_image(painter, target, image)
