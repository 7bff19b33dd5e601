"""Significance tests for the difference between two systems: the paired bootstrap and a permutation test."""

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
    """Divide the numerator by the denominator, which form the last axis. 0 / 0 gives 0."""
    return counts[..., 0] / np.maximum(counts[..., 1], 1)


def f1_counts(counts: Array) -> Array:
    """Turn (documents, 3) counts of right, wrong and missed into the numerator and denominator of F1 in percent."""
    right, wrong, missed = counts.T
    return np.stack([200 * right, 2 * right + wrong + missed], 1)


def paired_bootstrap(ours: Array, theirs: Array, groups: Sequence[str], seed: int = 0) -> Difference:
    """Estimate our ratio minus theirs. Both arrays are (documents, 2): a numerator and a denominator.

    Documents with the same value in `groups` are resampled together, since one writer's zeros are far from independent.
    Both systems get the same samples.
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
