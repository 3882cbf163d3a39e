"""NumPy's .npy and .npz. Arrays of Python objects are refused, since loading them would run a pickle."""

import math
import re
import zipfile
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np

from workbench.core.arrays import Array
from workbench.core.dataset import Dataset, Kind
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.wording import listing, quoted
from workbench.data.cells import Cells, TextCells
from workbench.data.findings import Findings, chosen_part
from workbench.data.images import as_strings, image_set, label_column
from workbench.data.limits import check_bytes, check_shape
from workbench.data.packed import read_exactly
from workbench.data.table import finish_table, typed_columns

_LABELS = re.compile(
    r"(?:^|[^a-z])(?:y|labels?|targets?|class(?:es)?)(?:$|[^a-z])|^y(?:train|test)|(?:train|test)(?:y|labels?)$",
    re.IGNORECASE,
)


def read_array(file: IO[bytes], progress: Progress) -> Array:
    try:
        is_first_version = np.lib.format.read_magic(file) == (1, 0)
        read_header: Any = (
            np.lib.format.read_array_header_1_0 if is_first_version else np.lib.format.read_array_header_2_0
        )
        shape, is_fortran, dtype = read_header(file)
    except (ValueError, SyntaxError, TokenError):
        raise Refusal("Its NumPy header is damaged or cut short.") from None
    if dtype.hasobject:
        raise Refusal("It holds Python objects, which are never loaded. Save plain numbers or fixed-width text.")
    check_shape(shape[0] if shape else 1, math.prod(shape[1:]))
    check_bytes(math.prod(shape) * dtype.itemsize)
    raw = read_exactly(file, math.prod(shape) * dtype.itemsize, progress)
    return np.ndarray(shape, dtype, raw, order="F" if is_fortran else "C")


def read_npy(name: str, file: IO[bytes], findings: Findings, progress: Progress) -> Dataset:
    return _dataset(name, [read_array(file, progress)], [], findings, progress)


def read_npz(path: Path, findings: Findings, progress: Progress) -> Dataset:
    """Arrays named like x_train, y_train, x_test and y_test go together; otherwise the largest is read."""
    with zipfile.ZipFile(path) as archive:
        entries = {e.filename.removesuffix(".npy"): e for e in archive.infolist() if e.filename.endswith(".npy")}

        def array(name: str) -> Array:
            with archive.open(entries[name]) as file:
                return read_array(file, progress)

        def largest(test: bool, labels: bool) -> list[str]:
            fitting = [n for n in entries if ("test" in n.lower()) == test and bool(_LABELS.search(n)) == labels]
            return sorted(fitting, key=lambda name: ("train" not in name.lower(), -entries[name].file_size))[:1]

        findings.sheets = tuple(entries)
        xs, ys = (largest(False, labels) + largest(True, labels) for labels in (False, True))
        if findings.options.sheet is not None or not xs:
            xs, ys = [chosen_part(findings.options.sheet or "1", findings.sheets, "array")], []
        if len(ys) == 1 and "test" not in ys[0].lower():
            xs = xs[:1]  # test rows without labels cannot be scored
        rows, labels = [array(name) for name in xs], [array(name) for name in ys]
        if len(labels) != len(rows) or any(y.shape[:1] != x.shape[:1] for x, y in zip(rows, labels, strict=True)):
            ys, labels = [], []
    findings.decide(sheet=xs[0])
    if unused := [quoted(name) for name in entries if name not in xs + ys]:
        findings.note(f"Read {listing([quoted(name) for name in xs + ys])}, and not {listing(unused)}.")
    return _dataset(path.name, rows, [_plain_labels(y) for y in labels], findings, progress)


def _plain_labels(y: Array) -> Array:
    y = y.reshape(len(y), math.prod(y.shape[1:]))
    if y.shape[1] > 1 and not (y.dtype.kind in "biuf" and (y.sum(axis=1) == 1).all()):
        raise Refusal("Its labels are neither one value a row nor one-hot rows.")
    return y[:, 0] if y.shape[1] == 1 else y.argmax(axis=1)


def _dataset(name: str, parts: list[Array], labels: list[Array], findings: Findings, progress: Progress) -> Dataset:
    first = parts[0]
    if not first.ndim or not all(part.size for part in parts):
        raise Refusal("It holds no rows.")
    if parts[-1].shape[1:] != first.shape[1:]:
        raise Refusal("Its training and test arrays differ in shape.")
    if first.ndim == 4 and first.dtype.kind in "biuf":
        channel = 1 if first.shape[1] in (1, 3) else 3
        findings.notes += ["Colour images are read as grey."] * (first.shape[channel] > 1)
        parts = [part.mean(axis=channel) if part.shape[channel] > 1 else part.squeeze(channel) for part in parts]
    if parts[0].ndim > 2:
        if parts[0].ndim > 3 or first.dtype.kind not in "biuf":
            raise Refusal(f"Its array of shape {first.shape} is neither a table nor a stack of images.")
        return findings.onto(image_set(name, parts, label_column(labels) if labels else None))

    table, fields = np.concatenate(parts), list(first.dtype.names or ())
    arrays = [table[field] for field in fields] or list(table.reshape(len(table), -1).T)
    headings = fields or [f"x{at + 1}" for at in range(len(arrays))]
    if labels:
        arrays, headings = [*arrays, np.concatenate(labels)], [*headings, "label"]
    kinds = [Kind.DATE if array.dtype.kind == "M" else None for array in arrays]
    cells = [_cells(array, progress) for array in arrays]
    columns = typed_columns(cells, headings, np.arange(1, len(table) + 1), findings, progress, kinds)
    return replace(finish_table(name, columns, findings), own_test_rows=len(parts[1]) if len(parts) > 1 else 0)


def _cells(array: Array, progress: Progress) -> Cells:
    progress.check()
    if array.ndim > 1 or array.dtype.kind not in "biufMSU":
        raise Refusal(f"Its values of type {array.dtype} are not numbers, dates or text.")
    if array.dtype.kind == "M":
        spelt = np.datetime_as_string(array.astype("datetime64[s]"))
        return TextCells.of([np.where(np.isnat(array), "", spelt).astype(object)], progress)
    if array.dtype.kind in "bf" or (array.dtype.kind in "iu" and np.abs(array.astype(float)).max() < 1e15):
        return np.where(np.isinf(array), np.nan, array.astype(np.float64))
    return TextCells.of([as_strings(array).astype(object)], progress)
