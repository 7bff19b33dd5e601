"""Calibration of a model's raw scores into probabilities, and the thresholds below which it gives no answer."""

from dataclasses import dataclass, field

import numpy as np

from iida_cache.arguments import ArgumentType
from iida_cache.arrays import Array, sigmoid
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.resolvers.fillers import AUTHOR, DEP, EXOPHORA, EXOPHORS

KINDS = EXOPHORA + len(EXOPHORS)  # dep, intra, inter, author, reader and general
GENRE = {"style": 8, "defining": 2}  # predicate attributes that indicate genre, and the number of values of each


@dataclass
class Calibration:
    """Platt scaling, with a slope and an intercept for each kind of answer and a threshold for each ArgumentType.

    The log odds of zero pronouns also get an offset for each GENRE attribute, since blogs are harder than definitions.
    """

    slope: list[float] = field(default_factory=lambda: [1.0] * KINDS)
    intercept: list[float] = field(default_factory=lambda: [0.0] * KINDS)
    offsets: dict[str, list[float]] = field(default_factory=dict)
    min_score: list[float] = field(default_factory=lambda: [0.0] * len(ArgumentType))

    def __post_init__(self) -> None:
        sizes = [KINDS, KINDS, len(ArgumentType), *(GENRE[name] for name in self.offsets)]
        for values, size in zip(
            [self.slope, self.intercept, self.min_score, *self.offsets.values()], sizes, strict=True
        ):
            if len(values) != size or not all(isinstance(value, int | float) for value in values):
                raise ValueError(f"the calibration needs {size} numbers where it has {values}")

    def __call__(self, scores: Array, kinds: Array, pred: PredicateAttributes, predicates: Array) -> Array:
        """Return calibrated probabilities. `scores`, `kinds` and the result are all (predicates, cases)."""
        odds = logit(scores) * np.array(self.slope)[kinds] + np.array(self.intercept)[kinds]
        for name, offsets in self.offsets.items():
            odds += np.array(offsets)[getattr(pred, name)[predicates, None]] * (kinds != DEP)
        return sigmoid(odds).round(3)


def answer_kinds(fillers: Array, types: Array) -> Array:
    return types + np.maximum(AUTHOR - fillers, 0)


def logit(probability: Array) -> Array:
    clipped = np.minimum(np.maximum(probability.astype(float), 1e-5), 1 - 1e-5)
    return np.log(clipped / (1 - clipped))
