"""Builds the bunsetsu from the tagger's marks, and finds the candidate noun phrase in each: 花子 in 花子は."""

import numpy as np

from iida_cache.arrays import Array, latest, padded, upcoming
from iida_cache.document import Chunks, Tokens
from iida_cache.frontend.words import (
    ADJECTIVAL,
    ADVERBIAL_NOUN,
    CLOSER,
    CONTENT,
    DEPENDENT,
    LIGHT,
    NOUN,
    NUMBER,
    OPENER,
    PRONOUN,
    SUFFIX,
    SYMBOL,
)
from iida_cache.scoring.features import stable_hash

_COUNTER, _QUOTATIVE = stable_hash("名詞,接尾,助数詞,*"), stable_hash("と")


def find_chunks(tokens: Tokens, starts: Array, predicates: Array) -> Chunks:
    """Build bunsetsu from two token masks: `starts` for their first tokens, `predicates` for predicates' main words."""
    first = np.flatnonzero(starts)
    stop = padded(first, len(tokens))[1:]

    def last_of(marked: Array, otherwise: Array | int) -> Array:
        found = latest(marked)[stop - 1]
        return np.where(found >= first, found, otherwise)

    last = last_of(~tokens.has(SYMBOL), stop - 1)
    noun = last_of(tokens.has(NOUN) & ~_verbal(tokens, predicates), -1)
    phrase, phrase_last = _phrase_start(tokens, first, np.maximum(noun, first)), np.maximum(noun, first)
    # A name in brackets makes one noun phrase with the noun before it: 新型蓄電池「パワーセルX」を.
    named = _apposed(tokens, first, noun, last)
    phrase[named], noun[named - 1] = phrase[named - 1], -1
    segment = tokens.segment[first]
    return Chunks(
        first=first,
        stop=stop,
        content=last_of(tokens.has(CONTENT), first),
        last=last,
        phrase=phrase,
        phrase_last=np.where(_closes(tokens, phrase, phrase_last), phrase_last + 1, phrase_last),
        noun=noun,
        segment=segment,
        sentence=tokens.segment_sentence[segment],
        of_token=starts.cumsum() - 1,
    )


def _apposed(tokens: Tokens, first: Array, noun: Array, last: Array) -> Array:
    """Find the bunsetsu that are a name in brackets with a particle, straight after a common noun."""
    rows = 1 + np.flatnonzero(tokens.has(OPENER)[first[1:]] & (noun[:-1] == first[1:] - 1))
    if not len(rows):
        return rows
    before, after = noun[rows - 1], np.minimum(noun[rows] + 1, len(tokens) - 1)
    common = ~tokens.has(PRONOUN | NUMBER | DEPENDENT)[before] & (tokens.words.pos2[before] != ADVERBIAL_NOUN)
    common &= (tokens.words.pos[before] != _COUNTER) & (tokens.segment[before] == tokens.segment[before + 1])
    closed = (noun[rows] >= 0) & tokens.has(CLOSER)[after] & (last[rows] > after)
    return rows[common & closed & (tokens.words.surface[last[rows]] != _QUOTATIVE)]


def _closes(tokens: Tokens, phrase: Array, noun: Array) -> Array:
    """Mark the noun phrases that are followed by the closing bracket of one that opens inside them."""
    return precedes(tokens, CLOSER)[noun] & (
        latest(tokens.has(OPENER))[noun] > np.maximum(phrase, latest(tokens.has(CLOSER))[noun])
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
