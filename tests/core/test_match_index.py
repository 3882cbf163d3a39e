import numpy as np
import pytest

from tests.helpers import sample
from workbench.core.match_index import MatchIndex
from workbench.core.progress import Progress


def brute_force(rows, queries, similarity):
    rows, queries = rows.astype(float), queries.astype(float)
    if similarity == "euclidean":
        return np.array([np.linalg.norm(rows - query, axis=1) for query in queries])
    dots = np.array([(rows * query).sum(axis=1) for query in queries])
    if similarity == "dot":
        return dots
    lengths = np.outer(np.linalg.norm(queries, axis=1), np.linalg.norm(rows, axis=1))
    return np.divide(dots, lengths, out=np.zeros_like(dots), where=lengths > 0)


def image_rows(kind):
    random = np.random.default_rng(3)
    digits = sample("mnist").images[:1340].reshape(-1, 784)
    blanks = digits.copy()
    blanks[::7] = 0
    return {
        "digits": digits,
        "noise": random.integers(256, size=(1340, 200), dtype=np.uint8),
        "duplicates": digits[random.integers(30, size=1340)],
        "shifted": np.concatenate([np.roll(digits[:40], 6), digits[40:]]),
        "blanks": blanks,
        "offset": digits + 1e6,
        "few pixels": random.integers(3, size=(1340, 4)),
        "few rows": digits[:43],
    }[kind]


@pytest.mark.parametrize("similarity", ["cosine", "dot", "euclidean"])
@pytest.mark.parametrize(
    "kind", ["digits", "noise", "duplicates", "shifted", "blanks", "offset", "few pixels", "few rows"]
)
def test_best_matches_equal_brute_force(similarity, kind):
    queries, rows = np.split(image_rows(kind), [40])
    index, scores = MatchIndex(rows, similarity, Progress()), brute_force(rows, queries, similarity)
    order = np.argsort(scores if similarity == "euclidean" else -scores, axis=1, kind="stable")[:, :4]
    found, found_scores = index.search(queries, 4, Progress())
    np.testing.assert_allclose(found_scores, np.take_along_axis(scores, order, 1), rtol=1e-13)
    np.testing.assert_allclose(np.take_along_axis(scores, found, 1), found_scores, rtol=1e-13)
    if similarity != "cosine" or kind not in ("few pixels", "offset"):  # there, rounding decides between ties
        assert np.array_equal(found, order)
    best = np.concatenate([block for _, block, _ in index.best_of_each(queries, 4, Progress())])
    assert np.array_equal(best, found)
