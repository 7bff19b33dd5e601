"""A trained model: loading and saving its folder, and resolving a parsed batch."""

import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Protocol

import numpy as np

from iida_cache.arrays import Array, members
from iida_cache.cache.policy import BoundedCache, CachePolicy
from iida_cache.cache.salience import SalienceRanker
from iida_cache.cache.spec import CacheSpec
from iida_cache.cache.walk import Answers, Candidates, Walk
from iida_cache.document import Parse
from iida_cache.errors import UsageError
from iida_cache.extractors.bunsetsu import BunsetsuAttributes, Knowledge
from iida_cache.extractors.lexicon import Lexicon
from iida_cache.extractors.mentions import mention_kinds
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.extractors.preference import Preferences
from iida_cache.frontend.mecab import DICTIONARY
from iida_cache.frontend.pipeline import Frontend
from iida_cache.frontend.source import Source
from iida_cache.model_folder import Part, UnfitModel, read_folder, reading, shipped, write_folder
from iida_cache.resolvers.agents import add_agents
from iida_cache.resolvers.calibration import Calibration, answer_kinds
from iida_cache.resolvers.coreference import Linker, contest
from iida_cache.resolvers.discourse import Discourse
from iida_cache.resolvers.fillers import NONE, Choices, Fillers
from iida_cache.resolvers.iida2009 import Iida2009
from iida_cache.resolvers.joint import Joint
from iida_cache.resolvers.review import persons
from iida_cache.scoring.scorer import Scorer

KINDS = ("joint", "iida2009")  # the linear ones
SHIPPED = (*KINDS, "neural")  # the folders in models/
DEFAULT_MODEL = "joint"
_UNFINISHED = {"prepared": "prepared data", "pzero": "a pretrained encoder", "cloze": "a pretrained encoder"}


class SlotModel(Protocol):
    reads_ahead: ClassVar[bool]  # whether it reads later sentences, and so cannot work block by block

    def fill(self, group: Candidates, guesses: Array) -> Choices:
        """Choose a filler for each slot in the group. `guesses` comes from the previous call's `Choices`."""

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
    convention: str  # how its training corpus labels cases; see corpora.gold.Convention
    calibration: Calibration = field(default_factory=Calibration)
    training: dict[str, Any] = field(default_factory=dict)  # a record of the training command and data
    linker: Linker = field(default_factory=Linker)

    def policy(self, cache: str | CachePolicy | None = None) -> CachePolicy:
        if isinstance(cache, str) or cache is None:
            return CacheSpec.parse(self.cache if cache is None else cache).build(self.rankers)
        if isinstance(cache, type):
            raise UsageError(f"a cache is an object, not a class; give {cache.__name__}()")
        if not isinstance(cache, CachePolicy):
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
        """Resolve a batch, and return a filler and a calibrated score for each slot.

        The policy receives the model's own antecedents, unless other `answers` are given. `min_score` overrides the
        model's thresholds, and `trace` collects the cached bunsetsu rows at each sentence. A long batch is resolved
        block by block, with the same results, if the resolver and the cache allow it.
        """
        blocks, discourse = parse.blocks(), Discourse()
        if len(blocks) == 1 or answers or self.slots.reads_ahead or not isinstance(policy, BoundedCache):
            return self._fill_block(parse, discourse, policy, min_score, answers, trace)[0]
        whole, context = Fillers.empty(parse), discourse.sentences
        for block in blocks:
            if not parse.tokens.sentence_index[block.start]:
                discourse, context = Discourse(), context[:0]
            sentences, cached = np.concatenate([context, block]), list[list[int]]()
            part, discourse = self.advance(parse.take(sentences), discourse, policy, min_score, cached)
            rows = members(parse.chunks.sentence, sentences)  # maps the block's bunsetsu rows to the whole parse
            own = slice(parse.sentence_predicates[block.start], parse.sentence_predicates[block.stop])
            whole.put(part, len(context), own, rows)
            if trace is not None:
                trace += [rows[each].tolist() for each in cached]
            context = sentences[discourse.sentences]
        return whole

    def advance(
        self,
        parse: Parse,
        discourse: Discourse,
        policy: CachePolicy,
        min_score: float | None,
        trace: list[list[int]] | None = None,
    ) -> tuple[Fillers, Discourse]:
        """Resolve a block that opens with the discourse's sentences. Also return the discourse for the next block."""
        fillers, after, bunsetsu = self._fill_block(parse, discourse, policy, min_score, None, trace)
        return fillers, after.kept(bunsetsu)

    def _fill_block(
        self,
        parse: Parse,
        discourse: Discourse,
        policy: CachePolicy,
        min_score: float | None,
        answers: Answers | None,
        trace: list[list[int]] | None,
    ) -> tuple[Fillers, Discourse, BunsetsuAttributes]:
        bunsetsu = BunsetsuAttributes(parse, self.knowledge, discourse.mentions)
        pred, first = PredicateAttributes(bunsetsu), len(discourse.sentences)
        fillers, guesses, cached = Fillers.empty(parse), discourse.guesses, list[list[int]]()
        walk = Walk(policy, pred, answers or fillers.antecedents, discourse.cache, first)
        for group in walk:
            cached += group.cached
            if len(rows := group.predicates):
                fillers.filler[rows], scores, guesses = self.slots.fill(group, guesses)
                types = fillers.types(rows)
                kinds = answer_kinds(fillers.filler[rows], types)
                fillers.score[rows] = scores = self.calibration(scores, kinds, pred, rows)
                least = np.take(self.calibration.min_score, types) if min_score is None else min_score
                fillers.filler[rows] = np.where(scores >= least, fillers.filler[rows], NONE)
        if trace is not None:
            trace += cached
        if self.convention == "written":  # in NTC, the agent of a passive is NOM
            add_agents(fillers, pred, parse.sentence_predicates[first], min_score or 0)
        found = contest(bunsetsu, cached, discourse.remembered)
        rescore = partial(self.slots.rescore_links, pred, found) if hasattr(self.slots, "rescore_links") else None
        fillers.link, fillers.link_score = self.linker(found, len(parse.chunks), rescore)
        fillers.drop_doubles(parse.sentence_predicates[first])
        fillers.person, fillers.kind = bunsetsu.once(persons), bunsetsu.once(mention_kinds)
        return fillers, replace(discourse, cache=walk.cache, guesses=guesses, remembered=found.remembered), bunsetsu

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
        if self.linker.scorer:
            parts["coreference"] = self.linker.scorer.to_part()
        return {**about, "dictionary": DICTIONARY, "calibration": asdict(self.calibration)}, parts

    @classmethod
    def open(
        cls, name: str | os.PathLike[str], *, parser: str | None = None, user_dic: str | os.PathLike[str] | None = None
    ) -> "Model":
        """Load a shipped model by name, or a model folder. `parser` defaults to the one it was trained with."""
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
            if name != DEFAULT_MODEL:  # the default model skips the check so that it starts quickly
                cls.of(about, parts)._try()  # use a copy: this can start threads, which are unsafe across a fork
            return cls.of(about, parts)

    def _try(self) -> None:
        """Resolve a sample text, because damaged tokenizers, graphs and feature sets only fail when they are used."""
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
            Linker(Scorer.from_part(parts["coreference"], 1) if "coreference" in parts else None),
        )


def folder_of(name: str | os.PathLike[str]) -> Path:
    """Return the model's folder. A shipped model takes precedence over a local folder with the same name."""
    return shipped("models") / name if name in SHIPPED else Path(name).expanduser()
