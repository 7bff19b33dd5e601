"""Text normalisation. The normalised copy has the same length as the original, so offsets are valid in both."""

import re
import unicodedata
from functools import cache

import numpy as np

from iida_cache.arrays import Array
from iida_cache.frontend.text.markup import HIDDEN, LABEL, NAME_END, OPENING
from iida_cache.frontend.text.masks import LAYOUT, NAME, PARTICLE, SILENT, lazy, mask, mask_addresses

_VOICED = lazy("(?s)[^\u3099\u309a]?[\u3099\u309a]|[うか-とは-ほウカ-トハ-ホ][゛゜]")
_HYPHEN_AS_VOWEL = lazy("−(?<=[ァ-ヴ\0]−)(?=[ぁ-ヴ、。])")
_JAPANESE = "ぁ-ヿ一-鿿々」』）"
# ，and ．are punctuation beside Japanese, but not in 3.5, 1,000 or example.com or a batting average of .300.
_COMMA = lazy("，(?:(?<![０-９]，)|(?![０-９]))")
_PERIOD = lazy(f"．(?<=[{_JAPANESE}]．)(?!．|[ａ-ｚ]{{2}}|[０-９]{{3}}(?![０-９年]))")
# After a Latin word or a number, the context decides: a full stop in 手法はBERT．精度は, but not in Mr.田中 or 1.材料.
_LATIN_PERIOD = lazy(f"．(?<=[Ａ-Ｚａ-ｚ０-９％］]．)(?!{PARTICLE})(?= ?[ぁ-ヿ一-鿿「]| [Ａ-Ｚ])")
_SENTENCE_END = lazy(f"(?:[％］]|[Ａ-Ｚａ-ｚ]{{2}}|[{_JAPANESE}＝][０-９][０-９．]*)$")
_ABBREVIATION = lazy("(?i)(?<![a-z])(?:mrs?|ms|dr|prof|st|mt|no|vol|ver|vs|inc|co|ltd|jr|fig|feat|ex|cf|pp)$")
# Straight quotes are the same on both sides. After a digit, ＂ means inches, and in a Latin word ＇ is an apostrophe.
_STRAIGHT_QUOTES = lazy(
    "[＂〝](?<![０-９]＂)([^＂〝〟\n]{1,300})[＂〟]|＇(?<![０-９Ａ-Ｚａ-ｚ]＇)([^＇\n]{1,40})＇(?![０-９Ａ-Ｚａ-ｚ])"
)
_ENCLOSED_NAME = lazy(f"{OPENING}[^{OPENING}{NAME_END}\n]++{NAME_END}")
_SPACED = "(?:[^\\s\0-\x7f][ \u3000](?:[!-~]{1,8}[ \u3000])?)"
_SPACED_OUT = re.compile(f"[ \u3000](?<=[^\0-\x7f].)(?:{_SPACED}{{3,}}+|{_SPACED}{{1,2}}(?=。))")
_KANA_OR_STOP = lazy("[、。ぁ-ヿ]")  # without one, the run is a list: 月 火 水 木 金
# Old books write っ as つ. The patterns leave out 立つため, 一つて, かつて, and verbs such as つたえる.
_LARGE_TSU = lazy(
    "つ(?<=[一-鿿あいかがこさただとなまもやらわ]つ)(?<![一二三四五六七八九幾且]つ)"
    "(?<!ひとつ|ふたつ|こたつ|[あこそど]いつ)(?<!あいさつ)"
    "(?:た(?![いうえくちなびべめわぶずれ]|っ[^け]|た[^め]|の[しみむ]|すけ)"
    "|(?<!かつ)(?<![いも]つ)て(?![んが])|(?<=[はてでをに][いも]つ)て|(?<=[なよたしら]かつ)て)"
)
_REPEAT_MARK = lazy("[ぁ-ん](?<!す)[ゝゞ]|..／[″＂]?＼")


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def normalize(copy: str) -> str:
    """Finish normalising the output of `respell`: replace URLs, normalise punctuation and mask non-words."""
    return mask(_modernize(punctuate(mask_addresses(copy))))


def hide_spacing(text: str) -> str:
    """Hide the blanks that OCR puts between all characters: 兄 は 窓 を. See `frontend.text.markup`."""
    return _SPACED_OUT.sub(_closed_up, text)


def _closed_up(run: re.Match[str]) -> str:
    return run[0].replace(" ", HIDDEN).replace("\u3000", HIDDEN) if _KANA_OR_STOP().search(run[0]) else run[0]


def respell(text: str) -> str:
    """Convert ASCII and half-width kana to full width, compose dakuten, and unify spaces and line breaks.

    The length is kept by padding: ｶﾞｽ becomes ガ, SILENT, ス.
    """
    if NAME_END in text:
        text = _ENCLOSED_NAME().sub(lambda name: (HIDDEN + NAME).ljust(len(name[0]), HIDDEN), text)
    codes = code_points(text)
    mapped = np.where(codes > 0xFFFF, codes, _table().take(codes, mode="clip"))
    mapped[(codes >= 0xE0000) & (codes < 0xE1000)] = ord(SILENT)  # tags and variation selectors
    copy = mapped.astype("<u4", copy=False).tobytes().decode("utf-32-le")
    if "\u3099" in copy or "\u309a" in copy or "゛" in copy or "゜" in copy:
        copy = _VOICED().sub(_compose, copy)
    return copy


def punctuate(text: str) -> str:
    """Decide from their context which hyphens are long vowels, and which ，and ．are 、 and 。."""
    if "＂" in text or "〝" in text or "＇" in text:
        text = _STRAIGHT_QUOTES().sub(lambda found: f"“{found[1] or found[2]}”", text)
    if "−" in text:
        text = _HYPHEN_AS_VOWEL().sub("ー", text)
    if "．" in text:
        text = _LATIN_PERIOD().sub(_latin_period, _PERIOD().sub("。", text))
    return _COMMA().sub("、", text) if "，" in text else text


def _modernize(text: str) -> str:
    """Give the usual spelling for 買つた, こゝろ and いろ／＼."""
    if "つた" in text or "つて" in text:
        text = _LARGE_TSU().sub(lambda found: "っ" + found[0][1], text)
    return _REPEAT_MARK().sub(_repeated, text) if "ゝ" in text or "ゞ" in text or "＼" in text else text


def _repeated(found: re.Match[str]) -> str:
    written = found[0][: 1 if len(found[0]) == 2 else 2]
    if not written.isalpha():
        return found[0]
    voiced = unicodedata.normalize("NFC", written[0] + "\u3099")[0] if set(found[0]) & set("ゞ″＂") else written[0]
    return (written + voiced + written[1:]).ljust(len(found[0]), SILENT)


def _latin_period(period: re.Match[str]) -> str:
    before = period.string[max(period.start() - 12, 0) : period.start()].rpartition("\n")[2]
    ends = _SENTENCE_END().search(before) and not _ABBREVIATION().search(unicodedata.normalize("NFKC", before))
    return "。" if ends else "．"


def _compose(match: re.Match[str]) -> str:
    composed = unicodedata.normalize("NFC", match[0].replace("゛", "\u3099").replace("゜", "\u309a"))
    if len(match[0]) == 1:
        return SILENT
    return (composed if len(composed) == 1 else match[0][0]) + SILENT


@cache
def _table() -> Array:
    table = np.arange(0x10000, dtype=np.uint32)
    table[0x21:0x7F] += 0xFEE0
    # Half-width kana, and the radicals and compatibility forms that PDFs have in place of kanji.
    plain = [*range(0xFF61, 0xFFA0), *range(0x2F00, 0x2FD6), *range(0xF900, 0xFA6E)]
    table[plain] = [ord(unicodedata.normalize("NFKC", chr(code))) for code in plain]
    # Each pair is one JIS character, which decodes to either code point depending on the file's encoding.
    for other, usual in zip("～－∥￠￡￢—", "〜−‖¢£¬―", strict=True):
        table[table == ord(other)] = ord(usual)
    table[[*range(0x21), *range(0x7F, 0xA1), 0x1680, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000]] = ord(" ")
    table[0xD800:0xE000] = ord(" ")  # lone surrogates, which MeCab cannot be given
    table[[0x0A, 0x0B, 0x0C, 0x0D, 0x85, 0x2028, 0x2029]] = ord("\n")
    table[[0xAD, *range(0x200B, 0x2010), *range(0x202A, 0x202F), 0x2060, *range(0xFE00, 0xFE10), 0xFEFF]] = ord(SILENT)
    table[[*map(ord, HIDDEN + OPENING + NAME_END)]] = ord(SILENT)
    table[ord(LABEL)] = ord(LAYOUT)
    return table
