"""iida-cache train"""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from iida_cache.cli.console import stage_log
from iida_cache.cli.options import CacheOption
from iida_cache.model_folder import check_writable
from iida_cache.resolvers.model import DEFAULT_MODEL, KINDS


def train(
    corpora: Annotated[
        list[str], typer.Argument(metavar="CORPUS", help="kwdlc, wac, knbc, genres, ntc, or a folder of KNP files.")
    ],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FOLDER", help="The model folder to write.")],
    model: Annotated[str, typer.Option(metavar="|".join(KINDS), help="The kind of model.")] = DEFAULT_MODEL,
    raw: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXTS", help="Raw text: kyoto-wiki, chat, news, fiction or a file. Repeat for more."),
    ] = None,
    cache: CacheOption = None,
    features: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", exists=True, file_okay=False, help="TOML files to use for the shipped ones."),
    ] = None,
    parser: Annotated[str, typer.Option(metavar="own|cabocha", help="The dependency parser to learn from.")] = "own",
    seed: Annotated[int, typer.Option(min=0)] = 0,
    jobs: Annotated[int, typer.Option("-j", "--jobs", min=1, help="Processes to use.")] = 1,
) -> None:
    """Train a model on the train splits of annotated corpora, and tune it on their dev splits."""
    from iida_cache.corpora.corpus import open_corpus
    from iida_cache.corpora.raw import raw_path
    from iida_cache.training.features import FeatureFiles
    from iida_cache.training.pipeline import Trainer

    log = stage_log()
    trainer = Trainer(model, cache, FeatureFiles(features), seed, jobs, log, parser)
    opened, texts = [open_corpus(name) for name in corpora], [raw_path(name) for name in raw or ()]
    check_writable(output)
    log("Reading the corpora")
    golds, dev = ([gold for corpus in opened for gold in corpus.read(split)] for split in ("train", "dev"))
    log(f"{len(golds):,} documents to train on, and {len(dev):,} to tune on")
    trained = trainer(golds, dev, texts)

    options: dict[str, Sequence[object]]
    options = {"--model": [model], "--raw": raw or [], "--cache": [cache], "--features": [features], "--seed": [seed]}
    options["--parser"] = [parser] if parser != "own" else []
    words = [
        word for name, values in options.items() for each in values if each is not None for word in (name, str(each))
    ]
    command = shlex.join(["iida-cache", "train", *corpora, *words, "-o", str(output)])
    trained.training = {"command": command, "train_documents": len(golds), "dev_documents": len(dev)}
    trained.save(output)
    log(f"Wrote {output}")
