"""Pretraining data from raw text: PZERO instances (Konno et al. 2021, §3.2), and the same windows for Cloze.

PZERO masks a noun phrase that occurs more than once, and the model must select another occurrence of it. In
太郎は本を買った。[MASK]はすぐに読んだ。 the answer is the last subword of 太郎.
"""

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

SENTENCES = 4  # per input window
_WORDLIKE = re.compile(r"[^\W\d_a-zA-Z]")


@dataclass
class RawText:
    """A tokenized document and its PZERO instances, one for each repeated noun phrase that can be masked."""

    ids: Array
    sentences: Array  # sentence boundaries, as in `Passage`
    masked: Array  # the sentence number of each instance
    variants: Array  # the subword ids of each instance's masked sentence, concatenated
    variant_bounds: Array
    answers: Array  # the last subword of each other occurrence, counted back from the end of the instance's input
    answer_bounds: Array

    def window(self, sentence: int, marks: Marks, length: int, last: Array | None = None) -> Array:
        """[CLS] and the window that ends at `sentence`, truncated on the left. `last` replaces that sentence."""
        start, middle, stop = self.sentences[[max(sentence + 1 - SENTENCES, 0), sentence, sentence + 1]]
        body = np.concatenate([self.ids[start:middle], self.ids[middle:stop] if last is None else last])
        return np.concatenate([[marks.cls], body[1 - length :]])

    def instance(self, number: int, marks: Marks, length: int) -> tuple[Array, Array]:
        """Return the input ids and the correct positions, which are empty if truncation cut the mask or them all."""
        variant = self.variants[slice(*self.variant_bounds[number : number + 2])]
        ids = self.window(self.masked[number], marks, length, variant)
        right = len(ids) - self.answers[slice(*self.answer_bounds[number : number + 2])]
        return ids, right[(right > 0) & (marks.mask in ids)]


def noun_phrases(parse: Parse) -> list[list[tuple[int, int]]]:
    """The offsets of each sentence's noun phrases (Appendix B).

    A noun phrase runs from the first word to the last noun of a bunsetsu that has a noun and no verb.
    """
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
    seen: dict[str, list[tuple[int, int]]] = defaultdict(list)  # surface form -> (sentence, end offset) pairs
    for sentence, (opening, closing) in enumerate(spans.tolist()):
        for start, end in phrases[sentence]:
            seen[text[start:end]].append((sentence, end))
        for start, end in phrases[sentence]:
            same = seen[text[start:end]] = [each for each in seen[text[start:end]] if each[0] > sentence - SENTENCES]
            if len(same) < 2:
                continue
            # Tokenize the two sides separately, since a subword may cross the phrase's boundary.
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
