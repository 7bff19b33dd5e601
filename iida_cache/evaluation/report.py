"""Scoring a model on a corpus, as `iida-cache evaluate` does."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from iida_cache.api.analysis import Analysis
from iida_cache.api.results import analyses_of
from iida_cache.arguments import Case
from iida_cache.arrays import Array
from iida_cache.batching import batches
from iida_cache.cache.policy import CachePolicy
from iida_cache.cache.spec import CacheSpec
from iida_cache.corpora.aligned import AlignedGold, gold_parse, own_parse
from iida_cache.corpora.corpus import SPLITS, Corpus
from iida_cache.corpora.genres import genre_of
from iida_cache.corpora.gold import Gold
from iida_cache.errors import CorpusError, UsageError
from iida_cache.evaluation.bootstrap import bootstrap, f1_counts
from iida_cache.evaluation.coreference import link_counts
from iida_cache.evaluation.frontend import dependency_counts, predicate_counts
from iida_cache.evaluation.scores import ROWS, Score, Tally, accepted_answers, phrase_answers, tally
from iida_cache.resolvers.model import Model

GIVEN = "text", "predicates", "parses"


@dataclass
class Report:
    tallies: list[Tally]  # of each document
    tally: Tally
    dependencies: Score
    predicates: Score  # of finding the predicates that have an argument
    zeros: list[tuple[float, bool]]  # the score of each predicted zero, and whether it is correct
    links: dict[str, Score]  # of `coreference`, and of `pronoun` alone
    genres: dict[str, Tally]  # for a corpus that has them

    def counts(self, row: str) -> Array:
        """The right, wrong and missed answers of each document, (documents, 3)."""
        return np.array([astuple(each.score(row)) for each in self.tallies])

    def to_dict(self, groups: Sequence[str] | None = None) -> dict[str, Any]:
        """With `groups`, each F1 gets a bootstrap interval, in which documents of one group are drawn together."""

        def row(name: str) -> dict[str, Any]:
            score = self.tally.score(name)
            cases = {str(case): round(self.tally.score(name, [case]).f1, 1) for case in Case}
            percentages = {key: round(getattr(score, key), 1) for key in ("precision", "recall", "f1")}
            found = {"gold": score.gold, **percentages, "f1_by_case": cases}
            if groups:
                _, low, high = bootstrap(f1_counts(self.counts(name)), groups)
                found["f1_interval"] = [round(low, 1), round(high, 1)]
            return found

        return {
            "documents": len(self.tallies),
            **{name: row(name) for name in ROWS},
            **{f"{name}_f1": round(score.f1, 1) for name, score in self.links.items()},
            "zero_f1_by_genre": {name: round(each.score().f1, 1) for name, each in sorted(self.genres.items())},
            "dependency_f1": round(self.dependencies.f1, 1),
            "predicates_missed": self.predicates.missed,
            "predicates_false": self.predicates.wrong,
            "calibration_error": round(calibration_error(self.zeros), 3),
        }


def evaluate(
    model: Model,
    golds: Sequence[Gold],
    *,
    cache: str | CachePolicy | None = None,
    min_score: float | None = None,
    given: str = "text",
    in_text: bool = False,
    advance: Callable[[int], object] = lambda documents: None,
) -> Report:
    """Score a model on gold documents.

    `given` selects the model's input: the raw `text`, the text with gold `predicates`, or complete gold `parses`. With
    `in_text`, exophoric answers are ignored.
    """
    if given not in GIVEN:
        raise UsageError(f"given must be one of {', '.join(GIVEN)}, not {given!r}")
    if strangers := {gold.convention for gold in golds} - {model.convention}:
        raise CorpusError(
            f"the model has the {model.convention} verb's cases, but the corpus labels the {strangers.pop()} verb's;"
            " train a model on this kind of corpus"
        )
    policy, oracle = model.policy(cache), isinstance(cache, str) and CacheSpec.parse(cache).zar == "gold"
    counts, arcs, found, zeros = Tally(), np.zeros(3, int), np.zeros(3, int), []
    links, genres = Counter[tuple[str, str]](), defaultdict[str, Tally](Tally)
    tallies = []
    for batch in batches(golds, lambda gold: len(gold.text)):
        if given == "parses":
            parse = gold_parse(batch)
        else:
            parse = own_parse(batch, model.frontend, gold_predicates=given != "text")
        answers = AlignedGold(parse, batch).antecedents if oracle else None
        analyses = analyses_of(model.fill(parse, policy, min_score=min_score, answers=answers))
        for gold, analysis in zip(batch, analyses, strict=True):
            counts.update(own := tally([gold], [analysis], in_text=in_text))
            tallies.append(own)
            if gold.model_labelled:
                genres[genre_of(gold.id)].update(own)
            links.update(link_counts(gold, analysis))
            zeros += _judged_zeros(gold, analysis)
        arcs += dependency_counts(batch, parse)
        found += predicate_counts(batch, parse)
        advance(len(batch))
    verdicts = ("right", "wrong", "missed")
    scores = {row: Score(*(links[row, each] for each in verdicts)) for row in ("coreference", "pronoun")}
    return Report(tallies, counts, Score(*arcs.tolist()), Score(*found.tolist()), zeros, scores, genres)


def summary(model: Model, corpus: Corpus, split: str, *, intervals: bool = False, **settings: Any) -> dict[str, Any]:
    """Score a split of a corpus, or "all" of it, with the settings of `evaluate`. The result fits in JSON."""
    if split not in (*SPLITS, "all"):
        raise UsageError(f"unknown split {split!r}; choose {', '.join(SPLITS)} or all")
    golds = corpus.read() if split == "all" else corpus.read(split)
    if not golds:
        raise CorpusError(f"{corpus.name} has no {split} documents; try --split all")
    groups = [corpus.group(gold.id) for gold in golds] if intervals else None
    if groups and len(set(groups)) < 2:
        raise CorpusError(f"an interval needs several documents or writers, and {corpus.name} has one in {split}")
    return {"corpus": corpus.name, "split": split, **evaluate(model, golds, **settings).to_dict(groups)}


def calibration_error(judged: Sequence[tuple[float, bool]], bins: int = 10) -> float:
    """Expected calibration error: the mean gap between score and accuracy, over equally wide bins."""
    scores, right = np.array(judged, float).reshape(-1, 2).T
    gaps = np.bincount(np.minimum(scores * bins, bins - 1).astype(int), scores - right)
    return float(np.abs(gaps).sum() / max(len(scores), 1))


def _judged_zeros(gold: Gold, analysis: Analysis) -> list[tuple[float, bool]]:
    """Return (score, correct) for each predicted zero. As in precision, right answers in optional slots are skipped."""
    accepted, required = accepted_answers(gold), {(slot.predicate, slot.case) for slot in gold.slots if slot.type}
    arguments = [argument for predicate in analysis.predicates for argument in predicate.arguments]
    answers = zip(arguments, phrase_answers(gold, analysis), strict=True)
    return [
        (argument.score, answer in accepted)
        for argument, answer in answers
        if argument.is_zero and (answer not in accepted or answer[:2] in required)
    ]
