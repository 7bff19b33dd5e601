"""Annotated text as a resolver meets it: in blocks, with the candidates that the cache holds."""

from collections.abc import Iterator, Sequence

from iida_cache.cache.policy import CachePolicy
from iida_cache.cache.walk import Candidates, Walk
from iida_cache.corpora.aligned import DescribedGold


def labelled_candidates(
    parts: Sequence[DescribedGold], policy: CachePolicy
) -> Iterator[tuple[DescribedGold, Candidates]]:
    """The blocks that have a predicate. A policy that needs answers is given the gold ones."""
    for aligned in parts:
        for group in Walk(policy, aligned.pred, aligned.antecedents):
            if len(group.predicates):
                yield aligned, group
