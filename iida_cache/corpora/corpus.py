"""Opens an annotated corpus by name or folder, and divides it into splits and cross-validation folds."""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from iida_cache.corpora import genres
from iida_cache.corpora.gold import Convention, Gold
from iida_cache.corpora.knbc import writer
from iida_cache.corpora.layouts import SPLITS as SPLITS
from iida_cache.corpora.layouts import find_documents, find_splits, is_knbc
from iida_cache.corpora.ntc import read_ntc
from iida_cache.errors import CorpusError, UsageError

ANNOTATED = ("kwdlc", "wac", "knbc")

# The folders that each name may stand for. Either layout of KNBC gives the same documents.
_FOLDERS = {
    "kwdlc": ("kwdlc",),
    "wac": ("wac",),
    "knbc": ("knbc", "knbc-original"),
    "knbc-original": ("knbc-original", "knbc"),
    "ntc": ("ntc",),
}


def data_folder() -> Path:
    """Return the folder of the named corpora: IIDA_CACHE_DATA if it is set, otherwise a per-user cache folder."""
    if chosen := os.environ.get("IIDA_CACHE_DATA"):
        return Path(chosen).expanduser()
    import pooch

    return Path(pooch.os_cache("iida-cache"))


@dataclass
class Corpus:
    name: str
    paths: dict[str, list[Path]]  # the documents of each split
    reader: Callable[[Path], Gold]
    group: Callable[[str], str] = str  # maps a document's id to a key; documents with the same key share a fold
    convention: Convention = Convention.WRITTEN

    def files(self) -> list[Path]:
        """What its documents are read from. Those of `genres` share one file."""
        paths = [path for split in SPLITS for path in self.paths[split]]
        return [paths[0].parents[1], *paths] if self.reader is genres.read_passage else paths

    def read(self, *splits: str, jobs: int = 1) -> list[Gold]:
        """Read the given splits, by default all. `jobs` is the number of processes, or -1 for one per core."""
        for split in splits:
            if split not in SPLITS:
                raise UsageError(f"unknown split {split!r}; choose {', '.join(SPLITS)}")
        if jobs == 0:
            raise UsageError("jobs cannot be 0; give a number of processes, or -1 for one a core")
        paths = [path for split in splits or SPLITS for path in self.paths[split]]
        with _collector_paused():
            if jobs == 1:
                return [*map(self.reader, paths)]
            from joblib import Parallel, delayed

            # Paths must be absolute, because joblib reuses workers and they keep their original working directory.
            return Parallel(jobs)(delayed(self.reader)(path.absolute()) for path in paths)


def open_corpus(name: str | Path) -> Corpus:
    """A corpus in the data folder, or any folder of KNP files, NTC files or KNBC documents.

    `genres:fiction` stands for one genre of `genres`.
    """
    if isinstance(name, str) and name.partition(":")[0] == "genres" and not Path(name).is_dir():
        return _genres(name)
    named = isinstance(name, str) and name in _FOLDERS
    folder = _named(str(name)) if named else Path(name).expanduser()
    if folder.is_file():
        raise CorpusError(f"{folder} is a file; give a folder of documents, and unpack it first if it is an archive")
    if name == "" or not folder.is_dir():
        raise CorpusError(
            f"there is no corpus at {str(name)!r}; give a folder, or one of {', '.join(_FOLDERS)}, genres"
        )
    reader, documents = find_documents(folder)
    is_ntc = reader is read_ntc
    return Corpus(
        str(name) if named else folder.resolve().name,
        find_splits(folder, documents, is_ntc=is_ntc),
        reader,
        writer if is_knbc([*documents]) else str,
        Convention.ACTIVE if is_ntc else Convention.WRITTEN,
    )


def folds(groups: Sequence[str], count: int, seed: int) -> list[int]:
    """Assign a random fold to each document, keeping documents with the same value in `groups` together."""
    names = sorted(set(groups))
    fold = dict(zip(names, (np.random.default_rng(seed).permutation(len(names)) % count).tolist(), strict=True))
    return [fold[group] for group in groups]


def _genres(name: str) -> Corpus:
    if not (file := data_folder() / genres.FILE).is_file():
        raise CorpusError(f"there is no corpus at {file}; run `iida-cache download genres`, or set IIDA_CACHE_DATA")
    paths = {split: genres.passage_paths(file, split, name.partition(":")[2]) for split in SPLITS}
    if not any(paths.values()):
        known = sorted({path.parent.name for path in genres.passage_paths(file, "train")})
        raise CorpusError(f"there is no corpus {name}; the genres are {', '.join(known)}")
    return Corpus(name, paths, genres.read_passage, genres.author_of)


def _named(name: str) -> Path:
    for folder in (*(data_folder() / each for each in _FOLDERS[name]), Path(name)):
        if folder.is_dir():
            return folder
    remedy = "put your copy there" if name == "ntc" else f"run `iida-cache download {name.removesuffix('-original')}`"
    raise CorpusError(f"there is no corpus at {data_folder() / name}; {remedy}, or set IIDA_CACHE_DATA")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pause garbage collection. Reading creates millions of small objects but no cycles, so it would only cost time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
