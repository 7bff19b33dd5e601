"""Bunsetsu, and the candidate noun phrase in each."""

import numpy as np

from iida_cache.arrays import Array, latest, padded, upcoming
from iida_cache.document import Chunks, Tokens
from iida_cache.frontend.words import ADJECTIVAL, CLOSER, CONTENT, LIGHT, NOUN, OPENER, SUFFIX, SYMBOL


def find_chunks(tokens: Tokens, starts: Array, predicates: Array) -> Chunks:
    """`starts` marks the first token of each bunsetsu, and `predicates` the main word of each predicate."""
    first = np.flatnonzero(starts)
    stop = padded(first, len(tokens))[1:]

    def last_of(marked: Array, otherwise: Array | int) -> Array:
        found = latest(marked)[stop - 1]
        return np.where(found >= first, found, otherwise)

    last = last_of(~tokens.has(SYMBOL), stop - 1)
    noun = last_of(tokens.has(NOUN) & ~_verbal(tokens, predicates), -1)
    segment = tokens.segment[first]
    return Chunks(
        first=first,
        stop=stop,
        content=last_of(tokens.has(CONTENT), first),
        last=last,
        phrase=_phrase_start(tokens, first, np.maximum(noun, first)),
        noun=noun,
        segment=segment,
        sentence=tokens.segment_sentence[segment],
        of_token=starts.cumsum() - 1,
    )


def _verbal(tokens: Tokens, predicates: Array) -> Array:
    """Nouns by their tag that act as verbs or adjectives: the 提出 of 提出する, the 静か of 静かだ."""
    return predicates & (tokens.has(ADJECTIVAL) | precedes(tokens, LIGHT))


def precedes(tokens: Tokens, flags: int) -> Array:
    """Which tokens are followed, in their segment, by one with any of these flags."""
    followed = np.zeros(len(tokens), bool)
    followed[:-1] = tokens.has(flags)[1:] & (tokens.segment[1:] == tokens.segment[:-1])
    return followed


def _phrase_start(tokens: Tokens, first: Array, noun: Array) -> Array:
    """The first word of the bunsetsu, or its opening bracket if that is closed inside the phrase: 「桜」号.

    Quoted speech, which ends in something other than a noun, is no part of the phrase: 「ありがとう」花子.
    """
    speech = tokens.has(CLOSER) & ~tokens.has(NOUN | CLOSER)[np.arange(len(tokens)) - 1]
    first = np.maximum(first, latest(speech & ~precedes(tokens, SUFFIX))[noun] + 1).clip(max=noun)
    word = np.minimum(upcoming(~tokens.has(SYMBOL))[first], noun)
    opener = latest(tokens.has(OPENER))[word]
    return np.where((opener >= first) & (latest(tokens.has(CLOSER))[noun] > word), opener, word)
