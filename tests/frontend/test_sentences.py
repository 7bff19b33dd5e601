import pytest

from iida_cache.frontend.text.normalize import punctuate, respell
from iida_cache.frontend.text.sentences import MAX_SENTENCE, split_segments, split_sentences


def split(text):
    return [text[start:end] for start, end in split_sentences(punctuate(respell(text)), 0, len(text))]


@pytest.mark.parametrize(
    "marked",
    [
        "猫が来た。|犬も来た。",
        "猫が来た｡|犬も来た",
        "来た！|誰が？|猫だ!|本当?",
        "本当に来るの！？|信じられない……。",
        "試料を集め，調べた．|来月に公表する．",
        "気温は3.5度上がった。|v2.1.0を公開した。",
        "詳細は https://example.com/a?b=1&c=2 に載せた。",
        "本当？と聞いた。",
        "本当？|とても嬉しい。",
        "疲れた。と思った。",
        "疲れた。|ところが眠れない。",
    ],
)
def test_end_marks(marked):
    assert split(marked.replace("|", "")) == marked.split("|")


@pytest.mark.parametrize(
    "marked",
    [
        "部長は「もう遅い。明日にしよう。」と言った。|皆が帰った。",
        "妹は『走れ！子犬』を読んだ。",
        "彼は「母が『寝ろ。』と言う。困る。」とこぼした。",
        "「行こう。」|彼は言った。",
        "「おはよう。」|「おはよう。」",
        "猫（名前はない。三歳）が来た。",
        "猫(名前はない。三歳)が来た。",
        "彼は「疲れていた。|妻が来た。",
        "来た。」|次だ。",
        '彼は"もう遅い。帰ろう。"と言った。|"はい。"|妻は答えた。',
        "彼は〝もう遅い。帰ろう。〟と言った。",
        '15"の画面を売った。|24"の画面を買った。',
    ],
)
def test_quotes_and_brackets(marked):
    assert split(marked.replace("|", "")) == marked.split("|")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n \n", "\u2028"])
def test_a_line_break_always_ends_a_sentence(newline):
    assert split(f"「お知らせ{newline}会場が変わります」") == ["「お知らせ", "会場が変わります」"]


def test_outer_blanks_belong_to_no_sentence():
    assert split("　　社長が\t来た。  翌日 帰った。 ") == ["社長が\t来た。", "翌日 帰った。"]
    assert split(" \n　\u200b\r\n") == []


def test_a_bracket_that_closes_too_late_counts_for_nothing():
    assert len(split("「" + "猫が来た。" * 100 + "」")) == 100


@pytest.mark.parametrize(("unit", "end"), [("猫が来たので、", "、"), ("黒猫 三毛猫 ", "猫"), ("白黒三毛猫が", "が")])
def test_a_long_sentence_is_cut_at_the_best_boundary(unit, end):
    pieces = split(unit * 120)
    assert "".join(pieces).replace(" ", "") == (unit * 120).replace(" ", "")
    assert all(len(piece) <= MAX_SENTENCE and piece.endswith(end) for piece in pieces)


def test_a_sentence_without_any_boundary_is_cut_at_the_limit():
    assert [*map(len, split("猫" * (2 * MAX_SENTENCE + 1)))] == [MAX_SENTENCE, MAX_SENTENCE, 1]


@pytest.mark.parametrize("voiced", ["ｶﾞ", "カ\u3099"])
def test_a_cut_keeps_a_voicing_mark_with_its_letter(voiced):
    start = "猫" * (MAX_SENTENCE - 1) + voiced
    assert split(start + "猫猫") == [start, "猫猫"]


@pytest.mark.parametrize(
    ("text", "segments"),
    [
        ("猫が来た。", [["猫が来た。"]]),
        ("猫（三歳）が来た。", [["猫", "が来た。"], ["三歳"]]),
        ("猫(三歳)と犬(五歳)だ。", [["猫", "と犬", "だ。"], ["三歳"], ["五歳"]]),
        ("猫（三歳（推定））だ。", [["猫", "だ。"], ["三歳（推定）"]]),
        ("猫（三歳が来た。", [["猫（三歳が来た。"]]),
        ("（猫が来た）", [["猫が来た"]]),
        ("（）", [["（）"]]),
    ],
)
def test_parentheticals_become_segments(text, segments):
    found = split_segments(punctuate(respell(text)), 0, len(text))
    assert [[text[start:end] for start, end in pieces] for pieces in found] == segments
