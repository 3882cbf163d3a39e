"""A pinned run beside the live one, kept on the same rows and split."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.method import Task
from workbench.desk.snapshot import Pinned, Snapshot
from workbench.workspace.lens import Lens
from workbench.workspace.recipe import Recipe
from workbench.workspace.run import Run
from workbench.workspace.workspace import Workspace

_NOT_SHARED = "probe", "folded", "quiz"  # they speak of one run's nodes and steps


class Comparison:
    def __init__(self, live: Workspace) -> None:
        self.live, self.pinned = live, Workspace(is_pinned=True)
        self.is_linked = True
        self._followed: Recipe | None = None
        self._step_owed: int | None = None  # it may lie beyond the live run's end, in a pinned run still to come
        self._shared: tuple[Lens, Lens] = live.lens, self.pinned.lens
        self._linked_at: tuple[object, int] = None, 0  # the pinned run, and the step that it was last given

    @property
    def is_on(self) -> bool:
        return self.pinned.recipe is not None

    @property
    def runs(self) -> list[Run]:
        return [side.run for side in (self.live, self.pinned) if side.run]

    @property
    def busy(self) -> Workspace:
        """The side whose work is shown and can be cancelled."""
        return self.pinned if self.pinned.progress and not self.live.progress else self.live

    def snapshot(self) -> Snapshot | None:
        self._follow()
        work, other = self.live.work, self.pinned.work
        pinned = Pinned(other, _step_of(self.pinned), self.is_linked) if other else None
        return Snapshot(work, _step_of(self.live), self.live.lens, pinned) if work else None

    def restore(self, snapshot: Snapshot, done: Sequence[Run] = ()) -> None:
        """Runs that are `done` already, or on show, are not computed again."""
        runs = {run.recipe.run_key: run for run in (*self.runs, *done)}
        self.show_pinned(snapshot.pinned, runs.get(snapshot.pinned.work.recipe.run_key) if snapshot.pinned else None)
        self.live.go_to(snapshot.work, snapshot.lens, snapshot.step, runs.get(snapshot.work.recipe.run_key))
        self._followed = self.live.recipe
        self._step_owed = snapshot.step if snapshot.pinned else None
        self._share_lens()

    def show_pinned(self, pinned: Pinned | None, run: Run | None = None) -> None:
        self._followed, self.live.player.steps_beside = None, 0
        if pinned:
            self.is_linked = pinned.is_linked
            self.pinned.go_to(pinned.work, Lens(), pinned.step, run)
            self.live.player.steps_beside = self.pinned.player.count * (self.is_linked and bool(run))
        else:
            self.pinned.clear()
            self.live.player.index = min(self.live.player.index, max(0, self.live.player.count - 1))
        self._shared = Lens(), self.pinned.lens

    def toggle(self) -> None:
        work = None if self.is_on else self.live.work
        self.show_pinned(Pinned(work, _step_of(self.live)) if work else None, self.live.run)
        self._followed = self.live.recipe
        self.live.announce()

    def swap(self) -> None:
        """The controls act on the live run, so this is how the pinned one is changed."""
        if (now := self.snapshot()) and (other := now.pinned):
            self.restore(
                Snapshot(
                    other.work, other.step, _unshared(now.lens, Lens()), Pinned(now.work, now.step, other.is_linked)
                )
            )

    def link(self, is_linked: bool) -> None:
        self.is_linked = is_linked
        self.live.announce()

    @property
    def has_same_rows(self) -> bool:
        """Dropping rows with gaps can still part them."""
        runs = [run for run in (self.live.finished_run, self.pinned.finished_run) if run]
        if len(runs) < 2 or not any(run.problem.rows_dropped for run in runs):
            return True
        first, second = (run.problem for run in runs)
        if bool(len(first.test)) != bool(len(second.test)):
            return first.rows == second.rows
        return np.array_equal(first.asked.rows, second.asked.rows)

    def poll(self, seconds: float) -> None:
        self.pinned.poll(seconds)
        if self.is_on:
            self._follow()
            self._share_lens()
            self._link_players()

    def _follow(self) -> None:
        live, own, before = self.live.work, self.pinned.recipe, self._followed
        if live and own and live.recipe is not before:
            self._followed = live.recipe
            recipe = _on_same_rows(own, before or live.recipe, live.recipe)
            if recipe.result_key != own.result_key:
                try:
                    self.pinned.bring_back(replace(live, recipe=recipe))
                except Refusal:  # none of its settings suit the new data
                    self.toggle()

    def _share_lens(self) -> None:
        live, pinned = self.live, self.pinned
        if live.lens is not self._shared[0]:
            pinned.lens = _unshared(live.lens, pinned.lens)
        elif pinned.lens is not self._shared[1]:
            live.lens = _unshared(pinned.lens, live.lens)
            live.announce()
        self._shared = live.lens, pinned.lens

    def _link_players(self) -> None:
        leader, follower = self.live.player, self.pinned.player
        leader.steps_beside = follower.count * self.is_linked
        if self._step_owed is not None and not (self.live.progress or self.pinned.progress):
            if leader.index == len(self.live.run.steps if self.live.run else ()) - 1 < self._step_owed:
                leader.seek(self._step_owed)
            self._step_owed = None
        if not self.is_linked:
            leader.index = min(leader.index, max(0, leader.count - 1))
            self._linked_at = None, 0
            return
        if self._linked_at[0] is self.pinned.run and self._linked_at[1] != follower.index and not follower.following:
            leader.seek(follower.index)  # a click on the pinned picture chose a step
        if self.live.run and not self.live.out_of_date:
            follower.seek(leader.index)
        self._linked_at = self.pinned.run, follower.index


def _step_of(workspace: Workspace) -> int | None:
    player = workspace.player
    return None if player.following or (player.at_end and workspace.finished_run) else player.index


def _unshared(shared: Lens, own: Lens) -> Lens:
    return replace(shared, **{name: getattr(own, name) for name in _NOT_SHARED})


def _on_same_rows(own: Recipe, before: Recipe, live: Recipe) -> Recipe:
    """Points moved by hand are no reason to follow: before and after is a comparison worth having."""
    if own.data.original is not live.data.original and own.data.name == live.data.name:
        own = own.with_data(live.data.original.with_moves(own.data.moves if own.data.root is live.data.root else ()))
    elif own.data.original is not live.data.original:
        own = replace(Recipe.default(live.data.original, own.method), parameters=own.parameters.for_other_data())
    theirs = live.preparation
    if before.method is live.method and before.preparation.target != theirs.target != own.preparation.target:
        own = own.with_target(theirs.target)
    preparation = replace(own.preparation, testing=theirs.testing, sample=theirs.sample)
    draws_rows = theirs.sample or Task.CLUSTER not in (own.method.task, live.method.task)
    seed = live.seed if draws_rows else own.seed
    is_same = (preparation.sample, seed) == (own.preparation.sample, own.seed)
    return replace(own, preparation=preparation, seed=seed, edits=own.edits if is_same else ())
