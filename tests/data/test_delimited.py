import numpy as np
import pytest

from tests.helpers import read, sample
from workbench.core.errors import Refusal
from workbench.data.options import Unclear
from workbench.data.samples import SAMPLES

PENGUINS = SAMPLES["penguins"].path.read_text("utf-8")
HEADER, BODY = PENGUINS.split("\n", 1)


@pytest.fixture
def parse(tmp_path):
    def parse(content, **options):
        path = tmp_path / "file.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(path, **options)

    return parse


def cells(data):
    return {column.name: [column.cell(row) for row in range(data.rows)] for column in data.columns}


def kinds(data):
    return [column.kind for column in data.columns]


RESAVINGS = {
    "semicolons and decimal commas": PENGUINS.replace(",", ";").replace(".", ","),
    "tabs": PENGUINS.replace(",", "\t"),
    "bars": PENGUINS.replace(",", " | "),
    "aligned with spaces": PENGUINS.replace(",", "   "),
    "Windows line ends": PENGUINS.replace("\n", "\r\n"),
    "old Mac line ends": PENGUINS.replace("\n", "\r"),
    "byte-order mark": PENGUINS.encode("utf-8-sig"),
    "UTF-16": PENGUINS.encode("utf-16"),
    "UTF-16 unmarked": PENGUINS.encode("utf-16-be"),
    "declared separator": "sep=;\n" + PENGUINS.replace(",", ";"),
    "title rows": "Palmer penguins, 2007 to 2009\nExported:,2024-01-05\n\n" + PENGUINS,
    "padded title": "Penguins,,,,,,,\n,,,,,,,\n" + PENGUINS,
    "blank rows": PENGUINS.replace("\nGentoo", "\n\n,,,,,,,\nGentoo") + "\n\n",
    "trailing separators": PENGUINS.replace("\n", ",,\n"),
    "empty first column": "," + PENGUINS.replace("\n", "\n,"),
    "all quoted": '"' + PENGUINS.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "stray spaces": PENGUINS.replace(",", " , "),
    "other gap marks": PENGUINS.replace("NA", "#N/A"),
    "units row": f"{HEADER}\n,,mm,mm,mm,g,,\n{BODY}",
    "totals row": PENGUINS + "Total,,15021.3,5865.7,68713,1437000,,\n",
    "footnote": PENGUINS + "\nSource: Palmer Station\n",
    "header again": PENGUINS.replace("\nChinstrap", f"\n{HEADER}\nChinstrap", 1),
    "letter case": PENGUINS.replace("Adelie", "ADELIE", 20),
    "thousands marks": PENGUINS.replace(",3750,", ',"3,750",'),
    "code fence": f"```csv\n{PENGUINS}```\n",
}


@pytest.mark.parametrize("name", RESAVINGS)
def test_a_resaved_file_reads_like_the_clean_one(parse, name):
    data = parse(RESAVINGS[name])
    assert kinds(data) == kinds(sample("penguins"))
    assert cells(data) == cells(sample("penguins"))


@pytest.mark.parametrize("word", ["größe", "−450x", "5 °C", "±3x", "€x", "東京", "Łódź"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_one_foreign_letter_in_a_short_file_survives(parse, word, encoding):
    word = word.encode(encoding, "replace").decode(encoding) + "!"
    assert cells(parse(f"a,b\n{word},12\n".encode(encoding)))["a"] == [word]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("1.5,2\n3.5,4\n7,1\n", {"column 1": ["1.5", "3.5", "7"], "column 2": ["2", "4", "1"]}),
        ("a,x\nb,y\na,x\nb,x\n", {"column 1": list("abab"), "column 2": list("xyxx")}),
        ("weight\n1,5\n2\n2,25\n", {"weight": ["1.5", "2", "2.25"]}),
        ("city\nNew York\nSan Jose\nNew York\n", {"city": ["New York", "San Jose", "New York"]}),
        ("land,2019,2020\nA,5,7\nB,6,9\n", {"land": ["A", "B"], "2019": ["5", "6"], "2020": ["7", "9"]}),
        ('"x" "y"\n"r1" 1 2\n"r2" 3 4\n', {"column 1": ["r1", "r2"], "x": ["1", "3"], "y": ["2", "4"]}),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", {"a": ["1", "4", "6"], "b": ["2", "5", "7"], "c": ["3", "", "8"]}),
        ("zip,n\n01234,1\n99501,2\n", {"zip": ["01234", "99501"], "n": ["1", "2"]}),
        ("g,n\nAA,1\nAa,2\naa,3\nAA,4\n", {"g": ["AA", "Aa", "aa", "AA"], "n": ["1", "2", "3", "4"]}),
        ("p;q\n$1,200.50;5%\n($3.00);7.5%\n", {"p": ["1200.5", "-3"], "q": ["5", "7.5"]}),
        ("m;l\n3.750;39,1\n4.200;40\n", {"m": ["3750", "4200"], "l": ["39.1", "40"]}),
        ("firm,n\nBP,3\nShell,4\nTotal,9\nEni,2\n", {"firm": ["BP", "Shell", "Total", "Eni"], "n": list("3492")}),
        ('t,n\n"two\nlines",1\n"a ""b""",2\n', {"t": ["two\nlines", 'a "b"'], "n": ["1", "2"]}),
        ("ok,n\nTrue,1\nFalse,2\nTrue,3\n", {"ok": ["True", "False", "True"], "n": ["1", "2", "3"]}),
    ],
)
def test_small_tables(parse, content, expected):
    found = cells(parse(content))
    assert {name: [" ".join(cell.split()) for cell in column] for name, column in found.items()} == {
        name: [" ".join(cell.split()) for cell in column] for name, column in expected.items()
    }


def test_a_stray_cell_far_down_is_named_and_the_column_stays_numeric(parse):
    rows = [f"{at}.5,{at % 7}" for at in range(2000)]
    rows[1500] = "about 3,2"
    data = parse("x,y\n" + "\n".join(rows))
    assert (data.column("x").kind, data.column("x").missing) == ("numeric", 1)
    assert "“about 3” (row 1,502)" in data.notes[0]


def test_a_scale_with_one_worded_step_is_not_a_column_of_numbers(parse):
    assert kinds(parse("children\n" + "0\n1\n2\n" * 30 + "3+\n" * 4)) == ["categorical"]


def test_an_ambiguous_number_is_asked_about(parse):
    content = "name;mass\na;3.750\nb;4.200\n"
    with pytest.raises(Unclear, match=r"“3\.750” in “mass”, row 2, could be 3\.75 or 3750"):
        parse(content)
    assert cells(parse(content, decimal="comma"))["mass"] == ["3750", "4200"]
    assert cells(parse(content, decimal="point"))["mass"] == ["3.75", "4.2"]


def test_ambiguous_dates_are_not_guessed(parse):
    content = "day,n\n01/02/2024,1\n03/04/2024,2\n"
    assert "day or its month first" in parse(content).notes[0]
    assert cells(parse(content))["day"] == ["01/02/2024", "03/04/2024"]
    assert cells(parse(content, date_order="month-first"))["day"] == ["2024-01-02", "2024-03-04"]


@pytest.mark.parametrize(
    ("content", "identifiers"),
    [
        ("PassengerId,age\n1,30\n2,40\n3,50\n", ["PassengerId"]),
        (",x\n0,1.5\n1,2.5\n2,1.5\n", ["column 1"]),
        ("name,grid,paid\nAnn,1,3\nBob,2,4\nCy,3,5\n", ["name"]),
        ("id,x\n1,5\n1,6\n2,7\n", []),
    ],
)
def test_identifiers(parse, content, identifiers):
    assert [column.name for column in parse(content).columns if column.identifier] == identifiers


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n \n,,\n", "empty"),
        ("a,b\n", "no rows of data"),
        (np.random.default_rng(0).bytes(4000), "not a text file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "not a text file"),
        ('a,b\n1,x\n2,"cut', "quotation mark in row 3"),
        ("a,b\n1,x\n2,Smith, J\n3,y\n", "Row 3 has more cells"),
        ("a,b\n" + "1,x\n" * 999 + "2,p,q,r,s\n", "Row 1,001 has more cells"),
        ("a\n" + "1\n" * 10_000_001, "the limit is 10,000,000"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_bad_files_are_refused_by_cause(parse, content, cause):
    with pytest.raises(Refusal, match=f"file.csv cannot be read.*{cause}"):
        parse(content)


@pytest.mark.parametrize("seed", range(4))
def test_damaged_files_are_read_or_refused_but_never_crash(parse, seed):
    random, pieces = np.random.default_rng(seed), ['"', ",", ";", "\n", " ", "\t", "1", "a", ".", "-", "Total", "NA"]
    outcomes = set()
    for _ in range(60):
        text = list(PENGUINS[: random.integers(400)] * random.integers(2))
        for _ in range(random.integers(25)):
            text.insert(random.integers(len(text) + 1), random.choice(pieces))
        try:
            data = parse("".join(text))
            outcomes.add("read")
            assert {len(column.values) for column in data.columns} == {data.rows}
        except Refusal:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize(
    ("name", "rows"),
    [("penguins", 344), ("iris", 150), ("old_faithful", 272), ("cars", 50), ("titanic", 2201), ("play_tennis", 14),
     ("european_road_km", 21), ("novels", 1000), ("mnist", 70_000)],
)  # fmt: skip
def test_every_sample_loads_with_its_credit_and_columns(name, rows):
    data = sample(name)
    assert data.rows == rows
    assert data.credit
    assert {*data.starting_features, data.starting_target} - {None} <= {column.name for column in data.columns}
