"""The measurements of Iida et al. 2009, §6, on one fold. Each trains what it needs and returns plain data."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from harness.coverage import coverage, end_to_end, runtime
from harness.folds import Fold
from harness.given_zeros import GivenZeros
from harness.long_texts import documents
from harness.predictions import predictions
from harness.thresholds import THETAS, decide, resolve_given, tune_given
from iida_cache.arguments import Case
from iida_cache.arrays import Array
from iida_cache.cache.policy import CachePolicy
from iida_cache.cache.spec import CacheSpec
from iida_cache.cache.walk import Answers, Walk
from iida_cache.extractors.bunsetsu import BunsetsuAttributes
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.resolvers.fillers import DEP, NONE, Fillers
from iida_cache.resolvers.iida2009 import Iida2009
from iida_cache.resolvers.model import Model
from iida_cache.training.features import FeatureFiles

Result = dict[str, Any]  # fits in JSON; `documents` holds counts for each of the fold's test documents

_ROUNDS = 3


def identification(
    fold: Fold, cache: str | CachePolicy, table1: Sequence[str] = (), table2: Sequence[str] = ()
) -> Result:
    """Figure 4 and Table 3. `table1` lists attributes to ablate from the cache, and `table2` from the resolver."""
    policy, files = fold.policy(cache, _without(fold, table1)), _without(fold, table2)
    identify, given = fold.identifier(policy, files), GivenZeros(fold.test, fold.cases)
    answers, parse = _gold_answers(fold, cache), fold.test.parse
    if answers is None and getattr(policy, "needs_answers", True):
        model = fold.resolver(policy, files)
        thresholds = tune_given(model, GivenZeros(fold.dev, fold.cases), policy)
        answers = resolve_given(model, given, policy, thresholds, None)[1].antecedents
    if answers:  # looked up beforehand, so that the lookup is not timed
        answers = [answers(row) for row in range(len(parse.tokens.sentence_span))].__getitem__
    counts, found = coverage(given, policy, identify, answers)
    return {
        "documents": {name: each.tolist() for name, each in counts.items()},
        "predictions": found,
        "seconds": min(runtime(parse, fold.knowledge, given.inter, policy, identify, answers) for _ in range(2)),
    }


def resolution(fold: Fold, cache: str | CachePolicy, table2: Sequence[str] = ()) -> Result:
    """Figure 5: the scores at the thresholds tuned on dev, and the scores of anaphoric zeros at each θ_intra."""
    policy, given = fold.policy(cache, fold.files, with_dev=False), GivenZeros(fold.test, fold.cases)
    model = fold.resolver(policy, _without(fold, table2))
    best = tune_given(model, GivenZeros(fold.dev, fold.cases), policy)
    evidence, fillers = resolve_given(model, given, policy, best, _gold_answers(fold, cache))
    curve = [given.judge(decide(evidence, replace(best, intra=theta)))["anaphoric"].sum(0) for theta in THETAS]
    return {
        "documents": {name: each.tolist() for name, each in given.judge(fillers.filler).items()},
        "predictions": predictions(fold.test, fillers.filler, given.slots),
        "thresholds": [best.intra, best.inter],
        "curve": np.array(curve).tolist(),
    }


def scaling(
    fold: Fold, *caches: str | CachePolicy, reader: str | Path, sentences: Sequence[str], lengths: Sequence[int]
) -> Result:
    """The runtime of each cache on the same raw sentences, cut into documents of each length: (caches, lengths).

    The model `reader` parses them and finds the zeros. The caches take turns, so a busy machine slows all alike.
    `whole` is the time that the reader takes with each cache, from the text of the longest documents to its answers.
    """
    model, policies = Model.open(reader), [fold.policy(cache, fold.files) for cache in caches]
    systems = [(policy, fold.identifier(policy, fold.files)) for policy in policies]
    seconds = []
    for length in lengths:
        parse = model.frontend(sources := documents(sentences, length))
        found = model.fill(parse, model.policy())
        zeros = _zeros(model, found) & [case in fold.cases for case in Case]
        answers = [found.antecedents(row) for row in range(len(parse.tokens.sentence_span))].__getitem__
        rounds = [[runtime(parse, fold.knowledge, zeros, *each, answers) for each in systems] for _ in range(_ROUNDS)]
        seconds.append(np.min(rounds, 0))
    whole = np.min([[end_to_end(model, sources, policy) for policy in policies] for _ in range(2)], 0)
    return {"seconds": np.transpose(seconds).tolist(), "whole": whole.tolist()}


def _zeros(model: Model, found: Fillers) -> Array:
    """The slots that a model treats as zero pronouns, including those that the cascade searches but leaves empty."""
    zeros = (found.filler != NONE) & (found.types() != DEP)
    if isinstance(cascade := model.slots, Iida2009):
        pred = PredicateAttributes(BunsetsuAttributes(found.parse, model.knowledge))
        for group in Walk(model.policy(), pred, found.antecedents):
            if len(group.predicates):
                least = cascade.thresholds.omitted
                zeros[group.predicates] = cascade.evidence(group, floor=least).omitted_probability >= least
    return zeros


def _without(fold: Fold, attributes: Sequence[str]) -> FeatureFiles:
    return replace(fold.files, without=(*fold.files.without, *attributes))


def _gold_answers(fold: Fold, cache: str | CachePolicy) -> Answers | None:
    """Return the gold answers only if the cache's specification asks for them with zar=gold."""
    return fold.test.antecedents if isinstance(cache, str) and CacheSpec.parse(cache).zar == "gold" else None
