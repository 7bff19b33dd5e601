"""Grouping texts into batches, so that numpy and torch work on many at once."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import numpy as np

from iida_cache.arrays import Array

BATCH = 30_000  # characters in a batch: enough to amortise numpy's overhead per call

_T = TypeVar("_T")


def batches(items: Iterable[_T], size: Callable[[_T], int], limit: int = BATCH) -> Iterator[list[_T]]:
    """Group consecutive items into lists, closing each list once its total size reaches `limit`."""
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
    """Yield the row indices of batches of at most `tokens` tokens, padding included. A longer row goes alone."""
    order, start = np.argsort(-lengths, kind="stable"), 0
    while start < len(order):
        count = max(tokens // int(lengths[order[start]]), 1)
        yield order[start : start + count]
        start += count
