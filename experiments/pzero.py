"""Rows (d) to (k) of Konno et al. 2021, its Tables 5 and 6, and the permutation test."""

import sys
from collections.abc import Sequence
from itertools import product

import numpy as np
from harness.neural_lab import Job, NeuralLab, Options, Result, counts, f1, launch, pooled, spread
from harness.report import Row, table, write_csv, write_markdown
from harness.significance import permutation_test, ratio

from iida_cache.corpora.raw import RAW, raw_path
from iida_cache.evaluation.scores import ROWS, Score
from iida_cache.neural.konno2021.inputs import Context
from iida_cache.training.neural.hyperparameters import preset

MODELS = ("as", "as-pzero")
ONE_SENTENCE = dict(zip("de", product(["none"], MODELS), strict=True))
FULL = dict(zip("fghijk", product(["none", "cloze", "pzero"], MODELS), strict=True))
ZEROS = ("zero", "intra", "inter", "exophora")


def experiment(lab: NeuralLab) -> None:
    chosen = lab.chosen
    data = lab.data(raw=[raw_path(name) for name in chosen.raw], characters=chosen.characters)
    further = {
        name: Job(data, name, preset(chosen.preset, name, updates=chosen.pretraining)) for name in ("cloze", "pzero")
    }
    lab.train(further.values())
    starts = {"none": None, **{name: job.folder for name, job in further.items()}}
    jobs = {row: lab.seeds(data, model, context=Context.SENTENCE) for row, (_, model) in ONE_SENTENCE.items()}
    jobs |= {row: lab.seeds(data, model, starts[start]) for row, (start, model) in FULL.items()}
    results, recipe = lab.run(jobs), further["pzero"].recipe

    seeds = [
        {"row": row, "seed": seed, **{name: f1([each], name)[0] for name in ROWS}, "checkpoint": job.folder.name}
        for row, found in results.items()
        for seed, (each, job) in enumerate(zip(found, jobs[row], strict=True))
    ]
    write_csv(chosen.output / "pzero.csv", seeds)
    write_markdown(
        chosen.output / "pzero.md",
        "# PZERO, AS and AS-PZERO",
        f"{lab.caption(jobs['k'][0])}. Further pretraining: one run of {recipe.updates:,} updates of {recipe.batch:,}"
        f" instances, on {', '.join(chosen.raw)}. Figures are means over seeds, ± the standard deviation.",
        "## Table 3: F1 with one sentence",
        _text([_one_sentence(row, results[row]) for row in ONE_SENTENCE]),
        "## Table 4: F1 with context",
        _text([_name(row) | {name: spread(f1(results[row], name)) for name in (*ZEROS, "dep", "all")} for row in FULL]),
        "(k) against (h), by a permutation test over documents, with the seeds' counts added up:",
        table([_test(name, results["k"], results["h"]) for name in ZEROS], zeros="", difference="+z.1f", p=".4f"),
        "## Table 5: precision and recall",
        _text([_precision(row, results[row]) for row in "hijk"]),
        "## Table 6: recall by mentions, distance and voice",
        _text([_recall(group, results) for group in results["k"][0]["recall"]]),
    )


def _name(row: str) -> dict[str, str]:
    further, model = (ONE_SENTENCE | FULL)[row]
    return {"row": f"({row})", "further pretraining": further, "model": model}


def _one_sentence(row: str, results: Sequence[Result]) -> Row:
    both = [float(ratio((counts(each, "intra") + counts(each, "dep")).sum(0))) for each in results]
    return _name(row) | {name: spread(f1(results, name)) for name in ("intra", "dep")} | {"both": spread(both)}


def _test(name: str, ours: Sequence[Result], theirs: Sequence[Result]) -> Row:
    difference = np.mean(f1(ours, name)) - np.mean(f1(theirs, name))
    return {"zeros": name, "difference": difference, "p": permutation_test(pooled(ours, name), pooled(theirs, name))}


def _precision(row: str, results: Sequence[Result]) -> Row:
    cells = _name(row)
    for name in ("intra", "inter"):
        scores = [Score(*np.sum(each["documents"][name], 0).tolist()) for each in results]
        cells[f"{name} P"] = f"{np.mean([each.precision for each in scores]):.1f}"
        cells[f"{name} R"] = f"{np.mean([each.recall for each in scores]):.1f}"
        cells[f"{name} F1"] = spread([each.f1 for each in scores])
    return cells


def _recall(group: str, results: dict[str, list[Result]]) -> Row:
    cells = {"slots": group}
    for kind in ("intra", "inter"):
        for row in "hk":
            right, total = np.mean([each["recall"][group][kind] for each in results[row]], 0)
            cells[f"{kind} ({row})"] = f"{100 * right / total:.1f}" if total else "–"
        cells[f"{kind} slots"] = f"{total:,.0f}"
    return cells


def _text(rows: Sequence[Row]) -> str:
    return table(rows, **dict.fromkeys(rows[0], ""))


def main(words: Sequence[str] | None = None) -> int:
    options = Options(__doc__, "kwdlc")
    options.add_argument("--raw", nargs="+", default=RAW, help="the text to pretrain on (default: all four)")
    options.add_argument("--characters", type=int, help="take only so much of each")
    options.add_argument("--pretraining", type=int, metavar="UPDATES", help="default: the preset's")
    return launch(experiment, options, words)


if __name__ == "__main__":
    sys.exit(main())
