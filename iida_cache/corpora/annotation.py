"""Assembles the sentences that a corpus reader returns into a Gold document: text, coreference and slot answers."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from iida_cache.arguments import ArgumentType, Case, Referent
from iida_cache.corpora.gold import Convention, Gold, GoldChunk, GoldPhrase, Slot
from iida_cache.document import Span

_CASES = {Case.NOM: ("ガ", "判ガ"), Case.ACC: ("ヲ",), Case.DAT: ("ニ",)}  # only the first label makes a slot required
_COREFERENCE = ("=", "=構")
_LOOSE = "≒"  # the suffix of a relation that holds only approximately
_REFERENTS = {"著者": Referent.AUTHOR, "読者": Referent.READER, "不特定": Referent.GENERAL}
_PEOPLE = ("著者", "読者", "不特定:人")  # an unspecified thing or situation need not be answered
_NUMBER = re.compile(r"\d+$")


@dataclass(frozen=True, slots=True)
class Link:
    """One annotated relation, modelled on KNP's <rel> tag. Without `sentence`, `target` is an exophor such as 著者."""

    relation: str  # ガ, ヲ, ニ, = and so on
    target: str
    sentence: str | None = None
    phrase: int | None = None  # counted within that sentence


@dataclass(slots=True)
class AnnotatedPhrase:
    words: list[str]
    verbal: bool  # it has a verb, an adjective or a copula
    links: list[Link] = field(default_factory=list)


@dataclass(slots=True)
class AnnotatedChunk:
    head: int  # counted within the sentence; -1 for the root
    phrases: list[AnnotatedPhrase]


@dataclass(slots=True)
class AnnotatedSentence:
    id: str
    chunks: list[AnnotatedChunk]
    # For a parenthetical taken out of the sentence before: its brackets, and the opening one's offset there.
    parenthesis: tuple[str, str, int] | None = None


def assemble(name: str, sentences: Sequence[AnnotatedSentence], convention: Convention = Convention.WRITTEN) -> Gold:
    """Put parentheticals back in place, and follow the links. A link to a phrase that is not there is dropped."""
    gold = Gold(name, "", [], [], [], [], [], convention)
    groups: list[list[AnnotatedSentence]] = []
    for sentence in sentences:
        if sentence.parenthesis and groups:
            groups[-1].append(sentence)
        else:
            groups.append([sentence])
    annotated: list[AnnotatedPhrase] = []
    address: dict[tuple[str | None, int | None], int] = {}
    lines: list[str] = []
    origin = segment = 0
    for group in groups:
        line, places = _restore(group)
        for sentence, offsets in zip(group, places, strict=True):
            first_chunk, first_phrase, spans = len(gold.chunks), len(annotated), _word_spans(sentence, offsets, origin)
            for chunk in sentence.chunks:
                for phrase in chunk.phrases:
                    address[sentence.id, len(annotated) - first_phrase] = len(annotated)
                    annotated.append(phrase)
                    words = tuple(span for _ in phrase.words for span in next(spans))
                    gold.phrases.append(GoldPhrase(words, len(gold.chunks)))
                head = first_chunk + chunk.head if 0 <= chunk.head < len(sentence.chunks) else -1
                gold.chunks.append(GoldChunk(head, segment, len(lines)))
            segment += 1
        gold.sentences.append((origin, origin + len(line)))
        lines.append(line)
        origin += len(line) + 1
    gold.text = "\n".join(lines)
    _fill_slots(gold, annotated, address)
    return gold


def _restore(group: Sequence[AnnotatedSentence]) -> tuple[str, list[list[int]]]:
    """Reinsert a sentence's parentheticals. Return the text, and the offsets of each segment's characters in it."""
    texts = ["".join(word for c in sentence.chunks for p in c.phrases for word in p.words) for sentence in group]
    cells = [(0, character) for character in texts[0]]
    for number, sentence in enumerate(group[1:], 1):
        assert sentence.parenthesis
        opener, closer, position = sentence.parenthesis
        cells[position:position] = [(-1, opener), *((number, character) for character in texts[number]), (-1, closer)]
    places = [[offset for offset, (owner, _) in enumerate(cells) if owner == number] for number in range(len(group))]
    return "".join(character for _, character in cells), places


def _word_spans(sentence: AnnotatedSentence, offsets: list[int], origin: int) -> Iterator[list[Span]]:
    """Each word's span; two or more if a parenthetical stands inside it."""
    remaining = (origin + offset for offset in offsets)
    for word in (word for chunk in sentence.chunks for phrase in chunk.phrases for word in phrase.words):
        spans: list[Span] = []
        for _, offset in zip(word, remaining, strict=False):
            spans.append((spans.pop()[0] if spans and spans[-1][1] == offset else offset, offset + 1))
        yield spans


class _Entities:
    """Coreference classes, whose members are base phrases (int) and exophors (str)."""

    def __init__(self) -> None:
        self._members: dict[Hashable, set[Hashable]] = {}
        self._near: dict[Hashable, set[Hashable]] = defaultdict(set)  # links that are not transitive

    def join(self, phrase: int, other: Hashable, *, loosely: bool = False) -> None:
        if isinstance(other, str) and other.startswith("不特定") and not _NUMBER.search(other):
            self._near[phrase].add(other)  # two unnumbered people need not be the same person
        elif loosely:
            self._near[phrase].add(other)
            self._near[other].add(phrase)
        else:
            merged = self._members.get(phrase, {phrase}) | self._members.get(other, {other})
            self._members.update(dict.fromkeys(merged, merged))

    def exactly(self, member: Hashable) -> set[Hashable]:
        return self._members.get(member, {member})

    def of(self, member: Hashable) -> set[Hashable]:
        members = self.exactly(member)
        return members.union(*(self._near.get(each, ()) for each in members))


def _fill_slots(
    gold: Gold, phrases: Sequence[AnnotatedPhrase], address: dict[tuple[str | None, int | None], int]
) -> None:
    def target(link: Link) -> Hashable:
        if link.sentence:
            return address.get((link.sentence, link.phrase))
        return _NUMBER.sub(lambda digits: str(int(digits[0])), link.target)

    # Any member of an entity is a right answer, but only chains of exact links between phrases decide a slot's type.
    entities, chains = _Entities(), _Entities()
    for number, phrase in enumerate(phrases):
        for link in phrase.links:
            if link.relation.removesuffix(_LOOSE) in _COREFERENCE and (other := target(link)) not in (None, "なし"):
                entities.join(number, other, loosely=link.relation.endswith(_LOOSE))
                if link.sentence and link.relation in _COREFERENCE:
                    chains.join(number, other)
    for number, phrase in enumerate(phrases):
        for case, labels in _CASES.items():
            links = [link for link in phrase.links if link.relation.removesuffix(_LOOSE) in labels]
            if not links:
                continue
            exact = [target(link) for link in links if link.relation == labels[0]]
            required = phrase.verbal and "なし" not in exact
            kind = _type(gold, number, set().union(*map(chains.of, exact))) if required else None
            members: set[Hashable] = set().union(*(entities.of(target(link)) for link in links))
            mentions = frozenset(member for member in members if isinstance(member, int) and member != number)
            gold.slots.append(Slot(number, case, kind, mentions, frozenset(_referents(members))))
    linked = (
        frozenset(each for each in entities.exactly(number) if isinstance(each, int)) for number in range(len(phrases))
    )
    gold.entities = [*{chain: None for chain in linked if len(chain) > 1}]
    chunk_of = [phrase.chunk for phrase in gold.phrases]
    gold.predicates = sorted(
        {
            slot.predicate
            for slot in gold.slots
            if phrases[slot.predicate].verbal
            and (slot.type or all(chunk_of[each] != chunk_of[slot.predicate] for each in slot.phrases))
        }
    )


def _referents(members: set[Hashable]) -> set[Referent]:
    names = [member for member in members if isinstance(member, str)]
    return {referent for prefix, referent in _REFERENTS.items() if any(name.startswith(prefix) for name in names)}


def _type(gold: Gold, predicate: int, members: set[Hashable]) -> ArgumentType | None:
    person = any(isinstance(member, str) and member.startswith(_PEOPLE) for member in members)
    kind = slot_type(gold, predicate, {member for member in members if isinstance(member, int)})
    return kind or (ArgumentType.EXOPHORA if person else None)


def slot_type(gold: Gold, predicate: int, mentions: set[int]) -> ArgumentType | None:
    """The type of the nearest mention. Mentions in the predicate's own bunsetsu or a later sentence do not count."""
    own = gold.phrases[predicate].chunk
    found = {
        gold.relation(predicate, mention)
        for mention in mentions
        if gold.phrases[mention].chunk != own
        and gold.chunks[gold.phrases[mention].chunk].sentence <= gold.chunks[own].sentence
    }
    return next((kind for kind in ArgumentType if kind in found), None)
