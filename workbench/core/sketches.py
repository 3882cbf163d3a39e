"""Drawing and distorting small images."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Array, Floats

Stroke = tuple[tuple[float, float], ...]  # across and down, from 0 to 1
PEN = 1.25 / 28  # its radius, as a share of the image
BOX = 20 / 28  # MNIST's digits were scaled to fit a box of this share, and then centred by their mass
FINER = 4


def drawn(strokes: tuple[Stroke, ...], shape: tuple[int, ...], is_normalised: bool) -> Floats:
    """From 0 for paper to 1 for ink."""
    lines = np.array([pair for stroke in strokes for pair in zip(stroke, stroke[1:] or stroke, strict=False)])
    if not len(lines):
        return np.zeros(shape)
    if not is_normalised:
        return _inked(lines, shape)
    low, high = lines.min(axis=(0, 1)), lines.max(axis=(0, 1))
    lines = 0.5 + (lines - (low + high) / 2) * (BOX - 2 * PEN) / max((high - low).max(), 0.05)
    image = _inked(lines, shape)
    mass = np.array(
        [np.average(np.arange(len(sums)), weights=sums) / len(sums) for sums in (image.sum(0), image.sum(1))]
    )
    return _inked(lines + 0.5 - mass, shape)


def _inked(lines: Floats, shape: tuple[int, ...]) -> Floats:
    down, across = ((np.arange(side) + 0.5) / side for side in shape)
    pixels, nearest = (
        np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 1, 2),
        np.full(len(down) * len(across), np.inf),
    )
    for start in range(0, len(lines), 200):
        starts, ways = lines[start : start + 200, 0], np.diff(lines[start : start + 200], axis=1)[:, 0]
        along = (((pixels - starts) * ways).sum(axis=2) / (ways**2).sum(axis=1).clip(1e-12)).clip(0, 1)
        nearest = np.minimum(nearest, ((pixels - starts - along[..., None] * ways) ** 2).sum(axis=2).min(axis=1))
    inked: Floats = ((PEN - np.sqrt(nearest)) * max(shape) + 0.5).clip(0, 1).reshape(shape)
    return inked


def shifted(images: Array, across: int, down: int) -> Array:
    """By whole pixels, for (..., height, width). What leaves the frame is lost."""
    moved, (height, width) = np.zeros_like(images), images.shape[-2:]
    if abs(across) < width and abs(down) < height:
        moved[..., max(0, down) : height + min(0, down), max(0, across) : width + min(0, across)] = images[
            ..., max(0, -down) : height - max(0, down), max(0, -across) : width - max(0, across)
        ]
    return moved


@dataclass(frozen=True)
class Distortion:
    across: int = 0  # pixels
    down: int = 0
    turn: int = 0  # degrees, clockwise
    size: int = 100  # per cent
    weight: int = 0  # quarters of a pixel added to each side of a stroke

    def applied_to(self, image: Floats) -> Floats:
        if (self.turn, self.size, self.weight) != (0, 100, 0):
            from scipy import ndimage

            cos, sin = np.cos(np.radians(self.turn)), np.sin(np.radians(self.turn))
            matrix, shape = np.array([[cos, -sin], [sin, cos]]) * 100 / self.size / FINER, np.array(image.shape)
            offset = (shape - 1) / 2 - matrix @ (shape * FINER - 1) / 2
            fine = ndimage.affine_transform(image, matrix, offset, tuple(shape * FINER), order=1, mode="grid-constant")
            reach = np.arange(-abs(self.weight), abs(self.weight) + 1)
            spread = ndimage.maximum_filter if self.weight > 0 else ndimage.minimum_filter
            fine = spread(fine, footprint=np.hypot(reach, reach[:, None]) <= abs(self.weight))
            image = fine.reshape(shape[0], FINER, shape[1], FINER).mean(axis=(1, 3))
        return shifted(image, self.across, self.down)
