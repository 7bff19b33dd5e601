"""The role `pred`: a predicate's syntax, and what the text so far is like. Nothing looks at a later sentence."""

import numpy as np

from iida_cache.arrays import Array, bucket, padded, pick, prefix_sums, previous
from iida_cache.extractors.syntax import PredicateSyntax
from iida_cache.scoring.features import attribute, combine

STYLE_WINDOW = 6  # sentences; the style of a long text changes


class PredicateAttributes(PredicateSyntax):
    """A value for each predicate."""

    def _latest(self, marked: Array) -> Array:
        """Of the last marked bunsetsu before it: the agency, and how many sentences back. 0 when there is none."""
        bunsetsu = self.bunsetsu
        found = previous(marked)[self.chunk]
        distance = np.minimum(bunsetsu.sentence_index[self.chunk] - bunsetsu.sentence_index[found], 3)
        return (1 + bunsetsu.agency[found] + 4 * distance) * (found >= bunsetsu.document_start[self.chunk])

    @attribute
    def topic(self) -> Array:
        return self._latest(self.bunsetsu.is_topic)

    @attribute
    def subject(self) -> Array:
        return self._latest(self.bunsetsu.is_subject)

    @attribute
    def agent(self) -> Array:
        """The last topic or subject that can act."""
        return self._latest(self.bunsetsu.is_agent)

    @attribute
    def centres(self) -> Array:
        """The forward-looking centre list: the latest phrase in each of the five roles, or -1. (5, predicates)."""
        bunsetsu = self.bunsetsu
        found = np.array([previous(bunsetsu.is_noun & (bunsetsu.grammatical_role == r))[self.chunk] for r in range(5)])
        return np.where(found >= bunsetsu.document_start[self.chunk], found, -1)

    @attribute
    def _last_main(self) -> Array:
        """The last predicate of an earlier sentence, or -1."""
        found = self.sentence.searchsorted(self.sentence) - 1
        return np.where(self.chunk[found] >= self.bunsetsu.document_start[self.chunk], found, -1)

    @attribute
    def last_lemma(self) -> Array:
        return pick(self.frame, self._last_main)

    @attribute
    def last_func(self) -> Array:
        return pick(self.main_func, self._last_main)

    @attribute
    def _neighbours(self) -> Array:
        """The last few predicates up to the end of its sentence, or -1."""
        start, stop = (self.chunk.searchsorted(edge) for edge in self._window)
        found = stop - np.arange(1, 7)[:, None]
        return np.where(found >= start, found, -1)

    @attribute
    def nearby_lemmas(self) -> Array:
        return pick(self.frame, self._neighbours)

    @attribute
    def nearby_funcs(self) -> Array:
        return pick(self.pred_func, self._neighbours)

    @attribute
    def _nouns(self) -> Array:
        """The last few noun phrases up to the end of its sentence, or -1."""
        parse = self.bunsetsu.parse
        rows = parse.candidates.searchsorted(self._window[1]) - np.arange(1, 13)[:, None]
        found = padded(parse.candidates, -1)[np.maximum(rows, -1)]
        return np.where(found >= self._window[0], found, -1)

    @attribute
    def subject_matter(self) -> Array:
        """A bag of those nouns' classes: a shop's page has other exophors than a recipe or a biography."""
        return pick(self.bunsetsu.class256, self._nouns)

    @attribute
    def vocabulary(self) -> Array:
        """A bag of the nouns themselves."""
        return pick(self.bunsetsu.head_bf, self._nouns)

    @attribute
    def position(self) -> Array:
        return np.minimum(self.bunsetsu.sentence_index[self.chunk], 2)

    @attribute
    def sentence_size(self) -> Array:
        bounds = self.bunsetsu.sentence_bounds
        return bucket(bounds[self.sentence + 1] - bounds[self.sentence], 3, 5, 7, 10, 14)

    @attribute
    def context_size(self) -> Array:
        """How many bunsetsu the last few sentences have. Where little has been said, all of it is salient."""
        return bucket(self.bunsetsu.sentence_bounds[self.sentence] - self._window[0], 1, 5, 7, 10, 14, 22)

    @attribute
    def opener(self) -> Array:
        """The sentence's first word, unless it is a noun: a connective or an adverb."""
        bunsetsu = self.bunsetsu
        return (bunsetsu.first_lemma * ~(bunsetsu.is_noun | bunsetsu.verbal))[bunsetsu.segment_start[self.chunk]]

    @attribute
    def _window(self) -> tuple[Array, Array]:
        """The bunsetsu of the last few sentences, its own included."""
        bunsetsu = self.bunsetsu
        back = np.minimum(bunsetsu.sentence_index[self.chunk], STYLE_WINDOW)
        return bunsetsu.sentence_bounds[self.sentence - back], bunsetsu.sentence_bounds[self.sentence + 1]

    def _recent(self, marked: Array) -> Array:
        sums, (start, stop) = prefix_sums(marked), self._window
        return sums[stop] - sums[start]

    def _recent_words(self, *names: str) -> Array:
        return self._recent(self.bunsetsu.count(self._token_modality & self._mask(*names) != 0) > 0)

    @attribute
    def polite(self) -> Array:
        return self._recent_words("polite") > 0

    @attribute
    def style(self) -> Array:
        """Whether the recent text is polite, has a first person, and has a second."""
        bunsetsu = self.bunsetsu
        second = bunsetsu.lexicon.nouns.among(bunsetsu.noun_class, "second")
        return self.polite + 2 * (self._recent(bunsetsu.first_person) > 0) + 4 * (self._recent(second) > 0)

    @attribute
    def register(self) -> Array:
        """Whether the recent text is deferential, and whether it is subjective."""
        deferential = self._recent_words("honorific", "humble", "request", "receive", "favour") > 0
        return deferential + 2 * (self._recent_words("desire", "mental", "address", "question", "trial") > 0)

    @attribute
    def narrative(self) -> Array:
        """Whether none, some or all of the recent sentences end in the past tense."""
        bunsetsu = self.bunsetsu
        ends = bunsetsu.is_last & bunsetsu.verbal
        past = pick(self._modal_bits & self._mask("past"), bunsetsu.predicate) != 0
        return bucket(self._recent(ends & past) / np.maximum(self._recent(ends), 1), 0.01, 0.99)

    @attribute
    def opening(self) -> Array:
        """How the text's first sentence starts and ends. A definition has a topic first and a noun last."""
        bunsetsu = self.bunsetsu
        start = bunsetsu.document_start[self.chunk]
        return combine(bunsetsu.topic[start], bunsetsu.comma[start], bunsetsu.is_noun[bunsetsu.segment_last[start]])

    @attribute
    def defining(self) -> Array:
        """1 if the text opens like a definition."""
        bunsetsu = self.bunsetsu
        start = bunsetsu.document_start[self.chunk]
        return (bunsetsu.topic[start] & bunsetsu.is_noun[bunsetsu.segment_last[start]]).astype(int)
