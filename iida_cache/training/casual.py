"""Rewrites annotated text the way people type and speak, so that the chunker learns to part words with no particle.

The corpora are edited prose, with 財布を落とした, 今朝、部長に and 妹は.
People also write 財布落とした, 今朝部長に and いもうとは.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from iida_cache.arrays import prefix_sums
from iida_cache.corpora.aligned import Alignment
from iida_cache.corpora.gold import Gold, GoldPhrase
from iida_cache.frontend import words as w
from iida_cache.frontend.tokenization import tokenize
from iida_cache.scoring.features import stable_hash

_DROPPED = 0.6  # the share of the particles and commas that could be left out
_IN_KANA = 0.25  # the share of documents in which common words are spelled in hiragana
_PARTICLES = [*map(stable_hash, "がをは")]
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}


def casual(golds: Sequence[Gold], rng: np.random.Generator) -> Iterator[Gold]:
    """Yield a rewritten copy of each document, with the same bunsetsu, trees and predicates."""
    tokens = tokenize([gold.source() for gold in golds])
    alignment, words = Alignment(tokens, golds), tokens.words
    last = np.roll(alignment.starts, -1) & (np.roll(tokens.segment, -1) == tokens.segment)
    after_noun = np.roll(tokens.has(w.NOUN), 1) & ~alignment.starts
    # Speech drops a particle most readily before the predicate, and at the start of a sentence.
    near = (alignment.chunk_head[alignment.chunk] == alignment.chunk + 1) | (words.surface == stable_hash("は"))
    particle = last & after_noun & near & np.isin(words.surface, _PARTICLES) & tokens.has(w.PARTICLE)
    adverbial = (words.pos2 == w.ADVERBIAL_NOUN) | tokens.has(w.CONNECTIVE)
    comma = last & tokens.has(w.COMMA) & np.roll(adverbial, 1)
    dropped = (particle | comma) & (rng.random(len(tokens)) < _DROPPED)
    common = (
        tokens.has(w.NOUN | w.VERB | w.ADJECTIVE) & ~tokens.has(w.PROPER | w.NUMBER) & (words.script // 8 == w.KANJI)
    )
    in_kana = common & (rng.random(len(golds)) < _IN_KANA)[tokens.document] & (rng.random(len(tokens)) < 0.5)

    bounds = tokens.document.searchsorted(np.arange(len(golds) + 1))
    for gold, first, stop in zip(golds, bounds, bounds[1:], strict=False):
        characters = [*gold.text]
        for token in first + np.flatnonzero((dropped | in_kana)[first:stop]):
            start, end, reading = tokens.start[token], tokens.end[token], tokens.tags(token)[7:8]
            if dropped[token] or reading:
                characters[start:end] = [
                    "" if dropped[token] else reading[0].translate(_HIRAGANA),
                    *[""] * (end - start - 1),
                ]
        if (text := "".join(characters)) != gold.text:
            at = prefix_sums(np.array([*map(len, characters)])).tolist()
            phrases = [GoldPhrase(tuple((at[a], at[b]) for a, b in each.words), each.chunk) for each in gold.phrases]
            yield replace(gold, text=text, phrases=phrases, sentences=[(at[a], at[b]) for a, b in gold.sentences])
