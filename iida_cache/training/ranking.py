"""Trains a SlotRanker with a softmax per slot, maximising the total probability of the slot's correct options."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from iida_cache.arguments import Case
from iida_cache.arrays import Array, prefix_sums, ranges
from iida_cache.resolvers.ranking import OptionLayout, Options, SlotRanker
from iida_cache.scoring.features import FeatureSet
from iida_cache.scoring.learner import Instances, Learner, Recipe, softmax_gradient, steps


@dataclass
class RankingTask:
    """Hashed features and labels for all options. A slot with no correct option contributes no gradient."""

    pair_features: FeatureSet
    slot_features: FeatureSet
    pairs: Instances
    slots: Instances
    sizes: Array  # (predicates,): the number of options
    right: Array  # (options, cases): whether the option is correct

    @classmethod
    def of(cls, pairs: FeatureSet, slots: FeatureSet, labelled: Iterable[tuple[Options, Array]]) -> "RankingTask":
        found = [
            (
                Instances.of(pairs, options.pairs.roles()),
                Instances.of(slots, options.slot_roles()),
                options.sizes,
                right,
            )
            for options, right in labelled
        ]
        of_pairs, of_slots, sizes, right = zip(*found, strict=True)
        return cls(
            pairs,
            slots,
            Instances.join(of_pairs),
            Instances.join(of_slots),
            np.concatenate(sizes),
            np.concatenate(right),
        )

    def fit(self, recipes: tuple[Recipe, Recipe], seed: int, weights: Array | None = None) -> SlotRanker:
        """`weights` holds a sample weight for each predicate. By default they are all 1."""
        weights = np.ones(len(self.sizes)) if weights is None else weights
        fixed, rng = (len(self.right) - len(self.pairs.linear)) // len(self.sizes), np.random.default_rng(seed)
        pairs = Learner(self.pair_features, len(Case), recipes[0], rng)
        slots = Learner(self.slot_features, fixed * len(Case), recipes[1], rng)
        counts = self.sizes - fixed
        first_pair, first_option = prefix_sums(counts), prefix_sums(self.sizes)
        for batch in steps(np.flatnonzero(weights), pairs, slots):
            layout = OptionLayout(counts[batch], fixed)
            pair_scores = pairs.forward(self.pairs[ranges(first_pair[batch], counts[batch])], counts[batch])
            scores = layout.merge(slots.forward(self.slots[batch]), pair_scores)
            gradient = softmax_gradient(scores, self.right[ranges(first_option[batch], layout.sizes)], layout.sizes)
            gradient *= weights[batch, None].repeat(layout.sizes, 0)
            pairs.backward(gradient[layout.pair_rows])
            slots.backward(gradient[layout.fixed_rows].reshape(len(batch), -1))
        return SlotRanker(pairs.scorer(), slots.scorer())
