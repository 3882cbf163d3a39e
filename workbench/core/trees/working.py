"""A test's score, worked out line by line."""

import math
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.trees.chi_square import bonferroni, chi_square, log_p
from workbench.core.trees.impurity import Entropy, RootGini, bits
from workbench.core.trees.inquiry import Division
from workbench.core.trees.rules import Rules, sizes_of
from workbench.core.trees.wording import chance, weight
from workbench.core.wording import brief, capital, digits_apart, number

MOST_TERMS = 3


@dataclass(frozen=True)
class Worked:
    name: str
    working: str
    result: str


def score(value: float) -> str:
    """Three decimals as in the textbooks, or three digits of what is smaller or larger."""
    return f"{value + 0.0:.3f}".replace("-", "−") if 0.01 <= abs(value) < 10 or not value else brief(value, 3)


def _terms(terms: list[str], joint: str) -> str:
    return joint.join(terms[:MOST_TERMS] + ["…"] * (len(terms) > MOST_TERMS))


def _bits_of(parts: Floats) -> str:
    shares = [f"{weight(part)}/{weight(parts.sum())}" for part in parts if part > 0]
    return "− " + _terms([f"{share} · log₂ {share}" for share in shares], " − ")


def _impurity_of(tally: Floats, rules: Rules, has_classes: bool) -> str:
    if not has_classes:
        return f"Σ (y − {number(tally[1])})² / {weight(tally[0])}"
    if isinstance(rules.impurity, Entropy):
        return _bits_of(tally)
    gini = "1 − " + _terms([f"({weight(part)}/{weight(tally.sum())})²" for part in tally if part > 0], " − ")
    return f"√({gini})" if isinstance(rules.impurity, RootGini) else gini


def by_impurity(division: Division, rules: Rules, has_classes: bool) -> list[Worked]:
    impurity, sizes = rules.impurity, sizes_of(division.tallies, has_classes)
    before, branches, known = float(impurity.of(division.known[None])[0]), impurity.of(division.tallies), sizes.sum()
    after, whole = float(branches @ sizes / known), known + division.gaps
    gain = known / whole * (before - after if before - after > 1e-9 * before else 0) - division.price
    parts = [f"{weight(n)}/{weight(known)} · {score(each)}" for n, each in zip(sizes, branches, strict=True) if n]
    digits = digits_apart(before, after, 3) + 2  # a small difference needs more of them
    fall = (
        f"{score(before)} − {score(after)}"
        if gain >= 0.01 * max(1, before) or gain <= 0
        else f"{number(before, digits)} − {number(after, digits)}"
    )
    fall = f"{weight(known)}/{weight(whole)} known · ({fall})" if division.gaps else fall
    fall += f" − {score(division.price)} for choosing a threshold" * bool(division.price)
    is_entropy = isinstance(impurity, Entropy)
    lines = [
        Worked(capital(impurity.name), _impurity_of(division.known, rules, has_classes), score(before) + impurity.unit),
        Worked(
            "Conditional entropy" if is_entropy else "After the split",
            _terms(parts, " + "),
            score(after) + impurity.unit,
        ),
        Worked("Gain" if is_entropy else "Fall", fall, score(gain) + impurity.unit),
    ]
    if not is_entropy:
        return lines
    split_bits = float(bits(np.append(sizes, division.gaps) / whole).sum())
    return [
        *lines,
        Worked("Split information", _bits_of(np.append(sizes, division.gaps)), f"{score(split_bits)} bits"),
        Worked("Gain ratio", f"{score(gain)} / {score(split_bits)}", score(gain / (split_bits or 1))),
    ]


def by_chi_square(counts: Floats, categories: int, are_ordered: bool) -> list[Worked]:
    """For groups merged from so many categories."""
    counts = counts[:, counts.any(axis=0)]
    statistic, freedom = chi_square(counts[None])
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    cells = zip(counts.ravel()[:2], expected.ravel(), strict=False)
    terms = [f"({weight(seen)} − {number(due)})²/{number(due)}" for seen, due in cells]
    plain, ways = float(log_p(statistic, freedom)[0]), bonferroni(categories, len(counts), are_ordered)
    factor = f"{ways:,}" if ways < 10**7 else f"10^{math.log10(ways):.1f}"
    return [
        Worked("Chi-square", " + ".join([*terms, "…"]), f"{statistic[0]:,.2f}"),
        Worked("Degrees of freedom", f"({len(counts)} − 1) · ({counts.shape[1]} − 1)", str(freedom[0])),
        Worked("p", "The chance of so large a value, were the groups alike", chance(plain)),
        Worked("Bonferroni", f"The ways to make {len(counts)} groups of {categories} categories", factor),
        Worked("Adjusted p", f"{chance(plain)} · {factor}", chance(plain + math.log(ways))),
    ]
