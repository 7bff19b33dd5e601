"""Live input: whether a stream of lines agrees with the whole document, and what a turn costs as the stream grows."""

import argparse
import resource
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import iida_cache
from iida_cache import Analysis, Resolver
from iida_cache.api.resolver import resolve_batch
from iida_cache.corpora.corpus import open_corpus
from iida_cache.corpora.gold import Gold
from iida_cache.resolvers.model import KINDS

_CALLS = 200  # turns of each stretch that are also timed as calls of their own


def turns_of(gold: Gold) -> Iterator[tuple[str, str | None]]:
    speakers = {turn.span[0]: turn.speaker for turn in gold.source().turns}
    start = 0
    for line in gold.text.split("\n"):
        yield line, speakers.get(start)
        start += len(line) + 1


def slots(*analyses: Analysis) -> dict[tuple[object, ...], object]:
    return {
        (predicate.head, each.case): each.head or each.referent
        for analysis in analyses
        for predicate in analysis.predicates
        for each in predicate.arguments
    }


def agreement(resolver: Resolver, golds: Sequence[Gold]) -> Counter[bool]:
    """Count the slots that either way of reading fills, by whether both give the same argument."""
    counts = Counter[bool]()
    for gold in golds:
        stream, whole = resolver.stream(), slots(*resolve_batch(resolver, [gold.source()]))
        live = slots(*(stream.add(*turn) for turn in turns_of(gold)))
        counts.update(whole.get(slot) == live.get(slot) for slot in whole.keys() | live.keys())
    return counts


def growth(resolver: Resolver, golds: Sequence[Gold], count: int) -> None:
    """Feed one stream the corpus over and over. Calls are timed between its turns, so both meet the same machine."""
    turns = cycle([turn for gold in golds for turn in turns_of(gold)])
    stream, stretch = resolver.stream(), max(count // 5, 1)
    print("\n| Turns so far | A turn (ms) | × a call on its sentence | Peak MB |\n|--:|--:|--:|--:|")
    for done in range(stretch, count + 1, stretch):
        live = alone = 0.0
        for turn in islice(turns, max(stretch - _CALLS, 0)):
            stream.add(*turn)
        for turn in (timed := [*islice(turns, min(stretch, _CALLS))]):
            start = time.perf_counter()
            stream.add(*turn)
            middle = time.perf_counter()
            resolver(turn[0])
            live, alone = live + middle - start, alone + time.perf_counter() - middle
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
        print(f"| {done:,} | {1000 * live / len(timed):.1f} | {live / alone:.2f} | {peak:.0f} |", flush=True)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", default="genres")
    parser.add_argument("--split", default="dev")
    parser.add_argument("--model", nargs="+", default=KINDS, help="the first one also runs the long stream")
    parser.add_argument("--turns", type=int, default=100_000)
    options = parser.parse_args(arguments)
    golds = open_corpus(options.corpus).read(options.split)
    print("| Model | Slots | The same (%) |\n|---|--:|--:|")
    for name in options.model:
        counts = agreement(iida_cache.load(name), golds)
        print(f"| `{name}` | {counts.total():,} | {100 * counts[True] / max(counts.total(), 1):.2f} |", flush=True)
    growth(iida_cache.load(options.model[0]), golds, options.turns)


if __name__ == "__main__":
    main()
