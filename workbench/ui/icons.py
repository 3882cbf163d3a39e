"""The icons of resources/icons, in the theme's colours."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from workbench.ui.theme import RESOURCES


def _pixmap(name: str, ink: str, size: int) -> QPixmap:
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", ink.encode())
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing).render(painter)
    return pixmap


@cache
def icon(name: str, ink: str, disabled_ink: str) -> QIcon:
    made = QIcon(_pixmap(name, ink, 72))
    made.addPixmap(_pixmap(name, disabled_ink, 72), QIcon.Mode.Disabled)
    return made


def application_icon() -> QIcon:
    return QIcon(_pixmap("workbench", "", 256))
