"""The result for one document."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from iida_cache.arguments import Argument, Case, Predicate
from iida_cache.document import Bunsetsu, Document, Span
from iida_cache.errors import UsageError
from iida_cache.restore.html_view import HtmlView
from iida_cache.restore.insertions import RESTORING_SCORE, Choice, restore

RESULT_FORMAT = 1


@dataclass(slots=True)
class Analysis:
    """One resolved document. Spans are (start, end) offsets in code points of `text`, with the end excluded."""

    id: str | int
    text: str
    sentences: list[Span]
    predicates: list[Predicate]
    document: Document | None = field(default=None, repr=False, compare=False)
    trace: list[list[Bunsetsu]] | None = field(default=None, repr=False, compare=False)  # the cache at each sentence

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle and copy only this document's part of the parse, not the whole batch."""
        document, trace = self.document, self.trace
        if document:
            first, document = document.bunsetsu_rows.start, document.alone()
            trace = trace and [[Bunsetsu(document.parse, each.row - first) for each in cached] for cached in trace]
        return Analysis, (self.id, self.text, self.sentences, self.predicates, document, trace)

    @property
    def zeros(self) -> list[Argument]:
        """The omitted arguments, in the order of their predicates."""
        return [argument for predicate in self.predicates for argument in predicate.arguments if argument.is_zero]

    def restored(
        self,
        *,
        marked: bool = True,
        author: str | None = "私",
        reader: str | None = "あなた",
        cases: Iterable[Case | str] = Case,
        min_score: float = RESTORING_SCORE,
    ) -> str:
        """The text with its omitted arguments written back in, where they read naturally.

        Args:
            marked: Put each insertion in [brackets].
            author: The word for the writer. With None or "", the writer is not written in.
            reader: The same for the reader.
            cases: Which of NOM, ACC and DAT to write.
            min_score: Write only arguments with at least this score.
        """
        return restore(document_of(self), self.predicates, Choice(author, reader, cases, min_score), marked)

    def _repr_html_(self) -> str:
        return html_view(self).fragment()

    def to_dict(self) -> dict[str, Any]:
        """Return the record that the JSON Lines output has for this document."""
        return {
            "format": RESULT_FORMAT,
            "id": self.id,
            "text": self.text,
            "sentences": [list(span) for span in self.sentences],
            "predicates": [predicate.to_dict() for predicate in self.predicates],
        }


def document_of(analysis: Analysis) -> Document:
    """Return the parsed document, which restoration and some writers need. Raise if the analysis has none."""
    if analysis.document is None:
        raise UsageError("this Analysis has no parse, since no resolver made it; resolve its text")
    return analysis.document


def html_view(analysis: Analysis) -> HtmlView:
    traced = analysis.trace is not None and analysis.document is not None
    caches = zip(document_of(analysis).sentences, analysis.trace or (), strict=True) if traced else ()
    return HtmlView(analysis.text, analysis.sentences, analysis.predicates, [*caches])
