"""A run's result in a few numbers, for captions, for comparing, and for checking a replay."""

import math
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from workbench.core.errors import Refusal
from workbench.core.parameters import Parameters
from workbench.core.progress import Progress
from workbench.core.wording import brief, digits_apart, number, percent
from workbench.workspace.result_rows import result_columns
from workbench.workspace.results import summarise
from workbench.workspace.run import Run

HEADLINES = {
    "accuracy": "Accuracy",
    "train_accuracy": "Training accuracy",
    "mse": "MSE",
    "train_mse": "Training MSE",
    "leaves": "Leaves",
    "distortion": "J",
    "cost": "Cost",
    "log_likelihood": "Log-likelihood",
    "clusters": "Clusters",
    "noise": "Noise",
    "silhouette": "Silhouette",
    "adjusted_rand": "Adjusted Rand",
}
_SHARES = ("accuracy", "precision", "recall", "f1")
_UP_TO_ONE = ("silhouette", "rand", "adjusted_rand", "r2")
SAME_WITHIN = 1e-6  # another processor may round sums differently


def spell(name: str, value: float) -> str:
    measure = name.partition(":")[0]
    if any(word in measure for word in _SHARES):
        return percent(value)
    if measure in _UP_TO_ONE and abs(value) <= 1:
        return f"{value:z.2f}".replace("-", "−")
    return f"{round(value):,}".replace("-", "−") if 1000 <= abs(value) < 1e7 else brief(value, 3)


@dataclass(frozen=True)
class Outcome:
    figures: Mapping[str, float]
    checksum: int = 0  # of each used row's cluster or predicted class

    @classmethod
    def of(cls, run: Run, parameters: Parameters, progress: Progress) -> "Outcome":
        try:
            summary = summarise(run, step := run.steps[-1].read(parameters))
        except Refusal:  # it waits for a click, or cannot be cut so
            return cls({"steps": len(run.steps)})
        progress.check()
        results = result_columns(run, step, is_last=True, every_row=False)
        labels = b"".join(each.values.astype("<i4").tobytes() for each in results if each.coded)
        figures = {"rows": summary["rows"], "steps": summary["steps"], **summary["metrics"], **summary["model"]}
        figures |= {
            f"{name}:{label}": value
            for label, each in summary.get("classes", {}).items()
            for name, value in each.items()
        }
        if sizes := figures.get("sizes"):
            figures |= {"clusters": len(sizes), "smallest": sizes[0], "largest": sizes[-1]}
        if len(slopes := figures.get("coefficients", ())) == 1:
            figures["slope"] = next(iter(slopes.values() if isinstance(slopes, Mapping) else slopes))
        numbers = {name: value for name, value in figures.items() if isinstance(value, int | float)}
        return cls({name: float(value) for name, value in numbers.items() if math.isfinite(value)}, zlib.crc32(labels))

    def differences(self, earlier: "Outcome") -> Iterator[str]:
        for name in sorted(
            self.figures.keys() & earlier.figures.keys(), key=lambda name: (name not in HEADLINES, name)
        ):
            then, now = earlier.figures[name], self.figures[name]
            if not math.isclose(then, now, rel_tol=SAME_WITHIN, abs_tol=1e-12):
                digits = digits_apart(then, now)
                yield f"{name.replace('_', ' ')} was {number(then, digits)} and is {number(now, digits)}"
        if self.checksum != earlier.checksum:
            yield "some rows get other labels"
