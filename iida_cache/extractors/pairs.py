"""Attributes of a predicate paired with a candidate antecedent (the role `pair`)."""

import numpy as np

from iida_cache.arrays import Array, bucket, changes, latest, pick, prefix_sums, upcoming
from iida_cache.extractors.bunsetsu import OWN_SUBJECT
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.frontend.shapes import Between
from iida_cache.scoring.features import Attributes, Roles, attribute, combine, mix

CHILD, HEAD, LEFT, RIGHT, ASIDE, EARLIER = range(6)  # the values of `Pairs.relation`
_DISTANCES = (1, 2, 3, 4, 5, 7, 10, 15)


def sentence_distance(sentences: Array) -> Array:
    """Bucket a distance in sentences into 0, 1, 2, 3, 4, 5–6, 7–9, 10–14 and 15 or more."""
    return bucket(sentences, *_DISTANCES)


class Pairs(Attributes):
    """(predicate, candidate) pairs, grouped by predicate. Attributes have shape (pairs,), and bags (values, pairs).

    In 花子は傘を買って帰った, the pair (買う, 傘を) is `linked` by a dependency, and the pair (帰る, 傘を) is not.
    """

    def __init__(self, pred: PredicateAttributes, predicate: Array, candidate: Array) -> None:
        self.pred, self.bunsetsu, self.predicate, self.candidate = pred, pred.bunsetsu, predicate, candidate
        self.chunk = pred.chunk[predicate]
        self.back = self.bunsetsu.sentence_index[self.chunk] - self.bunsetsu.sentence_index[candidate]

    def __len__(self) -> int:
        return len(self.predicate)

    def __getitem__(self, rows: Array) -> "Pairs":
        return type(self)(self.pred, self.predicate[rows], self.candidate[rows])

    def sizes(self, predicates: Array) -> Array:
        """How many pairs each of these predicates has."""
        return self.predicate.searchsorted(predicates, "right") - self.predicate.searchsorted(predicates)

    def roles(self) -> Roles:
        return {"np": (self.bunsetsu, self.candidate), "pred": (self.pred, self.predicate), "pair": (self, None)}

    @attribute
    def linked(self) -> Array:
        """Whether one of the two is the dependency head of the other."""
        head = self.bunsetsu.head
        return (head[self.candidate] == self.chunk) | (head[self.chunk] == self.candidate)

    @attribute
    def bias(self) -> Array:
        return np.zeros(len(self), np.uint32)

    @attribute
    def _same_tree(self) -> Array:
        segment = self.bunsetsu.chunks.segment
        return segment[self.candidate] == segment[self.chunk]

    # The features in Table 2 of Iida et al. 2009

    @attribute
    def sentnum(self) -> Array:
        return sentence_distance(self.back)

    @attribute
    def pred_np(self) -> Array:
        return self.chunk < self.candidate

    @attribute
    def np_pred(self) -> Array:
        return self.candidate < self.chunk

    @attribute
    def select_pref(self) -> Array:
        """Selectional preference, as a bag with one value per case: `pmi`, or `fit` if the triple has no PMI."""
        return np.where(self._pmi > 0, self._pmi, -self._fit) + np.array([[16], [48], [80]])

    @attribute
    def _centres(self) -> Array:
        return self.pred.centres.take(self.predicate, 1)

    @attribute
    def cl_rank(self) -> Array:
        """The candidate's rank in the centre list (`PredicateAttributes.centres`) from 1, or 0 if it is not in it."""
        return (self.bunsetsu.grammatical_role[self.candidate] + 1) * (self._centres == self.candidate).any(0)

    @attribute
    def cl_order(self) -> Array:
        """Like `cl_rank`, but counting only the ranks that are occupied."""
        return ((self._centres >= 0) & (np.arange(5)[:, None] < self.cl_rank)).sum(0)

    @attribute
    def conn(self) -> Array:
        before = self.bunsetsu.connectives_before
        upto = before[np.maximum(self.chunk, self.candidate)]
        return self.bunsetsu.connectives(upto, upto - before[np.minimum(self.chunk, self.candidate) + 1])

    @attribute
    def _paths(self) -> tuple[Array, Array]:
        """The dependency paths from the candidate and from the predicate to their lowest common ancestor.

        Each is (7, pairs), with -1 from the common ancestor onwards.
        """
        ours, theirs = self.bunsetsu.ancestors.take(self.candidate, 1), self.bunsetsu.ancestors.take(self.chunk, 1)
        # In a projective head-final tree, it is the left bunsetsu's first ancestor at or after the right bunsetsu.
        lefts, right = np.where(self.np_pred, ours, theirs), np.maximum(self.candidate, self.chunk)
        common = np.where(lefts >= right, lefts, len(self.bunsetsu.head)).min(0) * self._same_tree
        return np.where(ours < common, ours, -1), np.where(theirs < common, theirs, -1)

    def _along(self, values: Array) -> Array:
        ours, theirs = self._paths
        return np.concatenate([pick(values, ours[:3]), pick(values, theirs[:3]) * np.uint32(3)])

    @attribute
    def path_func(self) -> Array:
        """A bag of the endings of the bunsetsu on the dependency path, hashed differently on its two sides."""
        return self._along(self.bunsetsu.ending)

    @attribute
    def path_pos(self) -> Array:
        return self._along(self.bunsetsu.last_pos)

    # Beyond the paper: syntax

    @attribute
    def relation(self) -> Array:
        """Where the candidate is relative to the predicate.

        CHILD and HEAD are linked to it, LEFT and RIGHT are elsewhere in its segment, and ASIDE is in another segment of
        its sentence. EARLIER to EARLIER + 3 are 1, 2, 3–5 and 6 or more sentences back.
        """
        inside = np.where(self._same_tree, self.pred_np + 2 * ~self.linked, ASIDE)
        return np.where(self.back > 0, ASIDE + bucket(self.back, 1, 2, 3, 6), inside)

    @attribute
    def side(self) -> Array:
        """`relation`, with all earlier sentences merged into one value."""
        return np.minimum(self.relation, EARLIER)

    @attribute
    def path(self) -> Array:
        """The lengths of both dependency paths and the word order, or `relation` if the two are in different trees."""
        ours, theirs = self._paths
        steps = (ours[:3] >= 0).sum(0) * 5 + (theirs[:4] >= 0).sum(0)
        return np.where(self._same_tree, 16 + 2 * steps + self.pred_np, self.relation)

    @attribute
    def route(self) -> Array:
        """A hash of the endings of the bunsetsu between the predicate and the common ancestor."""
        return mix(pick(self.bunsetsu.ending, self._paths[1][1:4])).sum(0, dtype=np.uint32)

    @attribute
    def blocked(self) -> Array:
        """A bit mask of whether a bunsetsu on that `route` has its own dependent with が, and with は."""
        return np.bitwise_or.reduce(pick(self.bunsetsu.filled, self._paths[1][1:4])) & OWN_SUBJECT

    @attribute
    def arc(self) -> Array:
        """Whether the arc between the two is the parser's first or second choice, combined with its confidence."""
        left, right = np.minimum(self.candidate, self.chunk), np.maximum(self.candidate, self.chunk)
        second = self.bunsetsu.parse.runner_up[left] == right
        return (self.linked + 4 * second) * (1 + self.bunsetsu.confidence[left])

    @attribute
    def _between(self) -> Between:
        return Between(self.bunsetsu, self.candidate, self.chunk)

    @attribute
    def distance(self) -> Array:
        return self._between.distance

    @attribute
    def commas(self) -> Array:
        return self._between.commas

    @attribute
    def verbs(self) -> Array:
        return self._between.verbs

    @attribute
    def topics(self) -> Array:
        return self._between.topics

    @attribute
    def subjects(self) -> Array:
        return self._between.gas

    @attribute
    def objects(self) -> Array:
        return self._between.wos

    @attribute
    def quoting(self) -> Array:
        return self.bunsetsu.in_quote[self.candidate] + 2 * self.pred.in_quote[self.predicate]

    # Beyond the paper: meaning and discourse

    @attribute
    def _pmi(self) -> Array:
        return self.bunsetsu.preferences.pmi(self.bunsetsu.noun_row[self.candidate], self.pred.row[self.predicate])

    @attribute
    def _fit(self) -> Array:
        return self.bunsetsu.preferences.fit(self.bunsetsu.noun_row[self.candidate], self.pred.row[self.predicate])

    @attribute
    def pmi(self) -> Array:
        """The bucketed PMI of the noun with the predicate, as a bag with one value per case."""
        return self._pmi + np.array([[16], [48], [80]], np.int8)

    @attribute
    def fit(self) -> Array:
        """The noun's similarity to the predicate's usual arguments, as a bag with one value per case."""
        return self._fit + np.array([[16], [48], [80]], np.int8)

    @attribute
    def agents(self) -> Array:
        """The number of agents (see `is_agent`) between the candidate and a later predicate, capped at 2."""
        sums = self.bunsetsu.agents_before
        return np.minimum(np.maximum(sums[self.chunk] - sums[self.candidate + 1], 0), 2)

    @attribute
    def echo(self) -> Array:
        """Whether the predicate's lemma is also that of the candidate's dependency head, or of the candidate itself."""
        lemma = self.pred.head_bf[self.predicate]
        same = (self.bunsetsu.head_lemma[self.candidate] == lemma) & ~self.linked
        return combine(same, self.bunsetsu.head_bf[self.candidate] == lemma)

    @attribute
    def overt(self) -> Array:
        """A bit mask of the markers with which another mention of the entity is already linked to the predicate."""
        bunsetsu = self.bunsetsu
        key = self.predicate * len(bunsetsu.head) + bunsetsu.first_mention[self.candidate]
        group = np.unique(key, return_inverse=True)[1]
        bits = np.zeros(len(key), np.int64)
        np.bitwise_or.at(bits, group[self.linked], 1 << bunsetsu.marker[self.candidate[self.linked]])
        return bits[group] * ~self.linked

    @attribute
    def voices(self) -> Array:
        """Who says the two. In a dialogue, 1 is the same speaker and 2 another. Elsewhere it is 0 outside quotations,
        3 within one, 4 if only the candidate is quoted, 5 if only the predicate is, and 6 in two quotations."""
        bunsetsu = self.bunsetsu
        ours, theirs = bunsetsu.quotation[self.candidate], self.pred.quotation[self.predicate]
        quoted = np.where(ours == theirs, 3 * (ours >= 0), 3 + (ours >= 0) + 2 * (theirs >= 0))
        speaker = self.pred.speaker[self.predicate]
        return np.where(speaker == 0, quoted, 1 + (speaker != bunsetsu.speaker[self.candidate]))

    @attribute
    def participant(self) -> Array:
        """`voices`, for a candidate such as 私 or あなた: is that the predicate's speaker, or its hearer?"""
        bunsetsu = self.bunsetsu
        return (self.voices + 1) * (bunsetsu.first_person + 8 * bunsetsu.second_person)[self.candidate]

    @attribute
    def focus(self) -> Array:
        """Whether the candidate's entity is the latest topic, subject, protagonist, and the protagonist before: 4 bits.

        The cache may hold a later mention of the entity, such as 花子の, whose own particle does not show this.
        """
        pred, entity = self.pred, self.bunsetsu.entity
        salient = pick(entity, np.vstack([pred.centres[:2], pred.protagonists])).take(self.predicate, 1)
        return (1 << np.arange(4)) @ (salient == entity[self.candidate])

    @attribute
    def people(self) -> Array:
        """How many of the predicate's candidates are people, up to 3; and for a person, how many of them are later."""
        person = self.bunsetsu.agency[self.candidate] >= 2
        sums, opens = prefix_sums(person), changes(self.predicate)
        start, stop = latest(opens), upcoming(np.roll(opens, -1)) + 1
        return np.minimum(sums[stop] - sums[start], 3) + 4 * person * np.minimum(sums[stop] - sums[:-1], 4)

    @attribute
    def head_class(self) -> Array:
        """The class of the predicate that the candidate depends on, with the candidate's marker."""
        bunsetsu = self.bunsetsu
        governor = pick(pick(self.pred.class256, bunsetsu.predicate), bunsetsu.head)
        return combine(governor, bunsetsu.marker)[self.candidate]

    @attribute
    def head_form(self) -> Array:
        """The same for that predicate's voice, respect and giving."""
        bunsetsu, pred = self.bunsetsu, self.pred
        form = combine(pred.form, pred.respect, pred.giving)
        return combine(pick(pick(form, bunsetsu.predicate), bunsetsu.head), bunsetsu.marker)[self.candidate]
