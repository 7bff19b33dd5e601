"""Salience scores for the learned caches.

A cache ranks only a few candidates per sentence, so the ranker's scores are precomputed for the whole batch and ranking
needs only table lookups.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from iida_cache.arrays import Array, changes
from iida_cache.errors import ModelError
from iida_cache.extractors.bunsetsu import MAX_CONNECTIVES, BunsetsuAttributes
from iida_cache.extractors.gaps import MAX_CHAIN, GapAttributes, connectives_at
from iida_cache.extractors.pairs import sentence_distance
from iida_cache.scoring.features import FeatureSet
from iida_cache.scoring.scorer import ROWS_AT_ONCE, Scorer

FAR = 15  # sentences; greater distances score the same
_STEPS = sentence_distance(np.arange(1, FAR + 1))
_DISTANCES = 1 + np.flatnonzero(changes(_STEPS))  # one representative distance for each bucket


@dataclass(eq=False)
class SalienceRanker:
    """A Ranking SVM over the features in Table 1 of Iida et al. 2009.

    Its score is a sum of four terms, which are tabulated separately: one for the candidate alone, one that depends on
    its distance, one for CONN (the connectives in between) and one for CHAIN_NUM (references by zero pronouns).
    """

    scorer: Scorer

    def __post_init__(self) -> None:
        if self.scorer.features.where(
            lambda names: len(names) > 1 and bool({"conn", "chain_num"} & {*names})
        ).templates:
            raise ModelError("in a cache's feature set, gap.conn and gap.chain_num must each be a template by itself")

    @cached_property
    def terms(self) -> list[Scorer]:
        features = self.scorer.features
        alone = [features.where(lambda names: names == ["conn"]), features.where(lambda names: names == ["chain_num"])]
        rest = features.without(["conn", "chain_num"]).templates
        # Most templates do not depend on distance, so they are summed once rather than once per distance bucket.
        split = [FeatureSet([each for each in rest if ("gap." in each) == varies], []) for varies in (False, True)]
        return [replace(self.scorer, features=each) for each in (*split, *alone)]

    def salience(self, bunsetsu: BunsetsuAttributes) -> "Salience":
        return Salience(self, bunsetsu)


class Salience:
    """The ranker's score tables for one batch."""

    def __init__(self, ranker: SalienceRanker, bunsetsu: BunsetsuAttributes) -> None:
        own, distance, conn, chain = ranker.terms
        candidates, at = bunsetsu.parse.candidates, connectives_at(bunsetsu)

        def table(scorer: Scorer, rows: Array, values: Array) -> Array:
            """Score one term for every row and value: (rows, values).

            A term reads either the candidate or the sentence, and at most one of distance, chain and connective count.
            So `rows` can be passed for both of the former and `values` for all of the latter.
            """
            found = np.zeros((len(rows), len(values)))
            for start in range(0, len(rows) if scorer.features.templates else 0, ROWS_AT_ONCE):
                part = rows[start : start + ROWS_AT_ONCE]
                row, value = part.repeat(len(values)), np.tile(values, len(part))
                gaps = GapAttributes(bunsetsu, row, row, value, value, np.minimum(value, at.take(row, mode="clip")))
                found[start : start + ROWS_AT_ONCE] = scorer(gaps.roles()).reshape(-1, len(values))
            return found

        scores = table(own, candidates, _DISTANCES[:1]) + table(distance, candidates, _DISTANCES)
        self._own = dict(zip(candidates.tolist(), scores.tolist(), strict=True))
        self._conn = table(conn, np.arange(len(at)), np.arange(MAX_CONNECTIVES + 1)).tolist()
        self._chain = table(chain, np.arange(1), np.arange(MAX_CHAIN + 1))[0].tolist()
        # The lists cover the largest possible index, because a lookup is faster than a bounds check.
        self._chain += self._chain[-1:] * len(at)
        self._upto, self._after = at.tolist(), bunsetsu.connectives_before[1:].tolist()
        self._column = (sentence_distance(np.arange(len(at) + FAR + 1)) - 1).tolist()
        self._nearest = np.minimum(np.arange(bunsetsu.connectives_before[-1] + 1), MAX_CONNECTIVES).tolist()
        self._has_conn = bool(conn.features.templates)

    def scores(self, sentence: int, slots: Iterable[tuple[int, int, int]]) -> list[float]:
        """Score each cache entry at the given sentence. The entries are the values of `Dynamic.slots`."""
        own, chain, column = self._own, self._chain, self._column
        if not self._has_conn:
            return [own[row][column[sentence - seen]] + chain[zeros] for row, seen, zeros in slots]
        after, nearest, conn, upto = self._after, self._nearest, self._conn[sentence], self._upto[sentence]
        return [
            own[row][column[sentence - seen]] + conn[nearest[upto - after[row]]] + chain[zeros]
            for row, seen, zeros in slots
        ]
