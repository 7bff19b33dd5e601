"""Builds the bunsetsu from the tagger's marks, and finds the candidate noun phrase in each: 花子 in 花子は."""

import numpy as np

from iida_cache.arrays import Array, latest, padded, upcoming
from iida_cache.document import Chunks, Tokens
from iida_cache.frontend.words import ADJECTIVAL, CLOSER, CONTENT, LIGHT, NOUN, OPENER, SUFFIX, SYMBOL


def find_chunks(tokens: Tokens, starts: Array, predicates: Array) -> Chunks:
    """Build bunsetsu from two token masks: `starts` for their first tokens, `predicates` for predicates' main words."""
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
    """Mark tokens that are tagged as nouns but act as verbs or adjectives: 提出 in 提出する, 静か in 静かだ."""
    return predicates & (tokens.has(ADJECTIVAL) | precedes(tokens, LIGHT))


def precedes(tokens: Tokens, flags: int) -> Array:
    """Mark the tokens whose next token is in the same segment and has any of these flags."""
    followed = np.zeros(len(tokens), bool)
    followed[:-1] = tokens.has(flags)[1:] & (tokens.segment[1:] == tokens.segment[:-1])
    return followed


def _phrase_start(tokens: Tokens, first: Array, noun: Array) -> Array:
    """Find the first token of each noun phrase. An opening bracket counts if it closes inside the phrase: 「桜」号.

    Quoted speech, recognised by not ending in a noun, is left out of the phrase: 「ありがとう」花子.
    """
    speech = tokens.has(CLOSER) & ~tokens.has(NOUN | CLOSER)[np.arange(len(tokens)) - 1]
    first = np.maximum(first, latest(speech & ~precedes(tokens, SUFFIX))[noun] + 1).clip(max=noun)
    word = np.minimum(upcoming(~tokens.has(SYMBOL))[first], noun)
    opener = latest(tokens.has(OPENER))[word]
    return np.where((opener >= first) & (latest(tokens.has(CLOSER))[noun] > word), opener, word)
