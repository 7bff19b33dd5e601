"""The front end's input."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from iida_cache.document import Markup, Span, Turn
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
    markup: Markup | None = None
    turns: Sequence[Turn] = ()  # in order; without any, the speakers' labels in the text give them

    @property
    def is_parsed(self) -> bool:
        return self.segments is not None or self.trees is not None


def dialogue_source(turns: Iterable[tuple[str | None, str]]) -> Source:
    """Join pairs of a speaker and what they say with line breaks. A pair without a speaker is narration."""
    texts, found, start = [], [], 0
    for speaker, text in turns:
        texts.append(text)
        if speaker:
            found.append(Turn(speaker, (start, start + len(text))))
        start += len(text) + 1
    return Source("\n".join(texts), turns=found)
