"""Trains the bunsetsu chunker, the predicate tagger and the dependency parser on MeCab's tokens."""

from collections.abc import Sequence

import numpy as np

from iida_cache.arrays import Array, prefix_sums, ranges, sigmoid
from iida_cache.batching import batches
from iida_cache.corpora.aligned import Alignment
from iida_cache.corpora.gold import Gold
from iida_cache.frontend.parser import all_arcs
from iida_cache.frontend.pipeline import Frontend, chunked
from iida_cache.frontend.predicates import takes_suru
from iida_cache.frontend.shapes import ShapeAttributes
from iida_cache.frontend.tagger import modifying_nouns, tag, windows
from iida_cache.frontend.tokenization import tokenize
from iida_cache.frontend.words import CONTENT, SYMBOL
from iida_cache.scoring.learner import Instances, Learner, softmax_gradient, steps
from iida_cache.scoring.scorer import Scorer
from iida_cache.training.casual import casual
from iida_cache.training.features import FeatureFiles

_PART = 300_000  # characters to tokenise at once


def train_frontend(golds: Sequence[Gold], files: FeatureFiles, seed: int = 0, parser: str = "own") -> Frontend:
    """Even with an external `parser`, our own models find the predicates and the arcs that it leaves open."""
    rng, trees = np.random.default_rng(seed), [gold for gold in golds if not gold.model_labelled] or golds
    rewritten = [gold for batch in batches(trees, _length, _PART) for gold in casual(batch, rng)]
    weights = {name: files.number("frontend", "tagger", name) for name in ("casual", "model_labelled")}
    rest = [gold for gold in golds if gold.model_labelled and trees is not golds]
    # Each part has a weight for its bunsetsu and one for its predicates.
    parts = [(trees, 1, 1), (rewritten, weights["casual"], weights["casual"]), (rest, 0, weights["model_labelled"])]
    tagger = _train_tagger(parts, files, rng)
    return Frontend(tagger, _train_parser(_aligned(trees), tagger, files, rng), parser)


def _length(gold: Gold) -> int:
    return len(gold.text)


def _aligned(golds: Sequence[Gold]) -> Alignment:
    return Alignment(tokenize([gold.source() for gold in golds]), golds)


def _train_tagger(
    parts: list[tuple[Sequence[Gold], float, float]], files: FeatureFiles, rng: np.random.Generator
) -> Scorer:
    learner = Learner(files.features("frontend", "tagger"), 2, files.recipe("frontend", "tagger"), rng)
    hashed, columns = [], []
    for golds, of_starts, of_predicates in parts:
        for alignment in map(_aligned, batches(golds, _length, _PART)):
            hashed += [Instances.of(learner.features, roles) for roles in windows(alignment.tokens)]
            counted, predicates = alignment.tokens.has(CONTENT), alignment.predicates
            if not alignment.golds[0].model_labelled:
                counted = counted & ~_nouns_with_arguments(alignment)
                predicates = predicates & ~modifying_nouns(alignment.tokens)
            counted = counted * np.where(predicates, files.number("frontend", "tagger", "recall"), 1)
            starts = np.full(len(counted), of_starts)
            columns.append(np.array([alignment.starts, predicates, starts, of_predicates * counted], np.float32))
    instances, (labels, weights) = Instances.join(hashed), np.hsplit(np.hstack(columns).T, 2)
    for batch in steps(np.flatnonzero(weights.any(1)), learner):
        learner.backward((sigmoid(learner.forward(instances[batch])) - labels[batch]) * weights[batch])
    return learner.scorer()


def _nouns_with_arguments(alignment: Alignment) -> Array:
    """Mark verbal nouns such as 発表 in 新型機を発表。 The Kyoto corpora do not say whether they are predicates."""
    phrases = [
        base + slot.predicate
        for gold, base in zip(alignment.golds, alignment.first_phrase, strict=False)
        for slot in gold.slots
    ]
    tokens = alignment.tokens
    bare = takes_suru(tokens, np.arange(len(tokens))) & ~alignment.predicates
    return bare & np.isin(alignment.phrase, phrases) & np.roll(alignment.starts | tokens.has(SYMBOL), -1)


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
