"""From the texts of a batch to its `Tokens`: sentences, segments and words, with offsets into the original texts.

The texts are joined with line breaks and handled as one string, since each step has a cost for every call.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

import numpy as np

from iida_cache.arrays import Array, prefix_sums, ranges, upcoming
from iida_cache.document import Markup, Span, Tokens, Words
from iida_cache.frontend import mecab
from iida_cache.frontend.source import Source
from iida_cache.frontend.speech import open_quotations, speakers_of, turns_of
from iida_cache.frontend.text.labels import mask_labels
from iida_cache.frontend.text.markup import HIDDEN, NAME_END, OPENING, plain
from iida_cache.frontend.text.masks import EMOTE, MASKS, NAME, SILENT, lazy
from iida_cache.frontend.text.normalize import code_points, hide_spacing, normalize, punctuate, respell
from iida_cache.frontend.text.ruby import hide_ruby
from iida_cache.frontend.text.sentences import cut, split_segments, split_sentences
from iida_cache.frontend.words import WordTable

if TYPE_CHECKING:
    from iida_cache.frontend.user_dic import UserDictionary

Segment = tuple[int, list[Span]]  # its sentence, and the spans of its pieces

_SEGMENTS_AT_ONCE = 2000  # so that the arrays with a value for each character stay small
_EMOTES = lazy(f"{EMOTE}(?<=[ぁ-ヿ一-鿿].){EMOTE}*")
_words = WordTable()


def tokenize(sources: Sequence[Source], user_dic: "UserDictionary | None" = None) -> Tokens:
    """Normalise a batch of documents, split them into sentences and segments, and tokenise each segment."""
    origins = _origins(sources)
    joined = "".join((source.markup.visible if source.markup else source.text) + "\n" for source in sources)
    visible, labels = mask_labels(hide_spacing(hide_ruby(joined)), mecab.tags)
    markups = [source.markup for source in sources]
    if visible != joined:
        copies = [
            source.text if source.is_parsed else visible[start : stop - 1]  # given words must all stay
            for source, (start, stop) in zip(sources, pairwise(origins), strict=True)
        ]
        markups = [
            old if copy == source.text else Markup(copy, old.escape if old else str)
            for source, old, copy in zip(sources, markups, copies, strict=True)
        ]
        visible = "\n".join([*copies, ""])

    copy = respell(visible)
    tokens = (
        _without_silence(copy, visible, sources, user_dic) if SILENT in copy else _tokenize(copy, sources, user_dic)
    )
    tokens.texts, tokens.markups = [source.text for source in sources], markups
    tokens.turns = turns_of(sources, origins, visible, labels)
    _spell_names(tokens)
    tokens.sentence_speaker = speakers_of(tokens)
    tokens.sentence_quotation = open_quotations(tokens, copy)
    return tokens


def _origins(sources: Sequence[Source]) -> list[int]:
    """Return the offset of each source in the joined text, followed by that text's length."""
    return list(accumulate((len(source.text) + 1 for source in sources), initial=0))


def _without_silence(copy: str, visible: str, sources: Sequence[Source], user_dic: "UserDictionary | None") -> Tokens:
    """Tokenise the copy without its SILENT characters, which would break words apart, and map offsets back."""
    kept, before = code_points(copy) != ord(SILENT), np.array(_origins(sources))
    for source, (start, stop) in zip(sources, pairwise(before), strict=True):
        kept[start:stop] |= source.is_parsed  # the offsets of its trees must stay valid
    rank, compact = prefix_sums(kept), []
    for source, (start, stop) in zip(sources, pairwise(before), strict=True):
        if not source.is_parsed:
            spans = source.sentences and (rank[start + np.array(source.sentences)] - rank[start]).tolist()
            source = Source(copy[start : stop - 1].replace(SILENT, ""), spans)
        compact.append(source)
    parts = (copy[start:stop] for start, stop in pairwise(before))
    text = "".join(part if each.is_parsed else each.text + "\n" for each, part in zip(compact, parts, strict=True))
    tokens = _tokenize(text, compact, user_dic)

    # A word includes the voicing mark that follows it, but not the tag or the reading.
    edge = upcoming(kept | np.isin(code_points(visible), [*map(ord, HIDDEN + OPENING + NAME_END)]))
    places, after = np.flatnonzero(kept), rank[before]

    def restored(start: Array, end: Array, document: Array) -> tuple[Array, Array]:
        first, last = places[after[document] + start], places[after[document] + np.maximum(end - 1, start)]
        return first - before[document], np.where(end > start, edge.take(last + 1, mode="clip"), first) - before[
            document
        ]

    tokens.start, tokens.end = restored(tokens.start, tokens.end, tokens.document)
    start, end = tokens.sentence_span.T
    tokens.sentence_span = np.stack(restored(start, end, tokens.sentence_document), 1)
    return tokens


def _tokenize(copy: str, sources: Sequence[Source], user_dic: "UserDictionary | None") -> Tokens:
    if all(source.sentences is None for source in sources):
        text = normalize(copy)
    else:
        placed = zip(sources, pairwise(_origins(sources)), strict=True)
        text = "".join(_within_sentences(copy[start : stop - 1], source) + "\n" for source, (start, stop) in placed)
    sentences, segments = _lay_out(text, sources)
    if EMOTE in text:  # an emoji or emoticon at the end of a sentence acts as its full stop
        ends = {sentence[-1] for sentence in sentences}
        text = _EMOTES().sub(lambda run: "。".ljust(len(run[0]), SILENT) if run.end() in ends else run[0], text)
    for blank in "\n" + MASKS:
        text = text.replace(blank, " ")

    entries, words, (start, end, segment) = _analysed(text, segments, user_dic)
    table = np.array(sentences, np.int64).reshape(-1, 4)
    document, origin, spans = table[:, 0], table[:, 1], table[:, 2:]
    segment_sentence = np.array([sentence for sentence, _ in segments], np.int64)
    owner, gap = document[segment_sentence[segment]], np.zeros(len(entries), bool)
    gap[1:] = (start[1:] > end[:-1]) & (owner[1:] == owner[:-1])
    shift = origin[segment_sentence[segment]]
    start -= shift
    end -= shift
    spans, index = spans - origin[:, None], np.arange(len(document)) - document.searchsorted(document)
    return Tokens([], entries, words, start, end, gap, segment, segment_sentence, spans, document, index)


def _analysed(text: str, segments: list[Segment], user_dic: "UserDictionary | None") -> tuple[list[str], Words, Array]:
    """Run MeCab. Return each token's entry and attributes, and what `_locate` finds."""
    entries: list[str] = []
    distinct: dict[str, str] = {}  # words repeat, so a long text needs far less memory if they share their strings
    firsts, bounds = range(0, len(segments), _SEGMENTS_AT_ONCE), [0]
    for first in firsts:
        some = segments[first : first + _SEGMENTS_AT_ONCE]
        found = mecab.analyse([" ".join([text[start:end] for start, end in pieces]) for _, pieces in some], user_dic)
        entries += map(distinct.setdefault, found, found)
        bounds.append(len(entries))
    codes = code_points(text)
    columns, places = np.empty((len(Words._fields), len(entries)), np.uint32), np.empty((3, len(entries)), np.int64)
    for first, (low, high) in zip(firsts, pairwise(bounds), strict=True):
        columns[:, low:high] = _words.columns(entries[low:high])
        places[:, low:high] = _locate(columns[0, low:high], codes, segments[first : first + _SEGMENTS_AT_ONCE], first)
    return entries, Words(*columns), places


def _locate(lengths: Array, codes: Array, segments: list[Segment], first: int) -> Array:
    """Return the start, end and segment of each token, in shape (3, tokens). The segments count from `first`.

    MeCab gives no offsets, but its tokens cover the visible characters in order, so their lengths determine them.
    """
    flat = [(number, *piece) for number, (_, pieces) in enumerate(segments, first) for piece in pieces]
    piece_segment, piece_start, piece_end = np.array(flat, np.int64).reshape(-1, 3).T
    positions, piece = (
        ranges(piece_start, piece_end - piece_start),
        np.arange(len(flat)).repeat(piece_end - piece_start),
    )
    characters = codes[positions]
    shown, bounds = np.flatnonzero(characters > ord(" ")), prefix_sums(lengths)
    opening, closing = shown[bounds[:-1]], shown[bounds[1:] - 1]
    if not characters.all():  # a token includes the SILENT characters that follow it
        marked = characters != ord(SILENT)
        marked[1:] |= piece[1:] != piece[:-1]
        closing = np.append(upcoming(marked), len(marked))[closing + 1] - 1
    return np.array([positions[opening], positions[closing] + 1, piece_segment[piece[opening]]])


def _spell_names(tokens: Tokens) -> None:
    """MeCab was given a stand-in for each name such as C++. Give those tokens their own spelling as the lemma."""
    for row in np.flatnonzero(tokens.words.first_char == ord(NAME)).tolist():
        name = plain(tokens.visible(tokens.document[row])[tokens.start[row] : tokens.end[row]])
        tokens.entries[row] = mecab.name_entry(re.sub("[\0- ]", "", respell(name)) or NAME)
        for column, value in zip(tokens.words, _words.columns(tokens.entries[row : row + 1]), strict=True):
            column[row] = value[0]


def _within_sentences(copy: str, source: Source) -> str:
    """Apply `normalize` to each given sentence separately. If segments are given too, nothing is masked."""
    if source.segments is not None:
        return punctuate(copy)
    parts = list(pairwise(sorted({0, *(edge for span in source.sentences or () for edge in span), len(copy)})))
    lines = normalize("".join(copy[start:end] + "\n" for start, end in parts))
    return "".join(lines[start + number : end + number] for number, (start, end) in enumerate(parts))


def _lay_out(text: str, sources: Sequence[Source]) -> tuple[list[tuple[int, ...]], list[Segment]]:
    """Find the sentences and segments, with offsets into the joined text.

    A sentence is (document, the document's offset, start, end), and a segment is (sentence, the spans of its pieces).
    """
    sentences: list[tuple[int, ...]] = []
    segments = []
    origin = 0
    for document, source in enumerate(sources):
        if source.sentences is None:
            spans = list(split_sentences(text, origin, origin + len(source.text)))
        elif source.segments is None:
            spans = [piece for start, end in source.sentences for piece in cut(text, origin + start, origin + end)]
        else:
            spans = [(origin + start, origin + end) for start, end in source.sentences]
        edges = [origin + at for tree in source.trees or () for at in tree.starts if text[origin + at] != SILENT]
        for number, span in enumerate(spans):
            if source.segments is None:
                found = split_segments(text, *span)
            else:
                found = [[(origin + a, origin + b) for a, b in pieces] for pieces in source.segments[number]]
            if edges:
                found = [[part for piece in pieces for part in _parted(piece, edges)] for pieces in found]
            segments += [(len(sentences), pieces) for pieces in found]
            sentences.append((document, origin, *span))
        origin += len(source.text) + 1
    return sentences, segments


def _parted(piece: Span, edges: list[int]) -> list[Span]:
    start, end = piece
    return list(pairwise([start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end]))
