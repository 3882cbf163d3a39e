"""The work as it stood after each edit, for undo, redo and the list of earlier runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from workbench.core.dataset import Column
from workbench.data.painting import Painting
from workbench.desk.snapshot import Slide, Snapshot

MOST_KEPT = 500
MOST_BYTES = 2**29  # of data that only the history still holds


@dataclass(frozen=True, eq=False)
class State:
    snapshot: Snapshot
    slides: tuple[Slide, ...] = ()
    at: int = 0
    paintings: Mapping[str, Painting] = field(default_factory=dict)  # the newest of each title
    document: object = None  # what it belongs to, so that undoing an Open also goes back to the earlier file

    @property
    def key(self) -> tuple[object, ...]:
        """Equal where nothing has been edited."""
        return self.snapshot.key, self.slides, tuple(self.paintings.values()), self.document

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.snapshot.work.recipe.data.columns


class History:
    def __init__(self) -> None:
        self.past: list[State] = []  # it ends with the present
        self.undone: list[State] = []

    def record(self, state: State) -> None:
        last = self.past[-1] if self.past else None
        if last and last.key == state.key:
            self.past[-1] = state
            return
        self.past, self.undone = [*self.past[1 - MOST_KEPT :], state], []
        if last and state.columns is not last.columns:
            self._forget_what_weighs_too_much()

    def undo(self) -> State | None:
        if len(self.past) < 2:
            return None
        self.undone.append(self.past.pop())
        return self.past[-1]

    def redo(self) -> State | None:
        if not self.undone:
            return None
        self.past.append(self.undone.pop())
        return self.past[-1]

    def _forget_what_weighs_too_much(self) -> None:
        """Versions of a data set share the columns that did not change."""
        counted, size = set(self.past[-1].columns), 0
        for at, state in reversed(list(enumerate(self.past))):
            columns = set(state.columns) - counted
            counted |= columns
            size += sum(column.values.nbytes for column in columns)
            if size > MOST_BYTES:
                del self.past[: at + 1]
                return
