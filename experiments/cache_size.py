"""Coverage, accuracy and runtime of each cache (Figure 4 and Table 3 of Iida et al. 2009), and time against length."""

import math
import re
import sys
from argparse import Namespace
from collections.abc import Mapping, Sequence

import numpy as np
from harness.lab import Lab, Options, Trial, launch, pooled
from harness.long_texts import LENGTHS, TEXTS, downloaded, sentences
from harness.predictions import write_predictions
from harness.report import Row, figure, hardware, look, table, write_csv, write_markdown
from harness.script import named_caches
from harness.trials import Result, identification, scaling

from iida_cache import UsageError
from iida_cache.arrays import Array
from iida_cache.cache.policy_file import PolicyFile
from iida_cache.corpora.raw import raw_path
from iida_cache.evaluation.bootstrap import Difference, bootstrap, paired_bootstrap, ratio

BASELINES = ["recent:10", "first-person:10"]  # they join every table, as `all` does
CACHES = ["centering", *(f"sentences:{count}" for count in (1, 2, 3))]
CACHES += [
    f"{name}:{size}" for name in ("recent", "first-person", "static", "dynamic", "entity") for size in (5, 10, 20)
]
CACHES += [f"dynamic:10,{option}" for option in ("label=later", "zar=gold", "zar=own")]
# Each share is one count of `harness.coverage` over another.
SHARES = {
    "coverage": ("covered", "zeros"),
    "coverage_of_others": ("others_covered", "others"),
    "accuracy": ("right", "zeros"),
    "accuracy_of_others": ("others_right", "others"),
}
TIMED = ["centering", "dynamic:10", "entity:10"]


def experiment(lab: Lab, chosen: Namespace) -> None:
    caches = named_caches([*(each for each in chosen.cache or CACHES if each != "all"), *BASELINES, "all"])
    timed = named_caches([*(each for each in chosen.cache or TIMED if each != "all"), "all"])
    raw = [] if chosen.no_lengths else chosen.raw or downloaded()
    texts = {raw_path(name).name.partition(".")[0]: sentences(name) for name in raw}
    if (against := file.name if (file := PolicyFile.named_by(chosen.against)) else chosen.against) not in caches:
        raise UsageError(f"--against {chosen.against} is none of the caches to run; add it with --cache")
    results = lab.run({name: Trial(identification, [cache]) for name, cache in caches.items()})
    rows = [row(lab, name, results, against) for name in results]
    times = time_by_length(lab, timed, texts)

    counts = pooled(results["all"])
    zeros, first = counts["zeros"].sum(), counts["first_person"].sum()
    changes = ["coverage_change", "accuracy_change", *(f"accuracy_against_{name}" for name in BASELINES)]
    write_predictions(lab.output / "cache_size.jsonl", results)
    write_csv(lab.output / "cache_size.csv", rows)
    write_markdown(
        lab.output / "cache_size.md",
        "Cache size",
        lab.command,
        f"{lab.caption()}. Times are processor time on {hardware()}.",
        f"Of the {zeros:,} inter-sentential zeros, {first / zeros:.0%} have a first-person antecedent; the rest are the"
        " others. Brackets hold 95% intervals.",
        table(rows, cache="", kept=".1f", **dict.fromkeys(SHARES, ".3f"), matches=",", seconds=".2f"),
        "## Differences",
        f"Changes are against `{against}`. The last two columns are against the baselines that learn nothing.",
        table(rows, cache="", **dict.fromkeys(changes, ".3f")),
        *(["## Time against document length", length_table(times)] if times else []),
    )
    draw_coverage(lab, rows)
    if times:
        write_csv(lab.output / "document_length.csv", times)
        draw_times(lab, times)


def row(lab: Lab, cache: str, results: Mapping[str, Sequence[Result]], against: str) -> Row:
    def share(system: str, name: str) -> Array:
        return np.stack([pooled(results[system])[count] for count in SHARES[name]], 1)

    def change(name: str, other: str) -> Difference:
        return paired_bootstrap(share(cache, name), share(other, name), lab.groups, lab.seed)

    total = {name: int(counts.sum()) for name, counts in pooled(results[cache]).items()}
    return {
        "cache": cache,
        "kept": total["kept"] / total["zeros"],
        "share_kept": total["kept"] / max(total["earlier"], 1),
        **{name: float(ratio(share(cache, name).sum(0))) for name in SHARES},
        "accuracy": bootstrap(share(cache, "accuracy"), lab.groups, lab.seed),
        **{f"{name}_change": change(name, against) for name in ("coverage", "accuracy")},
        **{f"accuracy_against_{other}": change("accuracy", other) for other in BASELINES},
        "matches": total["matches"],
        "seconds": sum(each["seconds"] for each in results[cache]),
    }


def time_by_length(lab: Lab, caches: Mapping[str, str | PolicyFile], texts: Mapping[str, list[str]]) -> list[Row]:
    """With the first fold's models. `all` is the last of the caches."""
    trials = {}
    for text, lines in texts.items():
        lengths = [length for length in LENGTHS if length <= len(lines)]
        options = {"reader": lab.setup.preferences, "sentences": lines[: lengths[-1]], "lengths": lengths}
        trials[text] = Trial(scaling, [*caches.values()], options, folds=1)
    return [
        {
            **{"text": text, "cache": cache, "length": length},
            "ms_per_sentence": 1000 * ours / len(trials[text].options["sentences"]),
            "times_faster_than_all": theirs / max(ours, 1e-9),
            **(
                {"end_to_end": found["whole"][-1] / max(whole, 1e-9)}
                if length == trials[text].options["lengths"][-1]
                else {}
            ),
        }
        for text, [found] in (lab.run(trials, alone=True) if trials else {}).items()
        for cache, seconds, whole in zip(caches, found["seconds"], found["whole"], strict=True)
        for length, ours, theirs in zip(LENGTHS, seconds, found["seconds"][-1], strict=False)
    ]


def length_table(times: Sequence[Row]) -> str:
    """A row for each text and cache. Its later points overwrite the ratio, so that is the longest document's."""
    rows: dict[tuple[str, str], dict[str, object]] = {}
    lengths = {f"{each['length']:,}": ".3f" for each in times}
    for each in times:
        found = rows.setdefault((each["text"], each["cache"]), dict.fromkeys(lengths, math.nan))
        found |= {**each, f"{each['length']:,}": each["ms_per_sentence"]}
    shown = table([*rows.values()], text="", cache="", **lengths, times_faster_than_all=".1f", end_to_end=".1f")
    return (
        "Milliseconds a sentence for identification, by sentences in a document. The ratios are for the longest. End to"
        f" end is how many times faster the shipped model gets from the text to every answer.\n\n{shown}"
    )


def draw_coverage(lab: Lab, rows: Sequence[Row]) -> None:
    families: dict[str, list[Row]] = {}
    *others, everything = rows
    for each in others:
        families.setdefault(re.sub(r":\d+", ":N", each["cache"]), []).append(each)
    variants = {"label=later": (":", "s"), "zar=gold": ("--", "D"), "zar=own": ("-.", "o")}
    with figure(lab.output / "coverage.png", f"Coverage of each cache\n{lab.caption()}", height=5) as [axes]:
        for name, points in families.items():
            dash, style = "-", look(name)
            if "," in name:
                dash, marker = variants.get(name.partition(",")[2], ("--", "p"))
                style.update(marker=marker, markerfacecolor="white", linewidth=1.1)
            shares, covered = ([each[key] for each in points] for key in ("share_kept", "coverage"))
            axes.plot(shares, covered, linestyle=dash if len(points) > 1 else "", label=name, **style)
        axes.axhline(everything["coverage"], color="black", linewidth=1, label="all (a share of 1)")
        axes.set(xlabel="Candidates kept, as a share of all earlier ones", ylabel="Coverage")
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), handlelength=3.5)


def draw_times(lab: Lab, times: Sequence[Row]) -> None:
    texts, caches = (list(dict.fromkeys(each[key] for each in times)) for key in ("text", "cache"))
    title = f"Inter-sentential identification: the same sentences, cut into documents of each length\n{hardware()}"
    with figure(lab.output / "document_length.png", title, len(texts), height=3.8) as panels:
        for axes, text in zip(panels, texts, strict=True):
            for cache in caches:
                points = [each for each in times if (each["text"], each["cache"]) == (text, cache)]
                axes.loglog(
                    *([each[key] for each in points] for key in ("length", "ms_per_sentence")),
                    label=cache,
                    **look(cache),
                )
            axes.set(title=text, xlabel="Sentences in a document")
            axes.xaxis.set_major_formatter("{x:,g}")
            axes.yaxis.set_major_formatter("{x:g}")
        panels[0].set_ylabel("Milliseconds a sentence")
        panels[0].legend(loc="upper left")


def main(words: Sequence[str] | None = None) -> int:
    options = Options(__doc__)
    add = options.add_argument
    add("--cache", nargs="+", action="extend", help="policies, or mine.py:Name, to run in place of the usual ones")
    add("--against", default="all", metavar="CACHE", help="the policy that differences are taken from (default: all)")
    add("--raw", action="append", metavar="TEXTS", help=f"raw text to time (default: {', '.join(TEXTS)}, if there)")
    add("--no-lengths", action="store_true", help="skip time against document length")
    return launch(experiment, options, words)


if __name__ == "__main__":
    sys.exit(main())
