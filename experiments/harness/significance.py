"""A significance test for training methods, whose results vary from seed to seed."""

from collections.abc import Sequence
from itertools import combinations
from math import comb

import numpy as np

_MOST = 200_000  # ten seeds for each method can be dealt in 184,756 ways


def permutation_test(ours: Sequence[float], theirs: Sequence[float]) -> float:
    """The two-sided p-value of the difference in means, over every way to deal the runs to the two methods.

    Where there are too many ways, it takes a random sample of them.
    """
    scores = np.array([*ours, *theirs])
    if comb(len(scores), len(ours)) <= _MOST:
        sums = np.array([*map(sum, combinations(scores, len(ours)))])
    else:
        dealt = np.random.default_rng(0).permuted(np.tile(scores, (_MOST, 1)), axis=1)
        sums = np.append(sum(ours), dealt[:, : len(ours)].sum(1))
    differences = np.abs(sums / len(ours) - (scores.sum() - sums) / len(theirs))
    return float((differences >= differences[0] - 1e-9).mean())
