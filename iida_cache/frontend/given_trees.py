"""Aligns an external parse (from CaboCha or an input file) with our tokens: bunsetsu, heads and named entities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from iida_cache.arrays import Array, changes, padded
from iida_cache.document import Chunks, Tokens
from iida_cache.frontend.words import CONTENT
from iida_cache.scoring.features import stable_hash

# IREX's classes, numbered as the attribute `ne` numbers them.
_CLASSES = ("PERSON", "ORGANIZATION", "LOCATION", "ARTIFACT", "DATE", "TIME", "MONEY", "PERCENT")
_ENTITIES = {f"{place}-{name}": number for number, name in enumerate(_CLASSES, 1) for place in "BI"}
_COMPOUND = stable_hash("助詞,格助詞,連語,*")


def entity_class(tag: str | None) -> int:
    """Return the class number of an IOB tag such as B-PERSON, or 0 for O and for unknown tags."""
    return _ENTITIES.get(tag or "", 0)


@dataclass(frozen=True)
class GivenTree:
    """The parse of one sentence as read from a file. Offsets count characters from the start of the document."""

    starts: Sequence[int]  # the offset of each bunsetsu
    heads: Sequence[int]  # bunsetsu indices within the sentence; -1 for a root
    entities: Sequence[tuple[int, int, int]] = ()  # start, end and class


class Forest:
    """The external trees of a batch. Their bunsetsu may differ from ours; `chunk` is -1 for a token in no tree."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.chunk = np.full(len(tokens), -1)
        self.entity = np.zeros(len(tokens), np.int64)
        self._heads: list[int] = []

    def add(self, rows: slice, chunk: Array, heads: Sequence[int]) -> None:
        """Add trees over the tokens in `rows`. `chunk` gives each token's bunsetsu, as an index into `heads`."""
        base = len(self._heads)
        self.chunk[rows] = base + chunk
        self._heads += [head + base if head >= 0 else -1 for head in heads]

    def lay(self, document: int, trees: Sequence[GivenTree]) -> None:
        """Add a document's trees. Each token joins the bunsetsu that contains its first character."""
        rows = slice(*self.tokens.document.searchsorted([document, document + 1]))
        offsets, starts = self.tokens.start[rows], [start for tree in trees for start in tree.starts]
        heads: list[int] = []
        classes = np.zeros(len(self.tokens.texts[document]), np.int64)
        for tree in trees:
            base = len(heads)
            heads += [head + base if head >= 0 else -1 for head in tree.heads]
            for start, end, number in tree.entities:
                classes[start:end] = number
        self.add(rows, np.searchsorted(starts, offsets, "right") - 1, heads)
        self.entity[rows] = classes[offsets]

    def starts(self, own: Array) -> Array:
        """Mark the tokens that start a bunsetsu. Our tagger's marks, `own`, decide where tokenisation differs."""
        tokens, starts = self.tokens, changes(self.chunk)
        starts[1:] |= own[1:] & (tokens.words.pos[:-1] == _COMPOUND)  # we split 本に|ついて
        starts[1:] &= tokens.has(CONTENT)[1:] | (tokens.start[1:] == tokens.end[:-1]) | own[1:]  # join 猫（三歳）が
        return np.where(self.chunk < 0, own, starts) | changes(tokens.segment)

    def heads(self, chunks: Chunks) -> Array:
        """Return the head of each of our bunsetsu, or -1 if the trees give it no later head in its segment."""
        rows, size = np.arange(len(chunks)), len(self._heads) + 1
        theirs = self.chunk[chunks.stop - 1]
        wanted = np.array([*self._heads, -1])[theirs]
        keys, firsts = np.unique(self.tokens.segment * size + self.chunk % size, return_index=True)
        key = chunks.segment * size + wanted % size
        at = np.minimum(keys.searchsorted(key), len(keys) - 1)
        head = np.where((wanted >= 0) & (keys[at] == key), chunks.of_token[firsts[at]], -1)
        parted = (theirs >= 0) & (padded(self.chunk, -1)[chunks.stop] == theirs)
        head = np.where(parted & (padded(chunks.segment, -1)[1:] == chunks.segment), rows + 1, head)
        return np.where(head > rows, head, -1)
