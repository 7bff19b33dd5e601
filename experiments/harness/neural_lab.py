"""Shared code of the neural experiments: their options, and data, checkpoints and scores that are cached on disk."""

import argparse
import inspect
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from harness.breakdown import measure
from harness.digest import code_files, digest
from harness.report import hardware, write_text
from harness.script import Parser, command, exit_status, opened
from iida_cache import CorpusError, UsageError
from iida_cache.arrays import Array
from iida_cache.cache.policy_file import PolicyFile
from iida_cache.cli.console import stage_log
from iida_cache.corpora.corpus import open_corpus
from iida_cache.corpora.gold import Gold
from iida_cache.evaluation.bootstrap import f1_counts, ratio
from iida_cache.neural.extras import require
from iida_cache.neural.konno2021.inputs import Context
from iida_cache.resolvers.model import Model
from iida_cache.training.neural.hyperparameters import PRESETS, Hyperparameters, preset
from iida_cache.training.neural.preparation import Preparer
from iida_cache.training.neural.prepared import Prepared, pretrained_of

RESULTS = Path(__file__).resolve().parents[1] / "results" / "neural"
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
Result = dict[str, Any]


class Options(Parser):
    def __init__(self, description: str | None, corpus: str) -> None:
        super().__init__(description=description)
        add = self.add_argument
        add("--corpus", default=corpus, help=f"trains on its train split and reports on test (default: {corpus})")
        add("--encoder", default=MINILM, help="a Hugging Face name or folder, or a checkpoint (default: MiniLM)")
        add("--layers", type=int, help="keep only the encoder's first layers")
        add("--preset", choices=PRESETS, default="gpu", help="default: gpu")
        add("--updates", type=int, help="of each fine-tuning (default: the preset's)")
        add("--documents", type=int, help="score only so many test documents, and a fifth as many of dev")
        add("--seeds", type=int, default=5, help="fine-tunings for each row (default: 5)")
        add("-j", "--jobs", type=int, default=1, help="runs at a time (default: 1)")
        add("-o", "--output", type=Path, default=RESULTS, metavar="FOLDER", help="checkpoints go in its .progress")


def launch(experiment: Callable[["NeuralLab"], None], options: Options, words: Sequence[str] | None) -> int:
    def work() -> None:
        chosen = options.parse_args(words)
        experiment(lab := NeuralLab(chosen, command(inspect.getfile(experiment), words)))
        lab.log(f"Wrote {chosen.output}")

    return exit_status(work)


@dataclass(frozen=True)
class Job:
    """One training run."""

    data: Path
    objective: str
    recipe: Hyperparameters
    start: Path | None = None
    context: Context = Context.FULL
    cache: str | PolicyFile = "all"  # the one that the data was prepared with

    @property
    def folder(self) -> Path:
        settings = self.data.name, self.recipe, self.start and self.start.name, self.context
        return self.data.with_name(f"{self.objective}-{digest([], repr(settings).encode())}")


class NeuralLab:
    def __init__(self, chosen: argparse.Namespace, command: str) -> None:
        if min(each for each in (chosen.seeds, chosen.jobs, chosen.documents, chosen.layers) if each is not None) < 1:
            raise UsageError("--seeds, -j, --documents and --layers must be 1 or more")
        self.chosen, self.command, self.log, self.corpus = chosen, command, stage_log(), open_corpus(chosen.corpus)
        self.test = _some(self.corpus.read("test"), chosen.documents)
        if not self.test:
            raise CorpusError(f"{self.corpus.name} has no test documents")

    def data(self, cache: str | PolicyFile = "all", raw: Sequence[Path] = (), characters: int | None = None) -> Path:
        require("neural")
        chosen = self.chosen
        settings = chosen.corpus, chosen.encoder, chosen.layers, chosen.documents, cache, characters
        key = digest([*self.corpus.files(), *raw, *code_files()], repr(settings).encode())
        folder: Path = chosen.output.resolve() / ".progress" / f"data-{key}"
        if not folder.exists():
            base, dev = (
                Model.open("joint"),
                _some(self.corpus.read("dev"), chosen.documents and chosen.documents // 5 + 1),
            )
            preparer = Preparer(
                chosen.encoder, base, opened(cache), chosen.layers, characters=characters, report=self.log
            )
            preparer(self.corpus.read("train"), dev, raw).save(folder)
        return folder

    def seeds(self, data: Path, objective: str, **settings: Any) -> list[Job]:
        """A job for each seed, with the `settings` of `Job`."""
        recipe = preset(self.chosen.preset, objective, updates=self.chosen.updates)
        return [Job(data, objective, replace(recipe, seed=n), **settings) for n in range(self.chosen.seeds)]

    def train(self, jobs: Iterable[Job]) -> None:
        Parallel(self.chosen.jobs)(delayed(_train)(job) for job in jobs)

    def run(self, rows: dict[str, list[Job]]) -> dict[str, list[Result]]:
        """Train and score each job: the first seed of every row, then the second, and so on."""
        jobs = [job for seed in zip(*rows.values(), strict=True) for job in seed]
        results = Parallel(self.chosen.jobs)(delayed(_result)(job, self.test) for job in jobs)
        return {name: results[number :: len(rows)] for number, name in enumerate(rows)}

    @property
    def test_set(self) -> str:
        labels = " model-labelled" * any(gold.model_labelled for gold in self.test)
        return f"{self.corpus.name}, {len(self.test):,}{labels} test documents with gold predicates"

    def caption(self, job: Job) -> str:
        import torch

        start, recipe = pretrained_of(job.data), job.recipe
        encoder = f"{start.name} with {start.config['num_hidden_layers']} layers"
        if recipe.recurrent:
            encoder = f"a BiLSTM {recipe.recurrent} wide on the subword embeddings of {start.name}"
        device = torch.cuda.get_device_name() if torch.cuda.is_available() else f"no GPU: {hardware()}"
        return (
            f"{self.test_set}; {encoder}; preset {self.chosen.preset}, at most {recipe.updates:,} updates of"
            f" fine-tuning; {self.chosen.seeds} seed{'s' * (self.chosen.seeds > 1)}; {device}"
        )


def counts(result: Result, row: str) -> Array:
    """The numerator and denominator of F1, for each document."""
    return f1_counts(np.array(result["documents"][row]))


def pooled(results: Sequence[Result], row: str) -> Array:
    """Sum `counts` over the seeds."""
    return np.sum([counts(each, row) for each in results], 0)


def f1(results: Sequence[Result], row: str) -> list[float]:
    """The F1 of each seed, in percent."""
    return [float(ratio(counts(each, row).sum(0))) for each in results]


def spread(values: Sequence[float]) -> str:
    """Format the mean, with the standard deviation if there are several values."""
    return f"{np.mean(values):.1f}" + (f" ± {np.std(values, ddof=1):.1f}" if len(values) > 1 else "")


def _train(job: Job) -> None:
    from iida_cache.training.neural.runs import Run, state_of

    if not job.folder.exists() or state_of(job.folder).exists():
        start, log = pretrained_of(job.start) if job.start else None, partial(_log, job.folder.name, stage_log())
        Run(Prepared.open(job.data), job.objective, job.recipe, start, job.context, log)(job.folder)


def _log(name: str, log: Callable[[str], None], line: str) -> None:
    log(f"{name}: {line}")


def _result(job: Job, golds: Sequence[Gold]) -> Result:
    path = job.folder.with_suffix(".json")
    if not path.exists():
        _train(job)
        model = Model.open(job.folder)
        result = measure(model, golds, opened(job.cache))
        result |= {"dev": model.training["best"], "best_update": model.training["best_update"]}
        write_text(path, json.dumps(result))
    return json.loads(path.read_text(encoding="utf-8"))


def _some(golds: list[Gold], count: int | None) -> list[Gold]:
    return [golds[row] for row in sorted(np.random.default_rng(0).permutation(len(golds))[:count])]
