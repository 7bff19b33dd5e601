"""A trained model: all that its folder holds, and the way from a parsed batch to filled slots."""

import os
from dataclasses import asdict, dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from iida_cache.cache.policy import CachePolicy
from iida_cache.cache.salience import Ranker
from iida_cache.cache.spec import CacheSpec
from iida_cache.cache.walk import Answers, Block, walk
from iida_cache.document import Array, Columns
from iida_cache.errors import UsageError
from iida_cache.extractors.clauses import Clauses
from iida_cache.extractors.lexicon import Lexicon
from iida_cache.extractors.phrases import Knowledge, describe
from iida_cache.extractors.preference import Preferences
from iida_cache.frontend.mecab import DICTIONARY, Source
from iida_cache.frontend.pipeline import Frontend
from iida_cache.linear.folder import Part, UnfitModel, read_folder, reading, shipped, write_folder
from iida_cache.linear.scorer import Scorer
from iida_cache.resolvers.calibration import Calibration, answer_kinds
from iida_cache.resolvers.fillers import NONE, Fillers

KINDS = ("joint", "iida2009")  # the linear ones
SHIPPED = (*KINDS, "neural")  # the folders in models/
DEFAULT_MODEL = "joint"
# Each kind's module and class, imported only when a folder holds that kind.
_CLASSES = {
    "joint": ("resolvers.joint", "Joint"),
    "iida2009": ("resolvers.iida2009", "Iida2009"),
    "as": ("neural.selection", "Selection"),
    "as-pzero": ("neural.selection", "Selection"),
    "one-pass": ("neural.one_pass", "OnePass"),
}
_UNFINISHED = {"prepared": "prepared data", "pzero": "a pretrained encoder", "cloze": "a pretrained encoder"}


class SlotModel(Protocol):
    def fill(self, block: Block) -> tuple[Array, Array]:
        """The filler and score of each slot of the block's predicates: both (predicates, cases)."""

    def to_part(self) -> Part: ...


@dataclass
class Model:
    kind: str
    frontend: Frontend
    knowledge: Knowledge
    rankers: dict[str, Ranker]
    slots: SlotModel
    cache: str  # the default policy
    convention: str  # whose cases it learned: see corpora.gold.Convention
    calibration: Calibration = field(default_factory=Calibration)
    training: dict[str, Any] = field(default_factory=dict)  # the command and the data, for the record

    def policy(self, cache: str | CachePolicy | None = None) -> CachePolicy:
        if isinstance(cache, str) or cache is None:
            return CacheSpec.parse(self.cache if cache is None else cache).build(self.rankers)
        if isinstance(cache, type) or not isinstance(cache, CachePolicy):
            raise UsageError(f"a cache is a name or an object with a start() method, not {cache!r}")
        return cache

    def fill(
        self,
        columns: Columns,
        policy: CachePolicy,
        *,
        min_score: float | None = None,
        answers: Answers | None = None,
        trace: list[list[int]] | None = None,
    ) -> Fillers:
        """Resolve a batch. The policy is told the model's own answers, unless other `answers` are given."""
        phrases = describe(columns, self.knowledge)
        fillers = Fillers.empty(columns)
        for block in walk(policy, columns, answers or fillers.antecedents):
            if trace is not None:
                trace += block.cached
            if len(rows := block.predicates):
                fillers.filler[rows], scores = self.slots.fill(block)
                types = fillers.types(rows)
                kinds = answer_kinds(fillers.filler[rows], types)
                fillers.score[rows] = scores = self.calibration(scores, kinds, Clauses.of(phrases), rows)
                least = np.take(self.calibration.min_score, types) if min_score is None else min_score
                fillers.filler[rows] = np.where(scores >= least, fillers.filler[rows], NONE)
        return fillers

    def save(self, folder: Path) -> None:
        write_folder(folder, *self.contents())

    def contents(self) -> tuple[dict[str, Any], dict[str, Part]]:
        about = {name: getattr(self, name) for name in ("kind", "convention", "cache", "training")}
        parts = {
            "frontend": self.frontend.to_part(),
            "lexicon": Part(self.knowledge.lexicon.tables),
            "preferences": self.knowledge.preferences.to_part(),
            "caches": Part.of({name: ranker.scorer.to_part() for name, ranker in self.rankers.items()}),
            "resolver": self.slots.to_part(),
        }
        return {**about, "dictionary": DICTIONARY, "calibration": asdict(self.calibration)}, parts

    @classmethod
    def open(
        cls, name: str | os.PathLike[str], *, parser: str | None = None, user_dic: str | os.PathLike[str] | None = None
    ) -> "Model":
        """A shipped model by name, or a folder. The parser is by default the one that it was trained with."""
        model = cls._read(name)
        model.frontend = model.frontend.using(parser, user_dic)
        return model

    @classmethod
    def _read(cls, name: str | os.PathLike[str]) -> "Model":
        if not isinstance(name, str | os.PathLike):
            raise UsageError(f"a model is a name or a folder, not {name!r}")
        folder = folder_of(name)
        if name not in SHIPPED and not folder.is_dir():
            raise UsageError(f"unknown model {os.fspath(name)!r}; choose {', '.join(SHIPPED)} or a model folder")
        about, parts = read_folder(folder)
        with reading(folder):
            if (kind := about["kind"]) in _UNFINISHED:
                raise UnfitModel(f"{folder} holds {_UNFINISHED[kind]}; `iida-cache neural finetune` makes a resolver")
            if (dictionary := about["dictionary"]) != DICTIONARY or kind not in _CLASSES:
                raise UnfitModel(f"{folder} holds a {kind} model for {dictionary}, which this release cannot run")
            if name != DEFAULT_MODEL:  # which must start fast
                cls.of(about, parts)._try()  # on a copy, since a process that forks must not hold its threads
            return cls.of(about, parts)

    def _try(self) -> None:
        """Only use shows damage to tokenizers, graphs and feature sets."""
        columns = replace(self.frontend, backend="own")([Source("花子は駅で傘を買った。すぐに忘れた。")])
        self.fill(columns, self.policy())
        for ranker in self.rankers.values():
            ranker.salience(columns)
        columns.derived.clear()

    @classmethod
    def of(cls, about: dict[str, Any], parts: dict[str, Part]) -> "Model":
        CacheSpec.parse(about["cache"])
        caches, (module, slots) = parts["caches"], _CLASSES[about["kind"]]
        return cls(
            about["kind"],
            Frontend.from_part(parts["frontend"]),
            Knowledge(Lexicon(parts["lexicon"].settings), Preferences.from_part(parts["preferences"])),
            {name: Ranker(Scorer.from_part(caches[name], 1)) for name in caches.settings},
            getattr(import_module(f"iida_cache.{module}"), slots).from_part(parts["resolver"]),
            str(about["cache"]),
            about["convention"],
            Calibration(**about["calibration"]),
            about["training"],
        )


def folder_of(name: str | os.PathLike[str]) -> Path:
    """A shipped model's name wins over a folder that is called the same."""
    return shipped("models") / name if name in SHIPPED else Path(name).expanduser()
