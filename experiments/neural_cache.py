"""The cache as a neural resolver's filter: F1 and time under each policy and size.

By default it runs the shipped `neural`, and trains nothing. With --model as or as-pzero, it trains one for each filter.
"""

import sys
from collections.abc import Mapping, Sequence
from itertools import cycle, islice

import numpy as np
from harness.breakdown import DISTANCES, measure
from harness.coverage import end_to_end
from harness.long_texts import documents
from harness.neural_lab import NeuralLab, Options, Result, f1, launch, pooled, spread
from harness.predictions import write_predictions
from harness.report import Row, figure, hardware, look, require_matplotlib, table, write_csv, write_markdown
from harness.script import named_caches, opened

from iida_cache import UsageError
from iida_cache.cache.spec import CacheSpec
from iida_cache.evaluation.bootstrap import paired_bootstrap
from iida_cache.evaluation.scores import Score
from iida_cache.frontend.text.sentences import split_sentences
from iida_cache.neural.konno2021.inputs import Context
from iida_cache.resolvers.model import KINDS, Model

TRAINED = ("as", "as-pzero")
MODES = {"mask": Context.FULL, "compress": Context.COMPRESS}
CACHES = ["centering", *(f"sentences:{count}" for count in (1, 2, 5))]
CACHES += [f"{name}:{size}" for name in ("recent", "first-person", "dynamic", "entity") for size in (5, 10, 20)]


def experiment(lab: NeuralLab) -> None:
    (with_training if lab.chosen.model in TRAINED else as_it_is)(lab)


def as_it_is(lab: NeuralLab) -> None:
    """Give one trained model each cache in turn."""
    require_matplotlib()
    chosen, model = lab.chosen, Model.open(lab.chosen.model)
    if chosen.sentences < 1:
        raise UsageError("--sentences must be 1 or more")
    if model.convention != lab.corpus.convention:
        raise UsageError(f"{chosen.model} and {lab.corpus.name} label cases differently; train a model on that corpus")
    caches = named_caches([*(each for each in chosen.cache or CACHES if each != "all"), "all"])
    if any(isinstance(each, str) and CacheSpec.parse(each).zar == "gold" for each in caches.values()):
        raise UsageError("zar=gold cannot be timed, since the long document has no gold answers; use zar=own")
    policies = {name: model.policy(opened(cache)) for name, cache in caches.items()}
    lines = [gold.text[slice(*span)] for gold in lab.test for span in split_sentences(gold.text, 0, len(gold.text))]
    long = documents([*islice(cycle(lines), chosen.sentences)], chosen.sentences)
    results, seconds = {}, {}
    for name, policy in policies.items():
        lab.log(f"Running {name}")
        results[name], seconds[name] = [measure(model, lab.test, policy)], end_to_end(model, long, policy)
    rows = [
        _row(lab, name, found, results["all"])
        | {"ms_a_sentence": 1000 * seconds[name] / chosen.sentences}
        | {"times_faster": seconds["all"] / max(seconds[name], 1e-9)}
        for name, found in results.items()
    ]
    caption = (
        f"`{chosen.model}`; {lab.test_set}. Time is the processor's, from the text to the answers, for the same"
        f" sentences as one document of {chosen.sentences:,}; {hardware()}."
    )
    _write(lab, "neural_cache", caption, results, rows, ms_a_sentence=".2f", times_faster=".1f")
    draw(lab, rows)


def with_training(lab: NeuralLab) -> None:
    """Train AS or AS-PZERO with each cache in each mode, and compare them with the linear models."""
    chosen, linear = lab.chosen, [Model.open(kind) for kind in KINDS]
    caches = named_caches(chosen.cache or ["entity:5", "entity:10"])
    jobs = {"no filter": lab.seeds(lab.data(), chosen.model)}
    for mode, context in MODES.items():
        for name, cache in caches.items():
            jobs[f"{mode}, {name}"] = lab.seeds(lab.data(cache), chosen.model, context=context, cache=cache)
    results = lab.run(jobs)
    results |= {
        f"{model.kind}, {model.cache}": [measure(model, lab.test)]
        for model in linear
        if model.convention == lab.corpus.convention
    }
    rows, base = [], results["no filter"]
    for name, found in results.items():
        tokens, seconds = (float(np.mean([each[key] for each in found])) for key in ("tokens", "seconds"))
        cost = {"tokens": tokens, "share": tokens / base[0]["tokens"], "seconds": seconds}
        rows.append(_row(lab, name, found, base) | cost)
    caption = (
        f"{chosen.model}; {lab.caption(jobs['no filter'][0])}. Each neural row is trained with its own filter. Seconds"
        " are the processor's, after the front end."
    )
    _write(lab, f"neural_cache_{chosen.model}", caption, results, rows, tokens=",.0f", share=".0%", seconds=".1f")


def _row(lab: NeuralLab, name: str, results: Sequence[Result], base: Sequence[Result]) -> dict[str, object]:
    groups = [lab.corpus.group(gold.id) for gold in lab.test]
    return {
        "resolver": name,
        "zero_F1": spread(f1(results, "zero")),
        "against_no_filter": paired_bootstrap(pooled(results, "zero"), pooled(base, "zero"), groups),
        "inter": float(np.mean([Score(*each["in_text"]).f1 for each in results])),
        **{
            distance: float(np.mean([Score(*each["by_distance"][distance]).f1 for each in results]))
            for distance in DISTANCES
        },
    }


def _write(
    lab: NeuralLab, stem: str, caption: str, results: Mapping[str, list[Result]], rows: Sequence[Row], **cost: str
) -> None:
    write_csv(lab.chosen.output / f"{stem}.csv", rows)
    write_predictions(lab.chosen.output / f"{stem}.jsonl", results)
    write_markdown(
        lab.chosen.output / f"{stem}.md",
        "The cache as a filter",
        lab.command,
        f"{caption} Brackets hold 95% intervals.",
        table(rows, resolver="", zero_F1="", against_no_filter=".1f", **cost),
        "F1 of inter-sentential zeros, counting only antecedents in the text, by sentences back:",
        table(rows, resolver="", inter=".1f", **dict.fromkeys(DISTANCES, ".1f")),
    )


def draw(lab: NeuralLab, rows: Sequence[Row]) -> None:
    names = [each["resolver"] for each in rows]
    colors = [look(name)["color"] for name in names]
    measures = {
        "inter": ("F1 of inter-sentential zeros", "%.1f"),
        "ms_a_sentence": (f"Milliseconds a sentence, in a document of {lab.chosen.sentences:,} sentences", "%.2f"),
    }
    title = f"The cache as a filter for {lab.chosen.model}\n{lab.test_set}"
    with figure(lab.chosen.output / "neural_cache.png", title, 2, height=1.2 + 0.2 * len(rows)) as panels:
        for axes, (key, (label, form)) in zip(panels, measures.items(), strict=True):
            axes.bar_label(axes.barh(names, [each[key] for each in rows], color=colors), fmt=form, padding=3)
            axes.set(xlabel=label)
            axes.margins(x=0.1, y=0.01)
            axes.grid(False, axis="y")
        panels[0].invert_yaxis()


def main(words: Sequence[str] | None = None) -> int:
    options = Options(__doc__, "knbc")
    add = options.add_argument
    add("--model", default="neural", help="a trained model (default: neural), or as or as-pzero to train")
    add("--cache", nargs="+", action="extend", help="policies, or mine.py:Name, to run in place of the usual ones")
    add("--sentences", type=int, default=1000, help="in the long document that is timed (default: 1000)")
    return launch(experiment, options, words)


if __name__ == "__main__":
    sys.exit(main())
