"""NumPy files, and tables that are really images or distances."""

import gzip
import io
import zipfile

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

from tests.helpers import cells, read, run, sample, write_idx
from workbench.core.errors import Refusal
from workbench.data import limits

DIGITS, LABELS = sample("mnist").images[:40], sample("mnist").column("label").values[:40]


def saved(save, *arrays, **named):
    file = io.BytesIO()
    save(file, *arrays, **named)
    return file.getvalue()


def test_an_npz_laid_out_as_keras_has_it_brings_its_test_set(parse):
    data = parse(
        saved(np.savez_compressed, x_test=DIGITS[30:], x_train=DIGITS[:30], y_train=LABELS[:30], y_test=LABELS[30:])
    )
    assert np.array_equal(data.images, DIGITS)
    assert (data.own_test_rows, data.column("label").cells(slice(None))) == (10, list(map(str, LABELS)))


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (np.array([1.5, np.nan]), {"x1": ["1.5", ""]}),
        (np.asfortranarray([[1, 2], [3, 4]], ">i2"), {"x1": ["1", "3"], "x2": ["2", "4"]}),
        (np.array([(1, "oak", "2024-01-02"), (2**60, "elm", "NaT")], [("n", "i8"), ("t", "U3"), ("d", "M8[D]")]),
         {"n": ["1", str(2**60)], "t": ["oak", "elm"], "d": ["2024-01-02", ""]}),
    ],
)  # fmt: skip
def test_npy_tables(parse, array, expected):
    assert cells(parse(saved(np.save, array))) == expected
    assert cells(parse(gzip.compress(saved(np.save, array)))) == expected


def test_features_and_one_hot_labels_go_together_and_other_arrays_can_be_chosen(parse):
    content = saved(np.savez, X=np.ones((3, 2)), y=np.eye(3)[[2, 0, 1]], extra=np.arange(2))
    assert cells(parse(content))["label"] == ["2", "0", "1"]
    assert cells(parse(content, sheet="extra")) == {"x1": ["0", "1"]}


class Explosive:
    def __reduce__(self):
        return pytest.fail, ("a pickle was loaded",)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (saved(np.save, np.array([Explosive()])), "Python objects"),
        (saved(np.savez, x=np.array([Explosive()])), "Python objects"),
        (saved(np.save, DIGITS)[:-9], "cut short"),
        (saved(np.save, DIGITS)[:30], "header is damaged"),
        (saved(np.savez, x=DIGITS)[:-40], "cut short"),
        (saved(np.save, np.zeros((0, 3))), "no rows"),
        (saved(np.save, np.array([1j])), "not numbers"),
        (saved(np.save, np.zeros(100_000)).replace(b"(100000,), }   ", b"(999999999,), }"), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_arrays_are_refused(parse, content, cause):
    with pytest.raises(Refusal, match=cause):
        parse(content)


def test_what_unpacks_past_the_limit_is_refused(parse, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 2**16)
    content, archive = b"a,b\n" + b"1,2\n" * 2**16, io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("big.csv", content)
    for packed in (gzip.compress(content), archive.getvalue()):
        assert len(packed) < 2**16
        with pytest.raises(Refusal, match="limit"):
            parse(packed)


def test_the_limits_lie_above_what_users_bring():
    for rows, columns in ((5_000_000, 20), (70_000, 785)):
        limits.check_shape(rows, columns)
        assert rows * columns * 25 < limits.MOST_BYTES  # at full precision, as text


def test_a_zipped_idx_file_finds_its_labels(tmp_path):
    write_idx(tmp_path / "raw", DIGITS)
    write_idx(tmp_path / "my-labels", LABELS)
    with zipfile.ZipFile(tmp_path / "anything.bin", "w") as archive:
        archive.write(tmp_path / "raw", "raw")
    data = read(tmp_path / "anything.bin")
    assert np.array_equal(data.images, DIGITS)
    assert data.column("label").cells(slice(None)) == list(map(str, LABELS))


@pytest.mark.parametrize("header", ["", "label," + ",".join(f"{a}x{b}" for a in range(28) for b in range(28)) + "\n"])
@pytest.mark.parametrize("label_first", [True, False])
def test_mnist_as_csv_is_images(parse, header, label_first):
    parts = LABELS, DIGITS.reshape(40, -1)
    header = header if label_first or not header else header[6:-1] + ",label\n"
    data = parse(
        header.encode()
        + saved(np.savetxt, np.column_stack(parts[:: 1 if label_first else -1]), fmt="%d", delimiter=",")
    )
    assert np.array_equal(data.images, DIGITS)
    assert data.column("label").cells(slice(None)) == list(map(str, LABELS))


@pytest.mark.parametrize(
    "content",
    [
        ",a,b,c\na,0,3,4\nb,3,0,5\nc,4,5,0\n",
        "from,a,b,c\na,,,\nb,3,,\nc,4,5,\n",
        "from;C;A;B\na;4;-;3\nb;5;3;-\nc;-;4;5\n",
        ",a,b,c\na,0,3,4\nb,0,0,5\nc,0,0,0\n",
    ],
)
def test_a_square_table_with_matching_names_is_distances(parse, content):
    problem = run("hierarchical", parse(content)).problem
    assert squareform(problem.distances).tolist() == [3, 4, 5]
    np.testing.assert_allclose(pdist(problem.train.x), [3, 4, 5])


def test_a_table_of_correlations_is_not(parse):
    data = parse(",a,b,c\na,1,0.3,0.4\nb,0.3,1,0.5\nc,0.4,0.5,1\n")
    assert not data.is_distances
    assert "not read as distances" in data.notes[0]


def test_average_linkage_uses_the_given_distances_themselves():
    result = run("hierarchical", sample("european_road_km"), {"linkage": "average"})
    roads = np.column_stack([column.values for column in sample("european_road_km").columns[1:]])
    np.testing.assert_allclose(result.steps[-1].log.heights, linkage(squareform(roads), "average")[:, 2])


@pytest.mark.parametrize(
    ("names", "rows", "test_rows"),
    [
        (("trainX", "trainY", "testX", "testY"), 7, 4),
        (("X_train", "y_train", "X_test", "ids"), 3, 0),
        (("X_train", "y_train", "X_val", "y_val"), 3, 0),
    ],
)
def test_arrays_are_paired_by_their_names(parse, names, rows, test_rows):
    arrays = np.ones((3, 2)), np.arange(3), np.ones((4, 2)), np.arange(4)
    data = parse(saved(np.savez, **dict(zip(names, arrays, strict=True))))
    assert (data.rows, data.own_test_rows, data.columns[-1].name) == (rows, test_rows, "label")
