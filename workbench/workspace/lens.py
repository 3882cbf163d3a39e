"""Settings that only read a result, and so re-run nothing."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from workbench.core.arrays import Mask, frozen
from workbench.core.sketches import Distortion, Stroke

MOST_K = 100  # that Choose k goes up to
# Two features by name, or the first two principal components; None leaves the choice to the view.
Axes = tuple[str, str] | Literal["components"] | None


@dataclass(frozen=True, eq=False)
class Selection:
    rows: Mask  # of the data set

    def __post_init__(self) -> None:
        frozen(self.rows)

    @cached_property
    def count(self) -> int:
        return int(self.rows.sum())


@dataclass(frozen=True)
class Probe:
    """What is being questioned at one step. At any other step, the step's own node is."""

    step: int
    node: int
    feature: int | None = None
    threshold: float | None = None


@dataclass(frozen=True)
class Sketch:
    """An image to ask about: what is drawn, or else one of the data's."""

    strokes: tuple[Stroke, ...] | None = None
    is_normalised: bool = True
    distortion: Distortion = field(default_factory=Distortion)


@dataclass(frozen=True)
class Quiz:
    """The question that one step answers. It is open at the step before."""

    step: int
    guess: int | tuple[float, float] | None = None  # one of its options, or a place in the picture


@dataclass(frozen=True)
class Looking:
    """A saved workspace holds these by their names."""

    view: str | None = None  # its title; None, or one that is not on offer, stands for the first
    data_view: str | None = None  # of the data itself, until a method of another family is chosen
    axes: Axes = None
    colour_by_class: bool = False
    beside: str | None = None  # the panel next to the main picture; None leaves the choice to the view
    probe: Probe | None = None
    folded: frozenset[int] = frozenset()  # nodes of a tree
    typed: tuple[tuple[str, str], ...] | None = None  # a row to predict, by column
    query: tuple[int, tuple[float, ...]] | None = None  # a step, and a point put to it, in the file's units
    text: str | None = None  # typed, for a verdict
    pair: tuple[int, tuple[str, str]] | None = None  # a step, and two texts typed in place of its own
    sketch: Sketch = field(default_factory=Sketch)
    detail: str = "Counts"  # of the scores
    sort: tuple[int, bool] | None = None  # the table's column, and whether it descends
    first_column: int = 0  # about where the summaries of the columns are scrolled to
    is_root_scale: bool = True  # of a dendrogram's heights
    only_mistakes: bool = False  # among the matches
    swept: tuple[str, str, str] | None = None  # a parameter, and the ends of its range as typed
    largest_k: int = 10
    quiz: Quiz | None = None


@dataclass(frozen=True)
class Lens(Looking):
    selection: Selection | None = None

    def on(self, rows: int) -> "Lens":
        """While runs catch up with a change of data, one may be shown with a selection from another's."""
        return replace(self, selection=None) if self.selection and len(self.selection.rows) != rows else self
