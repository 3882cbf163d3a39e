"""Reading a file or a folder. Its kind is known by its content, never by its name."""

import re
from pathlib import Path

from workbench.core.dataset import Dataset
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.reading import ReadOptions
from workbench.data.arff import is_arff, read_arff
from workbench.data.delimited import read_delimited
from workbench.data.findings import Findings
from workbench.data.idx import idx_shape, read_idx_file, read_idx_folder
from workbench.data.limits import check_bytes
from workbench.data.numpy_files import read_npy, read_npz
from workbench.data.packed import DAMAGED, first_bytes, read_all, unpacked, zipped_names
from workbench.data.text import decode
from workbench.data.workbook import read_workbook

OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = {
    b"%PDF": "a PDF document",
    b"PAR1": "a Parquet file",
    b"SQLite": "a database",
    b"\x89HDF": "an HDF5 file",
}


def read_path(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    try:
        return _read(path, options, progress)
    except DAMAGED:
        raise Refusal("It is cut short or damaged. Get a fresh copy of it.") from None
    except NotImplementedError:
        raise Refusal("It is packed in a way that is not read here. Unpack it first.") from None


def _read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    if path.is_dir():
        return read_idx_folder(path.resolve(), Findings("IDX", options), progress)
    check_bytes(path.stat().st_size)
    if not path.is_file():
        raise Refusal("It is not an ordinary file.")
    start = first_bytes(path)
    names = zipped_names(path) if start.startswith(b"PK\3\4") else []
    if start.startswith(OLD_OFFICE) or "content.xml" in names or any(name.startswith("xl/") for name in names):
        return read_workbook(path, "content.xml" in names, Findings("Workbook", options), progress)
    if names and all(name.endswith(".npy") for name in names):
        return read_npz(path, Findings("NumPy", options), progress)
    if idx_shape(path):
        return read_idx_file(path, Findings("IDX", options), progress)
    for magic, what in _OTHER_FORMATS.items():
        if start.startswith(magic):
            raise Refusal(f"It is {what}, which is not read here. Save the table as CSV.")
    with unpacked(path) as file:
        if file.read(6) == b"\x93NUMPY":
            file.seek(0)
            return read_npy(path.name, file, Findings("NumPy", options), progress)
    return read_text(path.name, read_all(path, progress), options, progress)


def read_text(name: str, content: bytes, options: ReadOptions, progress: Progress) -> Dataset:
    try:
        text = decode(content, options.encoding)
        if markup := re.match(
            r"\s*(?:(<\?xml|<!doctype|<html)|[\[{]\s*[\"\[{])", "".join(text.sample()[:3]), re.IGNORECASE
        ):
            raise Refusal(
                f"It is {'a web page or XML' if markup[1] else 'JSON'}, which is not read here. Save the table as CSV."
            )
        kind, read = ("ARFF", read_arff) if is_arff(text) else ("Text", read_delimited)
        findings = Findings(kind, options)
        findings.decide(encoding=text.encoding)
        return read(name, text, findings, progress)
    except UnicodeError:
        raise Refusal(f"Its text is not all in {options.encoding or 'one encoding'}. Choose the encoding.") from None
