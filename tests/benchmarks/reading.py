"""Opening files, beside pandas. Ours also decides each column's kind and looks for rows that are not data."""

import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.timing import row, timed, timed_peer
from tests.helpers import read, sample

RUNS = 9  # these times are short, and swing with the cost of fresh memory


def numbers(rows):
    return pd.DataFrame(np.random.default_rng(7).normal(size=(rows, 10)).round(4) * 100).round(2).add_prefix("x")


def labelled(rows):
    return numbers(rows).assign(x9=np.random.default_rng(7).choice(["red", "green", "blue"], rows))


def mixed(rows):
    random, table = np.random.default_rng(7), numbers(rows).iloc[:, :6]
    table["x0"] = table["x0"].mask(random.random(rows) < 0.02)
    table["count"] = random.integers(1000, size=rows)
    table["colour"] = random.choice(["red", "green", "blue"], rows)
    table["day"] = np.datetime64("2020-01-01") + random.integers(2000, size=rows)
    table["order"] = [f"A{number:07}" for number in random.permutation(rows)]
    return table


def digits(_):
    data = sample("mnist")
    table = pd.DataFrame(data.images.reshape(data.rows, -1)).add_prefix("pixel")
    return pd.concat([pd.Series(data.column("label").values, name="label"), table], axis=1)


@contextmanager
def csv_file(make, rows=1_000_000, **form):
    with tempfile.TemporaryDirectory() as folder:
        make(rows).to_csv(Path(folder, "data.csv"), index=False, **form)
        yield Path(folder, "data.csv")


def open_csv(make, target, rows=1_000_000, **form):
    with csv_file(make, rows, **form) as path:
        (ours, data), (theirs, table) = (
            timed(partial(read, path), most=RUNS),
            timed_peer(partial(pd.read_csv, path, **form), RUNS),
        )
    for name in table.select_dtypes("number").columns[-10:]:
        np.testing.assert_array_equal(data.column(name).values, table[name])
    return row(ours, "pandas.read_csv", theirs, target)


CASES = {
    "read CSV, 1M × 10 numbers": partial(open_csv, numbers, 0.6),
    "read CSV, 1M × 10, one of labels": partial(open_csv, labelled, 0.6),
    "read CSV, 1M × 10, decimal commas": partial(open_csv, numbers, 0.6, sep=";", decimal=","),
    "read CSV, 1M × 10 with gaps, labels, dates and ids": partial(open_csv, mixed, 0.6),
    "read CSV, MNIST, 70k × 785": partial(open_csv, digits, None),
    "read CSV, 1,000 × 10 with gaps, labels, dates and ids": partial(open_csv, mixed, None, 1000),
}
