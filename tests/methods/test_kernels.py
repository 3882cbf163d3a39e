import re
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, pdist
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import pairwise_kernels

from tests.helpers import blobs, generated, read, run, sample, table
from workbench.core.corpus import Corpus
from workbench.core.kernels import Kernel
from workbench.core.pieces import Pieces
from workbench.core.progress import Progress
from workbench.data.testing import Testing
from workbench.workspace.results import summarise

ALL = Testing("none")
WORD = r"[^\W_]+(?:'[^\W_]+)*"


def sentences(rows=slice(60)):
    return [text.replace("’", "'") for text in np.array(sample("novels").column("sentence").cells(slice(None)))[rows]]


def gram(texts, pieces):
    vectors = Corpus.of(texts, np.arange(len(texts)), pieces, Progress()).vectors
    return Kernel("linear").between(vectors, vectors)


@pytest.mark.parametrize("is_normalised", [False, True])
@pytest.mark.parametrize("name", ["linear", "polynomial", "rbf"])
def test_kernels_on_numbers_equal_scikit_learns(name, is_normalised):
    x, kernel = blobs(30, 4)[0] / 5, Kernel(name, is_normalised, 3, 0.4)
    expected = pairwise_kernels(x, metric=name, filter_params=True, degree=3, gamma=0.4 if name == "rbf" else 1)
    lengths = np.sqrt(expected.diagonal()) if is_normalised else np.ones(30)
    np.testing.assert_allclose(
        kernel.between(kernel.placed(x), kernel.placed(x)), expected / np.outer(lengths, lengths)
    )


@pytest.mark.parametrize(
    ("pieces", "options"),
    [
        (Pieces("words"), {"token_pattern": WORD}),
        (Pieces("ngrams", 2), {"token_pattern": WORD, "ngram_range": (2, 2)}),
        (Pieces("spectrum", 4), {"analyzer": "char", "ngram_range": (4, 4)}),
    ],
)
def test_string_kernels_are_dot_products_of_counts(pieces, options):
    counts = CountVectorizer(**options).fit_transform(sentences())
    assert np.array_equal(gram(sentences(), pieces), (counts @ counts.T).toarray())


def test_shared_words_sum_the_smaller_counts_and_the_first_sentences_give_5_and_7():
    bags = [Counter(re.findall(WORD, text.lower())) for text in sentences()]
    shared = gram(sentences(), Pieces("shared-words"))
    assert shared.tolist() == [[(a & b).total() for b in bags] for a in bags]
    assert (shared[0, 1], gram(sentences(), Pieces("words"))[0, 1]) == (5, 7)


def test_neighbours_medoids_and_linkages_run_on_one_minus_the_normalised_similarity():
    def counts(finished):
        rows = np.append(finished.problem.train.rows, finished.problem.test.rows)
        return CountVectorizer(token_pattern=WORD).fit_transform(sentences(rows)).toarray()

    knn, medoids = (run(method, sample("novels"), sample=80) for method in ("knn", "kmedoids"))
    train, test = np.split(counts(knn), [len(knn.problem.train)])
    np.testing.assert_allclose(knn.steps[1].neighbourhood().distances, np.sort(cdist(test[:1], train, "cosine")[0])[:5])
    apart, clusters = cdist(counts(medoids), counts(medoids), "cosine"), medoids.steps[-1].clusters()
    best = sum(apart[clusters == each][:, clusters == each].sum(axis=0).min() for each in set(clusters))
    assert medoids.steps[-1].objective == pytest.approx(best)
    merges = run("hierarchical", sample("novels"), {"linkage": "single"}, sample=80)
    np.testing.assert_allclose(merges.steps[-1].log.heights, linkage(pdist(counts(merges), "cosine"))[:, 2])


@pytest.mark.parametrize("columns", [2, 70])
def test_the_kernel_perceptron_makes_the_textbooks_mistakes(columns):
    x, y = blobs(600, columns, 2, spread=10 * columns**0.5)
    finished = run(
        "kernel-perceptron", table(x, y), {"kernel": "rbf", "gamma": 0.5 / columns, "passes": 4}, testing=ALL
    )
    matrix = pairwise_kernels(finished.problem.train.x, metric="rbf", gamma=0.5 / columns) + 1
    random, weights, mistakes = finished.recipe.random(), np.zeros(600), []
    for row in np.concatenate([random.permutation(600) for _ in range(4)]):
        if (2 * y[row] - 1) * (matrix[row] @ weights) <= 0:
            weights[row] += 2 * y[row] - 1
            mistakes.append(row)
    assert [step.mistaken for step in finished.steps if step.mistaken is not None] == mistakes


@pytest.mark.parametrize("name", ["penguins", "novels"])
def test_under_a_linear_kernel_it_predicts_as_the_perceptron_does(name):
    plain, dual = run("perceptron", sample(name)), run("kernel-perceptron", sample(name), {"kernel": "linear"})
    assert [step.mistaken for step in plain.steps] == [step.mistaken for step in dual.steps]
    assert np.array_equal(plain.steps[-1].test_predictions(), dual.steps[-1].test_predictions())


def test_the_perceptron_separates_what_can_be_separated():
    summary = summarise(run("perceptron", table(*blobs(300, 5, 4)), testing=ALL))
    assert (summary["model"]["converged"], summary["metrics"]["train_accuracy"]) == (True, 1)


@pytest.mark.parametrize("name", ["rings", "xor"])
def test_what_no_line_separates_keeps_the_best_weights_and_yields_to_rbf(name):
    plain = run("perceptron", generated(name))
    ends = [np.mean(step.train_predictions() == plain.problem.train.y) for step in plain.steps if step.line == 3]
    assert "has not converged" in plain.steps[-1].explain().sentence
    assert summarise(plain)["metrics"]["train_accuracy"] == max(ends) < 0.8
    assert summarise(run("kernel-perceptron", generated(name)))["metrics"]["accuracy"] > 0.93


def test_the_novels_are_told_apart_and_a_verdict_adds_up():
    finished = run("perceptron", sample("novels"), testing=Testing("folds"))
    assert 0.82 < summarise(finished)["metrics"]["accuracy"] < 0.89
    evidence = finished.steps[-1].evidence("The whale, the ship and Ahab")
    assert evidence.verdict.startswith("Moby Dick")
    score, bias = (float(each.replace("−", "-")) for each in re.findall(r"−?\d+", evidence.verdict))
    assert sum(part for _, _, part in evidence.pieces) + bias == score


def test_many_strings_need_no_kernel_matrix():
    data = generated("dna", rows=6000)
    tracemalloc.start()
    finished = run("kernel-perceptron", data, {"kernel": "polynomial", "passes": 1}, testing=ALL)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 6000**2 / 3
    assert finished.complete


def test_words_keep_their_marks_however_they_are_encoded():
    text = "किताब Re\u0301sume\u0301 résumé"
    assert Pieces("words").cut(text) == ["किताब", "résumé", "résumé"]
    assert [text[start:end] for _, start, end in Pieces("words").located(text)] == text.split()


@pytest.mark.parametrize(
    ("alphabets", "length"), [(("AC", "GT"), 20), (("我看电影", "今天下雨"), 12), (("abc ", "xyz "), 14)]
)
def test_strands_chinese_and_short_texts_in_a_file_are_compared_by_their_pieces(tmp_path, alphabets, length):
    random = np.random.default_rng(0)
    rows = [f"{''.join(random.choice(list(alphabets[at % 2]), length))},{'pq'[at % 2]}" for at in range(40)]
    (tmp_path / "texts.csv").write_text("\n".join(["text,class", *rows]), "utf-8")
    finished = run("knn", read(tmp_path / "texts.csv"), {"k": 1})
    assert finished.problem.corpus
    assert summarise(finished)["metrics"]["accuracy"] >= 0.8


def test_empty_texts_do_not_decide_the_pieces():
    assert Pieces.suiting([""] * 200 + ["two words"]) == Pieces("words")
