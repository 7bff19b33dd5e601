"""Joins the parse of a new piece of a stream to the few earlier sentences that are still in view."""

from dataclasses import fields, replace
from typing import Any, cast

import numpy as np

from iida_cache.arrays import Array
from iida_cache.document import Chunks, Document, Markup, Parse, Predicates, Tokens, Turn, Words
from iida_cache.frontend.speech import LONGEST_QUOTATION
from iida_cache.frontend.text.markup import HIDDEN


class Excerpts:
    """A long text of which only some pieces are kept. It is sliced like a string, by offsets into the whole."""

    def __init__(self, pieces: dict[int, str]) -> None:
        self.pieces = pieces  # by their offsets, in order

    def __getitem__(self, key: slice | int) -> str:
        if not isinstance(key, slice):
            return self[key : key + 1] or HIDDEN
        inside = (item for item in self.pieces.items() if item[0] < key.stop and key.start < item[0] + len(item[1]))
        return "\n".join(text[max(key.start - start, 0) : key.stop - start] for start, text in inside)

    def compact(self, offsets: Array) -> Array:
        """Return where these offsets lie in `str(self)`."""
        starts = np.array([*self.pieces])
        places = np.cumsum([0, *(len(text) + 1 for text in self.pieces.values())])[:-1]
        piece = starts.searchsorted(offsets, "right") - 1
        return offsets - starts[piece] + places[piece]

    def __str__(self) -> str:
        return "\n".join(self.pieces.values())


class Piece(Document):
    """The latest piece of a stream, in a parse that also holds the sentences in view before it."""

    __slots__ = ("_rows", "_text")

    def __init__(self, parse: Parse, text: str, rows: range) -> None:
        self.parse, self.row, self._text, self._rows = parse, 0, text, rows

    @property
    def text(self) -> str:
        return self._text

    @property
    def sentence_rows(self) -> range:
        return self._rows

    def __reduce__(self) -> tuple[Any, ...]:
        return Piece, (self.parse, self._text, self._rows)


def joined(earlier: Parse, piece: Parse, offset: int, sentences: int) -> Parse:
    """Return one document. The piece starts at `offset` of the stream, after so many sentences."""
    old, new = earlier.tokens, piece.tokens
    token, chunk, segment, sentence = len(old), len(earlier.chunks), len(old.segment_sentence), len(old.sentence_span)

    def after(ours: Any, theirs: Any, name: str, shift: int = 0) -> Array:
        rows = getattr(theirs, name)
        return np.concatenate([getattr(ours, name), rows + shift * (rows >= 0) if shift else rows])

    tokens = Tokens(
        [_excerpts(old, old.texts[0], new.texts[0], offset)],
        old.entries + new.entries,
        Words(*np.hstack([old.words, new.words])),
        after(old, new, "start", offset),
        after(old, new, "end", offset),
        after(old, new, "gap"),
        after(old, new, "segment", segment),
        after(old, new, "segment_sentence", sentence),
        after(old, new, "sentence_span", offset),
        after(old, new, "sentence_document"),
        after(old, new, "sentence_index", sentences),
        None if old.entity is None or new.entity is None else after(old, new, "entity"),
    )
    tokens.sentence_speaker = after(old, new, "sentence_speaker")
    tokens.sentence_quotation = after(old, new, "sentence_quotation", offset)
    tokens.markups = [Markup(_excerpts(old, old.visible(0), new.visible(0), offset))]
    tokens.turns = [[*old.turns[0], *(Turn(name, (a + offset, b + offset)) for name, (a, b) in new.turns[0])]]
    shifts = {"segment": segment, "sentence": sentence, "of_token": chunk, "chunk": chunk, "voice": 0}

    def both(ours: Any, theirs: Any) -> dict[str, Array]:
        return {each.name: after(ours, theirs, each.name, shifts.get(each.name, token)) for each in fields(ours)}

    return replace(
        piece,
        tokens=tokens,
        chunks=Chunks(**both(earlier.chunks, piece.chunks)),
        head=after(earlier, piece, "head", chunk),
        confidence=after(earlier, piece, "confidence"),
        runner_up=after(earlier, piece, "runner_up", chunk),
        predicates=Predicates(**both(earlier.predicates, piece.predicates)),
    )


def _excerpts(tokens: Tokens, text: str | Excerpts, piece: str, offset: int) -> str:
    """Return the pieces that still have a sentence in `tokens`, and the new one. Texts are only ever sliced."""
    pieces = text.pieces if isinstance(text, Excerpts) else {}
    starts = [*pieces]
    kept = set((np.searchsorted(starts, tokens.sentence_span[:, 0], "right") - 1).tolist())
    return cast(str, Excerpts({starts[each]: pieces[starts[each]] for each in sorted(kept)} | {offset: piece}))


class OpenQuotation:
    """Carries an open quotation from one piece of a stream to the next, as `speech.open_quotations` would."""

    def __init__(self, marks: str) -> None:
        self._open, self._close = map(ord, marks)
        self._opener: tuple[int, int, int] | None = None  # its offset, and its sentence's number and speaker

    def carry(self, tokens: Tokens, first: int) -> None:
        """Mark the sentences from `first` on that start inside it."""
        sentence, letter = tokens.segment_sentence[tokens.segment], tokens.words.last_char
        brackets = np.flatnonzero(((letter == self._open) | (letter == self._close)) & (sentence >= first))
        if self._opener:
            offset, number, speaker = self._opener
            rows = np.arange(first, sentence[brackets[0]] + 1 if len(brackets) else len(tokens.sentence_span))
            opens = letter.take(sentence.searchsorted(rows), mode="clip") == self._open if len(letter) else np.True_
            near = (tokens.sentence_index[rows] - number <= LONGEST_QUOTATION) & (
                tokens.sentence_speaker[rows] == speaker
            )
            np.maximum.at(tokens.sentence_quotation, rows[near & ~opens], offset)
        if len(brackets):
            last, row = brackets[-1], sentence[brackets[-1]]
            opener = int(tokens.start[last]), int(tokens.sentence_index[row]), int(tokens.sentence_speaker[row])
            self._opener = opener if letter[last] == self._open else None
