"""Parses a cache specification as `--cache` takes it, such as `dynamic:10,zar=own`, and builds the policy."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from iida_cache.cache.all import All
from iida_cache.cache.centering import Centering
from iida_cache.cache.dynamic import Dynamic
from iida_cache.cache.entity import EntityCache
from iida_cache.cache.policy import CachePolicy
from iida_cache.cache.recent import FirstPerson, Recent
from iida_cache.cache.salience import SalienceRanker
from iida_cache.cache.sentences import LastSentences
from iida_cache.cache.static import Static
from iida_cache.errors import ModelError, UsageError

LEARNED: dict[str, type[Dynamic]] = {"static": Static, "dynamic": Dynamic, "entity": EntityCache}
USAGE = "all, centering, sentences:S, recent:N, first-person:N, static:N, dynamic:N or entity:N"
_UNSIZED: dict[str, type[All]] = {"all": All, "centering": Centering}
_UNTRAINED: dict[str, Callable[[int], CachePolicy]] = {
    "sentences": LastSentences,
    "recent": Recent,
    "first-person": FirstPerson,
}
_OPTIONS = {"zar": ("none", "own", "gold"), "label": ("next", "later")}


@dataclass(frozen=True)
class CacheSpec:
    name: str
    size: int = 0
    zar: str = "none"  # which resolved antecedents update salience: none, the resolver's own, or the gold ones
    label: str = "next"  # the ranker learns to keep antecedents of zeros in the next sentence, or in any later one

    @classmethod
    def parse(cls, text: str) -> "CacheSpec":
        policy, *options = (part.strip() for part in text.split(","))
        name, colon, size = policy.partition(":")
        if name not in (*_UNSIZED, *_UNTRAINED, *LEARNED) or (name in _UNSIZED and colon):
            own = "a policy of your own is FILE.py:NAME on the command line, and an object in Python"
            raise UsageError(f"unknown cache {text!r}; choose {USAGE}; {own}")
        if name not in _UNSIZED and not (size.isdecimal() and 0 < len(size) < 10 and int(size) > 0):
            raise UsageError(f"the cache {text!r} needs a size of 1 or more, as in {name}:10")
        chosen = {}
        for option in options:
            key, _, value = option.partition("=")
            if name not in ("dynamic", "entity") or value not in _OPTIONS.get(key, ()):
                known = " and ".join(f"{key}={'|'.join(values)}" for key, values in _OPTIONS.items())
                raise UsageError(f"unknown option {option!r} in the cache {text!r}; dynamic and entity take {known}")
            chosen[key] = value
        return cls(name, int(size or 0), **chosen)

    @property
    def ranker(self) -> str | None:
        """The name of the trained ranker that this policy needs."""
        if self.name not in LEARNED:
            return None
        return self.name + "-zar" * (self.zar != "none") + "-later" * (self.label == "later")

    def build(self, rankers: Mapping[str, SalienceRanker]) -> CachePolicy:
        if self.ranker is None:
            return _UNSIZED[self.name]() if self.name in _UNSIZED else _UNTRAINED[self.name](self.size)
        if self.ranker not in rankers:
            raise ModelError(f"this model has no ranker for the {self.ranker} cache; it has {', '.join(rankers)}")
        return LEARNED[self.name](self.size, rankers[self.ranker], zar=self.zar != "none")


EVERY_RANKER = [CacheSpec("static")] + [
    CacheSpec(name, 0, zar, label)
    for name in ("dynamic", "entity")
    for zar in ("none", "own")
    for label in _OPTIONS["label"]
]
