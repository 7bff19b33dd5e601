"""Trains a tournament model and its anaphoricity classifier (Iida et al. 2009, §5), with one SVM per case."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from iida_cache.arguments import Case
from iida_cache.arrays import Array, changes, latest, prefix_sums
from iida_cache.corpora.aligned import DescribedGold
from iida_cache.extractors.pairs import Pairs
from iida_cache.resolvers.anaphoricity import Selector
from iida_cache.resolvers.tournament import Tournament, play
from iida_cache.scoring.features import FeatureSet
from iida_cache.scoring.scorer import Scorer, quantize
from iida_cache.scoring.svm import TABLE_BITS, fit_svm

_FOLDS = 3


@dataclass
class Contests:
    """The candidates of every zero pronoun in the training data, in text order."""

    features: FeatureSet
    hashes: Array  # (pairs, templates)
    opens: Array  # marks each predicate's first pair
    document: Array
    zero: Array  # (pairs, cases): whether the slot holds a zero pronoun
    right: Array

    @classmethod
    def of(cls, features: FeatureSet, found: Iterable[tuple[DescribedGold, Pairs, Array]]) -> "Contests":
        """Each item of `found` has gold labels, pairs, and a (pairs, cases) mask of the slots that are zeros."""
        parts = []
        for aligned, every, zero in found:
            rows = np.flatnonzero(zero.any(1))
            pairs, zero = every[rows], zero[rows]
            document = pairs.bunsetsu.tokens.sentence_document[pairs.pred.sentence[pairs.predicate]]
            right = aligned.right(pairs.predicate, pairs.candidate)
            parts.append((features.hash(pairs.roles()).T, changes(pairs.predicate), document, zero, right))
        return cls(features, *map(np.concatenate, zip(*parts, strict=True)))

    def tournament(self, cost: float, cases: Sequence[Case] = tuple(Case)) -> Tournament:
        weights = np.zeros((1 << TABLE_BITS, 2, len(Case)), np.float32)
        for case in map(list(Case).index, cases):
            weights[:, :, case] = self._fit_matches(self.zero[:, case], case, cost)
        return Tournament(Scorer(self.features, *quantize(weights.reshape(len(weights), -1))))

    def selector(self, cost: float, anaphoricity_cost: float, cases: Sequence[Case] = tuple(Case)) -> Selector:
        """Train both models. The classifier learns from held-out winners, since in-sample ones are almost all right."""
        weights = np.zeros((1 << TABLE_BITS, len(Case)), np.float32)
        for case in map(list(Case).index, cases):
            picks: list[int] = []
            for fold in range(_FOLDS):
                held_out = self.document % _FOLDS == fold
                table = self._fit_matches(self.zero[:, case] & ~held_out, case, cost)
                rows = np.flatnonzero(self.zero[:, case] & held_out)
                left, right = table[self.hashes[rows] % len(table)].sum(1).T.tolist()
                bounds = [*np.flatnonzero(self.opens[rows]).tolist(), len(rows)]
                picks += [rows[play(left, right, start, stop)] for start, stop in pairwise(bounds)]
            weights[:, case] = fit_svm([self.hashes[picks]], self.right[picks, case], anaphoricity_cost)[:, 0]
        return Selector(self.tournament(cost, cases), Scorer(self.features, *quantize(weights)))

    def _fit_matches(self, used: Array, case: int, cost: float) -> Array:
        """Fit the SVM on matches of the antecedent (its last correct mention) against each wrong candidate."""
        rows = np.flatnonzero(used)
        starts, right = np.flatnonzero(self.opens[rows]), self.right[rows, case]
        sizes = np.diff(np.append(starts, len(rows)))
        antecedent = latest(right)[prefix_sums(sizes)[1:] - 1].repeat(sizes)
        rival = np.flatnonzero(~right & (antecedent >= starts.repeat(sizes)))
        antecedent = antecedent[rival]
        sides = [self.hashes[rows[side]] for side in (np.minimum(antecedent, rival), np.maximum(antecedent, rival))]
        return fit_svm(sides, antecedent < rival, cost)
