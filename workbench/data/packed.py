"""Files that may be gzipped, or alone in a zip archive."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np

from workbench.core.arrays import Array, blocks
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.wording import listing
from workbench.data.limits import check_bytes

DAMAGED = (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile)
PIECE = 2**22


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(8)


def zipped_names(path: Path) -> list[str]:
    """The files in a zip archive, which is refused if they are too large unpacked."""
    with zipfile.ZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir() and "__MACOSX" not in entry.filename]
    check_bytes(sum(entry.file_size for entry in entries))
    if any(entry.flag_bits & 1 for entry in entries):
        raise Refusal("It is protected by a password. Unpack it first.")
    return [entry.filename for entry in entries]


@contextmanager
def unpacked(path: Path) -> Iterator[IO[bytes]]:
    start = first_bytes(path)
    if start.startswith(b"PK\3\4"):
        if len(names := zipped_names(path)) != 1:
            raise Refusal(f"It is an archive of several files ({listing(names, 4)}). Unpack it first.")
        with zipfile.ZipFile(path) as archive, archive.open(names[0]) as member:
            yield member
    else:
        file: Any = gzip.open(path) if start.startswith(b"\x1f\x8b") else path.open("rb")  # noqa: SIM115
        with file:
            yield file


def read_all(path: Path, progress: Progress) -> bytes:
    if not first_bytes(path).startswith((b"PK\3\4", b"\x1f\x8b")):
        return path.read_bytes()
    pieces: list[bytes] = []
    with unpacked(path) as file:
        while piece := file.read(PIECE):
            progress.report("Unpacking")
            pieces.append(piece)
            check_bytes(len(pieces) * PIECE - PIECE + len(piece))
    return b"".join(pieces)


def read_exactly(file: IO[bytes], size: int, progress: Progress) -> Array:
    raw = np.empty(size, np.uint8)
    for block in blocks(size, PIECE):
        progress.report("Reading", block.start / size)
        piece = file.read(block.stop - block.start)
        if len(piece) < block.stop - block.start:
            raise EOFError
        raw[block] = np.frombuffer(piece, np.uint8)
    file.read(1)  # reaching the end makes a packed file verify its checksum
    return raw
