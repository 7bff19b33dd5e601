"""Leave out each feature of Tables 1 and 2 of Iida et al. 2009, one at a time."""

import sys
from argparse import Namespace
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from harness.lab import Lab, Options, Trial, launch, pooled
from harness.predictions import write_predictions
from harness.report import Row, figure, table, write_csv, write_markdown
from harness.script import named_caches
from harness.trials import Result, identification, resolution

from iida_cache import UsageError
from iida_cache.arrays import Array
from iida_cache.cache.spec import CacheSpec
from iida_cache.evaluation.bootstrap import f1_counts, paired_bootstrap, ratio


def attributes(names: str, **renamed: list[str]) -> dict[str, list[str]]:
    """For each of the paper's names, our attributes. Most are that name in lower case."""
    return {name: renamed.get(name, [name.lower()]) for name in names.split()}


TABLE1 = attributes(
    "POS IN_QUOTE BEGINNING CASE_MARKER DEP_END CONN IN_CACHE SENT_DIST CHAIN_NUM",
    POS=["noun_pos", "first_pos"],
    BEGINNING=["in_first_sentence"],
    CASE_MARKER=["case_marker", "marker"],
)
TABLE2 = attributes(
    "HEAD_BF PRED_FUNC PRED_VOICE POS PARTICLE NE SELECT_PREF SENTNUM BEGINNING END PRED_NP NP_PRED CL_RANK CL_ORDER"
    " CONN PATH_FUNC PATH_POS",
    POS=["noun_pos", "pos"],
)
# For each measure: the table that it judges, and its format.
MEASURES = {"coverage": (1, ".3f"), "accuracy": (2, ".3f"), "F1": (2, ".1f")}


def experiment(lab: Lab, chosen: Namespace) -> None:
    [(label, cache)] = named_caches([chosen.cache]).items()
    spec = CacheSpec.parse(cache) if isinstance(cache, str) else None  # a policy of the user's has no Table 1
    if spec and spec.ranker is None:
        raise UsageError(f"the cache {cache!r} has no features to leave out; choose static, dynamic or entity")
    stages = ("intra", "inter") if lab.setup.model == "iida2009" else ("pairs", "slots", "review")
    # Each entry is a trial without the feature, and one with it.
    plan: dict[tuple[str, str], tuple[Trial, Trial]] = {}
    for name, left_out in used(lab, TABLE1, "cache", [spec.name] if spec else []).items():
        # CHAIN_NUM is constant unless the cache is told the answers.
        told = name == "CHAIN_NUM" and spec is not None and spec.zar == "none"
        whole = Trial(identification, [label + ",zar=gold" * told])
        plan["coverage", name] = replace(whole, options={"table1": left_out}), whole
    for name, left_out in used(lab, TABLE2, lab.setup.model, stages).items():
        for measure, whole in (("accuracy", Trial(identification, [cache])), ("F1", Trial(resolution, [cache]))):
            plan[measure, name] = replace(whole, options={"table2": left_out}), whole
    results = lab.run({(*key, side): trial for key, trials in plan.items() for side, trial in enumerate(trials)})
    systems = {f"{measure} {('without', 'with')[side]} {name}": each for (measure, name, side), each in results.items()}
    write_predictions(lab.output / "ablate.jsonl", systems)

    rows: dict[str, list[Row]] = {}
    for measure, name in plan:
        without, whole_counts = (counts(measure, results[measure, name, side]) for side in (0, 1))
        rows.setdefault(measure, []).append(
            {
                **{
                    "table": MEASURES[measure][0],
                    "measure": measure,
                    "cache": plan[measure, name][1].caches[0] if spec else label,
                },
                **{"feature": name, "with_it": float(ratio(whole_counts.sum(0)))},
                "without": float(ratio(without.sum(0))),
                "change": paired_bootstrap(without, whole_counts, lab.groups, lab.seed),
            }
        )
    write_csv(lab.output / "ablate.csv", [row for found in rows.values() for row in found])
    parts = [f"{lab.caption()}. Brackets hold 95% intervals. A feature that is not in use has no row."]
    for measure, found in rows.items():
        shown = dict.fromkeys(("with_it", "without", "change"), MEASURES[measure][1])
        parts += [f"## {heading(measure)}", table(found, feature="", cache="", **shown)]
    write_markdown(lab.output / "ablate.md", "Ablation", lab.command, *parts)
    draw(lab, label, rows)


def used(lab: Lab, features: Mapping[str, list[str]], file: str, tables: Sequence[str]) -> dict[str, list[str]]:
    sets = [lab.files.features(file, each) for each in tables]
    return {
        name: names
        for name, names in features.items()
        if any(each.without(names).to_dict() != each.to_dict() for each in sets)
    }


def counts(measure: str, results: Sequence[Result]) -> Array:
    found = pooled(results)
    if measure == "F1":
        return f1_counts(found["anaphoric"])
    return np.stack([found["covered" if measure == "coverage" else "right"], found["zeros"]], 1)


def heading(measure: str) -> str:
    return f"Table {MEASURES[measure][0]}: {'anaphoric' if measure == 'F1' else 'inter-sentential'} {measure}"


def draw(lab: Lab, cache: str, rows: Mapping[str, list[Row]]) -> None:
    title = f"Each feature left out, with {cache}\n{lab.caption()}"
    with figure(lab.output / "ablate.png", title, len(rows), share=False) as panels:
        for axes, (measure, found) in zip(panels, rows.items(), strict=True):
            for place, row in enumerate(sorted(found, key=lambda row: -row["change"].value)):
                value, low, high = row["change"]
                color = "#0072B2" if high < 0 or low > 0 else "#999999"
                axes.plot([low, high], [row["feature"]] * 2, color=color)
                axes.plot(value, place, "o", color=color)
            axes.axvline(0, color="black", linewidth=0.8)
            axes.set(title=heading(measure), xlabel="Change, and its 95% interval")
            axes.locator_params("x", nbins=5)


def main(words: Sequence[str] | None = None) -> int:
    options = Options(__doc__)
    options.add_argument(
        "--cache", default="dynamic:10", help="a learned policy, or mine.py:Name (default: dynamic:10)"
    )
    return launch(experiment, options, words)


if __name__ == "__main__":
    sys.exit(main())
