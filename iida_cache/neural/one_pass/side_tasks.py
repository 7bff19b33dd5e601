"""The auxiliary tasks of the one-pass model: relations between bunsetsu that it predicts only during training."""

from iida_cache.arguments import Case

# Relation ids. After dependency and coreference comes one per case, for the arguments of nouns. RELATIONS counts them.
DEPENDENCY, COREFERENCE, RELATIONS = 0, 1, 2 + len(Case)
