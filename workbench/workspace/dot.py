"""A tree in Graphviz's DOT language."""

import re
from collections.abc import Iterator
from pathlib import Path

from workbench.core.offers.trees import Growing
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.trees.tree import Tree
from workbench.core.trees.wording import answer, counted, mix, phrasing
from workbench.data.replacing import replacing

LONGEST_LINE = 300


def _label(*lines: str) -> str:
    """Graphviz reads backslashes, quotes and HTML entities inside a string, and SVG allows no control characters."""
    plain = (re.sub(r"[\x00-\x1f\x7f\ufffe\uffff]", " ", line[:LONGEST_LINE]) for line in lines)
    return (
        '"' + r"\n".join(line.replace("\\", "\\\\").replace('"', r"\"").replace("&", "&amp;") for line in plain) + '"'
    )


def dot_lines(tree: Tree, problem: Problem) -> Iterator[str]:
    words = phrasing(tree, problem)
    yield 'digraph tree {\n  ordering=out;\n  node [shape=box, fontname="Helvetica"];\n  edge [fontname="Helvetica"];\n'
    for node, parent in enumerate(tree.parents.tolist()):
        title = answer(tree, node, problem) if tree.is_leaf[node] else words.whole(tree.asks[node], 12)
        label = _label(title, counted(tree.sizes[node], problem.data.noun), *mix(tree.tallies[node], problem, 4))
        yield f"  n{node} [label={label}{', style=rounded' * bool(tree.is_leaf[node])}];\n"
        if node:
            branch = words.branch(tree.asks[parent], node - tree.first[parent], 12)
            yield f"  n{parent} -> n{node} [label={_label(branch)}];\n"
    yield "}\n"


def export_dot(path: Path, step: Growing, problem: Problem, progress: Progress) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        for line in dot_lines(step.tree, problem):
            progress.report("Writing")
            file.write(line)
