"""How the one-pass model cuts a passage, so that each subword is encoded once with some context before it."""

from typing import NamedTuple

import numpy as np

from iida_cache.arrays import Array
from iida_cache.neural.passage import Passage
from iida_cache.neural.vocabulary import Marks


class Window(NamedTuple):
    """The subwords from `start` to `stop` are read, and those from `own` on take their states from here."""

    start: int
    own: int
    stop: int

    def ids(self, passage: Passage, marks: Marks) -> Array:
        return np.concatenate([[marks.cls], passage.ids[self.start : self.stop]])

    def attributes(self, passage: Passage) -> Array:
        return np.pad(passage.word_attributes[self.start : self.stop], ((1, 0), (0, 0)))


def windows(passage: Passage, length: int) -> list[Window]:
    """Whole sentences where they fit. Each window repeats the sentence before it, up to a quarter of its length."""
    bounds, found, own = passage.sentences, [], 0
    while own < bounds[-1]:
        start = max(int(bounds[max(int(bounds.searchsorted(own)) - 1, 0)]), own - length // 4)
        last = int(bounds[bounds.searchsorted(start + length - 1, "right") - 1])
        found.append(Window(start, own, last if last > own else start + length - 1))
        own = found[-1].stop
    return found
