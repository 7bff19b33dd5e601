"""Antecedent identification by the tournament model (Iida et al. 2009, §5)."""

from dataclasses import dataclass

import numpy as np

from iida_cache.arguments import Case
from iida_cache.arrays import Array, prefix_sums
from iida_cache.extractors.pairs import Pairs
from iida_cache.scoring.scorer import Scorer


@dataclass
class Tournament:
    """A linear SVM that decides which of two candidates, the earlier (left) or the later (right), is better.

    A match's score is the sum of a `left` score for one candidate and a `right` score for the other. The scorer has an
    output for each side and case, so a candidate is scored once, however many matches it plays.
    """

    scorer: Scorer

    def winners(self, pairs: Pairs, predicates: Array, zeros: Array) -> Array:
        """Return the winning pair of each slot that `zeros` marks, or -1 without candidates: (predicates, cases)."""
        winners, bounds = np.full(zeros.shape, -1), prefix_sums(pairs.sizes(predicates)).tolist()
        scores = self.scorer(pairs.roles()).T
        for case in np.flatnonzero(zeros.any(0)):
            left, right = scores[case].tolist(), scores[len(Case) + case].tolist()
            for slot in np.flatnonzero(zeros[:, case]).tolist():
                if bounds[slot] < bounds[slot + 1]:
                    winners[slot, case] = play(left, right, bounds[slot], bounds[slot + 1])
        return winners


def play(left: list[float], right: list[float], start: int, stop: int) -> int:
    """Return the winner among rows `start` to `stop`. The last starts as champion, and earlier ones challenge it."""
    champion = stop - 1
    for challenger in range(stop - 2, start - 1, -1):
        if left[challenger] + right[champion] > 0:
            champion = challenger
    return champion
