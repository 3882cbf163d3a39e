"""A workspace with its pinned run, its slides and its history, and the file that they are saved in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from workbench.core.dataset import Dataset
from workbench.core.progress import Progress
from workbench.core.reading import ReadOptions
from workbench.core.wording import listing
from workbench.data.first_sample import FIRST_SAMPLE
from workbench.data.loading import Kept, Pasted, Source, load
from workbench.data.painting import PLAIN_CANVAS, Painting
from workbench.desk.comparison import Comparison
from workbench.desk.contents import Contents
from workbench.desk.deck import Deck
from workbench.desk.history import History, State
from workbench.desk.lessons import Lesson
from workbench.desk.snapshot import Snapshot
from workbench.workspace.lens import Lens
from workbench.workspace.outcome import Outcome
from workbench.workspace.recipe import Recipe
from workbench.workspace.run import Run
from workbench.workspace.trouble import Trouble
from workbench.workspace.work import Work
from workbench.workspace.workspace import Workspace

SUFFIX = ".workbench"
Writing = Callable[[Path, Progress], None]


def is_workspace(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def read_contents(origin: Path | Lesson, progress: Progress) -> Contents:
    from workbench.desk.saved.reading import read

    return origin.read(progress) if isinstance(origin, Lesson) else read(origin, progress)


@dataclass(eq=False)
class Document:
    """Where the work came from or was last saved, and what is there."""

    origin: Path | Lesson | None = None
    saved: State | None = None


class Desk:
    def __init__(self) -> None:
        self.workspace = Workspace()
        self.comparison = Comparison(self.workspace)
        self.deck, self.history = Deck(self.comparison), History()
        self._document = Document()
        # Of the runs that a file would hold; and those of them that came from one, and are still to be checked.
        self._outcomes: dict[object, Outcome] = {}
        self._unchecked: set[object] = set()

    @property
    def origin(self) -> Path | Lesson | None:
        """None while saving there would put other data in the place of work that is kept nowhere else."""
        saved, recipe = self._document.saved, self.workspace.recipe
        if saved and recipe and not saved.slides:
            work = saved.snapshot.work
            held = [recipe, *(slide.snapshot.work.recipe for slide in self.deck.slides)]
            is_left = all(each.data.name != work.recipe.data.name for each in held)
            if is_left and (isinstance(work.source, Path) or not _is_plain(saved.snapshot)):
                return None
        return self._document.origin

    @property
    def path(self) -> Path | None:
        return self.origin if isinstance(self.origin, Path) else None

    @property
    def state(self) -> State | None:
        snapshot, deck = self.comparison.snapshot(), self.deck
        return State(snapshot, deck.slides, deck.at, self.workspace.paintings, self._document) if snapshot else None

    def poll(self, seconds: float) -> None:
        self.workspace.poll(seconds)
        self.comparison.poll(seconds)
        self.workspace.first_step = self.deck.first_step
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
        assert isinstance(state.document, Document)
        is_other = state.document is not self._document
        self._document, self.workspace.paintings = state.document, dict(state.paintings)
        if is_other or state.slides or state.snapshot.pinned or self.comparison.is_on:
            self.comparison.restore(state.snapshot)
        else:
            self.workspace.bring_back(state.snapshot.work)
        self.deck.show(state.slides, state.at)

    # The file

    @property
    def has_unsaved_work(self) -> bool:
        """Looking round is no work, and nor is choosing data and a method and leaving all else as it comes."""
        if not (now := self.state):
            return False
        saved = self._document.saved
        if now.slides != (saved.slides if saved else ()):
            return True
        if {each for each in now.paintings.values() if len(each.points)} - set(
            saved.paintings.values() if saved else ()
        ):
            return True
        kept = [slide.snapshot for slide in now.slides] + ([saved.snapshot] if saved else [])
        return not (any(now.snapshot.key == each.key for each in kept) or _is_plain(now.snapshot))

    @property
    def shows_saved_run(self) -> bool:
        saved, recipe = self._document.saved, self.workspace.recipe
        return bool(saved and recipe and saved.snapshot.work.recipe.result_key == recipe.result_key)

    def begin(self, first: Source | Lesson | None, options: ReadOptions) -> None:
        """Data opens with a run that waits at its first step."""
        if isinstance(first, Lesson) or (isinstance(first, Path) and is_workspace(first)):
            self.open(first)
        else:
            self.workspace.open(first or FIRST_SAMPLE, options, start_at=0)

    def start_afresh(self) -> None:
        def take(data: Dataset) -> None:
            work = Work(FIRST_SAMPLE, ReadOptions(), Recipe.default(data, next(iter(self.workspace.methods.values()))))
            self.take(Contents(State(Snapshot(work, 0, Lens())), {}), None)

        refuse = partial(self.workspace.refuse, "data")
        self.workspace.crew.start("load", partial(load, FIRST_SAMPLE, ReadOptions()), take, refuse)

    def recover(self, contents: Contents, path: Path | None) -> None:
        """From a backup, which is newer than the file at that path."""
        self.take(contents, None)
        self._document.origin = path
        self.workspace.announce()

    def open(self, origin: Path | Lesson) -> None:
        take, refuse = partial(self.take, origin=origin), partial(self.workspace.refuse, "data")
        self.workspace.crew.start("load", partial(read_contents, origin), take, refuse)
        self.workspace.complain(None)

    def take(self, contents: Contents, origin: Path | Lesson | None, done: Sequence[Run] = ()) -> None:
        """Without an origin, the contents count as unsaved."""
        self.checkpoint()
        self._document = Document(origin, contents.state if origin else None)
        self._outcomes, self._unchecked = dict(contents.outcomes), set(contents.outcomes)
        self.workspace.paintings = {PLAIN_CANVAS: Painting(), **contents.state.paintings}
        self.deck.slides, self.deck.at = contents.state.slides, contents.state.at
        self.comparison.restore(contents.state.snapshot, done)

    def writing(self, with_outcomes: bool = True) -> tuple[Contents, Writing] | None:
        """What there is now, and the work of writing it, for any thread."""
        if not (state := self.state):
            return None
        contents = Contents(state, dict(self._outcomes))
        sides = self.workspace, self.comparison.pinned
        runs = [(side.finished_run, side.recipe) for side in sides if with_outcomes]

        def write(path: Path, progress: Progress) -> None:
            from workbench.desk.saved.writing import save

            progress.report("Saving")
            new: dict[object, Outcome] = {
                own.result_key: Outcome.of(run, own.parameters, progress) for run, own in runs if run and own
            }
            save(path, replace(contents, outcomes={**contents.outcomes, **new}), progress)

        return contents, write

    def save(self, path: Path, then: Callable[[], None] = lambda: None) -> None:
        document = self._document
        if not (writing := self.writing()):
            return

        def done() -> None:
            document.origin, document.saved = path, writing[0].state
            self.workspace.announce()
            self.workspace.say(f"Saved {path.name}")
            then()

        self.workspace.write("save", partial(writing[1], path), done)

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
