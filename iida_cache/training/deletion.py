"""Makes training examples from raw text by deleting a phrase whose referent is known, after PZERO (Konno et al. 2021).

A repeated noun is taken to refer to its earlier mention, 彼 and 彼女 to an earlier person, and 私 to the author. For
example, 花子が来た。花子は座った。 becomes 花子が来た。座った。, with 花子 as the subject of 座る. A teacher model
reads the intact sentence and predicts which slots the phrase fills, so the examples are model-labelled.

Writers tend to repeat a noun exactly where a zero pronoun would be misread, so these *repeats* are biased against the
most obvious antecedent. *Splices* have the opposite bias and balance them: a phrase is deleted from a short sentence,
and another short sentence that mentions the same noun (the *donor*) is put in front of it.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from iida_cache.arguments import ArgumentType, Case, Referent
from iida_cache.arrays import Array
from iida_cache.batching import batches
from iida_cache.corpora.gold import Gold, GoldChunk, GoldPhrase, Slot
from iida_cache.document import Span
from iida_cache.extractors.bunsetsu import MARKERS, BunsetsuAttributes, Knowledge
from iida_cache.frontend import words as w
from iida_cache.frontend.source import Source
from iida_cache.resolvers.fillers import Fillers
from iida_cache.resolvers.model import Model
from iida_cache.scoring.features import stable_hash

_SURE = 0.6  # the minimum score of a teacher's label
_REACH = 3  # the maximum distance in sentences from a phrase to its earlier mention
_LONGEST = 400  # the maximum context length in characters
_SHORT = range(8, 41)  # the length in characters of a sentence that can be spliced
_ASIDE = 0.3  # the probability of inserting a sentence without people between a donor and a deleted human subject
_SUBORDINATE = 0.2  # the sampling rate for subordinate clauses, whose zeros are rarely inter-sentential


class Lead(NamedTuple):
    """The context to put before a sentence, and the head spans of the deleted phrase's mentions in that context."""

    text: str
    mentions: list[Span]


def deletions(texts: Iterable[str], model: Model, rng: np.random.Generator) -> Iterator[Gold]:
    """Yield short documents with one phrase deleted from the last sentence. Only that phrase's slots are labelled."""
    donors: dict[tuple[int, bool] | None, Lead] = {}  # keyed by entity and whether it is the donor's subject
    for batch in batches(texts, len):
        parse = model.frontend([Source(text) for text in batch])
        parsed = _Parsed(model.fill(parse, model.policy(), min_score=_SURE), model.knowledge, rng)
        for sentence in range(len(parse.tokens.sentence_span)):
            yield from parsed.repeats(sentence)
            yield from parsed.splices(sentence, donors)


class _Parsed:
    def __init__(self, fillers: Fillers, knowledge: Knowledge, rng: np.random.Generator) -> None:
        self.filler, self.parse, self.rng = fillers.filler, fillers.parse, rng
        bunsetsu = self.bunsetsu = BunsetsuAttributes(fillers.parse, knowledge)
        tokens = self.tokens = fillers.parse.tokens
        self.third = bunsetsu.lexicon.nouns.among(bunsetsu.noun_class, "third")
        self.pronoun = tokens.has(w.PRONOUN)[bunsetsu.stem]
        vague = tokens.has(w.DEPENDENT | w.NUMBER)[bunsetsu.stem] | (bunsetsu.pos2 == stable_hash("名詞,副詞可能"))
        vague |= self.pronoun & ~(bunsetsu.first_person | self.third)
        self.names = (
            bunsetsu.is_noun & ~vague & ~bunsetsu.in_parentheses & ~bunsetsu.in_quote & (bunsetsu.brackets == 0)
        )
        self.marked = np.isin(bunsetsu.marker, [MARKERS.index(each) for each in "はがをに"])
        self.deletable = self.names & self.marked & np.isin(bunsetsu.rows, self.filler)
        self.subject = bunsetsu.is_topic | bunsetsu.is_subject
        self.leftmost = bunsetsu.rows.tolist()
        for chunk, head in enumerate(bunsetsu.head.tolist()):
            if head >= 0:
                self.leftmost[head] = min(self.leftmost[head], self.leftmost[chunk])

    def repeats(self, sentence: int) -> Iterator[Gold]:
        """Delete repeated phrases. Skip those with a modifier other than この or その, which may name a new entity."""
        for chunk in self._among(self.deletable, sentence):
            pointing = self.bunsetsu.determiner[chunk] in (stable_hash("この"), stable_hash("その"))
            if self.leftmost[chunk] == chunk - pointing and (context := self._context(chunk)):
                yield from self._delete(chunk, context)

    def splices(self, sentence: int, donors: dict[tuple[int, bool] | None, Lead]) -> Iterator[Gold]:
        """Splice a short sentence after donors, then register it as a donor: also under None if it names no person."""
        bunsetsu, (start, end) = self.bunsetsu, self.tokens.sentence_span[sentence].tolist()
        text = self._text(sentence)[start:end]
        if end - start not in _SHORT or not set(text).isdisjoint("「」『』（）()"):
            return
        for chunk in self._among(self.deletable, sentence):
            key = int(bunsetsu.entity[chunk]), bool(self.subject[chunk] and bunsetsu.agency[chunk] >= 2)
            if context := donors.get(None) if bunsetsu.first_person[chunk] else donors.pop(key, None):
                if key[1] and None in donors and self.rng.random() < _ASIDE:
                    context = context._replace(text=context.text + donors[None].text)
                yield from self._delete(chunk, context)
        names = self._among(self.names, sentence)
        for chunk in names:
            if self.marked[chunk] or bunsetsu.is_last[chunk]:
                donor = Lead(text + "\n", [self._span(bunsetsu.noun[chunk], start)])
                donors.update(
                    {(int(bunsetsu.entity[chunk]), role): donor for role in (False, bool(self.subject[chunk]))}
                )
        if names and (bunsetsu.agency[names] < 2).all():
            donors[None] = Lead(text + "\n", [])

    def _context(self, chunk: int) -> Lead | None:
        """Return the context, which starts at the sentence of the phrase's last mention or, at random, one earlier."""
        bunsetsu, sentence = self.bunsetsu, int(self.bunsetsu.sentence[chunk])
        opening = sentence - bunsetsu.sentence_index[chunk]
        earlier = np.arange(*bunsetsu.sentence_bounds[[max(opening, sentence - _REACH), sentence]])
        same = bunsetsu.first_mention[earlier] == bunsetsu.first_mention[chunk]
        if self.third[chunk] and not same.any():
            same = (bunsetsu.agency[earlier] == 2) & ~self.pronoun[earlier] & self.marked[earlier]
        author = bunsetsu.first_person[chunk]
        if not (len(earlier) if author else same.any()):
            return None
        first = max(opening, (sentence - 1 if author else bunsetsu.sentence[earlier[same][-1]]) - self.rng.integers(2))
        inside = bunsetsu.sentence[earlier] >= first
        start, end = int(self.tokens.sentence_span[first, 0]), int(self.tokens.sentence_span[sentence, 0])
        # After a sentence about someone else, 私は signals a change of subject, so a zero would not mean the author.
        if end - start > _LONGEST or (
            author and (inside & self.subject[earlier] & (bunsetsu.agency[earlier] == 2)).any()
        ):
            return None
        mentions = earlier[inside & (bunsetsu.first_person[earlier] if author else same)]
        return Lead(self._text(sentence)[start:end], [self._span(bunsetsu.noun[each], start) for each in mentions])

    def _delete(self, chunk: int, context: Lead) -> Iterator[Gold]:
        """Yield the context plus the sentence without the phrase and its modifiers, if a labelled slot remains."""
        tokens, chunks, predicates = self.tokens, self.parse.chunks, self.parse.predicates
        sentence = chunks.sentence[chunk]
        (start, end), text = tokens.sentence_span[sentence].tolist(), self._text(sentence)
        cut, resume = int(tokens.start[chunks.first[self.leftmost[chunk]]]), int(tokens.end[chunks.stop[chunk] - 1])
        before = context.text + text[start:cut]
        referents = frozenset([Referent.AUTHOR] if self.bunsetsu.first_person[chunk] else [])
        kind = ArgumentType.EXOPHORA if referents else ArgumentType.INTER
        spans, slots = list(context.mentions), []
        for row in range(*self.parse.sentence_predicates[sentence : sentence + 2]):
            cases = [case for case, filler in zip(Case, self.filler[row], strict=True) if filler == chunk]
            wanted = self.bunsetsu.is_last[predicates.chunk[row]] or self.rng.random() < _SUBORDINATE
            if cases and wanted and tokens.start[predicates.token[row]] >= resume:
                slots.append(Slot(len(spans), cases[0], kind, frozenset(range(len(context.mentions))), referents))
                spans.append(self._span(predicates.token[row], resume - len(before)))
        if slots:
            phrases = [GoldPhrase((span,), 0) for span in spans]
            yield Gold("", before + text[resume:end], [], [GoldChunk(-1, 0, 0)], phrases, [], slots)

    def _among(self, marked: Array, sentence: int) -> list[int]:
        return [chunk for chunk in range(*self.parse.sentence_chunks[sentence : sentence + 2]) if marked[chunk]]

    def _text(self, sentence: int) -> str:
        return self.tokens.texts[self.tokens.sentence_document[sentence]]

    def _span(self, token: int, origin: int) -> Span:
        return int(self.tokens.start[token]) - origin, int(self.tokens.end[token]) - origin
