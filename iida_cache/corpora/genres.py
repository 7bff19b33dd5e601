"""The `genres` corpus: model-labelled passages of stories, news, dialogue and mail, as JSON Lines.

Its bunsetsu and trees are a parser's output, and not gold. Each bunsetsu serves as one base phrase.
"""

import json
import lzma
from collections import defaultdict
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from iida_cache.arguments import ArgumentType, Case, Referent
from iida_cache.corpora.annotation import slot_type
from iida_cache.corpora.gold import Gold, GoldChunk, GoldPhrase, Slot
from iida_cache.document import Span, Turn
from iida_cache.errors import CorpusError

FILE = "genres.jsonl.xz"
Passage = dict[str, Any]  # a line of that file

# Two uses of one of these are seldom the same entity.
_VAGUE = frozenset("私 僕 俺 君 自分 あなた わたし お前 おまえ 彼 彼女 人 方 事 物 所 ところ 中 前 上 時".split())


def genre_of(name: str) -> str:
    return name.partition("/")[0]


def author_of(name: str) -> str:
    """A story's id starts with its author's number. Other passages have no known author, and stand for themselves."""
    return name.partition("-")[0] if genre_of(name) == "fiction" else name


def passage_paths(file: Path, split: str, genre: str = "") -> list[Path]:
    """Name each passage as if the file were a folder: genres.jsonl.xz/news/3304."""
    passages = _passages(file, file.stat().st_mtime_ns).values()
    return [file / each["id"] for each in passages if each["split"] == split and genre in ("", each["genre"])]


def read_passage(path: Path) -> Gold:
    file = path.parents[1]
    return gold_of(_passages(file, file.stat().st_mtime_ns)[f"{path.parent.name}/{path.name}"])


@lru_cache(1)
def _passages(file: Path, modified: int) -> dict[str, Passage]:
    try:
        with lzma.open(file, "rt", encoding="utf-8") as lines:
            return {passage["id"]: passage for passage in map(json.loads, lines)}
    except (OSError, EOFError, ValueError, KeyError, TypeError, lzma.LZMAError) as error:
        raise CorpusError(f"{file} is damaged ({error}); delete it, and run `iida-cache download genres`") from None


def gold_of(passage: Passage) -> Gold:
    gold = _with_phrases(passage)
    text, at = gold.text, gold.phrase_at.tolist()
    entities = _Entities(passage, at)
    gold.entities = [frozenset(each) for each in entities.chains if len(each) > 1]
    line_speakers = [*passage.get("speakers", ())]
    for predicate in passage["predicates"]:
        phrase = at[predicate["head"][1] - 1]
        speaker = line_speakers[text.count("\n", 0, predicate["head"][0])] if line_speakers else None
        for argument in predicate["arguments"]:
            mentions, person = entities.of(argument)
            mentions -= {phrase}
            if person is not None and person not in [*Referent]:
                person = Referent.AUTHOR if person == speaker else Referent.READER
            kind = slot_type(gold, phrase, mentions) or (ArgumentType.EXOPHORA if person else None)
            accepted = mentions | entities.repeats(mentions) - {phrase}
            referents = frozenset([Referent(person)] if person else [])
            gold.slots.append(Slot(phrase, Case(argument["case"]), kind, frozenset(accepted), referents))
    gold.predicates = sorted({slot.predicate for slot in gold.slots})
    return gold


def _with_phrases(passage: Passage) -> Gold:
    """The passage's text, turns, sentences and bunsetsu, with no slots yet."""
    gold = Gold(passage["id"], passage["text"], [], [], [], [], [], model_labelled=True)
    owner, segment = np.full(len(gold.text), -1), 0
    for number, (start, end, sentence, head) in enumerate(passage["phrases"]):
        owner[start:end] = number  # a parenthetical comes after the bunsetsu that it stands in
        gold.chunks.append(GoldChunk(head, segment, sentence))
        segment += head < 0
    pieces: dict[int, list[Span]] = defaultdict(list)
    start = 0
    for number, run in groupby(owner.tolist()):
        pieces[number].append((start, start := start + len([*run])))
    gold.phrases = [GoldPhrase(tuple(pieces[number]), number) for number in range(len(gold.chunks))]
    gold.sentences = [(0, 0)] * (gold.chunks[-1].sentence + 1 if gold.chunks else 0)
    for sentence, rows in groupby(passage["phrases"], lambda row: row[2]):
        starts, ends, *_ = zip(*rows, strict=True)
        gold.sentences[sentence] = min(starts), max(ends)
    start = 0
    for speaker, line in zip(passage.get("speakers", ()), gold.text.split("\n"), strict=False):
        gold.turns.append(Turn(speaker, (start, start + len(line))))
        start += len(line) + 1
    return gold


class _Entities:
    """The coreference chains of a passage, as sets of base phrases. A *person* is a referent or a speaker's letter."""

    def __init__(self, passage: Passage, at: list[int]) -> None:
        self._at = at
        self.chains = [{at[end - 1] for _, end in entity["heads"]} for entity in passage["entities"]]
        self._persons = [entity.get("referent") or entity.get("speaker") for entity in passage["entities"]]
        heads = [head for entity in passage["entities"] for head in entity["heads"]]
        heads += [
            each["head"] for predicate in passage["predicates"] for each in predicate["arguments"] if "head" in each
        ]
        self._spelling = {
            at[end - 1]: passage["text"][passage["phrases"][at[end - 1]][0] : end].lstrip("「『") for _, end in heads
        }
        self._text, self._phrases = passage["text"], passage["phrases"]

    def of(self, argument: dict[str, Any]) -> tuple[set[int], str | None]:
        """Return every labelled mention of an argument's entity, and the person that it is, if any."""
        person = argument.get("referent") or argument.get("speaker")
        mentions = {self._at[argument["head"][1] - 1]} if "head" in argument else set()
        for chain, own in zip(self.chains, self._persons, strict=True):
            if chain & mentions or (own and own == person != Referent.GENERAL):
                mentions, person = mentions | chain, person or own
        return mentions, person

    def repeats(self, mentions: set[int]) -> set[int]:
        """Return the phrases that repeat one of these nouns word for word, since the chains leave many of those out."""
        nouns = {self._spelling.get(each, "") for each in mentions}
        nouns = {noun for noun in nouns if len(noun) > 2 or (noun and not "ぁ" <= noun[0] <= "ん")} - _VAGUE
        return {
            number
            for noun in nouns
            for number, (start, end, _, _) in enumerate(self._phrases)
            if (phrase := self._text[start:end].lstrip("「『")).startswith(noun)
            and not "ァ" <= (phrase + "。")[len(noun)] <= "鿿"
        }
