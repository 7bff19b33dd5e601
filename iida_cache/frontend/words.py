"""Encodes each line of MeCab's output as a row of integers (`document.Words`), and defines the token flags."""

import re
import struct
import unicodedata
from functools import cache

import numpy as np

from iida_cache.arrays import Array
from iida_cache.document import Words
from iida_cache.frontend.text.masks import CLOSERS, OPENERS, PICTURES
from iida_cache.scoring.features import stable_hash

(
    NOUN,
    VERB,
    ADJECTIVE,
    AUXILIARY,
    PARTICLE,
    SYMBOL,
    PREFIX,
    CONNECTIVE,
    CONTENT,
    DEPENDENT,  # IPADIC's 非自立: こと, and the いる of ている
    SUFFIX,
    ADJECTIVAL,  # a noun that is the stem of a na-adjective
    PROPER,
    PRONOUN,
    NUMBER,
    COMMA,
    OPENER,
    CLOSER,
    PASSIVE,
    CAUSATIVE,
    LIGHT,  # a light verb such as する or できる, which makes a verb of the noun before it
    COPULA,
    TE,
) = (1 << bit for bit in range(23))
HIRAGANA, KATAKANA, KANJI = 1, 2, 3  # a word's `script` is 8 times that of its first character, plus that of its last
VERBAL_NOUN = stable_hash("名詞,サ変接続")  # the `pos2` of a noun that takes する
ADVERBIAL_NOUN = stable_hash("名詞,副詞可能")  # that of a noun such as 今朝, which can stand without a particle

_BY_POS = {
    "名詞": NOUN,
    "動詞": VERB,
    "形容詞": ADJECTIVE,
    "助動詞": AUXILIARY,
    "助詞": PARTICLE,
    "記号": SYMBOL,
    "接頭詞": PREFIX,
    "接続詞": CONNECTIVE,
}
_BY_SUBCLASS = {
    "非自立": DEPENDENT,
    "動詞非自立的": DEPENDENT,
    "接尾": SUFFIX,
    "形容動詞語幹": ADJECTIVAL,
    "固有名詞": PROPER,
    "代名詞": PRONOUN,
    "数": NUMBER,
    "読点": COMMA,
}
_BY_LEMMA = {
    (kind, lemma): flag
    for kind, lemmas, flag in [
        (VERB, "れる られる", PASSIVE),
        (VERB, "せる させる しめる", CAUSATIVE),
        (
            VERB,
            "する できる 出来る いたす 致す なさる くださる 下さる いただく 頂く いただける 頂ける 申し上げる になる",
            LIGHT,
        ),
        (AUXILIARY, "だ です", COPULA),
        (PARTICLE, "て で", TE),
        (SYMBOL, " ".join(OPENERS), OPENER),
        (SYMBOL, " ".join(CLOSERS), CLOSER),
    ]
    for lemma in lemmas.split()
}
_PICTURE = re.compile(f"[{PICTURES}]")
_ROW = struct.Struct(f"<{len(Words._fields)}I")
_MEMO_LIMIT = 100_000  # words; about 30 MB


class WordTable(dict[str, bytes]):
    """Memoises the packed row of each MeCab line, so that a word seen before costs one lookup."""

    def columns(self, entries: list[str]) -> Array:
        """Return the fields of `Words` for these entries, in shape (fields, entries)."""
        return np.frombuffer(b"".join(map(self.__getitem__, entries)), "<u4").reshape(-1, len(Words._fields)).T

    def __missing__(self, entry: str) -> bytes:
        if len(self) >= _MEMO_LIMIT:
            self.clear()
        surface, _, features = entry.partition("\t")
        *tags, lemma = features.split(",", 7)[:7]
        if lemma == "*":
            lemma = surface
        if tags[0] == "記号" and (surface[0].isalnum() or _PICTURE.match(surface)):  # rare kanji, lone letters, 🍣を
            tags[:2] = "名詞", "一般"
        flags, hashes = _tag_columns(*tags)
        flags |= _BY_LEMMA.get((flags & (VERB | AUXILIARY | PARTICLE | SYMBOL), lemma), 0)
        first, last = surface[0], surface[-1]
        script = _script(first) * 8 + _script(last)
        length = len(surface) - surface.count(" ")  # a user's word may hold blanks
        row = length, flags, stable_hash(surface), stable_hash(lemma), *hashes, script, ord(first), ord(last)
        packed = self[entry] = _ROW.pack(*row)
        return packed


@cache
def _tag_columns(*tags: str) -> tuple[int, tuple[int, ...]]:
    flags = _BY_POS.get(tags[0], 0) | _BY_SUBCLASS.get(tags[1], 0) | (ADJECTIVAL if tags[2] == "形容動詞語幹" else 0)
    bound = flags & (VERB | ADJECTIVE) and flags & (DEPENDENT | SUFFIX)
    if tags[2] == "助動詞語幹":  # そう and よう
        flags = AUXILIARY
    if not (bound or flags & (AUXILIARY | PARTICLE | SYMBOL)):
        flags |= CONTENT
    names = tags[0], ",".join(tags[:2]), ",".join(tags[:4]), tags[4], tags[5]
    return flags, tuple(map(stable_hash, names))


@cache
def _script(character: str) -> int:
    name = unicodedata.name(character, "")
    scripts = ("HIRAGANA", "KATAKANA", "CJK", "DIGIT", "LATIN")
    return next((number for number, script in enumerate(scripts, 1) if script in name), 0)
