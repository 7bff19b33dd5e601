"""Statistics from parsed raw text: selectional preferences, case marker profiles and word clusters."""

from dataclasses import dataclass, fields

import numpy as np

from iida_cache.arguments import Case
from iida_cache.arrays import Array
from iida_cache.extractors.lexicon import Keys
from iida_cache.model_folder import Part, check_table
from iida_cache.scoring.features import combine, mix

NOUN_COLUMNS = ("frequency", "class32", "class256", "animacy", "ga_share", "wo_share", "ni_share", "wa_share")
PREDICATE_COLUMNS = (
    "frequency",
    "class32",
    "class256",
    "ga_share",
    "wo_share",
    "ni_share",
    "to_share",
    "nom_animacy",
    "acc_animacy",
    "dat_animacy",
)
PMI_STEPS = 7  # PMI is bucketed from 1 to this value; 0 means that the triple is not in the table


@dataclass(eq=False)
class Preferences:
    """Lookup tables that say, for example, that 水 is a likely ヲ argument of 飲む.

    The noun and predicate tables have one row per key, plus a final row for unknown words.
    """

    noun_keys: Array
    nouns: Array  # (nouns + 1, NOUN_COLUMNS), bucketed
    noun_vectors: Array  # (nouns + 1, width): unit-length embeddings, scaled to int8
    predicate_keys: Array
    predicates: Array  # (predicates + 1, PREDICATE_COLUMNS), bucketed
    slot_vectors: Array  # (predicates + 1, cases, width): the centroid of the embeddings of each slot's fillers
    triples: Array  # (rows, cases): a hash table of bucketed PMI, indexed by `triple_cells`

    def __post_init__(self) -> None:
        self._nouns, self._predicates = Keys(self.noun_keys), Keys(self.predicate_keys)

    def noun_rows(self, lemma: Array, pos: Array) -> Array:
        """A rare or unseen noun backs off to its part of speech."""
        rows = self._nouns.find(lemma)
        return np.where(rows < len(self.noun_keys), rows, self._nouns.find(pos))

    def predicate_rows(self, keys: Array) -> Array:
        return self._predicates.find(keys)

    def pmi(self, nouns: Array, predicates: Array) -> Array:
        """The bucketed pointwise mutual information of each noun with (case, predicate): (cases, pairs)."""
        rows, check = triple_cells(nouns, predicates, len(self.triples))
        steps = self.triples.take(rows, 0).T ^ check
        return steps * (steps <= PMI_STEPS)

    def fit(self, nouns: Array, predicates: Array) -> Array:
        """The cosine similarity of each noun to the slot's centroid, in units of 1/8: (cases, pairs)."""
        slots, vectors = self.slot_vectors.take(predicates, 0), self.noun_vectors.take(nouns, 0)
        products = np.einsum("pcw,pw->cp", slots.astype(np.float32), vectors.astype(np.float32))
        return np.ceil(np.maximum(products, -1) * np.float32(8 / 127**2)).astype(np.int8)

    def to_part(self) -> Part:
        return Part({}, {each.name: getattr(self, each.name) for each in fields(self)})

    @classmethod
    def from_part(cls, part: Part) -> "Preferences":
        found, steps = cls(**part.arrays), (np.uint8, np.int8)
        nouns, predicates, width = len(found.noun_keys), len(found.predicate_keys), found.noun_vectors.shape[-1]
        check_table(found.noun_keys, nouns, types=(np.uint32,))
        check_table(found.nouns, nouns + 1, len(NOUN_COLUMNS), types=steps)
        check_table(found.noun_vectors, nouns + 1, width)
        check_table(found.predicate_keys, predicates, types=(np.uint32,))
        check_table(found.predicates, predicates + 1, len(PREDICATE_COLUMNS), types=steps)
        check_table(found.slot_vectors, predicates + 1, len(Case), width)
        check_table(found.triples, None, len(Case))
        return found

    @classmethod
    def empty(cls) -> "Preferences":
        """For a model trained without raw text."""
        keys = np.zeros(0, np.uint32)
        shapes = (1, len(NOUN_COLUMNS)), (1, 1), (1, len(PREDICATE_COLUMNS)), (1, len(Case), 1), (1, len(Case))
        nouns, vectors, predicates, slots, triples = (np.zeros(shape, np.int8) for shape in shapes)
        return cls(keys, nouns, vectors, keys, predicates, slots, triples)


def triple_cells(nouns: Array, predicates: Array, size: int) -> tuple[Array, Array]:
    """Return each pair's hash table row, and the check bits that are stored above its PMI to detect collisions."""
    hashes = mix(combine(nouns, predicates))
    return hashes & np.uint32(size - 1), (hashes >> 25).astype(np.int8) & ~PMI_STEPS
