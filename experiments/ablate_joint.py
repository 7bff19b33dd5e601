"""What each part of the joint model is worth, and how it carries over to a corpus that it has not seen.

Every variant learns from three quarters of train. It is scored on the last quarter together with dev, since dev alone
is too small to judge a change, and on the plain cases. Test is never read.
"""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from plain_cases import answer, is_right, read_cases

from iida_cache.api.resolver import Resolver
from iida_cache.cache.spec import CacheSpec
from iida_cache.cli.console import stage_log
from iida_cache.corpora.aligned import OPTIONAL, DescribedGold
from iida_cache.corpora.corpus import ANNOTATED, Corpus, open_corpus
from iida_cache.corpora.raw import RAW, raw_path
from iida_cache.evaluation.scores import zero_f1
from iida_cache.extractors.preference import NOUN_COLUMNS, PREDICATE_COLUMNS
from iida_cache.resolvers.fillers import DEP, NONE, Fillers
from iida_cache.resolvers.joint import Joint
from iida_cache.training.caches import train_ranker
from iida_cache.training.features import FeatureFiles
from iida_cache.training.joint import train_joint
from iida_cache.training.material import Material, described
from iida_cache.training.pipeline import DEFAULT_CACHE, Trainer

CACHE, LEAST = DEFAULT_CACHE["joint"], 0.33
GROUPS = {
    "raw-text statistics": (
        *NOUN_COLUMNS,
        *PREDICATE_COLUMNS,
        *("pmi", "fit", "head_class", "argument_classes", "subject_matter"),
    ),
    "style and nearby words": (
        *("polite", "style", "register", "narrative", "opening", "subject_matter", "vocabulary"),
        *("nearby_lemmas", "nearby_funcs", "last_lemma", "last_func"),
    ),
}


def surest(tests: Sequence[DescribedGold], answers: Sequence[Fillers]) -> float:
    """The percentage that is right among the third of the zeros with the highest scores, as restored text uses them."""
    judged: list[tuple[float, bool]] = []
    for test, each in zip(tests, answers, strict=True):
        right, _ = test.verdicts(each.filler)
        zeros = (each.filler != NONE) & (each.types() != DEP) & ~(right & (test.type == OPTIONAL))
        judged += zip(each.score[zeros], right[zeros], strict=True)
    best = sorted(judged, key=lambda each: -each[0])[: len(judged) // 3 + 1]
    return 100 * sum(right for _, right in best) / max(len(best), 1)


def ablate(material: Material, corpora: Sequence[Corpus], owner: Mapping[str, str], trainer: Trainer) -> None:
    """`owner` has the name of each training document's corpus, by the document's id."""
    files, seed, cases = trainer.files, trainer.seed, read_cases()
    (held_out, parser), *rest = material.parts
    tests = [
        described(
            [gold for gold in held_out if owner[gold.id] == each.name] + each.read("dev"), parser, material.knowledge
        )
        for each in corpora
    ]
    spec, folds = CacheSpec.parse(CACHE), material.folds[1:]
    material = replace(material, rankers={str(spec.ranker): train_ranker(folds, spec, files, seed)})
    policy = spec.build(material.rankers)

    def row(name: str, slots: Joint) -> None:
        model = material.model("joint", slots, CACHE)
        answers = [model.fill(test.parse, policy, min_score=LEAST) for test in tests]
        scores = [zero_f1(test, each.filler) for test, each in zip(tests, answers, strict=True)]
        analyses = Resolver(model, min_score=LEAST).pipe(case["text"] for case in cases)
        plain = 100 * np.mean([is_right(case, answer(case, each)) for case, each in zip(cases, analyses, strict=True)])
        print(f"| {name} |", *(f"{score:.1f} |" for score in (*scores, surest(tests, answers), plain)), flush=True)

    def base(parts: Sequence[DescribedGold] = folds, files: FeatureFiles = files) -> Joint:
        return train_joint(parts, policy, files, seed, review=False)

    whole = train_joint(folds, policy, files, seed, jobs=trainer.jobs)
    print("| Variant |", *(f"{each.name} |" for each in corpora), "The surest zeros | Plain cases |")
    print("|---" + "|--:" * (len(corpora) + 2) + "|")
    row("The whole model", whole)
    row("Base: no second pass", replace(whole, reviewer=whole.reviewer.scaled(0)))
    row("Base without the hidden layer", base(files=replace(files, hidden=False)))
    for group, attributes in GROUPS.items():
        row(f"Base without {group}", base(files=replace(files, without=attributes)))
    for name in [each.name for each in corpora] if len(corpora) > 1 else ():
        others = [described([g for g in golds if owner[g.id] != name], own, material.knowledge) for golds, own in rest]
        row(f"Base, its resolver trained without {name}", base(others))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", nargs="+", default=[*ANNOTATED, "genres"])
    parser.add_argument("--raw", nargs="*", default=RAW)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-j", "--jobs", type=int, default=1)
    options = parser.parse_args(arguments)
    trainer = Trainer("joint", CACHE, FeatureFiles(), options.seed, options.jobs, stage_log())
    corpora, raw = [*map(open_corpus, options.corpus)], [*map(raw_path, options.raw)]
    owned = [(gold, corpus.name) for corpus in corpora for gold in corpus.read("train")]
    train, owner = [gold for gold, _ in owned], {gold.id: name for gold, name in owned}
    material = Material.prepare(train, raw, trainer.files, trainer.seed, trainer.jobs, trainer.report)
    ablate(material, corpora, owner, trainer)


if __name__ == "__main__":
    main()
