"""Exporting pictures: an unseen stage draws one frame a tick, while the user goes on working."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, Queue

import numpy as np
from PySide6.QtCore import Qt
from shiboken6 import isValid

from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.data.replacing import replacing
from workbench.desk.desk import Desk
from workbench.desk.exports import start_export
from workbench.ui.export.reels import REELS, SLIDE, Clipboard, Frame, Gif, Pdf, Reel
from workbench.ui.panes.screen import LONGER_THAN_ANY_MOTION
from workbench.ui.panes.stage import Stage, Venue
from workbench.workspace.moment import Moment

MOST_FRAMES = 500
MOST_WAITING = 8  # frames that the worker has not taken yet


def frames_of(steps: int) -> list[int]:
    """Of a run with too many, the first and last tenths of the frames are single steps, and the rest are spread."""
    if steps <= MOST_FRAMES:
        return list(range(steps))
    ends = MOST_FRAMES // 10
    spread = np.linspace(ends, steps - ends - 1, MOST_FRAMES - 2 * ends).round().astype(int).tolist()
    return [*range(ends), *spread, *range(steps - ends, steps)]


def _arriving(frames: "Queue[Frame]", count: int, progress: Progress) -> Iterator[bytes]:
    done = 0
    while done < count:
        progress.report(f"Drawing step {done + 1:,} of {count:,}" if count > 1 else "Drawing", done / count)
        with suppress(Empty):
            yield frames.get(timeout=0.03)()
            done += 1
    progress.report("Writing")


def _write(path: Path | None, kind: type[Reel], frames: "Queue[Frame]", count: int, progress: Progress) -> None:
    if not path:
        list(_arriving(frames, count, progress))
        return
    with replacing(path) as draft, draft.open("wb") as file:
        kind.encode(_arriving(frames, count, progress), count, file)
        progress.check()


class Filming:
    def __init__(self, desk: Desk, seen: Stage | None, path: Path | None, is_whole_run: bool) -> None:
        """Without a path, the picture goes to the clipboard. It is zoomed as it is on the `seen` stage."""
        kind = REELS.get(path.suffix.lower()) if path else Clipboard
        if not kind:
            raise Refusal("A picture’s name must end in .png, .svg, .pdf or .gif.")
        if desk.workspace.out_of_date and not desk.workspace.progress and isinstance(desk.workspace.sight(), Moment):
            raise Refusal(
                "The picture is of earlier settings. Undo the change, or let the run finish, and export it then."
            )
        is_whole_run = kind is Gif or (is_whole_run and kind is Pdf)
        count = desk.workspace.player.count
        self._steps: list[int | None] = [*frames_of(count)] if is_whole_run and count else [None]
        self._frames: Queue[Frame] = Queue()
        remark = f"Saved {path.name}" if path else "Copied the picture"
        remark += f", with {len(self._steps)} of the {count:,} steps" * (1 < len(self._steps) < count)
        start_export(desk.workspace, partial(_write, path, kind, self._frames, len(self._steps)), remark)
        self._crew, self._progress = desk.workspace.crew, desk.workspace.crew.progress("export")
        self._reel, self._twin, self._seen = kind(), desk.twin(), seen
        self._stage = Stage(self._twin, Venue.PAPER)
        self._stage.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self._stage.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self._stage.setFixedSize(SLIDE)
        self._calm_ticks = 0
        if is_whole_run:
            self._twin.workspace.look(quiz=None)
            self._twin.comparison.link(True)

    def tick(self) -> bool:
        """Whether there is more to do."""
        if not self._steps or self._crew.progress("export") is not self._progress:
            return False
        if self._stage.isHidden():  # in a tick of its own
            self._stage.show()
            return True
        player, step = self._twin.workspace.player, self._steps[0]
        if step is not None and step < player.count:
            player.seek(step)
        self._twin.poll(0)
        self._stage.tick(LONGER_THAN_ANY_MOTION)
        # One more tick lets Qt lay the picture out, and a view begin what it needs.
        self._calm_ticks = (self._calm_ticks + 1) * (self._stage.is_finished and step in (None, player.index))
        if self._calm_ticks > 1 and self._seen and isValid(self._seen):  # a projector may have closed
            self._stage.frame_like(self._seen)
            self._seen = None
        elif self._calm_ticks > 1 and self._frames.qsize() < MOST_WAITING:
            del self._steps[0]
            self._frames.put(self._reel.take(self._stage, not self._steps))
            self._calm_ticks = 0
        return True

    def end(self) -> None:
        """With frames still to draw, the export is given up."""
        if self._steps and self._crew.progress("export") is self._progress:
            self._crew.cancel("export")
        self._reel.abandon()
        self._twin.close()
        self._stage.shut_down()
        self._stage.deleteLater()
