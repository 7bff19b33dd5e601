"""The result for one document."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from iida_cache.arguments import Argument, Case, Entity, Predicate
from iida_cache.document import Bunsetsu, Document, Span, Turn
from iida_cache.errors import UsageError
from iida_cache.frontend.text.markup import Prose
from iida_cache.resolvers.entities import Entities
from iida_cache.restore.html_view import HtmlView
from iida_cache.restore.insertions import RESTORING_SCORE, Choice, Insertion, insertions, written_in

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
    turns: list[Turn] = field(default_factory=list)  # of a dialogue
    _entities: Entities | None = field(default=None, repr=False, compare=False)
    offset: int | None = None  # for a piece of a stream, where `text` starts; its spans count from the stream's start

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle and copy only this document's part of the parse, not the whole batch."""
        document, trace = self.document, self.trace
        if document:
            first, document = document.bunsetsu_rows.start, document.alone()
            trace = trace and [[Bunsetsu(document.parse, each.row - first) for each in cached] for cached in trace]
        return Analysis, (
            self.id,
            self.text,
            self.sentences,
            self.predicates,
            document,
            trace,
            self.turns,
            self._entities,
            self.offset,
        )

    @property
    def zeros(self) -> list[Argument]:
        """The omitted arguments, in the order of their predicates."""
        return [argument for predicate in self.predicates for argument in predicate.arguments if argument.is_zero]

    @property
    def entities(self) -> list[Entity]:
        """Those that have two mentions or fill a slot, in the order of their first mention."""
        return [*self._entities] if self._entities else []

    def restored(
        self,
        *,
        marked: bool = True,
        author: str | None = "私",
        reader: str | None = "あなた",
        cases: Iterable[Case | str] = Case,
        min_score: float = RESTORING_SCORE,
        pronouns: bool = False,
    ) -> str:
        """The text with its omitted arguments written back in, where they read naturally.

        Args:
            marked: Put each insertion in [brackets].
            author: The word for the writer. With None or "", the writer is not written in.
            reader: The same for the reader.
            cases: Which of NOM, ACC and DAT to write.
            min_score: Write only arguments and names with at least this score.
            pronouns: Also write an entity's name in place of 彼, それ, 同社 and the like.
        """
        found = self.insertions(author=author, reader=reader, cases=cases, min_score=min_score, pronouns=pronouns)
        return restored_text(self, found, marked)

    def restored_sentences(self, *, marked: bool = True, **options: Any) -> list[str]:
        """The restored text of each of `sentences`. The options are those of `restored`."""
        return restored_sentences(self, self.insertions(**options), marked)

    def insertions(self, *, marked: bool = True, **options: Any) -> list[Insertion]:
        """What `restored` writes in with the same options, in the order of the text.

        Their words have no brackets, whatever `marked` is.
        """
        mentions = self._entities.mentions if self._entities else {}
        return insertions(document_of(self), self.predicates, mentions, Choice(**options))

    def _repr_html_(self) -> str:
        return html_view(self).fragment()

    def to_dict(self) -> dict[str, Any]:
        """Return the record that the JSON Lines output has for this document."""
        return {
            "format": RESULT_FORMAT,
            "id": self.id,
            "text": self.text,
            **({} if self.offset is None else {"offset": self.offset}),
            "sentences": [list(span) for span in self.sentences],
            "predicates": [predicate.to_dict() for predicate in self.predicates],
            "entities": [entity.to_dict() for entity in self.entities],
            **({"turns": [{"speaker": name, "span": list(span)} for name, span in self.turns]} if self.turns else {}),
        }


def restored_text(analysis: Analysis, found: list[Insertion], marked: bool) -> str:
    return written_in(analysis.text, analysis.offset or 0, found, marked)


def restored_sentences(analysis: Analysis, found: list[Insertion], marked: bool) -> list[str]:
    by_sentence, ends, origin = defaultdict(list), [end for _, end in analysis.sentences], analysis.offset or 0
    for insertion in found:
        by_sentence[bisect_right(ends, insertion.offset)].append(insertion)
    return [
        written_in(analysis.text[start - origin : end - origin], start, by_sentence[number], marked)
        for number, (start, end) in enumerate(analysis.sentences)
    ]


def document_of(analysis: Analysis) -> Document:
    """Return the parsed document, which restoration and some writers need. Raise if the analysis has none."""
    if analysis.document is None:
        raise UsageError("this Analysis has no parse, since no resolver made it; resolve its text")
    return analysis.document


def prose_of(analysis: Analysis) -> Prose:
    """The text for people to read, without its markup."""
    document, is_piece = analysis.document, analysis.offset is not None
    visible = document.parse.tokens.visible(document.row) if document and not is_piece else analysis.text
    return Prose(analysis.text, visible, analysis.offset or 0)


def html_view(analysis: Analysis) -> HtmlView:
    traced = analysis.trace is not None and analysis.document is not None
    caches = zip(document_of(analysis).sentences, analysis.trace or (), strict=True) if traced else ()
    return HtmlView(
        prose_of(analysis), analysis.sentences, analysis.predicates, analysis.entities, analysis.turns, [*caches]
    )
