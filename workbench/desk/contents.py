"""Everything that a workspace file holds."""

from collections.abc import Mapping
from dataclasses import dataclass

from workbench.desk.history import State
from workbench.workspace.outcome import Outcome


@dataclass(frozen=True, eq=False)
class Contents:
    state: State
    outcomes: Mapping[object, Outcome]  # by their recipes' result keys
