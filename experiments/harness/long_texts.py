"""Long raw texts, on which the caches are timed."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, islice, pairwise

from iida_cache import CorpusError
from iida_cache.corpora.raw import raw_path, read_raw
from iida_cache.frontend.source import Source
from iida_cache.frontend.text.sentences import split_sentences

LENGTHS = [10, 20, 100, 250, 1000]  # of a document, in sentences
TEXTS = ("news", "kyoto-wiki", "fiction")


def downloaded() -> list[str]:
    found = []
    for name in TEXTS:
        with suppress(CorpusError):
            raw_path(name)
            found.append(name)
    return found


def sentences(name: str) -> list[str]:
    """The start of a raw corpus, taken as one text."""
    every = (text[start:end] for text in read_raw(name) for start, end in split_sentences(text, 0, len(text)))
    if len(found := list(islice(every, LENGTHS[-1]))) < LENGTHS[0]:
        raise CorpusError(f"{name} has {len(found)} sentences, and timing needs at least {LENGTHS[0]}")
    return found


def documents(lines: Sequence[str], length: int) -> list[Source]:
    """Cut a text into documents of so many sentences."""
    pieces = [lines[start : start + length] for start in range(0, len(lines), length)]
    return [Source("".join(each), list(pairwise(accumulate(map(len, each), initial=0)))) for each in pieces]
