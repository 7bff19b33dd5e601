import json
from dataclasses import replace

import pytest

import iida_cache
from iida_cache import CorpusError, UsageError
from iida_cache.cache.sentences import LastSentences
from iida_cache.corpora.gold import Convention
from iida_cache.evaluation.report import calibration_error, evaluate
from tests.support import gold, stories

PLAIN = gold("花子が>買った 傘を 買った。{ガ:花子,ヲ:傘}")


@pytest.mark.parametrize("given", ["text", "predicates", "parses"])
def test_a_plain_sentence_scores_full_marks(model, given):
    report = evaluate(model, [PLAIN], given=given).to_dict()
    assert (report["documents"], report["dep"]["gold"], report["dep"]["f1"], report["dependency_f1"]) == (
        1,
        2,
        100,
        100,
    )


def test_case_conventions_are_never_mixed(default_model):
    with pytest.raises(CorpusError, match=r"model has the written .* corpus labels the active"):
        evaluate(default_model, [PLAIN, replace(PLAIN, convention=Convention.ACTIVE)])
    with pytest.raises(CorpusError, match=r"model has the active .* corpus labels the written"):
        evaluate(replace(default_model, convention="active"), [PLAIN])


def test_a_cache_can_be_given_the_gold_answers(model):
    assert evaluate(model, [gold(*next(stories()))], cache="dynamic:2,zar=gold").tally.score("zero").gold == 4


def test_a_policy_object_works_like_a_name(default_model):
    documents = [gold(*next(stories()))]
    named = evaluate(default_model, documents, cache="sentences:1")
    assert evaluate(default_model, documents, cache=LastSentences(1)) == named


def test_the_public_function_gives_what_the_command_prints(cli, tiny_corpus):
    found = iida_cache.evaluate(tiny_corpus, split="all", cache=LastSentences(1), intervals=True)
    words = "evaluate", tiny_corpus, "--split", "all", "--cache", "sentences:1", "--intervals"
    assert found == json.loads(cli(*words, "--json").out)
    low, high = found["zero"]["f1_interval"]
    assert low < found["zero"]["f1"] < high
    assert f"{low} to {high}" in cli(*words).out
    assert "f1_interval" not in iida_cache.evaluate(tiny_corpus, split="all")["zero"]


@pytest.mark.parametrize("settings", [{"split": "val"}, {"given": "words"}, {"min_score": 2}, {"cache": "lru:1"}])
def test_the_public_function_refuses_a_bad_setting(tiny_corpus, settings):
    with pytest.raises(UsageError):
        iida_cache.evaluate(tiny_corpus, **{"split": "all"} | settings)


def test_calibration_error():
    assert calibration_error([(0.75, True)] * 3 + [(0.75, False)]) == 0
    assert calibration_error([(1.0, False), (0.2, False)]) == pytest.approx(0.6)
    assert calibration_error([]) == 0
