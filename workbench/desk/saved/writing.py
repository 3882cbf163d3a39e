"""From the contents to a file."""

import json
import threading
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from workbench.core.dataset import Column, Dataset
from workbench.core.progress import Progress
from workbench.data.generators import Generated
from workbench.data.painting import Painting
from workbench.data.replacing import replacing
from workbench.data.samples import Sample
from workbench.desk.contents import Contents
from workbench.desk.saved import records
from workbench.desk.saved.members import Members
from workbench.desk.snapshot import Slide, Snapshot
from workbench.workspace.lens import Looking
from workbench.workspace.work import Work

INDEX = "workspace.json"
_one_at_a_time = threading.Lock()  # so that an overtaken save cannot land on top of the newer one


def save(path: Path, contents: Contents, progress: Progress) -> None:
    progress.report("Saving")
    with _one_at_a_time, replacing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        whole = _Writer(contents, Members(archive, progress)).whole()
        archive.writestr(INDEX, json.dumps(whole.model_dump(mode="json"), indent=1))
        progress.check()


class _Writer:
    """Each data set and painting is written once, however many slides use it."""

    def __init__(self, contents: Contents, members: Members) -> None:
        self._contents, self._members = contents, members
        self._paintings = list(contents.state.paintings.values())
        self._places: dict[Dataset, int] = {}
        self._data: list[records.DataRecord] = []

    def whole(self) -> records.Whole:
        state = self._contents.state
        now, slides = records.SnapshotRecord(**self._snapshot(state.snapshot)), list(map(self._slide, state.slides))
        paintings = list(map(self._painting, self._paintings))
        return records.Whole(
            paintings=paintings,
            data=self._data,
            now=now,
            slides=slides,
            slide=state.at,
        )

    def _slide(self, slide: Slide) -> records.SlideRecord:
        own = {name: value for name, value in vars(slide).items() if name != "snapshot"}
        return records.SlideRecord(**self._snapshot(slide.snapshot), **own)

    def _snapshot(self, snapshot: Snapshot) -> dict[str, Any]:
        lens, pinned = snapshot.lens, snapshot.pinned
        return {
            "run": self._run(snapshot.work, snapshot.step),
            "pinned": pinned and self._run(pinned.work, pinned.step),
            "is_linked": not pinned or pinned.is_linked,
            "look": Looking(**{field.name: getattr(lens, field.name) for field in fields(Looking)}),
            "selection": lens.selection and self._members.put_array(lens.selection.rows),
        }

    def _run(self, work: Work, step: int | None) -> records.RunRecord:
        recipe = work.recipe
        return records.RunRecord(
            data=self._place(recipe.data, work),
            method=recipe.method.id,
            preparation=asdict(recipe.preparation),
            parameters=dict(recipe.parameters),
            seed=recipe.seed,
            edits=recipe.edits,
            step=step,
            outcome=self._contents.outcomes.get(recipe.result_key),
        )

    def _place(self, data: Dataset, work: Work) -> int:
        if data not in self._places:
            record = self._record(data, work)
            self._places[data] = len(self._data)
            self._data.append(record)
        return self._places[data]

    def _record(self, data: Dataset, work: Work) -> records.DataRecord:
        if data.unmoved:
            return records.DataRecord(moved_from=self._place(data.unmoved, work), moves=data.moves)
        source, record = work.source, records.DataRecord()
        if isinstance(source, Sample):
            record.sample, record.reading = source.id, work.options
        elif isinstance(source, Generated):
            record.generator, record.making = source.generator.id, dict(source.making)
        elif isinstance(source, Painting):
            self._paintings += [source] * (source not in self._paintings)
            record.painting = self._paintings.index(source)
        # Generated rows are kept too, since a later NumPy may draw other numbers from the same seed.
        if data.without_test_file or not isinstance(source, Sample | Painting):
            record.table = self._table(data, work)
        return record

    def _table(self, data: Dataset, work: Work) -> records.TableRecord:
        return records.TableRecord(
            traits=records.Traits.model_validate(data, from_attributes=True),
            columns=list(map(self._column, data.columns[data.pixels :])),
            images=None if data.images is None else self._members.put_array(data.images),
            read_as=(data.reading.format, data.reading.decided) if data.reading else None,
            before_test_file=self._place(data.without_test_file, work) if data.without_test_file else None,
        )

    def _column(self, column: Column) -> records.ColumnRecord:
        values = self._members.put_array(column.values)
        levels = self._members.put_labels(column.levels) if column.coded else None
        return records.ColumnRecord(
            name=column.name,
            kind=column.kind,
            values=values,
            levels=levels,
            identifier=column.identifier,
            unit=column.unit,
        )

    def _painting(self, painting: Painting) -> records.PaintingRecord:
        arrays = {name: self._members.put_array(getattr(painting, name)) for name in ("points", "classes")}
        return records.PaintingRecord.model_validate(vars(painting) | arrays)
