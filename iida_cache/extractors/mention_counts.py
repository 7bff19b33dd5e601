"""Running counts of each entity's mentions, which can be carried from one block of a document to the next."""

from typing import NamedTuple

import numpy as np

from iida_cache.arrays import Array, changes, latest

_ENTITIES = 50_000  # that are counted; one that has not come up while so many others did starts again


class MentionCounts(NamedTuple):
    """The mention counts carried over from the earlier blocks of a document."""

    totals: dict[int, list[int]]  # by entity, the one that was mentioned longest ago first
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
            own, none = slice(repeated, document.searchsorted(0, "right")), [0] * len(marks)
            before = [earlier.totals.get(each, none) for each in entity[own].tolist()]
            self.so_far[:, own] += np.array(before, np.int32).reshape(-1, len(marks)).T
            self.so_far[:, :repeated] = earlier.kept

    def carried(self, document: int, kept: Array) -> MentionCounts:
        """Return the counts for the next block. `document` is the document's first row, and `kept` its context rows."""
        earlier = self._earlier if document == 0 else None
        totals, rows = earlier.totals if earlier else {}, slice(earlier.kept.shape[1] if earlier else document, None)
        for entity, counts in zip(self._entity[rows].tolist(), self.so_far[:, rows].T.tolist(), strict=True):
            totals.pop(entity, None)
            totals[entity] = counts
        if len(totals) > _ENTITIES + _ENTITIES // 10:
            totals = dict([*totals.items()][-_ENTITIES:])
        return MentionCounts(totals, self.so_far[:, kept])
