"""From a file to the contents. Nothing in the file is trusted."""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import ValidationError

from workbench.core.dataset import Column, Dataset, Kind
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.reading import Reading, ReadOptions
from workbench.core.wording import quoted
from workbench.data.generators import GENERATORS, Generated, Making
from workbench.data.images import image_set
from workbench.data.limits import check_shape
from workbench.data.loading import Kept, Source, load
from workbench.data.packed import DAMAGED, zipped_names
from workbench.data.painting import Painting
from workbench.data.samples import SAMPLES
from workbench.desk.contents import Contents
from workbench.desk.history import State
from workbench.desk.saved import records
from workbench.desk.saved.members import Members
from workbench.desk.saved.writing import INDEX
from workbench.desk.snapshot import Pinned, Slide, Snapshot
from workbench.methods import METHODS
from workbench.workspace.lens import MOST_K, Lens, Selection
from workbench.workspace.outcome import Outcome
from workbench.workspace.recipe import Recipe
from workbench.workspace.work import Work

Known = TypeVar("Known")
MOST_INDEX_BYTES = 2**28


def read(path: Path, progress: Progress) -> Contents:
    progress.report("Reading")
    try:
        if INDEX not in zipped_names(path):
            raise Refusal("It is not a workspace.")
        with zipfile.ZipFile(path) as archive:
            _need(archive.getinfo(INDEX).file_size <= MOST_INDEX_BYTES, "its index is too large")
            return contents_of(json.loads(archive.read(INDEX)), Members(archive, progress))
    except (*DAMAGED, LookupError, ValueError, NotImplementedError, RecursionError, OverflowError):
        raise Refusal(f"{path.name} cannot be opened. It is damaged, cut short, or not a workspace.") from None
    except OSError as error:
        raise Refusal(f"{path.name} cannot be opened: {error.strerror or error}.") from None
    except Refusal as refusal:
        raise Refusal(f"{path.name} cannot be opened. {refusal}") from None


def contents_of(index: Any, members: Members) -> Contents:
    if not isinstance(index, dict) or index.get("format") != records.FORMAT:
        raise Refusal("It is not a workspace.")
    if isinstance(version := index.get("version"), int) and version > records.VERSION:
        raise Refusal(
            f"A newer Stepwise Workbench saved it, in format {version}; this one reads format {records.VERSION}."
            " Update the program."
        )
    try:
        return _Reader(records.Whole.model_validate(index), members).contents()
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise Refusal(f"It is damaged at {quoted(place)}: {error.errors()[0]['msg'].lower()}.") from None


def _need(is_so: object, otherwise: str) -> None:
    if not is_so:
        raise Refusal(f"It is damaged: {otherwise}.")


def _known(table: Mapping[str, Known], name: str, what: str) -> Known:
    if name not in table:
        raise Refusal(f"It uses the {what} {quoted(name)}, which this version lacks. Update the program.")
    return table[name]


class _Reader:
    def __init__(self, whole: records.Whole, members: Members) -> None:
        self._whole, self._members = whole, members
        self._outcomes: dict[object, Outcome] = {}
        self._paintings = tuple(map(self._painting, whole.paintings))
        self._data: list[tuple[Source, ReadOptions, Dataset]] = []
        for record in whole.data:  # each refers only to those before it
            self._data.append(self._dataset(record))

    def contents(self) -> Contents:
        whole = self._whole
        slides = tuple(
            Slide(self._snapshot(each), each.title, each.caption, each.steps, each.plays, each.controls)
            for each in whole.slides
        )
        _need(whole.slide < max(1, len(slides)), "its slide does not exist")
        now = self._snapshot(whole.now) if whole.now else slides[whole.slide].snapshot
        newest: dict[str, Painting] = {}
        for painting in self._paintings:
            newest.setdefault(painting.title, painting)
        return Contents(State(now, slides, whole.slide, newest), self._outcomes)

    def _snapshot(self, record: records.SnapshotRecord) -> Snapshot:
        work, other = self._work(record.run), record.pinned
        selection = Selection(self._members.array(record.selection, "b")) if record.selection else None
        data, look = work.recipe.data, record.look
        _need(not selection or len(selection.rows) == data.rows, "its selection does not fit the data")
        _need(look.first_column >= 0 and 2 <= look.largest_k <= MOST_K, "a view has an impossible setting")
        pinned = Pinned(self._work(other), other.step, record.is_linked) if other else None
        _need(not pinned or pinned.work.recipe.data.original is data.original, "the pinned run has other data")
        return Snapshot(work, record.run.step, Lens(**vars(look), selection=selection), pinned)

    def _work(self, record: records.RunRecord) -> Work:
        (source, options, data), method = self._data[record.data], _known(METHODS, record.method, "method")
        target = record.preparation.get("target")
        usual = Recipe.default(data, method, target if isinstance(target, str) else None).preparation
        preparation = records.Prepared.model_validate({"preparation": asdict(usual) | record.preparation}).preparation
        for name in preparation.columns:
            data.column(name)
        _need(preparation.sample is None or preparation.sample > 0, "its sample has no rows")
        _need(not preparation.thinning or 0 <= preparation.thinning[1] <= 1, "it keeps an impossible share of a class")
        _need(all(edit.after_step >= 0 for edit in record.edits), "a change to the centres has no step")
        parameters = method.defaults.changed(record.parameters)
        recipe = Recipe(data, preparation, method, parameters, record.seed, record.edits).fitted()
        if record.outcome:
            self._outcomes[recipe.result_key] = record.outcome
        return Work(source, options, recipe)

    def _dataset(self, record: records.DataRecord) -> tuple[Source, ReadOptions, Dataset]:
        source: Source
        if record.moved_from is not None:
            source, options, data = self._data[record.moved_from]
            _need(all(row < data.rows for row, _ in record.moves), "a moved point does not exist")
            return source, options, data.with_moves(record.moves)
        table = self._table(record.table) if record.table else None
        if record.sample:
            source = _known(SAMPLES, record.sample, "sample")
        elif record.generator:
            source = Generated(_known(GENERATORS, record.generator, "generator"), Making().changed(record.making))
        elif record.painting is not None:
            source = self._paintings[record.painting]
        elif table:
            source = Kept(table.without_test_file or table)
        else:
            raise Refusal("It is damaged: some data has neither a source nor a table.")
        return source, record.reading, table or load(source, record.reading, self._members.progress.quiet())

    def _table(self, record: records.TableRecord) -> Dataset:
        check_shape(0, len(record.columns))
        data = Dataset("", tuple(map(self._column, record.columns)))
        if record.images:
            pictures = image_set("", [self._members.array(record.images, "uf", 3)], None)
            data = replace(pictures, columns=(*pictures.columns, *data.columns))
        _need(len({len(column.values) for column in data.columns}) == 1, "its columns differ in length")
        _need(len({column.name for column in data.columns}) == len(data.columns), "two columns have one name")
        _need(record.traits.own_test_rows <= data.rows, "it has more test rows than rows")
        before = None if record.before_test_file is None else self._data[record.before_test_file][2]
        reading = Reading(*record.read_as) if record.read_as else None
        return replace(data, **dict(record.traits), reading=reading, without_test_file=before)

    def _column(self, record: records.ColumnRecord) -> Column:
        is_coded = record.kind in (Kind.CATEGORICAL, Kind.TEXT)
        values = self._members.array(record.values, "i" if is_coded else "fu")
        levels = self._members.labels(record.levels or "") if is_coded else []
        is_sound = (
            values.min(initial=0) >= -1 and values.max(initial=-1) < len(levels)
            if is_coded
            else not np.isinf(values).any()
        )
        _need(is_sound, f"column {quoted(record.name)} holds impossible values")
        return Column(record.name, record.kind, values, levels, record.identifier, record.unit)

    def _painting(self, record: records.PaintingRecord) -> Painting:
        points, classes = self._members.array(record.points, "f", 2), self._members.array(record.classes, "i")
        left, right, bottom, top = record.canvas
        is_sound = points.shape == (len(classes), 2) and np.isfinite(points).all() and left < right and bottom < top
        has_names = 0 <= classes.min(initial=0) <= classes.max(initial=0) < len(record.class_names)
        _need(is_sound and has_names, f"the painting {quoted(record.title)} holds impossible values")
        values: dict[str, Any] = dict(record) | {"points": points, "classes": classes}
        return Painting(**values)
