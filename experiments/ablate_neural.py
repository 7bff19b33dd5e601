"""What each part of the neural model is worth, on dev. Test is never read.

With --checkpoint, the parts added after training: the ensemble and int8. With --data, those that need a run each.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness.script import Parser, exit_status

from iida_cache import UsageError
from iida_cache.cli.console import stage_log
from iida_cache.corpora.corpus import ANNOTATED, open_corpus
from iida_cache.corpora.gold import Gold
from iida_cache.evaluation.report import evaluate
from iida_cache.neural.one_pass.resolver import OnePass
from iida_cache.resolvers.model import Model
from iida_cache.training.neural.examples import Example
from iida_cache.training.neural.export import exported
from iida_cache.training.neural.hyperparameters import preset
from iida_cache.training.neural.prepared import Prepared, pretrained_of
from iida_cache.training.neural.runs import Run

PARTS = ("nothing", "attributes", "side-tasks", "teacher")


def exports(checkpoint: Model, dev: Sequence[Gold]) -> Iterator[tuple[str, Model]]:
    """Each is calibrated on dev, as `joint` was."""
    if not isinstance(checkpoint.slots, OnePass):
        raise UsageError("--checkpoint takes a folder from `iida-cache neural finetune --model one-pass`")
    alone = replace(checkpoint, slots=replace(checkpoint.slots, linear=None))
    yield "The ensemble", exported(checkpoint, dev)
    yield "The ensemble in floats", exported(checkpoint, dev, int8=False)
    yield "The network alone", exported(alone, dev)
    yield "`joint` alone", Model.open("joint")


def without_attributes(example: Example) -> Example:
    names = "word_attributes", "phrase_attributes", "predicate_attributes"
    passage = replace(example.passage, **{name: np.zeros_like(getattr(example.passage, name)) for name in names})
    slots = replace(example.slots, attributes=np.zeros_like(example.slots.attributes))
    if coreference := example.coreference:
        links = replace(coreference.links, attributes=np.zeros_like(coreference.links.attributes))
        coreference = replace(coreference, links=links)
    return replace(example, passage=passage, slots=slots, coreference=coreference)


def without_links(example: Example) -> Example:
    return replace(example, labels=replace(example.labels, links=example.labels.links[:0]))


def variants(data: Prepared) -> Iterator[tuple[str, Prepared]]:
    """The data without each of PARTS."""
    yield "nothing", data
    train, dev, taught = ([*map(without_attributes, each)] for each in (data.train, data.dev, data.taught))
    yield "attributes", replace(data, train=train, dev=dev, taught=taught)
    yield "side-tasks", replace(data, train=[*map(without_links, data.train)])
    if data.taught:
        yield "teacher", replace(data, taught=[])


def ablate(options: argparse.Namespace) -> None:
    if not (options.checkpoint or options.data):
        raise UsageError("give --checkpoint or --data")
    if options.checkpoint:
        devs = [open_corpus(name).read("dev") for name in options.corpus]
        print("| Variant |", *(f"{name} |" for name in options.corpus))
        print("|---" + "|--:" * len(devs) + "|")
        for name, model in exports(Model.open(options.checkpoint), [gold for dev in devs for gold in dev]):
            print(f"| {name} |", *(f"{evaluate(model, dev).tally.score().f1:.1f} |" for dev in devs), flush=True)
        print()
    if options.data:
        recipe = replace(preset(options.preset, "one-pass", updates=options.updates, seed=options.seed), checks=1)
        start = pretrained_of(options.start) if options.start else None
        print("| Without | The network's dev F1 |\n|---|--:|")
        for name, data in variants(Prepared.open(options.data)):
            if name in options.without:
                with TemporaryDirectory() as folder:
                    progress = Run(data, "one-pass", recipe, start, report=stage_log())(Path(folder, "checkpoint"))
                print(f"| {name} | {progress.best:.1f} |", flush=True)


def main(arguments: list[str] | None = None) -> int:
    parser = Parser(description=__doc__)
    parser.add_argument("--checkpoint", type=Path, help="a folder from `neural finetune --model one-pass`")
    parser.add_argument("--corpus", nargs="+", default=[*ANNOTATED, "genres"], help="whose dev splits score it")
    parser.add_argument("--data", type=Path, help="a folder from `neural prepare`")
    parser.add_argument("--without", nargs="+", choices=PARTS, default=PARTS, help="a run for each (default: all)")
    parser.add_argument("--start", type=Path, help="a checkpoint that each run starts from")
    parser.add_argument("--preset", default="small")
    parser.add_argument("--updates", type=int, help="of each run (default: the preset's)")
    parser.add_argument("--seed", type=int, default=0)
    return exit_status(lambda: ablate(parser.parse_args(arguments)))


if __name__ == "__main__":
    raise SystemExit(main())
