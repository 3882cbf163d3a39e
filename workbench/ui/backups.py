"""Backups of unsaved work, offered back after a crash."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QLockFile

from workbench.core.errors import Refusal
from workbench.desk.contents import Contents
from workbench.desk.desk import SUFFIX, Desk, read_contents
from workbench.workspace.trouble import Trouble

NOTE = ".path"  # beside a backup: the file that its work belongs in
BACKUP_SECONDS = 2.0
MOST_SHARE_OF_TIME = 0.05  # for backups, which take long with large data


class Backups:
    def __init__(self, desk: Desk, folder: Path, ask_first: Callable[[str, Callable[[], None]], None]) -> None:
        self._desk, self._workspace, self._ask_first = desk, desk.workspace, ask_first
        self._backup = folder / f"{uuid4().hex}{SUFFIX}"
        self._lock = _lock_of(self._backup)
        self._backed_up: object = None
        self._due = time.monotonic() + BACKUP_SECONDS
        self._found: tuple[Path, QLockFile] | None = None

    def tick(self) -> None:
        crew = self._workspace.crew
        if time.monotonic() < self._due or crew.progress("backup") or crew.progress("load"):
            return
        self._due = time.monotonic() + BACKUP_SECONDS
        state = self._desk.state if self._desk.has_unsaved_work else None
        key = state and state.key
        if key == self._backed_up:
            return
        self._backed_up = key
        if not key:
            _remove(self._backup)
        elif (writing := self._desk.writing(with_outcomes=False)) and self._claim():
            done = partial(self._rest, time.monotonic())
            crew.start("backup", partial(writing[1], self._backup), done, partial(self._failed, done))

    def _failed(self, rest: Callable[[object], None], refusal: Refusal) -> None:
        self._backed_up = None  # so that it is tried again
        rest(None)

    def _claim(self) -> bool:
        with suppress(OSError):
            self._backup.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._backup.with_suffix(NOTE).write_bytes(os.fsencode(self._desk.path or ""))
        return self._lock.isLocked() or self._lock.tryLock(0)

    def _rest(self, began: float, _: object) -> None:
        self._due = max(self._due, began + (time.monotonic() - began) / MOST_SHARE_OF_TIME)

    def offer_lost_work(self) -> None:
        """A backup that no running window has locked was left by a crash."""
        backups = sorted(self._backup.parent.glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime)
        locked = ((path, _lock_of(path)) for path in backups if path != self._backup)
        self._found = self._found or next(((path, lock) for path, lock in locked if lock.tryLock(0)), None)
        if self._found and not self._workspace.trouble:
            when = time.strftime("%d %B at %H:%M", time.localtime(self._found[0].stat().st_mtime))
            remedies = ("Bring it back", self.recover), ("Discard it", self._drop_found)
            self._workspace.complain(Trouble("data", f"The program ended with unsaved work on {when}.", remedies))

    @property
    def has_lost_work(self) -> bool:
        return self._found is not None

    def recover(self) -> None:
        def take(contents: Contents) -> None:
            self._desk.recover(contents, _path_noted(self._found[0]) if self._found else None)
            if self._found and self._claim():  # it serves as this window's backup until the next
                self._found[0].replace(self._backup)
                _remove(self._found[0])
                self._backed_up = True
            self._release_found()

        def begin() -> None:
            if self._found:
                refused = partial(self._workspace.refuse, "data")
                self._workspace.crew.start("load", partial(read_contents, self._found[0]), take, refused)

        self._ask_first("bringing back the lost work", begin)

    def _drop_found(self) -> None:
        if self._found:
            _remove(self._found[0])
        self._release_found()
        self._workspace.complain(None)
        self.offer_lost_work()

    def _release_found(self) -> None:
        if self._found:
            self._found[1].unlock()
        self._found = None

    def close(self) -> None:
        """After the jobs have ended."""
        _remove(self._backup)
        self._lock.unlock()
        self._release_found()


def _lock_of(backup: Path) -> QLockFile:
    lock = QLockFile(str(backup.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only the end of its process makes it stale
    return lock


def _path_noted(backup: Path) -> Path | None:
    with suppress(OSError):
        noted = backup.with_suffix(NOTE).read_bytes()
        return Path(os.fsdecode(noted)) if noted else None
    return None


def _remove(backup: Path) -> None:
    for path in (backup, backup.with_suffix(NOTE)):
        with suppress(OSError):
            path.unlink()
