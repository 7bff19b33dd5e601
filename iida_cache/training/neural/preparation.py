"""Turns corpora and raw text into prepared data. This is the only step of training that runs the front end."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from iida_cache.batching import batches
from iida_cache.cache.policy import CachePolicy
from iida_cache.corpora.aligned import DescribedGold
from iida_cache.corpora.corpus import folds
from iida_cache.corpora.gold import Gold
from iida_cache.corpora.raw import held_out_sources, read_raw
from iida_cache.errors import CorpusError, UsageError
from iida_cache.extractors.bunsetsu import BunsetsuAttributes
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.frontend.source import Source
from iida_cache.neural.konno2021.pzero_data import raw_texts
from iida_cache.neural.passage import PassageBuilder
from iida_cache.neural.pretrained import Pretrained
from iida_cache.resolvers.model import Model
from iida_cache.scoring.features import FeatureSet
from iida_cache.training.features import FeatureFiles
from iida_cache.training.frontend import train_frontend
from iida_cache.training.material import described
from iida_cache.training.neural.examples import OptionScorer, annotated, taught
from iida_cache.training.neural.prepared import Prepared, pretrained_of

_EXCERPT = 300  # characters per excerpt for a teacher to label; many short texts teach more than one long text


@dataclass
class Preparer:
    encoder: str  # a Hugging Face name or folder, or one of our folders, whose encoder is used unchanged
    base: Model
    cache: str | CachePolicy = "all"  # a checkpoint cannot store an object, so with one its default is `all`
    layers: int | None = None
    teachers: Sequence[Model] = ()
    characters: int | None = None  # the most to take from each raw corpus
    folds: int = 1
    files: FeatureFiles = field(default_factory=FeatureFiles)
    seed: int = 0
    cut: bool = True  # whether to prune the vocabulary
    jobs: int = 1
    report: Callable[[str], object] = lambda stage: None

    def __call__(self, train: Sequence[Gold], dev: Sequence[Gold], raw: Sequence[Path] = ()) -> Prepared:
        policy, teachers = self.base.policy(self.cache), [_ranker(each) for each in self.teachers]
        conventions = {str(gold.convention) for gold in [*train, *dev]} | {each.convention for each in self.teachers}
        if len(conventions) > 1:
            raise CorpusError("NTC labels the cases of the active verb, and KNP corpora those as written; use one kind")
        if teachers and not raw:
            raise UsageError("a teacher needs text to label; add --raw")
        convention = conventions.pop() if conventions else self.base.convention
        texts = [text for path in raw for text in self._sample(path)]
        self.report(f"Loading {self.encoder}")
        pretrained = self._pretrained([gold.text for gold in train] + texts)
        features = self.files.read("neural").get("one_pass", {}).get("embeddings", [])
        reader = PassageBuilder(pretrained.vocabulary, FeatureSet([], features))
        about, parts = self.base.contents()
        about |= {
            "convention": convention,
            "cache": self.cache if isinstance(self.cache, str) else "all",
            "training": {},
        }
        prepared = Prepared(about, parts, pretrained, features, [], [], [], [])

        if train:
            self.report(f"Parsing {len(train):,} documents to train on, and {len(dev):,} to tune on")
            prepared.train = [each for part in self._parsed(train) for each in annotated(part, reader, policy)]
        if dev:
            linear = _ranker(self.base) if (self.base.kind, self.base.convention) == ("joint", convention) else None
            held_out = described(dev, self.base.frontend, self.base.knowledge)
            prepared.dev = [*annotated(held_out, reader, policy, linear, self.base.linker.scorer)]
        if texts:
            self.report(f"Parsing {sum(map(len, texts)):,} characters of raw text")
        for batch in batches(texts, len):
            parse = self.base.frontend([*map(Source, batch)])
            if teachers:
                pred = PredicateAttributes(BunsetsuAttributes(parse, self.base.knowledge))
                prepared.taught += taught(pred, reader, policy, teachers)
            else:
                prepared.raw += raw_texts(parse, pretrained.vocabulary)
        return prepared

    def _pretrained(self, texts: Sequence[str]) -> Pretrained:
        if not Path(self.encoder, "model.json").exists():
            return Pretrained.download(self.encoder, texts if self.cut else None, self.layers)
        if self.layers:
            raise UsageError(f"{self.encoder} is taken as it is, so leave out --layers")
        return pretrained_of(Path(self.encoder))

    def _parsed(self, golds: Sequence[Gold]) -> Iterator[DescribedGold]:
        """Parse each fold with a front end trained on the others, if any, so that the parses have realistic errors."""
        fold = folds([gold.id for gold in golds], self.folds, self.seed)
        parts = [[gold for gold, own in zip(golds, fold, strict=True) if own == n] for n in sorted({*fold})]
        rests = [[gold for gold, own in zip(golds, fold, strict=True) if own != n] for n in sorted({*fold})]
        frontends = Parallel(self.jobs)(delayed(train_frontend)(rest, self.files, self.seed) for rest in rests if rest)
        for part, frontend in zip(parts, frontends or [self.base.frontend], strict=True):
            yield described(part, frontend, self.base.knowledge)

    def _sample(self, path: Path) -> list[str]:
        texts = list(read_raw(path, without=held_out_sources(path)))
        if self.teachers:
            texts = ["\n".join(lines) for text in texts for lines in batches(text.splitlines(), len, _EXCERPT)]
        if self.characters is None:
            return texts
        sample, room = [], self.characters
        for row in np.random.default_rng(self.seed).permutation(len(texts)):
            sample.append(texts[row][:room])
            if not (room := room - len(sample[-1])):
                break
        return sample


def _ranker(model: Model) -> OptionScorer:
    if not hasattr(model.slots, "ranker"):
        raise UsageError(f"{model.kind} gives no distribution to learn from; use joint or a neural model")
    return model.slots.ranker
