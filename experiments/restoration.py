"""How many of the insertions in restored text are right, at each --min-score."""

import argparse
import re
from collections.abc import Sequence

from iida_cache import Analysis, Case, Resolver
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
        slots: list[tuple[int | None, Case | None]]
        slots = [(number, each.case) for number, one in enumerate(analysis.predicates) for each in one.arguments]
        answers, accepted = dict(zip(slots, phrase_answers(gold, analysis), strict=True)), accepted_answers(gold)
        required = {(slot.predicate, slot.case) for slot in gold.slots if slot.type}
        made = [answers[each.predicate, each.case] for each in analysis.insertions(min_score=min_score)]
        found += [answer in accepted for answer in made if answer not in accepted or answer[:2] in required]
    return found


def name_verdicts(golds: Sequence[Gold], analyses: Sequence[Analysis]) -> list[bool]:
    """For each name that `pronouns=True` writes, whether the pronoun's gold chain has a mention that is spelled so."""
    found = []
    for gold, analysis in zip(golds, analyses, strict=True):
        for each in analysis.insertions(pronouns=True):
            if each.replaces:
                pronoun = gold.phrase_at[each.offset + len(each.replaces) - 1]
                named = {gold.phrase_at[name.end() - 1] for name in re.finditer(re.escape(each.text), gold.text)}
                found.append(any(pronoun in chain and named & chain for chain in gold.entities))
    return found


def share(verdicts: list[bool]) -> str:
    return f"{sum(verdicts) / max(len(verdicts), 1):.1%} of {len(verdicts):,}"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", nargs="+", default=[*ANNOTATED, "genres"])
    parser.add_argument("--split", default="test")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--min-score", nargs="+", type=float, default=[0.4, 0.5, 0.6, RESTORING_SCORE, 0.8, 0.9])
    options = parser.parse_args(arguments)
    resolver, columns, names = Resolver(Model.open(options.model)), {}, []
    for name in options.corpus:
        corpus = open_corpus(name)
        golds = corpus.read(options.split)
        analyses = resolve_batch(resolver, [gold.source() for gold in golds])
        columns[corpus.name] = [verdicts(golds, analyses, score) for score in options.min_score]
        names.append(name_verdicts(golds, analyses))

    print("| `--min-score` |", *(f"{name} |" for name in [*columns, "All"]))
    print("|--:" * (len(columns) + 2) + "|")
    for score, *row in zip(options.min_score, *columns.values(), strict=True):
        cells = map(share, [*row, [verdict for each in row for verdict in each]])
        print(f"| {score}{' (default)' if score == RESTORING_SCORE else ''} |", *(f"{cell} |" for cell in cells))
    print("| Names for pronouns |", *(f"{share(each)} |" for each in [*names, [one for each in names for one in each]]))


if __name__ == "__main__":
    main()
