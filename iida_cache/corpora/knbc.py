"""Reads the KNB Corpus as published: one folder per document and one file per sentence, in the KNP format of 2009.

In that format, `*` starts a bunsetsu and its first base phrase, `+` starts a further base phrase, and dependency heads
are indices of base phrases.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from iida_cache.corpora.annotation import AnnotatedChunk, AnnotatedPhrase, AnnotatedSentence, Link, assemble
from iida_cache.corpora.gold import Gold
from iida_cache.corpora.knp import Unit, read_units
from iida_cache.corpora.lines import malformed, require_text

DOCUMENT = re.compile(r"KN\d{3}_[A-Za-z]+_\d+")

_SENTENCE = re.compile(rf"{DOCUMENT.pattern}-(\d+)-(\d+)-(\d+)")
# <C用;【target】;case;sentences back;base phrase;score:sentence id(…)…>
_LINK = re.compile(r"<C用;【(.*?)】;([^;]+);(-?\d+);(-?\d+);[\d.]+:([^(>]*)")
_EXOPHORS = {"一人称": "著者", "二人称": "読者"}


def writer(document: str) -> str:
    return document[:5]


def split_by_writer(names: Sequence[str]) -> list[str]:
    """Return each document's split. In sorted order, every fourth writer goes to test and every eighth to dev."""
    rank = {name: number for number, name in enumerate(sorted(set(map(writer, names))))}
    return ["test" if n % 4 == 0 else "dev" if n % 8 == 1 else "train" for n in (rank[writer(name)] for name in names)]


def read_knbc(folder: Path) -> Gold:
    """Read one document from its folder. Other files there, such as `fileinfos`, are left over from annotation."""
    files = {
        tuple(map(int, found.groups())): path for path in folder.iterdir() if (found := _SENTENCE.fullmatch(path.name))
    }
    read = [(path, name, units) for _, path in sorted(files.items()) for name, _, units in read_units(path)]
    for _, _, units in read:
        for unit in units:
            unit.words = [word.replace(" ", "") for word in unit.words]  # a few emoticons have a stray space
    texts = {name: ["".join(unit.words) for unit in units] for _, name, units in read}
    sentences = [AnnotatedSentence(name, _chunks(path, name, units, texts)) for path, name, units in read]
    return require_text(folder, assemble(folder.name, sentences))


def _chunks(path: Path, sentence: str, units: list[Unit], texts: dict[str, list[str]]) -> list[AnnotatedChunk]:
    chunk_of = [count - 1 for count in accumulate(int(unit.is_chunk) for unit in units)]
    chunks: list[AnnotatedChunk] = []
    for unit in units:
        tags = [*_LINK.finditer(unit.tags)]
        links = [_link(tag, sentence, texts) for tag in tags if tag[1] and tag[2] != "メモ"]  # メモ is a free-text note
        if len(tags) != unit.tags.count("<C用;"):
            raise malformed(path, unit.line, "a tag is not <C用;【target】;case;sentences back;phrase;score:sentence>")
        if not unit.words:
            raise malformed(path, unit.line, "this base phrase has no words")
        if unit.is_chunk:
            chunks.append(AnnotatedChunk(-1, []))
        chunks[-1].phrases.append(AnnotatedPhrase(unit.words, unit.verbal, links))
        # A bunsetsu has the head of its last phrase. One head in the corpus lies past the end of its sentence.
        chunks[-1].head = chunk_of[min(unit.head, len(units) - 1)] if unit.head >= 0 else -1
    return chunks


def _link(found: re.Match[str], own: str, texts: dict[str, list[str]]) -> Link:
    target, relation, index, sentence = found[1], found[2], int(found[4]), found[5] or own
    if index < 0:
        return Link(relation, _EXOPHORS.get(target, target))
    # About 3% of the indices are stale, so take the nearest phrase in which the target's text ends.
    phrases = texts.get(sentence, [])
    ends = [*accumulate(map(len, phrases))]
    holders = [bisect_left(ends, match.end()) for match in re.finditer(re.escape(target), "".join(phrases))]
    return Link(relation, target, sentence, min(holders, key=lambda number: abs(number - index), default=index))
