"""The interface that every cache policy implements, including user-defined ones."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol, runtime_checkable

from iida_cache.document import Bunsetsu, Sentence
from iida_cache.extractors.bunsetsu import BunsetsuAttributes


class DescribedSentence(Sentence):
    """The sentence passed to a policy. It also carries the bunsetsu `attributes` that learned policies score."""

    __slots__ = ("attributes",)

    def __init__(self, attributes: BunsetsuAttributes, row: int) -> None:
        self.parse, self.row, self.attributes = attributes.parse, row, attributes


class Cache(Protocol):
    """The cache of one document. For each sentence in turn, `candidates` is called and then `update`."""

    def candidates(self, sentence: DescribedSentence) -> Iterable[Bunsetsu]:
        """Return the noun phrases of earlier sentences that this sentence's zero pronouns may refer to."""

    def update(self, sentence: DescribedSentence, answers: Sequence[Bunsetsu]) -> None:
        """Record a resolved sentence. `answers` holds the antecedent of each of its zero pronouns that has one."""


class BoundedCache(ABC):
    """A cache that can list its contents, so that the rest of a long document can be dropped from memory."""

    @abstractmethod
    def held(self) -> list[int]:
        """Return the rows of the bunsetsu that the cache may still offer as candidates."""

    @abstractmethod
    def renumber(self, rows: Mapping[int, int], before: int, after: int) -> None:
        """Switch to the next block's parse. `rows` maps old bunsetsu rows to new; sentence `before` becomes `after`."""


@runtime_checkable
class CachePolicy(Protocol):
    """Creates a new cache for each document.

    A policy that ignores `answers` can set `needs_answers = False`. It then receives none, and many sentences are
    resolved at once, which is much faster.
    """

    def start(self) -> Cache: ...
