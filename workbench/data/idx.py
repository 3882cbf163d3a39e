"""IDX files, the format of MNIST and its relatives. They are known by their content, zipped or not."""

import math
import re
from pathlib import Path
from typing import IO

import numpy as np

from workbench.core.arrays import Array
from workbench.core.dataset import Dataset
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.wording import listing
from workbench.data.findings import Findings
from workbench.data.images import image_set, label_column
from workbench.data.limits import check_bytes, check_shape
from workbench.data.packed import DAMAGED, read_exactly, unpacked

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_TEST_NAME = re.compile(r"t10k|test", re.IGNORECASE)


def _header(file: IO[bytes]) -> tuple[np.dtype, tuple[int, ...]] | None:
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
        with unpacked(path) as file:
            header = _header(file)
    except (*DAMAGED, Refusal, PermissionError):
        return None
    return header and header[1]


def read_idx(path: Path, progress: Progress) -> Array:
    try:
        with unpacked(path) as file:
            header = _header(file)
            assert header, "callers look at idx_shape first"
            dtype, shape = header
            check_shape(shape[0], math.prod(shape[1:]))
            check_bytes(math.prod(shape) * dtype.itemsize)
            if not all(shape):
                raise Refusal(f"{path.name} holds no values.")
            return read_exactly(file, math.prod(shape) * dtype.itemsize, progress).view(dtype).reshape(shape)
    except DAMAGED:
        raise Refusal(f"{path.name} is cut short or damaged. Get a fresh copy of it.") from None


def read_idx_file(path: Path, findings: Findings, progress: Progress) -> Dataset:
    """With its labels, if one file beside it has as many."""
    images = read_idx(path, progress)
    if images.ndim == 1:
        raise Refusal("It holds labels only. Open the images, or the folder that holds both.")
    beside = {_plain_name(other): other for other in path.parent.glob("*[Ll]abel*") if other.is_file()}
    fitting = _labels_for(path, [other for other in beside.values() if idx_shape(other) == images.shape[:1]])
    if len(fitting) != 1:
        return findings.onto(image_set(path.name, [images], None))
    findings.note(f"The labels come from {fitting[0].name}.")
    return findings.onto(image_set(path.name, [images], label_column([read_idx(fitting[0], progress)])))


def _labels_for(images: Path, equally_long: list[Path]) -> list[Path]:
    if len(equally_long) < 2:
        return equally_long
    return [path for path in equally_long if bool(_TEST_NAME.search(path.name)) == bool(_TEST_NAME.search(images.name))]


def read_idx_folder(folder: Path, findings: Findings, progress: Progress) -> Dataset:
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
        fitting = _labels_for(path, [other for other, (count,) in labels if count == shape[0]])
        if len(fitting) != 1:
            raise Refusal(f"{path.name} needs exactly one IDX file of {shape[0]:,} labels beside it.")
        partners.append(fitting[0])
    label = label_column([read_idx(path, progress) for path in partners])
    return findings.onto(image_set(folder.name, [read_idx(path, progress) for path, _ in images], label))


def _plain_name(path: Path) -> str:
    """The same for a zipped file and its unzipped copy."""
    return re.sub(r"\W", "", path.name.lower().removesuffix(".gz").removesuffix(".zip"))
