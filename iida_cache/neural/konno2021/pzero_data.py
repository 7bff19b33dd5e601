"""Pretraining data from raw text: PZERO instances (Konno et al. 2021, §3.2), and the same windows for Cloze."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from iida_cache.arrays import Array, prefix_sums, upcoming
from iida_cache.document import Parse
from iida_cache.frontend import words as w
from iida_cache.neural.passage import split_sentences
from iida_cache.neural.vocabulary import Marks, Vocabulary, readable

SENTENCES = 4
_WORDLIKE = re.compile(r"[^\W\d_a-zA-Z]")


@dataclass
class RawText:
    """A document, and each way to mask a repeated noun phrase in it."""

    ids: Array
    sentences: Array  # bounds, as in a Passage
    masked: Array  # the sentence of each instance
    variants: Array  # those sentences with their masks, end to end
    variant_bounds: Array
    answers: Array  # each instance's other occurrences: their last subwords, counted back from the input's end
    answer_bounds: Array

    def window(self, sentence: int, marks: Marks, length: int, last: Array | None = None) -> Array:
        """[CLS], and the sentences up to this one, for which `last` may stand. A long input loses its beginning."""
        start, middle, stop = self.sentences[[max(sentence + 1 - SENTENCES, 0), sentence, sentence + 1]]
        body = np.concatenate([self.ids[start:middle], self.ids[middle:stop] if last is None else last])
        return np.concatenate([[marks.cls], body[1 - length :]])

    def instance(self, number: int, marks: Marks, length: int) -> tuple[Array, Array]:
        """The input, and its right positions. There are none when the mask or all of them were cut off."""
        variant = self.variants[slice(*self.variant_bounds[number : number + 2])]
        ids = self.window(self.masked[number], marks, length, variant)
        right = len(ids) - self.answers[slice(*self.answer_bounds[number : number + 2])]
        return ids, right[(right > 0) & (marks.mask in ids)]


def noun_phrases(parse: Parse) -> list[list[tuple[int, int]]]:
    """Appendix B, for each sentence: of a bunsetsu with a noun and no verb, from its first word to its last noun."""
    tokens, chunks = parse.tokens, parse.chunks
    verbs = prefix_sums(tokens.has(w.VERB))
    rows = np.flatnonzero((chunks.noun >= 0) & (verbs[chunks.stop] == verbs[chunks.first]))
    first, last = np.minimum(upcoming(~tokens.has(w.SYMBOL))[chunks.first[rows]], chunks.noun[rows]), chunks.noun[rows]
    found: list[list[tuple[int, int]]] = [[] for _ in tokens.sentence_span]
    for sentence, document, start, end in zip(
        chunks.sentence[rows], tokens.document[first], tokens.start[first], tokens.end[last], strict=True
    ):
        if _WORDLIKE.search(unicodedata.normalize("NFKC", tokens.texts[document][start:end])):
            found[sentence].append((int(start), int(end)))
    return found


def raw_texts(parse: Parse, vocabulary: Vocabulary) -> Iterator[RawText]:
    tokens, phrases = parse.tokens, noun_phrases(parse)
    for document, text in enumerate(tokens.texts):
        own = slice(*tokens.document_sentences[document : document + 2])
        yield _raw_text(readable(text), tokens.sentence_span[own], phrases[own], vocabulary)


def _raw_text(text: str, spans: Array, phrases: list[list[tuple[int, int]]], vocabulary: Vocabulary) -> RawText:
    ids, ends, bounds = split_sentences(vocabulary, text, spans)
    marks, masked, variants, answers = vocabulary.marks, [], [], []
    seen: dict[str, list[tuple[int, int]]] = defaultdict(list)  # each surface form's sentences and ends
    for sentence, (opening, closing) in enumerate(spans.tolist()):
        for start, end in phrases[sentence]:
            seen[text[start:end]].append((sentence, end))
        for start, end in phrases[sentence]:
            same = seen[text[start:end]] = [each for each in seen[text[start:end]] if each[0] > sentence - SENTENCES]
            if len(same) < 2:
                continue
            # The two sides are split apart, since a subword may reach across the phrase's edge.
            (left, left_ends), (right, right_ends) = map(vocabulary.split, (text[opening:start], text[end:closing]))
            variant = [*left, marks.mask, *right, marks.sep]
            own = [*(opening + each for each in left_ends), end, *(end + each for each in right_ends), closing]
            low = bounds[max(sentence + 1 - SENTENCES, 0)]
            places = np.concatenate([ends[low : bounds[sentence]], own])
            masked.append(sentence)
            variants.append(variant)
            answers.append(len(places) - places.searchsorted([other for _, other in same if other != end]))
    return RawText(ids, bounds, np.array(masked, np.int32), *_ragged(variants), *_ragged(answers))


def _ragged(rows: list[list[int]] | list[Array]) -> tuple[Array, Array]:
    flat = np.array([each for row in rows for each in row], np.int32)
    return flat, prefix_sums(np.array([len(row) for row in rows])).astype(np.int32)
