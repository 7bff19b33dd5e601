"""The training pipeline, which turns annotated documents and raw text into a calibrated Model."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from iida_cache.cache.spec import CacheSpec
from iida_cache.corpora.gold import Gold
from iida_cache.errors import CorpusError, UsageError
from iida_cache.frontend.pipeline import checked_parser
from iida_cache.resolvers.model import KINDS, Model, SlotModel
from iida_cache.training.calibration import calibrate
from iida_cache.training.coreference import train_linker
from iida_cache.training.features import FeatureFiles
from iida_cache.training.iida2009 import train_iida2009, tune_thresholds
from iida_cache.training.joint import train_joint
from iida_cache.training.material import Material, described

DEFAULT_CACHE = {"joint": "entity:10", "iida2009": "dynamic:10"}
_REHEARSAL = 30  # the number of documents in the trial run that checks custom feature files


@dataclass
class Trainer:
    kind: str
    cache: str | None = None
    files: FeatureFiles = field(default_factory=FeatureFiles)
    seed: int = 0
    jobs: int = 1
    report: Callable[[str], object] = lambda stage: None  # called at the start of each stage
    parser: str = "own"

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise UsageError(f"unknown kind of model {self.kind!r}; choose {' or '.join(KINDS)}")
        checked_parser(self.parser)
        self._cache = self.cache or DEFAULT_CACHE[self.kind]
        if CacheSpec.parse(self._cache).zar == "gold":
            raise UsageError("a model's default cache cannot be zar=gold, which needs an annotated corpus; use zar=own")

    def __call__(self, train: Sequence[Gold], dev: Sequence[Gold], raw: Sequence[Path] = ()) -> Model:
        _check(train, dev)
        if self.files.folder and len(train) > _REHEARSAL:
            # A small trial run reveals a mistake in a feature file now, rather than after minutes of training.
            with suppress(CorpusError):
                replace(self, jobs=1, report=lambda stage: None)(train[:_REHEARSAL], dev[:_REHEARSAL])
        material = Material.prepare(train, raw, self.files, self.seed, self.jobs, self.report, self.parser)
        held_out = described(dev, material.frontend, material.knowledge)
        policy = CacheSpec.parse(self._cache).build(material.rankers)
        slots: SlotModel
        self.report("Training the resolver")
        if self.kind == "joint":
            slots = train_joint(material.folds, policy, self.files, self.seed, jobs=self.jobs)
        else:
            slots = cascade = train_iida2009(material.folds, policy, self.files, self.seed)
            cascade.thresholds = tune_thresholds(cascade, held_out, policy)

        self.report("Training coreference")
        model = material.model(self.kind, slots, self._cache)
        model.linker = train_linker(
            material.folds, CacheSpec.parse(DEFAULT_CACHE["joint"]).build(material.rankers), self.files, self.seed
        )

        self.report("Calibrating scores on dev")
        model.calibration = calibrate(held_out, model.fill(held_out.parse, policy), threshold=self.kind == "joint")
        return model


def _check(train: Sequence[Gold], dev: Sequence[Gold]) -> None:
    for name, golds in (("train", train), ("dev", dev)):
        if not any(slot.type for gold in golds for slot in gold.slots):
            raise CorpusError(
                f"the {name} split has no predicate with a ガ, ヲ or ニ argument; it needs annotated documents"
            )
    if len({gold.convention for gold in [*train, *dev]}) > 1:
        raise CorpusError(
            "NTC labels the cases of the active verb, and KNP corpora those as written; train on one kind"
        )
