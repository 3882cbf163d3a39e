"""What the workers are doing, with a way to stop them."""

from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.desk.comparison import Comparison
from workbench.ui.controls import Button, described, row
from workbench.ui.drawings import Remark
from workbench.ui.painting import RIGHT

# Work that ends sooner than this shows nothing, so that small changes do not make the bar blink.
PATIENCE_SECONDS = 0.15


class Activity(QWidget):
    def __init__(self, comparison: Comparison) -> None:
        super().__init__()
        self._comparison, self._busy_for = comparison, 0.0
        self.status = Remark(RIGHT)
        self.bar = described(QProgressBar(), "Progress", "How far the work has come")
        self.bar.setTextVisible(False)
        self.bar.setFixedHeight(4)  # for the stage to lay under its tabs
        self.cancel = Button("Cancel", "Stop the work (Esc)", lambda: comparison.busy.cancel(), role="link")
        layout = row(self.status, self.cancel, spacing=8)
        layout.setStretchFactor(self.status, 1)
        self.setLayout(layout)
        self.tick(0)

    @property
    def is_busy(self) -> bool:
        return self._busy_for > PATIENCE_SECONDS

    def tick(self, seconds: float) -> None:
        workspace, progress = self._comparison.live, self._comparison.busy.progress
        self._busy_for = self._busy_for + seconds if progress else 0.0
        is_busy = self.is_busy
        if is_busy == self.cancel.isHidden() or not seconds:
            self.bar.setMaximum(100)
            self.bar.reset()
            self.cancel.setVisible(is_busy)
        if progress and is_busy:
            self.bar.setMaximum(0 if progress.fraction is None else 100)
            self.bar.setValue(round(100 * (progress.fraction or 0)))
            self.status.show_text(progress.activity)
        elif workspace.run and workspace.out_of_date and not progress:
            self.status.show_text(f"The last run: {workspace.run.recipe.method.name}")
        else:
            selection = workspace.lens.selection
            self.status.show_text(
                workspace.remark or (f"{selection.count:,} selected (Esc clears)" if selection else "")
            )
