"""What a step that holds a linear model does with it."""

from workbench.core.arrays import Array, Floats
from workbench.core.basis import Basis
from workbench.core.method import Report
from workbench.core.offers.lines import Fitting
from workbench.core.parameters import Setting
from workbench.core.problem import Problem
from workbench.core.wording import tex

DEGREE = Setting(
    "Degree", "The highest power of each feature. 1 gives a straight line.", limits=(1, 30), slider=12, sweep=(1, 12)
)
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class LineStep(Fitting):
    __slots__ = ()

    @property
    def basis(self) -> Basis:
        raise NotImplementedError

    @property
    def weights(self) -> Floats:
        raise NotImplementedError

    def predict(self, x: Array) -> Floats:
        return self.basis.predict(x, self.weights)

    @property
    def learned_from(self) -> Problem:
        return self.basis.problem

    def coefficients(self) -> list[tuple[str, float]]:
        """Of several features, each is given with its symbol in the equation."""
        basis, (coefficients, intercept) = self.basis, self.basis.in_file_units(self.weights)
        names = [
            f"x{str(feature + 1).translate(_LOWERED)}: " * (power == 1 < len(basis.problem.features)) + name
            for name, feature, power in zip(basis.names(), basis.features.tolist(), basis.powers.tolist(), strict=True)
        ]
        return [*zip(names, coefficients.tolist(), strict=True), ("intercept", intercept)]

    def report(self) -> Report:
        coefficients, intercept = self.basis.in_file_units(self.weights)
        return Report(
            model={"terms": self.basis.names(), "coefficients": coefficients.tolist(), "intercept": intercept}
        )

    def equation(self) -> str:
        """In LaTeX, in the file's units."""
        basis, (coefficients, intercept) = self.basis, self.basis.in_file_units(self.weights)
        names = (
            "x" + f"_{{{feature + 1}}}" * (len(basis.problem.features) > 1) + f"^{{{power}}}" * (power > 1)
            for feature, power in zip(basis.features.tolist(), basis.powers.tolist(), strict=True)
        )
        terms = [
            rf" {'-' if value < 0 else '+'} {tex(abs(value))} \, {name}"
            for value, name in zip(coefficients[:3].tolist(), names, strict=False)
        ]
        return rf"\hat y = {tex(intercept)}{''.join(terms)}" + r" + \ldots" * (len(coefficients) > 3)
