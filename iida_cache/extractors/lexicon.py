"""Word lists, looked up by hashed lemma."""

import numpy as np

from iida_cache.arrays import Array
from iida_cache.scoring.features import stable_hash


class Keys:
    """A sorted set of hashes."""

    def __init__(self, hashes: Array) -> None:
        self.hashes = hashes
        self._padded = np.append(hashes, np.uint32(0))

    def find(self, hashes: Array) -> Array:
        """Return the index of each hash, or len(self.hashes) for one that is not in the set."""
        rows = self.hashes.searchsorted(hashes)
        return np.where(self._padded[rows] == hashes, rows, len(self.hashes))


class WordClasses:
    """One table of features/lexicon.toml. Classes are numbered from 1; 0 is for a word that is not listed."""

    def __init__(self, classes: dict[str, str]) -> None:
        self._numbers = {name: number for number, name in enumerate(classes, 1)}
        listed = {stable_hash(word): self._numbers[name] for name, words in classes.items() for word in words.split()}
        self._keys = Keys(np.array(sorted(listed), np.uint32))
        self._classes = np.array([*(listed[key] for key in sorted(listed)), 0])

    def __call__(self, lemmas: Array) -> Array:
        return self._classes[self._keys.find(lemmas)]

    def number(self, name: str) -> int:
        return self._numbers.get(name, 0)

    def bits(self, *names: str) -> int:
        """Return a bit mask in which the bit `1 << number` is set for each named class."""
        return sum(1 << self._numbers[name] for name in names if name in self._numbers)

    def among(self, classes: Array, *names: str) -> Array:
        return (self.bits(*names) >> classes) & 1 != 0


class Lexicon:
    def __init__(self, tables: dict[str, dict[str, str]]) -> None:
        self.tables = tables
        self.nouns = WordClasses(tables["nouns"])
        self.counters = WordClasses(tables["counters"])
        self.modality = WordClasses(tables["modality"])
        self.whole_phrases = tables.get("entities", {}).get("compare") == "phrase"
