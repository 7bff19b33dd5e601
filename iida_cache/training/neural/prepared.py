"""A folder of prepared data. It holds everything that training needs, so training runs without MeCab or internet."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cached_property
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, get_args, get_type_hints

import numpy as np

from iida_cache.arrays import prefix_sums
from iida_cache.errors import ModelError
from iida_cache.model_folder import Part, check_writable, manifest_of, read_folder, reading, write_folder
from iida_cache.neural.konno2021.pzero_data import RawText
from iida_cache.neural.pretrained import Pretrained
from iida_cache.neural.vocabulary import FAST
from iida_cache.resolvers.model import KINDS, Model
from iida_cache.training.neural.examples import Example

KIND = "prepared"
_SETS: dict[str, type] = {"train": Example, "dev": Example, "taught": Example, "raw": RawText}
_PRESENT = "present"

_T = TypeVar("_T")


@dataclass
class Prepared:
    about: dict[str, Any]  # what a checkpoint's model.json will say; `cache` is the policy that gave the candidates
    base: dict[str, Part]  # the parts of the linear model, whose front end and caches a checkpoint keeps
    pretrained: Pretrained
    features: list[str]  # the attributes that the passages carry
    train: list[Example]
    dev: list[Example]
    taught: list[Example]
    raw: list[RawText]

    @cached_property
    def fingerprint(self) -> int:
        """A checksum of the data, to verify that a run resumes on the data that it started with."""
        checksum = zlib.crc32(json.dumps([self.about, self.features]).encode())
        for name in _SETS:
            for array in _pack(getattr(self, name)).arrays.values():
                checksum = zlib.crc32(array.tobytes(), checksum)
        return checksum

    def save(self, folder: Path) -> None:
        parts = {name: _pack(getattr(self, name)) for name in _SETS}
        parts |= {"base": Part.of(self.base), "pretrained": self.pretrained.to_part()}
        check_output(folder, KIND)
        write_folder(folder, {"kind": KIND, "model": self.about, "features": self.features}, parts)

    @classmethod
    def open(cls, folder: Path) -> "Prepared":
        if not (folder / "model.json").exists():
            raise ModelError(f"there is no prepared data at {folder}; run `iida-cache neural prepare`")
        about, parts = read_folder(folder)
        if about.get("kind") != KIND:
            raise ModelError(f"{folder} holds a model, not data; give a folder from `iida-cache neural prepare`")
        with reading(folder):
            base = {name: parts["base"][name] for name in parts["base"].settings}
            if about["model"]["kind"] in KINDS:  # damage to the base would otherwise show only after training
                Model.of(about["model"], base)
            sets: dict[str, Any] = {name: _unpack(kind, parts[name]) for name, kind in _SETS.items()}
            return cls(about["model"], base, _tried(parts["pretrained"]), about["features"], **sets)


def check_output(folder: Path, kind: str) -> None:
    """Refuse to replace a folder of another kind, so that typing -o for --start cannot destroy pretrained weights."""
    check_writable(folder)
    if (old := manifest_of(folder).get("kind", kind)) != kind:
        held = "prepared data" if old == KIND else f"a model of another kind, {old}"
        raise ModelError(f"{folder} holds {held}; choose another folder for -o")


def pretrained_of(folder: Path) -> Pretrained:
    """Load the weights of a checkpoint, or the initial weights in a folder of prepared data."""
    if not (folder / "model.json").exists():
        raise ModelError(f"there is no checkpoint at {folder}; a Hugging Face model goes to `neural prepare --encoder`")
    _, parts = read_folder(folder)
    with reading(folder):
        if "pretrained" in parts or "pretrained" in parts["resolver"].settings:
            return _tried(parts["pretrained"] if "pretrained" in parts else parts["resolver"]["pretrained"])
    raise ModelError(f"{folder} has no weights to train further; give a checkpoint of `iida-cache neural`")


def _tried(part: Part) -> Pretrained:
    """Load the weights and try them out. The files are in other libraries' formats, so only use reveals damage."""
    from iida_cache.neural.encoder import Network

    Network(found := Pretrained.from_part(part))
    if FAST in found.vocabulary.files:  # other tokenizers may need MeCab, which training does without
        found.vocabulary.split("猫")
    return found


def _pack(items: Sequence[Any]) -> Part:
    """Pack dataclasses of arrays into one concatenated array per field, with the boundaries of the items.

    A field that may be None is stored for the items that have it, with their numbers.
    """
    if not items:
        return Part({})
    if any(each is None for each in items):
        present = np.flatnonzero([each is not None for each in items])
        part = _pack([each for each in items if each is not None])
        return replace(part, arrays=part.arrays | {_PRESENT: present}) if len(present) else part
    if is_dataclass(items[0]):
        return Part.of({field.name: _pack([getattr(each, field.name) for each in items]) for field in fields(items[0])})
    return Part({}, {"values": np.concatenate(items), "bounds": prefix_sums(np.array([len(each) for each in items]))})


def _unpack(kind: type[_T], part: Part) -> list[_T]:
    if not part.arrays:
        return []
    if is_dataclass(kind):
        columns: list[list[Any]] = []
        for name, hint in get_type_hints(kind).items():
            if isinstance(hint, UnionType):  # it may be None, so it follows a field that may not
                columns.append(_optional(get_args(hint)[0], part, name, len(columns[0])))
            else:
                columns.append(_unpack(hint, part[name]))
        return [kind(*row) for row in zip(*columns, strict=True)]
    values, bounds = part.arrays["values"], part.arrays["bounds"]
    if bounds[-1] != len(values):
        raise ValueError(f"a table has {len(values)} rows, not {bounds[-1]}")
    return np.split(values, bounds[1:-1])  # type: ignore[return-value]


def _optional(kind: type[_T], part: Part, name: str, count: int) -> list[_T | None]:
    own = part[name] if name in part.settings else Part({})
    items = _unpack(kind, own)
    found = dict(zip(own.arrays.get(_PRESENT, range(len(items))), items, strict=True))
    return [found.get(row) for row in range(count)]
