"""Builds the visible copy of a marked-up text, which `frontend.text.markup` describes."""

import re

from iida_cache.frontend.mecab import tags
from iida_cache.frontend.text.labels import opens_with_label
from iida_cache.frontend.text.markup import CONTINUED, HIDDEN, NAME_END, OPENING, plain

UNFINISHED = re.compile("(?:[を、→➡]|[^ぁ-ん][がはにの])$")  # a line that stops at one of these goes on in the next

_ONE_WORD = re.compile("[0-9A-Za-z]*")
_WITHIN_A_WORD = {HIDDEN: CONTINUED, OPENING: CONTINUED, NAME_END: CONTINUED, "\n": " ", "\r": " "}
_BULLET = re.compile("[※■□●◆◇▼①-⑳]|・(?!・)")
_KATAKANA = re.compile("[ァ-ー]")  # the ・ after it is part of a name
_LATIN_EDGES = re.compile("[!-~][0-9A-Za-z]")
_FINISHED = re.compile("(?:です|ます|ません|[でま]した|ください)[かねよ]?$|[だたるいのわ][よね]$")
_CONTEXT = 200  # characters on each side of a wrapped line's end that are looked at, markup included


class VisibleCopy:
    """Starts as the text itself. Every method takes offsets into the text, and keeps its length."""

    def __init__(self, text: str) -> None:
        self.text, self._characters = text, [*text]
        self._wraps: list[tuple[int, int]] = []
        self._code: list[tuple[int, int]] = []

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
            self._code.append((start, end))

    def wrap(self, start: int, end: int) -> None:
        """A line break that only wraps a paragraph or a subtitle. Japanese runs on there with no blank."""
        self.hide(start, end)
        self._wraps.append((start, end))

    def prose(self, start: int, end: int) -> str:
        return plain("".join(self._characters[start:end]))

    def finished(self) -> str:
        copy = "".join(self._characters)
        for start, end in self._wraps:
            before, after = plain(copy[max(start - _CONTEXT, 0) : start]), plain(copy[end : end + _CONTEXT])
            if opens_with_label(after) or (_BULLET.match(after) and not _KATAKANA.match(before[-1:])):
                self._characters[start] = "\n"
            elif _LATIN_EDGES.match(before[-1:] + after[:1]) or _may_end(before[-6:], after[:6]):
                self._characters[start] = " "  # the sentence splitter decides whether a blank ends a sentence
        for start, end in self._code:
            inside = (_WITHIN_A_WORD.get(each, each) for each in self._characters[start:end])
            self._characters[start - 1 : end + 1] = OPENING, *inside, NAME_END
        return "".join(self._characters)


def _may_end(before: str, after: str) -> bool:
    """A plain ending such as 買った may modify a noun on the next line, but not an adverb or a conjunction."""
    if _FINISHED.search(before):
        return True
    return before.endswith(("た", "だ", "ない")) and tags(after)[0][1] in ("副詞", "接続詞", "感動詞")


def line_starts(text: str, ending: str = r"\r\n?|\n") -> list[int]:
    """The offset of each line, and last the text's length."""
    return [0, *(found.end() for found in re.finditer(ending, text)), len(text)]
