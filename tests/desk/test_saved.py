import io
import os
import pickle
import signal
import subprocess
import sys
from dataclasses import asdict, replace
from zipfile import ZipFile

import numpy as np
import pytest

from tests.helpers import CASES, cells, execute, kinds, rewritten, settled, write_idx
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.data.loading import Pasted
from workbench.data.samples import SAMPLES
from workbench.desk.desk import read_contents
from workbench.desk.lessons import LESSONS
from workbench.methods import METHODS
from workbench.workspace.outcome import Outcome
from workbench.workspace.results import summarise

FIXTURE = CASES / "version-1.workbench"


def reopened(desk, folder):
    desk.save(path := folder / "work.workbench")
    assert not settled(desk).workspace.trouble
    return read_contents(path, Progress())


def opened(desk, source):
    desk.workspace.open(source)
    return settled(desk).workspace


def result(run):
    return {name: value for name, value in summarise(run).items() if name != "seconds"}


@pytest.fixture
def images(tmp_path):
    random = np.random.default_rng(0)
    for part, count in (("train", 120), ("t10k", 30)):
        write_idx(tmp_path / f"{part}-images-idx3-ubyte", random.integers(256, size=(count, 12, 12)))
        write_idx(tmp_path / f"{part}-labels-idx1-ubyte", random.integers(3, size=count))
    return tmp_path


@pytest.mark.parametrize("method", METHODS.values(), ids=list(METHODS))
def test_every_method_gives_the_same_result_from_the_data_inside(desk, tmp_path, images, method):
    workspace = opened(desk, images if method.sample == "mnist" else SAMPLES[method.sample].path)
    workspace.choose_method(method)
    workspace.set_seed(3)
    assert not settled(desk).workspace.trouble
    contents = reopened(desk, tmp_path)
    recipe = contents.state.snapshot.work.recipe
    assert result(run := execute(recipe)) == result(workspace.run)
    assert Outcome.of(run, recipe.parameters, Progress()) == contents.outcomes[recipe.result_key]


@pytest.mark.parametrize("name", sorted(path.name for path in CASES.iterdir() if path.suffix in (".csv", ".arff")))
def test_every_table_comes_back_cell_for_cell(desk, tmp_path, name):
    workspace = opened(desk, CASES / name)
    if not workspace.recipe:
        assert workspace.trouble
        return
    workspace.complain(None)
    before, after = workspace.recipe.data, reopened(desk, tmp_path).state.snapshot.work.recipe.data
    assert (cells(after), kinds(after), after.notes) == (cells(before), kinds(before), before.notes)
    assert str(CASES).encode() not in ZipFile(tmp_path / "work.workbench").read("workspace.json")


def test_a_second_files_test_rows_are_inside_and_can_be_left_out_again(desk, tmp_path):
    workspace = opened(desk, SAMPLES["iris"])
    workspace.choose_method(METHODS["knn"])
    workspace.test_on(SAMPLES["iris"].path)
    recipe = reopened(settled(desk), tmp_path).state.snapshot.work.recipe
    assert result(execute(recipe)) == result(workspace.run)
    assert (recipe.data.rows, recipe.data.without_test_file.rows) == (300, 150)


@pytest.mark.parametrize("lesson", list(LESSONS.values())[:4], ids=list(LESSONS)[:4])
def test_a_lesson_saved_as_ones_own_keeps_its_slides(desk, tmp_path, lesson):
    desk.open(lesson)
    slides = reopened(settled(desk), tmp_path).state.slides

    def described(slide):
        recipes = [
            (w.recipe.preparation, w.recipe.parameters, w.recipe.seed, cells(w.recipe.data))
            for w in slide.snapshot.works
        ]
        return vars(replace(slide, snapshot=None)), slide.snapshot.step, slide.snapshot.lens, recipes

    assert list(map(described, slides)) == list(map(described, desk.deck.slides))


def test_the_file_of_version_1_opens_whole(desk):
    desk.open(FIXTURE)
    workspace, pinned = settled(desk).workspace, desk.comparison.pinned
    assert (workspace.recipe.data.name, workspace.recipe.data.moved_rows) == ("Pasted cells", (2,))
    assert workspace.recipe.data.column("größe").cells(slice(4)) == ["1", "1.5", "4", ""]
    assert workspace.recipe.data.column("a<b").cell(0) == '"x"'
    assert (workspace.player.index, workspace.lens.view, workspace.lens.selection.count) == (2, "Quality", 3)
    assert (len(workspace.recipe.edits), pinned.recipe.method.id) == (1, "kmedians")
    assert len(workspace.paintings["Painted"].points) == 4
    assert asdict(desk.deck.slides[1].snapshot.work.recipe.preparation.binning) == {"how": "width", "bins": 3}
    for at, title in enumerate(["Painted", "Tree", "Question", "Generated"]):
        assert not settled(desk).workspace.trouble, "its replay gives the result that was saved"
        desk.deck.go(at)
        assert desk.deck.showing.title == title
    assert not settled(desk).workspace.trouble


def npy(array, **options):
    np.save(file := io.BytesIO(), array, **options)
    return file.getvalue()


def put(*path):
    def change(index):
        for key in path[:-2]:
            index = index[key]
        index[path[-2]] = path[-1]

    return change


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (put("version", 2), "A newer Stepwise Workbench saved it"),
        (put("format", "other"), "not a workspace"),
        (put("now", "run", "method", "svm"), "method “svm”, which this version lacks"),
        (put("now", "run", "data", 99), "damaged"),
        (put("now", "run", "step", -1), "damaged at “now.run.step”"),
        (put("now", "run", "parameters", "k", 0), "k must be"),
        (put("now", "run", "preparation", "features", ["gone"]), "no column “gone”"),
        (put("now", "run", "preparation", "scale", "huge"), "damaged at “preparation.scale”"),
        (put("now", "look", "colour", 1), "damaged at “now.look.colour”"),
        (put("slide", 9), "its slide does not exist"),
        (put("data", 0, "table", "columns", []), "damaged"),
    ],
)
def test_a_wrong_index_is_refused_by_its_cause(tmp_path, change, cause):
    with pytest.raises(Refusal, match=cause):
        read_contents(rewritten(FIXTURE, tmp_path, change), Progress())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (npy(np.array([{}] * 12), allow_pickle=True), "Python objects"),
        (pickle.dumps(np.zeros(12)), "header is damaged"),
        (npy(np.zeros(5)), "wrong kind|differ in length"),
        (npy(np.full(12, np.inf)), "wrong kind|impossible values"),
        (npy(np.full(12, 99)), "wrong kind|impossible values"),
    ],
    ids=["objects", "pickle", "short", "infinite", "beyond its labels"],
)
def test_a_wrong_column_is_refused(tmp_path, content, cause):
    for member in ("data/0.npy", "data/1.npy", "data/2.npy"):
        with pytest.raises(Refusal, match=cause):
            read_contents(rewritten(FIXTURE, tmp_path, members={member: content}), Progress())


def test_random_damage_is_refused_or_harmless(tmp_path):
    whole, random, refused = FIXTURE.read_bytes(), np.random.default_rng(0), 0
    expected = cells(read_contents(FIXTURE, Progress()).state.snapshot.work.recipe.data)
    for at in random.integers(len(whole), size=300).tolist():
        damaged = whole[:at] if at % 5 == 0 else whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :]
        (path := tmp_path / "damaged.workbench").write_bytes(damaged)
        try:
            assert cells(read_contents(path, Progress()).state.snapshot.work.recipe.data) == expected
        except Refusal:
            refused += 1
    assert refused > 150


@pytest.mark.skipif(os.name != "posix", reason="it limits the size of files as only POSIX can")
@pytest.mark.parametrize("is_killed", [False, True], ids=["full disk", "killed"])
def test_a_save_that_cannot_finish_leaves_the_old_file_whole(tmp_path, is_killed):
    (path := tmp_path / "work.workbench").write_bytes(FIXTURE.read_bytes())
    program = (
        "import resource, signal, sys; from workbench.cli import main; sys.dont_write_bytecode = True;"
        f"signal.signal(signal.SIGXFSZ, signal.{'SIG_DFL' if is_killed else 'SIG_IGN'});"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000));"
        f"sys.exit(main(['run', 'kmeans', 'blobs', '--save', {str(path)!r}]))"
    )
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ended.returncode == (-signal.SIGXFSZ if is_killed else 2)
    assert path.read_bytes() == FIXTURE.read_bytes()
    assert is_killed or ("cannot be written" in ended.stderr and list(tmp_path.iterdir()) == [path])


def test_saving_keeps_a_files_permissions_and_a_link(desk, tmp_path):
    (real := tmp_path / "real.workbench").touch(0o600)
    (tmp_path / "work.workbench").symlink_to(real)
    opened(desk, Pasted("a,b\n1,2\n3,4\n5,7\n"))
    assert reopened(desk, tmp_path).state.snapshot.work.recipe.data.rows == 3
    assert (real.stat().st_size > 0, real.stat().st_mode & 0o777) == (True, 0o600)
