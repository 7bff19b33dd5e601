"""iida-cache neural prepare | pretrain | finetune | export"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from iida_cache.cache.spec import CacheSpec
from iida_cache.cli.console import complain, stage_log
from iida_cache.errors import CorpusError, UsageError
from iida_cache.resolvers.model import DEFAULT_MODEL, Model

neural = typer.Typer(help="Train neural models. Needs the `neural` extra.")

Objective = StrEnum("Objective", ["pzero", "cloze"])
Kind = StrEnum("Kind", ["as", "as-pzero", "one-pass"])
Setting = StrEnum("Setting", ["full", "sentence"])
Filter = StrEnum("Filter", ["mask", "compress"])
_PRESET = "the preset's"

Corpora = Annotated[
    list[str] | None,
    typer.Argument(metavar="CORPUS", help="kwdlc, wac, knbc, genres, ntc, or a folder of annotated files."),
]
Data = Annotated[Path, typer.Argument(metavar="DATA", help="A folder from `neural prepare`.")]
Output = Annotated[Path, typer.Option("-o", "--output", metavar="FOLDER", help="The folder to write.")]
Start = Annotated[Path | None, typer.Option(metavar="CHECKPOINT", help="Weights to start from, after pretraining.")]
Preset = Annotated[
    str, typer.Option(metavar="NAME", help="paper, gpu, small (for a CPU), or recurrent (a BiLSTM, for a CPU).")
]
Updates = Annotated[int | None, typer.Option(help="The most updates.", show_default=_PRESET)]
Batch = Annotated[int | None, typer.Option(help="Instances in an update.", show_default=_PRESET)]
Rate = Annotated[float | None, typer.Option(help="The encoder's greatest learning rate.", show_default=_PRESET)]
HeadRate = Annotated[float | None, typer.Option(help="That of the heads and of a BiLSTM.", show_default=_PRESET)]
Length = Annotated[int | None, typer.Option(help="Subwords in an input.", show_default=_PRESET)]
Tokens = Annotated[
    int | None, typer.Option(help="Subwords in a forward pass: less saves memory.", show_default=_PRESET)
]
Seed = Annotated[int, typer.Option(min=0)]
Minutes = Annotated[float | None, typer.Option(min=0, help="Stop after so long. The same command then goes on.")]


@neural.callback(invoke_without_command=True)
def _help_when_alone(context: typer.Context) -> None:
    if not context.invoked_subcommand:
        print(context.get_help())


@neural.command()
def prepare(
    output: Output,
    encoder: Annotated[str, typer.Option(metavar="NAME", help="A Hugging Face name or folder, or a checkpoint.")],
    corpora: Corpora = None,
    raw: Annotated[
        list[str] | None, typer.Option(metavar="TEXTS", help="Raw text to pretrain on or to label. Repeat for more.")
    ] = None,
    characters: Annotated[int | None, typer.Option(min=1, help="Take only so much of each raw text.")] = None,
    teacher: Annotated[
        list[str] | None, typer.Option(metavar="MODEL", help="Labels the raw text for one-pass. Repeat for more.")
    ] = None,
    cache: Annotated[str, typer.Option(metavar="POLICY", help="The cache that gives the candidates.")] = "all",
    layers: Annotated[int | None, typer.Option(min=1, help="Keep only the encoder's first layers.")] = None,
    base: Annotated[str, typer.Option(metavar="MODEL", help="Whose front end and caches to use.")] = DEFAULT_MODEL,
    folds: Annotated[int, typer.Option(min=1, help="Parse each of so many folds with a parser of the others.")] = 1,
    cut: Annotated[bool, typer.Option(help="Drop the subwords that these texts hardly use.")] = True,
    seed: Seed = 0,
    jobs: Annotated[int, typer.Option("-j", "--jobs", min=1, help="Parsers of --folds to train at a time.")] = 1,
) -> None:
    """Turn corpora and raw text into a folder that trains anywhere, without MeCab or a network."""
    _require("neural")
    from iida_cache.corpora.corpus import open_corpus
    from iida_cache.corpora.raw import raw_path
    from iida_cache.training.neural.preparation import Preparer
    from iida_cache.training.neural.prepared import KIND, check_output

    _refuse_inputs(output, encoder, base, *teacher or ())
    if not corpora and not raw:
        raise UsageError("give an annotated corpus, --raw text, or both")
    if characters and not raw:
        raise UsageError("--characters limits raw text; add --raw")
    if CacheSpec.parse(cache).zar == "gold":
        raise UsageError("a model's default cache cannot be zar=gold, which needs an annotated corpus; use zar=own")
    log, teachers = stage_log(), [Model.open(each) for each in teacher or ()]
    preparer = Preparer(
        encoder, Model.open(base), cache, layers, teachers, characters, folds, seed=seed, cut=cut, jobs=jobs, report=log
    )
    opened, texts = [open_corpus(name) for name in corpora or ()], [raw_path(name) for name in raw or ()]
    check_output(output, KIND)
    log("Reading the corpora")
    golds, dev = ([gold for corpus in opened for gold in corpus.read(split)] for split in ("train", "dev"))
    prepared = preparer(golds, dev, texts)
    prepared.about["training"] = {"corpora": corpora or [], "raw": raw or [], "teachers": teacher or []}
    prepared.save(output)
    log(f"Wrote {output}")


@neural.command()
def pretrain(
    data: Data,
    output: Output,
    objective: Annotated[Objective, typer.Option(help="PZERO, or the masked-LM control.")] = Objective.pzero,
    start: Start = None,
    preset: Preset = "small",
    updates: Updates = None,
    batch: Batch = None,
    rate: Rate = None,
    head_rate: HeadRate = None,
    length: Length = None,
    tokens: Tokens = None,
    seed: Seed = 0,
    minutes: Minutes = None,
) -> None:
    """Train an encoder further on raw text."""
    changes = {"updates": updates, "batch": batch, "rate": rate, "head_rate": head_rate}
    changes |= {"length": length, "tokens": tokens, "seed": seed}
    _train(data, output, objective, start, "full", minutes, preset, changes)


@neural.command()
def finetune(
    data: Data,
    output: Output,
    model: Annotated[Kind, typer.Option(help="The kind of model.")] = Kind["as-pzero"],
    context: Annotated[Setting, typer.Option(help="Earlier sentences too, or the predicate's alone.")] = Setting.full,
    mode: Annotated[Filter, typer.Option("--filter", help="How the cache filters the context.")] = Filter.mask,
    marker: Annotated[
        bool | None,
        typer.Option(help="Whether AS-PZERO marks the predicate; the paper does not.", show_default=_PRESET),
    ] = None,
    start: Start = None,
    preset: Preset = "small",
    updates: Updates = None,
    batch: Batch = None,
    rate: Rate = None,
    head_rate: HeadRate = None,
    length: Length = None,
    tokens: Tokens = None,
    seed: Seed = 0,
    minutes: Minutes = None,
) -> None:
    """Train a resolver on annotated text, and keep the weights that are best on dev."""
    if model == "one-pass" and (context, mode) != ("full", "mask"):
        raise UsageError("--context and --filter are for as and as-pzero; one-pass reads whole windows")
    if marker is not None and model != "as-pzero":
        raise UsageError(f"--marker and --no-marker are for as-pzero; {model} always knows its predicate")
    if (context, mode) == ("sentence", "compress"):
        raise UsageError("--context sentence leaves nothing for --filter compress to shorten")
    changes = {"updates": updates, "batch": batch, "rate": rate, "head_rate": head_rate}
    changes |= {"length": length, "tokens": tokens, "seed": seed, "marker": marker}
    _train(data, output, model, start, mode if mode == "compress" else context, minutes, preset, changes)


@neural.command()
def export(
    checkpoint: Annotated[Path, typer.Argument(metavar="CHECKPOINT", help="A one-pass model.")],
    output: Output,
    corpora: Corpora = None,
    int8: Annotated[bool, typer.Option("--int8/--float", help="int8 is a quarter of the size, and faster.")] = True,
) -> None:
    """Convert a one-pass model to ONNX, and calibrate its scores on the dev splits of some corpora."""
    _require("neural", "onnx", "export")
    from iida_cache.corpora.corpus import open_corpus
    from iida_cache.training.neural.export import exported
    from iida_cache.training.neural.prepared import check_output

    _refuse_inputs(output, checkpoint)
    log, opened = stage_log(), [open_corpus(name) for name in corpora or ()]
    check_output(output, "one-pass")
    dev = [gold for each in opened for gold in each.read("dev")]
    if opened and not dev:
        raise CorpusError("there are no dev documents to calibrate on; leave the corpora out to export as it is")
    log("Exporting")
    exported(Model.open(checkpoint), dev, int8=int8).save(output)
    log(f"Wrote {output}")


def _train(
    data: Path,
    output: Path,
    objective: str,
    start: Path | None,
    context: str,
    minutes: float | None,
    name: str,
    changes: dict[str, Any],
) -> None:
    _require("neural")
    from iida_cache.training.neural.hyperparameters import preset

    recipe, log = preset(name, objective, **changes), stage_log()
    _refuse_inputs(output, data, start)
    from iida_cache.neural.konno2021.inputs import Context
    from iida_cache.training.neural.prepared import Prepared, pretrained_of
    from iida_cache.training.neural.runs import Run, state_of

    run = Run(
        Prepared.open(data), str(objective), recipe, pretrained_of(start) if start else None, Context(context), log
    )
    try:
        progress = run(output, minutes)
    except KeyboardInterrupt:
        saved = state_of(output).exists()
        complain("stopped; the same command goes on from the last save" if saved else "stopped before the first save")
        raise
    rest = "" if progress.finished else ". Time ran out; the same command goes on from here"
    log(f"{output} has the weights of update {progress.best_update:,}{rest}")


def _refuse_inputs(output: Path, *inputs: str | Path | None) -> None:
    if any(each and Path(each).resolve() == output.resolve() for each in inputs):
        raise UsageError(f"{output} is an input of this run; choose another folder for -o")


def _require(*jobs: str) -> None:
    from iida_cache.neural.extras import require

    for job in jobs:
        require(job)
