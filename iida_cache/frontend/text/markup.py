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
NAME_START, NAME_END = "\ufdd1", "\ufdd2"  # enclose text that is read as one noun, such as inline code

_CODES = dict.fromkeys(map(ord, HIDDEN + OPENING + CONTINUED + LABEL + NAME_START + NAME_END))


def plain(visible: str) -> str:
    """Return the prose in a stretch of a visible copy."""
    return visible.translate(_CODES)


def hidden(match: re.Match[str]) -> str:
    """A replacement for `re.sub` that hides the match."""
    return HIDDEN * len(match[0])
