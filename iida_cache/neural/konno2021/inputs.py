"""What AS and AS-PZERO are given for one predicate (Konno et al. 2021, §4), and how the cache filters it."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from iida_cache.arrays import Array
from iida_cache.neural.passage import Passage
from iida_cache.neural.vocabulary import Marks

DUMMY = 0  # [CLS], which stands for "not in the input"


class Context(StrEnum):
    """What goes before the predicate's sentence. In each, only the cache's candidates can be chosen from there."""

    SENTENCE = "sentence"  # nothing
    FULL = "full"  # all earlier sentences: with a cache, the mask mode
    COMPRESS = "compress"  # the cached phrases, and the one sentence before


@dataclass
class EncoderInput:
    ids: Array
    predicate: range  # its positions
    choices: Array  # the position of each candidate's last subword; -1 when it is not in the input
    mask: int = -1  # the position of the query chunk's mask; the predicate's copy starts two further on


def argument_selection(
    passage: Passage, predicate: int, candidates: Array, marks: Marks, context: Context, length: int, *, query: bool
) -> EncoderInput:
    """At most `length` subwords, less room for a query chunk if `query`. A longer input loses its beginning."""
    first, _, last = passage.predicates[predicate].tolist()
    first = max(first, last + 1 - length // 4)
    sentence = passage.sentence_of(last)
    back = {Context.SENTENCE: 0, Context.COMPRESS: 1, Context.FULL: sentence}[context]
    start, stop = passage.sentences[[max(sentence - back, 0), sentence + 1]]
    room = length - 1 - query * (3 + last - first)
    shown = np.arange(max(start, min(stop - room, first)), stop)[:room]  # the predicate itself always stays
    phrases = passage.phrases[candidates]
    if context is Context.COMPRESS and len(earlier := phrases[phrases[:, 2] < start]):
        # Each with its particles, and then a separator: the one that closes the sentence before `start`.
        cached = np.unique(np.concatenate([*(np.arange(a, b + 1) for a, _, b in earlier), [start - 1]]))
        shown = np.concatenate([cached, shown])[-room:]
    place = shown.searchsorted(phrases[:, 1])
    choices = np.where(shown.take(place, mode="clip") == phrases[:, 1], place + 1, -1)
    at = int(shown.searchsorted(first)) + 1
    return EncoderInput(np.concatenate([[marks.cls], passage.ids[shown]]), range(at, at + last + 1 - first), choices)


def with_query(plain: EncoderInput, case: int, marks: Marks) -> EncoderInput:
    """Append the query chunk: one mask, the case's particle, and the predicate."""
    ids = np.concatenate([plain.ids, [marks.mask, marks.particles[case]], plain.ids[plain.predicate]])
    return EncoderInput(ids, plain.predicate, plain.choices, len(plain.ids))


def added_positions(query: EncoderInput) -> Array:
    """For each subword, the position whose embedding is added to its own (Eq. 6); -1 for none."""
    return np.concatenate([np.full(query.mask + 2, -1), query.predicate])
