import csv
import json
import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QTimer

from tests.helpers import CASES, WEKA_EXAMPLES
from workbench.cli import main
from workbench.data.samples import SAMPLES
from workbench.methods import METHODS

DATA = SAMPLES["iris"].path.parent
KNOWN = json.loads((CASES / "known-answers.json").read_text())


@pytest.fixture
def workbench(capsys, monkeypatch):
    monkeypatch.chdir(DATA)

    def workbench(command, *more):
        status, printed = main([*command.split(), *map(str, more)]), capsys.readouterr()
        if status == 0:
            assert not printed.err
            return json.loads(printed.out)
        assert (status, printed.out) == (2, "")
        return printed.err

    return workbench


@pytest.mark.parametrize("answer", KNOWN, ids=lambda answer: " ".join(answer["command"].split()[1:3]))
def test_known_answers(workbench, answer):
    if "weka/" in answer["command"] and not WEKA_EXAMPLES.is_dir():
        pytest.skip("Debian's weka package, which holds this file, is not installed")
    result = workbench(answer["command"].replace("weka/", f"{WEKA_EXAMPLES}/"))
    for path, expected in answer["expect"].items():
        section, _, key = path.partition(".")
        assert (result[section][key] if key else result[section]) == pytest.approx(
            expected, rel=1e-3 if "gradient" in answer["command"] else 1e-6
        )


def test_the_plain_dot_product_favours_fat_digits(workbench):
    assert workbench("run match mnist --set similarity=dot")["metrics"] == {
        "accuracy": 0.6596,
        "errors": 3404,
        "baseline_accuracy": 0.1135,
    }


def test_describe(workbench):
    described = workbench("describe penguins")
    assert described["rows"] == 344
    assert described["columns"][5] == {
        "name": "body_mass_g",
        "kind": "numeric",
        "missing": 2,
        "mean": pytest.approx(4201.754386),
    }
    assert described["columns"][6] == {"name": "sex", "kind": "categorical", "missing": 11}


def test_a_file_is_clustered_on_its_numbers_and_classified_on_everything(workbench):
    assert len(workbench("run kmeans penguins.csv")["features"]) == 5
    result = workbench("run cart penguins.csv")
    assert (result["target"], len(result["features"])) == ("species", 7)
    assert set(result["metrics"]) == {"accuracy", "errors", "train_accuracy", "baseline_accuracy"}


def test_names_and_values_may_be_typed_in_any_case(workbench):
    result = workbench(
        "run CART Iris --target Species --features Petal_Length_cm --set Criterion=Entropy --set max_depth=None"
    )
    assert result["features"] == ["petal_length_cm"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run kmeans nothing.csv", "nothing.csv cannot be opened"),
        ("describe pengiuns", "The samples are penguins"),
        ("run svm iris", "no method “svm”"),
        ("run kmeans iris --set k=0", "k must be a whole number from 1"),
        ("run kmeans iris --set k=2.5", "k must be a whole number"),
        ("run kmeans iris --set tolerance=nan", "tolerance must be a number"),
        ("run kmeans iris --set start=best", "kmeans++, random"),
        ("run kmeans iris --set kk=2", "no parameter “kk”"),
        ("run kmeans iris --set k", "NAME=VALUE"),
        ("run kmeans iris --features petal_lenght_cm", "Did you mean “petal_length_cm”"),
        ("run kmeans iris --seed -1", "from 0 to 2,147,483,647"),
        ("run kmeans iris --seed 2147483648", "from 0 to 2,147,483,647"),
        ("run hierarchical iris --set k=151", "150 irises cannot be cut into 151"),
        ("run cart iris --test holdout:2", "between 0 and 1"),
        ("run cart iris --test folds:x", "--test takes"),
        ("run c45 iris --task regress", "does not predict amounts"),
        ("run cart iris --task regress", "holds labels"),
        ("run cart iris --missing keep", "cannot work with gaps"),
        ("run cart iris --sweep criterion=1:2", "cannot be swept"),
        ("run cart iris --sweep max_depth=0:3", "from 1"),
        ("run dbscan iris --sweep k=1:3", "only k can be swept"),
        ("run kmeans iris --dot tree.dot", "--dot does not apply"),
        ("run kmeans iris --set start=hand", "only in the window"),
        ("run hierarchical european_road_km --set linkage=ward", "needs coordinates"),
        ("run match iris", "compares images"),
        ("run cart iris --output nowhere/out.csv", "cannot be written"),
        ("run cart iris --output .", "cannot be written"),
        ("describe ~nouser/x.csv", "cannot be opened"),
        ("describe " + "x" * 300 + ".csv", "cannot be opened"),
        ("describe iris --encoding klingon", "invalid encoding"),
        ("describe iris --encoding utf-16", "encoding|not a text"),
        ("describe iris --kind specis=text", "Did you mean “species”"),
        ("describe iris --kind species=numeric", "No cell of “species” is a number"),
        ("describe iris --rows 5", "for generators"),
        ("describe moons --rows 2000000", "rows must be"),
        ("run cart iris --discretize width:1", "2 to 100 bins"),
        ("run cart iris.csv --output iris.csv", "would overwrite"),
    ],
)
def test_bad_input_gives_one_line_that_names_the_cause(workbench, command, cause):
    message = workbench(command)
    assert any(part in message for part in cause.split("|"))
    assert message.count("\n") == 1


def test_an_unclear_file_says_which_option_settles_it(workbench, tmp_path):
    (tmp_path / "a.csv").write_text("n;m\na;3.750\nb;4.250\n")
    assert "--decimal comma (read it as 3750)" in workbench("describe", tmp_path / "a.csv")
    assert workbench("describe --decimal comma", tmp_path / "a.csv")["columns"][1]["mean"] == 4000


def test_a_second_file_as_the_test_set_is_matched_by_name(workbench, tmp_path):
    (tmp_path / "train.csv").write_text("x,kind\n1,low\n2,low\n8,high\n9,high\n")
    (tmp_path / "test.csv").write_text("Kind;x\nHIGH;7\nlow;0\nnew;3\nlow;1\n")
    result = workbench("run cart", tmp_path / "train.csv", "--test", tmp_path / "test.csv")
    assert result["metrics"] == {"train_accuracy": 1, "accuracy": 0.75, "errors": 1, "baseline_accuracy": 0.25}


def test_output_adds_the_cluster_and_lets_no_cell_run_as_a_formula(workbench, tmp_path):
    (tmp_path / "in.csv").write_text("=name,x\n=1+1,-1\n@b,-2\ngröße,50\nd,\n", "utf-8")
    workbench("run hierarchical --set k=2 --missing drop", tmp_path / "in.csv", "--output", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows == [
        ["'=name", "x", "cluster"],
        ["'=1+1", "-1", "1"],
        ["'@b", "-2", "1"],
        ["größe", "50", "2"],
        ["d", "", ""],
    ]


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_method_runs_on_the_sample_that_it_offers(workbench, method):
    fewer = " --sample 200" * (method.id == "shifts")  # it trains four models
    assert workbench(f"run {method.id} {method.sample}{fewer}")["steps"] >= 2


def test_the_command_line_loads_no_qt():
    check = "import sys, workbench.cli as c; c.main(['run', 'kmeans', 'iris']); assert 'PySide6' not in sys.modules"
    assert (
        json.loads(subprocess.run([sys.executable, "-c", check], check=True, capture_output=True).stdout)["rows"] == 150
    )


def test_a_test_file_is_read_with_the_kinds_of_the_training_file(workbench, tmp_path):
    (tmp_path / "train.csv").write_text("day,kids,c\n" + "25/01/2024,1,a\n25/03/2024,3+,b\n" * 4)
    (tmp_path / "test.csv").write_text("day,kids,c\n" + "02/01/2024,1,a\n" * 4 + "01/04/2024,3+,b\n")
    for feature in ("day", "kids"):
        result = workbench(f"run cart --features {feature}", tmp_path / "train.csv", "--test", tmp_path / "test.csv")
        assert result["metrics"]["errors"] == 0


def test_reading_options_and_generators(workbench, tmp_path):
    (tmp_path / "a.txt").write_bytes("x\nżółw:n\n1:-9\n2:4\n".encode("cp1250"))
    options = "--encoding cp1250 --separator : --header-row 2 --missing-marks=-9 --kind żółw=categorical"
    assert workbench(f"describe {options}", tmp_path / "a.txt")["columns"] == [
        {"name": "żółw", "kind": "categorical", "missing": 0},
        {"name": "n", "kind": "numeric", "missing": 1, "mean": 4},
    ]
    result = workbench("run cart xor --rows 400 --noise 0 --discretize width:2 --test none")
    assert (result["rows"], result["model"]["leaves"], result["metrics"]["train_accuracy"]) == (400, 4, 1)


def test_sweeps_and_a_tree_for_graphviz(workbench, tmp_path):
    assert workbench("run mixture penguins --sweep k=1:5")["sweep"]["suggested"] == 3
    result = workbench("run cart cars --sweep max_depth=1:4 --dot", tmp_path / "tree.dot")
    assert (result["target"], result["sweep"]["measure"], len(result["sweep"]["trials"])) == (
        "stopping_distance_ft",
        "mse",
        4,
    )
    assert (tmp_path / "tree.dot").read_text("utf-8").count("->") == result["model"]["nodes"] - 1


def test_a_saved_workspace_runs_to_the_same_result(workbench, tmp_path):
    first = workbench("run cart iris.csv --set max_depth=2 --step 2 --view why --save", tmp_path / "tree.workbench")
    again = workbench("run", tmp_path / "tree.workbench", "--scores", tmp_path / "scores.csv")
    assert first | {"seconds": 0} == again | {"seconds": 0}
    assert f"train_accuracy,{first['metrics']['train_accuracy']}" in (tmp_path / "scores.csv").read_text(
        encoding="utf-8"
    )
    assert "--seed does not apply" in workbench("run", tmp_path / "tree.workbench", "--seed", 1)


def test_a_figure_needs_no_display(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "workbench", "run", "neighbours", "--slide", "6", "--figure", tmp_path / "a.svg"]
    ended = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert (ended.returncode, ended.stderr, json.loads(ended.stdout)["method"]) == (0, "", "knn")
    assert "80.8%" in (tmp_path / "a.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--figure a.jpg", "must end in .png"),
        ("--figure a.png --view tree", "no view “tree”. Use clusters, choose-k"),
        ("--figure a.png --step 0", "counted from 1"),
        ("--figure a.png --step 99", "this run has 17 steps"),
        ("--figure a.png --step all", "A GIF shows all steps"),
        ("--figure nowhere/a.png", "a.png cannot be written"),
        ("--save a.csv", "must end in .workbench"),
        ("--view table", "are for --figure"),
    ],
)
def test_a_figure_that_cannot_be_made_is_refused(workbench, qapp, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in workbench(f"run kmeans penguins {options}")
    assert not list(tmp_path.iterdir())


def test_a_program_without_a_console_shows_its_refusal_in_a_box(qapp):
    said = []

    def read_and_close():
        said.append(qapp.activeModalWidget().text())
        qapp.activeModalWidget().accept()

    QTimer.singleShot(0, read_and_close)
    assert main(["one.csv", "two.csv"], has_console=False) == 2
    assert "two.csv" in said[0]


def test_a_tilde_is_expanded_for_what_is_written_as_for_what_is_read(workbench, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    workbench("run kmeans iris --output ~/rows.csv")
    assert "overwrite the input" in workbench("run kmeans ~/rows.csv --scores", tmp_path / "rows.csv")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run knn european_road_km --target city --test loo", "holds only distances"),
        ("run class-means iris --set k=3", "This method has none"),
        ("run match mnist --sample 99 --scale range --set shift=1", "with no scaling"),
    ],
)
def test_what_cannot_be_run_is_refused_with_its_cause(workbench, command, cause):
    assert cause in workbench(command)
