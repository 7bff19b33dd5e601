"""Removing control characters from the user's text, so that printing it cannot send commands to the terminal."""

import re

# Control characters, overrides of the writing direction, and lone surrogates.
_STEERING = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
_ON_ONE_LINE = re.compile(f"[\t\n\r{_STEERING}]")
_ON_MANY_LINES = re.compile(f"[{_STEERING}]")
_RETURN = re.compile("\r\n?")


def one_line(text: str) -> str:
    """Replace each line break, tab and control character with a space."""
    return _ON_ONE_LINE.sub(" ", text)


def harmless(text: str) -> str:
    """Like `one_line`, but keep line breaks and tabs. A lone CR could overwrite a line, so it becomes a line feed."""
    return _ON_MANY_LINES.sub(" ", _RETURN.sub("\n", text))
