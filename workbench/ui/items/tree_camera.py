"""Which part of a tree is in view."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF

WIDEST_LEAF, TALLEST_LEVEL = 110.0, 150.0  # pixels, beyond which zooming spreads nothing further
MARGIN = 4.0


@dataclass
class TreeCamera:
    """Across and down zoom together until either has room enough: big trees are far wider than deep."""

    tree_width: float  # in leaf widths
    levels: int
    width: float = 1.0  # of the widget
    height: float = 1.0
    zoom: float = 1.0
    left: float = 0.0  # where the tree's corner is, in pixels
    top: float = 0.0

    @property
    def leaf(self) -> float:
        return self._scale((self.width - 2 * MARGIN) / self.tree_width, WIDEST_LEAF)

    @property
    def level(self) -> float:
        return self._scale((self.height - 2 * MARGIN) / self.levels, TALLEST_LEVEL)

    def _scale(self, fitting: float, most: float) -> float:
        return max(1e-6, min(min(fitting, most) * self.zoom, most * min(self.zoom, 1.3)))

    def resize(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self.pan(QPointF())

    def fit(self) -> None:
        self.zoom = 1.0
        self.pan(QPointF())

    def pan(self, by: QPointF) -> None:
        """A tree smaller than the view stays in its middle, and a larger one cannot leave it."""
        self.left = _kept_in(self.left + by.x(), self.width - self.leaf * self.tree_width)
        self.top = _kept_in(self.top + by.y(), self.height - self.level * self.levels)

    def look_like(self, other: "TreeCamera") -> None:
        """With the same place of the tree in the middle."""
        self.zoom = other.zoom
        self.left = self.width / 2 - (other.width / 2 - other.left) * self.leaf / other.leaf
        self.top = self.height / 2 - (other.height / 2 - other.top) * self.level / other.level
        self.pan(QPointF())

    def zoom_about(self, place: QPointF, factor: float) -> None:
        leaf, level, zoom = self.leaf, self.level, self.zoom
        self.zoom = max(1.0, zoom * factor)
        if factor > 1 and (leaf, level) == (self.leaf, self.level):
            self.zoom = zoom
        self.left = place.x() - (place.x() - self.left) * self.leaf / leaf
        self.top = place.y() - (place.y() - self.top) * self.level / level
        self.pan(QPointF())


def _kept_in(corner: float, spare: float) -> float:
    return spare / 2 if spare >= 2 * MARGIN - 1e-6 else min(MARGIN, max(corner, spare - MARGIN))
