"""The front end's output: the tokens, bunsetsu, dependency trees and predicates of a batch of documents.

A `Parse` stores these as numpy arrays, and every index counts from the start of the batch. Document, Sentence, Bunsetsu
and Token are views of those arrays, made on demand. In the code, "chunk" means bunsetsu.

A *segment* is what gets one dependency tree: a sentence without its parentheticals, or one parenthetical.
猫（三歳）が寝た。 has the segments 猫が寝た。 and 三歳, stored in that order, so tokens are not always in text order.
"""

import unicodedata
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

import numpy as np

from iida_cache.arrays import Array, members, slices_by_size

Span = tuple[int, int]

BLOCK = 12_000  # bunsetsu in the largest block (about 50,000 characters); limits the memory that attributes take
BY = [zlib.crc32(word.encode()) for word in ("によって", "により", "によりまして")]  # as `Words.lemma` has them


class Markup(NamedTuple):
    """What a text has besides its prose. `visible` is a copy with that hidden: see `frontend.text.markup`."""

    visible: str
    escape: Callable[[str], str] = str  # how a word is written in the text's format


class Turn(NamedTuple):
    """What one speaker says before another speaks, or one line or subtitle of that."""

    speaker: str
    span: Span


class Words(NamedTuple):
    """The lexical attributes of tokens. Each is a uint32 array of shape (tokens,); strings are stored as hashes."""

    length: Array
    flags: Array
    surface: Array
    lemma: Array
    pos1: Array
    pos2: Array
    pos: Array
    conjugation: Array
    form: Array
    script: Array
    first_char: Array
    last_char: Array


@dataclass(eq=False)
class Tokens:
    """The tokens of a batch, with the segment, sentence and document that each belongs to."""

    texts: list[str]
    entries: list[str]  # MeCab's line for each token
    words: Words
    start: Array  # character offsets into the token's own document
    end: Array
    gap: Array  # whether a blank or a parenthetical stands before the token
    segment: Array
    segment_sentence: Array
    sentence_span: Array  # (sentences, 2)
    sentence_document: Array
    sentence_index: Array  # each sentence's number in its document, from 0
    sentence_speaker: Array = field(init=False)  # a hash of the speaker's name; 0 outside a dialogue
    sentence_quotation: Array = field(init=False)  # the offset of a 「 or 『 that is open where it starts, or -1
    markups: list[Markup | None] = field(init=False)  # of each text
    turns: list[Sequence[Turn]] = field(init=False)
    entity: Array | None = None  # each token's named-entity class (0 for none), if an external parser gave them
    _marked: dict[int, Array] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.entries)

    def has(self, flags: int) -> Array:
        """Return a mask of the tokens that have any of these bit flags, which `frontend.words` defines."""
        if len(self.entries) > 4 * BLOCK:  # a long text's masks are not worth their memory
            return self.words.flags & flags != 0
        if flags not in self._marked:
            self._marked[flags] = self.words.flags & flags != 0
            self._marked[flags].flags.writeable = False
        return self._marked[flags]

    def visible(self, document: int) -> str:
        """A document's text with its markup hidden."""
        return markup.visible if (markup := self.markups[document]) else self.texts[document]

    def tags(self, token: int) -> list[str]:
        return self.entries[token].partition("\t")[2].split(",")

    def lemma(self, token: int) -> str:
        """The dictionary form, in NFKC."""
        lemma = self.entries[token].partition("\t")[2].split(",", 7)[6]
        return unicodedata.normalize("NFKC", self.surface(token) if lemma == "*" else lemma)

    def surface(self, token: int) -> str:
        """The surface form in the normalised text that MeCab was given."""
        return self.entries[token].partition("\t")[0]

    @cached_property
    def document(self) -> Array:
        return self.sentence_document[self.segment_sentence[self.segment]]

    @cached_property
    def document_sentences(self) -> Array:
        """Boundaries: document d has the sentences `bounds[d]:bounds[d + 1]`."""
        return self.sentence_document.searchsorted(np.arange(len(self.texts) + 1))


@dataclass(eq=False)
class Chunks:
    """The bunsetsu of a batch. The fields from `first` to `noun` are token indices, of shape (bunsetsu,)."""

    first: Array
    stop: Array
    content: Array  # the last content word
    last: Array  # the last word that is not punctuation
    phrase: Array  # where the noun phrase starts
    phrase_last: Array  # where it ends: at its last noun, or at the closing bracket of 映画「桜」
    noun: Array  # the noun phrase's last noun; -1 when the bunsetsu is no candidate antecedent
    segment: Array
    sentence: Array
    of_token: Array  # (tokens,): the bunsetsu that each token is in

    def __len__(self) -> int:
        return len(self.first)


@dataclass(eq=False)
class Predicates:
    """The predicates of a batch, in order. Each covers the tokens `first:stop`; `token` is its main content word."""

    token: Array
    first: Array
    stop: Array
    chunk: Array
    voice: Array  # an index into arguments.Voice

    def __len__(self) -> int:
        return len(self.token)


@dataclass(eq=False)
class Parse:
    """A parsed batch of documents. `head`, `confidence` and `runner_up` have shape (bunsetsu,).

    For the bunsetsu 赤い|傘を|買った。, `head` is [1, 2, -1].
    """

    tokens: Tokens
    chunks: Chunks
    head: Array  # each bunsetsu's dependency head; -1 for a root
    confidence: Array  # the parser's probability for that arc
    runner_up: Array  # the parser's second choice of head, or -1
    predicates: Predicates

    @cached_property
    def sentence_chunks(self) -> list[int]:
        """Boundaries: sentence s has the bunsetsu `bounds[s]:bounds[s + 1]`."""
        return self.chunks.sentence.searchsorted(np.arange(len(self.tokens.sentence_span) + 1)).tolist()

    @cached_property
    def sentence_candidates(self) -> list[int]:
        """Boundaries: sentence s has `candidates[bounds[s]:bounds[s + 1]]`."""
        return self.candidates.searchsorted(self.sentence_chunks).tolist()

    @cached_property
    def candidate_lists(self) -> list[list[int]]:
        """The `candidates` of each sentence."""
        rows = self.candidates.tolist()
        return [rows[start:stop] for start, stop in pairwise(self.sentence_candidates)]

    @cached_property
    def sentence_predicates(self) -> list[int]:
        """Boundaries: sentence s has the predicates `bounds[s]:bounds[s + 1]`."""
        return self.predicates.chunk.searchsorted(self.sentence_chunks).tolist()

    @cached_property
    def candidates(self) -> Array:
        """The indices of the candidate antecedents, which are the bunsetsu that contain a noun phrase."""
        return np.flatnonzero(self.chunks.noun >= 0)

    @cached_property
    def governor(self) -> Array:
        """`head`, but 部長によって depends on its verb, although the corpora make よって a bunsetsu of its own."""
        by = (self.tokens.words.lemma[self.chunks.last] == np.array(BY, np.uint32)[:, None]).any(0)
        return np.where(by, self.head.take(np.arange(len(by)) + 1, mode="clip"), self.head) if by.any() else self.head

    def documents(self) -> list["Document"]:
        return [Document(self, row) for row in range(len(self.tokens.texts))]

    def blocks(self) -> list[range]:
        """Split the sentences into blocks. An ordinary batch is one; a long one gets small ones, to save memory."""
        if len(self.chunks) <= BLOCK:
            return [range(len(self.tokens.sentence_span))]
        return [range(each.start, each.stop) for each in slices_by_size(np.diff(self.sentence_chunks), BLOCK // 4)]

    def take(self, sentences: Array, documents: range | None = None) -> "Parse":
        """Return a parse of only these sentences, whose indices must be in ascending order.

        They keep their character offsets and their `sentence_index`. The result has the texts of `documents`, which by
        default run from the first sentence's document to the last one's.
        """
        tokens, chunks, predicates = self.tokens, self.chunks, self.predicates
        owner = tokens.sentence_document[sentences]
        documents = range(owner[0], owner[-1] + 1) if documents is None else documents
        segment = members(tokens.segment_sentence, sentences)
        token = members(tokens.segment, segment)
        chunk = members(chunks.segment, segment)
        predicate = members(predicates.chunk, chunk)

        def renumbered(kept: Array, rows: Array) -> Array:
            return np.where(rows < 0, -1, kept.searchsorted(rows))

        own_tokens = Tokens(
            tokens.texts[documents.start : documents.stop],
            [*map(tokens.entries.__getitem__, token.tolist())],
            Words(*(column[token] for column in tokens.words)),
            tokens.start[token],
            tokens.end[token],
            tokens.gap[token],
            segment.searchsorted(tokens.segment[token]),
            sentences.searchsorted(tokens.segment_sentence[segment]),
            tokens.sentence_span[sentences],
            owner - documents.start,
            tokens.sentence_index[sentences],
            None if tokens.entity is None else tokens.entity[token],
        )
        own_tokens.sentence_speaker = tokens.sentence_speaker[sentences]
        own_tokens.sentence_quotation = tokens.sentence_quotation[sentences]
        own_tokens.markups = tokens.markups[documents.start : documents.stop]
        own_tokens.turns = tokens.turns[documents.start : documents.stop]
        places = ("first", "stop", "content", "last", "phrase", "phrase_last", "noun")
        own_chunks = Chunks(
            **{name: renumbered(token, getattr(chunks, name)[chunk]) for name in places},
            segment=segment.searchsorted(chunks.segment[chunk]),
            sentence=sentences.searchsorted(chunks.sentence[chunk]),
            of_token=chunk.searchsorted(chunks.of_token[token]),
        )
        own_predicates = Predicates(
            **{name: token.searchsorted(getattr(predicates, name)[predicate]) for name in ("token", "first", "stop")},
            chunk=chunk.searchsorted(predicates.chunk[predicate]),
            voice=predicates.voice[predicate],
        )
        head, runner_up = renumbered(chunk, self.head[chunk]), renumbered(chunk, self.runner_up[chunk])
        return Parse(own_tokens, own_chunks, head, self.confidence[chunk], runner_up, own_predicates)


@dataclass(slots=True, eq=False, repr=False)
class _View:
    _kind: ClassVar[str]  # a subclass of Sentence is still equal to the plain one

    parse: Parse
    row: int

    @property
    def text(self) -> str:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"{self._kind}({self.text!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _View) and (self.row, self.parse, self._kind) == (other.row, other.parse, other._kind)

    def __hash__(self) -> int:
        return hash((self.parse, self.row))

    def _covered(self, first: int, last: int) -> str:
        tokens = self.parse.tokens
        return tokens.texts[tokens.document[first]][tokens.start[first] : tokens.end[last]]


class Token(_View):
    """A word."""

    __slots__ = ()
    _kind = "Token"

    @property
    def text(self) -> str:
        return self._covered(self.row, self.row)

    @property
    def span(self) -> Span:
        return int(self.parse.tokens.start[self.row]), int(self.parse.tokens.end[self.row])

    @property
    def lemma(self) -> str:
        return self.parse.tokens.lemma(self.row)

    @property
    def pos(self) -> str:
        """The IPADIC part of speech, its levels joined by hyphens: 名詞-固有名詞-人名-名."""
        return "-".join(level for level in self.parse.tokens.tags(self.row)[:4] if level != "*")


class Bunsetsu(_View):
    """A content word or compound, with the function words that follow it."""

    __slots__ = ()
    _kind = "Bunsetsu"

    @property
    def tokens(self) -> list[Token]:
        chunks = self.parse.chunks
        return [Token(self.parse, row) for row in range(chunks.first[self.row], chunks.stop[self.row])]

    @property
    def text(self) -> str:
        return self._covered(self.parse.chunks.first[self.row], self.parse.chunks.stop[self.row] - 1)

    @property
    def span(self) -> Span:
        tokens = self.tokens
        return tokens[0].span[0], tokens[-1].span[1]

    @property
    def head(self) -> "Bunsetsu | None":
        """The bunsetsu that this one depends on."""
        head = int(self.parse.head[self.row])
        return None if head < 0 else Bunsetsu(self.parse, head)

    @property
    def sentence(self) -> "Sentence":
        return Sentence(self.parse, int(self.parse.chunks.sentence[self.row]))

    @property
    def noun_phrase(self) -> str:
        """The noun phrase without its particles; empty when there is none."""
        chunks = self.parse.chunks
        return "" if chunks.noun[self.row] < 0 else self._covered(chunks.phrase[self.row], chunks.phrase_last[self.row])

    @property
    def particles(self) -> list[str]:
        """The particles after the last content word."""
        after = self.parse.chunks.content[self.row]
        return [token.lemma for token in self.tokens if token.row > after and token.pos.startswith("助詞")]


class Sentence(_View):
    """A sentence, parentheticals included."""

    __slots__ = ()
    _kind = "Sentence"

    @property
    def index(self) -> int:
        """The sentence's number in its document, from 0."""
        return int(self.parse.tokens.sentence_index[self.row])

    @property
    def span(self) -> Span:
        start, end = self.parse.tokens.sentence_span[self.row].tolist()
        return start, end

    @property
    def text(self) -> str:
        tokens = self.parse.tokens
        return tokens.texts[tokens.sentence_document[self.row]][slice(*self.span)]

    @property
    def bunsetsu(self) -> list[Bunsetsu]:
        """The bunsetsu of the main segment, followed by those of the parentheticals."""
        bounds = self.parse.sentence_chunks
        return [Bunsetsu(self.parse, row) for row in range(bounds[self.row], bounds[self.row + 1])]

    @property
    def candidates(self) -> list[Bunsetsu]:
        """The bunsetsu that hold a noun phrase, and so can be antecedents."""
        return [Bunsetsu(self.parse, row) for row in self.parse.candidate_lists[self.row]]


class Document(_View):
    """One parsed text."""

    __slots__ = ()
    _kind = "Document"

    @property
    def text(self) -> str:
        return self.parse.tokens.texts[self.row]

    @property
    def sentences(self) -> list[Sentence]:
        return [Sentence(self.parse, row) for row in self.sentence_rows]

    @property
    def sentence_rows(self) -> range:
        """The indices of this document's sentences in the batch."""
        return range(*self.parse.tokens.document_sentences[self.row : self.row + 2].tolist())

    @property
    def bunsetsu_rows(self) -> range:
        bounds, sentences = self.parse.sentence_chunks, self.sentence_rows
        return range(bounds[sentences.start], bounds[sentences.stop])

    def alone(self) -> "Document":
        """Return this document with a parse of its own, without the other texts of the batch."""
        if len(self.parse.tokens.texts) == 1:
            return self
        return Document(self.parse.take(np.array(self.sentence_rows, int), range(self.row, self.row + 1)), 0)

    def __reduce__(self) -> tuple[Any, ...]:
        return Document, (self.alone().parse, 0)
