"""The front door: `Resolver` takes texts, and gives an `Analysis` for each. Only what users call belongs here."""

from iida_cache.api import neural_kinds

neural_kinds.register()
