import numpy as np
import pytest
from scipy.io import arff

from tests.helpers import WEKA_EXAMPLES, cells, read
from workbench.core.errors import Refusal

HEADER = "@relation r\n@attribute n numeric\n@attribute c {zebra, NA, Zebra}\n@data\n"


def test_labels_are_exact_and_keep_their_declared_order(parse):
    data = parse(HEADER + "1,Zebra\n2,NA\n?,zebra % a remark\n4,?\n5 NA\n6,NA, {2}\n")
    assert list(data.column("c").levels) == ["zebra", "NA", "Zebra"]
    assert cells(data) == {"n": ["1", "2", "", "4", "5", "6"], "c": ["Zebra", "NA", "zebra", "", "NA", "NA"]}


def test_sparse_rows_leave_out_zeros_and_first_labels(parse):
    assert cells(parse(HEADER + "{0 1.500}\n{1 'NA'}\n{}\n")) == {"n": ["1.5", "0", "0"], "c": ["zebra", "NA", "zebra"]}


def test_dates_follow_their_declared_format(parse):
    content = '@relation r\n@attribute d DATE "dd/MM/yyyy"\n@data\n01/02/2024\n'
    assert cells(parse(content)) == {"d": ["2024-02-01"]}


@pytest.mark.parametrize("seed", range(10))
def test_any_quoted_text_reads_back(parse, seed):
    random = np.random.default_rng(seed)
    texts = ["a" + "".join(random.choice(list("ab,'\"%{}?\\é"), 6)) for _ in range(20)]
    quote = random.choice(["'", '"'])
    tokens = [quote + text.replace("\\", "\\\\").replace(quote, f"\\{quote}") + quote for text in texts]
    header = f"@relation r\n@attribute {tokens[0]} string\n@attribute c {{{', '.join(tokens)}}}\n@data\n"
    assert cells(parse(header + "".join(f"{token} , {token}\n" for token in tokens))) == {texts[0]: texts, "c": texts}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEADER + "1,horse\n", "“horse” in line 5 is not among"),
        (HEADER + "1,NA\n2", "Line 6 has 1 values for 2"),
        (HEADER + "1,'NA\n", "quotation mark in line 5"),
        (HEADER + "{7 1}\n", "attribute 7"),
        (HEADER, "no rows"),
        (HEADER[:35], "before its @data|should declare"),
        ("@relation r\n@attribute bag relational\n", "type “relational”"),
    ],
)
def test_faults_are_named_with_their_line(parse, content, cause):
    with pytest.raises(Refusal, match=cause):
        parse(content)


@pytest.mark.skipif(
    not WEKA_EXAMPLES.is_dir(), reason="Debian's weka package, with its example files, is not installed"
)
@pytest.mark.parametrize("name", ["vote", "diabetes", "iris", "labor", "ionosphere"])
def test_wekas_examples_read_as_scipy_reads_them(name):
    data, (expected, _) = read(WEKA_EXAMPLES / f"{name}.arff"), arff.loadarff(WEKA_EXAMPLES / f"{name}.arff")
    for column, field in zip(data.columns, expected.dtype.names, strict=True):
        if column.coded:
            assert column.cells(slice(None)) == [cell.decode().replace("?", "") for cell in expected[field]]
        else:
            np.testing.assert_array_equal(column.values, expected[field])
