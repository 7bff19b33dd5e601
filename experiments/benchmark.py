"""Speed and memory, side by side on one core: bare MeCab, our stages, each model, and GiNZA if it is installed."""

import os

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ[variable] = "1"

import argparse
import gc
import json
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import iida_cache
from iida_cache.api.results import analyses_of
from iida_cache.batching import batches
from iida_cache.cache.walk import Walk
from iida_cache.corpora.corpus import ANNOTATED, open_corpus
from iida_cache.corpora.raw import read_raw
from iida_cache.extractors.bunsetsu import BunsetsuAttributes
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.frontend.mecab import tagger
from iida_cache.frontend.pipeline import chunked
from iida_cache.frontend.source import Source
from iida_cache.frontend.tagger import tag
from iida_cache.frontend.tokenization import tokenize
from iida_cache.resolvers.coreference import contest
from iida_cache.resolvers.model import KINDS, SHIPPED, Model
from iida_cache.resolvers.review import NO_GUESSES

EXAMPLE = "花子は駅前で傘を買った。電車の中に忘れてしまった。"
_TURNS = 500
Job = Callable[[Sequence[str]], object]


def mecab(texts: Sequence[str]) -> None:
    parse = tagger().parse
    for text in texts:
        for line in text.split("\n"):
            parse(line)


def piped(resolver: iida_cache.Resolver, texts: Sequence[str]) -> int:
    return sum(len(analysis.zeros) for analysis in resolver.pipe(texts))


def called(resolver: iida_cache.Resolver, texts: Sequence[str]) -> int:
    return sum(len(resolver(text).zeros) for text in texts)


def streamed(resolver: iida_cache.Resolver, lines: Sequence[str]) -> int:
    stream = resolver.stream()
    return sum(len(stream.add(line).zeros) for line in lines)


def race(jobs: dict[str, Job], texts: Sequence[str], rounds: int) -> dict[str, float]:
    """The least processor time of each job. They take turns, so that all meet the same machine."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            gc.collect()
            start = time.process_time()
            job(texts)
            best[name] = min(best[name], time.process_time() - start)
    return best


def stages(model: Model, texts: Sequence[str]) -> dict[str, float]:
    spent: Counter[str] = Counter()

    def timed(name: str, step: Callable[..., Any], *arguments: Any) -> Any:
        start = time.process_time()
        result = step(*arguments)
        spent[name] += time.process_time() - start  # type: ignore[assignment]
        return result

    policy = model.policy()
    for batch in batches(texts, len):
        tokens = timed("sentences and words", tokenize, [Source(text) for text in batch])
        parse = timed("bunsetsu and predicates", lambda t: chunked(t, *tag(model.frontend.tagger, t)), tokens)
        parse = timed("dependencies", model.frontend.with_heads, parse)
        bunsetsu = timed("features and ranking", BunsetsuAttributes, parse, model.knowledge)
        pred, guesses = timed("features and ranking", PredicateAttributes, bunsetsu), NO_GUESSES
        groups = timed("cache", list, Walk(policy, pred))
        for group in groups:
            if len(group.predicates):
                guesses = timed("features and ranking", model.slots.fill, group, guesses).guesses
        links = timed("coreference", contest, bunsetsu, [each for group in groups for each in group.cached])
        timed("coreference", model.linker, links, len(parse.chunks))
        timed("result objects", analyses_of, model.fill(parse, policy))
    return dict(spent)


def process(*arguments: str) -> tuple[float, float]:
    """Seconds and peak megabytes of a Python process of its own."""
    # A small go-between starts it: a child's peak begins at its parent's size.
    watcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    seconds, peak = subprocess.check_output([sys.executable, "-c", watcher, sys.executable, *arguments]).split()
    return float(seconds), int(peak) / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    print(f"### {title}\n", *(f"| {' | '.join(line)} |" for line in lines), "", sep="\n", flush=True)


def speeds(title: str, seconds: dict[str, float], texts: Sequence[str]) -> None:
    characters = sum(map(len, texts))
    sentences = sum(len(tokenize([*map(Source, batch)]).sentence_span) for batch in batches(texts, len))
    rows = [
        (name, f"{characters / spent:,.0f}", f"{sentences / spent:,.0f}", f"{spent / seconds['MeCab']:.1f}")
        for name, spent in seconds.items()
    ]
    heading = f"{title}: {len(texts):,} × {characters // len(texts):,} characters"
    table(heading, ["", "Characters/s", "Sentences/s", "× MeCab"], rows)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", nargs="+", default=ANNOTATED, help="their dev and test texts are the short ones")
    parser.add_argument("--raw", default="kyoto-wiki", help="raw text for the long document and the stream")
    parser.add_argument("--model", nargs="+", default=SHIPPED if find_spec("onnxruntime") else KINDS)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--stream", type=int, help="documents to stream; by default all, but none for a neural model")
    parser.add_argument("--long", type=int, default=1_000_000, help="characters of the long document")
    options = parser.parse_args(arguments)

    short = [gold.text for name in options.corpus for gold in open_corpus(name).read("dev", "test")]
    resolvers = {name: iida_cache.load(name) for name in options.model}
    pipes: dict[str, Job] = {"MeCab": mecab, **{name: partial(piped, each) for name, each in resolvers.items()}}
    calls: dict[str, Job] = {"MeCab": mecab, **{name: partial(called, each) for name, each in resolvers.items()}}

    seconds, first = race(pipes, short, options.rounds), options.model[0]
    parts = [stages(Model.open(first), short) for _ in range(options.rounds)]
    seconds |= {f"{first}: {stage}": min(each[stage] for each in parts) for stage in parts[0]}
    if find_spec("ja_ginza"):
        import spacy

        ginza = spacy.load("ja_ginza", exclude=["ner"])
        seconds |= race({"GiNZA's parse": lambda texts: sum(map(len, ginza.pipe(texts)))}, short, 1)
    speeds("Many short documents through `pipe`", seconds, short)
    speeds("One call for each", race(calls, short, options.rounds), short)

    lines = [line for each in short for line in each.split("\n")][:_TURNS]
    turns: dict[str, Job] = {"MeCab": mecab}
    for name, each in resolvers.items():
        turns |= {f"{name}: a call": partial(called, each), f"{name}: a live turn": partial(streamed, each)}
    speeds("One line at a time", race(turns, lines, options.rounds), lines)

    text = "\n".join(next(batches(read_raw(options.raw), len, options.long)))[: options.long]
    tenths = [text[start : start + len(text) // 10] for start in range(0, len(text), len(text) // 10)]
    whole, pieces = race(calls, [text], options.rounds), race(calls, tenths, options.rounds)
    speeds("One long document", whole, [text])
    growth = [(name, f"{10 * whole[name] / pieces[name]:.1f}") for name in whole]
    table("That document against a tenth of it", ["", "× the time"], growth)

    raw = [*islice(read_raw(options.raw), options.stream)]
    # A whole corpus takes a neural model hours.
    streaming = [name for name in options.model if options.stream or Model.open(name).kind in KINDS]
    whole_processes(options.model, streaming, text, raw, options.rounds)


def whole_processes(
    models: Sequence[str], streaming: Sequence[str], text: str, raw: Sequence[str], rounds: int
) -> None:
    """Time the command line on the README's example, on one long text and, with `streaming`, on many documents."""
    with TemporaryDirectory() as folder:
        stream, novel = Path(folder, "stream.jsonl"), Path(folder, "long.txt")
        stream.write_text("".join(json.dumps({"text": each}) + "\n" for each in raw), encoding="utf-8")
        novel.write_text(text, encoding="utf-8")
        bare = f"import MeCab, ipadic; MeCab.Tagger(ipadic.MECAB_ARGS).parse({EXAMPLE!r})"
        runs, ratios = {"MeCab: start-up": min(process("-c", bare) for _ in range(rounds))}, {}
        for name in models:
            command = partial(process, "-m", "iida_cache", "resolve", "--model", name, "--to", "jsonl")
            runs[f"{name}: start-up"] = min(command("--text", EXAMPLE) for _ in range(rounds))
            runs[f"{name}: the long document"] = command(str(novel))
            if name in streaming:
                run = f"{name}: {len(raw):,} raw documents"
                # MeCab runs before and after, since the machine's speed drifts during a long run.
                before = race({"MeCab": mecab}, raw, 1)["MeCab"]
                runs[run] = command(str(stream))
                ratios[run] = f"{2 * runs[run][0] / (before + race({'MeCab': mecab}, raw, 1)['MeCab']):.1f}"
    rows = [(name, f"{spent:.2f}", f"{peak:.0f}", ratios.get(name, "")) for name, (spent, peak) in runs.items()]
    table("Whole processes", ["", "Seconds", "Peak MB", "× MeCab"], rows)


if __name__ == "__main__":
    main()
