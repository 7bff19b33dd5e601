"""One fold of a cross-validation and the models trained in it. No training reads the fold's test documents."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from harness.coverage import Identify
from iida_cache.arguments import Case
from iida_cache.cache.policy import CachePolicy
from iida_cache.cache.salience import SalienceRanker
from iida_cache.cache.spec import CacheSpec
from iida_cache.corpora.aligned import DescribedGold, gold_parse, own_parse
from iida_cache.corpora.corpus import folds
from iida_cache.corpora.gold import Gold
from iida_cache.errors import CorpusError
from iida_cache.extractors.bunsetsu import Knowledge
from iida_cache.frontend.pipeline import Frontend
from iida_cache.resolvers.iida2009 import Iida2009
from iida_cache.resolvers.joint import Joint
from iida_cache.training.caches import train_ranker
from iida_cache.training.features import FeatureFiles
from iida_cache.training.frontend import train_frontend
from iida_cache.training.iida2009 import train_iida2009, train_inter_tournament
from iida_cache.training.joint import train_joint

FOLDS = 5


@dataclass
class Fold:
    golds: Sequence[Gold]  # the whole corpus
    groups: Sequence[str]  # each document's writer, or else its id; documents that share one stay in the same fold
    number: int
    knowledge: Knowledge
    kind: str = "iida2009"
    cases: Sequence[Case] = (Case.NOM,)
    parser: str = "gold"  # or the name of one of the front end's parsers
    files: FeatureFiles = field(default_factory=FeatureFiles)
    seed: int = 0

    def __post_init__(self) -> None:
        if (count := len(set(self.groups))) < FOLDS:
            raise CorpusError(f"{FOLDS} folds need {FOLDS} documents or writers, and the corpus has {count}")
        outer = folds(self.groups, FOLDS, self.seed)
        self.test_rows = [row for row, fold in enumerate(outer) if fold == self.number]
        rest = [row for row, fold in enumerate(outer) if fold != self.number]
        self._rest = [self.golds[row] for row in rest]
        self._inner = folds([self.groups[row] for row in rest], FOLDS, self.seed)
        self._rankers: dict[tuple[object, ...], SalienceRanker] = {}

    @cached_property
    def test(self) -> DescribedGold:
        return self._view([self.golds[row] for row in self.test_rows])

    @cached_property
    def rest(self) -> DescribedGold:
        """All documents outside the test set, for training models that need no threshold tuning."""
        return self._view(self._rest)

    @cached_property
    def dev(self) -> DescribedGold:
        """A fifth of `rest`, for tuning thresholds."""
        return self._part(0)

    @cached_property
    def train(self) -> list[DescribedGold]:
        """`rest` without `dev`, in two halves, since the joint model's second pass trains on held-out predictions."""
        return [self._part(1, 3), self._part(2, 4)]

    @cached_property
    def frontend(self) -> Frontend:
        return train_frontend(self._rest, self.files, self.seed, self.parser)

    def policy(self, cache: str | CachePolicy, files: FeatureFiles, *, with_dev: bool = True) -> CachePolicy:
        if not isinstance(cache, str):
            return cache
        spec = CacheSpec.parse(cache)
        if spec.ranker is None:
            return spec.build({})
        key = spec.ranker, files, with_dev
        if key not in self._rankers:
            parts = [self.rest] if with_dev else self.train
            self._rankers[key] = train_ranker(parts, spec, files, self.seed, self.cases)
        return spec.build({spec.ranker: self._rankers[key]})

    def identifier(self, policy: CachePolicy, files: FeatureFiles) -> Identify:
        """Train only the inter-sentential antecedent identification, on the cache that it will be used with."""
        if self.kind == "joint":
            return train_joint([self.rest], policy, files, self.seed).identify
        return train_inter_tournament([self.rest], policy, files, self.cases).winners

    def resolver(self, policy: CachePolicy, files: FeatureFiles) -> Iida2009 | Joint:
        """Train the whole resolver without `dev`. Its thresholds are not yet tuned."""
        if self.kind == "joint":
            return train_joint(self.train, policy, files, self.seed)
        return train_iida2009(self.train, policy, files, self.seed, self.cases)

    def _part(self, *numbers: int) -> DescribedGold:
        return self._view([gold for gold, inner in zip(self._rest, self._inner, strict=True) if inner in numbers])

    def _view(self, golds: Sequence[Gold]) -> DescribedGold:
        if not any(gold.predicates for gold in golds):
            raise CorpusError(f"a part of fold {self.number + 1} has no annotated predicate; use more documents")
        parse = gold_parse(golds) if self.parser == "gold" else own_parse(golds, self.frontend, gold_predicates=True)
        return DescribedGold(parse, golds, self.knowledge)
