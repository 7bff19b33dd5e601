"""A trained ranker's scores, laid out so that a cache can rank its few candidates with lookups alone."""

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
_DISTANCES = 1 + np.flatnonzero(changes(_STEPS))  # one distance for each step


@dataclass(eq=False)
class SalienceRanker:
    """A Ranking SVM over Table 1. Its score has four terms: the candidate's, its distance's, CONN's and CHAIN_NUM's."""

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
        # Most templates do not change with distance, and are then summed once rather than at every step.
        split = [FeatureSet([each for each in rest if ("gap." in each) == varies], []) for varies in (False, True)]
        return [replace(self.scorer, features=each) for each in (*split, *alone)]

    def salience(self, bunsetsu: BunsetsuAttributes) -> "Salience":
        return Salience(self, bunsetsu)


class Salience:
    """One batch's tables."""

    def __init__(self, ranker: SalienceRanker, bunsetsu: BunsetsuAttributes) -> None:
        own, distance, conn, chain = ranker.terms
        candidates, at = bunsetsu.parse.candidates, connectives_at(bunsetsu)

        def table(scorer: Scorer, rows: Array, values: Array) -> Array:
            """A term reads only its own attributes, so rows and values can stand in for all of a gap's fields."""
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
        # Lists as long as any count can get, since a lookup costs less than a test.
        self._chain += self._chain[-1:] * len(at)
        self._upto, self._after = at.tolist(), bunsetsu.connectives_before[1:].tolist()
        self._column = (sentence_distance(np.arange(len(at) + FAR + 1)) - 1).tolist()
        self._nearest = np.minimum(np.arange(bunsetsu.connectives_before[-1] + 1), MAX_CONNECTIVES).tolist()
        self._has_conn = bool(conn.features.templates)

    def scores(self, sentence: int, slots: Iterable[tuple[int, int, int]]) -> list[float]:
        """For each (bunsetsu, sentence where it was last salient, zeros that referred to it)."""
        own, chain, column = self._own, self._chain, self._column
        if not self._has_conn:
            return [own[row][column[sentence - seen]] + chain[zeros] for row, seen, zeros in slots]
        after, nearest, conn, upto = self._after, self._nearest, self._conn[sentence], self._upto[sentence]
        return [
            own[row][column[sentence - seen]] + conn[nearest[upto - after[row]]] + chain[zeros]
            for row, seen, zeros in slots
        ]
