"""Downloads the open corpora into the data folder and verifies their checksums."""

import hashlib
import json
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, MofNCompleteColumn, Progress, ProgressColumn, TransferSpeedColumn

from iida_cache.corpora import genres, recipes
from iida_cache.corpora.corpus import data_folder
from iida_cache.corpora.raw import raw_documents
from iida_cache.corpora.sources import GENRE_CORPORA, GENRE_SOURCES, SOURCES, Files, Publication
from iida_cache.errors import CorpusError, UsageError
from iida_cache.storage import replacing

_TIMEOUT = 60  # seconds without receiving data
_GENRES_CREDIT = "Model-labelled passages of many kinds of text. Terms: a public passage has those of its source."


def download_corpora(names: Sequence[str] = ()) -> None:
    """Download the named corpora (by default all) unless present. Terms of use and progress go to standard error."""
    known = [*SOURCES, "genres"]
    for name in names:
        if name == "ntc":
            raise UsageError(f"ntc needs newspaper text that must be bought; put your copy in {data_folder() / name}")
        if name not in known:
            raise UsageError(f"unknown corpus {name!r}; choose from {', '.join(known)}")
    wanted = [*(names or known)]
    if "genres" in wanted and not _is_there(data_folder() / genres.FILE):
        first = wanted.index("genres")
        wanted[first:first] = GENRE_CORPORA.values()
    console = _console()
    for name in dict.fromkeys(wanted):
        source = SOURCES.get(name)
        target = data_folder() / (name if source and not source.texts else f"{name}.jsonl.xz")
        console.print(f"{name}: {_credit(source) if source else _GENRES_CREDIT}")
        if _is_there(target):
            console.print(f"  already at {target}")
            continue
        with _saving(target) as draft:
            if source is None:
                _write_records(_passages(console), draft)
            else:
                files = _files(source, draft, console)
                if not _is_there(target):  # another run may have finished first
                    _write(source, files, draft)
        console.print(f"  saved to {target}")


def genre_documents(genre: str) -> dict[str, str]:
    """The documents that a public genre is cut from, by id. They are downloaded if they are not a raw corpus."""
    if genre in GENRE_CORPORA:
        return raw_documents(GENRE_CORPORA[genre])
    source, console = GENRE_SOURCES[genre], _console()
    assert source.texts
    console.print(f"  {genre}: {_credit(source)}")
    with TemporaryDirectory() as folder:
        return dict(source.texts(_files(source, Path(folder) / genre, console)))


def content_checksum(files: Files) -> str:
    """SHA-256 of what `sha256sum` prints for the files, in the order of their paths."""
    listing = "".join(f"{hashlib.sha256(data).hexdigest()}  {path}\n" for path, data in sorted(files.items()))
    return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()


def _console() -> Console:
    return Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def _credit(source: Publication) -> str:
    return f"{source.title}. Terms: {source.terms}."


def _is_there(target: Path) -> bool:
    return target.is_file() or (target.is_dir() and any(target.iterdir()))


@contextmanager
def _saving(target: Path) -> Iterator[Path]:
    try:
        with replacing(target) as draft:
            yield draft
    except OSError as error:
        cause = error.strerror or error
        raise CorpusError(f"cannot write {target}: {cause}; set IIDA_CACHE_DATA to a writable folder") from None


def _passages(console: Console) -> Iterator[genres.Passage]:
    """Yield the passages of `genres` that can be rebuilt, and name the others."""
    documents = {genre: genre_documents(genre) for genre in (*GENRE_CORPORA, *GENRE_SOURCES)}
    left_out = []
    for recipe in recipes.read_recipes():
        genre, _, name = recipe["id"].partition("/")
        if passage := recipes.rebuild(recipe, documents.get(genre, {}).get(name, "")):
            yield passage
        else:
            left_out.append(recipe["id"])
    if left_out:
        console.print(f"  left out {len(left_out)} whose source text is missing or differs: {', '.join(left_out)}")
        at_fault = set(map(genres.genre_of, left_out))
        if files := [f"{corpus}.jsonl.xz" for genre, corpus in GENRE_CORPORA.items() if genre in at_fault]:
            console.print(f"  to get them, move away {', '.join(files)} and {genres.FILE}, and download genres again")


def _files(source: Publication, archive: Path, console: Console) -> Files:
    """Fetch and verify the files to keep. `archive` is an unused path, and is free again afterwards."""
    if source.listed:
        files = _fetch_each(source.url, source.listed(), console)
        _check(source, content_checksum(files))
    else:
        _fetch(source.url, archive, console)
        files = _verified(source, archive)
        archive.unlink()
    return files


class _Bar:
    """A rich task, with the methods that pooch calls on a progress bar."""

    def __init__(self, progress: Progress) -> None:
        self.total = 0  # pooch sets it, to 0 if the server does not say
        self._progress, self._task = progress, progress.add_task("", total=None)

    def update(self, size: int) -> None:
        self._progress.update(self._task, advance=size, total=self.total or None)

    def reset(self) -> None:
        self._progress.reset(self._task)

    def close(self) -> None:
        pass


def _fetch(url: str, archive: Path, console: Console) -> None:
    import pooch

    columns = BarColumn(), DownloadColumn(), TransferSpeedColumn()
    with _reaching(url), _progress(console, *columns) as progress:
        pooch.HTTPDownloader(_Bar(progress), chunk_size=1 << 16, timeout=_TIMEOUT)(url, str(archive), None)


def _fetch_each(folder: str, paths: list[str], console: Console) -> Files:
    import requests
    from urllib3 import Retry

    # Among a thousand requests, one may well fail or be told to wait.
    retry = Retry(5, backoff_factor=1, status_forcelist=(429, 500, 502, 503, 504), raise_on_status=False)
    files = {}
    with requests.Session() as session, _progress(console, BarColumn(), MofNCompleteColumn()) as progress:
        session.mount(folder, requests.adapters.HTTPAdapter(max_retries=retry))
        for path in progress.track(paths):
            with _reaching(folder + path):
                response = session.get(folder + path, timeout=_TIMEOUT)
                response.raise_for_status()
            files[path] = response.content
    return files


def _progress(console: Console, *columns: ProgressColumn) -> Progress:
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


@contextmanager
def _reaching(url: str) -> Iterator[None]:
    import requests  # pooch lets its errors through

    try:
        yield
    except requests.RequestException as error:
        if error.response is not None:
            cause = f"the server answered {error.response.status_code} {error.response.reason}; try again later"
        elif isinstance(error, requests.exceptions.SSLError):
            cause = "its certificate was not accepted; behind a proxy, set REQUESTS_CA_BUNDLE"
        else:
            cause = f"the connection to {urlsplit(url).netloc} failed; check the network or proxy, and try again"
        raise CorpusError(f"cannot download {url}: {cause}") from None


def _check(source: Publication, found: str) -> None:
    if found != source.sha256:
        raise CorpusError(
            f"{source.url} has checksum {found[:12]}, not {source.sha256[:12]}, so nothing was saved; "
            "try again, and report it if it happens twice"
        )


def _verified(source: Publication, archive: Path) -> Files:
    """Unpack and verify the files to keep. They stay in memory until the checksum has verified their paths too."""
    if source.checks_archive:
        _check(source, hashlib.sha256(archive.read_bytes()).hexdigest())
    try:
        files = dict(_unpack(source, archive))
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError):
        raise CorpusError(f"{source.url} did not arrive as a whole archive; check any proxy, and try again") from None
    if not source.checks_archive:
        _check(source, content_checksum(files))
    return files


def _unpack(source: Publication, archive: Path) -> Iterator[tuple[str, bytes]]:
    if source.url.endswith(".zip"):
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                if (path := entry.filename.partition("/")[2]).startswith(source.keep) and not entry.is_dir():
                    yield path, zipped.read(entry)
    else:
        with tarfile.open(archive, "r|gz") as tarred:
            for member in tarred:
                path = member.name.partition("/")[2]
                if path.startswith(source.keep) and member.isfile() and (file := tarred.extractfile(member)):
                    yield path, file.read()


def _write(source: Publication, files: Files, draft: Path) -> None:
    if source.texts:
        _write_records(({"id": name, "text": text} for name, text in source.texts(files)), draft)
    else:
        for path, data in files.items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(data)


def _write_records(records: Iterable[dict[str, Any]], draft: Path) -> None:
    with lzma.open(draft, "wt", encoding="utf-8", newline="\n", preset=1) as lines:
        for record in records:
            print(json.dumps(record, ensure_ascii=False, separators=(",", ":")), file=lines)
