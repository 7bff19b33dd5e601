"""Selection-then-classification (Iida et al. 2009, §4): select the best candidate, then classify it as right or not."""

from dataclasses import dataclass

import numpy as np

from iida_cache.arguments import Case
from iida_cache.arrays import Array
from iida_cache.extractors.pairs import Pairs
from iida_cache.model_folder import Part
from iida_cache.resolvers.fillers import NONE
from iida_cache.resolvers.tournament import Tournament
from iida_cache.scoring.scorer import Scorer


@dataclass
class Selector:
    """Steps 1 and 2 of the paper's procedure (intra-sentential), or steps 3 and 4 (inter-sentential)."""

    tournament: Tournament
    anaphoricity: Scorer  # a linear SVM for each case

    def __call__(self, pairs: Pairs, predicates: Array, zeros: Array) -> tuple[Array, Array]:
        """Return the best candidate and its SVM score, each (predicates, cases); NONE and -inf where there is none."""
        winners = self.tournament.winners(pairs, predicates, zeros)
        antecedent, plausibility = np.full(zeros.shape, NONE), np.full(zeros.shape, -np.inf)
        slots, cases = np.nonzero(winners >= 0)
        picks = pairs[winners[slots, cases]]
        antecedent[slots, cases] = picks.candidate
        plausibility[slots, cases] = self.anaphoricity(picks.roles())[np.arange(len(picks)), cases]
        return antecedent, plausibility

    def to_part(self) -> Part:
        return Part.of({"tournament": self.tournament.scorer.to_part(), "anaphoricity": self.anaphoricity.to_part()})

    @classmethod
    def from_part(cls, part: Part) -> "Selector":
        tournament = Tournament(Scorer.from_part(part["tournament"], 2 * len(Case)))
        return cls(tournament, Scorer.from_part(part["anaphoricity"], len(Case)))
