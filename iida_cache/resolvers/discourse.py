"""The state that is carried from one block of a long document to the next."""

from dataclasses import dataclass, field, replace

import numpy as np

from iida_cache.arrays import Array, members
from iida_cache.cache.policy import BoundedCache, Cache
from iida_cache.extractors.bunsetsu import BunsetsuAttributes
from iida_cache.extractors.context import visible_sentences
from iida_cache.extractors.mention_counts import MentionCounts
from iida_cache.resolvers.review import NO_GUESSES


@dataclass(frozen=True)
class Discourse:
    """Everything that the next block needs to know about the earlier text. A document starts with an empty one.

    `sentences` are prepended to the next block as context. There are at most a few dozen, plus one for each cached
    candidate. The rest is bounded too.
    """

    sentences: Array = field(default_factory=lambda: np.zeros(0, int))  # their rows in the block that they come from
    cache: Cache | None = None  # its rows count from the start of `sentences`
    mentions: MentionCounts | None = None
    guesses: Array = field(default_factory=lambda: NO_GUESSES)  # the first pass's answers for the latest predicates
    remembered: Array | None = None  # the latest mentions, for coreference: see `extractors.mentions`

    def kept(self, bunsetsu: BunsetsuAttributes) -> "Discourse":
        """Narrow the state at the end of a block to what later blocks can see. `sentences` are rows of that block."""
        count, cache = len(bunsetsu.tokens.sentence_span), self.cache
        kept, rows = np.arange(count), bunsetsu.rows
        if isinstance(cache, BoundedCache):
            kept = visible_sentences(bunsetsu, np.array(cache.held(), int))
            rows = members(bunsetsu.sentence, kept)
            cache.renumber({old: new for new, old in enumerate(rows.tolist())}, count, len(kept))
        start = bunsetsu.sentence_bounds[bunsetsu.tokens.document_sentences[-2]]
        return replace(self, sentences=kept, mentions=bunsetsu.counter.carried(start, rows))
