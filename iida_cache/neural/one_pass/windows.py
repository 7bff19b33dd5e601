"""Splits a passage into overlapping encoder windows, so that each subword is encoded with some left context."""

from typing import NamedTuple

import numpy as np

from iida_cache.arrays import Array
from iida_cache.neural.passage import Passage
from iida_cache.neural.vocabulary import Marks


class Window(NamedTuple):
    """The encoder reads subwords `start` to `stop`. Those before `own` are only context; their states are dropped."""

    start: int
    own: int
    stop: int

    def ids(self, passage: Passage, marks: Marks) -> Array:
        return np.concatenate([[marks.cls], passage.ids[self.start : self.stop]])

    def attributes(self, passage: Passage) -> Array:
        return np.pad(passage.word_attributes[self.start : self.stop], ((1, 0), (0, 0)))


def windows(passage: Passage, length: int) -> list[Window]:
    """Cut at sentence ends where possible. A window's context is the previous sentence, up to `length` / 4 subwords."""
    bounds, found, own = passage.sentences, [], 0
    while own < bounds[-1]:
        start = max(int(bounds[max(int(bounds.searchsorted(own)) - 1, 0)]), own - length // 4)
        last = int(bounds[bounds.searchsorted(start + length - 1, "right") - 1])
        found.append(Window(start, own, last if last > own else start + length - 1))
        own = found[-1].stop
    return found
