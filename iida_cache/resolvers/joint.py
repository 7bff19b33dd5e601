"""The joint model, which detects and resolves zero pronouns in one step.

For each slot, a single softmax ranks "no argument", the three exophors and all candidates. In 傘を買った。すぐ忘れた。,
傘を competes with those four for the ヲ slot of 忘れる. A second pass (`review`) rescores the likely options.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from iida_cache.arguments import Case
from iida_cache.arrays import Array, argmax, prefix_sums, softmax
from iida_cache.cache.walk import Candidates
from iida_cache.extractors.pairs import CHILD, HEAD, Pairs
from iida_cache.model_folder import Part
from iida_cache.resolvers.fillers import EXOPHORS, NONE, Choices
from iida_cache.resolvers.ranking import Options, SlotRanker
from iida_cache.resolvers.review import Review, Shortlist
from iida_cache.scoring.scorer import Scorer

FIXED = (NONE, *EXOPHORS)
_TAKEN = 3  # the penalty, in log odds, for an entity that another case of the predicate has taken
_OVERT_ODDS = 4  # favours an entity's linked mention over its others, since an overt argument is not a zero


@dataclass
class Joint:
    ranker: SlotRanker
    reviewer: Scorer  # the second pass: its scores are added to the ranker's

    reads_ahead: ClassVar[bool] = False

    def fill(self, group: Candidates, guesses: Array) -> Choices:
        return self.reviewed(*first_pass(self.ranker, Options(group.predicates, group.pairs(), FIXED)), guesses)

    def reviewed(self, shortlist: Shortlist, scores: Array, guesses: Array) -> Choices:
        review = Review(shortlist, guesses)
        return Choices(*decode(shortlist, scores + self.reviewer(review.roles())), review.guesses)

    def identify(self, pairs: Pairs, predicates: Array, zeros: Array) -> Array:
        """Return the best pair for each slot that `zeros` marks, or -1: (predicates, cases)."""
        sizes, winners = pairs.sizes(predicates), np.full(zeros.shape, -1)
        if len(pairs):
            winners[sizes > 0] = argmax(self.ranker.pairs(pairs.roles()), sizes[sizes > 0])
        return np.where(zeros, winners, -1)

    def to_part(self) -> Part:
        return Part.of({"ranker": self.ranker.to_part(), "reviewer": self.reviewer.to_part()})

    @classmethod
    def from_part(cls, part: Part) -> "Joint":
        return cls(SlotRanker.from_part(part["ranker"], len(FIXED)), Scorer.from_part(part["reviewer"], len(Case)))


def first_pass(ranker: Callable[[Options], Array], options: Options) -> tuple[Shortlist, Array]:
    scores = ranker(options)
    shortlist = Shortlist(options, softmax(scores, options.sizes))
    return shortlist, scores[shortlist.rows]


def decode(shortlist: Shortlist, scores: Array) -> tuple[Array, Array]:
    """Return a mention of each slot's most probable entity, and that entity's probability: both (predicates, cases).

    NONE does not compete here. A slot is left empty later, if its probability is below the threshold.
    """
    sizes, cases = shortlist.sizes, np.arange(len(Case))
    # An entity rarely fills two cases of one predicate. If it exceeds 0.5 in one case, penalise it in the others.
    claims = shortlist.pool(softmax(scores, sizes))
    taken = (claims < claims.max(1, keepdims=True)) & (claims.max(1) > 0.5)[:, None] & (shortlist.entity >= 0)[:, None]
    probability = softmax(scores - _TAKEN * taken, sizes) * (shortlist.filler != NONE)[:, None]
    pooled = shortlist.pool(probability)
    best = np.maximum.reduceat(pooled, prefix_sums(sizes)[:-1]).repeat(sizes, 0)
    linked = (shortlist.relation == CHILD) | (shortlist.relation == HEAD)
    chosen = argmax((pooled == best) * probability * np.where(linked, _OVERT_ODDS, 1)[:, None], sizes)
    return shortlist.filler[chosen], pooled[chosen, cases]
