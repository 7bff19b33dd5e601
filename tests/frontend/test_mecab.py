from concurrent.futures import ThreadPoolExecutor

import pytest

from iida_cache.frontend.source import Source
from iida_cache.frontend.text.masks import EMOTE, NAME, SILENT
from iida_cache.frontend.text.normalize import normalize, respell
from iida_cache.frontend.tokenization import tokenize


def words(*texts):
    tokens = tokenize([*map(Source, texts)])
    return [texts[row][start:end] for row, start, end in zip(tokens.document, tokens.start, tokens.end, strict=True)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("猫が来た。", "猫 が 来 た 。"),
        ("　猫が\t\0 来た", "猫 が 来 た"),
        ("ﾊﾟﾝとｻﾗﾀﾞ", "ﾊﾟﾝ と ｻﾗﾀﾞ"),
        ("パンか\u3099ある", "パン か\u3099 ある"),
        ("𩸽猫\ud800犬", "𩸽 猫 犬"),
        ("猫（三歳）が来た", "猫 が 来 た 三 歳"),
        ("本について話す", "本 に つい て 話す"),
        ("", ""),
    ],
)
def test_words_point_into_the_untouched_text(text, expected):
    assert words(text) == expected.split()


def test_offsets_start_again_in_each_document():
    assert words("猫が", "", " 犬も") == ["猫", "が", "犬", "も"]


def test_every_character_of_the_basic_plane_keeps_later_offsets_true():
    # Braces would make a name, which is one token, and the front end keeps some noncharacters for its own codes.
    text = "".join(f"猫{chr(code)}" for code in range(0x10000) if chr(code) not in "{｛" + NAME)
    tokens, copy = tokenize([Source(text)]), normalize(respell(text)).replace(EMOTE, "。")
    covered = [copy[start:end].replace(SILENT, "") for start, end in zip(tokens.start, tokens.end, strict=True)]
    assert covered == [*map(tokens.surface, range(len(tokens)))]


def test_half_and_full_width_give_the_same_words():
    half, full = (tokenize([Source(text)]) for text in ("ﾊﾟｿｺﾝとDVDを3台買った｡", "パソコンとＤＶＤを３台買った。"))
    assert half.entries == full.entries


def test_lemmas():
    tokens = tokenize([Source("ズンドコベロンチョを買った")])
    assert [*map(tokens.lemma, range(len(tokens)))] == ["ズンドコベロンチョ", "を", "買う", "た"]


def test_threads_agree():
    texts = [f"猫が{number}匹来た。" * 20 for number in range(40)]
    with ThreadPoolExecutor(2) as pool:
        assert [*pool.map(words, texts)] == [*map(words, texts)]
