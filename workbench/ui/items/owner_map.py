"""Which of very many points covers each pixel. Recolouring them is then one look-up."""

import math
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, Mask, blocks, spread_sample
from workbench.ui.items.plot import Frame

CACHED_POINTS = 15_000  # so many at a time stay in the processor's cache, and need no fresh memory


@dataclass(frozen=True, eq=False)
class OwnerMap:
    points: Floats
    frame: Frame
    owners: Ints
    is_covered: Mask

    @classmethod
    def of(cls, points: Floats, on_top: Mask | None, frame: Frame, ratio: float, size: float) -> "OwnerMap":
        count, width, height = points.shape[1], math.ceil(frame.width * ratio), math.ceil(frame.height * ratio)
        bordered = np.full((height + 2, width + 2), -1, np.int32)  # gaps, and what is out of view, fall on the border
        corner = np.array([[frame.left], [frame.top]])
        scales = ratio * np.array([[frame.width], [frame.height]]) / ([[frame.right], [frame.bottom]] - corner)
        corner, last = corner - 1 / scales, np.array([[width + 1.0], [height + 1.0]])

        def place(some: Floats, rows: Ints) -> None:
            pixels = some - corner
            pixels *= scales
            x, y = np.maximum(np.fmin(pixels, last, out=pixels), 0, out=pixels).astype(np.int32)
            y *= width + 2
            bordered.put(np.add(x, y, out=y), rows)

        for block in blocks(count, CACHED_POINTS):
            place(points[:, block], np.arange(block.start, block.stop, dtype=np.int32))
        lit = np.empty(0, np.intp) if on_top is None else np.flatnonzero(on_top)
        for block in blocks(len(lit), CACHED_POINTS):
            place(points.take(lit[block], axis=1), lit[block])
        owners, sample = bordered[1:-1, 1:-1], spread_sample(points.T, CACHED_POINTS)
        pixels_each = (
            frame.width * frame.height / max(1, len(frame.inside(frame.rect, *sample.T)) * count / len(sample))
        )
        side = round(ratio * (2 if pixels_each < 5 else 3 if pixels_each < 50 else 5) * size + 0.2)
        for lines in (owners, owners.T):
            for grown in range(side - 1):
                into, source = (lines[1:], lines[:-1]) if grown % 2 else (lines[:-1], lines[1:])
                np.copyto(into, source, where=into < 0)
        return cls(points, frame, np.maximum(owners, 0, dtype=np.intp), owners >= 0)

    def coloured(self, picks: Array, colours: Array) -> Array:
        pixels: Array = colours.take(picks.take(self.owners, mode="clip"))
        pixels *= self.is_covered
        return pixels
