"""A batch's answers as arrays. The filler of a slot is a bunsetsu row, or one of the negative codes below."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from iida_cache.arguments import ArgumentType, Case
from iida_cache.arrays import Array
from iida_cache.document import Parse

NONE, AUTHOR, READER, GENERAL = -1, -2, -3, -4
EXOPHORS = (AUTHOR, READER, GENERAL)
DEP, INTRA, INTER, EXOPHORA = range(len(ArgumentType))


class Choices(NamedTuple):
    """A resolver's output for one group of predicates, before calibration and thresholds."""

    filler: Array  # (predicates, cases)
    score: Array
    guesses: Array  # state to pass to the resolver with the next group; see `Discourse.guesses`


@dataclass
class Fillers:
    parse: Parse
    filler: Array  # (predicates, cases)
    score: Array
    person: Array  # (bunsetsu,): AUTHOR for a word such as 私 outside quotations, READER for あなた, and otherwise 0
    kind: Array  # (bunsetsu,): a name, a pronoun and so on, as `extractors.mentions` numbers them
    link: Array  # (bunsetsu,): the offset of the head of the earlier mention that it corefers with, or -1
    link_score: Array

    @classmethod
    def empty(cls, parse: Parse) -> "Fillers":
        shape = len(parse.predicates), len(Case)
        person, kind = np.zeros((2, count := len(parse.chunks)), np.int8)
        return cls(parse, np.full(shape, NONE), np.zeros(shape), person, kind, np.full(count, -1), np.zeros(count))

    def put(self, part: "Fillers", first: int, predicates: slice, rows: Array) -> None:
        """Copy in a block's results from its sentence `first` on. `rows` has the row here of each of its bunsetsu."""
        new = slice(part.parse.sentence_predicates[first], None)
        filler = part.filler[new]
        self.filler[predicates] = np.where(filler < 0, filler, rows[np.maximum(filler, 0)])
        self.score[predicates] = part.score[new]
        new = slice(part.parse.sentence_chunks[first], None)
        for name in ("person", "kind", "link", "link_score"):
            getattr(self, name)[rows[new]] = getattr(part, name)[new]

    def types(self, rows: Array | slice = slice(None)) -> Array:
        """The index of each slot's ArgumentType: (predicates, cases). It is meaningless for an empty slot."""
        parse, filler = self.parse, self.filler[rows]
        chunk, found, sentence = parse.predicates.chunk[rows, None], np.maximum(filler, 0), parse.chunks.sentence
        linked = (parse.head[found] == chunk) | (parse.head[chunk] == found) | (parse.governor[found] == chunk)
        return np.where(filler < 0, EXOPHORA, ~linked * (INTRA + (sentence[found] != sentence[chunk])))

    def drop_doubles(self, first: int) -> None:
        """From predicate `first` on, empty a zero whose entity its predicate has already, as an overt argument.

        If 彼 is 太郎, then 太郎 cannot also be the one who receives in 彼は本を渡した.
        """
        filler, parse = self.filler[first:], self.parse
        rows = np.maximum(filler, 0)
        overt = (self.types(slice(first, None)) == DEP) & (filler >= 0)
        linked = np.where(overt, self.link[rows], -1)
        same = (parse.tokens.start[parse.chunks.noun[rows]][:, :, None] == linked[:, None]).any(2)
        filler[same & ~overt & (filler >= 0)] = NONE

    def antecedents(self, sentence: int) -> list[int]:
        """The bunsetsu that the sentence's zeros refer to."""
        rows = slice(*self.parse.sentence_predicates[sentence : sentence + 2])
        types = self.types(rows)
        return self.filler[rows][(types == INTRA) | (types == INTER)].tolist()
