"""Estimates selectional preferences, case marker profiles and word clusters from automatically parsed raw text.

Noun embeddings come from an SVD of the positive PMI between nouns and their dependency contexts, and the clusters from
k-means.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed
from scipy.sparse import coo_array, csr_array

from iida_cache.arguments import Case
from iida_cache.arrays import Array, bucket, pick
from iida_cache.batching import batches
from iida_cache.extractors.bunsetsu import MARKERS, BunsetsuAttributes, Knowledge
from iida_cache.extractors.lexicon import Keys, Lexicon
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.extractors.preference import PMI_STEPS, Preferences, triple_cells
from iida_cache.frontend.pipeline import Frontend
from iida_cache.frontend.source import Source
from iida_cache.scoring.features import combine

_WIDTH = 32
_MIN_COUNT = 5
_TRIPLE_BITS = 20
_SHARES = (0.01, 0.03, 0.07, 0.15, 0.25, 0.4, 0.6)
_GA, _WO, _NI, _WA, _TO = (MARKERS.index(marker) for marker in "がをにはと")


class Observed(NamedTuple):
    """Observations from raw text. `predicates` has the frame of each predicate; the rest are (noun phrases,)."""

    lemma: Array
    pos: Array
    marker: Array
    case: Array  # the case that the marker stands for, or -1
    frame: Array  # the frame of the predicate that it depends on, or 0
    context: Array  # a hash of its marker and its dependency head
    modifier: Array  # a hash of the lemma and ending of the preceding bunsetsu, if that modifies it
    person: Array
    predicates: Array


def observe(texts: Iterable[str], frontend: Frontend, lexicon: Lexicon, jobs: int = 1) -> Iterator[Observed]:
    parallel = Parallel(jobs, return_as="generator")
    return parallel(delayed(_observe)(batch, frontend, lexicon) for batch in batches(texts, len, 500_000))


def _observe(texts: list[str], frontend: Frontend, lexicon: Lexicon) -> Observed:
    found = []
    for batch in batches(texts, len):
        bunsetsu = BunsetsuAttributes(
            frontend([Source(text) for text in batch]), Knowledge(lexicon, Preferences.empty())
        )
        frames, marker, head = PredicateAttributes(bunsetsu).frame, bunsetsu.marker, bunsetsu.head
        # A topic counts as the subject if its predicate has no dependent with が.
        subject = (marker == _GA) | ((marker == _WA) & (pick(bunsetsu.filled, head) & 1 << _GA == 0))
        case = np.select([subject, marker == _WO, marker == _NI], range(len(Case)), -1).astype(np.int8)
        frame = pick(pick(frames, bunsetsu.predicate), head)
        context = combine(marker, np.where(frame != 0, frame, bunsetsu.head_lemma)) * (head >= 0)
        modifier = pick(combine(bunsetsu.main_lemma, bunsetsu.ending) * (head == bunsetsu.rows + 1), bunsetsu.preceding)
        columns = (
            bunsetsu.head_bf,
            bunsetsu.noun_pos,
            marker.astype(np.int8),
            case,
            frame,
            context,
            modifier,
            bunsetsu.person,
        )
        found.append((*(column[bunsetsu.is_noun] for column in columns), frames))
    return Observed(*map(np.concatenate, zip(*found, strict=True)))


def count_preferences(observed: Iterable[Observed]) -> Preferences:
    parts = list(observed)
    if not parts:
        return Preferences.empty()
    seen = Observed(*map(np.concatenate, zip(*parts, strict=True)))
    named = _frequent(seen.lemma).find(seen.lemma) < len(_frequent(seen.lemma).hashes)
    noun_keys, noun = np.unique(np.where(named, seen.lemma, seen.pos), return_inverse=True)
    frames = _frequent(seen.predicates)
    nouns, predicates, frame = len(noun_keys), len(frames.hashes), frames.find(seen.frame)
    if min(nouns, predicates) <= _WIDTH:
        return Preferences.empty()

    contexts = np.concatenate([seen.context, seen.modifier])
    known = _frequent(contexts[contexts != 0])
    counts = _counts(np.tile(noun, 2), known.find(contexts), nouns, len(known.hashes))
    vectors = _embed(_ppmi(counts))
    noun_count = np.bincount(noun, minlength=nouns)
    animacy = _animacy(vectors, np.bincount(noun, seen.person, nouns) / noun_count, noun_count)
    noun_shares = [np.bincount(noun, seen.marker == each, nouns) / noun_count for each in (_GA, _WO, _NI, _WA)]

    slots = [_counts(frame[seen.case == case], noun[seen.case == case], predicates, nouns) for case in range(len(Case))]
    centres = _centres(slots, vectors)
    frame_count = np.bincount(frames.find(seen.predicates), minlength=predicates + 1)[:-1]
    markers = (_GA, _WO, _NI, _TO)
    shares = [np.bincount(frame, seen.marker == each, predicates + 1)[:-1] / frame_count for each in markers]
    filler_animacy = [
        bucket(slot @ animacy / np.maximum(slot.sum(1), 1), 0, 0.1, 0.2, 0.35, 0.5, 0.7) * (slot.sum(1) >= 2)
        for slot in slots
    ]
    profile = np.hstack(
        [*(centres[:, case] * np.sqrt(shares[case])[:, None] for case in range(len(Case))), np.sqrt(shares).T]
    )

    noun_steps = [bucket(animacy, 0.1, 0.25, 0.4, 0.55, 0.75), *(bucket(share, *_SHARES) for share in noun_shares)]
    predicate_steps = [*(1 + bucket(share, *_SHARES) for share in shares), *filler_animacy]
    return Preferences(
        noun_keys,
        _table(noun_count, vectors, noun_steps),
        _int8(vectors),
        frames.hashes,
        _table(frame_count, profile, predicate_steps),
        _int8(centres),
        _triples(slots),
    )


def _frequent(hashes: Array) -> Keys:
    keys, counts = np.unique(hashes, return_counts=True)
    return Keys(keys[counts >= _MIN_COUNT])


def _counts(rows: Array, columns: Array, height: int, width: int) -> csr_array:
    """Build a (height, width) co-occurrence matrix. Out-of-range indices stand for unknown words and are dropped."""
    inside = (rows < height) & (columns < width)
    return coo_array((np.ones(inside.sum(), np.float32), (rows[inside], columns[inside])), (height, width)).tocsr()


def _pmi(counts: csr_array) -> coo_array:
    cells = counts.tocoo()
    expected = counts.sum(1)[cells.row] * counts.sum(0)[cells.col] / max(counts.sum(), 1)
    return coo_array((np.log(cells.data / expected), (cells.row, cells.col)), counts.shape)


def _ppmi(counts: csr_array) -> csr_array:
    return _pmi(counts).tocsr().maximum(0)


def _unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def _centres(slots: list[csr_array], vectors: Array) -> Array:
    return np.stack([_unit(slot.sqrt() @ vectors) for slot in slots], 1)


def _embed(ppmi: csr_array) -> Array:
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    left, values, _ = randomized_svd(normalize(ppmi), _WIDTH + 1, n_iter=7, random_state=0)
    return _unit(left[:, 1:] * np.sqrt(values[1:]))  # the first component only says how frequent a word is


def _animacy(vectors: Array, listed: Array, count: Array) -> Array:
    """Estimate animacy by propagating the `listed` person labels between nearest neighbours in embedding space."""
    from sklearn.neighbors import NearestNeighbors

    anchors = np.flatnonzero(count >= np.sort(count)[-min(len(count), 15_000)])
    near = anchors[NearestNeighbors(n_neighbors=20).fit(vectors[anchors]).kneighbors(vectors, return_distance=False)]
    animacy = listed
    for _ in range(3):
        animacy = np.maximum(listed, animacy[near].mean(1))
    return animacy


def _table(count: Array, vectors: Array, steps: list[Array]) -> Array:
    from sklearn.cluster import KMeans

    classes = [
        1
        + KMeans(min(size, len(vectors) // 4), max_iter=30, random_state=0).fit_predict(
            vectors, sample_weight=np.log(1 + count)
        )
        for size in (32, 255)
    ]
    return np.pad(np.stack([bucket(count, 0, 30, 300, 3000), *classes, *steps], 1), ((0, 1), (0, 0))).astype(np.uint8)


def _int8(vectors: Array) -> Array:
    """Quantise in steps of 4, which compress better and suffice for `Preferences.fit`. Add a row for unknown words."""
    return np.concatenate([np.rint(vectors * 31) * 4, np.zeros_like(vectors[:1])]).astype(np.int8)


def _triples(slots: list[csr_array]) -> Array:
    table = np.zeros((1 << _TRIPLE_BITS, len(Case)), np.int8)
    for case, counts in enumerate(slots):
        pmi = _pmi(counts)
        twice = counts.tocoo().data > 1  # PMI overestimates triples that were seen only once
        rows, check = triple_cells(pmi.col[twice], pmi.row[twice], len(table))
        table[rows, case] = check | np.clip(2 + np.floor(0.75 * pmi.data[twice]), 1, PMI_STEPS).astype(np.int8)
    return table
