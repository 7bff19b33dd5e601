"""The front end's input."""

from collections.abc import Sequence
from dataclasses import dataclass

from iida_cache.document import Span
from iida_cache.frontend.given_trees import GivenTree

MAX_CHARACTERS = 5_000_000  # in one document; its parse and its result are held whole


@dataclass(frozen=True)
class Source:
    """A text, and whatever its owner already knows about it."""

    text: str
    sentences: Sequence[Span] | None = None
    segments: Sequence[Sequence[Sequence[Span]]] | None = None  # each sentence's; no word crosses a piece's edge
    predicates: Sequence[Span] | None = None
    trees: Sequence[GivenTree] | None = None  # the sentences' parses; no word crosses a bunsetsu's edge
