"""Columns of labels, identifiers and sentences."""

import re
import unicodedata
from collections import defaultdict

import numpy as np

from workbench.core.arrays import Ints, Mask, spread_sample
from workbench.core.dataset import Column, Kind
from workbench.core.reading import Alternative
from workbench.core.wording import listing, quoted
from workbench.data.cells import TextCells
from workbench.data.findings import Findings
from workbench.data.numbers import ERROR_CELL, LABEL_GAPS

FEWEST_WORDS_IN_SENTENCES = 5
MOST_SURE_CATEGORIES = 15
_NAMES = re.compile(r"(?i)(?:name|e-?mail|\bid|_id)\W*$")
# A strand of DNA, or a sentence in a script without spaces. Identifiers hold digits or punctuation, or are shorter.
_UNSPACED = re.compile(r"[A-Za-z]{15,}|[^\x00-\x7f]{10,}")


def natural_order(label: str) -> str:
    """A key that sorts "2" before "10", whatever the letter case."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), label.casefold())


def tidied(label: str) -> str:
    return unicodedata.normalize("NFC", " ".join(label.split()))


def label_key(label: str) -> str:
    """Equal for labels that mean the same. Short ones keep their case: AA, Aa and aa are three genotypes."""
    return label.casefold() if len(label) > 2 else label


def read_labels(name: str, cells: TextCells, kind: Kind | None, findings: Findings) -> Column:
    is_gap = _gaps(name, cells, findings)
    given = np.flatnonzero(~is_gap)
    rows = cells.counts[given].sum()
    sample = [cells.texts[at] for at in spread_sample(given, 200)] or [""]
    words, unspaced = np.mean([(len(text.split()), bool(_UNSPACED.fullmatch(text))) for text in sample], axis=0)
    sentences = bool((words >= FEWEST_WORDS_IN_SENTENCES or unspaced > 0.5) and 2 * len(given) > rows)
    # Two people may share a name, and a row may be typed twice.
    share = 0.5 if _NAMES.search(name) else 0.9
    names_rows = len(given) == rows > 2 or len(given) > max(MOST_SURE_CATEGORIES, share * rows)
    if kind is Kind.CATEGORICAL or not (kind is Kind.TEXT or sentences or names_rows):
        return _categories(name, cells, given, findings)
    codes = np.where(is_gap, -1, np.cumsum(~is_gap) - 1).astype(np.int32)
    levels = [cells.texts[at] for at in given.tolist()] if is_gap.any() else cells.texts
    return Column(name, Kind.TEXT, codes[cells.codes], levels, identifier=not sentences)


def _gaps(name: str, cells: TextCells, findings: Findings) -> Mask:
    if findings.options.missing_marks is not None:  # they are blank already
        return cells.among(frozenset({""}))
    is_gap = cells.among(LABEL_GAPS) | cells.containing(("#", "err:"), ERROR_CELL.fullmatch)
    if marks := [cells.texts[at] for at in np.flatnonzero(is_gap) if cells.texts[at]]:
        findings.decide(missing_marks=tuple(dict.fromkeys([*(findings.decided.missing_marks or ()), *marks])))
        named = listing([quoted(mark) for mark in marks])
        keep = Alternative(f"Keep {quoted(marks[0])} as a label", "missing_marks", ())
        findings.note(f"In {quoted(name)}, {named} {'is' if len(marks) == 1 else 'are'} taken as missing.", keep)
    return is_gap


def _categories(name: str, cells: TextCells, given: Ints, findings: Findings) -> Column:
    """Of several spellings of one label, the most common is kept."""
    key = str if findings.options.letter_case == "keep" else label_key
    spellings = defaultdict(list)
    for at in given[np.argsort(-cells.counts[given], kind="stable")].tolist():
        cells.progress.check()
        label = tidied(cells.texts[at])
        spellings[key(label)].append((label, at))
    groups = sorted(spellings.values(), key=lambda group: (natural_order(group[0][0]), group[0][0]))
    codes = np.full(len(cells.texts), -1, np.int32)
    codes[[at for group in groups for _, at in group]] = [code for code, group in enumerate(groups) for _ in group]
    variants = [list(dict.fromkeys(label for label, _ in group)) for group in groups if len(group) > 1]
    if merged := [" = ".join(map(quoted, labels)) for labels in variants if len(labels) > 1]:
        findings.decide(letter_case="merge")
        apart = Alternative("Tell letter case apart", "letter_case", "keep")
        findings.note(f"In {quoted(name)}, letter case is ignored: {listing(merged, 4)}.", apart)
    return Column(name, Kind.CATEGORICAL, codes[cells.codes], [group[0][0] for group in groups])
