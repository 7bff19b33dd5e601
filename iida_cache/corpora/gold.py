"""A gold-annotated document in a corpus-independent form. Offsets index `text`, which has one sentence per line."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np

from iida_cache.arguments import ArgumentType, Case, Referent
from iida_cache.arrays import Array
from iida_cache.document import Span, Turn
from iida_cache.frontend.source import Source


class Convention(StrEnum):
    """How a corpus labels the cases of passive and causative predicates."""

    WRITTEN = "written"  # the cases of the verb as written: the subject of a passive is NOM
    ACTIVE = "active"  # the cases of the active verb, as in NTC: the subject of a passive is usually ACC


@dataclass(frozen=True, slots=True)
class GoldPhrase:
    """A base phrase (基本句): one content word with its affixes and function words. 京都大学に has 京都 and 大学に."""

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
    """One case of one predicate, with all of its correct answers."""

    predicate: int  # a base phrase
    case: Case
    type: ArgumentType | None  # the type of the nearest mention; None when the slot may be left empty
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
    entities: list[frozenset[int]] = field(default_factory=list)  # the base phrases of each coreference chain
    turns: list[Turn] = field(default_factory=list)
    model_labelled: bool = False  # then its bunsetsu and trees are a parser's output, and must not be learned

    def source(self, predicates: list[Span] | None = None) -> Source:
        """What a model is given: the text, and who speaks it."""
        return Source(self.text, predicates=predicates, turns=self.turns)

    @cached_property
    def phrase_at(self) -> Array:
        """The base phrase that holds each character; -1 for line breaks and the brackets of parentheticals."""
        found = np.full(len(self.text), -1)
        for number, phrase in enumerate(self.phrases):
            for start, end in phrase.words:
                found[start:end] = number
        return found

    def relation(self, predicate: int, argument: int) -> ArgumentType:
        """Return DEP if the phrases share a bunsetsu or a dependency arc, else INTRA or INTER by their sentences."""
        first, second = self.phrases[predicate].chunk, self.phrases[argument].chunk
        one, other = self.chunks[first], self.chunks[second]
        if first in (second, other.head) or one.head == second:
            return ArgumentType.DEP
        return ArgumentType.INTRA if one.sentence == other.sentence else ArgumentType.INTER
