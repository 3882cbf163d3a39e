"""What the views of a sweep share. The sweep starts when it is looked at, and is drawn as it comes in."""

from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtWidgets import QLayout, QWidget

from workbench.core.wording import number
from workbench.ui.controls import Button, column, row
from workbench.ui.drawings import Remark
from workbench.ui.views.view import View
from workbench.workspace.moment import Moment
from workbench.workspace.run import Run
from workbench.workspace.sweep import Sweep
from workbench.workspace.workspace import Workspace

Kind = TypeVar("Kind", bound=Sweep[Any])


class SweepingView(View[Run], Generic[Kind]):
    kind: ClassVar[type[Sweep[Any]]]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.run: Run | None = None
        self._drawn: object = None
        self._begun_for: object = None
        self.use = Button("Use the suggestion", "Run with the suggested value", self._adopt_suggestion, role="strong")
        self.verdict = Remark()
        self._go_on = Button("Go on", "Try the remaining values", self.begin, role="link")

    def arrange(self, body: QLayout, *tools: QWidget) -> None:
        layout = column(row(self.use, self.verdict, self._go_on, *tools), body)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)

    def make(self, run: Run) -> Kind | None:
        raise NotImplementedError

    def is_wanted(self, sweep: Kind) -> bool:
        """Whether it tries what the lens asks for."""
        raise NotImplementedError

    def show_sweep(self, sweep: Kind | None) -> None:
        raise NotImplementedError

    @staticmethod
    def derive(moment: Moment) -> Run:
        return moment.run

    def draw(self, picture: Run) -> None:
        self.run = picture
        self.animate(0)

    @property
    def sweep(self) -> Kind | None:
        sweep: Any = self.workspace.sweep
        is_ours = isinstance(sweep, self.kind) and self.run and sweep.serves(self.run.recipe)
        return sweep if is_ours and self.is_wanted(sweep) else None

    def begin(self) -> None:
        if self.run and (sweep := self.make(self.run)):
            self.workspace.start_sweep(sweep)

    def _adopt_suggestion(self) -> None:
        if (sweep := self.sweep) and sweep.suggestion is not None:
            self.workspace.set_from_picture({sweep.name: sweep.suggestion})

    def animate(self, seconds: float) -> None:
        workspace = self.workspace
        wanted = self.run, workspace.lens.swept, workspace.lens.largest_k
        if not self.sweep and not workspace.progress and not workspace.out_of_date and self._begun_for != wanted:
            self._begun_for = wanted
            self.begin()
        sweep, is_running = self.sweep, workspace.crew.progress("sweep") is not None
        if self._drawn != (state := (sweep, sweep and len(sweep.trials), is_running, self.run, workspace.recipe)):
            self._drawn, best = state, sweep.suggestion if sweep else None
            self._begun_for = None if sweep else self._begun_for
            self._go_on.setVisible(sweep is not None and not sweep.complete and not is_running)
            self.use.setEnabled(best is not None)
            self.use.show_text(
                f"Use {'k = ' * (sweep.name == 'k')}{number(best)}" if sweep and best is not None else "Use …"
            )
            self.show_sweep(sweep)
