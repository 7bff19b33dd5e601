"""The formats by name and by extension. Each is imported only when it is used."""

from collections.abc import Callable, Iterator
from pathlib import Path
from pkgutil import resolve_name

from iida_cache.errors import InputError, UsageError
from iida_cache.formats.input import Input
from iida_cache.formats.records import Record
from iida_cache.formats.stream import COMPRESSIONS
from iida_cache.formats.writer import Writer

READERS = {
    "text": "text:read",
    "jsonl": "jsonl:read",
    "csv": "delimited:read_csv",
    "tsv": "delimited:read_tsv",
    "knp": "knp_text:read",
    "cabocha": "lattice:read_cabocha",
    "ntc": "lattice:read_ntc",
}
WRITERS = {
    "table": "table:TableWriter",
    "jsonl": "jsonl:JsonlWriter",
    "restored": "restored:RestoredWriter",
    "html": "html:HtmlWriter",
    "csv": "csv:CsvWriter",
    "knp": "knp:KnpWriter",
    "syncha": "syncha:SynchaWriter",
}
_ALIASES = {"txt": "text", "md": "text", "ndjson": "jsonl", "json": "jsonl", "cab": "cabocha", "htm": "html"}
_PLAIN = ("", ".txt", ".text", ".md", ".log", ".out")  # a table may be written under these
_PACKED = (".zst", ".zstd", ".zip", ".7z", ".lz4", ".lzma", ".br", ".tar", ".tgz")  # kinds that we cannot make


def form_of(path: str | Path) -> str | None:
    """The format that an extension names, under any compression."""
    extension = _extension(path).lstrip(".")
    form = _ALIASES.get(extension, extension)
    return form if form in READERS or form in WRITERS else None


def input_form(path: str | Path) -> str | None:
    """SynCha's output is a lattice, so it needs no reader of its own."""
    form = form_of(path)
    return "cabocha" if form == "syncha" else form


def reader(form: str) -> Callable[[Input], Iterator[Record | InputError]]:
    return resolve_name(f"{__package__}.{_look_up(READERS, form)}")


def writer(form: str) -> type[Writer]:
    return resolve_name(f"{__package__}.{_look_up(WRITERS, form)}")


def output_form(path: Path | None, given: str | None) -> str:
    """The format that --to gives, or else the extension. A file must not hold something other than its name says."""
    extension, form = _extension(path or ""), form_of(path or "")
    if extension in _PACKED:
        raise UsageError(f"{path}: writing {extension} files is not supported; use {', '.join(COMPRESSIONS)}")
    if not given and form not in WRITERS and extension not in _PLAIN:
        raise UsageError(f"{path}: writing {extension} files is not supported; --to chooses {', '.join(WRITERS)}")
    return given or (form if form in WRITERS else "table")


def _extension(path: str | Path) -> str:
    name = Path(Path(path).name.lower())
    return Path(name.stem if name.suffix in COMPRESSIONS else name).suffix


def _look_up(forms: dict[str, str], form: str) -> str:
    if form not in forms:
        raise UsageError(f"unknown format {form!r}; choose {', '.join(forms)}")
    return forms[form]
