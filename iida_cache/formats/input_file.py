"""`InputFile`, which decodes a file and gives its lines to a reader."""

import io
import lzma
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import BinaryIO, NamedTuple

from iida_cache.encoding import detect_encoding
from iida_cache.errors import InputError
from iida_cache.formats.pipe import Pipe
from iida_cache.formats.stream import BY_MARK, DAMAGED, open_text
from iida_cache.frontend.source import MAX_CHARACTERS

STANDARD_INPUT = "-"
MAX_LINE = 8 * MAX_CHARACTERS  # room for the longest document in JSON's \uXXXX escapes
BLANK = " \t\r\n\u3000\ufeff\x1a"  # concatenated files have byte order marks inside; DOS files end in Ctrl-Z
MAX_VALUES = 1_000_000  # per line of JSON or CSV; a parsed value takes far more memory than its characters

_UNDECODED = re.compile(f"{DAMAGED}|\x1b[$]B")  # the escape sequence starts Japanese text in ISO-2022-JP


@dataclass(frozen=True)
class ReadOptions:
    """The command-line options that control how input is read."""

    form: str | None = None
    encoding: str | None = None
    column: str | None = None
    separator: str | None = None
    header: bool = True
    lines: bool = False
    unwrap: bool = False
    aligned: bool = False  # yield an empty document for each refused line, so output lines match input lines
    speaker: str | None = None  # the column that names who says each row
    group: str | None = None  # the column whose value the rows of one document share
    live: bool = False  # each line, of text or of JSON, is the next piece of one document


class Line(NamedTuple):
    number: int
    text: str  # with its line end
    fault: InputError | None = None


class InputFile:
    """A file that is streamed once. Iterating yields every `Line`, including those that could not be decoded."""

    def __init__(self, name: str, content: BinaryIO | str, reading: ReadOptions | None = None) -> None:
        self.name, self.reading = name, reading or ReadOptions()
        self.has_bom = False  # known once a line has been read
        self._pipe, self._filled = Pipe.of(content), 0  # the lines so far that have any text
        self._lines = self._read(io.BufferedReader(self._pipe) if self._pipe else content)

    @classmethod
    def of(cls, data: bytes, name: str = STANDARD_INPUT, reading: ReadOptions | None = None) -> "InputFile":
        return cls(name, io.BytesIO(data), reading)

    @property
    def id(self) -> str:
        """The document id to use when the whole file is one document."""
        return "1" if self.name == STANDARD_INPUT else self.name

    def __iter__(self) -> Iterator[Line]:
        return self._lines

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line's number and its text without the line end. Raise at the first damaged line."""
        for number, text, fault in self:
            if fault:
                raise fault
            yield number, text.rstrip("\r\n")

    def peek(self, count: int) -> list[Line]:
        """Look ahead at the next `count` non-blank lines, and any blank ones among them, without consuming them."""
        lines, size = [], 0
        for line in self._lines:
            lines.append(line)
            count, size = count - bool(line.text.strip(BLANK)), size + len(line.text) + 100
            if not count or size > MAX_CHARACTERS:
                break
        self._lines = chain(lines, self._lines)
        return lines

    def has_paused(self) -> bool:
        """Whether this is a pipe that has no further line for now."""
        return self._pipe is not None and self._pipe.has_paused(self._filled)

    def _is_enough(self, sample: bytes) -> bool:
        """Records that come slowly are answered at once, so their encoding is judged by the first of them."""
        by_line = self.reading.lines or self.reading.live or sample.startswith(b"{")
        paused = by_line and sample.endswith(b"\n") and self._pipe is not None and self._pipe.has_paused()
        return paused and bool(self.reading.encoding or detect_encoding(sample))

    def error(self, number: int | None, cause: object) -> InputError:
        name = "standard input" if self.name == STANDARD_INPUT else self.name
        return InputError(f"{name}:{number}: {cause}" if number else f"{name}: {cause}")

    def _read(self, content: BinaryIO | str) -> Iterator[Line]:
        """Decode the lines. An error in one line goes in its `fault`; an error that stops all reading is raised."""
        number, encoding = 0, self.reading.encoding
        try:
            stream = (
                io.StringIO(content, newline="")
                if isinstance(content, str)
                else open_text(content, encoding, self._is_enough)
            )
            self.has_bom = stream.encoding in BY_MARK
            remedy = "check --encoding" if encoding else "it is damaged, or needs --encoding"
            while text := stream.readline(MAX_LINE + 1):
                number, self._filled = number + 1, self._filled + bool(text.strip(" \t\r\n"))
                if len(text) > MAX_LINE:  # reported at once, since the line may never end
                    yield Line(number, "", self.error(number, f"the line has more than {MAX_LINE:,} characters"))
                    while text and text[-1] not in "\r\n":
                        text = stream.readline(MAX_LINE)
                elif stream.encoding and _UNDECODED.search(text):
                    yield Line(number, text, self.error(number, f"this is not {stream.encoding}; {remedy}"))
                else:
                    yield Line(number, text)
        except InputError as error:
            raise self.error(None, error) from None
        except UnicodeError as error:  # a stateful decoder cannot recover from bad bytes
            raise self.error(number + 1, f"cannot decode this ({error}); check --encoding") from None
        except EOFError:
            raise self.error(None, "the compressed file is cut short") from None
        except (OSError, lzma.LZMAError, zlib.error) as error:
            raise self.error(None, f"the file is damaged, or cannot be read ({error})") from None


def unreadable(error: OSError, name: str | None = None) -> InputError:
    hint = "; to resolve a text itself, use --text" if name and "。" in name else ""
    return InputError(f"cannot read {error.filename if name is None else name}: {error.strerror or error}{hint}")
