"""Attributes of a predicate that hint at whose act it is: questions, requests, honorifics, and who is speaking.

もう食べた？ asks about the hearer, おっしゃる is never the speaker's act, and 送ってくれた is done for the speaker.
"""

import numpy as np

from iida_cache.arrays import Array, pick
from iida_cache.extractors.syntax import PredicateSyntax
from iida_cache.frontend import words as w
from iida_cache.scoring.features import attribute, combine, stable_hash

STATEMENT, COMMAND, TE_REQUEST, QUESTION, WONDER, PROPOSAL, AGREEMENT, TELLING = range(8)  # the values of `mood`

_IMPERATIVES = np.array([[stable_hash(f"命令{kind}")] for kind in ("ｅ", "ｉ", "ｒｏ", "ｙｏ")], np.uint32)


class PredicateMood(PredicateSyntax):
    """A value for each predicate."""

    def _has(self, *names: str) -> Array:
        return self._modal_bits & self._mask(*names) != 0

    @attribute
    def _closes_sentence(self) -> Array:
        """Whether it ends its sentence, or a sentence inside a quotation."""
        bunsetsu = self.bunsetsu
        return self.is_last | bunsetsu.quoted[self.chunk] | (self.punctuation == stable_hash("。"))

    @attribute
    def mood(self) -> Array:
        """What its own words do: state, command, request with a bare て, ask, wonder, propose, and so on."""
        tokens, last, closing = self.tokens, self.predicates.stop - 1, self._closes_sentence
        form, asks = tokens.words.form[last], self._has("question") & closing
        wonders = self._has("wonder") | (asks & (self.bunsetsu.particle[self.chunk] == stable_hash("な")))
        tests = [
            (form == _IMPERATIVES).any(0),
            tokens.has(w.TE)[last] & closing & ~asks,
            asks & ~wonders,
            wonders,
            self._has("volition"),
            closing & (self.bunsetsu.particle[self.chunk] == stable_hash("ね")),
            closing & self._has("address"),
        ]
        return np.array([np.zeros_like(closing), *tests]).argmax(0)

    @attribute
    def main_mood(self) -> Array:
        return self.mood[self.main]

    @attribute
    def respect(self) -> Array:
        """0 if plain, 1 if it honours its subject (お読みになる), 2 if it humbles it (お送りする), 3 for both."""
        prefixed = self.prefix & (self.kind == 2)
        honorific = self._has("honorific") | (self.prefix & ~prefixed)
        humble = self._has("humble") | (prefixed & ~self._has("honorific", "request", "receive", "favour"))
        return honorific + 2 * humble

    @attribute
    def giving(self) -> Array:
        """Which way a favour goes: 1 to the speaker's side (くれる), 2 to the subject (もらう), 3 away (あげる)."""
        tests = [self._has("inward", "request"), self._has("receive", "favour"), self._has("outward")]
        return np.array([np.zeros(len(self.chunk), bool), *tests]).argmax(0)

    @attribute
    def negative(self) -> Array:
        return self._has("negative")

    @attribute
    def speaker(self) -> Array:
        return self.tokens.sentence_speaker[self.sentence]

    @attribute
    def turn(self) -> Array:
        """0 in narration, 1 in a quotation, 2 later in a dialogue's turn, and 3 in the first sentence of a turn."""
        speakers, sentence = self.tokens.sentence_speaker, self.sentence
        same = (speakers[sentence - 1] == self.speaker) & (self.tokens.sentence_index[sentence] > 0)
        return np.where(self.speaker == 0, self.in_quote, 3 - same)

    @attribute
    def governor_form(self) -> Array:
        """The respect, giving and voice of the governor, which often has the same subject."""
        return pick(combine(self.respect + 1, self.giving, self.voice), self.governor)

    @attribute
    def governor_class(self) -> Array:
        return pick(self.class256, self.governor)
