"""Scores of the front end on raw text: its dependencies and its predicates."""

from collections.abc import Sequence

from iida_cache.corpora.gold import Gold
from iida_cache.document import Parse, Span


def dependency_counts(golds: Sequence[Gold], parse: Parse) -> tuple[int, int, int]:
    """Count the right, wrong and missed arcs. Roots are ignored, as is whitespace at the edges of a bunsetsu."""
    wanted = set()
    for number, gold in enumerate(golds):
        words: list[list[Span]] = [[] for _ in gold.chunks]
        for phrase in gold.phrases:
            words[phrase.chunk] += [word for word in phrase.words if gold.text[slice(*word)].strip()]
        spans = [(each[0][0], each[-1][1]) if each else (0, 0) for each in words]
        wanted |= {(number, spans[n], spans[chunk.head]) for n, chunk in enumerate(gold.chunks) if chunk.head >= 0}
    tokens, chunks = parse.tokens, parse.chunks
    spans = list(zip(tokens.start[chunks.first].tolist(), tokens.end[chunks.stop - 1].tolist(), strict=True))
    arcs = zip(tokens.document[chunks.first].tolist(), spans, parse.head.tolist(), strict=True)
    found = {(number, span, spans[head]) for number, span, head in arcs if head >= 0}
    return len(found & wanted), len(found - wanted), len(wanted - found)


def predicate_counts(golds: Sequence[Gold], parse: Parse) -> tuple[int, int, int]:
    """Count the predicates that are right, false and missed. A right one lies in a base phrase that has an argument."""
    token = parse.predicates.token
    places = zip(parse.tokens.document[token].tolist(), parse.tokens.end[token].tolist(), strict=True)
    found = {(number, int(golds[number].phrase_at[end - 1])) for number, end in places}
    wanted = {(number, phrase) for number, gold in enumerate(golds) for phrase in gold.predicates}
    allowed = {(number, slot.predicate) for number, gold in enumerate(golds) for slot in gold.slots}
    return len(found & wanted), len(found - allowed), len(wanted - found)
