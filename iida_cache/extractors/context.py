"""Which earlier sentences the attributes of a later one can depend on.

Each attribute that looks back is capped: `pair.verbs` counts at most three predicates between a candidate and the
predicate, for example. So a parse that keeps only the latest few of each thing, and the cached candidates, gives the
same values as the whole document. A new attribute that looks back at something else must be added here.
"""

import numpy as np

from iida_cache.arrays import Array
from iida_cache.extractors.bunsetsu import MAX_CONNECTIVES, BunsetsuAttributes
from iida_cache.extractors.predicates import STYLE_WINDOW
from iida_cache.frontend.shapes import MAX_BETWEEN, MAX_DISTANCE

RECENT_PREDICATES = 8  # the second pass of `joint` looks at its answers for so many


def visible_sentences(bunsetsu: BunsetsuAttributes, cached: Array) -> Array:
    """The sentences of the parse's last document that later ones can still see, given the cache's bunsetsu."""
    first, stop = bunsetsu.tokens.document_sentences[-2:]
    own = bunsetsu.sentence >= first
    roles = [(bunsetsu.is_noun & (bunsetsu.grammatical_role == role), 1) for role in range(5)]
    latest = [
        (own, MAX_DISTANCE),
        (bunsetsu.verbal, RECENT_PREDICATES),
        (np.diff(bunsetsu.connectives_before) > 0, MAX_CONNECTIVES),
        (bunsetsu.is_agent, 2),
        *zip(np.diff(bunsetsu.tallies[: len(MAX_BETWEEN)]) > 0, MAX_BETWEEN, strict=True),
        *roles,
    ]
    opening = np.flatnonzero(own)[:1]
    rows = np.concatenate([opening, cached, *(np.flatnonzero(own & marked)[-count:] for marked, count in latest)])
    return np.union1d(bunsetsu.sentence[rows], np.arange(max(stop - STYLE_WINDOW, first), stop))
