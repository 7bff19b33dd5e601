"""Reads the NAIST Text Corpus 1.5 in its ipa and knp layouts, and copies that were reparsed with CaboCha.

NTC annotates single words, but we score base phrases. So this module splits each bunsetsu into base phrases,
approximately as the Kyoto corpora do.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from iida_cache.corpora.annotation import AnnotatedChunk, AnnotatedPhrase, AnnotatedSentence, Link, assemble
from iida_cache.corpora.gold import Convention, Gold
from iida_cache.corpora.lines import Line, malformed, read_blocks, require_text

ARTICLE = re.compile(r"95\d\d(?:\d\d|ED)-\d+-\d+")

_SPLITS = {
    "train": [*(f"9501{day:02}" for day in range(1, 12)), *(f"95{month:02}ED" for month in range(1, 9))],
    "dev": ["950112", "950113", "9509ED"],
    "test": ["950114", "950115", "950116", "950117", "9510ED", "9511ED", "9512ED"],
}
_CHUNK = re.compile(r"\* (\d+) (-?\d+)[DPIAO](?: .*)?")
_MARK = re.compile(r'(\w+)="([^"]*)"')  # match whole pairs: a value may contain a slash, and ant_id ends in id
_CASES = {"ga": "ガ", "o": "ヲ", "ni": "ニ"}
_PREDICATE = ("type", "pred")
_EXOPHORS = {"exo1": "著者", "exo2": "読者", "exog": "不特定:人"}
# Tags of IPADIC and of JUMAN.
_LEADING = {"接頭詞", "接頭辞", "括弧開", "括弧始"}
_FUNCTION = {"助詞", "助動詞", "判定詞", "記号", "特殊", "接尾", "接尾辞", "助動詞語幹"}
_STEMS = {"名詞", "副詞", "未定義語", "未知語", "名詞性名詞接尾辞", "名詞性述語接尾辞"}

_Address = tuple[str, int]  # a sentence, and a base phrase in it


@dataclass(frozen=True, slots=True)
class _Word:
    surface: str
    tags: frozenset[str]  # the part of speech and its subclasses
    marks: list[tuple[str, str]]

    @property
    def is_content(self) -> bool:
        auxiliary = "非自立" in self.tags and "名詞" not in self.tags  # the いる of ている, but not こと
        return not (auxiliary or self.tags & _LEADING or self.tags & _FUNCTION)

    @property
    def is_predicate(self) -> bool:
        return _PREDICATE in self.marks

    @property
    def is_argument(self) -> bool:
        return any(key == "id" for key, _ in self.marks)


def standard_split(name: str) -> str | None:
    """The split of an article, by the start of its file name."""
    return next((split for split, prefixes in _SPLITS.items() if name[:6] in prefixes), None)


def read_ntc(path: Path) -> Gold:
    """One file is one article."""
    sentences: list[AnnotatedSentence] = []
    marked: dict[_Address, tuple[AnnotatedPhrase, list[_Word]]] = {}
    for block in read_blocks(path):
        sentence, count = AnnotatedSentence(str(len(sentences)), []), 0  # numbered, as some copies have no S-ID
        for head, words in _chunks(path, block):
            sentence.chunks.append(AnnotatedChunk(head, []))
            for group in _base_phrases(words):
                phrase = AnnotatedPhrase([word.surface for word in group], any(word.is_predicate for word in group))
                sentence.chunks[-1].phrases.append(phrase)
                marked[sentence.id, count] = phrase, group
                count += 1
        if count:
            sentences.append(sentence)
    _link(marked)
    return require_text(path, assemble(path.stem, sentences, Convention.ACTIVE))


def _chunks(path: Path, block: list[Line]) -> list[tuple[int, list[_Word]]]:
    chunks: list[tuple[int, list[_Word]]] = []
    for line, following in pairwise([*block, (0, "")]):
        if found := _CHUNK.fullmatch(line[1]):
            if int(found[1]) != len(chunks):
                raise malformed(path, line, f"bunsetsu {len(chunks)} is due here, so a line or an EOS is missing")
            if not following[1] or _CHUNK.fullmatch(following[1]):
                raise malformed(path, line, "this bunsetsu has no words")
            chunks.append((int(found[2]), []))
        elif chunks:
            chunks[-1][1].append(_word(path, line))
        elif not line[1].startswith("#"):
            raise malformed(path, line, "NTC format has # S-ID or a bunsetsu such as `* 0 1D` here")
    return chunks


def _word(path: Path, line: Line) -> _Word:
    columns = line[1].split("\t")
    if len(columns) == 8:  # ipa
        tags, annotation = columns[3].split("-"), columns[7]
    elif 2 <= len(columns) <= 4 and "," in columns[1]:  # reparsed; the NE column has no key="value" pairs
        tags, annotation = columns[1].split(",")[:3], " ".join(columns[2:])
    elif len(columns) == 1 and len(columns := line[1].split(" ")) == 8:  # knp
        tags, annotation = columns[3:5], columns[7]
    else:
        raise malformed(path, line, "a word of NTC has 8 columns, or CaboCha's 2 to 4")
    if not columns[0] or tags[0].isascii():
        raise malformed(path, line, "this word has no surface or no part of speech")
    if {"=", '"'} & set(_MARK.sub("", annotation)):
        raise malformed(path, line, f'the annotation {annotation[:40]} is not made of key="value" pairs')
    # && joins two annotations of one word. If one is a predicate's, the other's cases are those of an event noun.
    parts = [_MARK.findall(part) for part in annotation.split("&&")]
    cased = [part for part in parts if _PREDICATE in part] or parts
    marks = [mark for part in parts for mark in part if part in cased or mark[0] not in _CASES]
    return _Word(columns[0], frozenset(tags), marks)


def _base_phrases(words: list[_Word]) -> list[list[_Word]]:
    phrases = [[words[0]]]
    for word in words[1:]:
        if _starts_phrase(word, phrases[-1]):
            phrases.append([])
        phrases[-1].append(word)
    return phrases


def _starts_phrase(word: _Word, phrase: list[_Word]) -> bool:
    if "動詞" in word.tags and phrase[-1].tags & _STEMS:
        return False  # NTC marks the する of 提出する, and our front end marks 提出
    if word.is_predicate and any(each.is_predicate for each in phrase):
        return True  # each of two predicates keeps its own arguments: 読んで + もらう
    if word.is_argument and any(each.is_argument for each in phrase):
        return True  # and two entities stay apart: 大阪 + 人
    opens = word.is_content or bool(word.tags & _LEADING)
    return opens and not phrase[-1].tags & _LEADING and any(each.is_content for each in phrase)


def _link(marked: dict[_Address, tuple[AnnotatedPhrase, list[_Word]]]) -> None:
    """Add each phrase's links. Words corefer if they share an `id` or an `eq`."""
    holders: dict[tuple[str, str], list[_Address]] = defaultdict(list)
    for address, (phrase, words) in marked.items():
        for key, value in (mark for word in words for mark in word.marks if mark[0] in ("id", "eq")):
            phrase.links += [Link("=", value, *earlier) for earlier in holders[key, value][-1:]]
            holders[key, value].append(address)
    for phrase, words in marked.values():
        # If a phrase has both a predicate and an event noun, use only the predicate's arguments.
        for key, value in (mark for word in words if word.is_predicate == phrase.verbal for mark in word.marks):
            if key in _CASES and value in _EXOPHORS:
                phrase.links.append(Link(_CASES[key], _EXOPHORS[value]))
            elif key in _CASES:
                # An id that no word has becomes a dangling link, which makes the slot optional rather than empty.
                phrase.links.append(Link(_CASES[key], value, *(holders["id", value] or [("0", -1)])[0]))
