"""Trains the caches' salience rankers (Iida et al. 2009, §4).

A Ranking SVM learns to score a *retained* candidate, which a later zero pronoun refers to, above a *discarded* one.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from iida_cache.arguments import Case
from iida_cache.arrays import Array
from iida_cache.cache.salience import SalienceRanker
from iida_cache.cache.spec import CacheSpec
from iida_cache.corpora.aligned import DescribedGold
from iida_cache.extractors.gaps import GapAttributes, connectives_at
from iida_cache.resolvers.fillers import INTER, INTRA
from iida_cache.scoring.scorer import Scorer, quantize
from iida_cache.scoring.svm import fit_ranking_svm
from iida_cache.training.features import FeatureFiles

_PAIRS = 50  # pairs sampled per sentence; without a fixed number, the ends of long documents would dominate
_BITS = 16


def train_ranker(
    parts: Sequence[DescribedGold],
    spec: CacheSpec,
    files: FeatureFiles,
    seed: int = 0,
    cases: Sequence[Case] = tuple(Case),
) -> SalienceRanker:
    """Train the ranker that `spec` needs.

    Every earlier candidate is an instance. If only retained ones were carried forward, distance would leak the label.
    """
    features, rng = files.features("cache", spec.name), np.random.default_rng(seed)
    better: list[Array] = []
    worse: list[Array] = []
    for aligned in parts:
        bunsetsu = aligned.bunsetsu
        pairs = np.concatenate([np.zeros((2, 4, 0), int), *_pairs(aligned, spec, cases, rng)], 2)
        for (candidate, sentence, distance, chain), hashes in zip(pairs, (better, worse), strict=True):
            connectives = connectives_at(bunsetsu)[sentence] - bunsetsu.connectives_before[candidate + 1]
            hashes.append(
                features.hash(GapAttributes(bunsetsu, candidate, sentence, distance, chain, connectives).roles()).T
            )
    weights = fit_ranking_svm(np.concatenate(better), np.concatenate(worse), files.cost("cache", spec.name), _BITS)
    return SalienceRanker(Scorer(features, *quantize(weights)))


def _pairs(aligned: DescribedGold, spec: CacheSpec, cases: Sequence[Case], rng: np.random.Generator) -> Iterator[Array]:
    """Yield sampled (retained, discarded) pairs, (2, 4, pairs). Axis 1 is candidate, sentence, distance and chain."""
    parse, bunsetsu = aligned.parse, aligned.bunsetsu
    wanted = np.array([case in cases for case in Case])
    bounds, starts = parse.sentence_candidates, parse.tokens.document_sentences
    zero_sentence = bunsetsu.sentence[parse.predicates.chunk]
    inter = ((aligned.type == INTER) & wanted).any(1)
    for document in np.unique(parse.tokens.sentence_document[zero_sentence[inter]]):
        first, stop = starts[document : document + 2]
        mentions = parse.candidates[bounds[first] : bounds[stop]]
        key = bunsetsu.first_mention[mentions] if spec.name == "entity" else mentions
        referred, used = _references(aligned, mentions, first, stop, wanted)
        if spec.name == "static":
            used[:] = used.any(0)
        elif spec.label == "later":
            used = np.logical_or.accumulate(used[::-1])[::-1]
        salient, chain = bunsetsu.sentence[mentions], np.zeros(len(mentions), int)
        for sentence in range(first, stop):
            count = bounds[sentence] - bounds[first]
            pool = count - 1 - np.unique(key[:count][::-1], return_index=True)[1]  # the last mention of each key
            retained, discarded = pool[used[sentence - first, pool]], pool[~used[sentence - first, pool]]
            if total := len(retained) * len(discarded):
                drawn = rng.choice(total, _PAIRS)
                sides = np.array([retained[drawn // len(discarded)], discarded[drawn % len(discarded)]])
                yield np.stack(
                    [mentions[sides], np.full_like(sides, sentence), sentence - salient[sides], chain[sides]], 1
                )
            if spec.zar != "none":  # updateSalienceInfo
                again = np.isin(key, key[referred[sentence - first]])
                salient, chain = np.where(again, np.maximum(salient, sentence), salient), chain + again


def _references(aligned: DescribedGold, mentions: Array, first: int, stop: int, wanted: Array) -> tuple[Array, Array]:
    """Two (sentences, mentions) masks: whether a zero refers to the mention, and whether an INTER zero does."""
    parse = aligned.parse
    referred, used = np.zeros((2, stop - first, len(mentions)), bool)
    for predicate in range(parse.sentence_predicates[first], parse.sentence_predicates[stop]):
        types, sentence = aligned.type[predicate], parse.chunks.sentence[parse.predicates.chunk[predicate]]
        if ((types == INTRA) | (types == INTER)).any():
            right, back = (
                aligned.right(np.full(len(mentions), predicate), mentions),
                sentence - parse.chunks.sentence[mentions],
            )
            referred[sentence - first] |= (right & ((types == INTRA) | (types == INTER))).any(1) & (back >= 0)
            used[sentence - first] |= (right & (types == INTER) & wanted).any(1) & (back > 0)
    return referred, used
