"""One run of training, from prepared data to a checkpoint."""

import zlib
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

import torch

from iida_cache.arguments import ArgumentType
from iida_cache.errors import CorpusError, ModelError, UsageError
from iida_cache.model_folder import Part, manifest_of, read_folder, write_folder
from iida_cache.neural.encoder import Network, best_device
from iida_cache.neural.konno2021.inputs import Context
from iida_cache.neural.konno2021.networks import SELECTORS, Cloze, Pzero
from iida_cache.neural.konno2021.resolver import Selection
from iida_cache.neural.one_pass.network import OnePassNetwork
from iida_cache.neural.one_pass.resolver import OnePass
from iida_cache.neural.pretrained import Pretrained
from iida_cache.neural.recurrent import RECURRENT, recurrent
from iida_cache.resolvers.calibration import Calibration
from iida_cache.resolvers.joint import Joint
from iida_cache.training.neural.hyperparameters import PRETRAINING, Hyperparameters
from iida_cache.training.neural.konno2021 import ClozeTask, PzeroTask, SelectionTask
from iida_cache.training.neural.loop import Task, TrainingLoop, TrainingProgress
from iida_cache.training.neural.one_pass import LEAST, OnePassTask
from iida_cache.training.neural.prepared import Prepared, check_output

_NETWORKS: dict[str, type[Network]] = {"pzero": Pzero, "cloze": Cloze, **SELECTORS, "one-pass": OnePassNetwork}
_HELD_OUT = 20_000  # subwords of raw text held out to evaluate pretraining, up to a tenth of the documents


@dataclass
class Run:
    data: Prepared
    objective: str
    recipe: Hyperparameters
    start: Pretrained | None = None  # by default, the data's own encoder
    context: Context = Context.FULL
    report: Callable[[str], object] = lambda line: None

    def __call__(self, folder: Path, minutes: float | None = None) -> TrainingProgress:
        """Train, and write the best weights so far to `folder`. An unfinished run resumes from FOLDER.resume."""
        check_output(folder, self.objective)
        data, start, state = self.data, self.start or self.data.pretrained, state_of(folder)
        if start.vocabulary.files != data.pretrained.vocabulary.files:
            raise ModelError("the checkpoint has other subwords than the data; prepare with --encoder CHECKPOINT")
        if self.recipe.recurrent and self.start and self.start.config["model_type"] != RECURRENT:
            raise UsageError(
                "a BiLSTM cannot start from a transformer's weights; leave out --start, or change --preset"
            )
        identity, before = self._identity(start), manifest_of(folder).get("training", {})
        if before.get("finished") and before["run"].items() <= identity.items():
            read_folder(folder)  # a damaged checkpoint must not pass for a finished run
            self.report(f"{folder} already holds this run")
            state.unlink(missing_ok=True)
            return TrainingProgress(**{each.name: before[each.name] for each in fields(TrainingProgress)})
        start = recurrent(start, self.recipe.recurrent) if self.recipe.recurrent else start
        torch.manual_seed(self.recipe.seed)
        heads = {
            "one-pass": {"coreference": any(each.coreference for each in data.train)},
            "as-pzero": {"marker": self.recipe.marker},
        }.get(self.objective, {})
        network = _NETWORKS[self.objective](start, self.recipe.dropout, **heads).to(best_device())
        recipe = replace(self.recipe, length=min(self.recipe.length, network.encoder.longest))
        train, dev = self._tasks(network, recipe)
        self.report(f"Training {self.objective} on {int(train.sizes.sum()):,} instances, on the {network.device.type}")
        progress = TrainingLoop(train, dev, recipe, state, identity, self.report)(minutes)

        least = LEAST if self.objective == "one-pass" else 0.0
        record = {"encoder": start.name, "recipe": asdict(recipe), "device": network.device.type, **asdict(progress)}
        about: dict[str, Any] = {
            "kind": self.objective,
            "calibration": asdict(Calibration(min_score=[least] * len(ArgumentType))),
            "training": data.about["training"] | record | {"run": identity},
        }
        write_folder(folder, data.about | about, data.base | {"resolver": self._resolver(dev)})
        if progress.finished:
            state.unlink(missing_ok=True)
        return progress

    def _identity(self, start: Pretrained) -> dict[str, Any]:
        settings = {"model": self.objective, "context": str(self.context), **asdict(self.recipe)}
        del settings["tokens"]  # a run that ran out of memory may resume with a lower limit
        return settings | {"data's checksum": self.data.fingerprint, "start's checksum": zlib.crc32(start.weights)}

    def _tasks(self, network: Any, recipe: Hyperparameters) -> tuple[Task, Task]:
        data = self.data
        tasks: tuple[Task, Task]
        if self.objective in PRETRAINING:
            held, kind = 1, PzeroTask if self.objective == "pzero" else ClozeTask
            while held < len(data.raw) // 10 and sum(len(each.ids) for each in data.raw[-held:]) < _HELD_OUT:
                held += 1
            tasks = kind(network, data.raw[:-held], recipe.length), kind(network, data.raw[-held:], recipe.length)
            if not all(len(task.lengths) for task in tasks):
                raise CorpusError(
                    "the data has too little raw text to pretrain on; prepare with --raw and no --teacher"
                )
            return tasks
        if not (data.train and data.dev):
            raise CorpusError("the data lacks a train or a dev split; prepare it with an annotated corpus")
        if isinstance(network, OnePassNetwork):
            train = OnePassTask(network, data.train, recipe.length, data.taught, recipe.taught)
            return train, OnePassTask(network, data.dev, recipe.length)
        selection = Selection(network, self.context, recipe.length)
        return SelectionTask(selection, data.train, recipe.unknown), SelectionTask(selection, data.dev)

    def _resolver(self, dev: Task) -> Part:
        if isinstance(dev, SelectionTask):
            return dev.selection.to_part()
        if isinstance(dev, OnePassTask):
            mix = dev.mix()
            if mix[1]:
                self.report(f"The checkpoint adds {mix[0]} of the network's scores and {mix[1]} of the base model's")
            linear = Joint.from_part(self.data.base["resolver"]) if mix[1] else None
            return OnePass(dev.network, self.data.features, dev.length, linear, mix, dev.link_mix()).to_part()
        return Part.of({"pretrained": dev.network.pretrained().to_part()})


def state_of(folder: Path) -> Path:
    return folder.resolve().with_name(folder.resolve().name + ".resume")
