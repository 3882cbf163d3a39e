"""IDX files, the format of MNIST and its relatives. They are known by their content, zipped or not."""

import gzip
import math
import re
import zlib
from pathlib import Path
from typing import BinaryIO

import numpy as np

from workbench.core.arrays import Array, blocks
from workbench.core.dataset import Dataset
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.wording import listing
from workbench.data.images import image_set
from workbench.data.limits import check_bytes, check_shape

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_DAMAGED = (EOFError, zlib.error, gzip.BadGzipFile)
_TEST_NAME = re.compile(r"t10k|test", re.IGNORECASE)


def _open(path: Path) -> BinaryIO | gzip.GzipFile:
    with path.open("rb") as file:
        zipped = file.read(2) == b"\x1f\x8b"
    return gzip.open(path) if zipped else path.open("rb")


def _header(file: BinaryIO | gzip.GzipFile) -> tuple[np.dtype, tuple[int, ...]] | None:
    magic = file.read(4)
    if len(magic) < 4 or magic[:2] != b"\0\0" or magic[2] not in _TYPES or not 1 <= magic[3] <= 3:
        return None
    sizes = file.read(4 * magic[3])
    if len(sizes) < 4 * magic[3]:
        return None
    return np.dtype(_TYPES[magic[2]]), tuple(np.frombuffer(sizes, ">u4").tolist())


def idx_shape(path: Path) -> tuple[int, ...] | None:
    """None for any other kind of file."""
    try:
        with _open(path) as file:
            header = _header(file)
    except _DAMAGED:
        return None
    return header and header[1]


def read_idx(path: Path, progress: Progress) -> Array:
    with _open(path) as file:
        header = _header(file)
        assert header, "callers look at idx_shape first"
        dtype, shape = header
        check_shape(shape[0], math.prod(shape[1:]))
        check_bytes(math.prod(shape) * dtype.itemsize)
        if not all(shape):
            raise Refusal(f"{path.name} holds no values.")
        raw = np.empty(math.prod(shape) * dtype.itemsize, np.uint8)
        try:
            for block in blocks(len(raw), 2**21):
                progress.report(f"Reading {path.name}", block.start / len(raw))
                piece = file.read(block.stop - block.start)
                if len(piece) < block.stop - block.start:
                    raise EOFError
                raw[block] = np.frombuffer(piece, np.uint8)
            file.read(1)  # reaching the end makes gzip verify its checksum
        except _DAMAGED:
            raise Refusal(f"{path.name} is cut short or damaged. Get a fresh copy of it.") from None
    values = raw.view(dtype).reshape(shape)
    return values if dtype == np.uint8 else values.astype(np.float64)


def read_idx_file(path: Path, progress: Progress) -> Dataset:
    images = read_idx(path, progress)
    if images.ndim == 1:
        raise Refusal("It holds labels only. Open the folder that holds both the images and the labels.")
    return image_set(path.name, [images], [])


def read_idx_folder(folder: Path, progress: Progress) -> Dataset:
    files = sorted(path for path in folder.glob("*") if path.is_file())
    # Some unzippers put each file in a folder of its own.
    files += sorted(path for path in folder.glob("*ubyte*/*") if path.is_file())
    found = {_plain_name(path): (path, shape) for path in files if (shape := idx_shape(path))}
    images = [entry for entry in found.values() if len(entry[1]) > 1]
    labels = [entry for entry in found.values() if len(entry[1]) == 1]
    if not images:
        raise Refusal("The folder holds no IDX image files, such as train-images-idx3-ubyte.")
    if len(images) > 2:
        names = listing([path.name for path, _ in images])
        raise Refusal(f"The folder holds more than one set of images ({names}). Give each set its own folder.")
    images.sort(key=lambda entry: (bool(_TEST_NAME.search(entry[0].name)), -entry[1][0]))
    if images[0][1][1:] != images[-1][1][1:]:
        raise Refusal(f"The images in {images[0][0].name} and {images[-1][0].name} differ in size.")

    partners = []
    for path, shape in images:
        fitting = [other for other, (count,) in labels if count == shape[0]]
        if len(fitting) > 1:
            is_test = bool(_TEST_NAME.search(path.name))
            fitting = [other for other in fitting if bool(_TEST_NAME.search(other.name)) == is_test]
        if len(fitting) != 1:
            raise Refusal(f"{path.name} needs exactly one IDX file of {shape[0]:,} labels beside it.")
        partners.append(fitting[0])
    return image_set(
        folder.name,
        [read_idx(path, progress) for path, _ in images],
        [read_idx(p, progress) for p in partners],
    )


def _plain_name(path: Path) -> str:
    """The same for a zipped file and its unzipped copy."""
    return re.sub(r"\W", "", path.name.lower().removesuffix(".gz"))
