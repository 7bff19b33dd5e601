"""Coreference by mention ranking: each noun phrase takes one earlier mention as its antecedent, or starts an entity.

In 花子は傘を買った。彼女は喜んだ。, 彼女 is linked to 花子. A mention is compared with the cache and with the latest
mentions that share a word with it, so time is linear in the length of the text.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from iida_cache.arrays import Array, argmax, prefix_sums
from iida_cache.extractors.bunsetsu import BunsetsuAttributes
from iida_cache.extractors.mentions import (
    DOCUMENT_ROW,
    NAME,
    NOUN,
    PRONOUN,
    REMEMBERED,
    Links,
    Mentions,
    is_anaphoric,
    mention_kinds,
    mention_table,
)
from iida_cache.scoring.scorer import Scorer

NO_LINK = -1
# The probabilities from which a link is made. F1 peaks near them on dev.
_LEAST, _LEAST_FOR_PRONOUN = 0.4, 0.25
_BY_STRING = 0.6  # about how often a repeated noun phrase is the same entity


class Contest(NamedTuple):
    """The possible links of a block's mentions."""

    links: Links
    rows: Array  # the bunsetsu of each of `links.mentions`; -1 for one that is only remembered
    remembered: Array  # the table to go on with in the next block


def contest(bunsetsu: BunsetsuAttributes, cached: Sequence[list[int]], earlier: Array | None = None) -> Contest:
    """`cached` has the cache's bunsetsu at each sentence to link, which are the parse's last ones.

    `earlier` is what the block before remembered.
    """
    parse, tokens = bunsetsu.parse, bunsetsu.tokens
    first = len(tokens.sentence_span) - len(cached)
    rows, old = parse.candidates, parse.sentence_candidates[first]
    rows = rows[np.lexsort((tokens.start[bunsetsu.noun[rows]], bunsetsu.sentence[rows]))]
    table, start = mention_table(bunsetsu, rows), old
    if earlier is not None:
        table, start = np.hstack([table[:, :old], earlier, table[:, old:]]), old + earlier.shape[1]
        rows = np.concatenate([rows[:old], np.full(earlier.shape[1], -1), rows[old:]])
    column = np.empty(len(bunsetsu.head) + 1, np.int64)
    column[rows] = np.arange(len(rows))

    pronouns = rows[start:][is_anaphoric(bunsetsu.once(mention_kinds)[rows[start:]])]
    lists = [cached[sentence - first] for sentence in bunsetsu.sentence[pronouns].tolist()]
    flat, counts = np.array([row for each in lists for row in each], int), np.array([*map(len, lists)], int)
    mentions = Mentions(table)
    remembered = table[:, old:][:, mentions.document[old:] == len(tokens.texts) - 1][:, -REMEMBERED:]
    remembered[DOCUMENT_ROW] = 0  # it will be the first document of the next block
    return Contest(Links.of(mentions, start, old, column[flat], counts), rows, remembered)


@dataclass
class Linker:
    scorer: Scorer | None = None  # without one, a noun phrase is linked to the latest with the same spelling

    def __call__(
        self, found: Contest, bunsetsu: int, rescore: Callable[[Array], Array] | None = None
    ) -> tuple[Array, Array]:
        """Return, for each bunsetsu, the offset of its antecedent's head or NO_LINK, and that link's probability.

        `rescore` lets a network change the scorer's logits.
        """
        antecedent, score, links = np.full(bunsetsu, NO_LINK), np.zeros(bunsetsu), found.links
        if len(links.mention):
            probability = self._probabilities(links, rescore)
            best = argmax(probability, links.sizes)
            # Mentions that are spelled alike are mostly one entity, so they pool their probability.
            spelling = links.mentions.spelling[links.antecedent]
            alike = spelling == spelling[best].repeat(links.sizes)
            pooled = np.add.reduceat(probability * alike, prefix_sums(links.sizes)[:-1]).round(3)
            made = pooled >= np.where(links.mentions.kind[links.mention[best]] == PRONOUN, _LEAST_FOR_PRONOUN, _LEAST)
            best, pooled = best[made], pooled[made]
            rows = found.rows[links.mention[best]]
            antecedent[rows], score[rows] = links.mentions.offset[links.antecedent[best]], pooled
        return antecedent, score

    def _probabilities(self, links: Links, rescore: Callable[[Array], Array] | None) -> Array:
        if self.scorer:
            scores = self.scorer(links.roles())[:, 0]
            return against_new(rescore(scores) if rescore else scores, links.sizes)
        kind, same = links.mentions.kind[links.mention], links.spelled_alike
        later = np.append(same[1:] & (links.mention[1:] == links.mention[:-1]), False)
        return _BY_STRING * (same & ~later & ((kind == NOUN) | (kind == NAME)))


def against_new(scores: Array, sizes: Array) -> Array:
    """The softmax over each mention's links and one more option, a new entity, whose score is 0."""
    odds = np.exp(np.minimum(scores.astype(float), 50))
    return odds / (1 + np.add.reduceat(odds, prefix_sums(sizes)[:-1])).repeat(sizes)
