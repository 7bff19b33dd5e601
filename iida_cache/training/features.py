"""Feature sets and lexicons, read from TOML for training. A trained model carries its own copy."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from iida_cache.errors import ModelError
from iida_cache.extractors.lexicon import Lexicon
from iida_cache.model_folder import shipped
from iida_cache.scoring.features import FeatureSet
from iida_cache.scoring.learner import Recipe


@dataclass(frozen=True)
class FeatureFiles:
    """The shipped TOML files. A file with the same name in `folder` overrides the shipped one."""

    folder: Path | None = None
    without: Iterable[str] = ()  # attributes to leave out of every set
    hidden: bool = True  # False leaves out every hidden layer

    def __post_init__(self) -> None:
        known = sorted(path.name for path in shipped("features").glob("*.toml"))
        for path in self.folder.glob("*.toml") if self.folder else ():
            if path.name not in known:
                raise ModelError(f"{path} is not a feature file; the names are {', '.join(known)}")

    def lexicon(self) -> Lexicon:
        try:
            return Lexicon(self.read("lexicon"))
        except (KeyError, AttributeError):
            raise ModelError(
                "lexicon.toml needs the tables nouns, counters and modality, with strings of words"
            ) from None

    def read(self, name: str) -> dict[str, Any]:
        own = self.folder / f"{name}.toml" if self.folder else None
        path = own if own and own.exists() else shipped("features") / f"{name}.toml"
        try:
            return tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise ModelError(f"cannot read {path}: {error}") from None

    def features(self, name: str, table: str) -> FeatureSet:
        try:
            features = FeatureSet.from_dict(self.read(name).get(table, {})).without(self.without)
            return features if self.hidden else FeatureSet(features.templates, [])
        except ModelError as error:
            raise ModelError(f"[{table}] of {name}.toml: {error}") from None

    def recipe(self, name: str, table: str) -> Recipe:
        try:
            return Recipe(**self.read(name).get(table, {}).get("recipe", {}))
        except (TypeError, ValueError) as error:
            raise ModelError(f"[{table}] of {name}.toml has a bad recipe: {error}") from None

    def number(self, name: str, table: str, key: str) -> float:
        value = self.read(name).get(table, {}).get(key, 1.0)
        if not isinstance(value, int | float) or not value > 0:
            raise ModelError(f"[{table}] of {name}.toml: {key} must be a number above 0, not {value!r}")
        return value

    def cost(self, name: str, table: str) -> float:
        """The regularisation parameter C of an SVM."""
        return self.number(name, table, "cost")
