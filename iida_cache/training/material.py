"""Prepares what resolver training needs: a front end, lexical statistics, parsed folds and the caches' rankers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from iida_cache.batching import batches
from iida_cache.cache.salience import SalienceRanker
from iida_cache.cache.spec import EVERY_RANKER
from iida_cache.corpora.aligned import DescribedGold, own_parse
from iida_cache.corpora.corpus import folds
from iida_cache.corpora.gold import Gold
from iida_cache.corpora.raw import read_raw
from iida_cache.errors import CorpusError
from iida_cache.extractors.bunsetsu import Knowledge
from iida_cache.frontend.pipeline import Frontend
from iida_cache.resolvers.model import Model, SlotModel
from iida_cache.training.caches import train_ranker
from iida_cache.training.deletion import deletions
from iida_cache.training.features import FeatureFiles
from iida_cache.training.frontend import train_frontend
from iida_cache.training.preference import count_preferences, observe

_FOLDS = 4


@dataclass
class Material:
    frontend: Frontend
    knowledge: Knowledge
    discounted: Knowledge  # each triple counted once less, so that an example from the raw text cannot see itself
    parts: list[tuple[list[Gold], Frontend]]  # each fold, with a front end that has not seen it
    folds: list[DescribedGold]
    rankers: dict[str, SalienceRanker]

    @classmethod
    def prepare(
        cls,
        train: Sequence[Gold],
        raw: Sequence[Path],
        files: FeatureFiles,
        seed: int,
        jobs: int,
        report: Callable[[str], object],
        parser: str = "own",
    ) -> "Material":
        lexicon = files.lexicon()
        report("Training the chunker and the parser")
        fold = folds([gold.id for gold in train], min(_FOLDS, len(train)), seed)
        parts = [[gold for gold, own in zip(train, fold, strict=True) if own == n] for n in range(max(fold) + 1)]
        # Jackknifing: a parser that has not seen a fold makes the same errors on it as it will at inference.
        rests = [[gold for other in parts if other is not part for gold in other] or part for part in parts]
        work = (delayed(train_frontend)(golds, files, seed, parser) for golds in [train, *rests])
        frontend, *others = Parallel(jobs)(work)

        report("Counting selectional preference in raw text")
        counted = count_preferences(observe(chain.from_iterable(map(read_raw, raw)), frontend, lexicon, jobs))
        knowledge, discounted = (Knowledge(lexicon, preferences) for preferences in counted)

        report("Training the caches")
        parsed = [described(part, other, knowledge) for part, other in zip(parts, others, strict=True)]
        if not sum(len(fold.parse.predicates) for fold in parsed):
            raise CorpusError(f"{len(train)} training documents are too few to learn what a predicate is; add more")
        rankers = {str(spec.ranker): train_ranker(parsed, spec, files, seed) for spec in EVERY_RANKER}
        return cls(frontend, knowledge, discounted, list(zip(parts, others, strict=True)), parsed, rankers)

    def model(self, kind: str, slots: SlotModel, cache: str) -> Model:
        convention = str(self.parts[0][0][0].convention)
        return Model(kind, self.frontend, self.knowledge, self.rankers, slots, cache, convention)

    def deleted(
        self, raw: Sequence[Path], teacher: Model, characters: int, seed: int, jobs: int
    ) -> list[DescribedGold]:
        """Make the examples of `training.deletion` from a sample of about `characters` characters per raw corpus."""
        found = Parallel(jobs)(delayed(_sample)(path, teacher, characters, seed) for path in raw)
        parts = batches(chain(*found), lambda gold: len(gold.text), 300_000)
        return [described(part, self.frontend, self.discounted) for part in parts]


def described(golds: Sequence[Gold], frontend: Frontend, knowledge: Knowledge) -> DescribedGold:
    return DescribedGold(own_parse(golds, frontend), golds, knowledge)


def _sample(path: Path, teacher: Model, characters: int, seed: int) -> list[Gold]:
    rng = np.random.default_rng(seed)
    share = characters / max(sum(map(len, read_raw(path))), 1)
    return list(deletions((text for text in read_raw(path) if rng.random() < share), teacher, rng))
