import csv
import gzip
import io

import numpy as np
import pytest

from tests.helpers import cells, kinds, sample
from workbench.core.errors import Refusal
from workbench.core.reading import Unclear
from workbench.data import delimited_body, text
from workbench.data.samples import SAMPLES

PENGUINS = SAMPLES["penguins"].path.read_text("utf-8")
HEADER, BODY = PENGUINS.split("\n", 1)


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
    "title with a comma": "Palmer penguins, all three islands\n" + PENGUINS,
    "footnote with commas": PENGUINS
    + "Source: Gorman, Williams, Fraser, Horst, Hill, Palmer, LTER, Antarctica, 2014\n",
    "means and deviations": PENGUINS + "\nMean,,43.9,17.2,201,4202,,\nSD,,5.5,2.0,14,802,,\n",
    "unnamed totals": PENGUINS + ",,15021.3,5865.7,68713,1437000,,\n",
    "gzipped": gzip.compress(PENGUINS.encode()),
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
        (
            'id,to\n1,"a; b"\n2,"c; d"\n3,"e; f"\n4,"g; h"\n5,"i; j"\n',
            {"id": list("12345"), "to": ["a; b", "c; d", "e; f", "g; h", "i; j"]},
        ),
        ("n,tools\n" + "2,R;C\n3,R|Go;C\n" * 4, {"n": ["2", "3"] * 4, "tools": ["R;C", "R|Go;C"] * 4}),
        ("1,5;2,5\n3,5;4,25\n", {"column 1": ["1.5", "3.5"], "column 2": ["2.5", "4.25"]}),
        ("who,n\nA,absent\nB,5\nC,6\nD,7\n", {"who": list("ABCD"), "n": ["", "5", "6", "7"]}),
        ("Poll, spring term\nwho,n\nA,4\nB,5\n", {"who": ["A", "B"], "n": ["4", "5"]}),
        ("land,2022,2021\nA,5.1,6\nB,4,7\n", {"land": ["A", "B"], "2022": ["5.1", "4"], "2021": ["6", "7"]}),
        ("land,2022\nA,5.1\nB,4\n", {"land": ["A", "B"], "2022": ["5.1", "4"]}),
        ("0,1\n1.5,2.6\n0.5,1.1\n", {"0": ["1.5", "0.5"], "1": ["2.6", "1.1"]}),
        ("1,2,3\n4,5,6\n7,8,9\n", {"column 1": list("147"), "column 2": list("258"), "column 3": list("369")}),
        ("r,n\n" + "good,8\npoor,2\naverage,5\n" * 3, {"r": ["good", "poor", "average"] * 3, "n": list("825") * 3}),
        ("a,b\n0,1\n1,0\n0,0\n0,0\n1,1\n", {"a": list("01001"), "b": list("10001")}),
        ("co,n\nShell,380\nBP,240\nTotal,200\n", {"co": ["Shell", "BP", "Total"], "n": ["380", "240", "200"]}),
        ("g,n\nA,1\nB,2\nC,4\nTotal,7\nAverage,2.3\n", {"g": list("ABC"), "n": list("124")}),
        ("g,n\nA,1\nA,2\nA Total,3\nB,4\nB,5\nB Total,9\nGrand Total,12\n", {"g": list("AABB"), "n": list("1245")}),
        ("# a b\n1.0 2.5\n4.0 5.5\n", {"a": ["1", "4"], "b": ["2.5", "5.5"]}),
        ('n,d\n1,"5 inch\n2,b\n3,"7 inch\n', {"n": list("123"), "d": ['"5 inch', "b", '"7 inch']}),
        ("a,b\nx,1\ny,2\nSource: ONS, 2020\n", {"a": ["x", "y"], "b": ["1", "2"]}),
        ("t,v\nsec,rpm\n1,200\n2,300\n", {"t": ["1", "2"], "v": ["200", "300"]}),
        ("weight\n5 kg\n7 kg\n9 kg\n", {"weight": list("579")}),
        ("when\n1 Jan 2024\n2 Feb 2024\n", {"when": ["2024-01-01", "2024-02-02"]}),
        ("name\nSmith, John\nDoe, Jane\n", {"name": ["Smith, John", "Doe, Jane"]}),
        ("who,n\nAnn,1\nBob,2\nMary Jane,\n", {"who": ["Ann", "Bob", "Mary Jane"], "n": ["1", "2", ""]}),
        ("z,n\n" + "007,1\n010,2\n" * 3, {"z": ["007", "010"] * 3, "n": ["1", "2"] * 3}),
        ("date,day\n45292,3\n45293,4\n", {"date": ["2024-01-01", "2024-01-02"], "day": ["3", "4"]}),
        ("saleDate,n\n20240131,45292\n", {"saleDate": ["2024-01-31"], "n": ["45292"]}),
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
    assert "“about 3” (file row 1,502)" in data.notes[0]


def test_a_scale_with_one_worded_step_is_not_a_column_of_numbers(parse):
    assert kinds(parse("children\n" + "0\n1\n2\n" * 30 + "3+\n" * 4)) == ["categorical"]


def test_an_ambiguous_number_is_asked_about(parse):
    content = "name;mass\na;3.750\nb;4.200\n"
    with pytest.raises(Unclear, match=r"“3\.750” in “mass”, file row 2, could be 3\.75 or 3750"):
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
        (b"a,b\n1,2\n3,x\0\n4,5\n6,7\n", "line 3 holds a control character"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "not a text file"),
        ('a,b\n1,x\n2,"cut', "quotation mark in row 3"),
        ("a,b\n1,x\n2,Smith, J\n3,y\n", "Row 3 has more cells"),
        ("city,pop\nA,12,500\nB,13,200\n", "Row 2 has more cells"),
        ('n,d\n1,"a, b\n2,c\n3,"d, e"\n', "quotation mark in row 2"),
        ("a;b\n" + "1;2\n" * 400 + "3;1.000\n", "row 402, could be 1 or 1000"),
        (PENGUINS[: PENGUINS.index("Gentoo") + 21], "may be cut off"),
        (PENGUINS[: PENGUINS.rindex("Gentoo") + 3], "may be cut off"),
        (gzip.compress(PENGUINS.encode())[:-50], "cut short"),
        ('[{"a": 1, "b": 2}]', "JSON"),
        (b"%PDF-1.7 and so on", "PDF"),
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


def test_short_rows_are_named(parse):
    assert "Too few cells in file row 3" in parse("a,b,c\n1,2,3\n4,5\n6,7,8\n").notes[0]
    assert [parse("a,b,c\n1,2,3\n6,7,8\n4,5", short_last_row=choice).rows for choice in ("keep", "drop")] == [3, 2]


def test_measurements_with_a_recurring_mark_stay_numeric_and_other_mixtures_are_named(parse):
    numbers = "".join(f"{at}.5\n" for at in range(30))
    assert parse(f"x\n{numbers}" + "<0.1\n" * 10).column("x").missing == 10
    mixed = parse(f"x\n{numbers}" + "".join(f"A/{at}\n" for at in range(10)))
    assert "“A/0” (file row 32)" in mixed.notes[0]
    assert parse(f"x\n{numbers}A/1\nB\nC\nD\nE\n", kinds=mixed.reading.alternatives[0].value).column("x").missing == 5


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("miasto,n\nŁódź,1\n".encode("cp1250"), {"encoding": "cp1250"}, {"miasto": ["Łódź"], "n": ["1"]}),
        ("a:b\n1:2\n", {"separator": ":"}, {"a": ["1"], "b": ["2"]}),
        ("a,b\nc,d\ne,f\n", {"header_row": 2}, {"c": ["e"], "d": ["f"]}),
        ("a,b\nc,d\n", {"header_row": 0}, {"column 1": ["a", "c"], "column 2": ["b", "d"]}),
        ("n,g\n-999,none\n2,NA\n", {"missing_marks": ("-999", "none")}, {"n": ["", "2"], "g": ["", "NA"]}),
        ("g\nOak\noak\nOak\n", {"letter_case": "keep"}, {"g": ["Oak", "oak", "Oak"]}),
        ("v\n1.10\n1.1\n", {"kinds": {"v": "categorical"}}, {"v": ["1.10", "1.1"]}),
        ("d\n45292\n45293.5\n", {"kinds": {"d": "date"}}, {"d": ["2024-01-01", "2024-01-02 12:00:00"]}),
        ("d\n20240131\n20240201\n", {"kinds": {"D": "date"}}, {"d": ["2024-01-31", "2024-02-01"]}),
        ("z\n007\n010\n", {"kinds": {"z": "numeric"}}, {"z": ["7", "10"]}),
    ],
)
def test_options_overrule_the_guesses(parse, content, options, expected):
    assert cells(parse(content, **options)) == expected


def test_what_was_decided_is_said(parse):
    reading = parse(("Title\n" + RESAVINGS["semicolons and decimal commas"]).encode("utf-16")).reading
    assert reading.summary() == "Text, UTF-16, semicolon-separated, header in row 2, decimal comma"


@pytest.mark.parametrize("label_first", [True, False])
def test_labelled_sentences_with_loose_quotation_marks(parse, label_first):
    texts = [
        '"Call me, he said and left the room',
        "It was a dark, stormy night, truly",
        'She said "no" and meant it too',
        "What a day it has been, friends",
    ]
    rows = [
        (label, text) if label_first else (text, label) for label, text in zip(["ham", "spam"] * 2, texts, strict=True)
    ]
    sentences = parse("".join("\t".join(row) + "\n" for row in rows)).columns[label_first]
    assert sentences.holds_sentences
    assert sentences.cells(slice(None)) == texts


@pytest.mark.parametrize("seed", range(30))
def test_any_table_written_by_the_csv_module_reads_back(parse, seed):
    random = np.random.default_rng(seed)
    rows, words = int(random.integers(6, 40)), ["oak", "red, ripe", 'the "best"', "a;b", "größe", "it's", "x|y"]
    makers = (
        lambda: [repr(value).removesuffix(".0") for value in (random.normal(size=rows) * 100).round(2).tolist()],
        lambda: [str(value) for value in random.integers(-50, 5000, size=rows)],
        lambda: random.choice(random.choice(words, 2), size=rows).tolist(),
        lambda: [str(np.datetime64(18_262 + int(day), "D")) for day in random.integers(2000, size=rows)],
    )
    table = {
        f"name {at}": makers[kind]() for at, kind in enumerate([0, *random.integers(4, size=random.integers(1, 5))])
    }
    file = io.StringIO()
    writer = csv.writer(file, delimiter=random.choice(list(",;\t|")), quoting=int(random.integers(2)))
    writer.writerows([table, *zip(*table.values(), strict=True)])
    assert cells(parse(file.getvalue().encode(random.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))) == table


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_file_read_in_many_pieces_equals_one_read_whole(parse, monkeypatch, encoding, end):
    rows = [
        f'{at},{at % 7}.5,"{"two" + end + "lines, é" if at % 50 == 49 and at > 320 else "one"}"' for at in range(900)
    ]
    rows[700] = "700,oops,one"
    content = end.join(["n,x,text", *rows[:500], "", *rows[500:]]).encode(encoding)
    whole = parse(content)
    for module, name in ((delimited_body, "LEAST_PIECE"), (delimited_body, "PIECE_PER_COLUMN"), (text, "BLOCK")):
        monkeypatch.setattr(module, name, 200)
    assert (cells(parse(content)), parse(content).notes) == (cells(whole), whole.notes)
    assert (whole.rows, list(whole.column("text").levels)) == (900, ["one", "two lines, é"])
    assert "“oops” (file row 703)" in whole.notes[0]


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("x y\n1 2\n3 4\n5 6\nNA 7\n8 NA\n", ["x", "y"], 5),
        ('"sky" "play"\n"sunny" "no"\n"rain" "yes"\n"sunny" "yes"\n', ["sky", "play"], 3),
        (",0\n0,5\n1,3\n2,8\n", ["column 1", "0"], 3),
        ("0,1,2,3\n1,1,0,2\n3,0,1,1\n", list("0123"), 2),
        ("land,2019,2020\nA,1500,1600\nB,2500,2700\nC,900,950\n", ["land", "2019", "2020"], 3),
        ("A,1990,1991\nB,1985,1999\nC,2001,2004\n", ["column 1", "column 2", "column 3"], 3),
        ("who,age,n\nAnn,19,40\nBob,21,66\nCy,20,51\nMax,20,93\n", ["who", "age", "n"], 4),
        ("dish,price\nRice,3\nSoup,4\nNoodles,6\nDim Sum,8\n", ["dish", "price"], 4),
        ("a,b,,,\n1,1,,,\n2,2,,,\n3,3,,,\n4,4,,Total,15\n", ["a", "b", "column 3", "column 4"], 4),
        ("text,c\nit was fine really,pos\nnot my thing,neg\nNote: it broke,neg\n", ["text", "c"], 3),
        ("Name,Ann\nCourse,Physics\nt,v\n1,2\n2,4\n3,5\n", ["t", "v"], 3),
        ("Points,100\nRate,1000\nGain,2\n\nTime,Volt\n" + "1,2\n" * 20, ["Time", "Volt"], 20),
        ("# time (s) voltage (V)\n1.0 2.5\n2.0 3.5\n3.0 1.5\n", ["column 1", "column 2"], 3),
        ("# my data\n# x y\n1.0 2.5\n2.0 3.5\n3.0 1.5\n# end of run\n", ["x", "y"], 3),
        ("# note\n" * 80 + "t,v\n1,2\n3,4\n", ["t", "v"], 2),
        ("5.1,<0.1,a\n4.9,0.3,b\n4.7,0.2,c\n4.6,0.4,d\n", ["column 1", "column 2", "column 3"], 4),
        ("a,b\n<0.1,<2\n" + "1,3\n" * 9, ["a", "b"], 10),
        ("who,a,b\nAnn,absent,absent\nBob,1,2\nCy,3,4\nDi,5,6\n", ["who", "a", "b"], 4),
        (
            't,q1,q2\nStart,Age,Gender\n"{""ImportId"":1}","{""ImportId"":2}","{""ImportId"":3}"\n'
            + "1,20,f\n2,30,m\n" * 3,
            ["t", "q1", "q2"],
            6,
        ),
        ("id,Gender\n,Response\n" + "1,f\n2,m\n" * 3, ["id", "Gender"], 6),
        ("| a | b |\n|---|---|\n| 1 | x |\n| 2 | y |\n| 3 | x |\n", ["a", "b"], 3),
        (",mean,max\nspecies,,\noak,1.5,2\nelm,2.5,4\nash,1,3\n", ["column 1", "mean", "max"], 3),
        ("who,n\nA,4\nB,6\nC,9\nClass average,6\n", ["who", "n"], 3),
        ("who,n\nA,4\nB,6\nC,9\nMin,4\nMax,9\n", ["who", "n"], 3),
        ("sex,no,yes\nf,1,4\nm,3,2\nAll,4,6\n", ["sex", "no", "yes"], 2),
    ],
)
def test_where_the_table_begins_and_ends(parse, content, names, rows):
    data = parse(content)
    assert (list(cells(data)), data.rows) == (names, rows)


def test_rows_left_out_can_be_kept(parse):
    content = "g,n\nA,1\nB,2\nTotal,3\n"
    (switch,) = parse(content).reading.alternatives
    assert parse(content, **{switch.option: switch.value}).rows == 3


@pytest.mark.parametrize(
    ("written", "options", "expected"),
    [
        (["01.2024", "02.2024", "11.2024"], {}, ["2024-01-01", "2024-02-01", "2024-11-01"]),
        (["2008-09", "2009-10", "2012-13"], {}, ["2008-09", "2009-10", "2012-13"]),
        (["Jan-24", "Feb-24"], {}, ["2024-01-01", "2024-02-01"]),
        (
            ["2024/01/15 3:04:05 PM GMT+1", "2024/01/15 3:04:05 PM EST"],
            {},
            ["2024-01-15 14:04:05", "2024-01-15 15:04:05"],
        ),
        (["2024-01-15 10:00:00.100"], {}, ["2024-01-15 10:00:00.100"]),
        (["2019", "2020"], {"kinds": {"v": "date"}}, ["2019-01-01", "2020-01-01"]),
        (["+4917612345678", "+4917612345679"], {}, ["+4917612345678", "+4917612345679"]),
        (["99501"] * 400 + ["02134"], {}, ["99501"] * 400 + ["02134"]),
        (["1,5", "-99,9"], {"missing_marks": ("-99,9",)}, ["1.5", ""]),
    ],
)
def test_a_columns_values(parse, written, options, expected):
    assert cells(parse("k;v\n" + "".join(f"a;{cell}\n" for cell in written), **options))["v"] == expected


@pytest.mark.parametrize("row", range(400, 406))
def test_a_long_row_is_found_wherever_a_piece_begins(parse, monkeypatch, row):
    monkeypatch.setattr(delimited_body, "LEAST_PIECE", 18)
    monkeypatch.setattr(delimited_body, "PIECE_PER_COLUMN", 1)
    with pytest.raises(Refusal, match=f"Row {row + 2} has more cells"):
        parse("a,b\n" + "1,2\n" * row + "3,4,5\n" + "1,2\n" * 9)
