"""A document's dependency trees as linked objects, which are easier to walk than the arrays of a `Parse`."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from iida_cache.document import Document, Parse, Span

_KEPT = 1000  # sentences whose trees are memoised: more than one sentence's arguments can refer to


class Word(NamedTuple):
    """A token. `surface` is its normalised form, as MeCab saw it, and `tags` are its IPADIC features."""

    start: int
    end: int
    surface: str
    tags: tuple[str, ...]
    spaced: bool = False  # whether a blank stands before it

    @property
    def lemma(self) -> str:
        return self.surface if self.tags[6] == "*" else self.tags[6]

    @property
    def form(self) -> str:
        return self.tags[5]

    @property
    def is_symbol(self) -> bool:
        """Whether it is a real symbol. IPADIC also tags lone letters and rare kanji as symbols."""
        return self.tags[0] == "記号" and not self.surface[0].isalnum()

    def is_a(self, *kinds: str) -> bool:
        """Whether any level of its part of speech has one of these names."""
        return any(level in kinds for level in self.tags[:4])


@dataclass(eq=False, slots=True)
class Node:
    """A bunsetsu in its tree."""

    index: int  # in its tree
    words: list[Word]
    content: int  # the index of its last content word
    confidence: float  # the parser's probability for its arc
    head: "Node | None" = field(default=None, repr=False)
    dependents: list["Node"] = field(default_factory=list, repr=False)

    @property
    def ending(self) -> list[Word]:
        """The function words after the last content word, without punctuation."""
        return [word for word in self.words[self.content + 1 :] if not word.is_symbol]


Tree = list[Node]


def sentence_trees(document: Document) -> Iterator[list[Tree]]:
    """Yield the trees of each sentence that has tokens: the main segment's, then those of its parentheticals."""
    bounds = document.parse.sentence_chunks
    for row in document.sentence_rows:
        if bounds[row] < bounds[row + 1]:
            yield trees_of(document.parse, row)


def trees_of(parse: Parse, sentence: int) -> list[Tree]:
    tokens, chunks, rows = parse.tokens, parse.chunks, slice(*parse.sentence_chunks[sentence : sentence + 2])
    firsts, stops, contents, heads, segments, confidences = (
        each[rows].tolist()
        for each in (chunks.first, chunks.stop, chunks.content, parse.head, chunks.segment, parse.confidence)
    )
    own, words = slice(firsts[0], stops[-1]), []
    columns = (each[own].tolist() for each in (tokens.start, tokens.end, tokens.gap))
    for entry, start, end, gap in zip(tokens.entries[own], *columns, strict=True):
        surface, _, tags = entry.partition("\t")
        words.append(Word(start, end, surface, tuple(tags.split(",")), gap))
    trees: dict[int, Tree] = {}
    nodes = []
    for first, stop, content, segment, confidence in zip(firsts, stops, contents, segments, confidences, strict=True):
        tree = trees.setdefault(segment, [])
        tree.append(Node(len(tree), words[first - own.start : stop - own.start], content - first, confidence))
        nodes.append(tree[-1])
    for node, head in zip(nodes, heads, strict=True):
        if head >= 0:
            node.head = nodes[head - rows.start]
            nodes[head - rows.start].dependents.append(node)
    return [*trees.values()]


class Places:
    """Looks up the token and the bunsetsu at the `head` span of a predicate or an argument.

    Trees take far more memory than a parse, so they are built on demand, and only recently used ones are kept.
    """

    def __init__(self, document: Document) -> None:
        self._parse, self._rows = document.parse, document.sentence_rows
        self._ends = document.parse.tokens.sentence_span[self._rows.start : self._rows.stop, 1].tolist()
        self._built = lru_cache(_KEPT)(self._build)

    def sentence(self, head: Span) -> int:
        """Return the index, within the document, of the parsed sentence that contains this span."""
        return bisect_right(self._ends, head[0])

    def main_tree(self, sentence: int) -> Tree:
        return self._built(sentence)[0]

    def open_quotation(self, sentence: int) -> Word | None:
        """The bracket of a quotation that an earlier sentence has left open."""
        start = int(self._parse.tokens.sentence_quotation[self._rows[sentence]])
        return None if start < 0 else Word(start, start + 1, "「", ("記号", "括弧開", *"*****"))

    def is_quoted(self, head: Span) -> bool:
        words = (word for node in self.main_tree(self.sentence(head)) for word in node.words if word.end <= head[0])
        brackets = [word.surface for word in words if word.surface in ("「", "」", "『", "』")]
        return (self.open_quotation(self.sentence(head)) is not None) + sum(
            1 if each in "「『" else -1 for each in brackets
        ) > 0

    def node(self, head: Span) -> Node:
        return self._built(self.sentence(head))[1][head[1]][0]

    def word(self, head: Span) -> Word:
        return self._built(self.sentence(head))[1][head[1]][1]

    def _build(self, sentence: int) -> tuple[Tree, dict[int, tuple[Node, Word]]]:
        trees = trees_of(self._parse, self._rows[sentence])
        return trees[0], {word.end: (node, word) for tree in trees for node in tree for word in node.words}
