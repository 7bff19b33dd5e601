"""Markup: the parts of a file that are not its prose, such as tags, code and the times of subtitles.

A reader describes them with a *visible copy*: a string as long as the file's text, in which each such character is
replaced by one of the codes below. The front end reads that copy, so its offsets are offsets into the file.
"""

import re

# Apart from CONTINUED, these are Unicode's noncharacters, which are reserved for use inside programs.
HIDDEN = "\uffff"  # is read as if it were not there
OPENING = "\ufffe"  # the same, but it belongs to the word after it, so an insertion goes before it: <b>, ｜
CONTINUED = "\u200b"  # the rest of a character that takes several to write: the amp; of &amp;
LABEL = "\ufdd0"  # a speaker's label, a time stamp or a number, which is part of its sentence but holds no word
NAME_END = "\ufdd2"  # the text from the last OPENING up to this is read as one noun, such as inline code

_CODES = dict.fromkeys(map(ord, HIDDEN + OPENING + CONTINUED + LABEL + NAME_END))


def plain(visible: str) -> str:
    """Return the prose in a stretch of a visible copy."""
    return visible.translate(_CODES)


class Prose:
    """Gives stretches of a text for people to read: without its markup, but with its labels."""

    def __init__(self, text: str, visible: str, origin: int = 0) -> None:
        """`origin` is the offset at which the text starts, if it is a piece of a stream."""
        self._text, self._origin, self.is_marked = text, origin, visible != text
        self.copy = re.sub(f"{LABEL}+", lambda label: text[label.start() : label.end()], visible)

    def __call__(self, start: int, end: int) -> str:
        start, end = start - self._origin, end - self._origin
        piece = self.copy[start:end]
        return piece if piece == self._text[start:end] else plain(piece)


def hidden(match: re.Match[str]) -> str:
    """A replacement for `re.sub` that hides the match."""
    return HIDDEN * len(match[0])
