"""SynCha's output: a CaboCha lattice with a fourth column for predicates and their arguments."""

from collections.abc import Iterator
from itertools import pairwise

from iida_cache.api.analysis import Analysis
from iida_cache.arguments import Case
from iida_cache.formats.records import Record
from iida_cache.formats.writers.base import Writer
from iida_cache.formats.writers.word_lines import Chunk, word_lines
from iida_cache.restore.trees import Word

_CASES = {Case.NOM: "ga", Case.ACC: "o", Case.DAT: "ni"}


class SynchaWriter(Writer):
    """Leaves out exophors, scores and document ids, which the format cannot express."""

    def render(self, analysis: Analysis, record: Record, number: int) -> str:
        sentences = list(word_lines(analysis))
        marks = _marks(analysis, [chunk for sentence in sentences for chunk in sentence])
        lines: list[str] = []
        for sentence in sentences:
            for index, chunk in enumerate(sentence):
                lines += _chunk(index, chunk, marks)
            lines.append("EOS")
        return "\n".join([*lines, "EOT\n"])


def _marks(analysis: Analysis, chunks: list[Chunk]) -> dict[int, dict[str, object]]:
    """The fourth-column attributes (id, eq, ga, o, ni, type) of each token that has any, keyed by its end offset."""
    ends = sorted({each.head[1] for predicate in analysis.predicates for each in predicate.arguments if each.head})
    ids = {end: number for number, end in enumerate(ends, 1)}
    marks: dict[int, dict[str, object]] = {end: {"id": number} for end, number in ids.items()}
    for number, entity in enumerate((each for each in analysis.entities if len(each.mentions) > 1), 1):
        for mention in entity.mentions:
            marks.setdefault(mention.head[1], {})["eq"] = number
    # As in the NAIST Text Corpus, the predicate 提出する is marked on its する.
    light = {one.end: other.end for chunk in chunks for one, other in pairwise(chunk.words) if _is_light(one, other)}
    heads = {predicate.head[1] for predicate in analysis.predicates}
    for predicate in analysis.predicates:
        end = predicate.head[1]
        links = {_CASES[each.case]: ids[each.head[1]] for each in predicate.arguments if each.head}
        marks.setdefault(light[end] if end in light and light[end] not in heads else end, {}).update(links, type="pred")
    return marks


def _is_light(noun: Word, verb: Word) -> bool:
    return noun.is_a("名詞") and verb.lemma == "する"


def _chunk(index: int, chunk: Chunk, marks: dict[int, dict[str, object]]) -> Iterator[str]:
    words = [word for word in chunk.words if not word.surface.isspace()]
    head, function, score = 0, 0, 0.0
    if node := chunk.node:
        places = {word.start: place for place, word in enumerate(words)}
        content, score = node.words[node.content], node.confidence if node.head else 0
        head, function = places[content.start], places[[content, *node.ending][-1].start]
    yield f"* {index} {chunk.head}D {head}/{function} {score:.6f}"
    for word in words:
        conjugation = ["" if tag == "*" else tag for tag in word.tags[4:6]]
        features = [*word.tags[:4], *conjugation, *word.tags[6:9], "", "", "", ""][:11]
        attributes = " ".join(f'{key}="{value}"' for key, value in sorted(marks.get(word.end, {}).items()))
        yield f"{word.surface}\t{','.join(features)}\tO\t{attributes}"
