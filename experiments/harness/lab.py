"""Shared code of the cross-validated experiments: their options, and running trials with results cached on disk."""

import argparse
import inspect
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed

from harness.digest import code_files, digest
from harness.folds import FOLDS, Fold
from harness.report import require_matplotlib, write_text
from harness.script import Parser, command, exit_status, opened
from harness.trials import Result
from iida_cache import Case, CorpusError, InputError, UsageError
from iida_cache.arrays import Array
from iida_cache.cache.policy_file import PolicyFile
from iida_cache.cli.console import counter, stage_log
from iida_cache.corpora.corpus import open_corpus
from iida_cache.corpora.gold import Gold
from iida_cache.extractors.bunsetsu import Knowledge
from iida_cache.extractors.lexicon import Lexicon
from iida_cache.frontend.pipeline import PARSERS, checked_parser
from iida_cache.model_folder import shipped
from iida_cache.resolvers.model import KINDS, Model
from iida_cache.training.features import FeatureFiles

RESULTS = Path(__file__).resolve().parents[1] / "results"
_LIBRARIES = ("numpy", "scipy", "scikit-learn", "mecab-python3", "ipadic")
_PARSES = {"gold": "gold parses", "own": "our own parses", "cabocha": "CaboCha's parses"}

_K = TypeVar("_K")


class Options(Parser):
    """The command-line options that the cross-validated experiments share."""

    def __init__(self, description: str | None) -> None:
        super().__init__(description=description)
        add = self.add_argument
        add(
            "--corpus",
            default="knbc",
            help="knbc (default), genres:news or any other corpus, or a folder of annotated files",
        )
        add("--model", choices=KINDS, default="iida2009", help="the kind of model to train (default: iida2009)")
        add("--cases", nargs="+", type=str.upper, choices=[*map(str, Case)], default=["NOM"], help="default: NOM")
        add("--parser", choices=("gold", *PARSERS), default="gold", help="the corpus's parses (default), or a parser's")
        add("--features", type=Path, metavar="FOLDER", help="TOML files to use for the shipped ones")
        add("--preferences", default="iida2009", metavar="MODEL", help="whose SELECT_PREF to use (default: iida2009)")
        add("--seed", type=int, default=0, help="of the folds, the training and the bootstrap (default: 0)")
        add("-j", "--jobs", type=int, default=1, help="processes to use; -1 is one a core (default: 1)")
        add("-o", "--output", type=Path, metavar="FOLDER", help="default: a folder in experiments/results")


def launch(
    experiment: Callable[["Lab", argparse.Namespace], None], options: Options, words: Sequence[str] | None
) -> int:
    def work() -> None:
        chosen = options.parse_args(words)
        require_matplotlib()
        experiment(lab := Lab(chosen, command(inspect.getfile(experiment), words)), chosen)
        lab.log(f"Wrote {lab.output}")

    return exit_status(work)


@dataclass(frozen=True)
class Setup:
    """Everything that a process needs to build a fold. `digest` is a hash of every file that affects the results."""

    corpus: str | Path = field(repr=False)
    preferences: str | Path = field(repr=False)
    features: Path | None = field(repr=False)
    model: str
    cases: tuple[Case, ...]
    parser: str
    seed: int
    digest: str


@dataclass(frozen=True)
class Trial:
    """A measurement to run on each fold: a function of `harness.trials`, and its arguments after the fold."""

    measure: Callable[..., Result] = field(repr=False)
    caches: Sequence[str | PolicyFile]
    options: Mapping[str, Any] = field(default_factory=dict)
    folds: int = field(default=FOLDS, repr=False)


class Lab:
    def __init__(self, chosen: argparse.Namespace, command: str = "") -> None:
        if chosen.seed < 0 or chosen.jobs == 0:
            raise UsageError("--seed must be 0 or more, and -j a number of processes or -1 for one a core")
        if chosen.features and not chosen.features.is_dir():
            raise UsageError(f"--features takes a folder of TOML files, and {chosen.features} is none")
        if chosen.parser != "gold":
            checked_parser(chosen.parser)
        self.log, self.jobs, self.corpus = stage_log(), chosen.jobs, open_corpus(chosen.corpus)
        self.command = command
        self.files, self.seed = FeatureFiles(chosen.features and chosen.features.resolve()), chosen.seed
        # Absolute paths, since joblib keeps its workers and they stay in the folder where they started.
        corpus = Path(chosen.corpus).resolve() if Path(chosen.corpus).is_dir() else chosen.corpus
        preferences = chosen.preferences if chosen.preferences in KINDS else Path(chosen.preferences).resolve()
        inputs = [
            *self.corpus.files(),
            *(
                path
                for folder in (shipped("features"), chosen.features)
                if folder
                for path in sorted(folder.glob("*.toml"))
            ),
            *code_files(),
        ]
        reader = Model.open(preferences)
        parts = [part.to_part() for part in (reader.knowledge.preferences, reader.frontend, reader.slots)]
        arrays = [array.tobytes() for part in parts for array in part.arrays.values()]
        key = digest(inputs, *arrays, *(version(name).encode() for name in _LIBRARIES))
        cases = tuple(case for case in Case if case in chosen.cases)
        self.setup = Setup(corpus, preferences, self.files.folder, chosen.model, cases, chosen.parser, self.seed, key)
        self.output: Path = chosen.output or RESULTS / self._label()

    def run(self, trials: Mapping[_K, Trial], *, alone: bool = False) -> dict[_K, list[Result]]:
        """Return each trial's result on each fold, reusing those in .progress. `alone` uses one process, for timing."""
        if not any(
            slot.type == "inter" and slot.case in self.setup.cases for gold in self.golds for slot in gold.slots
        ):
            raise CorpusError(f"{self.corpus.name} has no inter-sentential zero in {' or '.join(self.setup.cases)}")
        self._prepare()
        # Fold by fold, so that each process builds a fold once.
        units = {self._path(each, n): (each, n) for n in range(FOLDS) for each in trials.values() if n < each.folds}
        waiting = {path: unit for path, unit in units.items() if _read(path) is None}
        self.log(f"{len(waiting)} of {len(units)} trials to run")
        with counter("trials", len(waiting)) as advance:
            work = (delayed(_work)(self.setup, *unit, path) for path, unit in waiting.items())
            for _ in Parallel(1 if alone else self.jobs, return_as="generator_unordered", batch_size=1)(work):
                advance(1)
        return {key: [_read(self._path(each, n)) or {} for n in range(each.folds)] for key, each in trials.items()}

    @property
    def golds(self) -> list[Gold]:
        return _corpus(self.setup)[0]

    @cached_property
    def groups(self) -> list[str]:
        """The `Fold.groups` entry of each document, in the order of `pooled`."""
        return [fold.groups[row] for fold in (_fold(self.setup, n) for n in range(FOLDS)) for row in fold.test_rows]

    def caption(self) -> str:
        setup, guessed = self.setup, any(gold.model_labelled for gold in self.golds)
        parses = "the corpus's automatic parses" if guessed and setup.parser == "gold" else _PARSES[setup.parser]
        corpus = f"{self.corpus.name}{' (model-labelled)' * guessed}, {len(self.golds):,} documents in {FOLDS} folds"
        return f"{corpus}; {setup.model}; {', '.join(setup.cases)} zeros given; {parses}; seed {self.seed}"

    def _label(self) -> str:
        """The default output folder's name, made of the corpus and the settings that differ from the defaults."""
        setup = self.setup
        words = [
            self.corpus.name.replace(":", "-"),
            setup.model,
            "+".join(setup.cases),
            setup.parser,
            f"seed{self.seed}",
        ]
        words += [Path(each).name for each in (setup.features, setup.preferences) if each]
        return "-".join(word for word in words if word not in ("iida2009", "NOM", "gold", "seed0"))

    def _prepare(self) -> None:
        try:
            (self.output / ".progress").mkdir(parents=True, exist_ok=True)
            (self.output / ".progress" / ".gitignore").write_text("*\n")
        except OSError as error:
            raise InputError(f"cannot write in {self.output}: {error.strerror or error}") from None

    def _path(self, trial: Trial, fold: int) -> Path:
        key = digest([], repr((self.setup, trial.measure.__name__, trial, fold)).encode())
        return self.output.resolve() / ".progress" / f"{key}.json"


def pooled(results: Iterable[Result]) -> dict[str, Array]:
    """Concatenate the per-document counts of all folds."""
    folds = [result["documents"] for result in results]
    return {name: np.concatenate([fold[name] for fold in folds]) for name in folds[0]}


def _work(setup: Setup, trial: Trial, number: int, path: Path) -> None:
    result = trial.measure(_fold(setup, number), *map(opened, trial.caches), **trial.options)
    write_text(path, json.dumps(result))


@lru_cache(1)
def _corpus(setup: Setup) -> tuple[list[Gold], list[str], Knowledge]:
    corpus, lexicon = open_corpus(setup.corpus), Lexicon(FeatureFiles(setup.features).read("lexicon"))
    golds = sorted(corpus.read(), key=lambda gold: gold.id)
    knowledge = replace(Model.open(setup.preferences).knowledge, lexicon=lexicon)
    return golds, [corpus.group(gold.id) for gold in golds], knowledge


@lru_cache(1)
def _fold(setup: Setup, number: int) -> Fold:
    golds, groups, knowledge = _corpus(setup)
    files = FeatureFiles(setup.features)
    return Fold(golds, groups, number, knowledge, setup.model, setup.cases, setup.parser, files, setup.seed)


def _read(path: Path) -> Result | None:
    try:
        return json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return None
