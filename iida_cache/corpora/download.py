"""Downloads the open corpora into the data folder and verifies their checksums."""

import hashlib
import json
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TransferSpeedColumn

from iida_cache.corpora.corpus import data_folder
from iida_cache.corpora.sources import BY_HAND, SOURCES, Files, Publication
from iida_cache.errors import CorpusError, UsageError
from iida_cache.storage import replacing

_TIMEOUT = 60  # seconds without receiving data


def download_corpora(names: Sequence[str] = ()) -> None:
    """Download the named corpora (by default all) unless present. Terms of use and progress go to standard error."""
    for name in names:
        if name in BY_HAND:
            raise UsageError(_by_hand(name))
        if name == "ntc":
            raise UsageError(f"ntc needs newspaper text that must be bought; put your copy in {data_folder() / name}")
        if name not in SOURCES:
            raise UsageError(f"unknown corpus {name!r}; choose from {', '.join(SOURCES)}")
    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    for name in names or SOURCES:
        source = SOURCES[name]
        target = data_folder() / (f"{name}.jsonl.xz" if source.texts else name)
        console.print(f"{name}: {source.title}. Terms: {source.terms}.")
        if _is_there(target):
            console.print(f"  already at {target}")
        else:
            _install(source, target, console)
            console.print(f"  saved to {target}")
    for name in () if names else BY_HAND:
        if not (data_folder() / f"{name}.jsonl.xz").exists():
            console.print(_by_hand(name))


def content_checksum(files: Files) -> str:
    """SHA-256 of what `sha256sum` prints for the files, in the order of their paths."""
    listing = "".join(f"{hashlib.sha256(data).hexdigest()}  {path}\n" for path, data in sorted(files.items()))
    return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()


def _by_hand(name: str) -> str:
    return (
        f"{name} cannot be downloaded by this command; get {BY_HAND[name]}, and save a JSON record with `id` and "
        f"`text` on each line of {data_folder() / name}.jsonl.xz"
    )


def _is_there(target: Path) -> bool:
    return target.is_file() or (target.is_dir() and any(target.iterdir()))


def _install(source: Publication, target: Path, console: Console) -> None:
    try:
        with replacing(target) as draft:
            _fetch(source.url, draft, console)
            files = _verified(source, draft)
            draft.unlink()  # the unpacked corpus is written to the same temporary path
            if not _is_there(target):  # another run may have finished first
                _write(source, files, draft)
    except OSError as error:
        cause = error.strerror or error
        raise CorpusError(f"cannot write {target}: {cause}; set IIDA_CACHE_DATA to a writable folder") from None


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
    import requests  # pooch's own dependency, whose errors it lets through

    columns = BarColumn(), DownloadColumn(), TransferSpeedColumn()
    try:
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
            pooch.HTTPDownloader(_Bar(progress), chunk_size=1 << 16, timeout=_TIMEOUT)(url, str(archive), None)
    except requests.RequestException as error:
        if error.response is not None:
            cause = f"the server answered {error.response.status_code} {error.response.reason}; try again later"
        elif isinstance(error, requests.exceptions.SSLError):
            cause = "its certificate was not accepted; behind a proxy, set REQUESTS_CA_BUNDLE"
        else:
            cause = f"the connection to {urlsplit(url).netloc} failed; check the network or proxy, and try again"
        raise CorpusError(f"cannot download {url}: {cause}") from None


def _verified(source: Publication, archive: Path) -> Files:
    """Unpack and verify the files to keep. They stay in memory until the checksum has verified their paths too."""

    def check(found: str) -> None:
        if found != source.sha256:
            raise CorpusError(
                f"{source.url} has checksum {found[:12]}, not {source.sha256[:12]}, so nothing was saved; "
                "try again, and report it if it happens twice"
            )

    if source.checks_archive:
        check(hashlib.sha256(archive.read_bytes()).hexdigest())
    try:
        files = dict(_unpack(source, archive))
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError):
        raise CorpusError(f"{source.url} did not arrive as a whole archive; check any proxy, and try again") from None
    if not source.checks_archive:
        check(content_checksum(files))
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
        with lzma.open(draft, "wt", encoding="utf-8", newline="\n", preset=1) as records:
            for name, text in source.texts(files):
                print(json.dumps({"id": name, "text": text}, ensure_ascii=False), file=records)
    else:
        for path, data in files.items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(data)
