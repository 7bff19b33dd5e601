"""Measures a cache's coverage of inter-sentential antecedents and its runtime (Iida et al. 2009, §6.2 and §6.3)."""

import time
from collections.abc import Callable, Iterator

import numpy as np

from harness.given_zeros import GivenZeros
from harness.predictions import Prediction, predictions
from iida_cache.arrays import Array
from iida_cache.cache.all import All
from iida_cache.cache.policy import CachePolicy
from iida_cache.cache.walk import Answers, Walk
from iida_cache.document import Parse
from iida_cache.extractors.bunsetsu import BunsetsuAttributes, Knowledge
from iida_cache.extractors.pairs import Pairs
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.frontend.source import Source
from iida_cache.resolvers.fillers import INTER, NONE
from iida_cache.resolvers.model import Model

Identify = Callable[[Pairs, Array, Array], Array]  # as `SlotModel.identify`


def contests(
    pred: PredicateAttributes, zeros: Array, policy: CachePolicy, answers: Answers | None = None
) -> Iterator[tuple[Pairs, Array]]:
    """For each group, yield the predicates that have one of the `zeros`, paired with their cached candidates."""
    has_zero = np.asarray(zeros.any(1))
    for group in Walk(policy, pred, answers):
        if len(predicates := group.predicates[has_zero[group.predicates]]):
            yield group.pairs(predicates, intra=False), predicates


def coverage(
    given: GivenZeros, policy: CachePolicy, identify: Identify, answers: Answers | None = None
) -> tuple[dict[str, Array], list[Prediction]]:
    """Count, per document, how the cache does on inter-sentential zeros, and list the antecedents chosen.

    A zero is covered only if the cache returns a mention that is itself one of its gold antecedents.
    """
    aligned, zeros = given.aligned, given.inter
    covered, right, first_person = np.zeros((3, *zeros.shape), bool)
    kept, earlier = np.zeros((2, len(zeros), 1), int)
    filler = np.full(zeros.shape, NONE)
    for pairs, predicates in contests(aligned.pred, zeros, policy, answers):
        correct, winners = (
            aligned.right(pairs.predicate, pairs.candidate),
            identify(pairs, predicates, zeros[predicates]),
        )
        np.logical_or.at(covered, pairs.predicate, correct)
        slots, cases = np.nonzero(winners >= 0)
        right[predicates[slots], cases] = correct[winners[slots, cases], cases]
        filler[predicates[slots], cases] = pairs.candidate[winners[slots, cases]]
        kept[predicates, 0] = pairs.sizes(predicates)
    for pairs, predicates in contests(aligned.pred, zeros, All()):
        is_first = aligned.bunsetsu.first_person[pairs.candidate, None]
        np.logical_or.at(first_person, pairs.predicate, aligned.right(pairs.predicate, pairs.candidate) & is_first)
        earlier[predicates, 0] = pairs.sizes(predicates)
    values = {
        "covered": covered,
        "right": right,
        "kept": kept,
        "earlier": earlier,
        "matches": np.maximum(kept - 1, 0),
        "first_person": first_person,
        "others_covered": covered & ~first_person,
        "others_right": right & ~first_person,
    }
    counts = {"zeros": given.gold[:, INTER], **{name: given.by_document(each * zeros) for name, each in values.items()}}
    counts["others"] = counts["zeros"] - counts["first_person"]
    return counts, predictions(aligned, filler, zeros, covered=covered, first_person=first_person)


def runtime(
    parse: Parse,
    knowledge: Knowledge,
    zeros: Array,
    policy: CachePolicy,
    identify: Identify,
    answers: Answers | None = None,
) -> float:
    """The CPU seconds from a parse to the antecedents: feature extraction, cache updates and candidate selection."""
    start = time.process_time()
    bunsetsu = BunsetsuAttributes(parse, knowledge)  # built anew, so that no run reuses another's attributes
    for pairs, predicates in contests(PredicateAttributes(bunsetsu), zeros, policy, answers):
        identify(pairs, predicates, zeros[predicates])
    return time.process_time() - start


def end_to_end(model: Model, sources: list[Source], policy: CachePolicy) -> float:
    """The CPU seconds from raw text to the answers of every slot."""
    start = time.process_time()
    model.fill(model.frontend(sources), policy)
    return time.process_time() - start
