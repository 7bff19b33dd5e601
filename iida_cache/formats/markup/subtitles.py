"""Subtitles in SRT, WebVTT and ASS. Only the text of the cues is read, and a cue's voice or name is its speaker."""

import re
import warnings
from collections.abc import Callable, Iterator
from html import unescape
from itertools import pairwise

import pysubs2

from iida_cache.document import Markup, Span, Turn
from iida_cache.errors import InputError
from iida_cache.formats.markup import html
from iida_cache.formats.markup.visible import UNFINISHED, VisibleCopy
from iida_cache.frontend.source import Source
from iida_cache.frontend.text.labels import opens_with_label

Cue = tuple[Span, str]  # where its text lies in the file, and its speaker if the file names one

_TIMES = re.compile(r"-->[^\r\n]*")
_EVENT = re.compile(r"(?<![^\r\n])[^\S\r\n]*Dialogue:[^\r\n]*")
_LINE = re.compile(r"[^\r\n]+")
_BLANK_LINE = re.compile(r"\n\r?\n|\r\r")
_OVERRIDE = re.compile(r"\{[^{}]*\}")
_DRAWING = re.compile(r"\\p[1-9]")
_OTHER_TAG = re.compile(r"(?i)<(?!/?(?:[biuscv]|font|lang|ruby|r[tpb]|span|br)\b[^<>\r\n]*>)")
_VOICE = re.compile(r"<v(?:\.[^\s>]+)?[ \t]+([^<>]{1,100})>")
_WORD_TIME = re.compile(r"<\d[\d:.]*>|\{\\[^{}]*\}")
_VOICE_MARKS = "-－‐―（(≪♪"  # a line that opens with one is another speaker's, or a sound
_NEW_VOICE = re.compile(
    rf"(?:\r\n?|\n|\\N)(?=(?:<[^<>v]{{1,40}}>|\{{[^{{}}]{{1,99}}\}}){{0,4}}(?:[{_VOICE_MARKS}]|<v[ .]))"
)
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
    lines = re.sub("\n{3,}", "\n\n", re.sub("\r\n?", "\n", text))  # long runs take pysubs2 quadratic time
    try:
        with warnings.catch_warnings(action="ignore"):  # about margins and styles, which we do not read
            events = pysubs2.SSAFile.from_string(lines, form, keep_html_tags=True)
    except (pysubs2.Pysubs2Error, ValueError, LookupError) as error:
        raise InputError(f"these subtitles are damaged ({error})") from None
    if not events and re.search("[ぁ-ヿ]", text) and not text.startswith(("WEBVTT", "[Script Info]")):
        raise InputError(f"there is no cue in the format {form}; check --from")
    return events


def _timed_cues(text: str, form: str) -> Iterator[Cue]:
    """pysubs2 gives no positions, so each cue's lines are looked up after its times."""
    # It takes any line with two times for a cue's start, and YouTube gives each word a time.
    cursor, lines = 0, _LINE.sub(lambda line: line[0] if "-->" in line[0] else line[0].replace(":", ";"), text)
    for event in _parsed(lines, form):
        times = _TIMES.search(text, cursor)
        cursor, starts = times.end() if times else cursor, []
        if form == "vtt" and _BLANK_LINE.search(text, cursor, cursor + 4):  # an empty cue
            continue
        # In WebVTT, what follows a blank line is a note or the next cue's name.
        for line in (event.text.partition(r"\N\N")[0] if form == "vtt" else event.text).split(r"\N"):
            if line and (start := lines.find(line, cursor)) >= 0:
                cursor = start + len(line)
                starts.append(start)
        if starts:
            voices = [(each.start(), unescape(each[1]).strip()) for each in _VOICE.finditer(text, starts[0], cursor)]
            voices[:0] = [(starts[0], "")] if not voices or voices[0][0] > starts[0] else []
            for (start, voice), (end, _) in pairwise([*voices, (cursor, "")]):
                yield (start, start + len(text[start:end].rstrip())), voice


def _events(text: str) -> Iterator[Cue]:
    lines = _EVENT.finditer(text)
    for event in _parsed(text, "ass"):
        line = None if event.is_comment else next((each for each in lines if event.text in each[0]), None)
        if line and event.text and not _DRAWING.search(event.text):
            start = line.start() + line[0].rindex(event.text)
            yield (start, start + len(event.text)), event.name.strip()


def _source(text: str, found: Iterator[Cue], escape: Callable[[str], str], *, ass: bool = False) -> Source:
    copy, cues, tagged = VisibleCopy(text), [*found], ["x"] * len(text)
    copy.hide(0, len(text))
    for (start, end), _ in cues:
        copy.show(start, end)
        tagged[start:end] = text[start:end]
    if not ass:
        html.hide_html(copy, _OTHER_TAG.sub("x", _NEW_VOICE.sub(lambda line: "x" * len(line[0]), "".join(tagged))))
    for (start, end), _ in cues:
        for tag in (_OVERRIDE if ass else _WORD_TIME).finditer(text, start, end):
            copy.hide(*tag.span())
        for code in re.compile(r"\\[Nnh]").finditer(text, start, end) if ass else ():
            if code[0] == r"\h":
                copy.decode(*code.span(), " ")
            elif _NEW_VOICE.match(text, code.start()):
                copy.end_line(*code.span())
            else:
                copy.wrap(*code.span())
    for ((start, end), speaker), ((following, stop), other) in pairwise(cues):
        goes_on, line = UNFINISHED.search(copy.prose(start, end)[-2:]), copy.prose(following, stop)
        if speaker != other or not goes_on or line[:1] in _VOICE_MARKS or opens_with_label(line):
            copy.end_line(end, following, 2)  # a label such as （田中） holds for its own cue only
        elif text[end - 1] in "→➡":
            copy.hide(end - 1, end)
    turns = [Turn(speaker, span) for span, speaker in cues if speaker]
    return Source(text, markup=Markup(copy.finished(), escape), turns=turns)
