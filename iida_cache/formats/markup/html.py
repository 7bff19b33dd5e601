"""Web pages. Tags, scripts, code blocks and the readings of ruby are hidden, and block elements end a sentence."""

import re
from html import escape, unescape
from html.parser import HTMLParser
from itertools import pairwise

from iida_cache.document import Markup
from iida_cache.formats.markup.visible import VisibleCopy, line_starts
from iida_cache.frontend.source import Source

# All other elements are blocks. One with a hyphen in its name is a site's own, and is taken to be inline.
_INLINE = frozenset(
    """a abbr b bdi bdo big c cite code data del dfn em font i img ins kbd label lang mark nobr q rb rp rt rtc ruby s
    samp script small span strike strong style sub sup svg time tt u v var wbr math""".split()
)
_NOT_PROSE = frozenset("title script style template noscript pre textarea select svg math iframe rt rp rtc".split())
_READINGS, _CODE = ("rt", "rp", "rtc"), ("code", "kbd", "samp", "tt")
_FOOTNOTE = re.compile(r"\[.{1,12}\]|[※*]\d*|\d+\)")  # what a <sup> holds when it is no exponent
_SPECIAL = re.compile(r"(?P<reference>&#?[0-9A-Za-z]{1,32};?)|[ \t]*+[\r\n][ \t\r\n]*+|[ \t]++")


def source(text: str) -> Source:
    hide_html(copy := VisibleCopy(text), text)
    return Source(text, markup=Markup(copy.finished(), escaped))


def escaped(word: str) -> str:
    return escape(word, quote=False)


def hide_html(copy: VisibleCopy, html: str) -> None:
    """Hide the markup of `html`, which is the copy's text, or that text with all but its HTML blanked out."""
    skipped: list[str] = []  # the open element that holds no prose, once for each time that it is nested
    code = raised = None  # where the open inline code and the open <sup> start
    for (start, kind, tag), (end, _, _) in pairwise([*_Parser(html).events, (len(html), "", "")]):
        if skipped and skipped[-1] in _READINGS and (tag in (*_READINGS, "rb", "ruby") or tag not in ("", *_INLINE)):
            skipped.pop()  # their end tags are optional
        if kind == "data" and not skipped:
            _read_data(copy, html, start, end)
        elif tag and tag not in _INLINE and "-" not in tag:
            copy.end_line(start, end)
        else:
            copy.hide(start, end, opening=kind == "start" and not skipped and tag not in (*_NOT_PROSE, "img", "v"))
        if kind == "start" and tag in (skipped[-1:] or _NOT_PROSE):
            skipped.append(tag)
        elif kind == "end" and tag in skipped[-1:]:
            skipped.pop()
        elif tag == "sup":
            if kind == "end" and raised is not None and _FOOTNOTE.fullmatch(copy.prose(raised, start)):
                copy.hide(raised, start)
            raised = start if kind == "start" else None
        elif tag in _CODE and not skipped:
            if kind == "end" and code is not None and code < start:
                copy.code(code, start)
            code = end if kind == "start" else None


def _read_data(copy: VisibleCopy, html: str, start: int, end: int) -> None:
    for found in _SPECIAL.finditer(html, start, end):
        if found["reference"]:
            if (decoded := unescape(found[0])) != found[0]:
                copy.decode(*found.span(), decoded)
        elif "\n" in found[0] or "\r" in found[0]:
            copy.wrap(*found.span())


class _Parser(HTMLParser):
    """Lists where each tag, run of text and comment starts. Each ends where the next starts."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.events: list[tuple[int, str, str]] = [(0, "other", "")]  # the offset, the kind, and a tag's name
        self._lines = line_starts(html, "\n")
        self.feed(html.replace("&", "x").replace("<![", "<!x"))  # the parser raises on some of these
        self._add("other")  # as in a browser, a tag or a comment that is never closed takes the rest

    def _add(self, kind: str, tag: str = "") -> None:
        line, column = self.getpos()
        self.events.append((self._lines[line - 1] + column, kind, tag.partition(".")[0]))  # WebVTT has <c.red>

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._add("start", tag)

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        self._add("empty", tag)

    def handle_endtag(self, tag: str) -> None:
        self._add("end", tag)

    def handle_data(self, data: str) -> None:
        self._add("data")

    def handle_comment(self, data: str) -> None:
        self._add("other")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]
