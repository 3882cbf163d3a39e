"""The sample that the window opens on, kept as it was read. Importing the readers' libraries is a quarter of a launch.

After a change to its file or to the readers: packaging/run python -m workbench.data.first_sample
"""

import json
from dataclasses import asdict, astuple

import numpy as np

from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.progress import Progress
from workbench.core.reading import Alternative, Reading, ReadOptions
from workbench.data.samples import SAMPLES

FIRST_SAMPLE = SAMPLES["penguins"]
_KEPT = FIRST_SAMPLE.path.with_suffix(".json")


def as_it_was_read() -> Dataset:
    kept = json.loads(_KEPT.read_bytes(), object_hook=lambda pairs: {key: _frozen(each) for key, each in pairs.items()})
    columns = tuple(
        Column(name, Kind(kind), np.array(values, float if kind == Kind.NUMERIC else np.int32), levels)
        for name, kind, levels, values in kept["columns"]
    )
    alternatives = tuple(Alternative(*each) for each in kept["alternatives"])
    reading = Reading(kept["format"], ReadOptions(**kept["decided"]), (), alternatives)
    return Dataset(FIRST_SAMPLE.title, columns, kept["notes"], reading=reading)


def _frozen(value: object) -> object:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _keep() -> None:
    from workbench.data.files import read_path

    data = read_path(FIRST_SAMPLE.path, ReadOptions(), Progress())
    assert data.reading
    columns = [(each.name, each.kind, each.levels, each.values.tolist()) for each in data.columns]
    kept = {
        "format": data.reading.format,
        "decided": asdict(data.reading.decided),
        "notes": data.notes,
        "columns": columns,
        "alternatives": list(map(astuple, data.reading.alternatives)),
    }
    _KEPT.write_text(json.dumps(kept, separators=(",", ":")).replace("NaN", "null") + "\n", encoding="ascii")


if __name__ == "__main__":
    _keep()
