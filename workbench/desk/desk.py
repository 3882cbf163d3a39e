"""A workspace with its pinned run, its slides and its history, and the file that they are saved in."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from workbench.core.progress import Progress
from workbench.core.reading import ReadOptions
from workbench.core.wording import listing
from workbench.data.loading import Kept, Pasted, Source
from workbench.data.painting import PLAIN_CANVAS, Painting
from workbench.data.samples import SAMPLES
from workbench.desk.comparison import Comparison
from workbench.desk.contents import Contents
from workbench.desk.deck import Deck
from workbench.desk.history import History, State
from workbench.desk.lessons import Lesson
from workbench.desk.snapshot import Snapshot
from workbench.workspace.outcome import Outcome
from workbench.workspace.recipe import Recipe
from workbench.workspace.run import Run
from workbench.workspace.trouble import Trouble
from workbench.workspace.workspace import Workspace

SUFFIX = ".workbench"
Writing = Callable[[Path, Progress], None]


def is_workspace(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def read_contents(origin: Path | Lesson, progress: Progress) -> Contents:
    from workbench.desk.saved.reading import read

    return origin.read(progress) if isinstance(origin, Lesson) else read(origin, progress)


class Desk:
    def __init__(self) -> None:
        self.workspace = Workspace()
        self.comparison = Comparison(self.workspace)
        self.deck, self.history = Deck(self.comparison), History()
        self.origin: Path | Lesson | None = None
        self._saved: Contents | None = None
        # Of the runs that a file would hold; and those of them that came from one, and are still to be checked.
        self._outcomes: dict[object, Outcome] = {}
        self._unchecked: set[object] = set()

    @property
    def path(self) -> Path | None:
        return self.origin if isinstance(self.origin, Path) else None

    @property
    def state(self) -> State | None:
        snapshot = self.comparison.snapshot()
        return State(snapshot, self.deck.slides, self.deck.at) if snapshot else None

    def poll(self, seconds: float) -> None:
        self.workspace.poll(seconds)
        self.comparison.poll(seconds)
        if self._unchecked or self.deck.slides:
            self._note_outcomes()

    def close(self) -> None:
        self.workspace.close()
        self.comparison.pinned.close()

    def twin(self) -> "Desk":
        """The same on a desk of its own, which can be played without disturbing this one."""
        twin = Desk()
        if state := self.state:
            twin.comparison.restore(state.snapshot, self.comparison.runs)
            twin.deck.show(state.slides, state.at)
        for theirs, own in ((twin.workspace, self.workspace), (twin.comparison.pinned, self.comparison.pinned)):
            theirs.sweep = own.sweep if own.sweep and own.sweep.complete else None
        return twin

    # Going back

    def checkpoint(self) -> None:
        """For when an edit has ended, so that a drag counts once."""
        if not self.workspace.crew.progress("load") and (state := self.state):
            self.history.record(state)

    def undo(self) -> None:
        self.workspace.crew.cancel("load")
        self.checkpoint()
        self._bring_back(self.history.undo())

    def redo(self) -> None:
        self.checkpoint()
        self._bring_back(self.history.redo())

    def _bring_back(self, state: State | None) -> None:
        if not state:
            return
        if state.slides or state.snapshot.pinned or self.comparison.is_on:
            self.comparison.restore(state.snapshot)
        else:
            self.workspace.bring_back(state.snapshot.work)
        self.deck.show(state.slides, state.at)

    # The file

    @property
    def _paintings(self) -> tuple[Painting, ...]:
        return tuple(painting for painting in self.workspace.paintings.values() if len(painting.points))

    @property
    def has_unsaved_pieces(self) -> bool:
        """Slides or paintings, which opening another workspace would replace."""
        slides, paintings = (self._saved.state.slides, self._saved.paintings) if self._saved else ((), ())
        return self.deck.slides != slides or not set(self._paintings) <= set(paintings)

    @property
    def has_unsaved_work(self) -> bool:
        """Looking round is no work, and nor is choosing data and a method and leaving all else as it comes."""
        if not (now := self.comparison.snapshot()):
            return False
        kept = [slide.snapshot for slide in self.deck.slides] + ([self._saved.state.snapshot] if self._saved else [])
        return self.has_unsaved_pieces or not (any(now.key == each.key for each in kept) or _is_plain(now))

    @property
    def shows_saved_run(self) -> bool:
        saved, recipe = self._saved, self.workspace.recipe
        return bool(saved and recipe and saved.state.snapshot.work.recipe.result_key == recipe.result_key)

    def begin(self, first: Source | Lesson | None, options: ReadOptions) -> None:
        """Data opens with a run that waits at its first step."""
        if isinstance(first, Lesson) or (isinstance(first, Path) and is_workspace(first)):
            self.open(first)
        else:
            self.workspace.open(first or SAMPLES["penguins"], options, start_at=0)

    def open(self, origin: Path | Lesson) -> None:
        take, refuse = partial(self.take, origin=origin), partial(self.workspace.refuse, "data")
        self.workspace.crew.start("load", partial(read_contents, origin), take, refuse)
        self.workspace.complain(None)

    def take(self, contents: Contents, origin: Path | Lesson | None, done: Sequence[Run] = ()) -> None:
        """Without an origin, the contents count as unsaved."""
        self.checkpoint()
        self.origin, self._saved = origin, contents if origin else None
        self._outcomes, self._unchecked = dict(contents.outcomes), set(contents.outcomes)
        newest = {painting.title: painting for painting in reversed(contents.paintings)}
        self.workspace.paintings = {PLAIN_CANVAS: Painting()} | newest
        self.deck.slides, self.deck.at = contents.state.slides, contents.state.at
        self.comparison.restore(contents.state.snapshot, done)

    def writing(self, with_outcomes: bool = True) -> tuple[Contents, Writing] | None:
        """What there is now, and the work of writing it, for any thread."""
        from workbench.desk.saved.writing import save

        if not (state := self.state):
            return None
        contents = Contents(state, self._paintings, dict(self._outcomes))
        sides = self.workspace, self.comparison.pinned
        runs = [(side.finished_run, side.recipe) for side in sides if with_outcomes]

        def write(path: Path, progress: Progress) -> None:
            progress.report("Saving")
            new: dict[object, Outcome] = {
                own.result_key: Outcome.of(run, own.parameters, progress) for run, own in runs if run and own
            }
            save(path, replace(contents, outcomes={**contents.outcomes, **new}), progress)

        return contents, write

    def save(self, path: Path, then: Callable[[], None] = lambda: None) -> None:
        if not (writing := self.writing()):
            return

        def done(_: None) -> None:
            self.origin, self._saved = path, writing[0]
            self.workspace.announce()
            self.workspace.say(f"Saved {path.name}")
            then()

        self.workspace.crew.start("save", partial(writing[1], path), done, partial(self.workspace.refuse, "data"))

    def _note_outcomes(self) -> None:
        on_slide = self.deck.current.snapshot.key if self.deck.current else ()
        for side in (self.workspace, self.comparison.pinned):
            key = side.recipe.result_key if side.recipe else None
            is_wanted = key in self._unchecked or (key in on_slide and key not in self._outcomes)
            if is_wanted and (outcome := side.outcome()):
                if message := about_replay(outcome, self._outcomes.get(key)):
                    self.workspace.complain(Trouble("model", message))
                self._outcomes[key] = outcome
                self._unchecked.discard(key)


def about_replay(outcome: Outcome, saved: Outcome | None) -> str:
    found = list(outcome.differences(saved)) if saved else []
    return f"This run’s result differs from the one that was saved: {listing(found, 3)}." if found else ""


def _is_plain(snapshot: Snapshot) -> bool:
    source, recipe = snapshot.work.source, snapshot.work.recipe
    if snapshot.pinned or isinstance(source, Pasted | Kept) or recipe.data.unmoved:
        return False
    usual = Recipe.default(recipe.data, recipe.method)
    usual = replace(usual, parameters=usual.parameters.changed(recipe.method.opening))
    is_same = replace(recipe, parameters=usual.parameters) == usual and not recipe.data.without_test_file
    return is_same and recipe.parameters == usual.fitted().parameters
