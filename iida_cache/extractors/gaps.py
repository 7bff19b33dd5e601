"""Attributes of the text between a cached candidate and the current sentence (the role `gap`, from Table 1)."""

import numpy as np

from iida_cache.arrays import Array
from iida_cache.extractors.bunsetsu import BunsetsuAttributes
from iida_cache.extractors.pairs import sentence_distance
from iida_cache.scoring.features import Attributes, Roles, attribute

MAX_CHAIN = 4


class GapAttributes(Attributes):
    """Arrays with one value for each pair of a candidate and a later sentence."""

    def __init__(
        self,
        bunsetsu: BunsetsuAttributes,
        candidate: Array,
        sentence: Array,
        distance: Array,
        chain: Array,
        connectives: Array,
    ) -> None:
        """`distance` counts sentences since the candidate's mention, or since a zero last referred to it."""
        self.bunsetsu, self.candidate, self._sentence, self._connectives = bunsetsu, candidate, sentence, connectives
        self.sent_dist, self.in_cache = sentence_distance(distance), distance > 1
        self.chain_num = np.minimum(chain, MAX_CHAIN)

    def roles(self) -> Roles:
        return {"np": (self.bunsetsu, self.candidate), "gap": (self, None)}

    @attribute
    def conn(self) -> Array:
        return self.bunsetsu.connectives(connectives_at(self.bunsetsu)[self._sentence], self._connectives)


def connectives_at(bunsetsu: BunsetsuAttributes) -> Array:
    """For each sentence, the number of connectives in the batch up to and including its first bunsetsu."""
    return bunsetsu.connectives_before[bunsetsu.sentence_bounds[:-1] + 1]
