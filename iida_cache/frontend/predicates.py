"""Finds the span, voice and lemma of each predicate, given its main content word: 忘れ in 忘れてしまった."""

from collections.abc import Sequence

import numpy as np

from iida_cache.arrays import Array, latest, padded, prefix_sums, upcoming
from iida_cache.document import Chunks, Predicates, Span, Tokens
from iida_cache.frontend import words as w
from iida_cache.frontend.chunks import precedes


def find_predicates(tokens: Tokens, chunks: Chunks, marked: Array) -> Predicates:
    """Extend each marked content word over its compound, and over the auxiliaries and て that follow."""
    token = np.flatnonzero(marked)
    chunk = chunks.of_token[token]
    limit = np.minimum(chunks.stop[chunk], padded(token, len(tokens))[1:])
    # The predicate stops before a noun (の in 行くのが), unless a copula makes that noun part of its ending (行くのだ).
    nominal = tokens.has(w.NOUN) & ~precedes(tokens, w.COPULA | w.LIGHT) & ~marked
    limit = np.minimum(limit, padded(upcoming(nominal), len(tokens))[token + 1])
    inflecting = tokens.has(w.VERB | w.ADJECTIVE | w.AUXILIARY) | marked
    inflecting[1:] |= tokens.has(w.TE)[1:] & inflecting[:-1]
    stop = latest(inflecting)[limit - 1] + 1

    compounding = tokens.has(w.NOUN | w.PREFIX) & ~marked
    outside = np.concatenate(([-1], latest(~compounding)))[token]
    first = np.maximum(outside + 1, chunks.first[chunk])
    plain = ~tokens.has(w.NOUN)[token] | takes_suru(tokens, token)
    first = np.where(plain, token - ((first < token) & tokens.has(w.PREFIX)[token - 1]), first)
    stop[:-1] = np.minimum(stop[:-1], first[1:])

    passives, causatives = prefix_sums(tokens.has(w.PASSIVE)), prefix_sums(tokens.has(w.CAUSATIVE))
    voice = (passives[stop] > passives[token + 1]) + 2 * (causatives[stop] > causatives[token + 1])
    return Predicates(token, first, stop, chunk, voice)


def takes_suru(tokens: Tokens, token: Array) -> Array:
    """Mark the predicates' main words that are verbs with する, written or not: 提出する, and 発表 in 新型機を発表。"""
    bare = (tokens.words.pos2[token] == w.VERBAL_NOUN) & ~precedes(tokens, w.AUXILIARY | w.PARTICLE | w.NOUN)[token]
    return bare | precedes(tokens, w.LIGHT)[token]


def main_word(flags: Sequence[int]) -> int | None:
    """Given the flags of a predicate's tokens, return the index of its main content word, or None if it has none."""
    content = [index for index, word in enumerate(flags) if word & w.CONTENT and not word & w.PREFIX]
    for index, word in enumerate(flags):
        if word & (w.VERB | w.ADJECTIVE) and (word & w.CONTENT or not content):
            # The 提出 of 提出する, and the がっかり of がっかりする.
            return index - 1 if word & w.LIGHT and index - 1 in content else index
        if word & (w.AUXILIARY | w.PARTICLE) and content and content[0] < index:
            return max(each for each in content if each < index)
    return content[-1] if content else None


def mark_spans(tokens: Tokens, spans: Sequence[Sequence[Span]]) -> Array:
    """Mark the main content word of each span. `spans` has a list for each document."""
    marked = np.zeros(len(tokens), bool)
    bounds = tokens.document.searchsorted(np.arange(len(spans) + 1))
    for low, high, wanted in zip(bounds[:-1], bounds[1:], spans, strict=True):
        order = low + tokens.start[low:high].argsort()
        starts, ends = tokens.start[order], tokens.end[order]
        for start, end in wanted:
            inside = order[ends.searchsorted(start, "right") : starts.searchsorted(end)]
            if len(inside):
                inside = inside[tokens.segment[inside] == tokens.segment[inside[0]]]
                marked[inside[main_word(tokens.words.flags[inside].tolist()) or 0]] = True
    return marked


def dictionary_forms(tokens: Tokens, predicates: Predicates) -> list[str]:
    """Return the lemma of each predicate, such as 忘れる, 提出する, 静かだ or 大学生だ."""
    token = predicates.token
    inflects, light = tokens.has(w.VERB | w.ADJECTIVE)[token], takes_suru(tokens, token)
    forms = []
    for first, main, verb, suru in np.array([predicates.first, token, inflects, light]).T.tolist():
        if verb:
            forms.append(tokens.lemma(main))
        elif suru:
            forms.append(tokens.lemma(main) + "する")
        else:
            forms.append("".join(map(tokens.lemma, range(first, main + 1))) + "だ")
    return forms
