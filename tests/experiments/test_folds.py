from dataclasses import replace

import numpy as np
import pytest
from harness import folds, trials
from harness.folds import FOLDS, Fold
from harness.given_zeros import GivenZeros

from iida_cache import Case, CorpusError
from iida_cache.corpora.corpus import open_corpus
from iida_cache.evaluation.bootstrap import f1_counts, paired_bootstrap
from iida_cache.extractors.bunsetsu import Knowledge
from iida_cache.extractors.lexicon import Lexicon
from iida_cache.extractors.preference import Preferences
from iida_cache.resolvers.fillers import AUTHOR, NONE
from iida_cache.training.features import FeatureFiles

KNOWLEDGE = Knowledge(Lexicon(FeatureFiles().read("lexicon")), Preferences.empty())
WRITERS = list("aabbccddee")


@pytest.fixture(scope="module")
def golds(stories):
    return sorted(open_corpus(stories).read(), key=lambda gold: gold.id)


def ids(parts):
    return {gold.id for aligned in parts for gold in aligned.golds}


def test_each_document_is_tested_once_and_a_writer_is_never_divided(golds):
    every = [Fold(golds, WRITERS, number, KNOWLEDGE) for number in range(FOLDS)]
    assert sorted(row for fold in every for row in fold.test_rows) == list(range(len(golds)))
    for fold in every:
        test, dev, train = ({WRITERS[int(n)] for n in ids(part)} for part in ([fold.test], [fold.dev], fold.train))
        assert sorted([*test, *dev, *train]) == list("abcde")


@pytest.mark.parametrize("kind", ["iida2009", "joint"])
def test_nothing_that_is_learned_sees_the_test_documents(golds, monkeypatch, kind):
    seen = {}

    def spy(module, name, documents):
        real = getattr(module, name)

        def recorded(*arguments):
            seen.setdefault(name, set()).update(documents(arguments))
            return real(*arguments)

        monkeypatch.setattr(module, name, recorded)

    for name in ("train_ranker", "train_inter_tournament", "train_iida2009", "train_joint"):
        spy(folds, name, lambda arguments: ids(arguments[0]))
    spy(folds, "train_frontend", lambda arguments: {gold.id for gold in arguments[0]})
    spy(trials, "tune_given", lambda arguments: ids([arguments[1].aligned]))

    fold = Fold(golds, WRITERS, 0, KNOWLEDGE, kind, parser="own")
    trials.resolution(fold, "entity:2")
    assert seen["tune_given"].isdisjoint(seen["train_ranker"] | seen[f"train_{kind}"])
    trials.identification(fold, "dynamic:2,zar=own")
    assert {"train_ranker", "train_frontend", "tune_given", f"train_{kind}"} <= seen.keys()
    assert all(documents and documents.isdisjoint(ids([fold.test])) for documents in seen.values())


def test_the_test_labels_reach_neither_the_thresholds_nor_a_cache(golds):
    """Whatever the way in: with other labels on the test documents, the caches keep just what they did."""
    fold = Fold(golds, WRITERS, 0, KNOWLEDGE)
    spoiled = [
        replace(gold, slots=[replace(slot, phrases=frozenset([0])) for slot in gold.slots])
        if row in fold.test_rows
        else gold
        for row, gold in enumerate(golds)
    ]
    other = Fold(spoiled, WRITERS, 0, KNOWLEDGE)
    assert trials.resolution(fold, "entity:1")["thresholds"] == trials.resolution(other, "entity:1")["thresholds"]
    for cache in ("entity:1", "dynamic:1,zar=own"):
        covered = [sum(trials.identification(each, cache)["documents"]["covered"]) for each in (fold, other)]
        assert covered == [4, 0]


def test_too_few_writers_are_refused(golds):
    with pytest.raises(CorpusError, match="has 2"):
        Fold(golds, list("ababababab"), 0, KNOWLEDGE)


def test_given_zeros_are_judged_by_row(golds):
    given = GivenZeros(Fold(golds, WRITERS, 0, KNOWLEDGE).test, [Case.NOM])
    filler = np.full(given.slots.shape, NONE)
    first, second, third, _ = np.flatnonzero(given.slots[:, 0])
    filler[[first, second, third], 0] = 1, 0, AUTHOR  # the person, the shop, and an exophor
    filler[0, 0] = 0  # not a zero, so not judged
    counts = {row: found.tolist() for row, found in given.judge(filler).items()}
    assert counts["inter"] == counts["anaphoric"] == [[1, 1, 1], [0, 0, 2]]
    assert counts["intra"] == [[0, 0, 0], [0, 0, 0]]
    assert counts["zero"] == [[1, 1, 1], [0, 1, 2]]


def test_the_bootstrap_is_paired():
    theirs = np.array([[right, 10] for right in range(10)])
    assert paired_bootstrap(theirs + np.array([1, 0]), theirs, list("abcdefghij")) == pytest.approx((0.1, 0.1, 0.1))


def test_the_bootstrap_resamples_writers_rather_than_documents():
    ours, theirs = np.array([[1, 1]] * 50 + [[0, 1]] * 50), np.array([[0, 1]] * 100)
    assert paired_bootstrap(ours, theirs, ["a"] * 50 + ["b"] * 50) == (0.5, 0, 1)
    assert paired_bootstrap(ours, theirs, [*map(str, range(100))]) == pytest.approx((0.5, 0.4, 0.6), abs=0.02)


def test_f1_counts():
    assert f1_counts(np.array([[3, 1, 3]])).tolist() == [[600, 10]]
