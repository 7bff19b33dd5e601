"""Who is speaking: the turns of a dialogue, and quotations that run over several sentences."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from iida_cache.arrays import Array, changes, padded, previous
from iida_cache.document import Tokens, Turn
from iida_cache.frontend.source import Source
from iida_cache.frontend.text.labels import Label
from iida_cache.frontend.text.markup import HIDDEN, LABEL, OPENING
from iida_cache.frontend.text.masks import lazy
from iida_cache.scoring.features import stable_hash

QUOTATION_MARKS = ("「」", "『』")
LONGEST_QUOTATION = 25  # sentences; after that many, a bracket that was never closed is taken for a slip

_BLANK_LINE = lazy(r"\n[^\S\n]*\n")
_TITLE = lazy("(?:さん|さま|様|くん|君|ちゃん|氏|先生|[社部課]長)$")
_UNSPOKEN = f" \t\r\n\u3000{HIDDEN}{OPENING}{LABEL}"


class Dialogue:
    """Says who speaks and who listens at a place in one document."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        self._turns, self._starts = turns, [turn.span[0] for turn in turns]
        self._speakers = {turn.speaker: None for turn in turns}

    def speaker(self, offset: int) -> str | None:
        turn = bisect_right(self._starts, offset) - 1
        return self._turns[turn].speaker if turn >= 0 and offset < self._turns[turn].span[1] else None

    def listener(self, offset: int) -> str | None:
        """The one who is spoken to. That is clear only when there are two speakers."""
        speaker = self.speaker(offset)
        return (
            next(each for each in self._speakers if each != speaker) if speaker and len(self._speakers) == 2 else None
        )

    def named(self, noun: str) -> str | None:
        """The speaker whom a noun such as 佐藤さん names. A single character, such as 森, needs its title."""
        return next((each for each in (noun, _TITLE().sub("", noun)) if each in self._speakers and len(noun) > 1), None)


def turns_of(sources: Sequence[Source], origins: list[int], visible: str, labels: list[Label]) -> list[Sequence[Turn]]:
    """Return each document's turns: those that were given, or else those that its speakers' labels open.

    `visible` is the joined text, in which the labels lie, and `origins` has the offset of each document in it.
    """
    found: list[Sequence[Turn]] = [source.turns for source in sources]
    starts = [label.start for label in labels]
    for number, (origin, stop) in enumerate(pairwise(origins)) if labels else ():
        own = labels[bisect_left(starts, origin) : bisect_left(starts, stop)]
        if own and not found[number] and not sources[number].is_parsed:
            ends = [*(label.start for label in own[1:]), stop]
            found[number] = [_turn(visible, label, end, origin) for label, end in zip(own, ends, strict=True)]
    return found


def _turn(visible: str, label: Label, end: int, origin: int) -> Turn:
    start = end - len(visible[label.end : end].lstrip(_UNSPOKEN))
    if not label.lasting and (blank := _BLANK_LINE().search(visible, start, end)):
        end = blank.start()
    start = start if start < end else label.end
    return Turn(label.speaker, (start - origin, start - origin + len(visible[start:end].rstrip(_UNSPOKEN))))


def speakers_of(tokens: Tokens) -> Array:
    """Return a hash of each sentence's speaker, or 0 where there is none."""
    speakers = np.zeros(len(tokens.sentence_span), np.uint32)
    for document, turns in enumerate(tokens.turns):
        if turns:
            rows = slice(*tokens.document_sentences[document : document + 2])
            (starts, ends), (first, last) = np.array([turn.span for turn in turns]).T, tokens.sentence_span[rows].T
            turn = starts.searchsorted(last) - 1
            hashes = np.array([speaker_hash(turn.speaker) for turn in turns], np.uint32)
            speakers[rows] = hashes[turn] * ((turn >= 0) & (ends[turn] > first))
    return speakers


def speaker_hash(speaker: str) -> int:
    return stable_hash(ascii(speaker)) or 1


def open_quotations(tokens: Tokens, copy: str) -> Array:
    """Return, for each sentence that starts inside a quotation, the offset of the opening bracket. Others get -1."""
    found = np.full(len(tokens.sentence_span), -1)
    for opener, closer in (tuple(pair) for pair in QUOTATION_MARKS if pair[0] in copy and len(tokens)):
        letter, sentence = tokens.words.last_char, tokens.segment_sentence[tokens.segment]
        first = np.flatnonzero(changes(sentence))
        bracket = previous((letter == ord(opener)) | (letter == ord(closer)))[first]
        own, earlier = sentence[first], padded(sentence, -1)[bracket]
        inside = (bracket >= 0) & (letter[bracket] == ord(opener)) & (letter[first] != ord(opener))
        inside &= own - earlier <= np.minimum(tokens.sentence_index[own], LONGEST_QUOTATION)
        inside &= tokens.sentence_speaker[own] == tokens.sentence_speaker[earlier]
        found[own[inside]] = np.maximum(found[own[inside]], tokens.start[bracket[inside]])
    return found
