"""Runs a cache over annotated text, so that training sees the same groups and candidates as inference."""

from collections.abc import Iterator, Sequence

from iida_cache.cache.policy import CachePolicy
from iida_cache.cache.walk import Candidates, Walk
from iida_cache.corpora.aligned import DescribedGold


def labelled_candidates(
    parts: Sequence[DescribedGold], policy: CachePolicy
) -> Iterator[tuple[DescribedGold, Candidates]]:
    """Yield the groups that contain a predicate. A policy that needs answers receives the gold antecedents."""
    for aligned in parts:
        for group in Walk(policy, aligned.pred, aligned.antecedents):
            if len(group.predicates):
                yield aligned, group
