"""Prepares sentences for the KNP and SynCha writers, which need one token per line and one tree per sentence.

The front end parses a parenthetical as a separate segment, and makes no tokens of blanks or emoji. Here all of them are
put back in text order: in 太郎は（たぶん）来た, the tokens of （たぶん） join the bunsetsu 太郎は.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from iida_cache.api.analysis import Analysis, document_of, prose_of
from iida_cache.frontend.text.markup import Prose
from iida_cache.restore.trees import Node, Tree, Word, sentence_trees
from iida_cache.terminal import one_line

_GAP = re.compile(r"\s|[（）()]|[^\s（）()]+")
_BLANK = re.compile(r"\s")


@dataclass(eq=False)
class Chunk:
    """A bunsetsu of the main sentence, together with any parenthetical inside it or right after it."""

    node: Node | None  # None in a sentence without words, such as one emoji
    head: int
    words: list[Word] = field(default_factory=list)
    asides: set[int] = field(default_factory=set)  # start offsets of the parenthetical's own bunsetsu


def word_lines(analysis: Analysis) -> Iterator[list[Chunk]]:
    """Yield the bunsetsu of each non-blank sentence. Their tokens cover it and keep its spelling, without markup."""
    starts = [start for start, _ in analysis.sentences]
    parsed: list[list[list[Tree]]] = [[] for _ in starts]  # a very long sentence is parsed in pieces
    for trees in sentence_trees(document_of(analysis)):
        parsed[bisect_right(starts, trees[0][0].words[0].start) - 1].append(trees)
    prose = prose_of(analysis)
    for (start, end), pieces in zip(analysis.sentences, parsed, strict=True):
        sentence = one_line(prose.copy[start:end])
        if sentence.strip():
            yield _chunks(prose, sentence, start, pieces)


def _chunks(prose: Prose, sentence: str, origin: int, pieces: list[list[Tree]]) -> list[Chunk]:
    host = [node for trees in pieces for node in trees[0]]
    index = {node: number for number, node in enumerate(host)}
    chunks = [Chunk(node, index[node.head] if node.head else len(host) - 1) for node in host] or [Chunk(None, -1)]
    chunks[-1].head = -1
    words = [(word, node) for trees in pieces for tree in trees for node in tree for word in node.words]
    chunk, done = chunks[0], origin + len(sentence) - len(sentence.lstrip())
    for word, node in sorted(words, key=lambda pair: pair[0].start):
        chunk.words += _gap(prose, sentence, origin, done, word.start)
        if node in index:
            chunk = chunks[index[node]]
        elif word is node.words[0]:
            opened = chunk.words and chunk.words[-1].surface in "（("
            chunk.asides.add(chunk.words[-1].start if opened else word.start)
        surface = one_line(prose(word.start, min(word.end, origin + len(sentence))))
        chunk.words.append(word._replace(surface=_BLANK.sub("_", surface)))
        done = word.end
    chunk.words += _gap(prose, sentence, origin, done, origin + len(sentence.rstrip()))
    return chunks


def _gap(prose: Prose, sentence: str, origin: int, start: int, end: int) -> Iterator[Word]:
    """Make symbol tokens of the text between tokens: blanks, emoji, bullets and the brackets of parentheticals."""
    for found in _GAP.finditer(sentence, start - origin, end - origin):
        if not (text := one_line(prose(origin + found.start(), origin + found.end()))):
            continue
        kind = "空白" if text.isspace() else "括弧開" if text in "（(" else "括弧閉" if text in "）)" else "一般"
        yield Word(origin + found.start(), origin + found.end(), text, ("記号", kind, *"*****"))
