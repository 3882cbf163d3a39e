"""Which method, its parameters, and its pseudo-code with the current line lit."""

from PySide6.QtWidgets import QLabel, QWidget

from workbench.core.method import Method
from workbench.core.offers.clusters import Centres
from workbench.data.limits import LARGEST_SEED
from workbench.ui.controls import (
    HEADING,
    Button,
    Choice,
    WholeNumber,
    clear,
    column,
    holder,
    label,
    row,
    show,
)
from workbench.ui.panes.parameter_form import ParameterForm
from workbench.ui.panes.side_pane import SidePane
from workbench.workspace.workspace import Workspace

INDENT_PIXELS = 7


class PseudoCode(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[QLabel] = []
        self.lit: int | None = None
        self.code: tuple[str, ...] = ()
        self._column = column(spacing=1)
        self.setLayout(self._column)

    def show_code(self, lines: tuple[str, ...]) -> None:
        if lines == self.code:
            return
        self.code = lines
        clear(self._column)
        self.lines, self.lit = [label(line.strip(), "code", wrap=True) for line in lines], None
        for line, text in zip(self.lines, lines, strict=True):
            line.setIndent(INDENT_PIXELS * (len(text) - len(text.lstrip())))
            self._column.addWidget(line)

    def light(self, lit: int | None) -> None:
        lit = None if lit is None else lit % len(self.lines)
        if lit != self.lit:
            for at in {self.lit, lit}:
                if at is not None:
                    self.lines[at].setProperty("lit", at == lit)
                    self.lines[at].style().polish(self.lines[at])
                    self.lines[at].update()
            self.lit = lit


class ModelPane(SidePane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "model")
        self.method = Choice("Method", "The algorithm to run", workspace.choose_method, "strong")
        self.code, self._summary = PseudoCode(), label("", "muted", wrap=True)
        self._listed: list[tuple[object, str]] = []
        self._form_place = column()
        self._form: ParameterForm | None = None
        self._shown: Method | None = None
        self._edited = label("", "warning", wrap=True)
        discard = Button(
            "Discard your changes", "Go back to the run as it was before", workspace.clear_edits, role="link"
        )
        self._edits = holder(column(self._edited, row(discard, None), spacing=0))
        self._edits.hide()
        self.notes = label("", "muted", wrap=True)
        heading = label("ALGORITHM", "heading")
        heading.setContentsMargins(0, 8, 0, 0)
        self.fill(
            label("MODEL", "heading"),
            self.method,
            self._summary,
            self._form_place,
            self._edits,
            self.notice,
            heading,
            self.code,
            self.notes,
            None,
        )

    def list_methods(self) -> None:
        for family, ids in self.workspace.families.items():
            methods = map(self.workspace.methods.__getitem__, ids)
            self._listed = [*self._listed, (HEADING, family), *((method, method.name) for method in methods)]
        self.refresh()

    def refresh(self) -> None:
        if not (recipe := self.workspace.recipe):
            return
        self.method.offer(self._listed or [(recipe.method, recipe.method.name)], recipe.method)
        if recipe.method is not self._shown or not self._form:
            self._shown, self._form = recipe.method, ParameterForm(recipe.parameters, self.workspace.set_parameters)
            self._seed = WholeNumber("Seed", "Decides every random choice", (0, LARGEST_SEED), self.workspace.set_seed)
            self._form.rare.addRow(row(label("Seed"), None, self._seed))
            self._form.fold_rare()
            self._summary.setText(recipe.method.summary)
            clear(self._form_place)
            self._form_place.addWidget(self._form)
        self._form.show_values(recipe.parameters, recipe.outline)
        self.code.show_code(recipe.method.pseudo_code(recipe.parameters))
        self._show_notes()
        self._seed.show_value(recipe.seed)
        if recipe.edits:
            self._edited.setText(self._about_edits(recipe.edits[0].after_step))
        show(self._edits, bool(recipe.edits))

    def _show_notes(self) -> None:
        notes = run.steps[-1].notes() if (run := self.workspace.finished_run) else ()
        self.notes.setText("\n".join(notes))

    def _about_edits(self, first: int) -> str:
        steps = self.workspace.run.steps if self.workspace.run else []
        if not steps or not isinstance(start := steps[0], Centres) or not isinstance(last := steps[-1], Centres):
            return ""
        changed = f"Changed by hand after step {first + 1:,}; it ends with k = {len(last.numbers)}."
        return "" if start.awaits_centre else changed

    def tick(self) -> None:
        run = self.workspace.run
        is_its_code = run and run.recipe.method.pseudo_code(run.recipe.parameters) == self.code.code
        index = self.workspace.player.index  # a longer run beside this one may have taken it past the end
        self.code.light(run.steps[min(index, len(run.steps) - 1)].line if run and is_its_code else None)
