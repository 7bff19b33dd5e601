"""Plain text input. A file is one document; with --lines, each line is."""

from collections.abc import Iterator

from iida_cache.errors import InputError
from iida_cache.formats.input_file import InputFile
from iida_cache.formats.records import TOO_LONG, Record
from iida_cache.frontend.source import MAX_CHARACTERS


def read(file: InputFile) -> Iterator[Record | InputError]:
    if file.reading.lines:  # a blank line is a document too, so that results line up with the input
        for number, text, fault in file:
            yield fault or Record(str(number), text.rstrip("\r\n"), line=number)
    elif text := whole(file):
        yield Record(file.id, text)


def whole(file: InputFile) -> str:
    """Return all the text of a file that is one document."""
    lines, size = [], 0
    for _, text, fault in file:
        if fault:
            raise fault
        if (size := size + len(text)) > MAX_CHARACTERS:
            raise file.error(None, f"{TOO_LONG}; a text file is one document, so split it or use --lines")
        lines.append(text)
    return "".join(lines)
