"""An annotated document, whatever corpus it came from. Offsets are into `text`, a sentence a line."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from iida_cache.arguments import ArgumentType, Case, Referent
from iida_cache.arrays import Array
from iida_cache.document import Span


class Convention(StrEnum):
    """Whose cases a corpus labels."""

    WRITTEN = "written"  # the verb's as written: the subject of a passive is NOM
    ACTIVE = "active"  # the active verb's, as in NTC: the subject of a passive is usually ACC


@dataclass(frozen=True, slots=True)
class GoldPhrase:
    """A base phrase: one content word with its affixes and function words."""

    words: tuple[Span, ...]
    chunk: int


@dataclass(frozen=True, slots=True)
class GoldChunk:
    """A bunsetsu."""

    head: int  # -1 for a root
    segment: int
    sentence: int


@dataclass(frozen=True, slots=True)
class Slot:
    """One case of one predicate, with every right answer."""

    predicate: int  # a base phrase
    case: Case
    type: ArgumentType | None  # that of the nearest mention; None when the slot may be left empty
    phrases: frozenset[int]
    referents: frozenset[Referent]


@dataclass
class Gold:
    id: str
    text: str
    sentences: list[Span]
    chunks: list[GoldChunk]
    phrases: list[GoldPhrase]
    predicates: list[int]  # the base phrases that are verbs, adjectives or copulas and have an argument
    slots: list[Slot]
    convention: Convention = Convention.WRITTEN

    @cached_property
    def phrase_at(self) -> Array:
        """The base phrase that holds each character; -1 for line breaks and the brackets of parentheticals."""
        found = np.full(len(self.text), -1)
        for number, phrase in enumerate(self.phrases):
            for start, end in phrase.words:
                found[start:end] = number
        return found

    def relation(self, predicate: int, argument: int) -> ArgumentType:
        """How two base phrases lie to each other."""
        first, second = self.phrases[predicate].chunk, self.phrases[argument].chunk
        one, other = self.chunks[first], self.chunks[second]
        if first in (second, other.head) or one.head == second:
            return ArgumentType.DEP
        return ArgumentType.INTRA if one.sentence == other.sentence else ArgumentType.INTER
