"""What is on screen, as values that can be kept and brought back."""

from dataclasses import dataclass

from workbench.workspace.lens import Lens
from workbench.workspace.work import Work


@dataclass(frozen=True, eq=False)
class Pinned:
    work: Work
    step: int | None = None
    is_linked: bool = True  # whether its player follows the other


@dataclass(frozen=True, eq=False)
class Snapshot:
    work: Work
    step: int | None  # None for the last
    lens: Lens
    pinned: Pinned | None = None

    @property
    def works(self) -> tuple[Work, ...]:
        return (self.work, self.pinned.work) if self.pinned else (self.work,)

    @property
    def key(self) -> tuple[object, ...]:
        """Equal where only the step and the way of looking differ."""
        return tuple(work.recipe.result_key for work in self.works)


@dataclass(frozen=True, eq=False)
class Slide:
    snapshot: Snapshot
    title: str
    caption: str = ""
    steps: int = 0  # that Page Down takes one at a time
    plays: bool = False  # whether it then plays the rest
    controls: tuple[str, ...] = ()  # parameters by name, or "scale"

    @property
    def moves(self) -> bool:
        return self.snapshot.step is not None and bool(self.steps or self.plays or self.snapshot.lens.quiz)
