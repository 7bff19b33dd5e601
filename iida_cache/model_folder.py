"""Reading and writing model folders.

A folder holds model.json (settings and checksums), an .npz file for each part that has arrays, and any files in other
libraries' formats. Nothing is pickled.
"""

import json
import math
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from iida_cache.arrays import Array
from iida_cache.errors import MissingExtra, ModelError
from iida_cache.storage import replacing

MODEL_FORMAT = 1
_MANIFEST = "model.json"


class UnfitModel(ModelError):
    """The model is intact, but cannot be used by this release or for this task."""


@dataclass
class Part:
    """One saved component of a model, such as the parser. `settings` go into model.json, and the rest into files."""

    settings: dict[str, Any]
    arrays: dict[str, Array] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)  # in formats of other libraries, such as safetensors

    @classmethod
    def of(cls, pieces: dict[str, "Part"], **settings: Any) -> "Part":
        """Combine named parts into one. `part[name]` returns each of them again."""
        arrays = {f"{name}.{key}": array for name, piece in pieces.items() for key, array in piece.arrays.items()}
        files = {f"{name}.{key}": data for name, piece in pieces.items() for key, data in piece.files.items()}
        return cls({**settings, **{name: piece.settings for name, piece in pieces.items()}}, arrays, files)

    def __getitem__(self, name: str) -> "Part":
        return Part(self.settings[name], _under(name, self.arrays), _under(name, self.files))


def _under(name: str, named: dict[str, Any]) -> dict[str, Any]:
    return {key.removeprefix(f"{name}."): each for key, each in named.items() if key.startswith(f"{name}.")}


def shipped(name: str) -> Path:
    """Locate the bundled `features` or `models` folder: in the package once installed, beside it in a checkout."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parent / name


def read_folder(folder: Path) -> tuple[dict[str, Any], dict[str, Part]]:
    """Read a model and verify its checksums. Return the metadata in model.json, and the parts by name."""
    with reading(path := folder / _MANIFEST):
        about = json.loads(regular(path).read_text("utf-8-sig"), parse_float=_finite, parse_constant=_finite)
        if about["format"] > MODEL_FORMAT:
            raise UnfitModel(f"{folder} has model format {about['format']}; upgrade iida-cache to open it")
        parts = {name: Part(settings) for name, settings in about.pop("parts").items()}
        checksums = {key: (folder / _file_name(key), each) for key, each in about.pop("checksums").items()}
    for name, (own, checksum) in checksums.items():
        with reading(path := _shared(own)):
            if zlib.crc32(data := regular(path).read_bytes()) != checksum:
                raise ValueError(f"its checksum is not the one in {_MANIFEST}")
            part, _, file = name.partition(".")
            if file:
                parts[part].files[file] = data
            else:
                with np.load(path, allow_pickle=False) as arrays:
                    parts[part].arrays = dict(arrays)
    return about, parts


def _shared(path: Path) -> Path:
    """Fall back on the folder of `joint`, since the other bundled models omit the files that they share with it."""
    is_shipped = path.parent.resolve().parent == shipped("models").resolve()
    return shipped("models") / "joint" / path.name if is_shipped and not path.exists() else path


def manifest_of(folder: Path) -> dict[str, Any]:
    """Return the contents of model.json, or {} if it is unreadable or another program wrote it."""
    try:
        about = json.loads(regular(folder / _MANIFEST).read_text("utf-8-sig"))
        return about if "checksums" in about and about["kind"] else {}
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return {}


def regular(path: Path) -> Path:
    """Return the path, but refuse a device or a pipe, since reading one may never end."""
    if path.exists() and not path.is_file():
        raise OSError("it is not a regular file")
    return path


def _file_name(key: str) -> str:
    """Map a checksum's key to a file name. A key without a dot names a part, and stands for its .npz file."""
    if Path(key).name != key:
        raise ValueError(f"{key!r} is not a file name")
    return key if "." in key else f"{key}.npz"


def _finite(number: str) -> float:
    if not math.isfinite(value := float(number)):
        raise ValueError(f"{number} is not a number")
    return value


def _is_replaceable(folder: Path) -> bool:
    """Whether the folder is empty or holds one of our models. Other programs write a model.json too."""
    try:
        return not any(folder.iterdir()) or b'"checksums"' in regular(folder / _MANIFEST).read_bytes()
    except OSError:
        return False


@contextmanager
def reading(path: Path, remedy: str = "restore it, or train the model again") -> Iterator[None]:
    """Report a failure to read `path` as a ModelError.

    Each library has its own exceptions for bad data, so all of them count as damage, except those for an unfit model, a
    missing library or a lack of memory.
    """
    try:
        yield
    except Exception as error:
        if isinstance(error, UnfitModel | MissingExtra | ImportError) or "MemoryError" in type(error).__name__:
            raise
        if isinstance(error, FileNotFoundError) and not path.exists():
            raise ModelError(f"{path.parent} is not a whole model folder: {path.name} is missing") from None
        cause = f"{error} is missing" if isinstance(error, KeyError) else " ".join(str(error).split())[:300]
        raise ModelError(f"{path} is damaged ({cause}); {remedy}") from None


def check_table(table: Array, rows: int | None, *columns: int, types: tuple[type, ...] = (np.int8,)) -> None:
    """Check a table's shape and dtype. If `rows` is None, it must be a power of two, as hashes are masked to it."""
    shape = (1 << (len(table) - 1).bit_length() if rows is None else rows, *columns)
    if table.shape != shape or table.dtype not in types:
        raise ValueError(f"a table is {table.dtype} {table.shape}, not {types[0].__name__} {shape}")


def check_writable(folder: Path) -> None:
    """Raise if `write_folder` could not write here. Call this before long work such as training."""
    if folder.exists() and not _is_replaceable(folder):
        raise ModelError(f"{folder} exists and is not a model folder; choose a new or empty folder")
    parent = next(path for path in folder.resolve().parents if path.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise ModelError(f"cannot write {folder}: {parent} is not a writable folder")


def write_folder(folder: Path, about: dict[str, Any], parts: dict[str, Part]) -> None:
    """Write under a temporary name, then swap it in. Other files of an older model, such as its card, are kept."""
    check_writable(folder)
    try:
        with replacing(folder) as draft:
            if folder.exists():
                endless = [each.name for each in folder.rglob("*") if not (each.is_file() or each.is_dir())]
                shutil.copytree(folder, draft, ignore=shutil.ignore_patterns("resolver.*", "pretrained.*", *endless))
            draft.mkdir(exist_ok=True)
            checksums = {}
            for name, part in parts.items():
                if part.arrays:
                    np.savez_compressed(draft / f"{name}.npz", allow_pickle=False, **part.arrays)
                    checksums[name] = zlib.crc32((draft / f"{name}.npz").read_bytes())
                for file, data in part.files.items():
                    (draft / f"{name}.{file}").write_bytes(data)
                    checksums[f"{name}.{file}"] = zlib.crc32(data)
            settings = {name: part.settings for name, part in parts.items()}
            manifest = {"format": MODEL_FORMAT, **about, "checksums": checksums, "parts": settings}
            (draft / _MANIFEST).write_text(json.dumps(manifest, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    except OSError as error:
        raise ModelError(f"cannot write {folder}: {error.strerror or error}") from None
