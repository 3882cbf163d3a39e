"""What workspace.json holds. A change here is a change of the format."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from workbench.core.dataset import Kind
from workbench.core.offers.clusters import CentreEdit
from workbench.core.reading import ReadOptions
from workbench.core.wording import Noun
from workbench.data.limits import LARGEST_SEED
from workbench.data.preparation import Preparation
from workbench.desk.deck import MOST_SLIDES
from workbench.workspace.lens import Looking
from workbench.workspace.outcome import Outcome

FORMAT, VERSION = "stepwise-workbench", 1
Member = str  # the name of another file in the archive
Place = NonNegativeInt  # in one of the lists of the whole


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class ColumnRecord(Record):
    name: str
    kind: Kind
    values: Member
    levels: Member | None = None
    identifier: bool = False
    unit: str = ""


class Traits(Record):
    """They have the names that they have in a Dataset."""

    name: str
    notes: tuple[str, ...]
    noun: Noun
    credit: str
    own_test_rows: NonNegativeInt
    starting_features: tuple[str, ...]
    starting_target: str | None
    starting_test: Literal["folds", "loo"] | None
    likely_target: str | None
    is_distances: bool
    is_made: bool
    canvas: tuple[float, float, float, float] | None


class TableRecord(Record):
    traits: Traits
    columns: list[ColumnRecord]
    images: Member | None = None
    read_as: tuple[str, ReadOptions] | None = None  # the format, and what was decided
    before_test_file: Place | None = None


class PaintingRecord(Record):
    title: str
    points: Member
    classes: Member
    class_names: tuple[str, ...]
    names: tuple[str, str, str]
    canvas: tuple[float, float, float, float]
    in_one_unit: bool


class DataRecord(Record):
    """It is its table, if it has one, and otherwise what its source gives."""

    sample: str | None = None
    reading: ReadOptions = ReadOptions()
    generator: str | None = None
    making: dict[str, int] = {}
    painting: Place | None = None
    table: TableRecord | None = None
    moved_from: Place | None = None
    moves: list[tuple[NonNegativeInt, dict[str, float]]] = []


class RunRecord(Record):
    data: Place
    method: str
    preparation: dict[str, Any] = {}
    parameters: dict[str, str | int | float | None] = {}
    seed: Annotated[int, Field(ge=0, le=LARGEST_SEED)] = 0
    edits: tuple[CentreEdit, ...] = ()
    step: NonNegativeInt | None = None
    outcome: Outcome | None = None


class Prepared(Record):
    preparation: Preparation


class SnapshotRecord(Record):
    run: RunRecord
    pinned: RunRecord | None = None
    is_linked: bool = True
    look: Looking = Looking()
    selection: Member | None = None


class SlideRecord(SnapshotRecord):
    title: str
    caption: str = ""
    steps: NonNegativeInt = 0
    plays: bool = False
    controls: tuple[str, ...] = ()


class Whole(Record):
    format: str = FORMAT
    version: Annotated[int, Field(ge=1, le=VERSION)] = VERSION
    paintings: list[PaintingRecord] = []
    data: list[DataRecord]
    now: SnapshotRecord | None = None  # without it, the slide is shown
    slides: Annotated[list[SlideRecord], Field(max_length=MOST_SLIDES)] = []
    slide: Place = 0
