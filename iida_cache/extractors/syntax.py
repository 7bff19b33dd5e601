"""Attributes of a predicate within its sentence: its own tokens, its dependents and its dependency head."""

import numpy as np

from iida_cache.arrays import Array, padded, pick
from iida_cache.extractors.bunsetsu import MARKERS, BunsetsuAttributes
from iida_cache.frontend import words as w
from iida_cache.frontend.predicates import takes_suru
from iida_cache.frontend.shapes import hash_runs
from iida_cache.scoring.features import Attributes, attribute, combine, mix, stable_hash

_CORE = sum(1 << MARKERS.index(marker) for marker in "がをにはもと")


class PredicateSyntax(Attributes):
    """The sentence-level attributes of every predicate. They have shape (predicates,), and bags (values, predicates).

    For 読む in 花子が本を読んだ, `filled` has the bits of が and を, and `tense` has the bit of `past`.
    """

    def __init__(self, bunsetsu: BunsetsuAttributes) -> None:
        self.bunsetsu, self.predicates, self.tokens = bunsetsu, bunsetsu.predicates, bunsetsu.tokens
        chunk, token, words = bunsetsu.predicates.chunk, bunsetsu.predicates.token, bunsetsu.words
        self.chunk, self.sentence, self.head = chunk, bunsetsu.sentence[chunk], bunsetsu.head[chunk]
        self.head_bf, self.pos, self.voice = words.lemma[token], words.pos[token], bunsetsu.predicates.voice
        self.ending, self.punctuation = bunsetsu.ending[chunk], bunsetsu.punctuation[chunk]
        self.is_last, self.in_quote = bunsetsu.is_last[chunk], bunsetsu.in_quote[chunk]
        self.bias = np.zeros(len(chunk), np.uint32)
        self.row = bunsetsu.preferences.predicate_rows(self.frame)
        statistics = bunsetsu.preferences.predicates.take(self.row, 0).T  # in the order of PREDICATE_COLUMNS
        self.frequency, self.class32, self.class256 = statistics[:3]
        self.ga_share, self.wo_share, self.ni_share, self.to_share = statistics[3:7]
        self.nom_animacy, self.acc_animacy, self.dat_animacy = statistics[7:]

    # The predicate's own tokens

    @attribute
    def _stop(self) -> Array:
        """The token where the predicate's function words stop: at the next predicate or the end of the bunsetsu."""
        following = padded(self.predicates.first, len(self.tokens))[1:]
        return np.minimum(self.bunsetsu.chunks.stop[self.chunk], following)

    @attribute
    def kind(self) -> Array:
        """Verb, adjective, noun with する, na-adjective, or noun with a copula."""
        own, suru = self.tokens.words.flags[self.predicates.token], takes_suru(self.tokens, self.predicates.token)
        tests = [own & w.VERB, own & w.ADJECTIVE, suru, own & w.ADJECTIVAL, np.ones_like(own)]
        return (np.array(tests) != 0).argmax(0)

    @attribute
    def form(self) -> Array:
        return combine(self.kind, self.voice)

    @attribute
    def frame(self) -> Array:
        """A hash of the lemma, kind and voice, which together identify a case frame."""
        return combine(self.head_bf, self.form)

    @attribute
    def pred_voice(self) -> Array:
        return self.voice

    @attribute
    def pred_func(self) -> Array:
        return hash_runs(self.bunsetsu.function_words, self.predicates.token + 1, self._stop)

    @attribute
    def auxiliaries(self) -> Array:
        """A bag of the lemmas that follow the main word."""
        after = self.predicates.token + np.arange(1, 6)[:, None]
        return self.tokens.words.lemma.take(after, mode="clip") * (after < self._stop)

    @attribute
    def auxiliary_verbs(self) -> Array:
        """A hash of the verbs and adjectives after the main word, which can change its cases: もらう, できる, ある."""
        verbs = mix(self.tokens.words.lemma.copy()) * self.tokens.has(w.VERB | w.ADJECTIVE)
        return hash_runs(verbs, self.predicates.token + 1, self.predicates.stop)

    @attribute
    def prefix(self) -> Array:
        """Whether it starts with an honorific お, ご or 御."""
        first = self.predicates.first
        letter = self.tokens.words.first_char[first]
        nominal = self.tokens.has(w.PREFIX | w.NOUN)[first]
        return nominal & ((letter == ord("お")) | (letter == ord("ご")) | (letter == ord("御")))

    @attribute
    def inside(self) -> Array:
        """Three bits: whether its bunsetsu has an earlier predicate, a later predicate, and a later noun."""
        shared = self.chunk[1:] == self.chunk[:-1]
        after, before = np.zeros((2, len(self.chunk)), bool)
        after[:-1] = before[1:] = shared
        return before + 2 * after + 4 * (self.bunsetsu.chunks.noun[self.chunk] > self.predicates.token)

    @attribute
    def _token_modality(self) -> Array:
        return (1 << self.bunsetsu.lexicon.modality(self.tokens.words.lemma)) & ~1

    @attribute
    def _modal_bits(self) -> Array:
        edges = np.stack([self.predicates.token, self._stop], 1).ravel()
        return np.bitwise_or.reduceat(padded(self._token_modality, 0), edges)[::2]

    def _mask(self, *names: str) -> int:
        return self.bunsetsu.lexicon.modality.bits(*names)

    @attribute
    def modality(self) -> Array:
        """A bit mask of its tokens' lexicon `modality` classes, except polite, past, negative and progressive."""
        imperative = self.tokens.words.form[self.predicates.stop - 1] == stable_hash("命令ｉ")
        return self._modal_bits & ~self._mask("polite", "past", "negative", "progressive") | imperative

    @attribute
    def tense(self) -> Array:
        return self._modal_bits & self._mask("polite", "past", "progressive")

    # Its dependents

    @attribute
    def filled(self) -> Array:
        """A bit mask of which of が, を, に, は, も and と mark its dependents."""
        return self.bunsetsu.filled[self.chunk] & _CORE

    @attribute
    def all_filled(self) -> Array:
        return self.bunsetsu.filled[self.chunk]

    @attribute
    def quotes(self) -> Array:
        """The ending of its nearest dependent that is a predicate, such as と for a quotation."""
        return pick(self.bunsetsu.ending, self.bunsetsu.children(self.bunsetsu.verbal)[self.chunk])

    @attribute
    def _before(self) -> Array:
        before = self.bunsetsu.preceding[self.chunk]
        return np.where(self.bunsetsu.head[before] == self.chunk, before, -1)

    @attribute
    def previous_mark(self) -> Array:
        """The `mark` of the preceding bunsetsu, if that depends on the predicate."""
        return pick(self.bunsetsu.mark, self._before)

    @attribute
    def previous_lemma(self) -> Array:
        """The lemma of that dependent, which may form an idiom with the predicate, such as 気にする."""
        return pick(self.bunsetsu.main_lemma, self._before)

    @attribute
    def own_topic(self) -> Array:
        """One plus the agency of its dependent with は or も, or 0 if it has none."""
        bunsetsu = self.bunsetsu
        topics = bunsetsu.is_topic | (bunsetsu.is_noun & (bunsetsu.marker == MARKERS.index("も")))
        return pick(bunsetsu.agency + 1, bunsetsu.children(topics)[self.chunk])

    @attribute
    def own_subject(self) -> Array:
        return pick(self.bunsetsu.agency + 1, self.bunsetsu.children(self.bunsetsu.is_subject)[self.chunk])

    @attribute
    def _arguments(self) -> Array:
        """Its dependents with が or は, with を and with に, or -1: (3, predicates)."""
        bunsetsu = self.bunsetsu
        marked = bunsetsu.is_subject | bunsetsu.is_topic, *(bunsetsu.marker == MARKERS.index(each) for each in "をに")
        return np.array([bunsetsu.children(each & bunsetsu.is_noun)[self.chunk] for each in marked])

    @attribute
    def argument_lemmas(self) -> Array:
        return combine(pick(self.bunsetsu.head_bf, self._arguments), np.arange(3)[:, None])

    @attribute
    def argument_classes(self) -> Array:
        return pick(self.bunsetsu.class256, self._arguments) + np.array([[0], [256], [512]])

    # Its dependency head, and the predicates above it

    @attribute
    def head_noun_class(self) -> Array:
        """The lexicon class of the noun that it modifies. Nouns such as こと and 予定 are never its arguments."""
        return pick((self.bunsetsu.noun_class + 1) * self.bunsetsu.is_noun, self.head)

    @attribute
    def head_lemma(self) -> Array:
        return pick(self.bunsetsu.main_lemma, self.head)

    @attribute
    def head_category(self) -> Array:
        return pick(self.bunsetsu.category, self.head)

    @attribute
    def head_mark(self) -> Array:
        return pick(self.bunsetsu.mark, self.head)

    @attribute
    def head_agency(self) -> Array:
        return pick(self.bunsetsu.agency + self.bunsetsu.is_noun, self.head)

    @attribute
    def head_class(self) -> Array:
        return pick(self.bunsetsu.class256, self.head)

    @attribute
    def governor(self) -> Array:
        """The nearest predicate above it in the tree, or -1."""
        above = padded(self.bunsetsu.predicate, -1)[self.bunsetsu.ancestors[1:, self.chunk]]
        return above[(above >= 0).argmax(0), np.arange(len(self.chunk))]

    @attribute
    def governor_lemma(self) -> Array:
        return pick(self.frame, self.governor)

    @attribute
    def governor_modality(self) -> Array:
        return pick(self.modality + (1 << 30), self.governor)

    @attribute
    def governor_filled(self) -> Array:
        return pick(combine(self.filled + 1, self.form), self.governor)

    @attribute
    def main(self) -> Array:
        """The last predicate of its segment."""
        return self.chunk.searchsorted(self.bunsetsu.segment_last[self.chunk], "right") - 1

    @attribute
    def main_lemma(self) -> Array:
        return self.frame[self.main]

    @attribute
    def main_modality(self) -> Array:
        return self.modality[self.main]

    @attribute
    def main_tense(self) -> Array:
        return self.tense[self.main]

    @attribute
    def main_func(self) -> Array:
        return combine(self.pred_func, self.punctuation)[self.main]

    @attribute
    def depth(self) -> Array:
        return (self.bunsetsu.ancestors[1:4, self.chunk] < len(self.bunsetsu.head)).sum(0)
