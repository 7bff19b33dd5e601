"""Prepares what resolver training needs: a front end, lexical statistics, parsed folds and the caches' rankers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from joblib import Parallel, delayed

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
from iida_cache.training.features import FeatureFiles
from iida_cache.training.frontend import train_frontend
from iida_cache.training.preference import count_preferences, observe

_FOLDS = 4


@dataclass
class Material:
    frontend: Frontend
    knowledge: Knowledge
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
        observed = observe(chain.from_iterable(map(read_raw, raw)), frontend, lexicon, jobs)
        knowledge = Knowledge(lexicon, count_preferences(observed))

        report("Training the caches")
        parsed = [described(part, other, knowledge) for part, other in zip(parts, others, strict=True)]
        if not sum(len(fold.parse.predicates) for fold in parsed):
            raise CorpusError(f"{len(train)} training documents are too few to learn what a predicate is; add more")
        rankers = {str(spec.ranker): train_ranker(parsed, spec, files, seed) for spec in EVERY_RANKER}
        return cls(frontend, knowledge, list(zip(parts, others, strict=True)), parsed, rankers)

    def model(self, kind: str, slots: SlotModel, cache: str) -> Model:
        convention = str(self.parts[0][0][0].convention)
        return Model(kind, self.frontend, self.knowledge, self.rankers, slots, cache, convention)


def described(golds: Sequence[Gold], frontend: Frontend, knowledge: Knowledge) -> DescribedGold:
    return DescribedGold(own_parse(golds, frontend), golds, knowledge)
