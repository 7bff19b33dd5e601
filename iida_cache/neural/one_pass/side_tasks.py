"""The relations between bunsetsu that the one-pass model also learns to predict, in training only."""

from iida_cache.arguments import Case

# After these two come the cases, for the arguments of nouns.
DEPENDENCY, COREFERENCE, RELATIONS = 0, 1, 2 + len(Case)
