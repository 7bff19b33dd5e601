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

    @classmethod
    def empty(cls, parse: Parse) -> "Fillers":
        shape = len(parse.predicates), len(Case)
        return cls(parse, np.full(shape, NONE), np.zeros(shape), np.zeros(len(parse.chunks), np.int8))

    def types(self, rows: Array | slice = slice(None)) -> Array:
        """The index of each slot's ArgumentType: (predicates, cases). It is meaningless for an empty slot."""
        parse, filler = self.parse, self.filler[rows]
        chunk, found, sentence = parse.predicates.chunk[rows, None], np.maximum(filler, 0), parse.chunks.sentence
        linked = (parse.head[found] == chunk) | (parse.head[chunk] == found)
        return np.where(filler < 0, EXOPHORA, ~linked * (INTRA + (sentence[found] != sentence[chunk])))

    def antecedents(self, sentence: int) -> list[int]:
        """The bunsetsu that the sentence's zeros refer to."""
        rows = slice(*self.parse.sentence_predicates[sentence : sentence + 2])
        types = self.types(rows)
        return self.filler[rows][(types == INTRA) | (types == INTER)].tolist()
