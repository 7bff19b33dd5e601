"""Feature templates and feature hashing.

A template such as "np.particle pred.lemma" is a conjunction of attributes, each written `role.attribute`. An instance
is one thing to score, such as a pair of a candidate and a predicate. For 傘を and 買った, this template hashes (を,
買う), and the hash selects a row of a weight table.
"""

import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from operator import attrgetter
from typing import Any, Generic, Self, TypeVar

import numpy as np

from iida_cache.arrays import Array
from iida_cache.errors import ModelError

_T = TypeVar("_T")
# As arrays, since numpy would convert a scalar anew in each of a call's many small operations.
_FIRST, _SECOND, _GOLDEN, _15, _16 = (
    np.array(each, np.uint32) for each in (0x85EBCA6B, 0xC2B2AE35, 0x9E3779B1, 15, 16)
)


def stable_hash(text: str) -> int:
    """Return a 32-bit hash that is the same in every run and on every platform."""
    return zlib.crc32(text.encode())


def mix(values: Array) -> Array:
    """Scramble uint32 values in place, so that they are spread over all 32 bits."""
    values *= _FIRST
    values ^= values >> _15
    values *= _SECOND
    values ^= values >> _16
    return values


def combine(*columns: Array) -> Array:
    """Hash several arrays elementwise into one uint32 array."""
    joined = columns[0].astype(np.uint32)
    for column in columns[1:]:
        joined *= _GOLDEN
        joined += column.astype(np.uint32)
    return joined


class attribute(Generic[_T]):
    """Like `functools.cached_property`, but without its lock in Python 3.11, as each analysis reads hundreds."""

    def __init__(self, compute: Callable[[Any], _T]) -> None:
        self.compute, self.name, self.__doc__ = compute, compute.__name__, compute.__doc__

    def __get__(self, things: Any, owner: type | None = None) -> _T:
        if things is None:
            return self  # type: ignore[return-value]
        value = things.__dict__[self.name] = self.compute(things)
        return value


class Attributes:
    """The base class for the attributes of a collection of things, such as a batch's predicates.

    An attribute is an integer array of shape (things,). A *bag* has several values per thing: (values, things).
    """

    @attribute
    def encoded(self) -> dict[Any, Any]:
        """A memo of what feature sets, scorers and networks have computed for these things."""
        return {}

    @attribute
    def _remembered(self) -> dict[object, Any]:
        return {}

    def once(self, compute: Callable[[Self], _T]) -> _T:
        """Return `compute(self)`, memoised. The result must not depend on anything that changes."""
        if compute not in self._remembered:
            self._remembered[compute] = compute(self)
        return self._remembered[compute]

    def latest(self, compute: Callable[[Self, int], _T], number: int) -> _T:
        """Return `compute(self, number)`, memoised for the most recent `number` only."""
        if self._remembered.get(compute, (None,))[0] != number:
            self._remembered[compute] = number, compute(self, number)
        return self._remembered[compute][1]


# Maps a role, such as "np", to its attributes and to each instance's index into them. None means instance i is thing i.
Roles = Mapping[str, tuple[Attributes, Array | None]]


@dataclass(eq=False)
class FeatureSet:
    """Feature templates such as "np.particle pred.lemma", and the attributes to embed for a hidden layer."""

    templates: list[str]
    embeddings: list[str]

    def __post_init__(self) -> None:
        self._conjunctions = sorted((template.split() for template in self.templates), key=len, reverse=True)
        self._names: dict[str, list[str]] = {}
        used = [name for conjunction in self._conjunctions for name in conjunction]
        # Embedded attributes come first, so that they are a slice of what `encode` returns.
        for name in dict.fromkeys(self.embeddings + used):
            self._names.setdefault(name.partition(".")[0], []).append(name)
        self._widths: dict[str, int] = {}
        self._readers: dict[str, tuple[Callable[[Attributes], Any], Array]] = {}
        self._embedded: dict[str, int] = {}

    @classmethod
    def from_dict(cls, table: Mapping[str, Any]) -> "FeatureSet":
        templates, embeddings = table.get("templates"), table.get("embeddings", [])
        for items in (templates, embeddings):
            if not isinstance(items, list) or not all(isinstance(item, str) and item.strip() for item in items):
                raise ModelError("a feature set needs `templates`, and may have `embeddings`: lists of names")
        if not templates:
            raise ModelError("a feature set needs at least one template")
        return cls(templates, embeddings)

    def to_dict(self) -> dict[str, list[str]]:
        return {"templates": self.templates, "embeddings": self.embeddings}

    def where(self, keep: Callable[[list[str]], bool]) -> "FeatureSet":
        """Return a set with only the templates and embeddings whose attribute names, without roles, pass `keep`."""

        def kept(items: list[str]) -> list[str]:
            return [item for item in items if keep([name.partition(".")[2] for name in item.split()])]

        return FeatureSet(kept(self.templates), kept(self.embeddings))

    def without(self, attributes: Iterable[str]) -> "FeatureSet":
        return self.where(set(attributes).isdisjoint)

    def encode(self, role: str, things: Attributes) -> Array:
        """Hash the attributes that this set uses for one role. The result is uint32, (attributes, things)."""
        encoded = things.encoded.get((self, role))
        if encoded is None:
            if role not in self._readers:
                self._meet(role, things)
            read, seeds = self._readers[role]
            values = np.concatenate(read(things)[1:], None, dtype=np.uint32, casting="unsafe")
            values = values.reshape(len(seeds), len(values) // len(seeds))
            values ^= seeds
            encoded = things.encoded[self, role] = mix(values)
        return encoded

    def _meet(self, role: str, things: Attributes) -> None:
        """On first use of a role, check that its attributes exist and record the width of each bag."""
        names = self._names[role]
        widths = [len(column) if column.ndim == 2 else 1 for column in (_read(things, name) for name in names)]
        self._widths.update(zip(names, widths, strict=True))
        self._embedded[role] = sum(self._widths[name] for name in names if name in self.embeddings)
        seeds = np.array([stable_hash(name) for name in names], np.uint32).repeat(widths)[:, None]
        # With a spare first item, the getter gives a tuple even for one attribute.
        self._readers[role] = attrgetter("encoded", *(name.partition(".")[2] for name in names)), seeds

    def embedded(self, role: str, things: Attributes) -> Array:
        """Return the rows of `encode` that feed the hidden layer."""
        return self.encode(role, things)[: self._embedded[role]]

    def bind(self, roles: Roles) -> list[tuple[str, Attributes, Array | None]]:
        """Return (role, attributes, indices) for each role that this set uses. Raise if one is missing."""
        for role, names in self._names.items():
            if role not in roles:
                raise ModelError(f"the feature set asks for {names[0]}, but the roles here are {', '.join(roles)}")
        return [(role, *roles[role]) for role in self._names]

    def hash(self, roles: Roles) -> Array:
        """Hash every template for every instance. The result is uint32, (templates, instances)."""
        values = np.concatenate([spread(self.encode(role, things), rows) for role, things, rows in self.bind(roles)])
        first, *others = self._operands
        hashes = values.take(first, 0)
        for operand in others:
            hashes[: len(operand)] ^= values.take(operand, 0)
        return hashes

    @cached_property
    def _operands(self) -> list[Array]:
        """Item k holds the row of the k-th attribute of each template that has one.

        Templates are sorted longest first. One with a bag is expanded into a template for each of the bag's values.
        """
        rows: dict[str, range] = {}
        start = 0
        for names in self._names.values():
            for name in names:
                rows[name] = range(start, start := start + self._widths[name])
        expanded = [each for names in self._conjunctions for each in product(*(rows[name] for name in names))]
        return [np.array([each[k] for each in expanded if len(each) > k]) for k in range(len(expanded[0]))]


def spread(values: Array, rows: Array | None) -> Array:
    """Gather (attributes, things) into (attributes, instances). `rows` gives each instance's thing."""
    return values if rows is None else values.take(rows, 1)


def _read(things: Attributes, name: str) -> Array:
    key = name.partition(".")[2]
    column = getattr(things, key) if hasattr(type(things), key) or key in vars(things) else None
    if not isinstance(column, np.ndarray):
        raise ModelError(f"the feature set asks for {name}, which {type(things).__name__} does not define")
    return column
