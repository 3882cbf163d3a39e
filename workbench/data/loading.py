"""The one way in for data, wherever it comes from."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.core.dataset import Dataset
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.reading import ReadOptions
from workbench.core.wording import listing
from workbench.data.first_sample import FIRST_SAMPLE, as_it_was_read
from workbench.data.generators import GENERATORS, Generated
from workbench.data.painting import Painting
from workbench.data.samples import SAMPLES, Sample


@dataclass(frozen=True)
class Pasted:
    text: str
    name: str = "Pasted cells"


@dataclass(frozen=True)
class Kept:
    """Data that came inside a workspace file."""

    data: Dataset

    @property
    def name(self) -> str:
        return self.data.name


Source = Sample | Path | Pasted | Generated | Painting | Kept


def find_source(name: str) -> Source:
    """A file of that name comes before a sample or a generator; a folder only if it is written as a path."""
    path, key = Path(name), name.lower().replace("-", "_")
    if os.path.isfile(path):  # noqa: PTH113 (Path's can raise)
        return path.absolute()
    if key in SAMPLES or key in GENERATORS:
        return SAMPLES.get(key) or Generated(GENERATORS[key])
    if name.isidentifier() and not os.path.exists(path):  # noqa: PTH110
        raise Refusal(
            f"There is no file or sample named {name}. The samples are {listing(list(SAMPLES), 99)};"
            f" the generators are {listing(list(GENERATORS), 99)}."
        )
    return path.absolute()


def load(source: Source, options: ReadOptions, progress: Progress) -> Dataset:
    if isinstance(source, Kept):
        return source.data
    if isinstance(source, Generated | Painting):
        return source.dataset(progress)
    if isinstance(source, Sample):
        is_kept = source is FIRST_SAMPLE and options == ReadOptions()
        data = as_it_was_read() if is_kept else load(source.path, options, progress)
        # Other reading options can take the starting columns away.
        is_whole = {*source.features, source.target} - {None} <= {column.name for column in data.columns}
        return replace(
            data,
            name=source.title,
            noun=source.noun,
            credit=source.credit,
            starting_features=source.features if is_whole else (),
            starting_target=source.target if is_whole else None,
            starting_test=source.test,
        )
    from workbench.data.files import read_path, read_text

    progress.report("Reading")
    try:
        if isinstance(source, Pasted):
            content = source.text.encode(errors="replace")
            return read_text(source.name, content, replace(options, encoding="utf_8"), progress)
        return read_path(source, options, progress)
    except OSError as error:
        raise Refusal(f"{source.name} cannot be opened: {error.strerror or error}.") from None
    except Refusal as refusal:
        refusal.args = (f"{source.name} cannot be read. {refusal}",)
        raise
