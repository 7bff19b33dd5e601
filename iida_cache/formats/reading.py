"""Turns input file names into a stream of records: checks the options, picks a reader and reports failures."""

import re
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from iida_cache.encoding import codec_name
from iida_cache.errors import InputError, UsageError
from iida_cache.formats.input_file import BLANK, STANDARD_INPUT, InputFile, ReadOptions, unreadable
from iida_cache.formats.readers import jsonl
from iida_cache.formats.records import PAUSE, REFUSED, TOO_LONG, Record, with_fields
from iida_cache.formats.registry import READERS, input_form, reader
from iida_cache.frontend.source import MAX_CHARACTERS

_JSON = re.compile(r'\{\s*"[^"]*"\s*:|\[\s*\{\s*"')
# First lines that reveal a structured format, keyed by the options to suggest for it.
_LOOKS = {
    "jsonl and --column": _JSON,
    "knp or ntc": re.compile("# S-ID:"),
    "cabocha": re.compile(r"\* 0 -?\d+[DO]\b|#! DOC"),
    "csv": re.compile(r'(?i)(?=.*[,;\t])([^。\s]{0,40}[,;\t])?"?(text|本文|テキスト)"?([,;\t][^。]*)?$'),
}
# A word on each line with its tags, which we cannot take.
_TAGGED = {
    "CoNLL-U": re.compile(r"# (?:text|sent_id|newdoc(?: id)?|global.columns) = |1(?:\t[^\t]*){9}$"),
    "MeCab's output": re.compile(
        r"(?:[^\t]*\t){1,4}(?:[名動助副]詞|助動詞|形[容状]詞|[補助]*記号|接[続頭][詞辞]|連体詞|代名詞|感動詞|フィラー)[-,\t]"
    ),
}
# How files with markup start, for those that have no extension to say so.
_MARKED_UP = {
    "html": re.compile(r"(?i)(?:<\?xml[^<>]*>\s*)?<(?:!doctype html|html[ >])"),
    "vtt": re.compile(r"WEBVTT\b"),
    "srt": re.compile(r"\d+\s+\d\d?:\d\d:\d\d[,.]\d+ *--> "),
    "ass": re.compile(r"\[Script Info\]"),
    "aozora": re.compile(r"(?s).{0,1000}テキスト中に現れる記号について"),
}


@dataclass
class Failures:
    """Reports and counts what could not be read."""

    report: Callable[[InputError], object]
    records: int = 0  # bad records; the rest of their file was still read
    files: int = 0  # files that could not be read to the end

    def record(self, error: InputError) -> None:
        self.records += 1
        self.report(error)

    def file(self, error: InputError) -> None:
        self.files += 1
        self.report(error)


def check(names: Sequence[str], reading: ReadOptions) -> None:
    """Raise `UsageError` before any work starts if a format is unsupported or an option is invalid or unused."""
    if reading.encoding:
        codec_name(reading.encoding)
    if reading.separator is not None and (len(reading.separator) != 1 or reading.separator in '"\r\n'):
        raise UsageError(f"a separator is one character other than a quote, or tab, not {reading.separator!r}")
    if reading.lines and reading.unwrap:
        raise UsageError("--lines keeps lines apart and --unwrap joins them; give one or the other")
    if reading.unwrap and (reading.speaker or reading.group):
        raise UsageError("--unwrap would join the rows of a dialogue; leave it out")
    if reading.form:
        reader(reading.form)
    forms = {reading.form or _by_extension(name, reading): name for name in names}
    for form, name in forms.items():
        if not reading.form and form not in READERS:
            raise UsageError(f"{name}: reading {form} is not supported; --from text takes it as it is")
    if forms and (reading.form or "text" not in forms):  # a text file may yet turn out to hold a table
        _check_options(forms, reading)


def _check_options(forms: Collection[str], reading: ReadOptions) -> None:
    """Each option must apply to at least one of these formats."""
    for option, given, takers in (
        ("--lines", reading.lines, ["text"]),
        ("--unwrap", reading.unwrap, ["text", "jsonl", "csv", "tsv"]),
        ("--column", reading.column is not None, ["jsonl", "csv", "tsv"]),
        ("--speaker", reading.speaker, ["csv", "tsv"]),
        ("--group", reading.group, ["csv", "tsv"]),
        ("--separator", reading.separator, ["csv", "tsv"]),
        ("--no-header", not reading.header, ["csv", "tsv"]),
    ):
        if given and not {*takers} & {*forms}:
            raise UsageError(f"{option} does not apply to {' or '.join(forms)} input, only to {', '.join(takers)}")


def read_files(names: Sequence[str], reading: ReadOptions, failures: Failures) -> Iterator[Record]:
    """Yield the records of each file in turn. Unreadable input is reported to `failures` and skipped."""
    for name in names:
        if name == STANDARD_INPUT and not sys.stdin:
            failures.file(InputError("standard input is closed; give a file or --text"))
            continue
        try:
            with nullcontext(sys.stdin.buffer) if name == STANDARD_INPUT else Path(name).open("rb") as stream:
                for record in read(InputFile(name, stream, reading), failures):
                    if len(names) > 1 and record.line:  # ids and line numbers repeat from file to file
                        record = replace(record, fields=with_fields({"file": name}, record.fields))
                    yield record
        except OSError as error:
            failures.file(unreadable(error, name))


def read(file: InputFile, failures: Failures) -> Iterator[Record]:
    """Yield one file's records. Readers yield the error for a bad record, and raise an error that ends the file."""
    unanswered = False  # whether a record has come since the last pause
    try:
        for item in jsonl.read_live(file) if file.reading.live else reader(file.reading.form or _form(file))(file):
            if isinstance(item, Record) and len(item.text) > MAX_CHARACTERS:
                item = file.error(item.line, f"{TOO_LONG}; split it")
            if isinstance(item, InputError):
                failures.record(item)
                if file.reading.aligned:
                    yield REFUSED
            else:
                if file.reading.unwrap and not item.source:
                    from iida_cache.formats.unwrap import unwrap

                    item = replace(item, text=unwrap(item.text))
                yield item
                unanswered = bool(item.line) and not file.reading.live
            if unanswered and file.has_paused():
                yield PAUSE
                unanswered = False
    except InputError as error:
        failures.file(error)


def _form(file: InputFile) -> str:
    """Detect the format from the extension or, for plain-text and unknown extensions, from the first lines."""
    if (form := _by_extension(file.name, file.reading)) != "text":
        return form
    start = "".join(line.text for line in file.peek(1)).strip(BLANK)
    if not (file.reading.lines or _JSON.match(start)):  # those may come slowly, and must not wait for more lines
        start = "".join(line.text for line in file.peek(8)).strip(BLANK)
    is_json = _JSON.match(start) and (file.reading.column or re.search('"(text|turns|messages)"', start))
    is_table = file.reading.column or file.reading.separator or file.reading.speaker or file.reading.group
    if is_json or is_table or not file.reading.header:
        _check_options([form := "jsonl" if is_json else "csv"], file.reading)
        return form
    first = re.split("[\r\n]", start[:1000])[0]
    for forms, look in _LOOKS.items():
        if look.match(first):
            raise file.error(None, f"this does not look like prose; give --from {forms}, or --from text if it is")
    for kind, look in _TAGGED.items():
        if look.match(first):
            remedy = "give the text itself or CaboCha's output; --from text reads it as prose"
            raise file.error(None, f"this looks like {kind}, which cannot be read; {remedy}")
    if file.reading.lines or file.reading.unwrap:
        return "text"
    return next((form for form, look in _MARKED_UP.items() if look.match(start)), "text")


def _by_extension(name: str, reading: ReadOptions) -> str:
    """With an option that works on lines, Markdown is read as plain text."""
    form = input_form(name) or "text"
    return "text" if form == "markdown" and (reading.lines or reading.unwrap) else form
