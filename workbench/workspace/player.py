"""Which step is on screen, and how playing moves it."""

from collections.abc import Sequence

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
SLOWEST_STEP_SECONDS = 1.1
LONG_RUN_SECONDS = 26.0


class Player:
    def __init__(self) -> None:
        self.index = 0
        self.playing = False
        self.speed = 1.0
        # Stay on the newest step while the run computes.
        self.following = False
        self.steps_beside = 0  # of another run that plays along, and may be the longer
        self._steps: Sequence[object] = ()
        self._waited = 0.0

    @property
    def count(self) -> int:
        return max(len(self._steps), self.steps_beside) if self._steps else 0

    @property
    def at_end(self) -> bool:
        return self.index >= self.count - 1

    def load(self, steps: Sequence[object], index: int | None) -> None:
        """With no index, follow the steps to their end."""
        self._steps, self.following, self._waited = steps, index is None, 0.0
        self.playing = self.playing and index is not None
        self.index = max(0, self.count - 1 if index is None else min(index, self.count - 1))

    def seek(self, index: int) -> None:
        self.index = max(0, min(index, self.count - 1))
        self.playing = self.following = False

    def step(self, by: int) -> None:
        self.seek(self.index + by)

    def to_end(self) -> None:
        self.load(self._steps, None)

    def toggle(self) -> None:
        if self.playing or not self.count:
            self.playing = False
            return
        # Show something at once: the first step again, or the next one.
        self.seek(0 if self.at_end else self.index + 1)
        self.playing, self._waited = True, 0.0

    def change_speed(self, by: int) -> None:
        self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + by, len(SPEEDS) - 1))]

    def step_seconds(self) -> float:
        """A long run hurries through its middle, and slows down for its first and last steps."""
        from_an_end = min(self.index, self.count - 1 - self.index, 50)
        hurried = LONG_RUN_SECONDS / max(1, self.count)
        return min(SLOWEST_STEP_SECONDS, max(hurried, SLOWEST_STEP_SECONDS * 0.65**from_an_end)) / self.speed

    def advance(self, seconds: float, computing: bool) -> None:
        if self.following:
            self.index = max(0, self.count - 1)
        if not self.playing:
            return
        self._waited += seconds
        while not self.at_end and self._waited >= (needed := self.step_seconds()):
            self._waited -= needed
            self.index += 1
        if self.at_end:
            self._waited = min(self._waited, self.step_seconds())
            self.playing = computing
