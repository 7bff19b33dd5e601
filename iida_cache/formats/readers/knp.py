"""Reads the output of KNP, KWJA or Juman++. Only the sentences are kept; their analysis is discarded."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from iida_cache.formats.input_file import InputFile
from iida_cache.formats.readers.sentences import DocumentBuilder, SentenceLines, sentence_lines
from iida_cache.formats.records import Record

PARENTHESIS = re.compile(r"括弧始:(\S) 括弧終:(\S) 括弧位置:(\d{1,9})")
UNIT = re.compile(r"([*+])(?: (-?\d+)[DPIA])?(?: +(<.*>))?")

_NUMBERED_UNIT = re.compile(r"[*+] \d+ -?\d+[DPIA](?: .*)?")  # the Kyoto corpus numbers its * and + lines
_TAGS = re.compile(r" (\w{1,3}詞|特殊|接頭辞|接尾辞|未定義語) \d+ ([^ ]+) \d+ ")
_ESCAPES = {"\\␣": " ", "\\ ": " ", "\\t": "\t"}
_WIDENED = {"　": " ", "”": '"', "＜": "<", "＞": ">"}  # Juman++ widens these and flags them 元半角


class KnpWord(NamedTuple):
    surface: str  # empty on an @ line, which gives an alternative analysis of the previous word
    pos: str
    subclass: str


def read_word(line: str) -> KnpWord | None:
    """Parse a morpheme line such as `本 ほん 本 名詞 6 普通名詞 1 * 0 * 0`. Return None for any other line."""
    tags = _TAGS.search(line)
    if not tags:
        return None
    forms = line[: tags.start()]  # surface, reading and lemma
    parts, third = forms.split(), forms[: len(forms) // 3]
    if forms.count(" ") == 2:
        surface = forms.partition(" ")[0]
    elif forms == f"{third} {third} {third}":  # spaces inside a word are not escaped
        surface = third
    elif len(parts) == 3:
        surface = parts[0]
    else:
        return KnpWord("", tags[1], tags[2]) if forms.startswith("@ ") else None
    if surface in _WIDENED and "元半角" in line:
        surface = _WIDENED[surface]
    return KnpWord(_ESCAPES.get(surface, surface), tags[1], tags[2]) if surface else None


def read(file: InputFile) -> Iterator[Record]:
    """Read the file as one document. KNP splits parentheticals off as sentences, so they are put back in place."""
    document = DocumentBuilder(file)
    for block in sentence_lines(file):
        if block.end == "EOT":
            raise file.error(block.number, "KNP format has no EOT; for SynCha's output, use --from cabocha")
        text, comments = _sentence(file, block)
        if (aside := PARENTHESIS.search(comments)) and document.offset:
            host, place = document.pop(), int(aside[3])
            text = host[:place] + aside[1] + text + aside[2] + host[place:]
        document.add(block, text)
    if document.text.strip():
        yield document.record()


def _sentence(file: InputFile, block: SentenceLines) -> tuple[str, str]:
    """Return the sentence's text and its comment lines."""
    words: list[str] = []
    comments: list[str] = []
    for number, line in block.lines:
        if UNIT.fullmatch(line):  # match the whole line, since a word may itself be * or +
            continue
        if word := read_word(line):
            words.append(word.surface)
        elif line.startswith(("#", ";;")):
            if words and line.startswith("# S-ID:"):
                raise file.error(number, "the sentence before this one has no EOS; add it")
            comments.append(line)
        elif not _NUMBERED_UNIT.fullmatch(line):
            remedy = "try --from cabocha or ntc" if "\t" in line or line.count(" ") == 7 else "run knp with -tab"
            raise file.error(number, f"KNP format has a word, + or * here, not {line[:30]!r}; {remedy}")
    return "".join(words), " ".join(comments)
