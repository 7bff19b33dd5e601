"""Joining the lines of hard-wrapped text, such as mail or text copied from a PDF."""

import re
from itertools import pairwise
from typing import NamedTuple

from rich.cells import cell_len

_LINE = re.compile(r"([ \t\u3000>]*)([^\r\n]*)(\r\n|\r|\n|$)")
_ITEM = re.compile(r"[・･●○■□◆◇▼★☆※①-⑳【]|[-*+#]+\s|[-=─━_*]{3}|[(（]?\d{1,2}[.．)）](?!\d)|第.{1,3}[章節条]\s")
_ENDED = re.compile(r"[。｡．！？!?】]$|[-=─━_*]{3}$")
_UNFINISHED = re.compile("[、､，,「（『をがはにて]$")
_CLOSING = re.compile("[」』）)、。]")
_FULL = 0.7  # a line below this fraction of the usual width was broken on purpose


class _Line(NamedTuple):
    margin: str  # indentation, and the > marks of quoted mail
    text: str
    end: str

    @property
    def width(self) -> int:
        return cell_len(self.margin + self.text)


def unwrap(text: str) -> str:
    """Join wrapped lines. Breaks stay at blank lines, indented paragraphs, list items, headings and sentence ends."""
    lines = [_Line(*match.groups()) for match in _LINE.finditer(text)]
    widths = sorted(line.width for line in lines if line.text) or [0]
    full = _FULL * widths[len(widths) * 3 // 4]
    pieces = [lines[0].margin]
    for line, following in pairwise(lines):  # the last is always empty
        if _runs_on(line, following, full):
            edges = line.text.rstrip()[-1] + following.text[0]
            pieces += [line.text.rstrip(), " " * (edges.isascii() and edges[1].isalnum())]
        else:
            pieces += [line.text, line.end, following.margin]
    return "".join(pieces)


def _runs_on(line: _Line, following: _Line, full: float) -> bool:
    text = line.text.rstrip()
    if not (text and following.text.strip()) or line.margin.count(">") != following.margin.count(">"):
        return False
    if _CLOSING.match(following.text):
        return True
    indented = len(following.margin) > len(line.margin) and not _ITEM.match(text)  # list items have hanging indents
    if indented or _ITEM.match(following.text) or _ENDED.search(text[-3:]) or text.startswith("# "):
        return False
    if text[-1] in "」』" and following.text[0] in "「『":
        return False
    return line.width >= full or bool(_UNFINISHED.match(text[-1]))
