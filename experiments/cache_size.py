"""Coverage, accuracy and runtime of each cache (Figure 4 and Table 3 of Iida et al. 2009), and time against length."""

import math
import re
import sys
from argparse import Namespace
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np
from harness.lab import Lab, Options, PolicyFile, Trial, launch, pooled
from harness.report import Row, figure, hardware, look, table, write_csv, write_markdown
from harness.significance import paired_bootstrap, ratio
from harness.trials import Result, identification, scaling

from iida_cache import CorpusError, UsageError
from iida_cache.corpora.raw import raw_path, read_raw
from iida_cache.frontend.text.sentences import split_sentences

LEARNED = ["static:{}", *(f"dynamic:{{}}{option}" for option in ("", ",label=later", ",zar=gold", ",zar=own"))]
LEARNED += ["entity:{}", "entity:{},label=later"]
CACHES = ["centering", *(f"sentences:{count}" for count in (1, 2, 3))]
CACHES += [family.format(size) for family in LEARNED for size in (5, 10, 15, 20)]
TIMED = ["centering", "dynamic:10", "entity:10"]
LENGTHS = [10, 20, 100, 250, 1000]
TEXTS = ("news", "kyoto-wiki", "fiction")


def experiment(lab: Lab, chosen: Namespace) -> None:
    own = {each.name: each for each in map(PolicyFile.parse, chosen.policy)}
    if len(own) < len(chosen.policy) or {"all", "centering"} & own.keys():
        raise UsageError("each --policy needs a name of its own")

    def named(defaults: list[str]) -> dict[str, str | PolicyFile]:
        return {**{cache: cache for cache in chosen.cache or defaults if cache != "all"}, **own, "all": "all"}

    raw = [] if chosen.no_lengths else chosen.raw or downloaded()
    texts = {raw_path(name).name.partition(".")[0]: sentences(name) for name in raw}
    if chosen.against not in named(CACHES):
        raise UsageError(f"--against {chosen.against} is none of the caches to run; add it with --cache")
    results = lab.run({name: Trial(identification, [cache]) for name, cache in named(CACHES).items()})
    rows = [row(lab, name, found, results[chosen.against]) for name, found in results.items()]
    times = time_by_length(lab, named(TIMED), texts)

    counts = pooled(results["all"])
    zeros, first = counts["zeros"].sum(), counts["first_person"].sum()
    shares = dict.fromkeys(("coverage", "coverage_of_others", "accuracy", "coverage_change", "accuracy_change"), ".3f")
    write_csv(lab.output / "cache_size.csv", rows)
    write_markdown(
        lab.output / "cache_size.md",
        "# Cache size",
        f"{lab.caption()}. Times are processor time on {hardware()}.",
        f"Of the {zeros:,} inter-sentential zeros, {first / zeros:.0%} have a first-person antecedent; the rest are the"
        f" others. Changes are against `{chosen.against}`, with 95% intervals.",
        table(rows, cache="", kept=".1f", **shares, matches=",", seconds=".2f"),
        "## Time against document length",
        length_table(times) if times else "Not measured. It needs raw text: `iida-cache download`, or --raw.",
    )
    draw_coverage(lab, rows)
    if times:
        write_csv(lab.output / "document_length.csv", times)
        draw_times(lab, times)


def row(lab: Lab, cache: str, found: Sequence[Result], base: Sequence[Result]) -> Row:
    ours, theirs = pooled(found), pooled(base)
    total = {name: int(counts.sum()) for name, counts in ours.items()}
    made: dict[str, object] = {"cache": cache, "kept": total["kept"] / total["zeros"]}
    made["share_kept"] = total["kept"] / max(total["earlier"], 1)
    for name, count in (("coverage", "covered"), ("accuracy", "right")):
        one, other = (np.stack([each[count], each["zeros"]], 1) for each in (ours, theirs))
        made |= {name: float(ratio(one.sum(0))), f"{name}_change": paired_bootstrap(one, other, lab.groups, lab.seed)}
    made["coverage_of_others"] = total["others_covered"] / max(total["zeros"] - total["first_person"], 1)
    return made | {"matches": total["matches"], "seconds": sum(each["seconds"] for each in found)}


def downloaded() -> list[str]:
    found = []
    for name in TEXTS:
        with suppress(CorpusError):
            raw_path(name)
            found.append(name)
    return found


def sentences(name: str) -> list[str]:
    """The start of a raw corpus, taken as one text."""
    every = (text[start:end] for text in read_raw(name) for start, end in split_sentences(text, 0, len(text)))
    if len(found := list(islice(every, LENGTHS[-1]))) < LENGTHS[0]:
        raise CorpusError(f"{name} has {len(found)} sentences, and timing needs at least {LENGTHS[0]}")
    return found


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
        }
        for text, [found] in (lab.run(trials, alone=True) if trials else {}).items()
        for cache, seconds in zip(caches, found["seconds"], strict=True)
        for length, ours, theirs in zip(LENGTHS, seconds, found["seconds"][-1], strict=False)
    ]


def length_table(times: Sequence[Row]) -> str:
    """A row for each text and cache. Its later points overwrite the ratio, so that is the longest document's."""
    rows: dict[tuple[str, str], dict[str, object]] = {}
    lengths = {f"{each['length']:,}": ".3f" for each in times}
    for each in times:
        found = rows.setdefault((each["text"], each["cache"]), dict.fromkeys(lengths, math.nan))
        found |= {**each, f"{each['length']:,}": each["ms_per_sentence"]}
    shown = table([*rows.values()], text="", cache="", **lengths, times_faster_than_all=".1f")
    return f"Milliseconds a sentence, by sentences in a document. The ratio is for the longest.\n\n{shown}"


def draw_coverage(lab: Lab, rows: Sequence[Row]) -> None:
    families: dict[str, list[Row]] = {}
    *others, everything = rows
    for each in others:
        families.setdefault(re.sub(r":\d+", ":N", each["cache"]), []).append(each)
    dashes = {"label=later": ":", "zar=gold": "--", "zar=own": "-."}
    with figure(lab.output / "coverage.png", f"Coverage of each cache\n{lab.caption()}", height=5) as [axes]:
        for name, points in families.items():
            dash = dashes.get(name.partition(",")[2], "-") if len(points) > 1 else ""
            style = look(name)
            if "," in name:
                style.update(markerfacecolor="white", linewidth=1.1)
            shares, covered = ([each[key] for each in points] for key in ("share_kept", "coverage"))
            axes.plot(shares, covered, linestyle=dash, label=name, **style)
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
    add("--cache", action="append", help="a policy to run in place of the usual ones; repeat for more")
    add("--policy", action="append", default=[], metavar="FILE:NAME", help="your own policy; repeat for more")
    add("--against", default="all", metavar="CACHE", help="the policy that differences are taken from (default: all)")
    add("--raw", action="append", metavar="TEXTS", help=f"raw text to time (default: {', '.join(TEXTS)}, if there)")
    add("--no-lengths", action="store_true", help="skip time against document length")
    return launch(experiment, options, words)


if __name__ == "__main__":
    sys.exit(main())
