"""Values derived for the screen, kept within a byte budget."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import numpy as np

from workbench.core.progress import give_way

Value = TypeVar("Value")

BUDGET = 256 * 2**20


def weight(value: object) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, tuple | list):
        return sum(map(weight, value))
    if is_dataclass(value):
        return sum(weight(getattr(value, field.name)) for field in fields(value))
    return 64


class Cache:
    """Least recently used values go first. Each belongs to an owner, such as a run, and goes with it."""

    def __init__(self, budget: int = BUDGET) -> None:
        self._budget, self.used = budget, 0
        self._entries: OrderedDict[tuple[object, Hashable], tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, owner: object, key: Hashable, derive: Callable[[], Value]) -> Value:
        with self._lock:
            if entry := self._entries.get((owner, key)):
                self._entries.move_to_end((owner, key))
                known: Value = entry[0]
                return known
        give_way()
        value = derive()
        size = weight(value) + 512
        with self._lock:
            self.used += size - self._entries.pop((owner, key), (None, 0))[1]
            self._entries[owner, key] = value, size
            while self.used > self._budget and len(self._entries) > 8:  # a picture needs a few at once
                self.used -= self._entries.popitem(last=False)[1][1]
        return value

    def keep_only(self, *owners: object) -> None:
        with self._lock:
            for key in [key for key in self._entries if not any(key[0] is owner for owner in owners)]:
                self.used -= self._entries.pop(key)[1]
