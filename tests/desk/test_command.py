import json
import shlex
from dataclasses import replace

import pytest

from tests.helpers import settled
from workbench.cli import main
from workbench.core.errors import Refusal
from workbench.core.pieces import Pieces
from workbench.core.reading import ReadOptions
from workbench.data.binning import Binning
from workbench.data.generators import GENERATORS, Generated, Making
from workbench.data.loading import Pasted
from workbench.data.samples import SAMPLES
from workbench.data.testing import Testing
from workbench.desk.command import command_of, for_powershell
from workbench.methods import METHODS
from workbench.workspace.results import summarise


def assert_repeats(desk, capsys):
    workspace = settled(desk).workspace
    program, *arguments = shlex.split(command_of(workspace.work, None))
    assert (program, main(arguments)) == ("workbench", 0), capsys.readouterr().err
    printed, own = json.loads(capsys.readouterr().out), json.loads(json.dumps(summarise(workspace.run)))
    assert (printed["metrics"], printed["model"], printed["steps"]) == (own["metrics"], own["model"], own["steps"])


@pytest.mark.parametrize(
    ("source", "method", "parameters", "preparation"),
    [
        (
            SAMPLES["penguins"],
            "kmeans",
            {"k": 4, "start": "random"},
            {"scale": "range", "missing": "drop", "sample": 100},
        ),
        (SAMPLES["penguins"], "cart", {}, {"target": "sex", "binning": Binning("width", 3), "one_hot": True}),
        (SAMPLES["penguins"], "knn", {}, {"thinning": ("Gentoo", 0.1), "testing": Testing("folds", folds=3)}),
        (SAMPLES["penguins"], "cart", {"max_depth": None}, {"target": "year", "task": "regress"}),
        (SAMPLES["novels"], "perceptron", {}, {"pieces": Pieces("ngrams", 2), "testing": Testing(share=0.33)}),
        (SAMPLES["cars"], "gradient-descent", {"rate": 0.25, "start_bias": -3.5}, {"testing": Testing("none")}),
        (Generated(GENERATORS["moons"], Making(rows=80, seed=2)), "dbscan", {"eps": 1.5}, {}),
        (SAMPLES["iris"], "landscape", {"shape": "ripples"}, {}),
    ],
)
def test_the_command_repeats_the_run(desk, capsys, source, method, parameters, preparation):
    desk.workspace.open(source)
    workspace = settled(desk).workspace
    workspace.choose_method(METHODS[method])
    workspace.set_parameters(parameters)
    workspace.prepare(**preparation)
    workspace.set_seed(5)
    assert_repeats(desk, capsys)


def test_names_stay_names_in_a_command(desk, capsys, tmp_path):
    rows = "".join(f"{n % 7};{n % 5};{n % 3};{'pq'[n % 2]}\n" for n in range(40))
    (path := tmp_path / "it's $(here).csv").write_text(f'-a, b;"""x"" `y`";größe;$HOME\n{rows}', encoding="utf-8")
    desk.workspace.open(path, replace(ReadOptions(), separator=";", missing_marks=(), kinds={"größe": "categorical"}))
    workspace = settled(desk).workspace
    workspace.choose_method(METHODS["knn"])
    workspace.prepare(features=("-a, b", '"x" `y`'))
    workspace.test_on(path)
    assert_repeats(desk, capsys)


def test_what_no_option_can_say_needs_the_workspace(desk, tmp_path):
    desk.workspace.open(Pasted("a,b\n1,2\n3,4\n5,7\n"))
    with pytest.raises(Refusal, match="Save the workspace"):
        command_of(settled(desk).workspace.work, None)
    assert shlex.split(command_of(desk.workspace.work, tmp_path / "a b.workbench"))[2:] == [
        str(tmp_path / "a b.workbench")
    ]


def test_words_are_quoted_for_powershell():
    words = "--set", "k=4", "a<b", "$HOME", "it's", "a,b", "1.50"
    assert " ".join(map(for_powershell, words)) == "--set k=4 'a<b' '$HOME' 'it''s' 'a,b' '1.50'"
