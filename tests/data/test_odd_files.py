"""Files that are sound, but meet two of the readers' rules at once."""

import numpy as np
import pytest

from tests.helpers import cells, read
from workbench.core.dataset import spell_date
from workbench.core.errors import Refusal
from workbench.core.progress import Progress
from workbench.core.reading import ReadOptions
from workbench.data.joining import with_test_file


@pytest.mark.parametrize(
    "content",
    [
        "date,x\n20240110,1\n20240211,2\n",
        "date,x\n45301,1\n45333,2\n",
        "T,t\nhot,1\ncold,2\nhot,3\n",
        "day,class\n01/02/2024,a\n13/02/2024,b\n13/02/2024,a\n",
    ],
)
def test_a_file_reads_the_same_as_its_own_test_file(parse, tmp_path, content):
    data = parse(content)
    joined = with_test_file(data, tmp_path / "file.csv", ReadOptions(), (), Progress())
    assert cells(joined) == {name: 2 * column for name, column in cells(data).items()}


@pytest.mark.parametrize(
    ("typed", "dates"),
    [
        ("202401 202412", ["2024-01-01", "2024-12-01"]),
        ("45301 -999", ["2024-01-10", ""]),
        ("20240110 missing 20240111", ["2024-01-10", "", "2024-01-11"]),
    ],
)
def test_numbers_that_are_said_to_be_dates(parse, typed, dates):
    content = "when,x\n" + "".join(f"{cell},1\n" for cell in typed.split())
    assert cells(parse(content, kinds={"when": "date"}, missing_marks=("-999",)))["when"] == dates


def test_response_is_a_subheading_only_where_it_is_no_outcome(parse):
    assert parse("arm,outcome\n" + "a,Response\n" * 3 + "b,None seen\nb,Response\n").rows == 5
    assert parse("Who,Did you like it?\n,Response\nAnn,yes\nBo,no\n").rows == 2


def test_a_long_code_far_down_a_column_with_a_gap_keeps_its_digits(parse):
    content = "code,x\n" + "".join(f"{n * 7},1\n" for n in range(400)) + ",1\n1234567890123456789,1\n"
    assert cells(parse(content))["code"][-1] == "1234567890123456789"


@pytest.mark.parametrize(
    ("form", "cell"),
    [
        ('"dd/MM/yyyy"', "05/01/2024"),
        ("'MM/dd/yy' % American", "01/05/24"),
        ("yy-MM-dd", "24-01-05"),
        ("yyyyMMdd", "20240105"),
        ('''"yyyy-dd-MM'T'HH:mm"''', "2024-05-01T00:00"),
    ],
)
def test_each_date_of_an_arff_file_follows_its_own_format(parse, form, cell):
    content = f'@relation r\n@attribute a date "yyyy-MM-dd"\n@attribute b date {form}\n@data\n2024-01-05,{cell}\n'
    assert cells(parse(content)) == {"a": ["2024-01-05"], "b": ["2024-01-05"]}


def test_a_brace_in_an_arff_comment_is_no_value(parse):
    assert parse("@relation r\n@attribute c {a,b} % see {1}\n@data\nb\n").column("c").levels == ["a", "b"]


def test_a_declared_separator_outside_ascii_is_refused(parse):
    with pytest.raises(Refusal, match="parted by “§”"):
        parse("sep=§\na§b\n1§2\n")


def test_an_archive_with_an_empty_part_is_refused_and_one_with_byte_labels_is_read(tmp_path):
    images, path = np.zeros((4, 8, 8), np.uint8), tmp_path / "a.npz"
    np.savez(path, x_train=images, y_train=np.arange(4), x_test=images[:0], y_test=np.arange(0))
    with pytest.raises(Refusal, match="no rows"):
        read(path)
    np.savez(path, x=images, y=np.array(["é".encode(), b"a"] * 2))
    assert read(path).column("label").levels == ["a", "é"]


def test_a_date_beyond_any_calendar_is_spelt_as_days():
    assert spell_date(-2e200) == "-2e+200 days"
