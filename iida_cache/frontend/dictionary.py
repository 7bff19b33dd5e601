"""Reading and writing MeCab's compiled dictionaries, since mecab-python3 does not include mecab-dict-index.

A file consists of a header, a double-array trie of surface forms, a table of words, and their feature strings.
"""

import struct
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

import numpy as np

from iida_cache.arrays import Array, prefix_sums, ranges

CONTEXTS = 1316  # the size of IPADIC's connection matrix
USER = 1

_MAGIC, _VERSION = 0xEF718F77, 102
_HEADER = struct.Struct("<10I32s")
_UNIT = np.dtype([("base", "<i4"), ("check", "<u4")])
_WORD = np.dtype([("left", "<u2"), ("right", "<u2"), ("pos", "<u2"), ("cost", "<i2"), ("at", "<u4"), ("spare", "<u4")])
_HOMOGRAPHS = 255  # a trie value has 8 bits for the number of homographs; the rest is the first one's index
_LONGEST = 4096  # the most bytes in a surface form; stops the walk if a damaged trie has a cycle


class Entry(NamedTuple):
    surface: str
    left: int
    right: int
    cost: int
    features: str


def is_compiled(data: bytes) -> bool:
    return data[4:8] == _VERSION.to_bytes(4, "little")


class Compiled:
    """A compiled dictionary file. Reading a damaged one raises ValueError, IndexError or struct.error."""

    def __init__(self, data: bytes) -> None:
        magic, _, self.kind, _, left, right, trie, words, _, _, charset = _HEADER.unpack_from(data)
        if magic ^ _MAGIC != len(data):
            raise ValueError("its size is not the one in its header")
        self.contexts, self.charset = (left, right), charset.rstrip(b"\0").decode("ascii")
        self._units = np.frombuffer(data, _UNIT, trie // _UNIT.itemsize, _HEADER.size)
        self._words = np.frombuffer(data, _WORD, words // _WORD.itemsize, _HEADER.size + trie)
        self.features = data[_HEADER.size + trie + words :]
        base, check = self._units["base"], self._units["check"]
        self._leaves = np.flatnonzero((base < 0) & (check == np.arange(len(base))))

    def surfaces(self) -> list[str]:
        """Return every surface form, by walking from all the trie's leaves up to the root at once."""
        base, check = self._units["base"], self._units["check"].astype(np.int64)
        inner = np.flatnonzero(base > 0)
        owner = np.zeros(len(base), np.int64)
        owner[base[inner]] = inner
        steps: list[tuple[Array, Array]] = []
        rows, node, lengths = np.arange(len(self._leaves)), owner[self._leaves], np.ones(len(self._leaves), np.int64)
        while (alive := node > 0).any():
            if len(steps) > _LONGEST:
                raise ValueError("its trie has a cycle")
            rows, node = rows[alive], node[alive]
            steps.append((rows, (node - check[node] - 1).astype(np.uint8)))
            lengths[rows] += 1
            node = owner[check[node]]
        ends, text = prefix_sums(lengths)[1:], np.zeros(lengths.sum(), np.uint8)
        for back, (rows, letters) in enumerate(steps, 2):
            text[ends[rows] - back] = letters
        return text.tobytes().decode(self.charset).split("\0")[:-1]

    def entries(self, surfaces: dict[int, str]) -> list[Entry]:
        """Return some entries under new spellings. `surfaces` maps an index in `surfaces()` to its new spelling."""
        values = -self._units["base"][self._leaves[[*surfaces]]].astype(np.int64) - 1
        words = self._words[ranges(values >> 8, values & _HOMOGRAPHS)].tolist()
        names = np.array([*surfaces.values()], object).repeat(values & _HOMOGRAPHS)
        return [
            Entry(name, left, right, cost, self.features[at : self.features.index(0, at)].decode(self.charset))
            for name, (left, right, _, cost, at, _) in zip(names, words, strict=True)
        ]


def compile_entries(entries: Iterable[Entry]) -> bytes:
    """Compile entries into a UTF-8 user dictionary for IPADIC."""
    keys, features = [], bytearray()
    words: list[tuple[int, ...]] = []
    for surface, group in groupby(sorted(entries, key=lambda each: (each.surface, each.cost)), lambda each: each[0]):
        homographs = [*group][:_HOMOGRAPHS]
        keys.append((surface.encode(), len(words) << 8 | len(homographs)))
        for entry in homographs:
            words.append((entry.left, entry.right, 0, entry.cost, len(features), 0))
            features += entry.features.encode() + b"\0"
    parts = [_trie(keys).tobytes(), np.array(words, _WORD).tobytes(), bytes(features)]
    magic = (_HEADER.size + sum(map(len, parts))) ^ _MAGIC
    header = _HEADER.pack(magic, _VERSION, USER, len(words), CONTEXTS, CONTEXTS, *map(len, parts), 0, b"utf8")
    return b"".join([header, *parts])


def _trie(keys: list[tuple[bytes, int]]) -> Array:
    """Build a double-array trie from (key, value) pairs.

    A node's child for a byte is at its base + byte + 1, and its value is at its base. Their `check` holds that base.
    """
    base, check, taken = [0] * 258, [0] * 258, set()
    waiting = [(0, 0, keys)]
    while waiting:
        node, depth, below = waiting.pop()
        children: dict[int, list[tuple[bytes, int]]] = {}
        for key in below:
            children.setdefault(key[0][depth] + 1 if depth < len(key[0]) else 0, []).append(key)
        begin = len(base) - min(children)
        while begin in taken:
            begin += 1
        taken.add(begin)
        base[node], room = begin, [0] * (begin + max(children) + 1 - len(base))
        base += room
        check += room
        for code, group in children.items():
            check[begin + code] = begin
            if code:
                waiting.append((begin + code, depth + 1, group))
            else:
                base[begin] = -group[0][1] - 1
    units = np.zeros(len(base) + 257, _UNIT)  # padding: MeCab reads past the last node without a bounds check
    units["base"][: len(base)], units["check"][: len(check)] = base, check
    return units
