"""Whether two systems differ by more than the choice of documents explains."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from iida_cache.arrays import Array

_SAMPLES = 2000


class Difference(NamedTuple):
    """An observed difference, and its 95% interval."""

    value: float
    low: float
    high: float


def ratio(counts: Array) -> Array:
    """Of the last axis, which holds a numerator and a denominator. 0 where there is nothing to count."""
    return counts[..., 0] / np.maximum(counts[..., 1], 1)


def f1_counts(counts: Array) -> Array:
    """From each document's right, wrong and missed, the numerator and the denominator of F1 in percent."""
    right, wrong, missed = counts.T
    return np.stack([200 * right, 2 * right + wrong + missed], 1)


def paired_bootstrap(ours: Array, theirs: Array, groups: Sequence[str], seed: int = 0) -> Difference:
    """How far our ratio lies above theirs, given a numerator and a denominator for each document: (documents, 2).

    Whole groups are resampled, the same for both: one writer's zeros are far from independent.
    """
    names, group = np.unique(groups, return_inverse=True)
    drawn = np.random.default_rng(seed).multinomial(len(names), np.full(len(names), 1 / len(names)), _SAMPLES)
    weights = drawn[:, group].astype(float)
    low, high = np.quantile(ratio(weights @ ours) - ratio(weights @ theirs), [0.025, 0.975])
    return Difference(float(ratio(ours.sum(0)) - ratio(theirs.sum(0))), float(low), float(high))


def permutation_test(ours: Array, theirs: Array, seed: int = 0) -> float:
    """The two-sided p-value of the difference in ratios, from swapping the two systems' counts in random documents."""
    swapped = np.random.default_rng(seed).integers(2, size=(5 * _SAMPLES, len(ours))).astype(float) @ (theirs - ours)
    differences = np.abs(ratio(ours.sum(0) + swapped) - ratio(theirs.sum(0) - swapped))
    observed = np.abs(ratio(ours.sum(0)) - ratio(theirs.sum(0)))
    return float((1 + (differences >= observed - 1e-9).sum()) / (1 + len(differences)))
