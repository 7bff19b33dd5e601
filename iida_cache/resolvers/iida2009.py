"""The cascade of Iida et al. 2009, with what raw text needs in front of it and behind it."""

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
    omitted: float = 0.5  # the probability from which a slot holds a zero pronoun
    exophora: float = 0.0  # the probability from which a non-anaphoric zero is given its referent


class Evidence(NamedTuple):
    """Each stage's answer and its strength, (predicates, cases), before any threshold."""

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
        """Fillers and scores. A zero is intra-sentential, else inter-sentential, else non-anaphoric."""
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
    overt: SlotRanker  # over the candidates that a dependency links, NONE and OMITTED
    intra: Selector
    inter: Selector
    exophora: Scorer
    thresholds: Thresholds

    reads_ahead: ClassVar[bool] = False

    def fill(self, group: Candidates, guesses: Array) -> Choices:
        return Choices(*self.evidence(group, floor=self.thresholds.omitted).decide(self.thresholds), guesses)

    def identify(self, pairs: Pairs, predicates: Array, zeros: Array) -> Array:
        """Step 3 alone, for given zeros: the pair that wins each slot, or -1."""
        return self.inter.tournament.winners(pairs, predicates, zeros)

    def evidence(self, group: Candidates, *, floor: float = 0.0, zeros: Array | None = None) -> Evidence:
        """The cascade runs on slots whose probability of being omitted reaches `floor`, or on the given `zeros`."""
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
        exophors = (odds / odds.sum(1, keepdims=True))[:, 1:]  # the first class is an antecedent that was missed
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
