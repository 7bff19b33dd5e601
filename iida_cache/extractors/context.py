"""Selects the earlier sentences that must be kept when a long document is resolved block by block.

Every attribute that looks back is capped. For example, `pair.verbs` counts at most three predicates between a candidate
and its predicate. A parse that keeps only the latest few of each counted item, plus the cached candidates, therefore
gives the same values as the whole document. If a new attribute looks back at something else, add it here.
"""

import numpy as np

from iida_cache.arrays import Array
from iida_cache.extractors.bunsetsu import MAX_CONNECTIVES, BunsetsuAttributes
from iida_cache.extractors.predicates import STYLE_WINDOW
from iida_cache.frontend.shapes import MAX_BETWEEN, MAX_DISTANCE

RECENT_PREDICATES = 8  # the second pass of `joint` reads the first-pass answers of this many preceding predicates


def visible_sentences(bunsetsu: BunsetsuAttributes, cached: Array) -> Array:
    """Return the last document's sentences that later attributes can depend on. `cached` holds the cache's rows."""
    first, stop = bunsetsu.tokens.document_sentences[-2:]
    own = bunsetsu.sentence >= first
    roles = [(bunsetsu.is_noun & (bunsetsu.grammatical_role == role), 1) for role in range(5)]
    latest = [
        (own, MAX_DISTANCE),
        (bunsetsu.verbal, RECENT_PREDICATES),
        (np.diff(bunsetsu.connectives_before) > 0, MAX_CONNECTIVES),
        (bunsetsu.is_agent, 2),
        (bunsetsu.is_protagonist, 2),
        *zip(np.diff(bunsetsu.tallies[: len(MAX_BETWEEN)]) > 0, MAX_BETWEEN, strict=True),
        *roles,
    ]
    opening = np.flatnonzero(own)[:1]
    rows = np.concatenate([opening, cached, *(np.flatnonzero(own & marked)[-count:] for marked, count in latest)])
    return np.union1d(bunsetsu.sentence[rows], np.arange(max(stop - STYLE_WINDOW, first), stop))
