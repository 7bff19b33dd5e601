"""`Resolver`, the main entry point, which runs the front end and a model on texts and returns their analyses."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain, pairwise
from operator import index
from typing import Any, NamedTuple

from iida_cache.api.analysis import Analysis
from iida_cache.api.results import analyses_of
from iida_cache.api.stream import Stream
from iida_cache.arguments import check_score
from iida_cache.batching import batches
from iida_cache.cache.policy import CachePolicy
from iida_cache.cache.spec import CacheSpec
from iida_cache.document import Bunsetsu, Span
from iida_cache.errors import UsageError
from iida_cache.frontend.source import MAX_CHARACTERS, Source, dialogue_source
from iida_cache.resolvers.fillers import Fillers
from iida_cache.resolvers.model import Model
from iida_cache.workers.parallel import count_jobs, spread, until_failure

Text = str | Sequence[str] | Sequence[tuple[str, str]]


class Resolver:
    """A loaded model together with a cache policy. Get one from `iida_cache.load`.

    Call it on one document, or use `pipe` for many. For 花子は駅前で傘を買った。電車の中に忘れてしまった。 it finds
    that 忘れてしまった omits its subject 花子 and its object 傘.
    """

    def __init__(self, model: Model, cache: str | CachePolicy | None = None, min_score: float | None = None) -> None:
        if isinstance(cache, str) and CacheSpec.parse(cache).zar == "gold":
            raise UsageError(
                "zar=gold needs an annotated corpus, so it is for `evaluate` and the experiments; use zar=own"
            )
        if min_score is not None:
            check_score(min_score)
        self._model, self._policy, self._min_score = model, model.policy(cache), min_score
        self._cache = model.cache if cache is None else cache

    def __repr__(self) -> str:
        return f"Resolver({self._model.kind!r}, cache={self._cache!r})"

    def __call__(self, text: Text, *, predicates: Iterable[Span] | None = None, trace: bool = False) -> Analysis:
        """Resolve one document.

        Args:
            text: A string; or a list of sentences, which keep their boundaries and are joined without a separator;
                or a dialogue's (speaker, text) pairs, which are joined with line breaks.
            predicates: Spans to analyse as predicates, in place of those that the model finds.
            trace: Keep what the cache held at each sentence of `Analysis.document`, as `Analysis.trace`.
        """
        return resolve_batch(self, [_source(text, predicates)], trace=trace)[0]

    def pipe(self, texts: Iterable[Text], *, trace: bool = False, n_jobs: int = 1) -> Iterator[Analysis]:
        """Resolve many documents: lazily, in batches and in order. Their ids count from 1.

        Args:
            texts: Each is a string, a list of sentences or a dialogue.
            trace: Keep what the cache held at each sentence, as `Analysis.trace`.
            n_jobs: The number of worker processes, or -1 for one per core.
        """
        if isinstance(texts, str) or not isinstance(texts, Iterable):
            raise UsageError("pipe takes many texts; for one, call the resolver itself")
        return self._piped(texts, trace, count_jobs(n_jobs))

    def stream(self) -> Stream:
        """Start a document that arrives a piece at a time. Its `add` resolves each piece at once."""
        return Stream(self._model, self._policy, self._min_score)

    def _piped(self, texts: Iterable[Text], trace: bool, jobs: int) -> Iterator[Analysis]:
        failures: list[Exception] = []
        sources = until_failure(_sources(texts), failures)
        count = 0
        work = partial(self._resolve, trace=trace)
        with closing(spread(work, batches(sources, lambda source: len(source.text)), jobs)) as results:
            for analysis in chain.from_iterable(map(_analyses, results)):
                analysis.id = str(count := count + 1)
                yield analysis
        if failures:
            raise failures[0]

    def _resolve(self, sources: list[Source], trace: bool) -> "_Resolved":
        cached: list[list[int]] | None = [] if trace else None
        parse = self._model.frontend(sources)
        fillers = self._model.fill(parse, self._policy, min_score=self._min_score, trace=cached)
        return _Resolved(fillers, cached, [source.sentences for source in sources])


class _Resolved(NamedTuple):
    """A batch's results as arrays, which a worker can send back faster than objects."""

    fillers: Fillers
    cached: list[list[int]] | None  # the cache's bunsetsu at each sentence, if a trace was asked for
    sentences: list[Sequence[Span] | None]  # each document's sentence spans, if the caller gave them


def resolve_batch(resolver: Resolver, sources: list[Source], *, trace: bool = False) -> list[Analysis]:
    """Resolve one batch. This is for callers inside the package, whose sources may already carry a parse."""
    return _analyses(resolver._resolve(sources, trace))


def _analyses(batch: _Resolved) -> list[Analysis]:
    analyses, parse = analyses_of(batch.fillers), batch.fillers.parse
    for analysis, sentences, document in zip(analyses, batch.sentences, parse.documents(), strict=True):
        if batch.cached is not None:
            analysis.trace = [[Bunsetsu(parse, row) for row in batch.cached[each]] for each in document.sentence_rows]
        if sentences is not None:
            _renumber(analysis, sentences)
    return analyses


def _renumber(analysis: Analysis, sentences: Sequence[Span]) -> None:
    """Restore the caller's sentence numbering, since the front end skips blank sentences and cuts very long ones."""
    analysis.sentences, ends = list(sentences), [end for _, end in sentences]
    for predicate in analysis.predicates:
        predicate.sentence = bisect_right(ends, predicate.head[0])


def _sources(texts: Iterable[Text]) -> Iterator[Source]:
    for number, text in enumerate(texts, 1):
        try:
            yield _source(text)
        except UsageError as error:
            raise UsageError(f"item {number}: {error}") from None


def _source(text: Text, predicates: Iterable[Span] | None = None) -> Source:
    source = _without_predicates(text)
    text = source.text
    if len(text) > MAX_CHARACTERS:
        raise UsageError(f"a document may have {MAX_CHARACTERS:,} characters, but this has {len(text):,}; split it")
    if predicates is None:
        return source
    try:
        spans = [(index(start), index(end)) for start, end in predicates]
    except (TypeError, ValueError):
        raise UsageError("predicates must be a list of (start, end) offsets, such as [(9, 12)]") from None
    for start, end in spans:
        if not (0 <= start < end <= len(text) and text[start:end].strip()):
            raise UsageError(f"the predicate {start, end} covers no word of the text, which has {len(text)} characters")
    return replace(source, predicates=spans)


def _without_predicates(text: Any) -> Source:
    if isinstance(text, str):
        return Source(text)
    if isinstance(text, list | tuple):
        if all(isinstance(sentence, str) for sentence in text):
            return Source("".join(text), list(pairwise(accumulate(map(len, text), initial=0))))
        pairs = all(isinstance(turn, list | tuple) and len(turn) == 2 for turn in text)
        if pairs and all(isinstance(speaker, str | None) and isinstance(said, str) for speaker, said in text):
            return dialogue_source(text)
    raise UsageError(f"a text is a string, a list of strings or of (speaker, text) string pairs, not {repr(text)[:40]}")
