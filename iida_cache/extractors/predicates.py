"""Discourse attributes of a predicate (the role `pred`). None of them depends on a later sentence."""

import numpy as np

from iida_cache.arrays import Array, bucket, padded, pick, prefix_sums, previous
from iida_cache.extractors.mood import PredicateMood
from iida_cache.scoring.features import attribute, combine

STYLE_WINDOW = 6  # preceding sentences; the window is limited because style changes within a long text


class PredicateAttributes(PredicateMood):
    """Adds the recent topics, vocabulary and style of the text to the attributes in `PredicateSyntax`.

    Attributes have shape (predicates,), and bags (values, predicates). In 花子は来ました。すぐ帰った。, the `topic` of
    帰る encodes a person one sentence back, and `polite` is true.
    """

    def _latest(self, marked: Array) -> Array:
        """Encode the agency and sentence distance of the last marked bunsetsu before the predicate, or 0 if none."""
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
        """The agency and distance of the last topic or subject that can be an agent."""
        return self._latest(self.bunsetsu.is_agent)

    @attribute
    def centres(self) -> Array:
        """The forward-looking centre list, (5, predicates): the latest noun phrase in each grammatical role, or -1."""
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
    def last_mood(self) -> Array:
        """The mood of the sentence before, and whether another voice said it: a question is then being answered."""
        last = self._last_main
        other = (self.speaker[last] != self.speaker) | (self.quotation[last] != self.quotation)
        return (1 + 2 * self.mood[last] + other) * (last >= 0)

    @attribute
    def last_class(self) -> Array:
        return pick(self.class256, self._last_main)

    @attribute
    def quotation(self) -> Array:
        return self.bunsetsu.quotation[self.chunk]

    @attribute
    def protagonists(self) -> Array:
        """The last two agents outside quotations, the latest first, or -1: (2, predicates)."""
        bunsetsu = self.bunsetsu
        earlier = padded(previous(bunsetsu.is_protagonist), -1)
        found = np.array([earlier[self.chunk], earlier[earlier[self.chunk]]])
        return np.where(found >= bunsetsu.document_start[self.chunk], found, -1)

    @attribute
    def protagonist(self) -> Array:
        return self._latest(self.bunsetsu.is_protagonist)

    @attribute
    def narrator(self) -> Array:
        """Whether the recent text has a first person outside quotations, and how many other people: up to 3."""
        bunsetsu = self.bunsetsu
        people = np.minimum(self._recent(bunsetsu.is_protagonist & ~bunsetsu.first_person), 3)
        return (self._recent(bunsetsu.first_person & (bunsetsu.quotation < 0)) > 0) + 2 * people

    @attribute
    def _neighbours(self) -> Array:
        """The last six predicates in `_window`, padded with -1."""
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
        """The last twelve noun phrases in `_window`, padded with -1."""
        parse = self.bunsetsu.parse
        rows = parse.candidates.searchsorted(self._window[1]) - np.arange(1, 13)[:, None]
        found = padded(parse.candidates, -1)[np.maximum(rows, -1)]
        return np.where(found >= self._window[0], found, -1)

    @attribute
    def subject_matter(self) -> Array:
        """A bag of the recent nouns' clusters. Genre predicts exophora: a shop's page differs from a recipe."""
        return pick(self.bunsetsu.class256, self._nouns)

    @attribute
    def vocabulary(self) -> Array:
        """A bag of the recent nouns' lemmas."""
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
        """The bucketed number of bunsetsu in the preceding sentences. In a short context, every phrase is salient."""
        return bucket(self.bunsetsu.sentence_bounds[self.sentence] - self._window[0], 1, 5, 7, 10, 14, 22)

    @attribute
    def opener(self) -> Array:
        """The segment's first lemma, such as a connective or an adverb; 0 if it starts a noun phrase or a predicate."""
        bunsetsu = self.bunsetsu
        return (bunsetsu.first_lemma * ~(bunsetsu.is_noun | bunsetsu.verbal))[bunsetsu.segment_start[self.chunk]]

    @attribute
    def _window(self) -> tuple[Array, Array]:
        """The start and stop rows of the bunsetsu in the predicate's sentence and the STYLE_WINDOW sentences before."""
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
        """Three bits: whether the recent text is polite, has a first-person noun, and has a second-person noun."""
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
        """How the document's first sentence starts and ends. A definition starts with a topic and ends with a noun."""
        bunsetsu = self.bunsetsu
        start = bunsetsu.document_start[self.chunk]
        return combine(bunsetsu.topic[start], bunsetsu.comma[start], bunsetsu.is_noun[bunsetsu.segment_last[start]])

    @attribute
    def defining(self) -> Array:
        """1 if the document opens like a definition, as in 傘は雨を防ぐ道具。"""
        bunsetsu = self.bunsetsu
        start = bunsetsu.document_start[self.chunk]
        return (bunsetsu.topic[start] & bunsetsu.is_noun[bunsetsu.segment_last[start]]).astype(int)
