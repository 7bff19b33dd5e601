"""The resolver of Iida et al. 2009, extended to raw text.

The paper's cascade looks for an antecedent in the sentence and then in the cache, but assumes that the zero pronouns
are given. So an overt-argument model runs first to detect them, and an exophora model runs last to choose the author,
the reader or a general referent.
"""

from dataclasses import asdict, dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from iida_cache.arguments import Case
from iida_cache.arrays import Array, argmax, sigmoid, softmax
from iida_cache.cache.walk import Candidates
from iida_cache.extractors.pairs import Pairs
from iida_cache.model_folder import Part
from iida_cache.resolvers.anaphoricity import Selector
from iida_cache.resolvers.fillers import EXOPHORS, NONE, Choices
from iida_cache.resolvers.ranking import Options, SlotRanker
from iida_cache.scoring.scorer import Scorer

OMITTED = -5  # the overt model's answer that a slot holds a zero pronoun


@dataclass(frozen=True)
class Thresholds:
    intra: float = 0.0  # θ_intra
    inter: float = 0.0  # θ_inter
    omitted: float = 0.5  # the minimum probability for treating a slot as a zero pronoun
    exophora: float = 0.0  # the minimum probability for giving a non-anaphoric zero an exophoric referent


class Evidence(NamedTuple):
    """Each stage's answer and score before any threshold is applied. Every field is (predicates, cases)."""

    overt: Array
    overt_probability: Array
    omitted_probability: Array
    intra: Array
    intra_plausibility: Array
    inter: Array
    inter_plausibility: Array
    exophor: Array
    exophor_probability: Array

    def decide(self, thresholds: Thresholds) -> tuple[Array, Array]:
        """Return fillers and scores. A zero takes the first of intra, inter and exophora that meets its threshold."""
        omitted = self.omitted_probability
        outcomes = [
            (omitted < thresholds.omitted, self.overt, self.overt_probability),
            (self.intra_plausibility >= thresholds.intra, self.intra, omitted * sigmoid(2 * self.intra_plausibility)),
            (self.inter_plausibility >= thresholds.inter, self.inter, omitted * sigmoid(2 * self.inter_plausibility)),
            (
                omitted * self.exophor_probability >= thresholds.exophora,
                self.exophor,
                omitted * self.exophor_probability,
            ),
        ]
        reached, fillers, scores = map(list, zip(*outcomes, strict=True))
        return np.select(reached, fillers, NONE), np.select(reached, scores, 0.0)


@dataclass
class Iida2009:
    overt: SlotRanker  # ranks NONE, OMITTED and the candidates that are linked to the predicate by a dependency
    intra: Selector
    inter: Selector
    exophora: Scorer
    thresholds: Thresholds

    reads_ahead: ClassVar[bool] = False

    def fill(self, group: Candidates, guesses: Array) -> Choices:
        return Choices(*self.evidence(group, floor=self.thresholds.omitted).decide(self.thresholds), guesses)

    def identify(self, pairs: Pairs, predicates: Array, zeros: Array) -> Array:
        """Run only step 3, antecedent identification, on the given zeros. Return each slot's winning pair, or -1."""
        return self.inter.tournament.winners(pairs, predicates, zeros)

    def evidence(self, group: Candidates, *, floor: float = 0.0, zeros: Array | None = None) -> Evidence:
        """Run every stage. The cascade covers the given `zeros`, or else the slots with P(omitted) >= `floor`."""
        predicates, cases = group.predicates, np.arange(len(Case))
        own = group.pairs(inter=False)
        options = overt_options(predicates, own)
        probability = softmax(self.overt(options), options.sizes)
        omitted = probability[options.filler == OMITTED] if zeros is None else zeros.astype(float)
        best = argmax(np.where(options.filler[:, None] == OMITTED, -1, probability), options.sizes)

        zeros = omitted >= floor if zeros is None else zeros
        active = np.asarray(zeros.any(1))
        intra = self.intra(own[~own.linked & active[own.predicate - predicates[0]]], predicates, zeros)
        inter = self.inter(group.pairs(predicates[active], intra=False), predicates, zeros)

        odds = np.exp(self.exophora(options.slot_roles())).reshape(-1, len(EXOPHORS) + 1, len(Case))
        exophors = (odds / odds.sum(1, keepdims=True))[:, 1:]  # class 0 means that the cascade missed an antecedent
        exophor = np.array(EXOPHORS)[exophors.argmax(1)]
        return Evidence(
            options.filler[best], probability[best, cases], omitted, *intra, *inter, exophor, exophors.max(1)
        )

    def to_part(self) -> Part:
        pieces = {name: getattr(self, name).to_part() for name in ("overt", "intra", "inter", "exophora")}
        return Part.of(pieces, thresholds=asdict(self.thresholds))

    @classmethod
    def from_part(cls, part: Part) -> "Iida2009":
        intra, inter = Selector.from_part(part["intra"]), Selector.from_part(part["inter"])
        thresholds = Thresholds(**{name: float(value) for name, value in part.settings["thresholds"].items()})
        exophora = Scorer.from_part(part["exophora"], (len(EXOPHORS) + 1) * len(Case))
        return cls(SlotRanker.from_part(part["overt"], 2), intra, inter, exophora, thresholds)


def overt_options(predicates: Array, pairs: Pairs) -> Options:
    return Options(predicates, pairs[pairs.linked], (NONE, OMITTED))
