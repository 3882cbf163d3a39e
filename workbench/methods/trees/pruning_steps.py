"""The steps of pruning."""

from dataclasses import replace

import numpy as np

from workbench.core.method import Explanation, Report
from workbench.core.trees.error_pruning import LENIENCE
from workbench.core.trees.tree import LEAF, Tree
from workbench.core.trees.wording import LEAVES, weight
from workbench.core.wording import number, quoted, tex
from workbench.methods.trees.growing_steps import TreeStep, tex_weight

_AS_LEAF, _AS_SUBTREE = r"_{\mathrm{leaf}}", r"_{\mathrm{subtree}}"


class Cut(TreeStep):
    __slots__ = ()
    line = -1
    is_pruning = True

    @property
    def _raises(self) -> bool:
        return bool(self.setup.log.edits.first[self.edits - 1] != LEAF)

    @property
    def action(self) -> str:
        return "Raise a branch" if self._raises else "Prune"

    @property
    def focus(self) -> int:
        return int(self.setup.log.edits.nodes[self.edits - 1])

    @property
    def outline(self) -> Tree:
        return self.tree if self._raises else self.setup.log.after(self.edits - 1)

    def explain(self) -> Explanation:
        setup, before = self.setup, self.setup.log.after(self.edits - 1)
        assert setup.pruned
        at, node = self.edits - 1 - setup.splits, before.node_of(self.focus) or 0
        leaf, subtree, branch = setup.pruned.as_leaf[at], setup.pruned.as_it_was[at], setup.pruned.as_branch[at]
        test, saved = quoted(setup.words.whole(before.asks[node]), 60), before.leaves - self.tree.leaves
        cut = f"{test}, with its {LEAVES.count(saved + 1)}, becomes one leaf."
        if setup.pruning == "reduced-error":
            wrong, spell = ("errors", weight) if before.has_classes else ("squared error", number)
            shown = tex_weight if before.has_classes else tex
            return Explanation(
                f"{cut} On the validation rows its {wrong} came to {spell(subtree)}, and the leaf’s to {spell(leaf)}.",
                rf"E{_AS_LEAF} = {shown(leaf)} \leq E{_AS_SUBTREE} = {shown(subtree)}",
            )
        fall = max(0.0, leaf - subtree)
        if setup.pruning == "least-decrease":
            return Explanation(
                f"{cut} Weighted by its share of the rows, it removed too little impurity.",
                rf"R{_AS_LEAF} - R{_AS_SUBTREE} = {tex(leaf, 3)} - {tex(subtree, 3)}"
                f" = {tex(fall, 3)} < {tex(setup.bound, 3)}",
            )
        if setup.pruning == "cost-complexity":
            return Explanation(
                f"{cut} It is the weakest link: it removed the least impurity for each leaf that it added.",
                rf"\frac{{R{_AS_LEAF} - R{_AS_SUBTREE}}}{{\text{{leaves}} - 1}}"
                rf" = \frac{{{tex(leaf, 3)} - {tex(subtree, 3)}}}"
                rf"{{{tex(saved)}}} = {tex(fall / saved, 3)} \leq \alpha = {tex(setup.bound, 3)}",
            )
        if np.isnan(leaf):
            errors = tex_weight(before.errors[node])
            return Explanation(f"{cut} It mended no training error.", f"E{_AS_LEAF} = E{_AS_SUBTREE} = {errors}")
        bound = rf" \leq \hat E{_AS_SUBTREE} + {LENIENCE} = {tex(subtree, 3)} + {LENIENCE}"
        if self._raises:
            raised = quoted(setup.words.whole(setup.log.edits.asks[self.edits - 1]), 50)
            return Explanation(
                f"{raised}, from the largest branch of {test},"
                f" takes its place and all its {setup.rows(before.tallies[node])}.",
                rf"\hat E_{{\mathrm{{branch}}}} = {tex(branch, 3)}{bound}",
            )
        return Explanation(
            f"{cut} By a pessimistic estimate of the errors on new rows, the leaf does as well.",
            rf"\hat E{_AS_LEAF} = {tex(leaf, 3)}{bound}",
        )


class Finished(TreeStep):
    __slots__ = ()
    line = -1
    action = "Finish"
    is_pruning = True

    @property
    def outline(self) -> Tree:
        return self.tree

    def report(self) -> Report:
        report = super().report()
        is_by_alpha = self.setup.pruning == "cost-complexity"
        return replace(report, model={**report.model, "alpha": self.setup.bound}) if is_by_alpha else report

    def explain(self) -> Explanation:
        grown, left = self.setup.log.after(self.setup.splits).leaves, self.tree.leaves
        sentence = f"Pruning took the tree from {grown:,} to {LEAVES.count(left)}"
        sentence = (
            sentence if left < grown else f"Pruning found nothing to cut: the tree keeps its {LEAVES.count(left)}"
        )
        held = f" The training rows include the {self.setup.held_back:,} for validation." * bool(self.setup.held_back)
        at = f", at α = {number(self.setup.bound, 3)}" * (self.setup.pruning == "cost-complexity")
        return Explanation(f"{sentence}{at}.{held}", self._training_score())
