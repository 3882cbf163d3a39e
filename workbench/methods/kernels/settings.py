"""The choice of a kernel."""

from typing import Annotated

import numpy as np

from workbench.core.arrays import middle_row
from workbench.core.kernels import Kernel
from workbench.core.parameters import Outline, Parameters, Setting
from workbench.core.problem import Problem


class Kernelled(Parameters):
    kernel: Annotated[
        str,
        Setting(
            "Kernel",
            "How alike two rows are. For texts it works on the counts of their pieces, which are chosen under"
            " Preparation. Automatic is RBF for numbers, and cosine for texts.",
            {"auto": "Automatic", "linear": "Linear", "cosine": "Cosine", "polynomial": "Polynomial", "rbf": "RBF"},
        ),
    ] = "auto"
    degree: Annotated[
        int,
        Setting("Degree", "The power of 1 + a · b.", limits=(1, 10), slider=6, only_with=("kernel", ("polynomial",))),
    ] = 2
    gamma: Annotated[
        float | None,
        Setting(
            "Sharpness, γ",
            "How fast the RBF kernel falls with squared distance. Left empty, it is 4 over the total variance.",
            limits=(1e-100, 1e100),
            sweep=(0.01, 100),
            unset="Auto",
            for_one_data_set=True,
            only_with=("kernel", ("rbf", "auto")),
        ),
    ] = None
    normalise: Annotated[
        str,
        Setting(
            "Normalise",
            "Divide by √(k(a, a) k(b, b)), so that every row is 1 to itself.",
            {"off": "Off", "on": "On"},
            only_with=("kernel", ("linear", "polynomial")),
        ),
    ] = "off"

    def applies(self, name: str, outline: Outline | None = None) -> bool:
        if self.kernel == "auto" and outline and outline.is_text:
            return self.changed({"kernel": "cosine"}).applies(name)
        return super().applies(name)

    def for_problem(self, problem: Problem) -> Kernel:
        name = self.kernel if self.kernel != "auto" else "cosine" if problem.corpus else "rbf"
        if name != "rbf":
            return Kernel(
                "linear" if name == "cosine" else name, name == "cosine" or self.normalise == "on", self.degree
            )
        origin = (
            None if problem.corpus else middle_row(problem.train.x)
        )  # it changes no distance, and spares their digits
        sample = Kernel(name, origin=origin).placed(problem.inputs[0][:: 1 + len(problem.train) // 2000])
        mean = np.asarray(sample.values.mean(axis=0))
        gamma = self.gamma or 4 / (max(0.0, float(sample.squares.mean() - mean @ mean)) or 4)
        return Kernel(name, gamma=gamma, origin=origin)
