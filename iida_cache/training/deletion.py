"""Labelled zeros from raw text, after PZERO (Konno et al. 2021): delete a phrase whose referent is known anyway.

A repeated noun refers to its earlier mention, 彼 and 彼女 to an earlier person, and 私 to the author. A first model
reads the whole sentence and says which slots the phrase fills, so the examples are model-labelled.

Writers repeat a noun just where a zero would be misread, so these examples alone lean against the plainest reading.
Spliced ones lean the other way: any phrase of a short sentence is deleted, and another short sentence that names the
same noun is put in front.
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

_SURE = 0.6  # the first model's least score
_REACH = 3  # sentences between a phrase and its earlier mention
_LONGEST = 400  # characters of context
_SHORT = range(8, 41)  # characters of a sentence to splice
_ASIDE = 0.3  # the share of spliced subjects that must outlast a sentence with no person in it
_SUBORDINATE = 0.2  # the share kept of slots below the main clause, whose zeros seldom leave their sentence


class Lead(NamedTuple):
    """The text that goes before a sentence, and the heads of the deleted phrase's mentions in it."""

    text: str
    mentions: list[Span]


def deletions(texts: Iterable[str], model: Model, rng: np.random.Generator) -> Iterator[Gold]:
    """Short documents, each with one phrase deleted from its last sentence. Only that phrase's slots are labelled."""
    donors: dict[tuple[int, bool] | None, Lead] = {}  # by entity, and whether it is a subject there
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
        """Each sentence in its own context. With a modifier other than この or その, a noun may name something new."""
        for chunk in self._among(self.deletable, sentence):
            pointing = self.bunsetsu.determiner[chunk] in (stable_hash("この"), stable_hash("その"))
            if self.leftmost[chunk] == chunk - pointing and (context := self._context(chunk)):
                yield from self._delete(chunk, context)

    def splices(self, sentence: int, donors: dict[tuple[int, bool] | None, Lead]) -> Iterator[Gold]:
        """Each short sentence after a donor. It then becomes one itself; under None, if it names no person."""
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
        """The text from the sentence of the phrase's last mention, or from the one before that."""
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
        # After another person's sentence, 私は is there to change the subject: a zero would not mean the author.
        if end - start > _LONGEST or (
            author and (inside & self.subject[earlier] & (bunsetsu.agency[earlier] == 2)).any()
        ):
            return None
        mentions = earlier[inside & (bunsetsu.first_person[earlier] if author else same)]
        return Lead(self._text(sentence)[start:end], [self._span(bunsetsu.noun[each], start) for each in mentions])

    def _delete(self, chunk: int, context: Lead) -> Iterator[Gold]:
        """The context, then the sentence without the phrase and its modifiers; nothing if no slot is left to ask."""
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
