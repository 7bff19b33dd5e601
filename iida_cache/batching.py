"""Grouping texts into batches, so that numpy and torch work on many at once."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import numpy as np

from iida_cache.arrays import Array

BATCH = 30_000  # characters to analyse at once: enough to hide numpy's cost for each call

_T = TypeVar("_T")


def batches(items: Iterable[_T], size: Callable[[_T], int], limit: int = BATCH) -> Iterator[list[_T]]:
    """Consecutive items, until their sizes reach the limit."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item) + 1
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def by_length(lengths: Array, tokens: int) -> Iterator[Array]:
    """Row numbers, in groups that hold at most so many tokens once padded. A longer row goes alone."""
    order, start = np.argsort(-lengths, kind="stable"), 0
    while start < len(order):
        count = max(tokens // int(lengths[order[start]]), 1)
        yield order[start : start + count]
        start += count
