"""Training of `iida2009`: the overt model, the cascade, the exophora model, and their thresholds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from iida_cache.arguments import Case
from iida_cache.arrays import Array, prefix_sums
from iida_cache.cache.policy import CachePolicy
from iida_cache.cache.walk import Candidates
from iida_cache.corpora.aligned import DescribedGold
from iida_cache.evaluation.scores import zero_f1
from iida_cache.resolvers.fillers import EXOPHORS, NONE
from iida_cache.resolvers.iida2009 import OMITTED, Evidence, Iida2009, Thresholds, overt_options
from iida_cache.resolvers.ranking import Options
from iida_cache.resolvers.tournament import Tournament
from iida_cache.scoring.learner import Instances, Learner, softmax_gradient, steps
from iida_cache.scoring.scorer import Scorer
from iida_cache.training.candidates import labelled_candidates
from iida_cache.training.features import FeatureFiles
from iida_cache.training.ranking import RankingTask
from iida_cache.training.tournament import Contests

_GRID = {
    "intra": np.arange(-1.2, 0.81, 0.05),
    "inter": np.arange(-1.2, 0.81, 0.05),
    "omitted": np.arange(0.2, 0.71, 0.05),
    "exophora": np.arange(0, 0.61, 0.05),
}


def train_iida2009(
    parts: Sequence[DescribedGold],
    policy: CachePolicy,
    files: FeatureFiles,
    seed: int = 0,
    cases: Sequence[Case] = tuple(Case),
) -> Iida2009:
    """Train every stage. The thresholds keep their defaults until `tune_thresholds` sets them."""
    blocks = [(aligned, group, *_overt_labels(aligned, group)) for aligned, group in labelled_candidates(parts, policy)]
    task = RankingTask.of(
        files.features("iida2009", "overt"), files.features("iida2009", "slots"), (each[2:4] for each in blocks)
    )
    overt = task.fit((files.recipe("iida2009", "overt"), files.recipe("iida2009", "slots")), seed)

    selectors = []
    for name in ("intra", "inter"):
        contests = _contests(blocks, name, files)
        selectors.append(contests.selector(files.cost("iida2009", name), files.cost("iida2009", "anaphoricity"), cases))

    referents = np.concatenate([aligned.referents[group.predicates] for aligned, group, *_ in blocks])
    exophora = _train_exophora(task, referents, np.concatenate([each[4] for each in blocks]), files, seed)
    return Iida2009(overt, selectors[0], selectors[1], exophora, Thresholds())


def train_inter_tournament(
    parts: Sequence[DescribedGold], policy: CachePolicy, files: FeatureFiles, cases: Sequence[Case] = tuple(Case)
) -> Tournament:
    """Train only the inter-sentential tournament (step 3), in the same way as `train_iida2009`."""
    blocks = [(aligned, group, *_overt_labels(aligned, group)) for aligned, group in labelled_candidates(parts, policy)]
    return _contests(blocks, "inter", files).tournament(files.cost("iida2009", "inter"), cases)


def _contests(
    blocks: Sequence[tuple[DescribedGold, Candidates, Options, Array, Array]], name: str, files: FeatureFiles
) -> Contests:
    found = []
    for aligned, group, _, _, zeros in blocks:
        pairs = group.pairs(intra=name == "intra", inter=name == "inter")
        pairs = pairs[~pairs.linked]
        found.append((aligned, pairs, zeros[pairs.predicate - group.predicates[0]]))
    return Contests.of(files.features("iida2009", name), found)


def _overt_labels(aligned: DescribedGold, group: Candidates) -> tuple[Options, Array, Array]:
    """Return the overt model's options, their labels, and the zeros (required slots that no linked candidate fills)."""
    options = overt_options(group.predicates, group.pairs(inter=False))
    right = aligned.accepts(options.predicate, np.maximum(options.filler, NONE))
    found = np.logical_or.reduceat(right & (options.filler >= 0)[:, None], prefix_sums(options.sizes)[:-1])
    zeros = (aligned.type[group.predicates] >= 0) & ~found
    right[options.filler == OMITTED] = zeros
    return options, right, zeros


def _train_exophora(task: RankingTask, referents: Array, zeros: Array, files: FeatureFiles, seed: int) -> Scorer:
    classes = len(EXOPHORS) + 1
    right = np.concatenate([~referents.any(1, keepdims=True), referents], 1) & zeros[:, None]
    recipe = files.recipe("iida2009", "slots")
    learner = Learner(task.slot_features, classes * len(Case), recipe, np.random.default_rng(seed))
    instances: Instances = task.slots
    for batch in steps(np.flatnonzero(zeros.any(1)), learner):
        scores, sizes = learner.forward(instances[batch]).reshape(-1, len(Case)), np.full(len(batch), classes)
        learner.backward(softmax_gradient(scores, right[batch].reshape(-1, len(Case)), sizes).reshape(len(batch), -1))
    return learner.scorer()


def tune_thresholds(model: Iida2009, dev: DescribedGold, policy: CachePolicy) -> Thresholds:
    """Tune the thresholds by coordinate ascent on the dev set's zero F1."""
    found = [model.evidence(group, floor=_GRID["omitted"][0]) for _, group in labelled_candidates([dev], policy)]
    best = Thresholds()
    if found:
        evidence = Evidence(*map(np.concatenate, zip(*found, strict=True)))
        for name in [*_GRID] * 3:
            trials = [best, *(replace(best, **{name: round(float(value), 2)}) for value in _GRID[name])]
            best = max(trials, key=lambda thresholds: zero_f1(dev, evidence.decide(thresholds)[0]))
    return best
