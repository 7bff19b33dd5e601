"""Attributes of a predicate together with a candidate antecedent: the role `pair`."""

import numpy as np

from iida_cache.arrays import Array, bucket, pick
from iida_cache.extractors.bunsetsu import OWN_SUBJECT
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.frontend.shapes import Between
from iida_cache.scoring.features import Attributes, Roles, attribute, combine, mix

CHILD, HEAD, LEFT, RIGHT, ASIDE, EARLIER = range(6)  # values of `relation`; EARLIER + 1 is two sentences back
_DISTANCES = (1, 2, 3, 4, 5, 7, 10, 15)


def sentence_distance(sentences: Array) -> Array:
    """In the steps 0, 1, 2, 3, 4, 5–6, 7–9, 10–14 and 15 or more."""
    return bucket(sentences, *_DISTANCES)


class Pairs(Attributes):
    """A value for each pair. The pairs of one predicate lie together."""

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
        """Whether a dependency joins the two, either way."""
        head = self.bunsetsu.head
        return (head[self.candidate] == self.chunk) | (head[self.chunk] == self.candidate)

    @attribute
    def bias(self) -> Array:
        return np.zeros(len(self), np.uint32)

    @attribute
    def _same_tree(self) -> Array:
        segment = self.bunsetsu.chunks.segment
        return segment[self.candidate] == segment[self.chunk]

    # Table 2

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
        """A bag with a value for each case: PMI, or for a triple that raw text lacks, the fit of like nouns."""
        return np.where(self._pmi > 0, self._pmi, -self._fit) + np.array([[16], [48], [80]])

    @attribute
    def _centres(self) -> Array:
        return self.pred.centres.take(self.predicate, 1)

    @attribute
    def cl_rank(self) -> Array:
        """The slot that the candidate holds in the centre list, from 1; 0 when it holds none."""
        return (self.bunsetsu.grammatical_role[self.candidate] + 1) * (self._centres == self.candidate).any(0)

    @attribute
    def cl_order(self) -> Array:
        """Its place among the filled slots."""
        return ((self._centres >= 0) & (np.arange(5)[:, None] < self.cl_rank)).sum(0)

    @attribute
    def conn(self) -> Array:
        before = self.bunsetsu.connectives_before
        upto = before[np.maximum(self.chunk, self.candidate)]
        return self.bunsetsu.connectives(upto, upto - before[np.minimum(self.chunk, self.candidate) + 1])

    @attribute
    def _paths(self) -> tuple[Array, Array]:
        """The bunsetsu from the candidate up to the common ancestor, and from the predicate: -1 from there on."""
        ours, theirs = self.bunsetsu.ancestors.take(self.candidate, 1), self.bunsetsu.ancestors.take(self.chunk, 1)
        # In a projective, head-final tree, the left one's first ancestor to reach the right one is the common one.
        lefts, right = np.where(self.np_pred, ours, theirs), np.maximum(self.candidate, self.chunk)
        common = np.where(lefts >= right, lefts, len(self.bunsetsu.head)).min(0) * self._same_tree
        return np.where(ours < common, ours, -1), np.where(theirs < common, theirs, -1)

    def _along(self, values: Array) -> Array:
        ours, theirs = self._paths
        return np.concatenate([pick(values, ours[:3]), pick(values, theirs[:3]) * np.uint32(3)])

    @attribute
    def path_func(self) -> Array:
        """A bag of the function words that end each bunsetsu on the path, told apart by their side."""
        return self._along(self.bunsetsu.ending)

    @attribute
    def path_pos(self) -> Array:
        return self._along(self.bunsetsu.last_pos)

    # Beyond the paper: syntax

    @attribute
    def relation(self) -> Array:
        inside = np.where(self._same_tree, self.pred_np + 2 * ~self.linked, ASIDE)
        return np.where(self.back > 0, ASIDE + bucket(self.back, 1, 2, 3, 6), inside)

    @attribute
    def side(self) -> Array:
        """`relation`, with all earlier sentences as one."""
        return np.minimum(self.relation, EARLIER)

    @attribute
    def path(self) -> Array:
        """The steps up from the candidate and from the predicate; or else the relation."""
        ours, theirs = self._paths
        steps = (ours[:3] >= 0).sum(0) * 5 + (theirs[:4] >= 0).sum(0)
        return np.where(self._same_tree, 16 + 2 * steps + self.pred_np, self.relation)

    @attribute
    def route(self) -> Array:
        """How the bunsetsu above the predicate end, on the way to the common ancestor."""
        return mix(pick(self.bunsetsu.ending, self._paths[1][1:4])).sum(0, dtype=np.uint32)

    @attribute
    def blocked(self) -> Array:
        """Whether a bunsetsu on that way has a が or a は of its own."""
        return np.bitwise_or.reduce(pick(self.bunsetsu.filled, self._paths[1][1:4])) & OWN_SUBJECT

    @attribute
    def arc(self) -> Array:
        """How sure the parser is of the link, or that it was the parser's second choice."""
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
        """A bag with a value for each case."""
        return self._pmi + np.array([[16], [48], [80]], np.int8)

    @attribute
    def fit(self) -> Array:
        """A bag with a value for each case."""
        return self._fit + np.array([[16], [48], [80]], np.int8)

    @attribute
    def agents(self) -> Array:
        """How many topics and subjects that can act stand in between, up to 2."""
        sums = self.bunsetsu.agents_before
        return np.minimum(np.maximum(sums[self.chunk] - sums[self.candidate + 1], 0), 2)

    @attribute
    def echo(self) -> Array:
        """Whether the candidate's own predicate has the same lemma, and whether it is itself that word."""
        lemma = self.pred.head_bf[self.predicate]
        same = (self.bunsetsu.head_lemma[self.candidate] == lemma) & ~self.linked
        return combine(same, self.bunsetsu.head_bf[self.candidate] == lemma)

    @attribute
    def overt(self) -> Array:
        """The markers with which the same entity is already a child of the predicate, as bits."""
        bunsetsu = self.bunsetsu
        key = self.predicate * len(bunsetsu.head) + bunsetsu.first_mention[self.candidate]
        group = np.unique(key, return_inverse=True)[1]
        bits = np.zeros(len(key), np.int64)
        np.bitwise_or.at(bits, group[self.linked], 1 << bunsetsu.marker[self.candidate[self.linked]])
        return bits[group] * ~self.linked
