"""Data sets whose rows are images."""

import math

import numpy as np

from workbench.core.arrays import Array, frozen
from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.errors import Refusal
from workbench.core.wording import Noun
from workbench.data.roles import classes_of


def as_strings(array: Array) -> Array:
    return np.char.decode(array, errors="replace") if array.dtype.kind == "S" else array.astype(str)


def label_column(parts: list[Array]) -> Column:
    values = np.concatenate(parts)
    if values.dtype.kind not in "SU":
        return Column("label", Kind.NUMERIC, values.astype(np.float64))
    levels, codes = np.unique(as_strings(values), return_inverse=True)
    return Column("label", Kind.CATEGORICAL, codes.astype(np.int32), levels.tolist())


def image_set(name: str, images: list[Array], labels: Column | None) -> Dataset:
    """From the training images and, if there is a second array, the test images."""
    flat = [part.reshape(len(part), -1) for part in images]
    pixels = frozen(np.concatenate(flat, dtype=np.uint8 if all(part.dtype == np.uint8 for part in flat) else float))
    if pixels.dtype.kind == "f" and not np.isfinite(pixels).all():
        raise Refusal("Some of its pixels are not numbers.")
    side = math.isqrt(pixels.shape[1])
    flat_shape = (side, side) if side**2 == pixels.shape[1] else (1, pixels.shape[1])
    columns = [Column(f"pixel{at}", Kind.NUMERIC, pixels[:, at]) for at in range(pixels.shape[1])]
    if labels:
        codes, levels = classes_of(labels)
        columns.append(Column("label", Kind.CATEGORICAL, codes.astype(np.int32), levels))
    return Dataset(
        name,
        tuple(columns),
        noun=Noun("image", "images"),
        images=pixels.reshape(len(pixels), *(images[0].shape[1:] if images[0].ndim == 3 else flat_shape)),
        own_test_rows=len(images[1]) if len(images) > 1 else 0,
        starting_target="label" if labels else None,
    )
