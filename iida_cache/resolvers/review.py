"""The joint model's second pass, which rescores each option using the first pass's answers for nearby predicates.

In 花子は傘を買って帰った, for example, choosing 花子 as the subject of 帰る is evidence that she is also that of 買う.
"""

import numpy as np

from iida_cache.arguments import Case
from iida_cache.arrays import Array, argmax, bucket, changes, pick
from iida_cache.extractors.bunsetsu import BunsetsuAttributes
from iida_cache.extractors.context import RECENT_PREDICATES
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.resolvers.fillers import AUTHOR, NONE, READER
from iida_cache.resolvers.ranking import Options
from iida_cache.scoring.features import Attributes, Roles, attribute

_SHORTLIST = 0.01  # a candidate whose first-pass probability is below this in every case is dropped
_UNKNOWN = -9
NO_GUESSES = np.full((RECENT_PREDICATES, len(Case)), _UNKNOWN)  # before the first predicate


def persons(bunsetsu: BunsetsuAttributes) -> Array:
    """Return AUTHOR for each bunsetsu such as 私, READER for one such as あなた in a dialogue, and otherwise 0.

    In a story's quotation, 私 is a character, so it gets 0.
    """
    second = bunsetsu.second_person & (bunsetsu.speaker != 0)
    return (AUTHOR * bunsetsu.first_person + READER * second) * (bunsetsu.quotation < 0)


def entities(pred: PredicateAttributes, predicate: Array, candidate: Array) -> Array:
    """Return each candidate's entity as the predicate's speaker sees it: AUTHOR, READER, or a hash.

    Another speaker's 私 is the reader.
    """
    bunsetsu = pred.bunsetsu
    person, other = bunsetsu.once(persons)[candidate], bunsetsu.speaker[candidate] != pred.speaker[predicate]
    return np.where(person == 0, bunsetsu.coreferent[candidate], np.where(other, AUTHOR + READER - person, person))


class Shortlist:
    """The options that survive the first pass, grouped by entity so that mentions can pool their probability."""

    def __init__(self, options: Options, probability: Array) -> None:
        self.pred, self.predicates = options.pairs.pred, options.predicates
        rows = self.rows = np.flatnonzero((options.filler < 0) | (probability.max(1) >= _SHORTLIST))
        self.predicate, self.filler, self.probability = options.predicate[rows], options.filler[rows], probability[rows]
        self.sizes = np.bincount(self.predicate - self.predicates[0])
        self.relation = options.merge(options.filler[options.fixed_rows], options.pairs.relation)[rows]
        self.chunk = np.maximum(self.filler, 0)
        self.entity = np.where(self.filler < 0, self.filler, entities(self.pred, self.predicate, self.chunk))
        key = (self.predicate << 34) + self.entity
        self._order = key.argsort(kind="stable")
        opens = changes(key[self._order])
        self._starts, self._group = np.flatnonzero(opens), np.empty_like(self._order)
        self._group[self._order] = opens.cumsum() - 1

    def pool(self, probability: Array) -> Array:
        """For each option, sum the probabilities of all mentions of its entity: (options, cases)."""
        return np.add.reduceat(probability[self._order], self._starts)[self._group]


class Review(Attributes):
    """The attributes of each option in a shortlist (the role `option`), as arrays of shape (options,)."""

    def __init__(self, shortlist: Shortlist, earlier: Array) -> None:
        """`earlier` holds the first pass's entities for the preceding predicates: (RECENT_PREDICATES, cases)."""
        self.shortlist, pred = shortlist, shortlist.pred
        pooled = shortlist.pool(shortlist.probability)
        best = argmax(pooled, shortlist.sizes)
        guesses = np.concatenate([earlier, shortlist.entity[best], NO_GUESSES[:1]])  # row -1 means no neighbour
        self.guesses, self._best = guesses[-1 - RECENT_PREDICATES : -1], best  # the next group's `earlier`

        self.relation = shortlist.relation
        self.kind = np.minimum(shortlist.filler, 0)
        self.nom, self.acc, self.dat = bucket(pooled.T, 0.03, 0.1, 0.25, 0.5, 0.75, 0.92)
        is_mention = shortlist.filler >= 0
        self.mark = pred.bunsetsu.mark[shortlist.chunk] * is_mention
        self.agency = (pred.bunsetsu.agency[shortlist.chunk] + 1) * is_mention

        # For each neighbour and option, the cases in which that neighbour took the same entity.
        local = shortlist.predicate - shortlist.predicates[0]
        neighbours = _neighbours(pred, shortlist.predicates)
        rows = np.where(neighbours < 0, -1, neighbours - shortlist.predicates[0] + RECENT_PREDICATES)
        theirs = guesses[rows]
        if pred.speaker.any():  # the author of another speaker's line is the reader of this one
            other = (pred.speaker[neighbours] != pred.speaker[shortlist.predicates])[..., None]
            theirs = np.where(other & ((theirs == AUTHOR) | (theirs == READER)), AUTHOR + READER - theirs, theirs)
        self._taken = theirs.take(local, 1) == shortlist.entity[:, None]
        cases = self._taken[:6] @ (1 << np.arange(len(Case))) + 8 * (neighbours[:6] < 0).take(local, 1)
        self.own, self.in_governor, self.in_dependent, self.in_next, self.in_main, self.in_last_main = cases
        self.in_previous = self._taken[6] @ (1 << np.arange(len(Case)))
        self.dependent_ending = pick(pred.ending, neighbours[2])[local]

    def roles(self) -> Roles:
        return {"option": (self, None), "pred": (self.shortlist.pred, self.shortlist.predicate)}

    @attribute
    def _history(self) -> Array:
        return self._taken[6:].sum(0).T

    @attribute
    def as_nom(self) -> Array:
        """How many of the recent predicates chose this entity as their subject, capped at 4."""
        return np.minimum(self._history[0], 4)

    @attribute
    def as_object(self) -> Array:
        return np.minimum(self._history[1], 2) + 3 * np.minimum(self._history[2], 1)

    @attribute
    def since_subject(self) -> Array:
        """How many predicates back it was last a subject, up to 4; 0 if it was not a recent one."""
        taken = self._taken[6:, :, 0]
        return np.minimum(taken.argmax(0) + 1, 4) * taken.any(0)

    @attribute
    def frame(self) -> Array:
        """The first pass's choice for each case of the predicate: none, an exophor, overt, or an antecedent."""
        shortlist = self.shortlist
        relation = shortlist.relation[self._best]
        kinds = np.where(relation < 0, relation != NONE, 2 + (relation > 1))
        return (kinds @ (4 ** np.arange(len(Case)))).repeat(shortlist.sizes)


def _neighbours(pred: PredicateAttributes, predicates: Array) -> Array:
    """Return the predicates related to each predicate, or -1: (6 + RECENT_PREDICATES, predicates).

    The rows are the predicate itself, its governor, its last dependent, the next predicate, the main predicate of its
    segment, the last predicate of an earlier sentence, and the preceding predicates. None is in a later sentence.
    """
    governor, sentence, first = pred.governor[predicates], pred.sentence, predicates[0]
    dependent = np.full(len(predicates) + 1, -1)
    dependent[np.where(governor < 0, -1, governor - first)] = predicates
    following = np.where(sentence.take(predicates + 1, mode="clip") == sentence[predicates], predicates + 1, -1)
    following[-1] = -1
    main = np.where(pred.main[predicates] == predicates, -1, pred.main[predicates])
    last_main = sentence.searchsorted(sentence[predicates]) - 1
    earlier = np.vstack([last_main, predicates - np.arange(1, RECENT_PREDICATES + 1)[:, None]])
    opening = pred.chunk.searchsorted(pred.bunsetsu.document_start[pred.chunk[predicates]])
    return np.vstack([predicates, governor, dependent[:-1], following, main, np.where(earlier >= opening, earlier, -1)])
