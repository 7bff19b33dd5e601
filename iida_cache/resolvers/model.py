"""A trained model: all that its folder holds, and the way from a parsed batch to filled slots."""

import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Protocol

import numpy as np

from iida_cache.arrays import Array, members
from iida_cache.cache.policy import BoundedCache, Cache, CachePolicy
from iida_cache.cache.salience import SalienceRanker
from iida_cache.cache.spec import CacheSpec
from iida_cache.cache.walk import Answers, Candidates, Walk
from iida_cache.document import Parse
from iida_cache.errors import UsageError
from iida_cache.extractors.bunsetsu import BunsetsuAttributes, Knowledge
from iida_cache.extractors.lexicon import Lexicon
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.extractors.preference import Preferences
from iida_cache.frontend.mecab import DICTIONARY
from iida_cache.frontend.pipeline import Frontend
from iida_cache.frontend.source import Source
from iida_cache.model_folder import Part, UnfitModel, read_folder, reading, shipped, write_folder
from iida_cache.resolvers.calibration import Calibration, answer_kinds
from iida_cache.resolvers.discourse import Discourse
from iida_cache.resolvers.fillers import NONE, Choices, Fillers
from iida_cache.resolvers.iida2009 import Iida2009
from iida_cache.resolvers.joint import Joint
from iida_cache.scoring.scorer import Scorer

KINDS = ("joint", "iida2009")  # the linear ones
SHIPPED = (*KINDS, "neural")  # the folders in models/
DEFAULT_MODEL = "joint"
_UNFINISHED = {"prepared": "prepared data", "pzero": "a pretrained encoder", "cloze": "a pretrained encoder"}


class SlotModel(Protocol):
    reads_ahead: ClassVar[bool]  # whether it looks at later sentences, and so must have a whole document at once

    def fill(self, group: Candidates, guesses: Array) -> Choices:
        """Chooses a filler for each slot of the predicates. `guesses` comes from its previous `Choices`."""

    def to_part(self) -> Part: ...


# How each kind of resolver is read from a folder. `api.neural_kinds` adds the neural ones.
LOADERS: dict[str, Callable[[Part], SlotModel]] = {"joint": Joint.from_part, "iida2009": Iida2009.from_part}


@dataclass
class Model:
    kind: str
    frontend: Frontend
    knowledge: Knowledge
    rankers: dict[str, SalienceRanker]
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
        parse: Parse,
        policy: CachePolicy,
        *,
        min_score: float | None = None,
        answers: Answers | None = None,
        trace: list[list[int]] | None = None,
    ) -> Fillers:
        """Resolve a batch. The policy is told the model's own answers, unless other `answers` are given.

        A long batch is resolved a block at a time, with the same results, if the resolver and the cache allow it.
        """
        blocks, discourse = parse.blocks(), Discourse()
        if len(blocks) == 1 or answers or self.slots.reads_ahead or not isinstance(policy, BoundedCache):
            return self._fill_block(parse, discourse, policy, min_score, answers, trace)[0]
        whole = Fillers.empty(parse)
        for block in blocks:
            if not parse.tokens.sentence_index[block.start]:
                discourse = Discourse()
            sentences, cached = np.concatenate([discourse.sentences, block]), list[list[int]]()
            part, bunsetsu, cache, guesses = self._fill_block(
                parse.take(sentences), discourse, policy, min_score, None, cached
            )
            rows = members(parse.chunks.sentence, sentences)  # where the part's bunsetsu lie in the whole
            own = slice(parse.sentence_predicates[block.start], parse.sentence_predicates[block.stop])
            new = slice(part.parse.sentence_predicates[len(discourse.sentences)], None)
            filler = part.filler[new]
            whole.filler[own] = np.where(filler < 0, filler, rows[np.maximum(filler, 0)])
            whole.score[own] = part.score[new]
            if trace is not None:
                trace += [rows[each].tolist() for each in cached]
            discourse = Discourse.after(sentences, bunsetsu, cache, guesses)
            del bunsetsu  # or two blocks' attributes would be in memory at once
        return whole

    def _fill_block(
        self,
        parse: Parse,
        discourse: Discourse,
        policy: CachePolicy,
        min_score: float | None,
        answers: Answers | None,
        trace: list[list[int]] | None,
    ) -> tuple[Fillers, BunsetsuAttributes, Cache | None, Array]:
        """Resolves the sentences that follow those of the discourse. Also gives what the next discourse is made of."""
        pred = PredicateAttributes(BunsetsuAttributes(parse, self.knowledge, discourse.mentions))
        fillers, guesses = Fillers.empty(parse), discourse.guesses
        walk = Walk(policy, pred, answers or fillers.antecedents, discourse.cache, len(discourse.sentences))
        for group in walk:
            if trace is not None:
                trace += group.cached
            if len(rows := group.predicates):
                fillers.filler[rows], scores, guesses = self.slots.fill(group, guesses)
                types = fillers.types(rows)
                kinds = answer_kinds(fillers.filler[rows], types)
                fillers.score[rows] = scores = self.calibration(scores, kinds, pred, rows)
                least = np.take(self.calibration.min_score, types) if min_score is None else min_score
                fillers.filler[rows] = np.where(scores >= least, fillers.filler[rows], NONE)
        return fillers, pred.bunsetsu, walk.cache, guesses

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
            if (dictionary := about["dictionary"]) != DICTIONARY or kind not in LOADERS:
                raise UnfitModel(f"{folder} holds a {kind} model for {dictionary}, which this release cannot run")
            if name != DEFAULT_MODEL:  # which must start fast
                cls.of(about, parts)._try()  # on a copy, since a process that forks must not hold its threads
            return cls.of(about, parts)

    def _try(self) -> None:
        """Only use shows damage to tokenizers, graphs and feature sets."""
        parse = replace(self.frontend, backend="own")([Source("花子は駅で傘を買った。すぐに忘れた。")])
        self.fill(parse, self.policy())
        for ranker in self.rankers.values():
            ranker.salience(BunsetsuAttributes(parse, self.knowledge))

    @classmethod
    def of(cls, about: dict[str, Any], parts: dict[str, Part]) -> "Model":
        CacheSpec.parse(about["cache"])
        caches = parts["caches"]
        return cls(
            about["kind"],
            Frontend.from_part(parts["frontend"]),
            Knowledge(Lexicon(parts["lexicon"].settings), Preferences.from_part(parts["preferences"])),
            {name: SalienceRanker(Scorer.from_part(caches[name], 1)) for name in caches.settings},
            LOADERS[about["kind"]](parts["resolver"]),
            str(about["cache"]),
            about["convention"],
            Calibration(**about["calibration"]),
            about["training"],
        )


def folder_of(name: str | os.PathLike[str]) -> Path:
    """A shipped model's name wins over a folder that is called the same."""
    return shipped("models") / name if name in SHIPPED else Path(name).expanduser()
