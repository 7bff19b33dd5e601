"""Web pages, Markdown, subtitles and Aozora Bunko's files: each file is one document, whose markup is hidden.

The parsers in `formats.markup` are imported on first use, so that plain text does not wait for their libraries.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from iida_cache.errors import InputError
from iida_cache.formats.input_file import InputFile
from iida_cache.formats.readers import text
from iida_cache.formats.records import Record
from iida_cache.frontend.source import Source

_OTHER_CHARSET = re.compile(r"""(?i)<(?:meta|\?xml)\s[^<>]*(?:charset|encoding)=(?!["']?utf-?8)""")


def read_html(file: InputFile) -> Iterator[Record | InputError]:
    from iida_cache.formats.markup import html

    for record in _read(file, html.source):
        yield replace(record, needs_bom=file.has_bom or bool(_OTHER_CHARSET.search(record.text, 0, 2000)))


def read_markdown(file: InputFile) -> Iterator[Record]:
    from iida_cache.formats.markup import markdown

    return _read(file, markdown.source)


def read_aozora(file: InputFile) -> Iterator[Record]:
    from iida_cache.formats.markup import aozora

    return _read(file, aozora.source)


def read_srt(file: InputFile) -> Iterator[Record]:
    from iida_cache.formats.markup import subtitles

    return _read(file, subtitles.srt_source)


def read_vtt(file: InputFile) -> Iterator[Record]:
    from iida_cache.formats.markup import subtitles

    return _read(file, subtitles.vtt_source)


def read_ass(file: InputFile) -> Iterator[Record]:
    from iida_cache.formats.markup import subtitles

    return _read(file, subtitles.ass_source)


def _read(file: InputFile, source: Callable[[str], Source]) -> Iterator[Record]:
    if whole := text.whole(file):
        try:
            yield Record(file.id, whole, source=source(whole), needs_bom=file.has_bom)
        except InputError as error:
            raise file.error(None, error) from None
