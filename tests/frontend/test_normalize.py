import pytest

from iida_cache.frontend.text.masks import SILENT
from iida_cache.frontend.text.normalize import punctuate, respell


@pytest.mark.parametrize(
    ("text", "copy"),
    [
        ("PC 2台!", "ＰＣ ２台！"),
        ("ｶﾒﾗ｡", "カメラ。"),
        ("ﾊﾟﾝ", f"パ{SILENT}ン"),
        ("か\u3099き", f"が{SILENT}き"),
        ("あ\u3099", f"あ{SILENT}"),
        ("\u3099あ", f"{SILENT}あ"),
        ("あ\t\u3000\xa0\0\ud800い", "あ     い"),
        ("あ\r\n\u2028い", "あ\n\n\nい"),
        ("\ufeff葛\U000e0100\u200b城", f"{SILENT}葛{SILENT}{SILENT}城"),
        ("㈱𠮷田🎉", "㈱𠮷田🎉"),
        ("", ""),
    ],
)
def test_the_copy(text, copy):
    assert punctuate(respell(text)) == copy


@pytest.mark.parametrize("text", ["集め，調べた．", "集め,調べた."])
def test_comma_and_period_beside_japanese_are_punctuation(text):
    assert punctuate(respell(text)) == "集め、調べた。"


@pytest.mark.parametrize("text", ["3.5", "1,000", "example.com", "打率.300", "価格.com"])
def test_comma_and_period_inside_a_word_are_not(text):
    assert not {"、", "。"} & set(punctuate(respell(text)))


def test_no_character_changes_the_length():
    text = "".join(map(chr, range(0x110000)))
    assert len(punctuate(respell(text))) == len(text)
