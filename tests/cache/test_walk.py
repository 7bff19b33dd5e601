"""Policies as a resolver runs them, a user's own included."""

import pytest

from iida_cache import Resolver, UsageError
from tests.support import result

TEXT = "花子は駅前で傘を買った。電車の中に忘れてしまった。駅員が見つけて、家に届けた。とても喜んだ。"


class Recorder:
    """Keeps everything, and notes what it is told."""

    def __init__(self):
        self.calls, self.kept, self.answers = [], [], []

    def start(self):
        return self

    def candidates(self, sentence):
        self.calls.append(("candidates", sentence.index))
        return iter(self.kept)

    def update(self, sentence, answers):
        self.calls.append(("update", sentence.index))
        self.kept += sentence.candidates
        self.answers += [(sentence.index, answer.noun_phrase) for answer in answers]


def test_a_users_policy_works_like_a_named_one(model):
    assert result(Resolver(model, Recorder())(TEXT)) == result(Resolver(model, "all")(TEXT))


def test_each_sentence_is_asked_about_and_then_taken_in(model):
    Resolver(model, policy := Recorder())(TEXT)
    assert policy.calls == [(call, index) for index in range(4) for call in ("candidates", "update")]


def test_a_policy_is_told_the_resolvers_own_antecedents(model):
    zeros = Resolver(model, policy := Recorder())(TEXT + "店長は試料を集め、成分を調べて、結果を公表した。").zeros
    assert policy.answers == [(zero.predicate.sentence, zero.text) for zero in zeros if zero.text] != []


def test_a_policy_that_needs_no_answers_gets_none(model):
    policy = Recorder()
    policy.needs_answers = False
    assert result(Resolver(model, policy)(TEXT)) == result(Resolver(model, "all")(TEXT))
    assert policy.answers == []


@pytest.mark.parametrize(
    "candidates",
    [
        pytest.param(lambda sentence: sentence.candidates, id="of this sentence"),
        pytest.param(
            lambda sentence: sentence.parse.documents()[0].sentences[0].bunsetsu * sentence.index, id="without a noun"
        ),
    ],
)
def test_what_cannot_be_an_antecedent_is_refused(default_model, candidates):
    policy = Recorder()
    policy.candidates = candidates
    with pytest.raises(UsageError, match=r"Recorder\.candidates must give"):
        Resolver(default_model, policy)(TEXT)


def test_candidates_of_another_document_are_refused(default_model):
    with pytest.raises(UsageError, match="the document's earlier sentences"):
        [*Resolver(default_model, Recorder()).pipe([TEXT, TEXT])]


@pytest.mark.parametrize(("policy", "advice"), [(Recorder, r"give Recorder\(\)"), (10, r"start\(\)")])
def test_what_is_no_policy(default_model, policy, advice):
    with pytest.raises(UsageError, match=advice):
        Resolver(default_model, policy)


def test_the_trace_is_kept_only_on_request(default_model):
    resolver = Resolver(default_model, "sentences:1")
    assert resolver(TEXT).trace is None
    _, analysis = resolver.pipe([TEXT, "猫が魚を食べた。犬が来た。寝た。"], trace=True)
    assert [[each.text for each in cached] for cached in analysis.trace] == [[], ["猫が", "魚を"], ["犬が"]]


@pytest.mark.parametrize(
    "cache", ["static:2", "dynamic:2", "dynamic:2,zar=own", "entity:2", "entity:2,zar=own,label=later"]
)
def test_antecedents_come_from_a_cache_of_the_given_size(model, cache):
    analysis = Resolver(model, cache, min_score=0)(TEXT, trace=True)
    assert [*map(len, analysis.trace)] == [0, 2, 2, 2]
    for zero in analysis.zeros:
        assert zero.type != "inter" or zero.text in [
            each.noun_phrase for each in analysis.trace[zero.predicate.sentence]
        ]
