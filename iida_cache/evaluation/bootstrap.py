"""95% intervals by the bootstrap over documents, for a score and for the difference between two systems."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from iida_cache.arrays import Array

_SAMPLES = 2000


class Estimate(NamedTuple):
    """An observed value, and its 95% interval."""

    value: float
    low: float
    high: float


class Difference(Estimate):
    """An estimate of one system's score minus another's."""


def ratio(counts: Array) -> Array:
    """Divide the numerator by the denominator, which form the last axis. 0 / 0 gives 0."""
    return counts[..., 0] / np.maximum(counts[..., 1], 1)


def f1_counts(counts: Array) -> Array:
    """Turn (documents, 3) counts of right, wrong and missed into the numerator and denominator of F1 in percent."""
    right, wrong, missed = counts.T
    return np.stack([200 * right, 2 * right + wrong + missed], 1)


def bootstrap(counts: Array, groups: Sequence[str], seed: int = 0) -> Estimate:
    """Estimate a ratio from a numerator and a denominator for each document, (documents, 2)."""
    return Estimate(*paired_bootstrap(counts, np.zeros_like(counts), groups, seed))


def paired_bootstrap(ours: Array, theirs: Array, groups: Sequence[str], seed: int = 0) -> Difference:
    """Estimate our ratio minus theirs. Both systems get the same samples.

    Documents with the same value in `groups` are resampled together, since one writer's zeros are far from independent.
    """
    names, group = np.unique(groups, return_inverse=True)
    drawn = np.random.default_rng(seed).multinomial(len(names), np.full(len(names), 1 / len(names)), _SAMPLES)
    weights = drawn[:, group].astype(float)
    low, high = np.quantile(ratio(weights @ ours) - ratio(weights @ theirs), [0.025, 0.975])
    return Difference(float(ratio(ours.sum(0)) - ratio(theirs.sum(0))), float(low), float(high))
