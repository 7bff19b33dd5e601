"""Bunsetsu attributes that need no dependency tree. The parser and the resolvers both use them."""

import numpy as np

from iida_cache.arrays import Array, changes, latest, pick, prefix_sums, previous, upcoming
from iida_cache.document import Parse
from iida_cache.frontend import words as w
from iida_cache.scoring.features import Attributes, attribute, combine, mix, stable_hash


def hash_runs(values: Array, start: Array, stop: Array) -> Array:
    """Hash each `values[start:stop]`, regardless of order. An empty range gives 0."""
    sums = prefix_sums(values)
    return (sums[stop] - sums[start]).astype(np.uint32)


class ShapeAttributes(Attributes):
    """The lexical and positional attributes of each bunsetsu. Most are arrays of shape (bunsetsu,).

    For 花子は, `lemma` is the hash of 花子, `particle` is the hash of は, and `topic` is true.
    """

    def __init__(self, parse: Parse) -> None:
        tokens, chunks = parse.tokens, parse.chunks
        self.tokens, self.chunks, self.predicates, self.words = tokens, chunks, parse.predicates, tokens.words
        self.rows = np.arange(len(chunks))
        content, last, words = chunks.content, chunks.last, tokens.words
        self.lemma, self.pos, self.pos2 = words.lemma[content], words.pos[content], words.pos2[content]
        self.script, self.last_char = words.script[content], words.last_char[content]
        self.first_lemma, self.first_pos = words.lemma[chunks.first], words.pos[chunks.first]
        self.last_pos, self.last_form = words.pos[last], words.form[last]

    def count(self, marked: Array) -> Array:
        """How many marked tokens each bunsetsu holds."""
        sums = prefix_sums(marked)
        return sums[self.chunks.stop] - sums[self.chunks.first]

    @attribute
    def segment_start(self) -> Array:
        return latest(changes(self.chunks.segment))

    @attribute
    def segment_last(self) -> Array:
        return upcoming(changes(self.chunks.segment[::-1])[::-1])

    @attribute
    def following(self) -> Array:
        """The next bunsetsu of the segment, or -1."""
        return np.where(self.is_last, -1, self.rows + 1)

    @attribute
    def preceding(self) -> Array:
        return np.where(self.is_first, -1, self.rows - 1)

    @attribute
    def is_first(self) -> Array:
        return self.rows == self.segment_start

    @attribute
    def is_last(self) -> Array:
        return self.rows == self.segment_last

    @attribute
    def function_words(self) -> Array:
        """For each token, a hash if it is a function word, else 0."""
        return mix(self.words.surface.copy()) * ~self.tokens.has(w.CONTENT | w.SYMBOL)

    @attribute
    def functions(self) -> Array:
        """One hash of all the function words after the last content word."""
        return hash_runs(self.function_words, self.chunks.content + 1, self.chunks.stop)

    @attribute
    def particle(self) -> Array:
        """The last word if it is a particle, else 0."""
        last = self.chunks.last
        return self.words.lemma[last] * self.tokens.has(w.PARTICLE)[last]

    @attribute
    def particles(self) -> Array:
        """The last two particles: には differs from は."""
        before = np.maximum(self.chunks.last - 1, self.chunks.content)
        paired = self.tokens.has(w.PARTICLE)[before] & (self.particle != 0)
        return combine(self.words.lemma[before] * paired, self.particle)

    @attribute
    def ending(self) -> Array:
        """A hash of the last word's part of speech and inflection, and of its surface if it is a function word."""
        last = self.chunks.last
        bare = self.tokens.has(w.CONTENT | w.VERB | w.ADJECTIVE)[last]
        return combine(self.words.surface[last] * ~bare, self.words.pos2[last], self.last_form)

    @attribute
    def punctuation(self) -> Array:
        """The symbol that ends the bunsetsu, or 0."""
        end = self.chunks.stop - 1
        return self.words.surface[end] * (end > self.chunks.last)

    @attribute
    def comma(self) -> Array:
        return self.tokens.has(w.COMMA)[self.chunks.stop - 1]

    @attribute
    def brackets(self) -> Array:
        """The number of opening brackets minus the number of closing ones."""
        return self.count(self.tokens.has(w.OPENER)) - self.count(self.tokens.has(w.CLOSER))

    @attribute
    def quoted_sentence_ends(self) -> Array | None:
        """For each bunsetsu, the last one that it may depend on. None if no quotation holds several sentences."""
        stops = (self.punctuation == stable_hash("。")) & ~self.is_last
        if not stops.any():
            return None
        depth, stop = prefix_sums(self.brackets), np.minimum(upcoming(stops), len(stops) - 1)
        inside = (
            stops[stop] & (stop > self.rows) & (depth[1:] > depth[self.segment_start]) & (depth[1:] >= depth[stop + 1])
        )
        return np.where(inside, stop, len(stops))

    @attribute
    def quoted(self) -> Array:
        return self.count(self.tokens.has(w.CLOSER)) > 0

    @attribute
    def topic(self) -> Array:
        return self.particle == stable_hash("は")

    @attribute
    def predicate(self) -> Array:
        """The last predicate in the bunsetsu, or -1."""
        found = np.full(len(self.chunks), -1)
        found[self.predicates.chunk] = np.arange(len(self.predicates))
        return found

    @attribute
    def verbal(self) -> Array:
        return self.predicate >= 0

    @attribute
    def main(self) -> Array:
        """The main word of the bunsetsu's predicate, or else its last content word."""
        return np.where(self.verbal, pick(self.predicates.token, self.predicate), self.chunks.content)

    @attribute
    def main_lemma(self) -> Array:
        return self.words.lemma[self.main]

    @attribute
    def category(self) -> Array:
        """A hash of the main word's part of speech, the voice (if a predicate), and whether it has a noun phrase."""
        voice = pick(self.predicates.voice + 1, self.predicate)
        return combine(self.words.pos1[self.main], voice, self.chunks.noun >= 0)

    @attribute
    def size(self) -> Array:
        return np.minimum(self.chunks.content - self.chunks.first, 3)

    @attribute
    def next_lemma(self) -> Array:
        return pick(self.lemma, self.following)

    @attribute
    def next_pos(self) -> Array:
        return pick(self.pos, self.following)

    @attribute
    def next_ending(self) -> Array:
        return pick(combine(self.ending, self.comma), self.following)

    @attribute
    def previous_ending(self) -> Array:
        return pick(combine(self.ending, self.comma), self.preceding)

    @attribute
    def previous_lemma(self) -> Array:
        return pick(self.lemma, self.preceding)

    @attribute
    def last_topic(self) -> Array:
        """The nearest earlier は-phrase of the segment, or -1."""
        found = previous(self.topic)
        return np.where(found >= self.segment_start, found, -1)

    @attribute
    def after_topic(self) -> Array:
        return self.last_topic >= 0

    @attribute
    def predicates_left(self) -> Array:
        """How many predicates follow in the segment, up to 3."""
        sums = prefix_sums(self.verbal)
        return np.minimum(sums[self.segment_last + 1] - sums[self.rows + 1], 3)

    @attribute
    def commas_left(self) -> Array:
        sums = prefix_sums(self.comma)
        return np.minimum(sums[self.segment_last + 1] - sums[self.rows + 1], 2)

    @attribute
    def tallies(self) -> Array:
        """Prefix sums of commas, は, predicates, が, を and bracket depth, in shape (6, bunsetsu + 1)."""
        ga, wo = self.particle == stable_hash("が"), self.particle == stable_hash("を")
        sums = np.zeros((6, len(self.chunks) + 1), np.int32)
        np.array([self.comma, self.topic, self.verbal, ga, wo, self.brackets]).cumsum(1, out=sums[:, 1:])
        return sums


class Between(Attributes):
    """The distance between two bunsetsu, and capped counts of what lies between them, each of shape (pairs,)."""

    def __init__(self, shapes: ShapeAttributes, one: Array, other: Array) -> None:
        left, right = np.minimum(one, other), np.maximum(one, other)
        counts = shapes.tallies.take(right, 1) - shapes.tallies.take(np.minimum(left + 1, right), 1)
        self.depth = np.sign(counts[5] + shapes.brackets[left])  # how much deeper in brackets the right one starts
        self.commas, self.topics, self.verbs, self.gas, self.wos = np.minimum(counts[:5], _CAPS)
        self.distance = _DISTANCE.take(right - left, mode="clip")


MAX_BETWEEN = (2, 2, 3, 1, 1)  # caps on the counts of commas, は, predicates, が and を
_CAPS = np.array(MAX_BETWEEN, np.int32)[:, None]
_DISTANCE = np.array([0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 7, 8])
MAX_DISTANCE = len(_DISTANCE)
