"""The run command: a recipe or a workspace, run to its end, and the files asked for."""

from argparse import Namespace
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

from workbench.cli.parsers import run_parser
from workbench.cli.recipes import read_options, recipe_of, source_of, sweep_of, watched, workspace_of
from workbench.core.errors import Refusal
from workbench.core.offers.trees import Growing
from workbench.core.wording import STEPS, Noun
from workbench.data.painting import Painting
from workbench.desk.contents import Contents
from workbench.desk.desk import SUFFIX, Desk, about_replay, is_workspace, read_contents
from workbench.desk.exports import write_scores
from workbench.desk.history import State
from workbench.desk.snapshot import Snapshot
from workbench.workspace.dot import export_dot
from workbench.workspace.lens import Lens
from workbench.workspace.outcome import Outcome
from workbench.workspace.result_rows import export_rows
from workbench.workspace.results import final_step, summarise
from workbench.workspace.run import Run
from workbench.workspace.work import Work

_OUTPUTS = "output", "dot", "scores", "figure", "save"
_FOR_WORKSPACES_TOO = {"method", "sweep", "view", "step", "slide", *_OUTPUTS}
SLIDES = Noun("slide", "slides")


def run(arguments: Namespace) -> dict[str, object]:
    _check_outputs(arguments)
    contents = _contents_of(arguments)
    run = Run(recipe := contents.state.snapshot.work.recipe)
    make_sweep = arguments.sweep and sweep_of(recipe, *arguments.sweep)
    watched(run.execute)
    summary = summarise(run, step := final_step(run))
    if saved := contents.outcomes.get(recipe.result_key):
        summary["notes"] += filter(None, [about_replay(watched(partial(Outcome.of, run, recipe.parameters)), saved)])
    if arguments.dot and not isinstance(step, Growing):
        raise Refusal(f"{recipe.method.name} gives no single tree, so --dot does not apply.")
    runs, pinned = [run], contents.state.snapshot.pinned
    if pinned and (arguments.figure or arguments.save or arguments.scores):
        runs.insert(0, Run(pinned.work.recipe))
        watched(runs[0].execute)
    if make_sweep:
        watched((sweep := make_sweep(run)).execute)
        summary["sweep"] = sweep.summary()
    if arguments.figure or arguments.save:
        _show(arguments, contents, runs)
    if arguments.dot and isinstance(step, Growing):
        watched(partial(export_dot, arguments.dot, step, run.problem))
    if arguments.output:
        watched(partial(export_rows, arguments.output, recipe.data, (run, step, True), None))
    if arguments.scores:
        watched(partial(write_scores, arguments.scores, [(each, each.recipe) for each in runs]))
    return summary


def _check_outputs(arguments: Namespace) -> None:
    outputs = [path for name in _OUTPUTS if (path := getattr(arguments, name))]
    for output, name in product(outputs, (arguments.data, arguments.test, arguments.method)):
        with suppress(OSError):  # one of the two does not exist
            if name and output.samefile(name):
                raise Refusal(f"Writing {output} would overwrite the input. Choose another name.")
    if len({path.absolute() for path in outputs}) < len(outputs):
        raise Refusal("Two of the files to write have the same name.")
    if arguments.save and not is_workspace(arguments.save):
        raise Refusal(f"A workspace’s name must end in {SUFFIX}.")
    if (arguments.view or arguments.step) and not (arguments.figure or arguments.save):
        raise Refusal("--view and --step are for --figure or --save.")
    suffix = arguments.figure.suffix.lower() if arguments.figure else ""
    if arguments.step and (suffix not in (".pdf", ".gif") if arguments.step == "all" else suffix == ".gif"):
        raise Refusal("A GIF shows all steps, a PDF one or all, and a PNG or an SVG one.")


def _contents_of(arguments: Namespace) -> Contents:
    if not (origin := workspace_of(arguments.method)):
        if arguments.slide:
            raise Refusal("--slide is for a workspace or a lesson.")
        recipe = recipe_of(arguments)
        work = Work(source_of(arguments) if arguments.data else Painting(), read_options(arguments), recipe)
        return Contents(State(Snapshot(work, None, Lens())), {})
    plain = run_parser().parse_args([arguments.method])
    for name in (name for name, value in vars(arguments).items() if value != getattr(plain, name)):
        if name not in _FOR_WORKSPACES_TOO:
            option = "DATA" if name == "data" else f"--{name.replace('_', '-')}"
            raise Refusal(f"A workspace brings its own data and settings, so {option} does not apply.")
    contents = watched(partial(read_contents, origin))
    if not arguments.slide:
        return contents
    if arguments.slide > len(slides := contents.state.slides):
        raise Refusal(f"There is no slide {arguments.slide}: it has {SLIDES.count(len(slides))}.")
    return replace(
        contents, state=replace(contents.state, snapshot=slides[arguments.slide - 1].snapshot, at=arguments.slide - 1)
    )


def _show(arguments: Namespace, contents: Contents, runs: list[Run]) -> None:
    """Puts the run on a desk, as the window would, for what is made from the screen."""
    with closing(Desk()) as desk:
        desk.take(contents, None, runs)
        if isinstance(arguments.step, int):
            if arguments.step > (count := desk.workspace.player.count):
                raise Refusal(f"There is no step {arguments.step:,}: this run has {STEPS.count(count)}.")
            desk.workspace.player.seek(arguments.step - 1)
        if arguments.view or arguments.figure:
            from workbench.ui.export.headless import choose_view, export_figure

            if arguments.view:
                choose_view(desk, arguments.view)
            if figure := arguments.figure:
                export_figure(desk, figure, arguments.step == "all")
        if arguments.save and (writing := desk.writing()):
            watched(partial(writing[1], Path(arguments.save)))
