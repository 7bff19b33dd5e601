"""What holds for any text and any model."""

import json

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from iida_cache import Resolver
from iida_cache.cache import walk
from iida_cache.frontend import parser, tagger
from iida_cache.resolvers.model import KINDS
from tests.support import assert_well_formed, described, result

PIECES = """花子は 山田さんが 私は 犬も 傘を 電車に 駅の 本について 彼と 買った 忘れてしまった 走って
    食べさせられた 提出する 静かだ 学生です 赤い 行くのが ください という しかし、 そして お 3.5 ﾊﾟﾝ ﾞ
    。 。 。 、 ！ ? . … 「 」 （ ） ( ) " 『 』 EOS 𠮷 🎉"""
INVISIBLE = ["\0", "\ud800", "\udfff", "\u3099", "\u200b", "\ufe0f", "\U000e0100", " ", "\t", "\n", "\r\n"]

pieces = st.sampled_from(PIECES.split())
unicode = st.text(st.characters(exclude_categories=()), max_size=40)
japanese = st.lists(pieces, min_size=8, max_size=40).map("".join)
mixed = st.lists(pieces | st.sampled_from(INVISIBLE) | st.characters(), max_size=40).map("".join)
texts = japanese | mixed | unicode
caches = st.sampled_from([None, "all", "centering", "sentences:1", "static:2", "dynamic:2", "entity:2,zar=own"])

STORY = (
    "花子は駅前で傘を買った。しかし、電車の中に忘れてしまった。駅員（山田さん）が見つけて、家に届けてくれた。"
    "母は「よかったね。」と言った。私も安心しました。"
)


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )


@seeded(200)
@given(texts)
@example("猫" * 299 + "ｶﾞ来た")
@example("（" * 400 + "猫が来た" + "）" * 400)
@example("\ud800が\0来た")
def test_offsets_are_true_and_nothing_raises(resolver, text):
    analysis = resolver(text)
    assert_well_formed(analysis, text)
    assert json.loads(json.dumps(analysis.to_dict(), allow_nan=False))["sentences"] == [*map(list, analysis.sentences)]


@seeded(40)
@given(st.lists(texts, max_size=4))
def test_the_same_holds_for_a_list_of_sentences(resolver, sentences):
    assert_well_formed(resolver(sentences), "".join(sentences))


@seeded(40)
@given(japanese, st.lists(st.tuples(st.integers(0, 7), st.integers(1, 9)), max_size=4))
def test_the_same_holds_for_any_given_predicates(resolver, text, places):
    spans = [(start, min(start + length, len(text))) for start, length in places]
    analysis = resolver(text, predicates=spans)
    assert_well_formed(analysis, text)
    assert len(analysis.predicates) <= len(spans)


@seeded(40)
@given(st.lists(texts, min_size=2, max_size=5), caches)
def test_results_do_not_depend_on_the_batch(model, batch, cache):
    resolver = Resolver(model, cache, min_score=0)
    assert [*map(result, resolver.pipe(batch))] == [result(resolver(text)) for text in batch]


@seeded(40)
@given(texts, texts, caches)
def test_later_sentences_do_not_change_earlier_results(model, earlier, later, cache):
    if model.kind not in KINDS:
        pytest.skip("a neural model reads ahead within its window")
    resolver = Resolver(model, cache, min_score=0)
    short, long = resolver(earlier), resolver(f"{earlier}\n{later}")
    assert long.sentences[: len(short.sentences)] == short.sentences
    assert [each for each in long.predicates if each.sentence < len(short.sentences)] == short.predicates


def test_a_long_document_is_scored_in_several_groups(model, resolver):
    text = STORY * 150
    assert len([*walk.Walk(model.policy(), described(model, text))]) > 1
    analysis, opening = resolver(text), resolver(STORY * 9)
    assert_well_formed(analysis, text)
    assert len(analysis.sentences) == 5 * 150
    settled = len(opening.predicates) if model.kind in KINDS else len(resolver(STORY).predicates)  # a window
    assert analysis.predicates[:settled] == opening.predicates[:settled]


@pytest.mark.parametrize("size", [1, 7, 50])
def test_results_do_not_depend_on_the_rows_scored_at_once(resolver, monkeypatch, size):
    expected = result(resolver(STORY * 3))
    for module in (walk, parser, tagger):
        monkeypatch.setattr(module, "ROWS_AT_ONCE", size)
    assert result(resolver(STORY * 3)) == expected
