"""Rows (d) to (k) of Konno et al. 2021, its Tables 5 and 6, and what PZERO learns before any fine-tuning."""

import sys
from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
from harness.neural_lab import Job, NeuralLab, Options, Result, counts, f1, launch, spread
from harness.predictions import write_predictions
from harness.report import Row, table, write_csv, write_markdown
from harness.significance import permutation_test

from iida_cache.corpora.raw import RAW, raw_path
from iida_cache.evaluation.bootstrap import ratio
from iida_cache.evaluation.scores import ROWS, Score
from iida_cache.neural.konno2021.inputs import Context
from iida_cache.training.neural.hyperparameters import preset

MODELS = ("as", "as-pzero")
ONE_SENTENCE = dict(zip("de", product(["none"], MODELS), strict=True))
FULL = dict(zip("fghijk", product(["none", "cloze", "pzero"], MODELS), strict=True))
ZEROS = ("zero", "intra", "inter", "exophora")
# The paper's own comparison, and then PZERO against no pretraining and against Cloze, for each model.
COMPARED = ("kh", "kg", "ki", "jf", "jh")


def experiment(lab: NeuralLab) -> None:
    chosen = lab.chosen
    rows = {row: each for row, each in (ONE_SENTENCE | FULL).items() if row in chosen.rows}
    data = lab.data(raw=[raw_path(name) for name in chosen.raw], characters=chosen.characters)
    objectives = sorted({start for start, _ in rows.values()} - {"none"}, reverse=True)
    further = {name: Job(data, name, preset(chosen.preset, name, updates=chosen.pretraining)) for name in objectives}
    lab.train(further.values())
    starts = {"none": None, **{name: job.folder for name, job in further.items()}}
    jobs = {
        row: lab.seeds(data, model, start=starts[start], context=Context.FULL if row in FULL else Context.SENTENCE)
        for row, (start, model) in rows.items()
    }
    results = lab.run(jobs)

    seeds = [
        {"row": row, "seed": seed, **{name: f1([each], name)[0] for name in ROWS}}
        | {"dev": each["dev"], "best_update": each["best_update"], "checkpoint": job.folder.name}
        for row, found in results.items()
        for seed, (each, job) in enumerate(zip(found, jobs[row], strict=True))
    ]
    write_csv(chosen.output / "pzero.csv", seeds)
    write_predictions(chosen.output / "pzero.jsonl", results)
    parts = [f"{lab.caption(jobs[max(jobs)][0])}. Figures are means over seeds, ± the standard deviation."]
    if further:
        recipe = further[objectives[0]].recipe
        parts[0] += f" Further pretraining is one run of {recipe.updates:,} updates of {recipe.batch:,} instances."
    if "pzero" in further:
        parts += _before_fine_tuning(lab, further["pzero"])
    parts += [part for heading, found in _tables(results).items() if found for part in (heading, _text(found))]
    write_markdown(chosen.output / "pzero.md", "PZERO, AS and AS-PZERO", lab.command, *parts)


def _before_fine_tuning(lab: NeuralLab, job: Job) -> list[str]:
    from harness.pretraining import pzero_accuracy, without_fine_tuning

    accuracy, result = pzero_accuracy(job, lab.test), without_fine_tuning(job, lab.test)
    scores = {name: Score(*np.sum(result["documents"][name], 0).tolist()) for name in ("intra", "inter", "dep")}
    return [
        "## PZERO before fine-tuning",
        "Accuracy on the PZERO instances of the test documents:",
        table([accuracy], instances=",", network=".1f", nearest_noun_phrase=".1f"),
        "Footnote 4: AS-PZERO straight after pretraining. It has never learned to leave a slot empty.",
        table(
            [{"arguments": name, "recall": each.recall, "F1": each.f1} for name, each in scores.items()],
            arguments="",
            recall=".1f",
            F1=".1f",
        ),
    ]


def _tables(results: Mapping[str, list[Result]]) -> dict[str, list[Row]]:
    full = {row: found for row, found in results.items() if row in FULL}
    best = {row: results[row] for row in "hk" if row in results}
    return {
        "## Table 3: F1 with one sentence": [_one_sentence(row, results[row]) for row in results if row not in FULL],
        "## Table 4: F1 with context": [
            _name(row) | {name: spread(f1(found, name)) for name in (*ZEROS, "dep", "all")}
            for row, found in full.items()
        ],
        "## Differences in zero F1, with a permutation test over seeds": [
            _test(ours, theirs, results) for ours, theirs in map(tuple, COMPARED) if ours in full and theirs in full
        ],
        "## Table 5: precision and recall": [_precision(row, found) for row, found in full.items()],
        "## Table 6: recall by mentions, distance and voice": [
            _recall(group, best) for group in (best[max(best)][0]["recall"] if best else ())
        ],
    }


def _name(row: str) -> dict[str, str]:
    further, model = (ONE_SENTENCE | FULL)[row]
    return {"row": f"({row})", "further pretraining": further, "model": model}


def _one_sentence(row: str, results: Sequence[Result]) -> Row:
    both = [float(ratio((counts(each, "intra") + counts(each, "dep")).sum(0))) for each in results]
    return _name(row) | {name: spread(f1(results, name)) for name in ("intra", "dep")} | {"both": spread(both)}


def _test(row: str, other: str, results: Mapping[str, list[Result]]) -> Row:
    ours, theirs = f1(results[row], "zero"), f1(results[other], "zero")
    return {
        "comparison": f"({row}) against ({other})",
        "difference": f"{np.mean(ours) - np.mean(theirs):+z.1f}",
        "p": f"{permutation_test(ours, theirs):.3f}" if len(ours) > 1 else "–",
    }


def _precision(row: str, results: Sequence[Result]) -> Row:
    cells = _name(row)
    for name in ("intra", "inter"):
        scores = [Score(*np.sum(each["documents"][name], 0).tolist()) for each in results]
        cells[f"{name} P"] = f"{np.mean([each.precision for each in scores]):.1f}"
        cells[f"{name} R"] = f"{np.mean([each.recall for each in scores]):.1f}"
        cells[f"{name} F1"] = spread([each.f1 for each in scores])
    return cells


def _recall(group: str, results: Mapping[str, list[Result]]) -> Row:
    cells = {"slots": group}
    for kind in ("intra", "inter"):
        for row in results:
            right, total = np.mean([each["recall"][group][kind] for each in results[row]], 0)
            cells[f"{kind} ({row})"] = f"{100 * right / total:.1f}" if total else "–"
        cells[f"{kind} slots"] = f"{total:,.0f}"
    return cells


def _text(rows: Sequence[Row]) -> str:
    return table(rows, **dict.fromkeys(rows[0], ""))


def main(words: Sequence[str] | None = None) -> int:
    options = Options(__doc__, "kwdlc")
    rows = [*ONE_SENTENCE, *FULL]
    options.add_argument("--rows", nargs="+", choices=rows, default=rows, help="the paper's rows to run (default: all)")
    options.add_argument("--raw", nargs="+", default=RAW, help="the text to pretrain on (default: all four)")
    options.add_argument("--characters", type=int, help="take only so much of each")
    options.add_argument("--pretraining", type=int, metavar="UPDATES", help="default: the preset's")
    return launch(experiment, options, words)


if __name__ == "__main__":
    sys.exit(main())
