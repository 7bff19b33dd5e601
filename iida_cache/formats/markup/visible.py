"""Builds the visible copy of a marked-up text, which `frontend.text.markup` describes."""

import re

from iida_cache.frontend.text.labels import opens_with_label
from iida_cache.frontend.text.markup import CONTINUED, HIDDEN, NAME_END, NAME_START, OPENING, plain

_ONE_WORD = re.compile(r"[\w.+#-]*", re.ASCII)
_LATIN_EDGES = re.compile("[!-~][0-9A-Za-z]")
_FINISHED = re.compile("(?:です|ます|ません|[でま]した|ください)[かねよ]?$|[だたるいの][よね]$")
_CONTEXT = 200  # characters on each side of a wrapped line's end that are looked at, markup included


class VisibleCopy:
    """Starts as the text itself. Every method takes offsets into the text, and keeps its length."""

    def __init__(self, text: str) -> None:
        self.text, self._characters = text, [*text]
        self._wraps: list[tuple[int, int]] = []

    def hide(self, start: int, end: int, *, opening: bool = False) -> None:
        """With `opening`, the markup belongs to the word after it, so nothing is inserted between the two."""
        self._characters[start:end] = (OPENING if opening else HIDDEN) * (end - start)

    def show(self, start: int, end: int) -> None:
        self._characters[start:end] = self.text[start:end]

    def end_line(self, start: int, end: int, breaks: int = 1) -> None:
        """Markup that ends a sentence, such as </p>."""
        self._characters[start:end] = ("\n" * breaks).ljust(end - start, HIDDEN)[: end - start]

    def decode(self, start: int, end: int, characters: str) -> None:
        """An escape, such as &amp;, that stands for these characters."""
        self._characters[start:end] = characters.ljust(end - start, CONTINUED)[: end - start]

    def code(self, start: int, end: int) -> None:
        """Inline code, with markup on both sides. It is read as one noun, so it has no predicates and no insertions."""
        if not _ONE_WORD.fullmatch(self.text, start, end):
            self._characters[start - 1], self._characters[end] = NAME_START, NAME_END

    def wrap(self, start: int, end: int) -> None:
        """A line break that only wraps a paragraph or a subtitle. Japanese runs on there with no blank."""
        self.hide(start, end)
        self._wraps.append((start, end))

    def finished(self) -> str:
        copy = "".join(self._characters)
        for start, end in self._wraps:
            before, after = plain(copy[max(start - _CONTEXT, 0) : start]), plain(copy[end : end + _CONTEXT])
            if opens_with_label(after):
                self._characters[start] = "\n"
            elif _LATIN_EDGES.match(before[-1:] + after[:1]) or _FINISHED.search(before[-6:]):
                self._characters[start] = " "  # the sentence splitter decides whether a blank ends a sentence
        return "".join(self._characters)


def line_starts(text: str, ending: str = r"\r\n?|\n") -> list[int]:
    """The offset of each line, and last the text's length."""
    return [0, *(found.end() for found in re.finditer(ending, text)), len(text)]
