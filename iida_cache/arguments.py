"""The result types: predicates and their arguments. A slot is one case of one predicate, and holds one argument."""

from dataclasses import dataclass, field
from enum import StrEnum
from numbers import Real
from typing import Any, Protocol

from iida_cache.document import Span
from iida_cache.errors import UsageError


def check_score(least: float) -> None:
    if not (isinstance(least, Real) and 0 <= least <= 1):
        raise UsageError(f"the least score must lie between 0 and 1, not {least!r}")


class _Label(StrEnum):
    def __repr__(self) -> str:
        return repr(self.value)


class Case(_Label):
    """A surface case: NOM is が, ACC is を and DAT is に. The subject of a passive is NOM, as it is written."""

    NOM = "NOM"
    ACC = "ACC"
    DAT = "DAT"


class ArgumentType(_Label):
    """Where an argument is, relative to its predicate. Every type but DEP is a zero pronoun.

    DEP is linked to the predicate by a dependency arc, INTRA is elsewhere in the same sentence, INTER is in another
    sentence, and EXOPHORA is not in the text.
    """

    DEP = "dep"
    INTRA = "intra"
    INTER = "inter"
    EXOPHORA = "exophora"


class Referent(_Label):
    """Who an exophoric argument refers to. GENERAL means unspecified people."""

    AUTHOR = "author"
    READER = "reader"
    GENERAL = "general"


class Voice(_Label):
    """A predicate's voice. PASSIVE covers every use of れる and られる, including the potential and the honorific."""

    ACTIVE = "active"
    PASSIVE = "passive"
    CAUSATIVE = "causative"
    CAUSATIVE_PASSIVE = "causative-passive"


@dataclass(slots=True)
class Mention:
    """A noun phrase that stands for an entity. `score` is the probability of its link to an earlier mention."""

    text: str
    span: Span
    head: Span
    score: float | None = None

    def to_dict(self) -> dict[str, Any]:
        found = {"text": self.text, "span": list(self.span), "head": list(self.head)}
        return found if self.score is None else {**found, "score": self.score}


@dataclass(slots=True)
class Entity:
    """Someone or something that the text mentions. `name` is its most telling mention: 花子 rather than 彼女."""

    id: int
    name: str
    mentions: list[Mention]

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "name": self.name, "mentions": [mention.to_dict() for mention in self.mentions]}


class EntityIndex(Protocol):
    def at(self, head: int) -> Entity:
        """The entity of the mention whose head starts at this offset."""


@dataclass(slots=True)
class Argument:
    """The filler of one slot: a noun phrase in the text, or an exophoric `referent`.

    For a noun phrase, `span` holds its character offsets, and `head` holds those of its last noun.
    """

    predicate: "Predicate" = field(repr=False, compare=False)
    case: Case
    type: ArgumentType
    score: float
    text: str | None = None
    span: Span | None = None
    head: Span | None = None
    referent: Referent | None = None
    speaker: str | None = None  # the participant of a dialogue that it stands for
    _entities: EntityIndex | None = field(default=None, repr=False, compare=False)

    @property
    def entity(self) -> Entity | None:
        """None for an exophor."""
        return self._entities.at(self.head[0]) if self._entities and self.head else None

    @property
    def is_zero(self) -> bool:
        return self.type is not ArgumentType.DEP

    def to_dict(self) -> dict[str, Any]:
        filler: dict[str, Any]
        if self.span and self.head:
            filler = {"text": self.text, "span": list(self.span), "head": list(self.head)}
        else:
            filler = {"referent": str(self.referent)}
        if entity := self.entity:
            filler["entity"] = entity.id
        if self.speaker is not None:
            filler["speaker"] = self.speaker
        return {"case": str(self.case), "type": str(self.type), **filler, "score": self.score}


@dataclass(slots=True)
class Predicate:
    """A verb, an adjective or a noun with a copula. `span` covers 忘れてしまった, and `head` covers 忘れ."""

    text: str
    lemma: str
    span: Span
    head: Span
    sentence: int
    voice: Voice
    arguments: list[Argument] = field(default_factory=list)
    negated: bool = False

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "lemma": self.lemma,
            "span": list(self.span),
            "head": list(self.head),
            "sentence": self.sentence,
            "voice": str(self.voice),
            "negated": self.negated,
            "arguments": [argument.to_dict() for argument in self.arguments],
        }
