"""Reads the lines and sentences of a corpus file in any encoding and with any line endings."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from iida_cache.corpora.gold import Gold
from iida_cache.encoding import detect_encoding
from iida_cache.errors import CorpusError

Line = tuple[int, str]  # the line number (from 1) and the text

_VOICING_MARKS = "\u3099\u309a"
_DECOMPOSED = re.compile(f".[{_VOICING_MARKS}]")


def read_lines(path: Path) -> list[Line]:
    """Return the non-blank lines, without trailing spaces."""
    try:
        data = path.read_bytes()
        # ASCII markup lowers chardet's confidence, so accept any guess. A wrong one garbles the tags and gets noticed.
        text = data.decode(detect_encoding(data, min_confidence=0) or "utf-8")
    except UnicodeDecodeError as error:
        number = data.count(b"\n", 0, error.start) + 1
        remedy = "repair the file, or save it as UTF-8"
        raise CorpusError(f"{path}:{number}: this is not {error.encoding}; {remedy}") from None
    except OSError as error:
        raise CorpusError(f"cannot read {path}: {error.strerror or error}") from None
    if "\0" in text:
        raise CorpusError(f"{path} holds NUL bytes, so it is damaged; restore it, or take it out of the corpus")
    if any(mark in text for mark in _VOICING_MARKS):  # a decomposed ガ would not match the case label
        text = _DECOMPOSED.sub(lambda pair: unicodedata.normalize("NFC", pair[0]), text)
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return [(number, line.rstrip(" \t")) for number, line in enumerate(lines, 1) if line.strip()]


def read_blocks(path: Path) -> Iterator[list[Line]]:
    """The lines of each sentence, without the EOS that ends it."""
    lines = read_lines(path)
    if not lines:
        raise CorpusError(f"{path} is empty; restore it, or take it out of the corpus")
    block: list[Line] = []
    for number, line in lines:
        if line == "EOS":
            if block:
                yield block
            block = []
        elif line.startswith("# S-ID:") and block and not block[-1][1].startswith("#"):
            raise CorpusError(f"{path}:{number}: the sentence before this one has no EOS; add it")
        else:
            block.append((number, line))
    if block:
        yield block  # before raising, so that a file in another format is reported at its first bad line
        raise CorpusError(f"{path}:{block[0][0]}: the last sentence has no EOS, so it may be cut off; restore the file")


def require_text(path: Path, gold: Gold) -> Gold:
    if not gold.text.strip():
        raise CorpusError(f"{path} has no text, or only blanks; restore it, or take it out of the corpus")
    return gold


def malformed(path: Path, line: Line, cause: str) -> CorpusError:
    number, text = line
    return CorpusError(f"{path}:{number}: {cause}; correct {text[:40] + '…' * (len(text) > 40)!r}")
