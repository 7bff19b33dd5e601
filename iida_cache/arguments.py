"""The parts of a result: predicates, and the argument in each of their slots."""

from dataclasses import dataclass, field
from enum import StrEnum
from numbers import Real
from typing import Any

from iida_cache.document import Span
from iida_cache.errors import UsageError


def check_score(least: float) -> None:
    if not (isinstance(least, Real) and 0 <= least <= 1):
        raise UsageError(f"the least score must lie between 0 and 1, not {least!r}")


class _Label(StrEnum):
    def __repr__(self) -> str:
        return repr(self.value)


class Case(_Label):
    """The case of the predicate as written: the subject of a passive is NOM."""

    NOM = "NOM"
    ACC = "ACC"
    DAT = "DAT"


class ArgumentType(_Label):
    """Where an argument was found. All but DEP are zeros."""

    DEP = "dep"
    INTRA = "intra"
    INTER = "inter"
    EXOPHORA = "exophora"


class Referent(_Label):
    """Who an exophor stands for."""

    AUTHOR = "author"
    READER = "reader"
    GENERAL = "general"


class Voice(_Label):
    """PASSIVE stands for every use of れる and られる, the potential and honorific ones too."""

    ACTIVE = "active"
    PASSIVE = "passive"
    CAUSATIVE = "causative"
    CAUSATIVE_PASSIVE = "causative-passive"


@dataclass(slots=True)
class Argument:
    """The filler of one slot: a noun phrase of the text, or else a `referent`."""

    predicate: "Predicate" = field(repr=False, compare=False)
    case: Case
    type: ArgumentType
    score: float
    text: str | None = None
    span: Span | None = None
    head: Span | None = None
    referent: Referent | None = None

    @property
    def is_zero(self) -> bool:
        return self.type is not ArgumentType.DEP

    def to_dict(self) -> dict[str, Any]:
        filler: dict[str, Any]
        if self.span and self.head:
            filler = {"text": self.text, "span": list(self.span), "head": list(self.head)}
        else:
            filler = {"referent": str(self.referent)}
        return {"case": str(self.case), "type": str(self.type), **filler, "score": self.score}


@dataclass(slots=True)
class Predicate:
    """A verb, an adjective or a noun with a copula. `head` is its main content word."""

    text: str
    lemma: str
    span: Span
    head: Span
    sentence: int
    voice: Voice
    arguments: list[Argument] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "lemma": self.lemma,
            "span": list(self.span),
            "head": list(self.head),
            "sentence": self.sentence,
            "voice": str(self.voice),
            "arguments": [argument.to_dict() for argument in self.arguments],
        }
