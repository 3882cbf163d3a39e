"""Following one row, picked or typed, down a tree."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import Refusal
from workbench.core.offers.trees import Growing
from workbench.core.problem import Problem
from workbench.core.trees.questions import GAP
from workbench.core.trees.tree import Tree
from workbench.core.trees.wording import answer, counted, mix, phrasing
from workbench.core.wording import capital, listing, percent, quoted
from workbench.data.typed_row import TypedRow, encode_typed, source_columns
from workbench.ui.items.row_form import Journey
from workbench.workspace.moment import Moment

MOST_BOXES, MOST_STAGES = 30, 40


def follow(moment: Moment) -> tuple[Journey, Floats | None]:
    """Also the row in the model's space, if it can be read."""
    step, problem = moment.offer(Growing), moment.problem
    columns, tree, asked = (
        source_columns(problem),
        step.tree,
        step.outline.questions.features[step.outline.asks[~step.outline.is_leaf]],
    )
    tested = {problem.features[at].one_hot_of or problem.features[at].name for at in np.unique(asked).tolist()}
    boxes = [column for column in columns if column.name in tested][:MOST_BOXES]
    row = moment.row_in_question(0)
    truth = problem.data.column(problem.target or "").cell(row) or "missing"
    use = "a test" if row in problem.test.rows else "a training" if row in problem.train.rows else "an unused"
    title = f"{capital(problem.data.row_name(row))}, {use} row, truly {truth}. Select another row, or type."
    texts = {column.name: column.cell(row) for column in columns}
    if moment.lens.typed is not None:
        title, texts = "Your own row", texts | dict(moment.lens.typed)
    try:
        typed = encode_typed(problem, texts, moment.preparation.missing == "keep")
    except Refusal as refusal:
        return Journey(boxes, texts, title, "", [str(refusal)]), None
    predicted = tree.predict(typed.x[None])[0]
    verdict = problem.spell_answer(predicted)
    stages = [note for name, note in typed.notes.items() if name in tested]
    for at, ends in tree.visits(typed.x[None]):
        for node, share, is_end in zip(at.nodes.tolist(), at.amounts.tolist(), ends.tolist(), strict=True):
            part = f"{percent(share, 0)} of it: " * (share < 1)
            stages.append(part + (_ending if is_end and tree.is_leaf[node] else _stage)(tree, node, problem, typed))
    stages = stages if len(stages) <= MOST_STAGES else [*stages[: MOST_STAGES - 2], "…", stages[-1]]
    return Journey(boxes, texts, title, f"Predicted: {verdict}", stages), typed.x


def _ending(tree: Tree, node: int, problem: Problem, typed: TypedRow) -> str:
    if not tree.sizes[node]:
        return f"No training row came this way, so the node above answers: {answer(tree, node, problem)}."
    return (
        f"A leaf of {counted(tree.sizes[node], problem.data.noun)}: {', '.join(mix(tree.tallies[node], problem, 4))}."
    )


def _stage(tree: Tree, node: int, problem: Problem, typed: TypedRow) -> str:
    words, question = phrasing(tree, problem), int(tree.asks[node])
    feature, value = words.feature(question), typed.x[tree.questions.features[question]]
    branch, text = (
        int(tree.questions.branches(np.array([question]), np.array([value]))[0]),
        typed.texts[feature.one_hot_of or feature.name],
    )
    if branch == GAP:
        return f"{feature.name} is missing, so the row goes down every branch, in the training rows’ shares."
    if not feature.levels or value in tree.questions.categories(question)[0]:
        is_named = feature.levels and not feature.edges
        return (
            f"{feature.name} is {text}."
            if is_named
            else f"{feature.name} {words.condition(question, branch)}: it is {text}."
        )
    unseen = f"No training row here had {feature.name} {quoted(text)}, so"
    if branch < 0:
        shares = (
            f"{problem.classes[at]} {percent(tree.shares[node, at])}"
            for at in np.argsort(-tree.shares[node], kind="stable")[:3]
        )
        return f"{unseen} it stops, and this node’s rows vote: {listing(list(shares))}."
    return f"{unseen} it {'counts among the rest' if tree.rules.categories == 'one' else 'follows the largest branch'}."
