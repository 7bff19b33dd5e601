"""The cache as a neural resolver's filter: F1, tokens and time for each mode and size, beside the linear models."""

import sys
from collections.abc import Sequence

import numpy as np
from harness.neural_lab import NeuralLab, Options, Result, f1, launch, pooled, spread
from harness.report import Row, table, write_csv, write_markdown
from harness.significance import paired_bootstrap

from iida_cache.evaluation.scores import Score
from iida_cache.neural.konno2021.inputs import Context
from iida_cache.resolvers.model import KINDS, Model

MODES = {"mask": Context.FULL, "compress": Context.COMPRESS}
UNFILTERED = "no filter"


def experiment(lab: NeuralLab) -> None:
    from harness.breakdown import DISTANCES, measure

    chosen, linear = lab.chosen, [Model.open(kind) for kind in KINDS]
    for cache in chosen.cache:
        linear[0].policy(cache)  # a mistake should show before the long work
    jobs = {UNFILTERED: lab.seeds(lab.data(), chosen.model)}
    for mode, context in MODES.items():
        jobs |= {f"{mode}, {each}": lab.seeds(lab.data(each), chosen.model, context=context) for each in chosen.cache}
    results = lab.run(jobs)
    results |= {
        f"{model.kind}, {model.cache}": [measure(model, lab.test)]
        for model in linear
        if model.convention == lab.corpus.convention
    }
    groups = [lab.corpus.group(gold.id) for gold in lab.test]
    rows = [_row(name, found, results[UNFILTERED], groups) for name, found in results.items()]
    write_csv(chosen.output / "neural_cache.csv", rows)
    write_markdown(
        chosen.output / "neural_cache.md",
        "# The cache as a filter",
        f"{chosen.model}; {lab.caption(jobs[UNFILTERED][0])}. Each neural row is trained with its own filter. Brackets"
        " hold 95% intervals. Seconds are the processor's, after the front end.",
        table(rows, resolver="", zero_F1="", against_no_filter=".1f", tokens=",.0f", share=".0%", seconds=".1f"),
        "F1 of inter-sentential zeros, counting only antecedents in the text, by sentences back:",
        table(rows, resolver="", inter=".1f", **dict.fromkeys(DISTANCES, ".1f")),
    )


def _row(name: str, results: Sequence[Result], base: Sequence[Result], groups: Sequence[str]) -> Row:
    tokens = np.mean([each["tokens"] for each in results])
    return {
        "resolver": name,
        "zero_F1": spread(f1(results, "zero")),
        "against_no_filter": paired_bootstrap(pooled(results, "zero"), pooled(base, "zero"), groups),
        "tokens": float(tokens),
        "share": float(tokens / base[0]["tokens"]),
        "seconds": float(np.mean([each["seconds"] for each in results])),
        "inter": float(np.mean([Score(*each["in_text"]).f1 for each in results])),
        **{
            distance: float(np.mean([Score(*each["by_distance"][distance]).f1 for each in results]))
            for distance in results[0]["by_distance"]
        },
    }


def main(words: Sequence[str] | None = None) -> int:
    options = Options(__doc__, "knbc")
    options.add_argument("--model", choices=("as", "as-pzero"), default="as-pzero", help="default: as-pzero")
    options.add_argument("--cache", nargs="+", default=["entity:5", "entity:10"], help="default: entity:5 entity:10")
    return launch(experiment, options, words)


if __name__ == "__main__":
    sys.exit(main())
