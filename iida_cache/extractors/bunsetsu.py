"""Attributes of a bunsetsu as a candidate antecedent: the role `np`. None of them looks at a later sentence."""

from dataclasses import dataclass

import numpy as np

from iida_cache.arrays import Array, bucket, padded, pick, prefix_sums
from iida_cache.document import Parse
from iida_cache.extractors.lexicon import Lexicon
from iida_cache.extractors.mention_counts import MentionCounter, MentionCounts
from iida_cache.extractors.preference import Preferences
from iida_cache.frontend import words as w
from iida_cache.frontend.shapes import ShapeAttributes
from iida_cache.scoring.features import attribute, combine, stable_hash

MAX_CONNECTIVES = 3  # CONN holds the nearest ones
# The particles that a predicate's children can fill, as bits. Any other particle is the next bit.
MARKERS = ("が", "を", "に", "は", "も", "と", "の", "で")
OWN_SUBJECT = 1 << MARKERS.index("が") | 1 << MARKERS.index("は")
_ENTITY_TAGS = ("名詞,固有名詞,人名", "名詞,固有名詞,組織", "名詞,固有名詞,地域", "名詞,固有名詞,一般")
_ENTITY_POS = {
    stable_hash(f"{prefix},{detail}"): number
    for number, prefix in enumerate(_ENTITY_TAGS, 1)
    for detail in ("*", "一般", "姓", "名", "国")
}
PERSON, ORGANIZATION = 1, 2


@dataclass
class Knowledge:
    """What a model knows about words."""

    lexicon: Lexicon
    preferences: Preferences


class BunsetsuAttributes(ShapeAttributes):
    """A value for each bunsetsu. The names of Tables 1 and 2 are in lower case."""

    def __init__(self, parse: Parse, knowledge: Knowledge, earlier: MentionCounts | None = None) -> None:
        """If the parse is a later block of a document, `earlier` counts the mentions in the blocks before it."""
        super().__init__(parse)
        self._earlier = earlier
        self.parse, self.lexicon, self.preferences = parse, knowledge.lexicon, knowledge.preferences
        self.head, self.sentence = parse.head, parse.chunks.sentence
        self.is_noun = parse.chunks.noun >= 0
        self.noun = np.where(self.is_noun, self.chunks.noun, self.chunks.content)
        self.head_bf, self.noun_pos = self.words.lemma[self.noun], self.words.pos[self.noun]
        self.noun_row = self.preferences.noun_rows(self.head_bf, self.noun_pos)
        statistics = self.preferences.nouns.take(self.noun_row, 0).T  # in the order of NOUN_COLUMNS
        self.frequency, self.class32, self.class256, self.animacy = statistics[:4]
        self.ga_share, self.wo_share, self.ni_share, self.wa_share = statistics[4:]

    # Position

    @attribute
    def sentence_index(self) -> Array:
        return self.tokens.sentence_index[self.sentence]

    @attribute
    def sentence_bounds(self) -> Array:
        return np.array(self.parse.sentence_chunks)

    @attribute
    def document_start(self) -> Array:
        return self.sentence_bounds[self.tokens.document_sentences[self.tokens.sentence_document[self.sentence]]]

    @attribute
    def in_first_sentence(self) -> Array:
        """Table 1's BEGINNING."""
        return self.sentence_index == 0

    @attribute
    def beginning(self) -> Array:
        return self.rows == self.sentence_bounds[self.sentence]

    @attribute
    def end(self) -> Array:
        return self.is_last

    @attribute
    def in_parentheses(self) -> Array:
        return self.segment_start > self.sentence_bounds[self.sentence]

    @attribute
    def in_quote(self) -> Array:
        depth = prefix_sums(self.tokens.has(w.OPENER)) - prefix_sums(self.tokens.has(w.CLOSER))
        return depth[self.noun] > depth[self.chunks.first[self.segment_start]]

    @attribute
    def dep_end(self) -> Array:
        return self.head == self.segment_last

    # Grammar

    @attribute
    def case_marker(self) -> Array:
        return self.particles

    @attribute
    def marker(self) -> Array:
        """The index of the case particle in MARKERS: には counts as に. Then any other particle, and then none."""
        before = self.chunks.last - 1
        inner = self.words.lemma[before] * (self.tokens.has(w.PARTICLE)[before] & (before > self.chunks.content))
        particle = np.where((inner != 0) & (self.particle != 0), inner, self.particle)
        matches = particle == np.array([*map(stable_hash, MARKERS), 0], np.uint32)[:, None]
        index = np.where(matches.any(0), matches.argmax(0), len(MARKERS))
        return np.where(particle == 0, len(MARKERS) + 1, index)

    @attribute
    def mark(self) -> Array:
        """All that follows the noun: its particles, or else how the bunsetsu ends."""
        return np.where(self.particle != 0, self.particles, combine(self.ending, self.verbal))

    @attribute
    def is_topic(self) -> Array:
        """A noun phrase with a bare は."""
        return self.is_noun & (self.marker == MARKERS.index("は"))

    @attribute
    def is_subject(self) -> Array:
        return self.is_noun & (self.marker == MARKERS.index("が"))

    @attribute
    def grammatical_role(self) -> Array:
        """The rank in the forward-looking centre list: topic, subject, indirect object, object, others."""
        rank = {"は": 0, "が": 1, "に": 2, "を": 3}
        return np.array([rank.get(marker, 4) for marker in (*MARKERS, "", "")])[self.marker]

    @attribute
    def ancestors(self) -> Array:
        """The bunsetsu itself, its head, and so on: (7, bunsetsu). Above the root stands the number of bunsetsu."""
        parent = padded(np.where(self.head < 0, len(self.head), self.head), len(self.head))
        levels = [self.rows]
        for _ in range(6):
            levels.append(parent[levels[-1]])
        return np.array(levels)

    def children(self, marked: Array) -> Array:
        """The last marked child of each bunsetsu, or -1."""
        found = np.full(len(self.head) + 1, -1)
        found[self.head[marked]] = self.rows[marked]
        return found[:-1]

    @attribute
    def filled(self) -> Array:
        """The markers of the bunsetsu's noun children, as bits."""
        bits = np.zeros(len(self.head) + 1, np.int64)
        np.bitwise_or.at(bits, self.head, self.is_noun << self.marker)
        return bits[:-1]

    @attribute
    def head_mark(self) -> Array:
        """How the bunsetsu that it depends on ends."""
        return pick(self.mark, self.head)

    @attribute
    def head_lemma(self) -> Array:
        return pick(self.main_lemma, self.head)

    @attribute
    def head_category(self) -> Array:
        return pick(self.category, self.head)

    @attribute
    def confidence(self) -> Array:
        return bucket(self.parse.confidence, 0.6, 0.9)

    # Meaning

    @attribute
    def stem(self) -> Array:
        """The noun before a suffix: the 山田 of 山田さん. Else the head noun itself."""
        return self.noun - (self.tokens.has(w.SUFFIX)[self.noun] & (self.noun > self.chunks.first))

    @attribute
    def noun_class(self) -> Array:
        """The class in the lexicon's `nouns`. 私たち is a first person plural."""
        nouns = self.lexicon.nouns
        own, stem = nouns(self.head_bf), nouns(self.words.lemma[self.stem])
        plural = (self.stem < self.noun) & nouns.among(stem, "first")
        own = np.where(plural, nouns.number("first_plural"), own)
        # うち is "I" or "we" when nothing modifies it, but "among" or "while" when something does.
        alone = nouns.among(own, "home") & (self.children(self.head >= 0) < 0) & (self.noun == self.chunks.first)
        own = np.where(alone, nouns.number("first"), own)
        return np.where(nouns.among(stem, "second", "third", "self"), stem, own)

    @attribute
    def first_person(self) -> Array:
        return self.lexicon.nouns.among(self.noun_class, "first", "first_plural") & self.is_noun

    @attribute
    def ne(self) -> Array:
        """None, PERSON, ORGANIZATION, LOCATION or ARTIFACT by IPADIC's tags; then DATE, TIME, MONEY or PERCENT.

        CaboCha's class comes first, where it finds one.
        """
        tags = self.words.pos[self.stem]
        named = np.array(list(_ENTITY_POS.values())) @ (tags == np.array(list(_ENTITY_POS), np.uint32)[:, None])
        unit = self.lexicon.counters(self.head_bf)
        counted = (unit > 0) & (self.tokens.has(w.NUMBER)[self.stem] | (self.script >= 4 * 8))
        guessed = np.where(counted, len(_ENTITY_TAGS) + unit, named)
        if self.tokens.entity is None:
            return guessed
        found = self.tokens.entity[self.stem]
        return np.where(found > 0, found, guessed)

    @attribute
    def person(self) -> Array:
        """Whether a tag or the lexicon says that it is a person or an organisation."""
        agents = ("first", "first_plural", "self", "second", "third", "title", "person", "organization")
        listed = self.lexicon.nouns.among(self.noun_class, *agents)
        return self.is_noun & (listed | (self.ne == PERSON) | (self.ne == ORGANIZATION))

    @attribute
    def agency(self) -> Array:
        """0 for a thing, 1 when in doubt, 2 for a person or an organisation, 3 for the author."""
        return np.where(self.person, 2 + self.first_person, bucket(self.animacy, 2, 4)) * self.is_noun

    @attribute
    def is_agent(self) -> Array:
        """A topic or subject that can act."""
        return (self.is_topic | self.is_subject) & (self.agency >= 2)

    @attribute
    def agents_before(self) -> Array:
        return prefix_sums(self.is_agent)

    @attribute
    def noun_char(self) -> Array:
        """The head noun's last character often names its class: 員, 機, 県."""
        return self.words.last_char[self.noun]

    @attribute
    def head_agency(self) -> Array:
        return pick(self.agency + self.is_noun, self.head)

    @attribute
    def sibling_topic(self) -> Array:
        """Whether the bunsetsu that it depends on has a は and a が."""
        return pick(self.filled & OWN_SUBJECT, self.head)

    @attribute
    def determiner(self) -> Array:
        """この, その and the like, before the noun."""
        adnominal = self.pos2 == stable_hash("連体詞,*")
        return pick(self.lemma * adnominal, self.preceding)

    # Discourse

    @attribute
    def entity(self) -> Array:
        """Mentions with the same last nouns are one entity, and so are 山田 and 山田さん."""
        titled = self.lexicon.nouns.among(self.noun_class, "title")
        suffix = self.head_bf * ((self.stem < self.noun) & ~titled)
        return combine(self.words.lemma[self.stem], suffix, self.is_noun)

    @attribute
    def counter(self) -> MentionCounter:
        topics = prefix_sums(self.is_topic)
        first_topic = self.is_topic & (topics[:-1] == topics[self.document_start])
        marks = np.array([self.is_noun, self.is_topic, self.is_subject, self.in_first_sentence, first_topic])
        return MentionCounter(self.document_start, self.entity, marks, self._earlier)

    @attribute
    def first_mention(self) -> Array:
        """The first bunsetsu of this parse that mentions the same entity."""
        return self.counter.first

    @attribute
    def offset(self) -> Array:
        """Where the bunsetsu starts. Unlike its row, this is the same in every block that holds it."""
        return self.tokens.start[self.chunks.first]

    @attribute
    def coreferent(self) -> Array:
        """`entity`, but a repeated こと or もの gets a value of its own, since two are seldom the same thing."""
        repeated = self.tokens.has(w.DEPENDENT)[self.noun] & (self.counter.so_far[0] > 1)
        return np.where(repeated, self.offset + (1 << 32), self.entity)

    @attribute
    def mentions(self) -> Array:
        """How often the entity has been mentioned so far, in steps."""
        return bucket(self.counter.so_far[0], 2, 3, 5, 9)

    @attribute
    def topic_mentions(self) -> Array:
        return bucket(self.counter.so_far[1], 1, 2, 4)

    @attribute
    def subject_mentions(self) -> Array:
        return bucket(self.counter.so_far[2], 1, 2, 4)

    @attribute
    def seen_first(self) -> Array:
        """Whether the entity was in the first sentence."""
        return self.counter.so_far[3] > 0

    @attribute
    def opens_text(self) -> Array:
        """Whether the entity is the text's first topic."""
        return self.counter.so_far[4] > 0

    @attribute
    def connectives_before(self) -> Array:
        """Running count of the bunsetsu that start with a connective."""
        return prefix_sums(self.tokens.has(w.CONNECTIVE)[self.chunks.first])

    @attribute
    def _connectives(self) -> Array:
        return self.first_lemma[np.diff(self.connectives_before) > 0]

    def connectives(self, upto: Array, count: Array) -> Array:
        """CONN: the last `count` of the batch's first `upto` connectives, as a bag without repeats."""
        back = np.arange(1, MAX_CONNECTIVES + 1)[:, None]
        bag = pick(self._connectives, np.where(back <= count, upto - back, -1))
        for later in range(1, MAX_CONNECTIVES):
            bag[later] *= (bag[later] != bag[:later]).all(0)
        return bag
