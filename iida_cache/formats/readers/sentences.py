"""Shared code for formats with one token per line: splitting at EOS, and building a document from sentences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from iida_cache.document import Span
from iida_cache.formats.input_file import BLANK, InputFile
from iida_cache.formats.records import Record
from iida_cache.frontend.given_trees import GivenTree
from iida_cache.frontend.source import MAX_CHARACTERS, Source

_MAX_LINES = 1_000_000  # per sentence, so that a file without any EOS is not loaded into memory whole


class SentenceLines(NamedTuple):
    number: int  # the line number where the sentence starts
    lines: list[tuple[int, str]]  # the non-blank lines, with their numbers
    end: str  # "EOS", "EOT", or "" if the file ends first


def sentence_lines(file: InputFile) -> Iterator[SentenceLines]:
    lines: list[tuple[int, str]] = []
    for number, line in file.lines():
        if (bare := line.strip(BLANK)) in ("EOS", "EOT"):
            yield SentenceLines(lines[0][0] if lines else number, lines, bare)
            lines = []
        elif bare:
            lines.append((number, line.removeprefix("\ufeff").rstrip(" \t")))
            if len(lines) > _MAX_LINES:
                raise file.error(lines[0][0], f"no EOS comes within {_MAX_LINES:,} lines; check --from")
    if any(not line.startswith("#") for _, line in lines):
        yield SentenceLines(lines[0][0], lines, "")


class DocumentBuilder:
    """Collects sentences and their offsets into a document. The sentences are joined by line breaks."""

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._texts: list[str] = []
        self._spans: list[Span] = []
        self._line: int | None = None

    @property
    def offset(self) -> int:
        """The character offset at which the next sentence will start."""
        return self._spans[-1][1] + 1 if self._spans else 0

    @property
    def text(self) -> str:
        return "\n".join(self._texts)

    def add(self, block: SentenceLines, text: str) -> None:
        if not block.end:
            raise self._file.error(block.number, "the last sentence has no EOS, so the file may be cut off")
        if self.offset + len(text) > MAX_CHARACTERS:
            raise self._file.error(block.number, f"the document has more than {MAX_CHARACTERS:,} characters; split it")
        self._line = self._line or block.number
        self._spans.append((self.offset, self.offset + len(text)))
        self._texts.append(text)

    def pop(self) -> str:
        self._spans.pop()
        return self._texts.pop()

    def record(self, trees: Sequence[GivenTree] | None = None, number: int = 1) -> Record:
        """Build the record. `number` is the document's position in its file, counted from 1."""
        name, text = self._file.id if number == 1 else f"{self._file.id}#{number}", self.text
        return Record(name, text, source=Source(text, self._spans, trees=trees), line=self._line)
