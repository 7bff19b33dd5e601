"""Subtitles in SRT, WebVTT and ASS. Only the text of the cues is read, and a cue's voice or name is its speaker."""

import re
from collections.abc import Callable, Iterator
from html import unescape
from itertools import pairwise

import pysubs2

from iida_cache.document import Markup, Span, Turn
from iida_cache.errors import InputError
from iida_cache.formats.markup import html
from iida_cache.formats.markup.visible import VisibleCopy
from iida_cache.frontend.source import Source
from iida_cache.frontend.text.markup import plain

Cue = tuple[Span, str]  # where its text lies in the file, and its speaker if the file names one

_TIMES = re.compile(r"-->[^\r\n]*")
_EVENT = re.compile(r"(?<![^\r\n])[ \t]*(?:Dialogue|Comment):[^\r\n]*")
_VOICE = re.compile(r"<v(?:\.[^\s>]+)?[ \t]+([^<>]{1,100})>")
_WORD_TIME = re.compile(r"<\d[\d:.]*>|\{\\[^{}]*\}")
_NEW_VOICE = re.compile(r"(?:\r\n?|\n|\\N)(?=[-－‐―]|<v[ .])")
# A sentence that stops at one of these goes on in the next cue.
_UNFINISHED = re.compile("(?:[を、→➡]|[^ぁ-ん][がはにの])$")
_WIDE = str.maketrans("<>{}\\", "＜＞｛｝＼")


def srt_source(text: str) -> Source:
    return _source(text, _timed_cues(text, "srt"), without_markup)


def vtt_source(text: str) -> Source:
    return _source(text, _timed_cues(text, "vtt"), html.escaped)


def ass_source(text: str) -> Source:
    return _source(text, _events(text), without_markup, ass=True)


def without_markup(word: str) -> str:
    """SRT and ASS have no escapes, so a character that would be markup is written in full width."""
    return word.translate(_WIDE)


def _parsed(text: str, form: str) -> pysubs2.SSAFile:
    try:
        events = pysubs2.SSAFile.from_string(re.sub("\r\n?", "\n", text), form, keep_html_tags=True)
    except (pysubs2.Pysubs2Error, ValueError, LookupError) as error:
        raise InputError(f"these subtitles are damaged ({error})") from None
    if not events and re.search("[ぁ-ヿ]", text) and not text.startswith(("WEBVTT", "[Script Info]")):
        raise InputError(f"there is no cue in the format {form}; check --from")
    return events


def _timed_cues(text: str, form: str) -> Iterator[Cue]:
    """pysubs2 gives no positions, so each cue's lines are looked up after its times."""
    cursor = 0
    for event in _parsed(text, form):
        times = _TIMES.search(text, cursor)
        cursor, starts = times.end() if times else cursor, []
        # In WebVTT, what follows a blank line is a note or the next cue's name.
        for line in (event.text.partition(r"\N\N")[0] if form == "vtt" else event.text).split(r"\N"):
            if line and (start := text.find(line, cursor)) >= 0:
                cursor = start + len(line)
                starts.append(start)
        if starts:
            voices = [(each.start(), unescape(each[1]).strip()) for each in _VOICE.finditer(text, starts[0], cursor)]
            voices[:0] = [(starts[0], "")] if not voices or voices[0][0] > starts[0] else []
            for (start, voice), (end, _) in pairwise([*voices, (cursor, "")]):
                yield (start, start + len(text[start:end].rstrip())), voice


def _events(text: str) -> Iterator[Cue]:
    for event, line in zip(_parsed(text, "ass"), _EVENT.finditer(text), strict=False):
        if event.text and not (event.is_comment or event.is_drawing):
            start = line.start() + line[0].rindex(event.text)
            yield (start, start + len(event.text)), event.name.strip()


def _source(text: str, found: Iterator[Cue], escape: Callable[[str], str], *, ass: bool = False) -> Source:
    copy, cues, tagged = VisibleCopy(text), [*found], ["x"] * len(text)
    copy.hide(0, len(text))
    for (start, end), _ in cues:
        copy.show(start, end)
        tagged[start:end] = text[start:end]
    if not ass:
        html.hide_html(copy, _NEW_VOICE.sub(lambda line: "x" * len(line[0]), "".join(tagged)))
    for (start, end), _ in cues:
        for tag in (pysubs2.SSAEvent.OVERRIDE_SEQUENCE if ass else _WORD_TIME).finditer(text, start, end):
            copy.hide(*tag.span())
        for code in re.compile(r"\\[Nnh]").finditer(text, start, end) if ass else ():
            if code[0] == r"\h":
                copy.decode(*code.span(), " ")
            elif _NEW_VOICE.match(text, code.start()):
                copy.end_line(*code.span())
            else:
                copy.wrap(*code.span())
    visible = copy.finished()
    for ((start, end), speaker), ((following, _), other) in pairwise(cues):
        if speaker != other or not _UNFINISHED.search(plain(visible[start:end])[-2:]):
            copy.end_line(end, following, 2)  # a label such as （田中） holds for its own cue only
        elif visible[end - 1] in "→➡":
            copy.hide(end - 1, end)
    turns = [Turn(speaker, span) for span, speaker in cues if speaker]
    return Source(text, markup=Markup(copy.finished(), escape), turns=turns)
