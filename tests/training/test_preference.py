"""SELECT_PREF, from raw text in which each thing is the object of one verb."""

import pytest

from iida_cache.training.preference import count_preferences, observe
from tests.support import Parsed, knowledge

HABITS = """
    パンを食べた 水を飲んだ 本を読んだ 手紙を書いた 傘を買った 車を売った 窓を開けた 扉を閉めた
    皿を洗った 魚を焼いた 木を切った 石を投げた 家を建てた 絵を描いた 歌を歌った 山を見た
    音を聞いた 服を着た 靴を脱いだ 種を植えた 穴を掘った 箱を運んだ 鍵を探した 紙を折った
    米を炊いた 糸を結んだ 机を拭いた 壁を塗った 笛を吹いた 豆を煮た 塩を混ぜた 荷物を送った
    財布を拾った 時計を壊した 写真を飾った 太鼓を叩いた 電気を消した 野菜を育てた 切手を集めた 辞書を借りた
"""


def count(model, texts):
    return count_preferences(observe(texts, model.frontend, knowledge().lexicon))


@pytest.fixture(scope="module")
def preferences(default_model):
    people = ["先生", "学生", "母", "兄", "店長"] * 2
    return count(default_model, [f"{person}が{habit}。" for habit in HABITS.split() for person in people])


def select_pref(preferences, noun, verb):
    """For NOM, ACC and DAT, how far the value lies above that of a model which knows nothing."""
    known, blank = (
        Parsed(f"{noun}だ。", f"{verb}。{{ガ:著者}}", preferences=each).pair("select_pref", verb, noun)
        for each in (preferences, None)
    )
    return [one - other for one, other in zip(known, blank, strict=True)]


def test_a_seen_triple_has_a_pmi_in_its_own_case(preferences):
    assert [value > 0 for value in select_pref(preferences, "パン", "食べる")] == [False, True, False]
    assert [value > 0 for value in select_pref(preferences, "先生", "食べる")] == [True, False, False]


def test_a_noun_that_goes_with_every_verb_has_a_lower_pmi(preferences):
    assert select_pref(preferences, "先生", "食べる")[0] < select_pref(preferences, "パン", "食べる")[1]


def test_an_unseen_triple_has_none(preferences):
    assert max(select_pref(preferences, "パン", "読む")) <= 0


def test_an_unseen_verb_says_nothing(preferences):
    assert select_pref(preferences, "パン", "盗む") == [0, 0, 0]


@pytest.mark.parametrize("texts", [[], ["先生がパンを食べた。"], ["。"]])
def test_too_little_text_says_nothing(default_model, texts):
    assert select_pref(count(default_model, texts), "パン", "食べる") == [0, 0, 0]
