"""What --min-score trades, and whether a score is a probability: one figure and one table for the zeros."""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from iida_cache.corpora.corpus import ANNOTATED, open_corpus
from iida_cache.evaluation.report import evaluate
from iida_cache.resolvers.model import Model

STEPS = [step / 10 for step in range(1, 10)]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", nargs="+", default=[*ANNOTATED, "genres"])
    parser.add_argument("--split", default="test")
    parser.add_argument("--model", default="joint")
    parser.add_argument("--output", type=Path, default=Path(__file__).with_name("results"))
    options = parser.parse_args(arguments)
    model, figure = Model.open(options.model), Figure(figsize=(9, 4), layout="constrained")
    trade, reliability = figure.subplots(1, 2)
    reliability.plot([0, 1], [0, 1], color="0.7", linestyle=":")
    columns = {}
    for name in options.corpus:
        corpus = open_corpus(name)
        golds = corpus.read(options.split)
        reports = [evaluate(model, golds, min_score=step) for step in STEPS]
        scores = columns[corpus.name] = [report.tally.score() for report in reports]
        points = [(step, each.recall, each.precision) for step, each in zip(STEPS, scores, strict=True) if each.right]
        trade.plot(
            [each[1] for each in points], [each[2] for each in points], marker="o", markersize=4, label=corpus.name
        )
        for step, *point in points[::2]:
            trade.annotate(f"{step:.1f}", (point[0], point[1]), xytext=(4, 4), textcoords="offset points", fontsize=8)
        score, right = np.array(reports[0].zeros, float).reshape(-1, 2).T
        bins = [inside for step in STEPS if (inside := (score >= step) & (score < step + 0.1)).sum() >= 20]
        reliability.plot(
            [score[each].mean() for each in bins], [right[each].mean() for each in bins], marker="o", markersize=4
        )
    trade.set(xlabel="Recall of zeros (%)", ylabel="Precision (%)", title="Raising --min-score")
    reliability.set(xlabel="Score", ylabel="Share that is right", title="Reliability (bins of 20 zeros or more)")
    trade.legend(frameon=False)
    for axes in (trade, reliability):
        axes.grid(alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
    options.output.mkdir(parents=True, exist_ok=True)
    figure.savefig(options.output / "score_curve.png", dpi=110)

    print("| `--min-score` |", *(f"{name} P / R |" for name in columns))
    print("|--:" * (len(columns) + 1) + "|")
    for step, *row in zip(STEPS, *columns.values(), strict=True):
        print(f"| {step} |", *(f"{each.precision:.0f} / {each.recall:.0f} |" for each in row))


if __name__ == "__main__":
    main()
