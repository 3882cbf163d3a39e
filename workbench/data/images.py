"""Data sets whose rows are images."""

import math

import numpy as np

from workbench.core.arrays import Array, frozen
from workbench.core.dataset import Column, Dataset, Kind, spell_exactly
from workbench.core.errors import Refusal
from workbench.core.wording import Noun

LABEL = "label"


def image_set(name: str, images: list[Array], labels: list[Array]) -> Dataset:
    """From the training images and, if there is a second array, the test images; labels likewise, or none."""
    pixels = frozen(np.concatenate([part.reshape(len(part), -1) for part in images]))
    if pixels.dtype.kind == "f" and not np.isfinite(pixels).all():
        raise Refusal("Some of its pixels are not numbers.")
    side = math.isqrt(pixels.shape[1])
    flat_shape = (side, side) if side**2 == pixels.shape[1] else (1, pixels.shape[1])
    columns = [Column(f"pixel{at}", Kind.NUMERIC, pixels[:, at]) for at in range(pixels.shape[1])]
    if labels:
        levels, codes = np.unique(np.concatenate(labels), return_inverse=True)
        columns.append(Column(LABEL, Kind.CATEGORICAL, codes.astype(np.int32), list(map(spell_exactly, levels))))
    return Dataset(
        name,
        tuple(columns),
        noun=Noun("image", "images"),
        images=pixels.reshape(len(pixels), *(images[0].shape[1:] if images[0].ndim == 3 else flat_shape)),
        own_test_rows=len(images[1]) if len(images) > 1 else 0,
        starting_target=LABEL if labels else None,
    )
