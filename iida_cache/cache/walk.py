"""Runs a cache policy over a batch and passes its candidates to a resolver, one group of sentences at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from iida_cache.arrays import Array, prefix_sums, ranges
from iida_cache.cache.policy import Cache, CachePolicy, DescribedSentence
from iida_cache.document import Bunsetsu, Parse
from iida_cache.errors import UsageError
from iida_cache.extractors.pairs import Pairs
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.scoring.scorer import ROWS_AT_ONCE

Answers = Callable[[int], Sequence[int]]  # maps a resolved sentence to the antecedents of its zero pronouns


@dataclass
class Candidates:
    """A group: consecutive sentences whose predicates are scored together.

    `cached[i]` lists, in text order, the bunsetsu rows that the cache holds at sentence `first + i`.
    """

    pred: PredicateAttributes
    first: int
    cached: list[list[int]] = field(default_factory=list)
    source: str = "Cache"  # the policy's name, for errors

    @property
    def parse(self) -> Parse:
        return self.pred.bunsetsu.parse

    @cached_property
    def predicates(self) -> Array:
        bounds = self.parse.sentence_predicates
        return np.arange(bounds[self.first], bounds[self.first + len(self.cached)])

    def pairs(self, predicates: Array | None = None, *, intra: bool = True, inter: bool = True) -> Pairs:
        """Pair each predicate (by default all) with the cached candidates and then those of its own sentence."""
        predicates = self.predicates if predicates is None else predicates
        pred, parse = self.pred, self.parse
        lists = [
            (cached if inter else []) + (parse.candidate_lists[row] if intra else [])
            for row, cached in enumerate(self.cached, self.first)
        ]
        counts, sentence = np.array([len(each) for each in lists]), pred.sentence[predicates] - self.first
        flat = np.fromiter(chain.from_iterable(lists), np.int64)
        if (parse.chunks.noun[flat] < 0).any():  # checked here because `Walk` would need a Python loop
            raise UsageError(f"{self.source}.candidates must give bunsetsu that hold a noun phrase")
        candidate = flat[ranges(prefix_sums(counts)[sentence], counts[sentence])]
        predicate = predicates.repeat(counts[sentence])
        others = candidate != pred.chunk[predicate]
        return Pairs(pred, predicate[others], candidate[others])


class Walk:
    """Runs a policy over the sentences of a batch and yields them in groups.

    Resolve each group before asking for the next, because the cache update may need its answers. In that case every
    group is a single sentence.
    """

    def __init__(
        self,
        policy: CachePolicy,
        pred: PredicateAttributes,
        answers: Answers | None = None,
        cache: Cache | None = None,
        start: int = 0,
    ) -> None:
        """To continue a document, pass its `cache` and set `start` to the first sentence that it has not seen."""
        self._policy, self._pred, self._start = policy, pred, start
        self._answers = answers if getattr(policy, "needs_answers", True) else None
        self.cache = cache  # the cache of the most recent document

    def __iter__(self) -> Iterator[Candidates]:
        pred, answers, parse = self._pred, self._answers, self._pred.bunsetsu.parse
        predicates, chunks, name = parse.sentence_predicates, parse.sentence_chunks, type(self._policy).__name__
        group, load = Candidates(pred, self._start, source=name), 0
        for document, (first, stop) in enumerate(pairwise(parse.tokens.document_sentences.tolist())):
            cache = self.cache = self._policy.start() if document or self.cache is None else self.cache
            if cache is None:
                raise UsageError(f"{name}.start() must return the cache for a new document")
            for row in range(max(first, self._start), stop):
                sentence = DescribedSentence(pred.bunsetsu, row)
                given = cache.candidates(sentence)
                # Whatever is not a bunsetsu counts as row -1, which the check below refuses.
                cached = [-1] if given is None else sorted({getattr(each, "row", -1) for each in given})
                if cached and not chunks[first] <= cached[0] <= cached[-1] < chunks[row]:
                    raise UsageError(
                        f"{type(cache).__name__}.candidates must give bunsetsu of the document's earlier sentences,"
                        " and start() an empty cache for each document"
                    )
                group.cached.append(cached)
                load += (len(cached) + chunks[row + 1] - chunks[row]) * max(predicates[row + 1] - predicates[row], 1)
                if answers or load >= 2 * ROWS_AT_ONCE:
                    yield group
                    group, load = Candidates(pred, row + 1, source=name), 0
                cache.update(sentence, [Bunsetsu(parse, each) for each in answers(row)] if answers else ())
        if group.cached:
            yield group
