"""Model folders: model.json, an .npz file for each part that has arrays, and any other files. Nothing is pickled."""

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
    """Whole, but not for this release or this job."""


@dataclass
class Part:
    """One piece of a model, such as the parser: what goes into model.json, and what goes beside it."""

    settings: dict[str, Any]
    arrays: dict[str, Array] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)  # in formats of other libraries, such as safetensors

    @classmethod
    def of(cls, pieces: dict[str, "Part"], **settings: Any) -> "Part":
        """A part made of named smaller ones, which indexing gives back."""
        arrays = {f"{name}.{key}": array for name, piece in pieces.items() for key, array in piece.arrays.items()}
        files = {f"{name}.{key}": data for name, piece in pieces.items() for key, data in piece.files.items()}
        return cls({**settings, **{name: piece.settings for name, piece in pieces.items()}}, arrays, files)

    def __getitem__(self, name: str) -> "Part":
        return Part(self.settings[name], _under(name, self.arrays), _under(name, self.files))


def _under(name: str, named: dict[str, Any]) -> dict[str, Any]:
    return {key.removeprefix(f"{name}."): each for key, each in named.items() if key.startswith(f"{name}.")}


def shipped(name: str) -> Path:
    """The `features` or `models` folder: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


def read_folder(folder: Path) -> tuple[dict[str, Any], dict[str, Part]]:
    """What model.json says about the whole, and the parts by name."""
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
    """The other shipped models leave out the files that they have in common with `joint`."""
    is_shipped = path.parent.resolve().parent == shipped("models").resolve()
    return shipped("models") / "joint" / path.name if is_shipped and not path.exists() else path


def manifest_of(folder: Path) -> dict[str, Any]:
    """Empty when it holds nothing of ours that can be read."""
    try:
        about = json.loads(regular(folder / _MANIFEST).read_text("utf-8-sig"))
        return about if "checksums" in about and about["kind"] else {}
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return {}


def regular(path: Path) -> Path:
    """Reading a device or a pipe may never end."""
    if path.exists() and not path.is_file():
        raise OSError("it is not a regular file")
    return path


def _file_name(key: str) -> str:
    """A checksum's key is a part's name, for its arrays, or else the name of one of its files."""
    if Path(key).name != key:
        raise ValueError(f"{key!r} is not a file name")
    return key if "." in key else f"{key}.npz"


def _finite(number: str) -> float:
    if not math.isfinite(value := float(number)):
        raise ValueError(f"{number} is not a number")
    return value


def _is_replaceable(folder: Path) -> bool:
    """Whether it is empty or holds one of our models. Other programs write a model.json too."""
    try:
        return not any(folder.iterdir()) or b'"checksums"' in regular(folder / _MANIFEST).read_bytes()
    except OSError:
        return False


@contextmanager
def reading(path: Path, remedy: str = "restore it, or train the model again") -> Iterator[None]:
    """Each library has its own errors for bad data, so all count as damage, but for a lack of libraries or memory."""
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
    """Without `rows`, hashes select them through a mask, so there must be a power of two."""
    shape = (1 << (len(table) - 1).bit_length() if rows is None else rows, *columns)
    if table.shape != shape or table.dtype not in types:
        raise ValueError(f"a table is {table.dtype} {table.shape}, not {types[0].__name__} {shape}")


def check_writable(folder: Path) -> None:
    """Refuse a place that `write_folder` could not use, before any long work."""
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
