"""Trains `joint`: first the ranker, then the second pass on the ranker's cross-validated predictions."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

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


class _FirstPass(NamedTuple):
    review: Review
    scores: Array  # of its options
    right: Array


def train_joint(
    folds: Sequence[DescribedGold],
    policy: CachePolicy,
    files: FeatureFiles,
    seed: int = 0,
    *,
    review: bool = True,
    jobs: int = 1,
) -> Joint:
    """The second pass needs at least two folds. If it is not trained, the reviewer's weights are all zero."""
    parts = [[*_labelled_options(each, policy)] for each in folds]
    task = RankingTask.of(files.features("joint", "pairs"), files.features("joint", "slots"), chain(*parts))
    part = np.arange(len(parts)).repeat([sum(len(options.predicates) for options, _ in each) for each in parts])
    guessed = np.concatenate([fold.model_labelled for fold in folds])
    weights = np.where(guessed, files.number("joint", "pairs", "model_labelled"), 1)
    recipes, count = (files.recipe("joint", "pairs"), files.recipe("joint", "slots")), len(folds)
    ranker, *others = Parallel(jobs)(
        delayed(task.fit)(recipes, seed, weights * (part != left_out))
        for left_out in range(-1, count if review and count > 1 else 0)
    )
    reviews = [each for other, fold in zip(others, parts, strict=False) for each in _first_passes(other, fold)]
    return Joint(ranker, _train_reviewer(reviews, files, seed))


def _labelled_options(aligned: DescribedGold, policy: CachePolicy) -> Iterator[tuple[Options, Array]]:
    for _, group in labelled_candidates([aligned], policy):
        options = Options(group.predicates, group.pairs(), FIXED)
        yield options, aligned.accepts(options.predicate, options.filler)


def _first_passes(ranker: SlotRanker, fold: list[tuple[Options, Array]]) -> Iterator[_FirstPass]:
    """Run a ranker on a labelled fold that it was not trained on, so that it makes its usual mistakes."""
    guesses = NO_GUESSES
    for options, labels in fold:
        shortlist, scores = first_pass(ranker, options)
        review = Review(shortlist, guesses)
        guesses = review.guesses
        yield _FirstPass(review, scores, labels[shortlist.rows])


def _train_reviewer(passes: Sequence[_FirstPass], files: FeatureFiles, seed: int) -> Scorer:
    features = files.features("joint", "review")
    learner = Learner(features, len(Case), files.recipe("joint", "review"), np.random.default_rng(seed))
    if passes:
        instances = Instances.join([Instances.of(features, each.review.roles()) for each in passes])
        columns = [(each.review.shortlist.sizes, each.scores, each.right) for each in passes]
        sizes, first_scores, right = map(np.concatenate, zip(*columns, strict=True))
        starts = prefix_sums(sizes)
        for batch in steps(np.flatnonzero(np.logical_or.reduceat(right.any(1), starts[:-1])), learner):
            rows = ranges(starts[batch], sizes[batch])
            scores = first_scores[rows] + learner.forward(instances[rows], sizes[batch])
            learner.backward(softmax_gradient(scores, right[rows], sizes[batch]))
    return learner.scorer()
