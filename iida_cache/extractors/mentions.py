"""Attributes for coreference: of a noun phrase (the roles `mention` and `antecedent`), and of the two (`link`).

An antecedent may lie far back, in a sentence that is no longer in memory. So a mention is reduced to one column of a
small table, and the latest columns are carried from one block of a document to the next.
"""

import numpy as np

from iida_cache.arrays import Array, bucket, changes, latest, pick, prefix_sums, ranges
from iida_cache.extractors.bunsetsu import BunsetsuAttributes
from iida_cache.extractors.gender import FEMALE, MALE, genders
from iida_cache.extractors.lexicon import WordClasses
from iida_cache.extractors.pairs import sentence_distance
from iida_cache.frontend import words as w
from iida_cache.frontend.shapes import hash_runs
from iida_cache.scoring.features import Attributes, Roles, attribute, combine, stable_hash

REMEMBERED = 1000  # mentions; a name that has not come up for longer starts a new entity
NOUN, NAME, PRONOUN, POINTING, FORMAL, SAME = range(6)  # the values of `kind`: 傘, 花子, 彼, その傘, こと and 同社
DOCUMENT_ROW = 0  # of a mention table

_NEARBY = 6  # the mentions just before a pronoun that are tried besides the cache's
_COPIED = (
    *("sentence_index", "speaker", "quotation", "head_bf", "noun_pos", "noun_class", "noun_char", "ne", "agency"),
    *("marker", "mark", "determiner", "in_parentheses", "dep_end", "is_last", "beginning", "script", "size"),
    *("punctuation", "mentions", "topic_mentions", "head_lemma", "opens_text", "class32", "animacy"),
)
_OWN = (
    "document",
    "offset",
    "governor",
    "spelling",
    "stem",
    "opening",
    "kind",
    "modifier",
    "anaphor",
    "gender",
    "owner",
)
_OF = stable_hash("の")
_POINTERS = np.array([[stable_hash(word)] for word in ("この", "その", "あの", "同")], np.uint32)
# The words in which 同 means "the aforesaid". In others, such as 同僚 and 同意, it does not point back.
_SAME = WordClasses(
    {
        "same": " ".join(
            ["同", *(f"同{noun}" for noun in "社氏市県町村区郡国校大店行省庁局署会党誌紙書作寺院法所地年月日")]
        )
    }
)


def mention_kinds(bunsetsu: BunsetsuAttributes) -> Array:
    tokens, first = bunsetsu.tokens, bunsetsu.chunks.phrase
    pronoun = tokens.has(w.PRONOUN)[bunsetsu.stem] | bunsetsu.first_person | bunsetsu.second_person
    opens_same = _SAME(bunsetsu.words.lemma[first]) > 0
    same = opens_same & ((first == bunsetsu.noun) | (bunsetsu.words.length[first] == 1))  # but 同社製品 is no firm
    pointing = opens_same | (bunsetsu.determiner == _POINTERS).any(0)
    proper = bunsetsu.count(tokens.has(w.PROPER)) > 0
    tests = {NAME: proper & ~pronoun & ~same, PRONOUN: pronoun, SAME: same, POINTING: pointing}
    return np.select([*tests.values(), tokens.has(w.DEPENDENT)[bunsetsu.noun]], [*tests, FORMAL], NOUN)


def _anaphors(bunsetsu: BunsetsuAttributes) -> Array:
    """Group the words that look for the same sort of antecedent: 彼 with 彼女, これ with それ, and 同社 with 同市."""
    kind = bunsetsu.once(mention_kinds)
    return np.where(kind == PRONOUN, SAME + 1 + bunsetsu.noun_class, kind * is_anaphoric(kind))


def mention_table(bunsetsu: BunsetsuAttributes, rows: Array) -> Array:
    """Return the attributes of these bunsetsu in shape (attributes, mentions), in the order that `Mentions` reads."""
    tokens, chunks, words = bunsetsu.tokens, bunsetsu.chunks, bunsetsu.words
    offset = tokens.start[bunsetsu.noun]
    # All the words for "I" of one speaker or quotation are found under one key, and so are those for "you".
    person = bunsetsu.first_person + 2 * bunsetsu.second_person
    key = combine(person, bunsetsu.speaker, bunsetsu.quotation)
    child = bunsetsu.children(bunsetsu.head >= 0)
    spelling, kind = hash_runs(bunsetsu.content_words, chunks.phrase, bunsetsu.noun + 1), bunsetsu.once(mention_kinds)
    owns = (bunsetsu.particle == _OF) & ((kind == NAME) | (bunsetsu.person & (kind == NOUN)))
    own = [
        tokens.document[bunsetsu.noun],
        offset,
        pick(offset + 1, bunsetsu.head),
        np.where(person, key, spelling),
        words.lemma[bunsetsu.stem],
        words.lemma[chunks.phrase],
        kind,
        pick(combine(bunsetsu.main_lemma, bunsetsu.ending), child),
        _anaphors(bunsetsu),
        genders(bunsetsu),
        pick(spelling * owns, child),
    ]
    return np.array([*own, *(getattr(bunsetsu, name) for name in _COPIED)]).astype(np.uint32).take(rows, 1)


class Mentions(Attributes):
    """Noun phrases in the order of the text. Each attribute in _OWN and _COPIED has a value for each.

    `spelling`, `stem` and `opening` are hashes of the whole phrase, of its head without さん, and of its first word.
    `governor` is one more than the offset of the word that it depends on, and `modifier` describes its last child.
    `owner` is the spelling of the name or person that it belongs to, as in 太郎の母, or 0.
    """

    document: Array
    offset: Array
    governor: Array
    spelling: Array
    stem: Array
    opening: Array
    kind: Array
    modifier: Array
    gender: Array
    owner: Array
    sentence_index: Array
    speaker: Array
    quotation: Array
    in_parentheses: Array
    is_last: Array
    noun_char: Array
    noun_class: Array
    agency: Array
    marker: Array
    mark: Array

    def __init__(self, table: Array) -> None:
        vars(self).update(zip(_OWN + _COPIED, table, strict=True))

    def __len__(self) -> int:
        return len(self.offset)

    def clash(self, mention: Array, antecedent: Array) -> Array:
        """Mark the pairs that cannot corefer: 彼女 and 太郎, or 花子の母 and 太郎の母."""
        gender = self.gender[mention] ^ self.gender[antecedent] == MALE ^ FEMALE
        ours, theirs, kind = self.owner[mention], self.owner[antecedent], self.kind[mention]
        return (gender & (kind == PRONOUN)) | ((ours != theirs) & (ours != 0) & (theirs != 0) & (kind == NOUN))

    def namesakes(self, first: int) -> Array:
        """For each mention, the latest earlier one with the same spelling, stem or first word, or -1: (3, mentions).

        A stem also matches a first word, as 携帯 does 携帯電話. Mentions before `first` are never given.
        """
        count, found = len(self), []
        rows = np.arange(first, count)
        for keys in (self.spelling[None, first:], np.array([self.stem[first:], self.opening[first:]])):
            key = (np.tile(self.document[first:], len(keys)).astype(np.int64) << 32) | keys.ravel()
            owner = np.tile(rows, len(keys))
            order = np.lexsort((owner, key))
            key, owner = key[order], owner[order]
            opens = changes(key)
            before = latest(opens | changes(owner)) - 1  # a mention whose stem is its first word is listed twice
            earlier = np.where((before >= latest(opens)) & (owner - owner[before] <= REMEMBERED), owner[before], -1)
            table = np.empty(len(order), np.int64)
            table[order] = earlier
            found.append(table.reshape(len(keys), -1))
        return np.hstack([np.full((3, first), -1), np.vstack(found)])


class Links(Attributes):
    """A value for each pair of a mention and an earlier one. The pairs of one mention lie together."""

    def __init__(self, mentions: Mentions, mention: Array, antecedent: Array) -> None:
        self.mentions, self.mention, self.antecedent = mentions, mention, antecedent
        self._back = mentions.sentence_index[mention].astype(int) - mentions.sentence_index[antecedent]
        self.sentences = sentence_distance(self._back)
        self.distance = np.minimum(mention - antecedent, _NEARBY + 1) * (self._back == 0)

    @classmethod
    def of(cls, mentions: Mentions, start: int, indexed: int, cached: Array, cached_counts: Array) -> "Links":
        """Pair each mention from `start` on with its possible antecedents.

        Those are its namesakes from `indexed` on, and the mention just before it if that depends on it. A pronoun or
        the like also gets the nearby mentions and the cache's. `cached` has those for each pronoun in turn.
        """
        rows = np.arange(start, len(mentions))
        opens = changes(mentions.sentence_index[indexed:]) | changes(mentions.document[indexed:])
        opening = indexed + latest(opens)[start - indexed :]  # the first mention of each one's sentence
        in_parentheses = mentions.in_parentheses[rows].astype(bool)
        apposed = (mentions.governor[rows - 1] == mentions.offset[rows] + 1) & (rows > opening)  # 社長の|山田
        # The end of a sentence, or a parenthetical, may rename its first noun phrase: 金閣(きんかく)は寺。
        defining = (mentions.is_last[rows].astype(bool) | in_parentheses) & (rows > opening)
        table = np.vstack([mentions.namesakes(indexed)[:, start:], np.where(apposed, rows - 1, -1)])
        table = np.vstack([table, np.where(defining, opening, -1)])

        anaphoric = is_anaphoric(mentions.kind[rows])
        pronouns, seekers = rows[anaphoric], rows[anaphoric | in_parentheses]  # the seekers try the nearby mentions
        counts = np.minimum(seekers - opening[seekers - start], _NEARBY)
        mention = np.concatenate([np.tile(rows, len(table)), seekers.repeat(counts), pronouns.repeat(cached_counts)])
        antecedent = np.concatenate([table.ravel(), ranges(seekers - counts, counts), cached])
        # A cached mention may also be remembered, so pairs are told apart by the antecedent's offset.
        kept = np.flatnonzero((antecedent >= 0) & ~mentions.clash(mention, antecedent))
        _, distinct = np.unique((mention[kept] << 32) | mentions.offset[antecedent[kept]], return_index=True)
        return cls(mentions, mention[kept[distinct]], antecedent[kept[distinct]])

    def roles(self) -> Roles:
        return {
            "mention": (self.mentions, self.mention),
            "antecedent": (self.mentions, self.antecedent),
            "link": (self, None),
        }

    def _same(self, values: Array) -> Array:
        return values[self.mention] == values[self.antecedent]

    @attribute
    def sizes(self) -> Array:
        """How many pairs each mention has, of those that have any."""
        return np.diff(np.flatnonzero(changes(self.mention)), append=len(self.mention))

    @attribute
    def spelled_alike(self) -> Array:
        return self._same(self.mentions.spelling)

    @attribute
    def match(self) -> Array:
        """Which parts of the two are the same word, as bits."""
        mentions, ours, theirs = self.mentions, self.mention, self.antecedent
        same = [self.spelled_alike, *map(self._same, (mentions.stem, mentions.opening, mentions.noun_char))]
        same += [mentions.stem[ours] == mentions.opening[theirs], mentions.opening[ours] == mentions.stem[theirs]]
        return (1 << np.arange(len(same))) @ np.array(same)

    @attribute
    def modifiers(self) -> Array:
        """Which of the two has a modifier, and whether it is the same one: 赤い傘 and 青い傘 are two things."""
        modifier = self.mentions.modifier
        return (modifier[self.mention] != 0) + 2 * (modifier[self.antecedent] != 0) + 4 * self._same(modifier)

    @attribute
    def voices(self) -> Array:
        mentions = self.mentions
        return (
            self._same(mentions.speaker)
            + 2 * self._same(mentions.quotation)
            + 4 * (mentions.speaker[self.mention] != 0)
        )

    @attribute
    def syntax(self) -> Array:
        """1 if the antecedent depends on the mention, and 2 if both depend on one word."""
        mentions = self.mentions
        child = mentions.governor[self.antecedent] == mentions.offset[self.mention] + 1
        return (child + 2 * self._same(mentions.governor)) * (self._back == 0)

    @attribute
    def parallel(self) -> Array:
        """Whether the two have the same particle."""
        return self._same(self.mentions.marker)

    @attribute
    def rivals(self) -> Array:
        """How many other names or people the mention could stand for: none, one, or more."""
        mentions = self.mentions
        likely = (mentions.kind[self.antecedent] == NAME) | (mentions.agency[self.antecedent] == 2)
        return np.minimum(
            np.add.reduceat(likely, prefix_sums(self.sizes)[:-1], dtype=int).repeat(self.sizes) - likely, 2
        )

    @attribute
    def rank(self) -> Array:
        """How many of the mention's other possible antecedents are nearer, and how many of those are as animate."""
        stop = prefix_sums(self.sizes)[1:].repeat(self.sizes)
        person = self.mentions.agency[self.antecedent] >= 2
        people, nearer = prefix_sums(person), stop - 1 - np.arange(len(stop))
        alike = np.where(person, people[stop] - people[1:], nearer - people[stop] + people[1:])
        return bucket(nearer, 1, 2, 4, 8) + 5 * np.minimum(alike, 3)


def is_anaphoric(kind: Array) -> Array:
    return (kind == PRONOUN) | (kind == POINTING) | (kind == SAME)
