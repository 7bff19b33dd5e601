"""Labels, names, spellings and quotations, and the ordinary text that only looks like them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iida_cache.frontend.source import Source
from iida_cache.frontend.tokenization import tokenize
from tests.test_properties import seeded

LABELS = {
    "田中: ": "田中",
    "Taro Tanaka：": "Taro Tanaka",
    "太郎　": "太郎",
    "【母】": "母",
    "（田中）": "田中",
    "話者1：": "話者1",
    "○丙川大臣　": "丙川大臣",
    "○委員長（山田 太郎君）　": "委員長（山田 太郎君）",
    "◆３番（佐藤花子議員）　": "３番（佐藤花子議員）",
    "10:01\tたろう🐶\t": "たろう🐶",
    "10:01 佐藤 ": "佐藤",
    "[2024/04/01 10:01] 田中 太郎: ": "田中 太郎",
    "10:01:05 From 佐藤 to Everyone : ": "佐藤",
    "10:01:09 開始 山田 に 全員:\n\t": "山田",
    "田中 太郎  10:01\n": "田中 太郎",
    "佐藤 花子 [10:02 AM]\r\n": "佐藤 花子",
    "[田中 太郎] 10:01:02\n": "田中 太郎",
    **dict.fromkeys(["[00:01:02] ", "第三条　", "第3条（定義）", "２　", "一　", "イ　", "Q1. ", "Q ", "問1　"]),
}
NAMES = ["C++", "C++17", "C#", "{item}", "{{ user_name }}", "${x}", "%s", "%(n)d", "<NAME>", "△△"]


def words(text):
    tokens = tokenize([Source(text)])
    return [*map(tokens.surface, range(len(tokens)))]


def speakers(text):
    return [turn.speaker for turn in tokenize([Source(text)]).turns[0]]


@pytest.mark.parametrize(("label", "speaker"), LABELS.items())
def test_a_label_holds_no_word(label, speaker):
    assert words(label + "法案を出した。") == words("法案を出した。")
    assert speakers(label + "法案を出した。") == [speaker] * bool(speaker)


def test_a_line_of_a_play_is_no_quotation():
    text = "太郎「傘を買った。」 \r\n花子（小声で）「見せて」"
    assert (words(text), speakers(text)) == (words("傘を買った。\n見せて"), ["太郎", "花子"])
    assert len(tokenize([Source(text)]).sentence_span) == 2


def test_only_a_speech_in_minutes_goes_on_after_a_blank_line():
    for label, said in (("○議長　", "開く。\n\n休む。"), ("田中: ", "開く。")):
        ((_, span),) = tokenize([Source(text := label + "開く。\n\n休む。")]).turns[0]
        assert text[slice(*span)] == said


@pytest.mark.parametrize(
    "text",
    """件名：会議の件です。|注意：火を使わない。|ただし：例外がある。|担当者：山田さん|手順1：傘を買う。|図1：猫の写真です。
    |2024年：入社した。|山田様　お世話になります。|山田　花子さんが来た。|○お知らせ　明日は休みです。|【大人】千円です。
    |夏目漱石「こころ」|映画「君の名は。」|10:00 に集合した。|3:2 で勝った。|開場 10:00|第三条に定める者は払う。
    |第3条（定義）において述べた。|A. Smithが来た。|小説《こころ》を読んだ。|月 火 水 木 金 に行く。""".split("|"),
)
def test_ordinary_text_has_nothing_hidden(text):
    tokens = tokenize([Source(text.strip())])
    assert (tokens.markups, [*tokens.turns[0]]) == ([None], [])


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_one_word(resolve, name):
    (predicate,) = resolve(f"姉は{name}を学んだ。").predicates
    assert name in [each.text for each in predicate.arguments]
    assert len(words(f"{name}を学んだ。")) == 5


@pytest.mark.parametrize(
    ("text", "usual"),
    [
        ("兄 は 窓 を 開 け た 。\n閉 め た 。", "兄は窓を開けた。閉めた。"),
        ("私 は PC を 買 っ た 。", "私はPCを買った。"),
        ("傘を買つた。行つて、思つたが、なかつた。", "傘を買った。行って、思ったが、なかった。"),
        ("こゝろがいろ／＼ある。", "こころがいろいろある。"),
        ("｜山田《やまだ》は小説《しょうせつ》を読［＃「読」に傍点］《よ》んだ。", "山田は小説を読んだ。"),
        ('姉は"本"を買った。', "姉は“本”を買った。"),
    ],
)
def test_other_spellings_read_as_the_usual_one(text, usual):
    assert words(text) == words(usual)


@pytest.mark.parametrize(
    "text",
    ["勝つためだ", "時が経つたびに", "かつて来た", "ひとつたのむ", "あいつたぶん来る", "いつたずねる", "三つたりない"],
)
def test_a_large_tsu_that_is_right_stays(text):
    assert "".join(words(text)) == text


@pytest.mark.parametrize(
    ("text", "inside"),
    [
        ("母がいた。\n「終わった。\nもう寝る」\n弟が来た。", [False, False, True, False]),
        ("「終わった。もう寝る。」", [False, True]),
        ("「終わった。\n「もう寝る」\n弟が来た。", [False, False, False]),
        ("田中: 「終わった。\n佐藤: もう寝る。", [False, False]),
    ],
)
def test_sentences_that_start_inside_a_quotation(text, inside):
    assert (tokenize([Source(text)]).sentence_quotation >= 0).tolist() == inside


def test_a_quotation_ends_with_its_document():
    assert tokenize([Source("「終わった。"), Source("寝る。")]).sentence_quotation.tolist() == [-1, -1]


clauses = st.sampled_from(["駅で捨てた。", "すぐに売った。", "もう寝るね。", "明日も買います。"])


@seeded(100)
@given(st.sampled_from([*LABELS]), st.sampled_from([*NAMES, "ただいまの話", "読《よ》み物"]), clauses)
def test_nothing_is_inserted_into_a_label_or_a_word(resolve, label, name, clause):
    restored = resolve(f"兄は鍵を作った。\n{label}{name}を使った。{clause}").restored(min_score=0)
    assert f"\n{label}" in restored and name.removesuffix("の話") in restored


@seeded(60)
@given(st.lists(clauses, min_size=1, max_size=3), st.sampled_from(["", "\n"]), st.sampled_from(["", "\n", "弟が"]))
def test_nothing_from_outside_is_inserted_into_a_quotation(resolve, said, between, before):
    restored = resolve(f"母は鍵を作った。{before}「{between.join(said)}」と言った。").restored(min_score=0)
    assert not {*"母鍵弟"} & {*restored[restored.index("「") : restored.index("」")]}
