"""The front end's input."""

from collections.abc import Sequence
from dataclasses import dataclass

from iida_cache.document import Span
from iida_cache.frontend.given_trees import GivenTree

MAX_CHARACTERS = 5_000_000  # per document, since its whole parse and result are kept in memory


@dataclass(frozen=True)
class Source:
    """One input document, with any analysis that the caller already has. The front end predicts what is None."""

    text: str
    sentences: Sequence[Span] | None = None
    segments: Sequence[Sequence[Sequence[Span]]] | None = None  # [sentence][segment][piece]; no token crosses pieces
    predicates: Sequence[Span] | None = None
    trees: Sequence[GivenTree] | None = None  # the sentences' parses; no token crosses a bunsetsu boundary
