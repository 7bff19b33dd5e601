"""Numpy helpers for ragged data, which is stored as one flat array with the rows of each group adjacent.

Groups are given either by their `sizes`, such as [2, 1], or by the `group` of each row, such as [0, 0, 1].
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def prefix_sums(values: Array) -> Array:
    """Return the cumulative sums with a leading 0, so that `r[b] - r[a]` is the sum of `values[a:b]`."""
    sums = np.zeros(len(values) + 1, np.int64)
    sums[1:] = values
    return np.add.accumulate(sums, out=sums)


def ranges(starts: Array, counts: Array) -> Array:
    """Concatenate `range(starts[i], starts[i] + counts[i])` for every i."""
    bounds = prefix_sums(counts)
    return np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(counts)


def members(group: Array, wanted: Array) -> Array:
    """Return the indices of the rows that belong to the `wanted` groups. Both arrays must be sorted."""
    starts = group.searchsorted(wanted)
    return ranges(starts, group.searchsorted(wanted, "right") - starts)


def changes(group: Array) -> Array:
    """Return a mask that is true at the first row of each group."""
    opens = np.ones(len(group), bool)
    opens[1:] = group[1:] != group[:-1]
    return opens


def latest(marked: Array) -> Array:
    """The last marked row at or before each row; -1 when there is none."""
    return np.maximum.accumulate(np.where(marked, np.arange(len(marked)), -1))


def previous(marked: Array) -> Array:
    """The last marked row strictly before each row; -1 when there is none."""
    return np.concatenate(([-1], latest(marked)))[:-1]


def upcoming(marked: Array) -> Array:
    """The first marked row at or after each row; the number of rows when there is none."""
    return len(marked) - 1 - latest(marked[::-1])[::-1]


def pick(values: Array, rows: Array) -> Array:
    """`values[rows]`, with 0 where the row is negative."""
    return values[rows] * (rows >= 0) if len(values) else np.zeros(rows.shape, values.dtype)


def padded(values: Array, last: int) -> Array:
    """Append `last`, so that the index -1 selects it. This is several times faster than `np.append`."""
    longer = np.empty(len(values) + 1, values.dtype)
    longer[:-1], longer[-1] = values, last
    return longer


def bucket(values: Array, *edges: float) -> Array:
    """Return each value's bin: the number of the ascending `edges` that are less than or equal to it."""
    return _edges(edges).searchsorted(values, "right")


@cache
def _edges(edges: tuple[float, ...]) -> Array:
    return np.array(edges)


def slices_by_size(sizes: Array, limit: int) -> Iterator[slice]:
    """Split the groups into consecutive slices of about `limit` rows each, to bound working memory."""
    cuts = np.flatnonzero(changes(prefix_sums(sizes)[:-1] // limit)).tolist()
    return (slice(start, stop) for start, stop in pairwise([*cuts, len(sizes)]))


def softmax(scores: Array, sizes: Array) -> Array:
    """Compute the softmax within each group of rows. No group may be empty."""
    starts = prefix_sums(sizes)[:-1]
    odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes, 0))
    return odds / np.add.reduceat(odds, starts).repeat(sizes, 0)


def argmax(scores: Array, sizes: Array) -> Array:
    """Return the row of each group's first maximum, separately for each column. No group may be empty."""
    starts = prefix_sums(sizes)[:-1]
    best = scores == np.maximum.reduceat(scores, starts).repeat(sizes, 0)
    rows = np.arange(len(scores)).reshape(-1, *[1] * (scores.ndim - 1))
    return np.minimum.reduceat(np.where(best, rows, len(scores)), starts)


def sigmoid(scores: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * scores)
