"""Follows coreference links into entities, and finds each entity's name.

The links are arrays. Objects are made only when a caller asks for them, since many callers never do.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from iida_cache.arguments import Entity, Mention
from iida_cache.arrays import Array
from iida_cache.extractors.mentions import FORMAL, NAME, NOUN, POINTING, PRONOUN, SAME
from iida_cache.frontend.text.markup import plain
from iida_cache.resolvers.coreference import NO_LINK
from iida_cache.resolvers.fillers import Fillers

_TELLING = {NAME: 3, NOUN: 2, POINTING: 2, FORMAL: 1, PRONOUN: 0, SAME: 0}  # how well each kind names an entity


class Strings(dict[str, str]):
    """Gives one object for equal strings, since a long text repeats its words."""

    def __missing__(self, text: str) -> str:
        self[text] = text
        return text


@dataclass(slots=True, eq=False)
class Chain:
    """An entity while its mentions are being read."""

    number: int
    name: str
    telling: int


@dataclass(slots=True)
class Linked:
    mention: Mention
    chain: Chain
    antecedent: int  # the offset of its head, or NO_LINK
    stands_for: str | None  # the noun phrase at the end of the links from a pronoun; any other mention is its own
    probability: float  # that all those links are right


class Chains(dict[int, Linked]):
    """The mentions of one document, by the offset of their head."""

    count = 0  # of its chains so far

    def read(self, fillers: Fillers, document: int, rows: Array) -> None:
        """Add these bunsetsu. Their antecedents must be among them, or have been added before."""
        tokens, chunks = fillers.parse.tokens, fillers.parse.chunks
        text, visible = tokens.texts[document], tokens.visible(document)
        rows = rows[tokens.start[chunks.noun[rows]].argsort()]
        noun, shared = chunks.noun[rows], Strings()
        spans = (
            tokens.start[chunks.phrase[rows]],
            tokens.end[chunks.phrase_last[rows]],
            tokens.start[noun],
            tokens.end[noun],
        )
        for columns in np.array_split(
            np.array([*spans, fillers.kind[rows], fillers.link[rows], rows]), len(rows) // 5000 + 1, 1
        ):
            scores = fillers.link_score[columns[-1]].tolist()
            for start, end, head, head_end, kind, antecedent, _, score in zip(*columns.tolist(), scores, strict=True):
                span, phrase = (start, end), shared[text[start:end]]
                name = phrase if visible is text else shared[plain(visible[start:end])]
                telling = _TELLING[kind]
                own = span if (head, head_end) == span else (head, head_end)
                if earlier := self.get(antecedent):
                    linked = Linked(Mention(phrase, span, own, score), earlier.chain, antecedent, name, 1.0)
                    if not telling:
                        linked.stands_for, linked.probability = earlier.stands_for, earlier.probability * score
                    elif telling > linked.chain.telling:
                        linked.chain.name, linked.chain.telling = name, telling
                else:
                    chain, self.count = Chain(self.count, name, telling), self.count + 1
                    linked = Linked(Mention(phrase, span, own), chain, NO_LINK, name if telling > 1 else None, 1.0)
                self[head] = linked


class Entities:
    """The entities of one result."""

    def __init__(self, fillers: Fillers, document: int) -> None:
        self._source = fillers, document

    @classmethod
    def of(cls, mentions: dict[int, Linked]) -> "Entities":
        """The entities of some mentions that have been read already."""
        entities = cls.__new__(cls)
        entities.mentions, entities._by_chain = mentions, _entities(mentions)
        return entities

    @cached_property
    def mentions(self) -> dict[int, Linked]:
        """Those that have a link, are linked to, or fill a slot."""
        fillers, document = vars(self).pop("_source")
        parse, chains = fillers.parse, Chains()
        first, stop = parse.tokens.document_sentences[document : document + 2]
        rows = parse.candidates[parse.sentence_candidates[first] : parse.sentence_candidates[stop]]
        filler = fillers.filler[parse.sentence_predicates[first] : parse.sentence_predicates[stop]]
        links, heads = fillers.link[rows], parse.tokens.start[parse.chunks.noun[rows]]
        targets, filled = set(links.tolist()), set(filler.ravel().tolist())
        wanted = [head in targets or row in filled for head, row in zip(heads.tolist(), rows.tolist(), strict=True)]
        chains.read(fillers, document, rows[np.array(wanted, bool) | (links != NO_LINK)])
        return chains

    @cached_property
    def _by_chain(self) -> dict[Chain, Entity]:
        return _entities(self.mentions)

    def __iter__(self) -> Iterator[Entity]:
        return iter(self._by_chain.values())

    def at(self, head: int) -> Entity:
        return self._by_chain[self.mentions[head].chain]

    def __reduce__(self) -> tuple[Any, ...]:
        return Entities.of, (self.mentions,)  # without the rest of the batch


def _entities(mentions: dict[int, Linked]) -> dict[Chain, Entity]:
    found: dict[Chain, Entity] = {}
    for linked in mentions.values():
        if linked.chain not in found:
            found[linked.chain] = Entity(linked.chain.number, linked.chain.name, [])
        found[linked.chain].mentions.append(linked.mention)
    return found
