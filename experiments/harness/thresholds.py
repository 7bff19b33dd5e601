"""Runs either linear model on given zero pronouns, and tunes the thresholds θ_intra and θ_inter."""

from dataclasses import replace

import numpy as np

from harness.given_zeros import GivenZeros
from iida_cache.arrays import Array
from iida_cache.cache.policy import CachePolicy
from iida_cache.cache.walk import Answers, Candidates, Walk
from iida_cache.evaluation.scores import Score
from iida_cache.resolvers.calibration import logit
from iida_cache.resolvers.fillers import EXOPHORA, INTER, INTRA, NONE, Choices, Fillers
from iida_cache.resolvers.iida2009 import Evidence, Iida2009, Thresholds
from iida_cache.resolvers.joint import Joint
from iida_cache.resolvers.review import NO_GUESSES

THETAS = (np.arange(-20, 21) / 10).tolist()


def resolve_given(
    model: Iida2009 | Joint, given: GivenZeros, policy: CachePolicy, thresholds: Thresholds, answers: Answers | None
) -> tuple[Evidence, Fillers]:
    """Return the evidence and the fillers at these thresholds. The cache sees these fillers, or `answers` if given."""
    parse, found = given.aligned.parse, []
    fillers = Fillers.empty(parse)
    guesses = NO_GUESSES
    for group in Walk(policy, given.aligned.pred, answers or fillers.antecedents):
        if len(rows := group.predicates):
            zeros = given.slots[rows]
            if isinstance(model, Iida2009):
                found.append(model.evidence(group, zeros=zeros))
            else:
                guesses = (choices := model.fill(group, guesses)).guesses
                found.append(_joint(choices, group, zeros))
            fillers.filler[rows] = decide(found[-1], thresholds)
    return Evidence(*map(np.concatenate, zip(*found, strict=True))), fillers


def decide(evidence: Evidence, thresholds: Thresholds) -> Array:
    """Apply the thresholds. Slots that are not given zeros stay empty."""
    return np.where(evidence.omitted_probability > 0, evidence.decide(thresholds)[0], NONE)


def tune_given(model: Iida2009 | Joint, dev: GivenZeros, policy: CachePolicy) -> Thresholds:
    """Tune by coordinate ascent on anaphoric F1. As in training, a policy that needs answers gets the gold ones."""
    best = Thresholds()
    evidence, _ = resolve_given(model, dev, policy, best, dev.aligned.antecedents)
    for name in ("inter", "intra") * 2:
        trials = [best, *(replace(best, **{name: theta}) for theta in THETAS)]
        best = max(trials, key=lambda each: Score(*dev.judge(decide(evidence, each))["anaphoric"].sum(0)).f1)
    return best


def _joint(choices: Choices, group: Candidates, zeros: Array) -> Evidence:
    """Express the joint model's answer as evidence from the matching cascade stage. θ applies to half its log odds."""
    fillers, rows = Fillers.empty(group.parse), group.predicates
    fillers.filler[rows], score, _ = choices
    filler, kind = fillers.filler[rows], np.maximum(fillers.types(rows), INTRA)
    intra, inter = (np.where(kind == each, logit(score) / 2, -np.inf) for each in (INTRA, INTER))
    exophor = np.where(kind == EXOPHORA, filler, NONE)
    return Evidence(filler, score, zeros.astype(float), filler, intra, filler, inter, exophor, score)
