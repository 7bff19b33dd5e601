"""Trains `joint`: first the ranker, then the second pass on the ranker's cross-validated predictions."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from joblib import Parallel, delayed

from iida_cache.arguments import Case
from iida_cache.arrays import Array, prefix_sums, ranges
from iida_cache.cache.policy import CachePolicy
from iida_cache.corpora.aligned import DescribedGold
from iida_cache.resolvers.joint import FIXED, Joint, first_pass
from iida_cache.resolvers.ranking import Options, SlotRanker
from iida_cache.resolvers.review import NO_GUESSES, Review
from iida_cache.scoring.learner import Instances, Learner, softmax_gradient, steps
from iida_cache.scoring.scorer import Scorer
from iida_cache.training.candidates import labelled_candidates
from iida_cache.training.features import FeatureFiles
from iida_cache.training.ranking import RankingTask


def train_joint(
    folds: Sequence[DescribedGold],
    policy: CachePolicy,
    files: FeatureFiles,
    seed: int = 0,
    *,
    deleted: Sequence[DescribedGold] = (),
    review: bool = True,
    jobs: int = 1,
) -> Joint:
    """Train on the annotated `folds` and on `deleted`, the examples made by `training.deletion`.

    The second pass needs at least two folds. If it is not trained, the reviewer's weights are all zero.
    """
    parts = [[*_annotated(each, policy)] for each in folds] + [[*_deleted(each, policy)] for each in deleted]
    task = RankingTask.of(files.features("joint", "pairs"), files.features("joint", "slots"), chain(*parts))
    part = np.arange(len(parts)).repeat([sum(len(options.predicates) for options, _ in each) for each in parts])
    weights = np.where(part < len(folds), 1, files.number("joint", "deletions", "weight"))
    guessed = np.concatenate([fold.model_labelled for fold in folds])
    weights[: len(guessed)][guessed] = files.number("joint", "pairs", "model_labelled")
    recipes, count = (files.recipe("joint", "pairs"), files.recipe("joint", "slots")), len(folds)
    ranker, *others = Parallel(jobs)(
        delayed(task.fit)(recipes, seed, weights * (part % count != left_out))
        for left_out in range(-1, count if review and count > 1 else 0)
    )
    held_out = [*zip(others, parts, strict=False)]
    return Joint(ranker, _train_reviewer(held_out, files, seed))


def _annotated(aligned: DescribedGold, policy: CachePolicy) -> Iterator[tuple[Options, Array]]:
    for _, group in labelled_candidates([aligned], policy):
        options = Options(group.predicates, group.pairs(), FIXED)
        yield options, aligned.accepts(options.predicate, options.filler)


def _deleted(aligned: DescribedGold, policy: CachePolicy) -> Iterator[tuple[Options, Array]]:
    """Yield options and labels for the deleted phrase's slots only.

    Candidates in the same sentence are left out, because these examples say nothing about how often an antecedent is
    intra-sentential.
    """
    for _, group in labelled_candidates([aligned], policy):
        if len(predicates := group.predicates[(aligned.type[group.predicates] >= 0).any(1)]):
            options = Options(predicates, group.pairs(predicates, intra=False), FIXED)
            yield options, aligned.accepts(options.predicate, options.filler) & (aligned.type[options.predicate] >= 0)


def _train_reviewer(
    held_out: Sequence[tuple[SlotRanker, list[tuple[Options, Array]]]], files: FeatureFiles, seed: int
) -> Scorer:
    """Train the second pass. Each labelled fold comes with a ranker that was not trained on it."""
    features = files.features("joint", "review")
    learner = Learner(features, len(Case), files.recipe("joint", "review"), np.random.default_rng(seed))
    hashed, columns = [], []
    for ranker, fold in held_out:
        guesses = NO_GUESSES
        for options, labels in fold:
            shortlist, scores = first_pass(ranker, options)
            review = Review(shortlist, guesses)
            hashed.append(Instances.of(features, review.roles()))
            columns.append((shortlist.sizes, scores, labels[shortlist.rows]))
            guesses = review.guesses
    if hashed:
        instances, (sizes, first_scores, right) = (
            Instances.join(hashed),
            map(np.concatenate, zip(*columns, strict=True)),
        )
        starts = prefix_sums(sizes)
        for batch in steps(np.flatnonzero(np.logical_or.reduceat(right.any(1), starts[:-1])), learner):
            rows = ranges(starts[batch], sizes[batch])
            scores = first_scores[rows] + learner.forward(instances[rows], sizes[batch])
            learner.backward(softmax_gradient(scores, right[rows], sizes[batch]))
    return learner.scorer().scaled(files.number("joint", "review", "weight"))
