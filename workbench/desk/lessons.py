"""The lessons that come with the program: a workspace's index, written as TOML."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from workbench.core.progress import Progress
from workbench.desk.contents import Contents


@dataclass(frozen=True)
class Lesson:
    id: str
    title: str
    summary: str

    @property
    def thumbnail(self) -> Path:
        return Path(str(files("workbench.resources"))) / "lessons" / f"{self.id}.png"

    def read(self, progress: Progress) -> Contents:
        from workbench.desk.saved.members import Members
        from workbench.desk.saved.reading import contents_of

        progress.report("Reading")
        index = tomllib.loads(self.thumbnail.with_suffix(".toml").read_text(encoding="utf-8"))
        return contents_of(index, Members(None, progress))


LESSONS = {
    lesson.id: lesson
    for lesson in (
        Lesson("lines-and-trees", "Lines and trees", "Regression, gradient descent, entropy, overfitting, pruning"),
        Lesson("neighbours", "Neighbours", "kNN, scaling, one-hot columns, precision and recall, many dimensions"),
        Lesson("k-means-to-mixtures", "From k-means to mixtures", "J, starts, choosing k, where k-means fails, EM"),
        Lesson("other-clusterings", "Other clusterings", "Three objectives, medoids, linkages, correlation, density"),
        Lesson("similarity-and-kernels", "Similarity and kernels", "Digits, shifts, string kernels, two perceptrons"),
    )
}
