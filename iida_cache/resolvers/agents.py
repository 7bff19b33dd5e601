"""The agent of a passive in によって or から, which the corpora leave out of the three cases.

契約は部長によって承認された says the same as 部長に承認された, so 部長 is made its DAT too.
"""

import numpy as np

from iida_cache.arguments import Case
from iida_cache.arrays import Array, pick
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.resolvers.fillers import DEP, NONE, Fillers
from iida_cache.scoring.features import stable_hash

_FROM, _DAT = stable_hash("から"), list(Case).index(Case.DAT)


def add_agents(fillers: Fillers, pred: PredicateAttributes, first: int, least: float) -> None:
    """Fill the DAT of the passives from predicate `first` on, unless an overt one is there.

    Only a person or an organisation counts: 地震によって is a cause, and 駅から a place. The score is the parser's.
    """
    bunsetsu, parse = pred.bunsetsu, fillers.parse
    if not (pred.voice[first:] % 2).any():
        return
    by, passive = parse.governor != parse.head, pick(pred.voice % 2, bunsetsu.predicate) == 1
    rows = np.flatnonzero((by | (bunsetsu.particle == _FROM)) & (bunsetsu.agency >= 2) & pick(passive, parse.governor))
    if len(rows):
        predicates, score = (
            bunsetsu.predicate[parse.governor[rows]],
            parse.confidence[rows + by[rows]].astype(float).round(3),
        )
        overt = (fillers.types(predicates)[:, _DAT] == DEP) & (fillers.filler[predicates, _DAT] != NONE)
        free: Array = (
            ~overt & (predicates >= first) & (score >= least) & (fillers.filler[predicates] != rows[:, None]).all(1)
        )
        fillers.filler[predicates[free], _DAT], fillers.score[predicates[free], _DAT] = rows[free], score[free]
