"""Looks up readers and writers by format name or file extension. Register a new format here."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from iida_cache.errors import InputError, UsageError
from iida_cache.formats.input_file import InputFile
from iida_cache.formats.readers import delimited, jsonl, knp, lattice, marked_up, text
from iida_cache.formats.records import Record
from iida_cache.formats.stream import COMPRESSIONS
from iida_cache.formats.writers.base import Writer
from iida_cache.formats.writers.csv import CsvWriter
from iida_cache.formats.writers.html import HtmlWriter
from iida_cache.formats.writers.jsonl import JsonlWriter
from iida_cache.formats.writers.knp import KnpWriter
from iida_cache.formats.writers.restored import RestoredWriter
from iida_cache.formats.writers.syncha import SynchaWriter
from iida_cache.formats.writers.table import TableWriter

_T = TypeVar("_T")
Reader = Callable[[InputFile], Iterator[Record | InputError]]

READERS: dict[str, Reader] = {
    "text": text.read,
    "jsonl": jsonl.read,
    "csv": delimited.read_csv,
    "tsv": delimited.read_tsv,
    "markdown": marked_up.read_markdown,
    "html": marked_up.read_html,
    "aozora": marked_up.read_aozora,
    "srt": marked_up.read_srt,
    "vtt": marked_up.read_vtt,
    "ass": marked_up.read_ass,
    "knp": knp.read,
    "cabocha": lattice.read_cabocha,
    "ntc": lattice.read_ntc,
}
WRITERS: dict[str, type[Writer]] = {
    "table": TableWriter,
    "jsonl": JsonlWriter,
    "restored": RestoredWriter,
    "html": HtmlWriter,
    "csv": CsvWriter,
    "knp": KnpWriter,
    "syncha": SynchaWriter,
}
_ALIASES = {
    "txt": "text",
    "md": "markdown",
    "ndjson": "jsonl",
    "json": "jsonl",
    "cab": "cabocha",
    "htm": "html",
    "xhtml": "html",
    "ssa": "ass",
    "webvtt": "vtt",
}
_SUBTITLES = ("srt", "vtt", "ass")
_PLAIN = ("", ".txt", ".text", ".md", ".log", ".out")  # extensions that default to the table format
_PACKED = (".zst", ".zstd", ".zip", ".7z", ".lz4", ".lzma", ".br", ".tar", ".tgz")  # unsupported for output


def form_of(path: str | Path) -> str | None:
    """The format that a file's extension implies, ignoring any compression suffix: a.csv.gz is csv."""
    extension = _extension(path).lstrip(".")
    form = _ALIASES.get(extension, extension)
    return form if form in READERS or form in WRITERS else None


def input_form(path: str | Path) -> str | None:
    """Like `form_of`, but SynCha's output is read as a CaboCha lattice."""
    form = form_of(path)
    return "cabocha" if form == "syncha" else form


def reader(form: str) -> Reader:
    return _look_up(READERS, _ALIASES.get(form, form))


def writer(form: str) -> type[Writer]:
    return _look_up(WRITERS, form)


def output_form(path: Path | None, given: str | None) -> str:
    """Choose the output format from --to, or else from the extension. Refuse an extension that would mislead."""
    extension, form = _extension(path or ""), form_of(path or "")
    if extension in _PACKED:
        raise UsageError(f"{path}: writing {extension} files is not supported; use {', '.join(COMPRESSIONS)}")
    if form in _SUBTITLES:
        form = "restored"
    if not given and form not in WRITERS and extension not in _PLAIN:
        raise UsageError(f"{path}: writing {extension} files is not supported; --to chooses {', '.join(WRITERS)}")
    return given or (form if form in WRITERS else "table")


def _extension(path: str | Path) -> str:
    name = Path(Path(path).name.lower())
    return Path(name.stem if name.suffix in COMPRESSIONS else name).suffix


def _look_up(forms: dict[str, _T], form: str) -> _T:
    if form not in forms:
        raise UsageError(f"unknown format {form!r}; choose {', '.join(forms)}")
    return forms[form]
