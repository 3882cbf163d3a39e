import gzip

import numpy as np
import pytest

from tests.helpers import read, write_idx
from workbench.core.errors import Refusal

PIXELS = np.random.default_rng(0).integers(256, size=(9, 3, 4))
STANDARD = ("train-images-idx3-ubyte", "train-labels-idx1-ubyte", "t10k-images-idx3-ubyte", "t10k-labels-idx1-ubyte")


def write_set(folder, names=STANDARD, training=6):
    arrays = (
        PIXELS[:training],
        np.arange(training) % 3,
        PIXELS[training:][:training],
        7 - np.arange(min(training, 9 - training)),
    )
    for name, array in zip(names, arrays, strict=True):
        write_idx(folder / name, array)


@pytest.mark.parametrize("names", [STANDARD, ("d", "c", "b", "a"), tuple(n.replace("-idx", ".idx") for n in STANDARD)])
def test_a_folder_is_read_by_content(tmp_path, names):
    write_set(tmp_path, names)
    (tmp_path / "README.txt").write_text("notes")
    (tmp_path / f"{names[0]}.gz").write_bytes(gzip.compress((tmp_path / names[0]).read_bytes()))
    data = read(tmp_path)
    assert np.array_equal(data.images, PIXELS)
    assert data.own_test_rows == 3
    assert [data.column("label").cell(row) for row in range(9)] == list("012012765")


def test_sets_of_equal_size_are_told_apart_by_name(tmp_path):
    write_set(tmp_path, training=4)
    assert [read(tmp_path).column("label").cell(row) for row in range(8)] == list("01207654")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-5]), "cut short"),
        (lambda path: path.write_bytes(gzip.compress(path.read_bytes())[:-12]), "cut short"),
        (lambda path: write_idx(path, PIXELS[:5]), "5 labels"),
        (lambda path: write_idx(path, PIXELS[:6, :2]), "differ in size"),
        (lambda path: write_idx(path.with_name("third"), PIXELS), "more than one set"),
    ],
)
def test_damage_is_named(tmp_path, damage, cause):
    write_set(tmp_path)
    damage(tmp_path / STANDARD[0])
    with pytest.raises(Refusal, match=cause):
        read(tmp_path)


def test_a_header_that_promises_too_much_is_refused_before_reading(tmp_path):
    (tmp_path / "huge").write_bytes(bytes([0, 0, 8, 3]) + np.array([2**31, 28, 28], ">u4").tobytes())
    with pytest.raises(Refusal, match="limit"):
        read(tmp_path / "huge")


def test_a_folder_without_images_says_so(tmp_path):
    with pytest.raises(Refusal, match="no IDX image files"):
        read(tmp_path)
