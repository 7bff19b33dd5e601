"""Five-fold cross-validation of the whole resolver on given zeros, and Figure 5 of Iida et al. 2009."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

import numpy as np
from harness.lab import Lab, Options, Trial, launch, pooled
from harness.predictions import write_predictions
from harness.report import Row, figure, look, table, write_csv, write_markdown
from harness.script import named_caches
from harness.thresholds import THETAS
from harness.trials import resolution

from iida_cache.arrays import Array
from iida_cache.evaluation.bootstrap import f1_counts, paired_bootstrap
from iida_cache.evaluation.scores import Score

CACHES = ["recent:10", "first-person:10", "dynamic:5", "dynamic:10", "entity:10"]


def experiment(lab: Lab, chosen: Namespace) -> None:
    caches = named_caches([*(chosen.cache or CACHES), "all"])
    results = lab.run({name: Trial(resolution, [cache]) for name, cache in caches.items()})
    write_predictions(lab.output / "cross_validate.jsonl", results)
    base = f1_counts(pooled(results["all"])["anaphoric"])
    totals, folds, curves = [], [], []
    for cache, found in results.items():
        counts = pooled(found)
        change = paired_bootstrap(f1_counts(counts["anaphoric"]), base, lab.groups, lab.seed)
        totals.append({"cache": cache, "fold": "all", **scores(counts), "F1_against_all": change})
        for number, each in enumerate(found, 1):
            thresholds = dict(zip(("theta_intra", "theta_inter"), each["thresholds"], strict=True))
            folds.append({"cache": cache, "fold": number, **scores(pooled([each])), **thresholds})
        for theta, point in zip(THETAS, np.sum([each["curve"] for each in found], 0).tolist(), strict=True):
            score = Score(*point)
            curves.append({"cache": cache, "theta_intra": theta, "recall": score.recall, "precision": score.precision})

    write_csv(lab.output / "cross_validate.csv", totals + folds)
    write_csv(lab.output / "recall_precision.csv", curves)
    shown = dict.fromkeys(("precision", "recall", "F1", "intra_F1", "inter_F1", "with_exophora_F1"), ".1f")
    write_markdown(
        lab.output / "cross_validate.md",
        "Cross-validation",
        lab.command,
        f"{lab.caption()}. Scores are for the {totals[0]['zeros']:,} anaphoric zeros; brackets hold 95% intervals.",
        table(totals, cache="", **shown, F1_against_all=".1f"),
        "## Folds",
        table(folds, cache="", fold="d", zeros=",", **shown, theta_intra=".1f", theta_inter=".1f"),
    )
    draw(lab, totals, curves)


def scores(counts: dict[str, Array]) -> Row:
    anaphoric, intra, inter, zero = (
        Score(*counts[row].sum(0).tolist()) for row in ("anaphoric", "intra", "inter", "zero")
    )
    return {
        **{"zeros": anaphoric.gold, "precision": anaphoric.precision, "recall": anaphoric.recall, "F1": anaphoric.f1},
        **{"intra_F1": intra.f1, "inter_F1": inter.f1, "with_exophora_F1": zero.f1},
    }


def draw(lab: Lab, totals: Sequence[Row], curves: Sequence[Row]) -> None:
    with figure(
        lab.output / "recall_precision.png",
        f"Anaphoric zeros as θ_intra varies; a marker is at dev's thresholds\n{lab.caption()}",
    ) as [axes]:
        colors: list[Any] = []
        for total in totals:
            style, curve = look(total["cache"]), [point for point in curves if point["cache"] == total["cache"]]
            style["linestyle"] = ("-", "--", ":", "-.")[colors.count(style["color"]) % 4]
            colors.append(style["color"])
            recall, precision = ([point[name] for point in curve] for name in ("recall", "precision"))
            axes.plot(recall, precision, **style, markevery=[], linewidth=1.3, label=total["cache"])
            axes.plot(total["recall"], total["precision"], **style, markersize=7, markeredgecolor="white", zorder=3)
        for end, offset in ((0, (8, -6)), (-1, (-36, 8))):
            axes.annotate(f"θ = {THETAS[end]:g}", (recall[end], precision[end]), offset, textcoords="offset points")
        axes.set(xlabel="Recall (%)", ylabel="Precision (%)")
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), handlelength=3.5)


def main(words: Sequence[str] | None = None) -> int:
    options = Options(__doc__)
    options.add_argument("--cache", nargs="+", action="extend", help="policies, or mine.py:Name, to compare with `all`")
    return launch(experiment, options, words)


if __name__ == "__main__":
    sys.exit(main())
