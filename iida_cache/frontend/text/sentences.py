"""Splits normalised text into sentences, and sentences into segments, each of which gets one dependency tree."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from iida_cache.document import Span
from iida_cache.frontend.text.masks import BREAK, CLOSERS, EMOTE, LAYOUT, MASKS, OPENERS, PARTICLE, SILENT, lazy
from iida_cache.frontend.text.pauses import HINTS, QUOTATIVE, pauses

MAX_SENTENCE = 300  # characters; parsing is quadratic in a sentence's length, so longer ones are cut

_BLANK = " \n" + SILENT
_LINE = re.compile(f"[^{_BLANK}][^\n]*")
_BRACKET = re.compile(f"[{OPENERS}{CLOSERS}]")
_PARENTHESIS = re.compile("[（）]")
_ASIDE = re.compile("[（【：]")
_LABEL_END = re.compile("[】：]")
_SILENCE = re.compile(f"{SILENT}*")
_STOP = re.compile(
    f"[。！？‼⁉{BREAK}](?:[。！？‼⁉…．{SILENT}{EMOTE}{BREAK}]| (?={EMOTE}))*[{CLOSERS}]*(?:{LAYOUT}+(?:{BREAK}+|$))?"
)
_LATIN = "０-９Ａ-Ｚａ-ｚ／＝＆＃"
_CONTINUES = re.compile(
    f"{QUOTATIVE}|(?<=[{_LATIN}][！？])[{_LATIN}]|[ａ-ｚ＿]{{1,20}}＝|[のがはにも](?![ぁ-ん])|みたいな"
)
_AFTER_PERIOD = re.compile("って|と[、思言]")
_AFTER_BRACKET = lazy(f"{QUOTATIVE}|[のがはにもでやへだ。！？]|から|みたい")
_SPEECH_END = lazy("。|[ぁ-んー][！？]")  # the mark in the title 「ラブライブ！二期」 ends no sentence
_NEXT_SPEECH = lazy("[たるいよねだすかぞわ]」「")
_ANY_MARK = re.compile(f"[。！？‼⁉{BREAK}{HINTS}]")
# A heading or a speaker's name at the start of a sentence: 【重要】, 田中: or Q:
_LABEL = lazy(
    f"[ {MASKS}]*(?:【(?P<tag>[^【】]{{1,30}})】(?!{PARTICLE}|とい)"
    "|(?P<speaker>[ァ-ヿ一-鿿々Ａ-Ｚａ-ｚ][ァ-ヿ一-鿿々Ａ-Ｚａ-ｚ０-９]{0,9}(?:さん)?)：(?![０-９／：]))"
)
_CUTS = [re.compile(f"(?s).*{boundary}") for boundary in ("[。！？]", "、", " ", "[ぁ-ん](?![ぁ-ん\0])")]


def split_sentences(text: str, start: int, end: int) -> Iterator[Span]:
    """Yield the spans of the sentences in `text[start:end]`, without outer spaces. A line break always ends one."""
    for line in _LINE.finditer(text, start, end):
        begin, finish = line.span()
        if text[finish - 1] == "。" and not _ANY_MARK.search(text, begin, finish - 1):  # most lines
            yield from cut(text, begin, finish)
            continue
        for stop in [*(begin + each for each in _stops(line[0])), finish]:
            yield from cut(text, begin, stop)
            begin = stop


def cut(text: str, start: int, end: int) -> Iterator[Span]:
    """Yield a sentence's trimmed span, or several if it exceeds MAX_SENTENCE. `_CUTS` ranks the places to cut."""
    piece = text[start:end]
    start, end = end - len(piece.lstrip(_BLANK)), start + len(piece.rstrip(_BLANK))
    while end - start > MAX_SENTENCE:
        limit = start + MAX_SENTENCE
        matches = (pattern.match(text, start + MAX_SENTENCE // 3, limit) for pattern in _CUTS)
        stop = next((match.end() for match in matches if match), limit)
        yield start, _with_mark(text, start + len(text[start:stop].rstrip(_BLANK)))
        start = stop
        while text[start] in _BLANK:
            start += 1
    if start < end:
        yield start, _with_mark(text, end)


def _with_mark(text: str, end: int) -> int:
    """Move `end` past SILENT characters (a voicing mark, the rest of a URL), which belong to the one before."""
    silence = text.startswith(SILENT, end) and _SILENCE.match(text, end)
    return silence.end() if silence else end


def split_segments(text: str, start: int, end: int) -> list[list[Span]]:
    """Split a sentence into segments: the main one, then each label and parenthetical.

    A segment is a list of spans, called pieces. 猫（三歳）が寝た gives those of [猫, が寝た] and [三歳].
    """
    if not _ASIDE.search(text, start, end):
        return [[(start, end)]]
    host, asides, position = [], [], start
    while _LABEL_END.search(text, position, end) and (label := _LABEL().match(text, position, end)):
        asides.append([label.span("tag" if label["tag"] else "speaker")])
        position = label.end()
    for opening, closing in _bracketed(_PARENTHESIS, text, position, end):
        host.append((position, opening))
        asides.append([(opening + 1, closing - 1)])
        position = closing
    segments = [[*host, (position, end)], *asides]
    return [pieces for pieces in segments if any(text[a:b].strip(_BLANK + MASKS) for a, b in pieces)] or [
        [(start, end)]
    ]


def _stops(line: str) -> list[int]:
    """Return the offsets inside one line at which a sentence ends."""
    marks = [mark for mark in _STOP.finditer(line) if mark.end() < len(line)]
    if unmarked := pauses(line):
        marks = sorted(marks + unmarked, key=re.Match.end)
    quoted = _bracketed(_BRACKET, line, 0, len(line)) if marks or "」「" in line else []
    stops = [*_outside_brackets(line, marks, quoted[::-1])]
    # Speech that opens a sentence is split too. In mid-sentence it is not, or the subject would be parted from 言った.
    for opening, closing in quoted:
        start = stops[place - 1] if (place := bisect_right(stops, opening)) else 0
        if line[opening] == "「" and not line[max(start, opening - MAX_SENTENCE) : opening].strip(_BLANK + MASKS):
            speech = line[opening + 1 : closing - 1]
            inner = [opening + 1 + each for each in _stops(speech) if _SPEECH_END().search(speech, each - 4, each)]
            stops[place:place] = inner + [closing] * bool(len(speech) > 6 and _NEXT_SPEECH().match(line, closing - 2))
    return stops


def _outside_brackets(line: str, marks: list[re.Match[str]], quoted: list[Span]) -> Iterator[int]:
    """Yield the marks that end a sentence. `quoted` has the pairs of brackets, last first, and is used up."""
    for mark in marks:
        while quoted and quoted[-1][1] <= mark.start():
            quoted.pop()
        if quoted and quoted[-1][0] < mark.start():
            closes = mark.end() >= quoted[-1][1]
            if closes and not _AFTER_BRACKET().match(line, mark.end()):
                yield mark.end()
        elif not (_AFTER_PERIOD if mark[0][-1] in "。" + BREAK else _CONTINUES).match(line, mark.end()):
            yield mark.end()


def _bracketed(brackets: re.Pattern[str], text: str, start: int, end: int) -> list[Span]:
    """Return the spans of the outermost bracket pairs. A bracket not closed within MAX_SENTENCE is ignored."""
    pairs: list[Span] = []
    waiting: dict[str, list[int]] = {}
    for bracket in brackets.finditer(text, start, end):
        if bracket[0] in OPENERS:
            waiting.setdefault(CLOSERS[OPENERS.index(bracket[0])], []).append(bracket.start())
        elif waiting.get(bracket[0]):
            opening = waiting[bracket[0]].pop()
            if bracket.end() - opening <= MAX_SENTENCE:
                while pairs and pairs[-1][0] > opening:
                    pairs.pop()
                if not pairs or pairs[-1][1] <= opening:
                    pairs.append((opening, bracket.end()))
    return pairs
