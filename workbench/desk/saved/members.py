"""The arrays and lists of labels beside workspace.json."""

import json
from collections.abc import Sequence
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np

from workbench.core.arrays import Array, blocks
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.data.numpy_files import read_array

LABELS_A_LINE = 10_000  # one long list would keep the interpreter from the window


class Members:
    def __init__(self, archive: ZipFile | None, progress: Progress) -> None:
        """A lesson comes without an archive."""
        self._archive, self.progress = archive, progress

    @property
    def archive(self) -> ZipFile:
        if not self._archive:
            raise KeyError
        return self._archive

    def _next_name(self, suffix: str) -> str:
        self.progress.check()
        return f"data/{len(self.archive.filelist)}.{suffix}"

    def put_array(self, array: Array) -> str:
        name = self._next_name("npy")
        # Packing many measured numbers takes ten times as long as writing them, and saves little.
        self.archive.compression = ZIP_STORED if array.dtype.kind == "f" and array.size > 10**5 else ZIP_DEFLATED
        with self.archive.open(name, "w", force_zip64=True) as file:
            # NumPy's own writer copies 16 MiB at a time while it holds the interpreter, and cannot be stopped.
            array = np.ascontiguousarray(array)
            np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
            content = array.reshape(-1).view(np.uint8)
            for block in blocks(len(content), 2**20):
                self.progress.check()
                file.write(content[block].data)
        self.archive.compression = ZIP_DEFLATED
        return name

    def put_labels(self, labels: Sequence[str]) -> str:
        with self.archive.open(name := self._next_name("jsonl"), "w", force_zip64=True) as file:
            for block in blocks(len(labels), LABELS_A_LINE):
                self.progress.check()
                file.write(json.dumps(list(labels[block])).encode() + b"\n")
        return name

    def array(self, name: str, kinds: str, dimensions: int = 1) -> Array:
        with self.archive.open(name) as file:
            array = read_array(file, self.progress)
        if array.dtype.kind not in kinds or array.ndim != dimensions:
            raise Refusal(f"{name} holds the wrong kind of values.")
        return array

    def labels(self, name: str) -> list[str]:
        labels: list[str] = []
        with self.archive.open(name) as file:
            for line in file:
                self.progress.check()
                labels += (more := json.loads(line))
                if not isinstance(more, list) or set(map(type, more)) - {str}:
                    raise Refusal(f"{name} holds something other than labels.")
        return labels
