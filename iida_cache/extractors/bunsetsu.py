"""Attributes of a bunsetsu as a candidate antecedent (the role `np`). None of them depends on a later sentence."""

from dataclasses import dataclass

import numpy as np

from iida_cache.arrays import Array, bucket, latest, padded, pick, prefix_sums
from iida_cache.document import Parse
from iida_cache.extractors.lexicon import Lexicon
from iida_cache.extractors.mention_counts import MentionCounter, MentionCounts
from iida_cache.extractors.preference import Preferences
from iida_cache.frontend import words as w
from iida_cache.frontend.shapes import ShapeAttributes, hash_runs
from iida_cache.scoring.features import attribute, combine, mix, stable_hash

MAX_CONNECTIVES = 3  # the CONN feature uses only the nearest connectives
# The particles that `marker` distinguishes. Their indices are also the bit positions in `filled`.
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
    """A model's lexical resources: word lists, and statistics from raw text."""

    lexicon: Lexicon
    preferences: Preferences


class BunsetsuAttributes(ShapeAttributes):
    """The attributes of every bunsetsu in a parse, as arrays of shape (bunsetsu,) unless noted.

    For 山田さんは, `marker` is the index of は, `is_topic` is true and `ne` is PERSON. Features from Tables 1 and 2 of
    Iida et al. 2009 keep their names in lower case, such as `head_bf` for the base form of the head noun.
    """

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
        """The feature BEGINNING of Table 1. The attribute `beginning` is the one of Table 2."""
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
        carried = (self.tokens.sentence_quotation[self.sentence] >= 0) & ~self.in_parentheses
        return depth[self.noun] + carried > depth[self.chunks.first[self.segment_start]]

    @attribute
    def quotation(self) -> Array:
        """The offset of the 「 of the speech that it is in, or -1. A name in brackets, as in 「桜」を, is no speech."""
        tokens, chunks = self.tokens, self.chunks
        opens = tokens.words.last_char == ord("「")
        bracket = latest(opens | (tokens.words.last_char == ord("」")))[self.noun]
        own = np.where(
            opens[bracket] & ~(self.is_noun & self.quoted & (bracket >= chunks.first)), tokens.start[bracket], -1
        )
        start = chunks.first[self.sentence_bounds[self.sentence]]
        return np.where(bracket >= start, own, tokens.sentence_quotation[self.sentence])

    @attribute
    def speaker(self) -> Array:
        return self.tokens.sentence_speaker[self.sentence]

    @attribute
    def dep_end(self) -> Array:
        return self.head == self.segment_last

    # Grammar

    @attribute
    def case_marker(self) -> Array:
        return self.particles

    @attribute
    def marker(self) -> Array:
        """The index of the case particle in MARKERS, where には counts as に.

        Any other particle gets len(MARKERS), and a bunsetsu without a particle gets len(MARKERS) + 1.
        """
        before = self.chunks.last - 1
        inner = self.words.lemma[before] * (self.tokens.has(w.PARTICLE)[before] & (before > self.chunks.content))
        particle = np.where((inner != 0) & (self.particle != 0), inner, self.particle)
        matches = particle == np.array([*map(stable_hash, MARKERS), 0], np.uint32)[:, None]
        index = np.where(matches.any(0), matches.argmax(0), len(MARKERS))
        return np.where(particle == 0, len(MARKERS) + 1, index)

    @attribute
    def mark(self) -> Array:
        """A hash of the bunsetsu's final particles, or of its `ending` if it has no particle."""
        return np.where(self.particle != 0, self.particles, combine(self.ending, self.verbal))

    @attribute
    def is_topic(self) -> Array:
        """Whether it is a noun phrase marked with は alone, as opposed to には or では."""
        return self.is_noun & (self.marker == MARKERS.index("は"))

    @attribute
    def is_subject(self) -> Array:
        return self.is_noun & (self.marker == MARKERS.index("が"))

    @attribute
    def grammatical_role(self) -> Array:
        """Its rank from 0 in centering theory's order: topic, subject, indirect object, object, other."""
        rank = {"は": 0, "が": 1, "に": 2, "を": 3}
        return np.array([rank.get(marker, 4) for marker in (*MARKERS, "", "")])[self.marker]

    @attribute
    def ancestors(self) -> Array:
        """Each bunsetsu and its six nearest ancestors: (7, bunsetsu). Past the root, the value is len(head)."""
        parent = padded(np.where(self.head < 0, len(self.head), self.head), len(self.head))
        levels = [self.rows]
        for _ in range(6):
            levels.append(parent[levels[-1]])
        return np.array(levels)

    def children(self, marked: Array) -> Array:
        """For each bunsetsu, its last dependent for which `marked` is true, or -1."""
        found = np.full(len(self.head) + 1, -1)
        found[self.head[marked]] = self.rows[marked]
        return found[:-1]

    @attribute
    def filled(self) -> Array:
        """A bit mask of the `marker` values of the noun phrases that depend on the bunsetsu."""
        bits = np.zeros(len(self.head) + 1, np.int64)
        np.bitwise_or.at(bits, self.head, self.is_noun << self.marker)
        return bits[:-1]

    @attribute
    def head_mark(self) -> Array:
        """The `mark` of its dependency head."""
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
        """The token of the head noun, or the token before it if it is a suffix: 山田 in 山田さん."""
        return self.noun - (self.tokens.has(w.SUFFIX)[self.noun] & (self.noun > self.chunks.first))

    @attribute
    def noun_class(self) -> Array:
        """The noun's class in the lexicon's `nouns` table. 私 with a suffix, as in 私たち, is `first_plural`."""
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
    def second_person(self) -> Array:
        kimi = self.lexicon.nouns.among(self.noun_class, "title") & self.tokens.has(w.PRONOUN)[self.noun]  # not 山田君
        return (self.lexicon.nouns.among(self.noun_class, "second") | kimi) & self.is_noun

    @attribute
    def ne(self) -> Array:
        """The named entity class from 0: none, PERSON, ORGANIZATION, LOCATION, ARTIFACT, DATE, TIME, MONEY, PERCENT.

        Classes 1 to 4 come from IPADIC's tags and the rest from counter words. A class found by CaboCha overrides both.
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
        """Whether the named entity class or the lexicon says that it is a person or an organisation."""
        agents = ("first", "first_plural", "self", "second", "third", "title", "person", "organization")
        listed = self.lexicon.nouns.among(self.noun_class, *agents)
        return self.is_noun & (listed | (self.ne == PERSON) | (self.ne == ORGANIZATION))

    @attribute
    def agency(self) -> Array:
        """0 for a thing, 1 when uncertain, 2 for a person or an organisation, and 3 for a first-person noun."""
        return np.where(self.person, 2 + self.first_person, bucket(self.animacy, 2, 4)) * self.is_noun

    @attribute
    def is_agent(self) -> Array:
        """Whether it is a topic or subject whose `agency` is at least that of a person."""
        return (self.is_topic | self.is_subject) & (self.agency >= 2)

    @attribute
    def is_protagonist(self) -> Array:
        """An agent outside quotations."""
        return self.is_agent & (self.quotation < 0)

    @attribute
    def agents_before(self) -> Array:
        return prefix_sums(self.is_agent)

    @attribute
    def noun_char(self) -> Array:
        """The last character of the head noun, which often shows its semantic class: 員, 機, 県."""
        return self.words.last_char[self.noun]

    @attribute
    def head_agency(self) -> Array:
        return pick(self.agency + self.is_noun, self.head)

    @attribute
    def sibling_topic(self) -> Array:
        """A bit mask of whether its dependency head has a dependent with は, and one with が."""
        return pick(self.filled & OWN_SUBJECT, self.head)

    @attribute
    def determiner(self) -> Array:
        """The lemma of an adnominal such as この or その in the preceding bunsetsu, or 0."""
        adnominal = self.pos2 == stable_hash("連体詞,*")
        return pick(self.lemma * adnominal, self.preceding)

    # Discourse

    @attribute
    def entity(self) -> Array:
        """A hash that approximates coreference: mentions that are spelled alike share it, as do 山田 and 山田さん."""
        titled = self.lexicon.nouns.among(self.noun_class, "title")
        suffix = self.head_bf * ((self.stem < self.noun) & ~titled)
        key = combine(self.words.lemma[self.stem], suffix, self.is_noun)
        if self.lexicon.whole_phrases:
            key += hash_runs(self.content_words, self.chunks.phrase, np.maximum(self.stem, self.chunks.phrase))
        # In a dialogue, each speaker has a 私 and an あなた of their own.
        return key + self.speaker * (self.first_person | self.second_person)

    @attribute
    def content_words(self) -> Array:
        """For each token, a hash if it is a content word, else 0."""
        return mix(self.words.lemma.copy()) * self.tokens.has(w.CONTENT)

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
        """The character offset of the bunsetsu. Unlike its row, this is the same in every block that contains it."""
        return self.tokens.start[self.chunks.first]

    @attribute
    def coreferent(self) -> Array:
        """Like `entity`, but each repeated こと or もの gets its own value, because these rarely corefer."""
        repeated = self.tokens.has(w.DEPENDENT)[self.noun] & (self.counter.so_far[0] > 1)
        return np.where(repeated, self.offset + (1 << 32), self.entity)

    @attribute
    def mentions(self) -> Array:
        """The number of mentions of the entity so far, bucketed."""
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
        """The CONN feature: a bag of connective lemmas, (MAX_CONNECTIVES, instances).

        It holds the last `count` of the batch's first `upto` connectives. Duplicates and unused positions are 0.
        """
        back = np.arange(1, MAX_CONNECTIVES + 1)[:, None]
        bag = pick(self._connectives, np.where(back <= count, upto - back, -1))
        for later in range(1, MAX_CONNECTIVES):
            bag[later] *= (bag[later] != bag[:later]).all(0)
        return bag
