"""The bunsetsu dependency parser.

Japanese is head-final, so each bunsetsu chooses its head by a softmax over the later bunsetsu of its segment. In
赤い|傘を|買った, 赤い chooses between 傘を and 買った. Crossing arcs are then repaired, to make the tree projective.
"""

from collections.abc import Iterator

import numpy as np

from iida_cache.arrays import Array, argmax, prefix_sums, ranges, slices_by_size, softmax
from iida_cache.frontend.shapes import Between, ShapeAttributes
from iida_cache.scoring.features import Roles, attribute, combine
from iida_cache.scoring.scorer import ROWS_AT_ONCE, Scorer

_NEVER = np.float32(30)  # log odds


class Arcs(Between):
    """All candidate arcs from the given `dependents`. Each attribute has shape (arcs,), grouped by dependent."""

    def __init__(self, shapes: ShapeAttributes, dependents: Array) -> None:
        self.shapes, self.dependents = shapes, dependents
        self.sizes = shapes.segment_last[dependents] - dependents
        self.dependent, self.head = dependents.repeat(self.sizes), ranges(dependents + 1, self.sizes)
        super().__init__(shapes, self.dependent, self.head)

    def roles(self) -> Roles:
        return {"dep": (self.shapes, self.dependent), "head": (self.shapes, self.head), "arc": (self, None)}

    def leave_sentence(self) -> Array | bool:
        """Mark the arcs that leave a quoted sentence, as from 雨が in 彼は「雨が降る。傘が要る」と."""
        if (ends := self.shapes.quoted_sentence_ends) is None:
            return False
        return self.head > ends[self.dependent]

    def _same(self, values: Array) -> Array:
        return values[self.dependent] == values[self.head]

    def _earlier(self, marked: Array) -> Array:
        """For each arc, count the marked arcs from the same dependent to nearer heads."""
        sums = prefix_sums(marked)
        return sums[:-1] - sums[prefix_sums(self.sizes)[:-1]].repeat(self.sizes)

    @attribute
    def same_ending(self) -> Array:
        return self._same(self.shapes.ending)

    @attribute
    def likeness(self) -> Array:
        """Which of lemma, last character and part of speech the two share. Conjuncts tend to look alike."""
        shapes = self.shapes
        return combine(self._same(shapes.lemma), self._same(shapes.last_char), self._same(shapes.pos))

    @attribute
    def parallel(self) -> Array:
        """Which of first lemma, preceding bunsetsu's ending and script the two share: more cues for coordination."""
        shapes = self.shapes
        return combine(self._same(shapes.first_lemma), self._same(shapes.previous_ending), self._same(shapes.script))

    @attribute
    def rivals(self) -> Array:
        """Whether a bunsetsu in between ends like the dependent: a predicate seldom takes one case twice."""
        return self._earlier(self.same_ending) > 0

    @attribute
    def nearer_alike(self) -> Array:
        """How many nearer heads have the dependent's part of speech."""
        return np.minimum(self._earlier(self._same(self.shapes.pos)), 2)

    @attribute
    def nouns(self) -> Array:
        return np.minimum(self._earlier(self.shapes.chunks.noun[self.head] >= 0), 3)

    @attribute
    def clauses(self) -> Array:
        """How many bunsetsu in between are predicates that end in a comma, up to 2."""
        return np.minimum(self._earlier((self.shapes.verbal & self.shapes.comma)[self.head]), 2)


def all_arcs(shapes: ShapeAttributes) -> Iterator[Arcs]:
    """Yield the candidate arcs of a batch, about ROWS_AT_ONCE at a time, without splitting a segment."""
    firsts = np.flatnonzero(shapes.is_first & ~shapes.is_last)
    counts = shapes.segment_last[firsts] - firsts
    for some in slices_by_size(counts * (counts + 1) // 2, ROWS_AT_ONCE):
        yield Arcs(shapes, ranges(firsts[some], counts[some]))


def find_heads(scorer: Scorer, shapes: ShapeAttributes) -> tuple[Array, Array, Array]:
    """Return each bunsetsu's head (-1 for a root), that arc's probability, and the second-best head (or -1)."""
    count = len(shapes.chunks)
    head, confidence, runner_up = np.full(count, -1), np.ones(count, np.float32), np.full(count, -1)
    for arcs in all_arcs(shapes):
        probability = softmax(scorer(arcs.roles())[:, 0] - _NEVER * arcs.leave_sentence(), arcs.sizes)
        head[arcs.dependents] = arcs.head[argmax(probability, arcs.sizes)]
        _uncross(head, arcs, probability)
        chosen = arcs.head == head[arcs.dependent]
        confidence[arcs.dependents] = probability[chosen]
        second = argmax(np.where(chosen, 0, probability), arcs.sizes)
        runner_up[arcs.dependents] = np.where(~chosen[second] & (probability[second] > 0.05), arcs.head[second], -1)
    return head, confidence, runner_up


def _uncross(head: Array, arcs: Arcs, probability: Array) -> None:
    """Repair crossing arcs in place: from right to left, choose the best head that keeps the tree projective."""
    crossing = (arcs.head < head[arcs.dependent]) & (head[arcs.head] > head[arcs.dependent])
    if not crossing.any():
        return
    starts = prefix_sums(arcs.sizes)
    first_arc = dict(zip(arcs.dependents.tolist(), starts.tolist(), strict=False))
    culprits = arcs.dependent[crossing]
    for first, rightmost in dict(
        zip(arcs.shapes.segment_start[culprits].tolist(), culprits.tolist(), strict=True)
    ).items():
        for dependent in range(rightmost, first - 1, -1):
            offset = first_arc[dependent] - dependent - 1
            best = option = dependent + 1
            while (option := head[option]) >= 0:
                if probability[offset + option] > probability[offset + best]:
                    best = option
            head[dependent] = best
