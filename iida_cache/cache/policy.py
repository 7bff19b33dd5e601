"""The protocol that every cache policy follows, a user's own included."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol, runtime_checkable

from iida_cache.document import Bunsetsu, Sentence
from iida_cache.extractors.bunsetsu import BunsetsuAttributes


class DescribedSentence(Sentence):
    """A sentence as a policy gets it. The learned policies also read the `attributes` of its bunsetsu."""

    __slots__ = ("attributes",)

    def __init__(self, attributes: BunsetsuAttributes, row: int) -> None:
        self.parse, self.row, self.attributes = attributes.parse, row, attributes


class Cache(Protocol):
    """One document's state. For each sentence in turn, `candidates` is called, and then `update`."""

    def candidates(self, sentence: DescribedSentence) -> Iterable[Bunsetsu]:
        """The candidates of earlier sentences among which this sentence's zeros may find an antecedent."""

    def update(self, sentence: DescribedSentence, answers: Sequence[Bunsetsu]) -> None:
        """Take in a resolved sentence. `answers` holds the antecedent of each of its zeros that has one."""


class BoundedCache(ABC):
    """A cache that can say what it holds, so that the rest of a long document can be dropped from memory."""

    @abstractmethod
    def held(self) -> list[int]:
        """The rows of the bunsetsu that it may still give as candidates."""

    @abstractmethod
    def renumber(self, rows: Mapping[int, int], before: int, after: int) -> None:
        """Go on in another parse. `rows` has the new row of each bunsetsu, and sentence `before` becomes `after`."""


@runtime_checkable
class CachePolicy(Protocol):
    """Makes a cache for each document.

    A policy that ignores `answers` can set `needs_answers = False`. It is then given none, and many sentences are
    resolved at once, which is much faster.
    """

    def start(self) -> Cache: ...
