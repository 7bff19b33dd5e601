"""Ranks the options of each slot: its candidate antecedents, and a few fixed answers such as "no argument"."""

from dataclasses import dataclass

import numpy as np

from iida_cache.arguments import Case
from iida_cache.arrays import Array, prefix_sums
from iida_cache.extractors.pairs import Pairs
from iida_cache.model_folder import Part
from iida_cache.scoring.features import Roles
from iida_cache.scoring.scorer import Scorer


class OptionLayout:
    """The positions of options in one flat array. Each predicate has its fixed answers first, then its candidates."""

    def __init__(self, candidates: Array, fixed: int) -> None:
        self.sizes = candidates + fixed
        self.fixed_rows = (prefix_sums(self.sizes)[:-1, None] + np.arange(fixed)).ravel()
        self.pair_rows = np.arange(candidates.sum()) + fixed * np.arange(1, len(candidates) + 1).repeat(candidates)

    def merge(self, fixed: Array, pairs: Array) -> Array:
        merged = np.empty((len(self.fixed_rows) + len(self.pair_rows), *pairs.shape[1:]), pairs.dtype)
        merged[self.fixed_rows], merged[self.pair_rows] = fixed.reshape(-1, *pairs.shape[1:]), pairs
        return merged


class Options(OptionLayout):
    """The options of some predicates. `predicate` and `filler` are (options,), and `sizes` is (predicates,)."""

    def __init__(self, predicates: Array, pairs: Pairs, fixed: tuple[int, ...]) -> None:
        super().__init__(pairs.sizes(predicates), len(fixed))
        self.predicates, self.pairs = predicates, pairs
        self.predicate = predicates.repeat(self.sizes)
        self.filler = self.merge(np.array(fixed * len(predicates)), pairs.candidate)

    def slot_roles(self) -> Roles:
        return {"pred": (self.pairs.pred, self.predicates)}


@dataclass
class SlotRanker:
    pairs: Scorer  # an output for each case
    slots: Scorer  # an output for each fixed answer and case, from the predicate alone

    def __call__(self, options: Options) -> Array:
        """Return logits of shape (options, cases), for a softmax over each predicate's options."""
        return options.merge(self.slots(options.slot_roles()), self.pairs(options.pairs.roles()).reshape(-1, len(Case)))

    def to_part(self) -> Part:
        return Part.of({"pairs": self.pairs.to_part(), "slots": self.slots.to_part()})

    @classmethod
    def from_part(cls, part: Part, fixed: int) -> "SlotRanker":
        return cls(Scorer.from_part(part["pairs"], len(Case)), Scorer.from_part(part["slots"], fixed * len(Case)))
