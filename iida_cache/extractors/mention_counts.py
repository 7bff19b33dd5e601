"""Running counts of each entity's mentions, which can be carried from one block of a document to the next."""

from typing import NamedTuple

import numpy as np

from iida_cache.arrays import Array, changes, latest
from iida_cache.extractors.lexicon import Keys


class MentionCounts(NamedTuple):
    """The mention counts carried over from the earlier blocks of a document."""

    entities: Array  # the sorted hashes of all entities so far
    totals: Array  # (kinds, entities)
    kept: Array  # (kinds, bunsetsu): the running counts at each bunsetsu that the next block keeps as context


class MentionCounter:
    """Counts the mentions of each bunsetsu's entity, up to and including that bunsetsu.

    `so_far` is (kinds, bunsetsu), with one count for each kind of mention, such as topic or subject.
    """

    def __init__(self, document: Array, entity: Array, marks: Array, earlier: MentionCounts | None) -> None:
        """`marks` is (kinds, bunsetsu). `earlier` is for the first document, which starts with the kept bunsetsu."""
        self._document, self._entity, self._earlier = document, entity, earlier
        key = (document.astype(np.int64) << 32) | entity
        order = key.argsort(kind="stable")
        start = latest(changes(key[order]))
        self.first = np.empty_like(order)
        self.first[order] = order[start]

        repeated = earlier.kept.shape[1] if earlier else 0
        sums = np.zeros((len(marks), len(order) + 1), np.int32)
        (marks.take(order, 1) & (order >= repeated)).cumsum(1, out=sums[:, 1:])
        self.so_far = np.empty(marks.shape, np.int32)
        self.so_far[:, order] = sums[:, 1:] - sums.take(start, 1)
        if earlier:
            before = np.pad(earlier.totals, ((0, 0), (0, 1)))[:, Keys(earlier.entities).find(entity)]
            self.so_far += before * (document == 0)
            self.so_far[:, :repeated] = earlier.kept

    def carried(self, document: int, kept: Array) -> MentionCounts:
        """Return the counts for the next block. `document` is the document's first row, and `kept` its context rows."""
        rows = np.flatnonzero(self._document == document)
        entities, counts = self._entity[rows], self.so_far[:, rows]
        if self._earlier and document == 0:
            entities, counts = np.hstack([entities, self._earlier.entities]), np.hstack([counts, self._earlier.totals])
        distinct, column = np.unique(entities, return_inverse=True)
        totals = np.zeros((len(distinct), len(counts)), np.int32)
        np.maximum.at(totals, column, counts.T)  # counts only grow, so the greatest is the latest
        return MentionCounts(distinct, totals.T, self.so_far[:, kept])
