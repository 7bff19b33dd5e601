"""Trains the bunsetsu chunker, the predicate tagger and the dependency parser on MeCab's tokens."""

from collections.abc import Sequence

import numpy as np

from iida_cache.arrays import prefix_sums, ranges, sigmoid
from iida_cache.corpora.aligned import Alignment
from iida_cache.corpora.gold import Gold
from iida_cache.frontend.mecab import tokenize
from iida_cache.frontend.parser import all_arcs
from iida_cache.frontend.pipeline import Frontend, chunked
from iida_cache.frontend.shapes import ShapeAttributes
from iida_cache.frontend.source import Source
from iida_cache.frontend.tagger import tag, windows
from iida_cache.scoring.learner import Instances, Learner, softmax_gradient, steps
from iida_cache.scoring.scorer import Scorer
from iida_cache.training.features import FeatureFiles


def train_frontend(golds: Sequence[Gold], files: FeatureFiles, seed: int = 0, parser: str = "own") -> Frontend:
    """Even with an external `parser`, our own models find the predicates and the arcs that it leaves open."""
    alignment = Alignment(tokenize([Source(gold.text) for gold in golds]), golds)
    rng = np.random.default_rng(seed)
    tagger = _train_tagger(alignment, files, rng)
    return Frontend(tagger, _train_parser(alignment, tagger, files, rng), parser)


def _train_tagger(alignment: Alignment, files: FeatureFiles, rng: np.random.Generator) -> Scorer:
    learner = Learner(files.features("frontend", "tagger"), 2, files.recipe("frontend", "tagger"), rng)
    instances = Instances.join([Instances.of(learner.features, roles) for roles in windows(alignment.tokens)])
    labels = np.stack([alignment.starts, alignment.predicates], 1)
    for batch in steps(np.arange(len(labels)), learner):
        learner.backward(sigmoid(learner.forward(instances[batch])) - labels[batch])
    return learner.scorer()


def _train_parser(alignment: Alignment, tagger: Scorer, files: FeatureFiles, rng: np.random.Generator) -> Scorer:
    learner = Learner(files.features("frontend", "parser"), 1, files.recipe("frontend", "parser"), rng)
    shapes = ShapeAttributes(chunked(alignment.tokens, *tag(tagger, alignment.tokens)))
    head = alignment.heads(shapes.chunks)
    found = [
        (Instances.of(learner.features, arcs.roles()), arcs.sizes, arcs.head == head[arcs.dependent])
        for arcs in all_arcs(shapes)
    ]
    if found:
        instances = Instances.join([each[0] for each in found])
        sizes, right = (np.concatenate([each[column] for each in found]) for column in (1, 2))
        starts = prefix_sums(sizes)
        for batch in steps(np.flatnonzero(sizes > 1), learner):
            rows = ranges(starts[batch], sizes[batch])
            scores = learner.forward(instances[rows], sizes[batch])
            learner.backward(softmax_gradient(scores, right[rows, None], sizes[batch]))
    return learner.scorer()
