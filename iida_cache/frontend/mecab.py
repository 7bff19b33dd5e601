"""Tokenisation and part-of-speech tagging with MeCab and IPADIC, with offsets into the original text."""

import re
import shlex
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from iida_cache.arrays import Array, prefix_sums, ranges, upcoming
from iida_cache.document import Span, Tokens
from iida_cache.errors import InputError
from iida_cache.frontend.source import Source
from iida_cache.frontend.text.masks import EMOTE, MASKS, SILENT
from iida_cache.frontend.text.normalize import as_typed, code_points, punctuate, respell
from iida_cache.frontend.text.sentences import cut, split_segments, split_sentences
from iida_cache.frontend.words import WordTable

if TYPE_CHECKING:
    from iida_cache.frontend.user_dic import UserDictionary

DICTIONARY = "ipadic 1.0.0"
_COMPOUND = "\t助詞,格助詞,連語,"
_LINES_AT_ONCE = 2000
_EMOTES = re.compile(f"{EMOTE}(?<=[ぁ-ヿ一-鿿].){EMOTE}*")

_local = threading.local()  # a Tagger can be neither shared between threads nor pickled
_words = WordTable()


def tagger(user_dic: "UserDictionary | None" = None) -> Any:
    if not hasattr(_local, "tagger"):
        _local.tagger, _local.with_words = _new_tagger(), WeakKeyDictionary()
    if user_dic is None:
        return _local.tagger
    if user_dic not in _local.with_words:
        _local.with_words[user_dic] = _tagger_with(user_dic.files)
    return _local.with_words[user_dic]


def _tagger_with(files: Sequence[bytes]) -> Any:
    from tempfile import TemporaryDirectory

    try:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # MeCab memory-maps the files, so they can go
            paths = [Path(folder, f"{number}.dic") for number in range(len(files))]
            for path, data in zip(paths, files, strict=True):
                path.write_bytes(data)
            # MeCab reads the list as a line of CSV, so a comma in the folder's name needs quotes.
            listed = ",".join('"' + path.as_posix().replace('"', '""') + '"' for path in paths)
            return _new_tagger(f" -u {shlex.quote(listed)}")
    except OSError as error:
        raise InputError(f"cannot copy the user dictionary: {error.strerror}; TMPDIR chooses the folder") from None


def _new_tagger(options: str = "") -> Any:
    import ipadic
    import MeCab

    return MeCab.Tagger(ipadic.MECAB_ARGS + options)


def tokenize(sources: Sequence[Source], user_dic: "UserDictionary | None" = None) -> Tokens:
    """Normalise a batch of documents, split them into sentences and segments, and tokenise each segment."""
    copies = respell("".join(source.text + "\n" for source in sources))
    if SILENT not in copies:
        return _tokenize(copies, sources, user_dic)
    # A SILENT placeholder inside a word such as です would break the patterns. Remove them, and map offsets back after.
    kept, compact, parts = code_points(copies) != ord(SILENT), [], []
    origins = _origins(sources)
    for source, (start, stop) in zip(sources, pairwise(origins), strict=True):
        if source.sentences is None:
            parts.append(copies[start:stop].replace(SILENT, ""))
            compact.append(Source(parts[-1][:-1]))
        else:  # the caller's sentence offsets must stay valid
            kept[start:stop] = True
            parts.append(copies[start:stop])
            compact.append(source)
    tokens = _tokenize("".join(parts), compact, user_dic)
    places, before, after = np.flatnonzero(kept), np.array(origins), np.array(_origins(compact))

    def restore(offsets: Array, document: Array) -> Array:
        return places[after[document] + offsets] - before[document]

    tokens.texts = [source.text for source in sources]
    tokens.start, tokens.end = restore(tokens.start, tokens.document), restore(tokens.end, tokens.document)
    tokens.sentence_span = restore(tokens.sentence_span, tokens.sentence_document[:, None])
    return tokens


def _origins(sources: Sequence[Source]) -> list[int]:
    """Return the offset of each source in the joined text, followed by that text's length."""
    return list(accumulate((len(source.text) + 1 for source in sources), initial=0))


def _tokenize(copies: str, sources: Sequence[Source], user_dic: "UserDictionary | None") -> Tokens:
    if all(source.sentences is None for source in sources):
        text = as_typed(copies)
    else:
        placed = zip(sources, pairwise(_origins(sources)), strict=True)
        text = "".join(_within_sentences(copies[start : stop - 1], source) + "\n" for source, (start, stop) in placed)
    sentences, segments = _lay_out(text, sources)
    if EMOTE in text:  # an emoji or emoticon at the end of a sentence acts as its full stop
        ends = {sentence[-1] for sentence in sentences}
        text = _EMOTES.sub(lambda run: "。".ljust(len(run[0]), SILENT) if run.end() in ends else run[0], text)
    for blank in "\n" + MASKS:
        text = text.replace(blank, " ")
    parse = tagger(user_dic).parse
    lines = (" ".join([text[start:end] for start, end in pieces]).replace(SILENT, "") for _, pieces in segments)
    entries: list[str] = []
    distinct: dict[str, str] = {}  # words repeat, so a long text needs far less memory if they share their strings
    while output := [parse(line).removesuffix("EOS\n") for line in islice(lines, _LINES_AT_ONCE)]:
        found = _split_compounds("".join(output)).split("\n")[:-1]
        entries += map(distinct.setdefault, found, found)
    words = _words.columns(entries)

    # MeCab gives no offsets, but its tokens cover the visible characters in order, so their lengths determine them.
    codes = code_points(text)
    flat = [(number, *piece) for number, (_, pieces) in enumerate(segments) for piece in pieces]
    piece_segment, piece_start, piece_end = np.array(flat, np.int64).reshape(-1, 3).T
    positions = ranges(piece_start, piece_end - piece_start)
    visible = codes[positions] > ord(" ")
    positions, bounds = positions[visible], prefix_sums(words.length)
    piece = np.arange(len(flat)).repeat(piece_end - piece_start)[visible]
    segment = piece_segment[piece[bounds[:-1]]]
    start, end = positions[bounds[:-1]], positions[bounds[1:] - 1] + 1
    if SILENT in text:
        end = np.minimum(upcoming(codes != ord(SILENT))[end], piece_end[piece[bounds[1:] - 1]])

    table = np.array(sentences, np.int64).reshape(-1, 4)
    document, origin, spans = table[:, 0], table[:, 1], table[:, 2:]
    segment_sentence = np.array([sentence for sentence, _ in segments], np.int64)
    shift = origin[segment_sentence[segment]]
    texts = [source.text for source in sources]
    spans, index = spans - origin[:, None], np.arange(len(document)) - document.searchsorted(document)
    return Tokens(texts, entries, words, start - shift, end - shift, segment, segment_sentence, spans, document, index)


def _within_sentences(copy: str, source: Source) -> str:
    """Apply `as_typed` to each given sentence separately. If segments are given too, nothing is masked."""
    if source.segments is not None:
        return punctuate(copy)
    parts = list(pairwise(sorted({0, *(edge for span in source.sentences or () for edge in span), len(copy)})))
    lines = as_typed("".join(copy[start:end] + "\n" for start, end in parts))
    return "".join(lines[start + number : end + number] for number, (start, end) in enumerate(parts))


def _split_compounds(output: str) -> str:
    """Split IPADIC's compound particles (について, という): their verbs start a bunsetsu and can be predicates."""
    pieces = output.split(_COMPOUND)
    for number in range(len(pieces) - 1):
        before, newline, surface = pieces[number].rpartition("\n")
        pieces[number] = before + newline + _compound(surface)
        pieces[number + 1] = pieces[number + 1][pieces[number + 1].index("\n") :]
    return "".join(pieces)


@cache
def _compound(surface: str) -> str:
    """Return MeCab lines for the parts of a compound particle. The first part keeps the whole as its lemma."""
    particle = next((each for each in ("に", "とか", "と", "を", "って") if surface.startswith(each)), surface)
    rest = tagger().parse(f"それ {particle} {surface.removeprefix(particle)}").split("\n")[:-2]
    while rest and sum(entry.index("\t") for entry in rest) > len(surface) - len(particle):
        del rest[0]
    return "\n".join([f"{particle}{_COMPOUND}*,*,*,{surface}", *rest])


def _lay_out(text: str, sources: Sequence[Source]) -> tuple[list[tuple[int, ...]], list[tuple[int, list[Span]]]]:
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
