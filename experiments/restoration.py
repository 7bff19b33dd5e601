"""How many of the insertions in restored text are right, at each --min-score."""

import argparse
from collections.abc import Sequence

from iida_cache import Analysis, Resolver
from iida_cache.api.resolver import resolve_batch
from iida_cache.corpora.corpus import ANNOTATED, open_corpus
from iida_cache.corpora.gold import Gold
from iida_cache.evaluation.scores import accepted_answers, phrase_answers
from iida_cache.resolvers.model import DEFAULT_MODEL, Model
from iida_cache.restore.insertions import RESTORING_SCORE


def verdicts(golds: Sequence[Gold], analyses: Sequence[Analysis], min_score: float) -> list[bool]:
    """For each insertion, whether the annotation gives its predicate that entity in that case.

    As for precision, a right answer in an optional slot counts neither way.
    """
    found = []
    for gold, analysis in zip(golds, analyses, strict=True):
        slots = [(number, each.case) for number, one in enumerate(analysis.predicates) for each in one.arguments]
        answers, accepted = dict(zip(slots, phrase_answers(gold, analysis), strict=True)), accepted_answers(gold)
        required = {(slot.predicate, slot.case) for slot in gold.slots if slot.type}
        made = [answers[each.predicate, each.case] for each in analysis.insertions(min_score=min_score)]
        found += [answer in accepted for answer in made if answer not in accepted or answer[:2] in required]
    return found


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", nargs="+", default=[*ANNOTATED, "genres"])
    parser.add_argument("--split", default="test")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--min-score", nargs="+", type=float, default=[0.3, 0.4, 0.5, 0.6, 0.7, 0.8])
    options = parser.parse_args(arguments)
    resolver, columns = Resolver(Model.open(options.model)), {}
    for name in options.corpus:
        corpus = open_corpus(name)
        golds = corpus.read(options.split)
        analyses = resolve_batch(resolver, [gold.source() for gold in golds])
        columns[corpus.name] = [verdicts(golds, analyses, score) for score in options.min_score]

    print("| `--min-score` |", *(f"{name} |" for name in [*columns, "All"]))
    print("|--:" * (len(columns) + 2) + "|")
    for score, *row in zip(options.min_score, *columns.values(), strict=True):
        cells = [
            f"{sum(each) / max(len(each), 1):.0%} of {len(each):,}" for each in [*row, [v for e in row for v in e]]
        ]
        print(f"| {score}{' (default)' if score == RESTORING_SCORE else ''} |", *(f"{cell} |" for cell in cells))


if __name__ == "__main__":
    main()
