"""Builds the input of AS and AS-PZERO for one predicate (Konno et al. 2021, §4), filtered by the cache.

AS reads [CLS] 太郎は本を買った。[SEP] すぐに読んだ。[SEP] and scores each subword as an argument of 読んだ. AS-PZERO
appends what the paper calls a query chunk, here [MASK] が 読んだ, and scores each subword as the filler of the mask.
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from iida_cache.arrays import Array
from iida_cache.neural.passage import Passage
from iida_cache.neural.vocabulary import Marks

DUMMY = 0  # the position of [CLS], which is selected when the argument is not in the input


class Context(StrEnum):
    """Which earlier text the input includes. In every mode, only cached candidates can be selected from that text."""

    SENTENCE = "sentence"  # no earlier text
    FULL = "full"  # all earlier sentences; with a cache, this is --filter mask
    COMPRESS = "compress"  # the cached phrases, then the previous sentence


@dataclass
class EncoderInput:
    ids: Array
    predicate: range  # the positions of the predicate's subwords
    choices: Array  # the position of the last subword of each candidate's head word; -1 if it is not in the input
    mask: int = -1  # the position of the query chunk's mask; the predicate's copy starts two further on


def argument_selection(
    passage: Passage, predicate: int, candidates: Array, marks: Marks, context: Context, length: int, *, query: bool
) -> EncoderInput:
    """Build an input of at most `length` subwords, truncated on the left. `query` leaves room for a query chunk."""
    first, _, last = passage.predicates[predicate].tolist()
    first = max(first, last + 1 - length // 4)
    sentence = passage.sentence_of(last)
    back = {Context.SENTENCE: 0, Context.COMPRESS: 1, Context.FULL: sentence}[context]
    start, stop = passage.sentences[[max(sentence - back, 0), sentence + 1]]
    room = length - 1 - query * (3 + last - first)
    shown = np.arange(max(start, min(stop - room, first)), stop)[:room]  # the predicate itself always stays
    phrases = passage.phrases[candidates]
    if context is Context.COMPRESS and len(earlier := phrases[phrases[:, 2] < start]):
        # Keep each cached phrase with its particles, then the [SEP] that ends the sentence before `start`.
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
    """For each subword, the position whose embedding is added to its own (Eq. 6), or -1.

    This ties the query's copy of the predicate to the original.
    """
    return np.concatenate([np.full(query.mask + 2, -1), query.predicate])
