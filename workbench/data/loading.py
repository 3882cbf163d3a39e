"""The one way in for data: a sample's name, a file or a folder."""

from dataclasses import replace
from pathlib import Path

from workbench.core.dataset import Dataset
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.wording import listing
from workbench.data.delimited import read_delimited
from workbench.data.idx import idx_shape, read_idx_file, read_idx_folder
from workbench.data.limits import check_bytes
from workbench.data.options import ReadOptions
from workbench.data.samples import SAMPLES, Sample

Source = Sample | Path


def find_source(name: str) -> Source:
    """A file of that name comes before a sample; a folder only if it is written as a path."""
    path = Path(name).expanduser()
    sample = SAMPLES.get(name.lower().replace("-", "_"))
    if sample and not path.is_file():
        return sample
    if not path.exists() and not path.suffix:
        raise Refusal(f"There is no file or sample named {name}. The samples are {listing(list(SAMPLES), 99)}.")
    return path


def load(source: Source, options: ReadOptions, progress: Progress) -> Dataset:
    if isinstance(source, Sample):
        return replace(
            load(source.path, options, progress),
            name=source.title,
            noun=source.noun,
            credit=source.credit,
            starting_features=source.features,
            starting_target=source.target,
        )
    progress.report("Reading")
    try:
        return _read(source, options, progress)
    except OSError as error:
        raise Refusal(f"{source.name} cannot be opened: {error.strerror or error}.") from None
    except Refusal as refusal:
        refusal.args = (f"{source.name} cannot be read. {refusal}",)
        raise


def _read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    if path.is_dir():
        return read_idx_folder(path.resolve(), progress)
    check_bytes(path.stat().st_size)
    if idx_shape(path):
        return read_idx_file(path, progress)
    return read_delimited(path.name, path.read_bytes(), options, progress)
