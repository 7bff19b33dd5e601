"""What the earlier sentences of a document leave behind for the later ones."""

from dataclasses import dataclass, field

import numpy as np

from iida_cache.arrays import Array, members
from iida_cache.cache.policy import BoundedCache, Cache
from iida_cache.extractors.bunsetsu import BunsetsuAttributes
from iida_cache.extractors.context import visible_sentences
from iida_cache.extractors.mention_counts import MentionCounts
from iida_cache.resolvers.review import NO_GUESSES


@dataclass(frozen=True)
class Discourse:
    """All that the next block needs to know of the past. A document starts with an empty one.

    The next block is resolved with `sentences` put in front of it. There are a few dozen of those at most, plus one for
    each cached candidate, so only `mentions` grows: by one entry for each distinct noun.
    """

    sentences: Array = field(default_factory=lambda: np.zeros(0, int))  # their rows in the whole parse
    cache: Cache | None = None  # its rows count from the start of `sentences`
    mentions: MentionCounts | None = None
    guesses: Array = field(default_factory=lambda: NO_GUESSES)  # the first pass's answers for the latest predicates

    @classmethod
    def after(cls, sentences: Array, bunsetsu: BunsetsuAttributes, cache: Cache | None, guesses: Array) -> "Discourse":
        """What a resolved block leaves behind. `sentences` has its rows in the whole parse."""
        assert isinstance(cache, BoundedCache)
        kept = visible_sentences(bunsetsu, np.array(cache.held(), int))
        rows = members(bunsetsu.sentence, kept)
        cache.renumber({old: new for new, old in enumerate(rows.tolist())}, len(sentences), len(kept))
        start = bunsetsu.sentence_bounds[bunsetsu.tokens.document_sentences[-2]]
        return cls(sentences[kept], cache, bunsetsu.counter.carried(start, rows), guesses)
