"""The joint model's last step, which learns when its own answer is unsafe, and lowers the score there.

A softmax is often sure of 太郎 in 太郎は花子に電話した。出なかった。 But an answer is less often right when a second
person is in reach, in a question or a request, beside a subject that is already there, or on an unsure parse.
"""

import numpy as np

from iida_cache.arguments import Case
from iida_cache.arrays import Array, bucket, prefix_sums
from iida_cache.resolvers.fillers import NONE
from iida_cache.resolvers.review import Review
from iida_cache.scoring.features import Attributes, Roles

_LEAST = 0.1  # a lower score is under every threshold, so it is left as it is


class Doubts(Attributes):
    """The attributes of each answer that may be given (the role `answer`)."""

    def __init__(self, review: Review, chosen: Array, pooled: Array) -> None:
        """`chosen` has each slot's option, (predicates, cases), and `pooled` each option's probability as an entity."""
        shortlist, bunsetsu = review.shortlist, review.shortlist.pred.bunsetsu
        score = pooled[chosen, np.arange(len(Case))]
        self.slots = np.nonzero(score >= _LEAST)
        self._review, self._option, self.case = review, chosen[self.slots], self.slots[1]
        self.probability = score[self.slots]
        self.score = bucket(self.probability, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98)

        starts = prefix_sums(shortlist.sizes)[:-1]
        others = pooled * (shortlist.entity[:, None] != shortlist.entity[chosen].repeat(shortlist.sizes, 0))
        people = ((shortlist.filler >= 0) & (bunsetsu.agency[shortlist.chunk] >= 2))[:, None]
        exophors = (shortlist.filler < NONE)[:, None]
        # How likely the best other answer is, among all options, among people, and among exophors.
        self.rival, self.rival_person, self.rival_exophor = (
            bucket(np.maximum.reduceat(others * kind, starts)[self.slots], 0.001, 0.01, 0.03, 0.1, 0.2)
            for kind in (True, people, exophors)
        )

    def roles(self) -> Roles:
        shortlist = self._review.shortlist
        predicate = shortlist.predicate[self._option]
        return {"answer": (self, None), "option": (self._review, self._option), "pred": (shortlist.pred, predicate)}
