"""Reads KNP files with <rel> tags, as in KWDLC and the Wikipedia Annotated Corpus.

rhoknp is used only for the <rel> tags. Its sentence objects take several times as long to build, and its errors have no
line numbers.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from iida_cache.corpora.annotation import AnnotatedChunk, AnnotatedPhrase, AnnotatedSentence, Link, assemble
from iida_cache.corpora.gold import Gold
from iida_cache.corpora.lines import Line, malformed, read_blocks, require_text
from iida_cache.errors import CorpusError
from iida_cache.formats.readers.knp import PARENTHESIS, UNIT, read_word

_ID = re.compile(r"# S-ID: ?(\S+)")
_VERBAL = {"動詞", "形容詞", "判定詞", "形容詞性名詞接尾辞", "形容詞性述語接尾辞", "動詞性接尾辞"}


@dataclass(slots=True)
class Unit:
    """A `*` or `+` line, with the words under it."""

    line: Line
    is_chunk: bool
    head: int
    tags: str
    words: list[str] = field(default_factory=list)
    verbal: bool = False


def read_knp(path: Path) -> Gold:
    """One file is one document."""
    sentences: dict[str, AnnotatedSentence] = {}
    for name, header, units in read_units(path):
        if name in sentences:
            raise malformed(path, header, "an earlier sentence has the same S-ID")
        found = PARENTHESIS.search(header[1])
        parenthesis = (found[1], found[2], int(found[3])) if found else None
        if units or parenthesis:  # KNP writes a bare S-ID and EOS for a sentence that it could not analyse
            sentences[name] = AnnotatedSentence(name, _chunks(path, units), parenthesis)
    phrases = [phrase for sentence in sentences.values() for chunk in sentence.chunks for phrase in chunk.phrases]
    named = {link.sentence for phrase in phrases for link in phrase.links if link.sentence}
    if named and named.isdisjoint(sentences):
        raise CorpusError(f"{path}: no <rel> tag names a sentence of this file (one has {min(named)}); match the S-IDs")
    return require_text(path, assemble(path.stem, [*sentences.values()]))


def read_units(path: Path) -> Iterator[tuple[str, Line, list[Unit]]]:
    """Yield each sentence's S-ID, the header line that contains it, and its units."""
    for block in read_blocks(path):
        headers: list[Line] = []
        units: list[Unit] = []
        for line in block:
            text = line[1]
            if text[0] == "#" and not units:
                headers.append(line)
            elif found := UNIT.fullmatch(text):  # match the whole line, since a word may itself be * or +
                units.append(Unit(line, found[1] == "*", int(found[2] or -1), found[3] or ""))
            elif not (units and _add_word(units[-1], text)):
                raise malformed(path, line, f"KNP format has {'a word, + or *' if units else '# S-ID or *'} here")
        names = [(found[1], header) for header in headers if (found := _ID.match(header[1]))]
        if not names:
            raise CorpusError(f"{path}:{block[0][0]}: this sentence has no S-ID; put `# S-ID:<name>` above it")
        if units and not units[0].is_chunk:
            raise malformed(path, units[0].line, "a sentence must start with a bunsetsu (*)")
        yield *names[-1], units


def _add_word(unit: Unit, text: str) -> bool:
    """Add the word on this line to the unit. Return False if it is not a word line."""
    word = read_word(text)
    if word and word.surface:
        unit.words.append(word.surface)
        unit.verbal |= word.pos in _VERBAL or word.subclass in _VERBAL
    return word is not None


def _chunks(path: Path, units: list[Unit]) -> list[AnnotatedChunk]:
    from rhoknp.cohesion import RelTag

    chunks: list[AnnotatedChunk] = []
    for unit, following in zip(units, [*units[1:], None], strict=False):
        if unit.is_chunk:
            if unit.words or not following or following.is_chunk:
                raise malformed(path, unit.line, "a base phrase (+) must follow each bunsetsu (*)")
            chunks.append(AnnotatedChunk(unit.head, []))
            continue
        if not unit.words:
            raise malformed(path, unit.line, "this base phrase has no words")
        links = [
            Link(tag["type"], tag["target"], tag["sid"], int(tag["id"]) if tag["id"] else None)
            for tag in RelTag.PAT.finditer(unit.tags)
        ]
        if len(links) != unit.tags.count("<rel ") or any('="' in link.target for link in links):
            raise malformed(path, unit.line, 'a tag is not <rel type="…" target="…" sid="…" id="…"/>, in that order')
        chunks[-1].phrases.append(AnnotatedPhrase(unit.words, unit.verbal, links))
    return chunks
