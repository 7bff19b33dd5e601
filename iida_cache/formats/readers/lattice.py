"""Reads CaboCha's lattice format (-f1) and its variants: SynCha's output and the NAIST Text Corpus (NTC)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from iida_cache.errors import InputError
from iida_cache.formats.input_file import InputFile
from iida_cache.formats.readers.sentences import DocumentBuilder, SentenceLines, sentence_lines
from iida_cache.formats.records import Record
from iida_cache.frontend.given_trees import GivenTree, entity_class

_CHUNK = re.compile(r"\* (\d{1,9}) (-?\d{1,9})[DPIAOFZBX]{1,2}(?: [^\t]*)?")
_TREE_LINE = re.compile(r"-[D| ]*[D|] *$")
_ENTITY_COLUMN = {3: 2, 4: 2, 7: 6, 8: 6}  # by the number of columns: 7 in CaboCha 0.5, and 8 in NTC


@dataclass
class _Sentence:
    words: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    entities: list[tuple[int, int, int]] = field(default_factory=list)


def read_cabocha(file: InputFile) -> Iterator[Record | InputError]:
    """Read sentences with their bunsetsu, dependency heads and named entities. EOT separates documents."""
    return _read(file, parsed=True)


def read_ntc(file: InputFile) -> Iterator[Record | InputError]:
    """Read the sentences and discard their annotation."""
    return _read(file, parsed=False)


def _read(file: InputFile, *, parsed: bool) -> Iterator[Record | InputError]:
    document: DocumentBuilder | None = DocumentBuilder(file)  # None while skipping the rest of a bad document
    trees: list[GivenTree] = []
    count = 1
    for block in sentence_lines(file):
        try:
            if document is not None and block.end != "EOT":
                sentence = _sentence(file, block, document.offset)
                document.add(block, "".join(sentence.words))
                trees.append(GivenTree(sentence.starts, sentence.heads, sentence.entities))
            elif document is not None and block.lines:
                raise file.error(block.number, "this sentence has no EOS before EOT; add it")
        except InputError as error:
            document = None
            yield error
        if block.end == "EOT":
            if document is not None:
                yield document.record(trees if parsed else None, count)
            document, trees, count = DocumentBuilder(file), [], count + 1
    if document is not None and document.text.strip():
        yield document.record(trees if parsed else None, count)


def _sentence(file: InputFile, block: SentenceLines, offset: int) -> _Sentence:
    sentence, chunk_lines = _Sentence(), []
    for number, line in block.lines:
        if chunk := _CHUNK.fullmatch(line):
            if int(chunk[1]) != len(sentence.heads):
                raise file.error(number, f"bunsetsu {len(sentence.heads)} is due here, so a line or an EOS is missing")
            sentence.starts.append(offset)
            sentence.heads.append(int(chunk[2]))
            chunk_lines.append(number)
        elif line.startswith("#! ") or ("\t" not in line and line.startswith("#!" if sentence.heads else "#")):
            continue
        elif not sentence.heads:
            remedy = "run cabocha with -f1" if "\t" in line or _TREE_LINE.search(line) else "check --from"
            raise file.error(number, f"a sentence starts with a bunsetsu such as `* 0 1D`, not {line[:30]!r}; {remedy}")
        else:
            surface, entity = _word(file, number, line)
            if entity:
                sentence.entities.append((offset, offset + len(surface), entity))
            sentence.words.append(surface)
            offset += len(surface)
    ends = [*sentence.starts[1:], offset]
    for number, start, end, head in zip(chunk_lines, sentence.starts, ends, sentence.heads, strict=False):
        if start == end:
            raise file.error(number, "this bunsetsu has no words")
        if not -1 <= head < len(sentence.heads) and block.end:
            raise file.error(number, f"this bunsetsu depends on number {head}, which its sentence lacks")
    return sentence


def _word(file: InputFile, number: int, line: str) -> tuple[str, int]:
    """Return a token's surface form and its named-entity class (0 for none)."""
    columns = line.split("\t")
    if len(columns) == 1 and len(columns := line.split(" ")) == 8 and not columns[3].isascii():  # NTC's knp layout
        return columns[0], 0
    if "\t" not in line or not columns[0]:
        raise file.error(number, f"a word, a TAB and its tags are due here, not {line[:30]!r}")
    place = _ENTITY_COLUMN.get(len(columns))
    return columns[0], entity_class(columns[place]) if place else 0
