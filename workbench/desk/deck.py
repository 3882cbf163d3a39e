"""The slides, and what a presenter's two keys do with them."""

import re

from workbench.desk.comparison import Comparison
from workbench.desk.settings import title_of
from workbench.desk.snapshot import Slide
from workbench.workspace import quiz
from workbench.workspace.outcome import spell
from workbench.workspace.workspace import Workspace

PLACEHOLDER = re.compile(r"\{(pinned\.)?([^{}]+)\}")
MOST_SLIDES = 500
USUAL_STEPS = 5


class Deck:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._workspace = comparison, comparison.live
        self.slides: tuple[Slide, ...] = ()
        self.at = 0

    @property
    def current(self) -> Slide | None:
        return self.slides[self.at] if self.slides else None

    @property
    def showing(self) -> Slide | None:
        """The current slide, for as long as its caption can be true: until other data or another method is chosen."""
        slide, recipe = self.current, self._workspace.recipe
        own = slide.snapshot.work.recipe if slide else None
        return slide if own and recipe and (own.method, own.data.name) == (recipe.method, recipe.data.name) else None

    @property
    def first_step(self) -> int | None:
        """Of the slide on show, if it moves."""
        slide = self.showing
        return slide.snapshot.step if slide and slide.moves else None

    def caption(self) -> str:
        """With the figures of the runs on show in place of their names."""

        def figure(found: re.Match[str]) -> str:
            return _figure(self._comparison.pinned if found[1] else self._workspace, found[2]) or found[0]

        return PLACEHOLDER.sub(figure, self.showing.caption) if self.showing else ""

    def go(self, at: int) -> None:
        if 0 <= at < len(self.slides):
            self.at = at
            self._comparison.restore(self.slides[at].snapshot)

    def forward(self) -> None:
        workspace, player, slide, first = self._workspace, self._workspace.player, self.showing, self.first_step
        if first is not None and (workspace.out_of_date or not workspace.run) and workspace.progress:
            return  # its steps are on their way
        is_over = player.at_end and not workspace.progress
        if not self.slides or quiz.is_open(workspace):
            player.step(1)
        elif slide and first is not None and not is_over and player.index < first + slide.steps:
            quiz.ask(workspace) if workspace.lens.quiz and slide.snapshot.lens.quiz else player.step(1)
        elif slide and first is not None and not is_over and slide.plays and not player.following:
            player.to_end() if player.playing else player.toggle()
        elif self.at + 1 < len(self.slides):
            self.go(self.at + 1)
        else:
            workspace.say("That was the last slide")

    def back(self) -> None:
        player, slide, first = self._workspace.player, self.showing, self.first_step
        if not self.slides:
            player.step(-1)
        elif slide and first is not None and player.index > first and not self._workspace.out_of_date:
            player.seek(min(player.index - 1, first + slide.steps))
            if player.index == first:
                self._workspace.look(quiz=slide.snapshot.lens.quiz)
        else:
            self.go(max(0, self.at - 1) if slide else self.at)

    def draft(self) -> Slide | None:
        """Of what is on screen."""
        snapshot = self._comparison.snapshot()
        if not snapshot or len(self.slides) >= MOST_SLIDES:
            return None
        left = 0 if snapshot.step is None else self._workspace.player.count - 1 - snapshot.step
        steps = min(left, 1 if snapshot.lens.quiz else USUAL_STEPS)
        return Slide(snapshot, title_of(snapshot.work.recipe).partition(";")[0], steps=max(0, steps))

    def add(self, slide: Slide) -> None:
        after = self.at + bool(self.slides)
        self.show((*self.slides[:after], slide, *self.slides[after:]), after)

    def change(self, old: Slide, new: Slide) -> None:
        """The projector may have gone on to another slide meanwhile."""
        self.show(tuple(new if slide is old else slide for slide in self.slides), self.at)

    def move(self, by: int) -> None:
        slides = list(self.slides)
        if slides and 0 <= self.at + by < len(slides):
            slides.insert(self.at + by, slides.pop(self.at))
            self.show(tuple(slides), self.at + by)

    def delete(self) -> None:
        self.show((*self.slides[: self.at], *self.slides[self.at + 1 :]), self.at)
        self.go(self.at)

    def show(self, slides: tuple[Slide, ...], at: int) -> None:
        self.slides, self.at = slides, max(0, min(at, len(slides) - 1))
        self._workspace.announce()


def _figure(workspace: Workspace, name: str) -> str | None:
    if not (recipe := workspace.recipe):
        return None
    if setting := recipe.parameters.settings().get(name):
        return setting.spell(getattr(recipe.parameters, name))
    if not (outcome := workspace.outcome()):
        return "…"
    return spell(name, outcome.figures[name]) if name in outcome.figures else None
