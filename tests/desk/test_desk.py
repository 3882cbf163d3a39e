import numpy as np
import pytest

from tests.helpers import CASES, settled
from workbench.cli import main
from workbench.core.errors import Refusal
from workbench.data.painting import Painting
from workbench.data.samples import SAMPLES
from workbench.data.testing import Testing
from workbench.desk.command import command_of
from workbench.methods import METHODS


def started(desk, source, method):
    desk.workspace.open(source)
    settled(desk).workspace.choose_method(METHODS[method])
    return settled(desk).workspace


def paint(workspace, count):
    canvas = workspace.source if isinstance(workspace.source, Painting) else Painting()
    workspace.paint(canvas.with_points(np.random.default_rng(count).uniform(0, 99, (count, 2)), 0))


def sizes(workspace):
    return sorted(len(each.points) for each in workspace.paintings.values())


def test_a_slide_of_an_older_painting_loses_nothing(desk, tmp_path):
    workspace = desk.workspace
    paint(workspace, 10)
    desk.deck.add(settled(desk).deck.draft())
    desk.save(path := tmp_path / "a.workbench")
    paint(settled(desk).workspace, 40)
    desk.deck.go(0)
    assert (workspace.recipe.data.rows, sizes(workspace), desk.has_unsaved_work) == (10, [50], True)
    paint(workspace, 5)
    assert sizes(workspace) == [15, 50]
    desk.save(path)
    settled(desk).open(path)
    assert sizes(settled(desk).workspace) == [15, 50]


def test_undoing_an_open_goes_back_to_the_earlier_file_too(desk):
    started(desk, SAMPLES["iris"], "kmeans").set_parameters({"k": 5})
    desk.open(CASES / "version-1.workbench")
    settled(desk).undo()
    assert (desk.path, desk.deck.slides, desk.has_unsaved_work) == (None, (), True)
    desk.redo()
    assert (desk.path.name, desk.has_unsaved_work) == ("version-1.workbench", False)


def test_a_step_beyond_the_shorter_run_comes_back(desk, tmp_path, capsys):
    workspace = started(desk, SAMPLES["iris"], "cart")
    desk.comparison.toggle()
    workspace.set_parameters({"max_depth": 1})
    settled(desk).workspace.player.seek(4)
    desk.save(path := tmp_path / "a.workbench")
    settled(desk).open(path)
    assert (settled(desk).comparison.pinned.player.index, len(workspace.run.steps)) == (4, 3)
    assert main(["run", str(path), "--scores", str(tmp_path / "scores.csv")]) == 0
    assert "leaves,5,2" in (tmp_path / "scores.csv").read_text(encoding="utf-8")


def test_moved_points_stay_on_their_side_through_a_test_file(desk):
    workspace, name = started(desk, SAMPLES["iris"], "knn"), "petal_width_cm"
    desk.comparison.toggle()
    workspace.move_point(0, {name: 50})
    for change in (lambda: workspace.test_on(SAMPLES["iris"].path), lambda: workspace.prepare(testing=Testing())):
        change()
        recipes = settled(desk).workspace.recipe, desk.comparison.pinned.recipe
        assert [each.data.column(name).values[0] for each in recipes] == [50, 0.2]
        assert recipes[0].data.original is recipes[1].data
        with pytest.raises(Refusal):
            command_of(workspace.work, None)


def test_rows_parted_by_dropping_are_pointed_out(desk):
    workspace = started(desk, SAMPLES["penguins"], "kmeans")
    desk.comparison.toggle()
    workspace.prepare(sample=50)
    assert settled(desk).comparison.has_same_rows
    workspace.prepare(missing="drop")
    assert not settled(desk).comparison.has_same_rows
