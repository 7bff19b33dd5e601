"""The public Python API: `Resolver` takes texts and returns an `Analysis` for each. Only that layer belongs here."""

from iida_cache.api import neural_kinds

neural_kinds.register()
