"""Scoring when the zero pronouns are given, as they are in Iida et al. 2009."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from iida_cache.arguments import ArgumentType, Case
from iida_cache.arrays import Array
from iida_cache.corpora.aligned import DescribedGold
from iida_cache.resolvers.fillers import DEP, EXOPHORA, INTER, INTRA, NONE, Fillers


class GivenZeros:
    """The gold zero pronouns of the chosen cases in annotated documents."""

    def __init__(self, aligned: DescribedGold, cases: Sequence[Case]) -> None:
        self.aligned, parse = aligned, aligned.parse
        self.slots: Array = (aligned.type > DEP) & [case in cases for case in Case]  # (predicates, cases)
        self.inter: Array = self.slots & (aligned.type == INTER)
        self._document = parse.tokens.document[parse.predicates.token]
        # (documents, types). Counted from the annotation, so that a zero counts even if the parse lost its predicate.
        kinds = [[slot.type for slot in gold.slots if slot.case in cases] for gold in aligned.golds]
        self.gold = np.array([[found.count(kind) for kind in ArgumentType] for found in kinds])

    def by_document(self, values: Array) -> Array:
        """Sum values of shape (predicates, cases) by document."""
        return np.bincount(self._document, values.sum(1), len(self.gold)).astype(int)

    def judge(self, filler: Array) -> dict[str, Array]:
        """Count right, wrong and missed answers, (documents, 3), for `intra`, `inter`, `anaphoric` and `zero`.

        `anaphoric` is the paper's measure: intra and inter together, where answering with an exophor counts as giving
        no antecedent. `zero` also scores the exophors.
        """
        aligned = self.aligned
        right, _ = aligned.verdicts(filler)
        wrong = self.slots & ~right & (filler != NONE)
        place = np.maximum(replace(Fillers.empty(aligned.parse), filler=filler).types(), INTRA)

        def row(kinds: list[int], counted: Array) -> Array:
            hits = self.by_document(self.slots & right & counted & np.isin(aligned.type, kinds))
            return np.stack(
                [hits, self.by_document(wrong & np.isin(place, kinds)), self.gold[:, kinds].sum(1) - hits], 1
            )

        intra, inter = row([INTRA], filler >= 0), row([INTER], filler >= 0)
        zero = row([INTRA, INTER, EXOPHORA], filler != NONE)
        return {"intra": intra, "inter": inter, "anaphoric": intra + inter, "zero": zero}
