"""The training loop, for every objective."""

import json
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from iida_cache.arrays import Array, slices_by_size
from iida_cache.batching import by_length
from iida_cache.errors import ModelError
from iida_cache.model_folder import UnfitModel, reading, regular
from iida_cache.neural.encoder import BORROWED, Network, precision
from iida_cache.storage import replacing
from iida_cache.training.neural.hyperparameters import Hyperparameters

STATE_FORMAT = 1
_SAVE_SECONDS = 120
_POOL = 40  # examples for this many updates are sorted by length together, to reduce padding


class Task:
    """A training objective: a network, its examples, a loss and an evaluation score."""

    network: Network
    lengths: Array  # (examples,): the number of subwords in each
    sizes: Array  # (examples,): the number of training instances in each

    def rows(self, epoch: int) -> Array:
        return np.arange(len(self.lengths))

    def loss(self, rows: Array, rng: np.random.Generator) -> torch.Tensor:
        """The loss, summed over the instances of these examples."""
        raise NotImplementedError

    def score(self) -> float:
        """The evaluation score on all the examples, in percent."""
        raise NotImplementedError


@dataclass
class TrainingProgress:
    update: int = 0
    best: float = -1.0  # the best dev score so far
    best_update: int = 0
    waited: int = 0  # evaluations since the best one
    finished: bool = False


@dataclass
class TrainingLoop:
    """Trains with AdamW and early stopping. Randomness depends only on the seed and update, so resuming is exact."""

    train: Task
    dev: Task
    recipe: Hyperparameters
    state: Path  # the file from which an unfinished run resumes
    run: dict[str, Any] = field(default_factory=dict)  # identifies the run; must match on resuming, and fit in JSON
    report: Callable[[str], object] = lambda line: None
    progress: TrainingProgress = field(default_factory=TrainingProgress)

    def __post_init__(self) -> None:
        self.network = self.train.network
        # A resume file numbers the parameters in this order. Heads get one rate, whether pretrained or not.
        named = sorted(self.network.named_parameters(), key=lambda each: each[0] in self.network.fresh)
        groups = [{"params": [p for name, p in named if name.startswith(BORROWED) == slow]} for slow in (True, False)]
        self._optimizer = torch.optim.AdamW(
            groups, betas=(0.9, 0.98), weight_decay=self.recipe.weight_decay, fused=True
        )
        self._best: dict[str, torch.Tensor] = {}

    def __call__(self, minutes: float | None = None) -> TrainingProgress:
        """Train until finished or for `minutes`. The network is left with the weights that were best on dev."""
        if self.state.exists():
            self._resume()
        recipe, progress, losses = self.recipe, self.progress, []
        started = saved = time.monotonic()
        for rows in islice(self._updates(), progress.update, recipe.updates):
            losses.append(self._update(rows))
            if (progress.update * recipe.checks) % recipe.updates < recipe.checks:
                self._check(float(np.mean(losses)))
                losses.clear()
            if progress.update == recipe.updates or progress.waited >= recipe.patience:
                progress.finished = True
                break
            late = minutes is not None and time.monotonic() - started >= 60 * minutes
            if late or time.monotonic() - saved >= _SAVE_SECONDS:
                self._save()
                saved = time.monotonic()
            if late:
                break
        if losses:
            self._check(float(np.mean(losses)))
        self.network.restore(self._best)
        self.network.eval()
        return progress

    def _updates(self) -> Iterator[Array]:
        task = self.train
        for epoch in count():
            rng = np.random.default_rng([self.recipe.seed, 0, epoch])
            yield from shuffled_batches(task.rows(epoch), task.lengths, task.sizes, self.recipe.batch, rng)

    def _update(self, rows: Array) -> float:
        recipe, total = self.recipe, 0.0
        self.progress.update += 1
        rng = np.random.default_rng([recipe.seed, 1, self.progress.update])
        torch.manual_seed(int(rng.integers(1 << 62)))
        self.network.train()
        for part in by_length(self.train.lengths[rows], recipe.tokens):
            try:
                with precision(self.network.device):
                    loss = self.train.loss(rows[part], rng) / int(self.train.sizes[rows].sum())
                loss.backward()  # type: ignore[no-untyped-call]
            except torch.OutOfMemoryError:
                raise ModelError(f"memory ran out; try --tokens {recipe.tokens // 2}") from None
            total += loss.item()
        self._check_finite(torch.tensor(total))
        for group, rate in zip(self._optimizer.param_groups, (recipe.rate, recipe.head_rate), strict=True):
            group["lr"] = rate * recipe.schedule(self.progress.update)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
        self._optimizer.step()
        self._optimizer.zero_grad()
        return total

    def _check(self, loss: float) -> None:
        progress = self.progress
        self.network.eval()
        # The last update may have diverged, and no loss has been computed since, so check the encoder's output.
        watch = self.network.encoder.register_forward_hook(lambda _, inputs, states: self._check_finite(states))
        with watch, torch.no_grad(), precision(self.network.device):
            score = self.dev.score()
        progress.waited = 0 if score >= progress.best else progress.waited + 1
        if not progress.waited:
            progress.best, progress.best_update, self._best = score, progress.update, self.network.weights()
        self.report(f"Update {progress.update:,} of {self.recipe.updates:,}: loss {loss:.3f}, dev {score:.1f}")

    def _check_finite(self, values: torch.Tensor) -> None:
        if not values.isfinite().all():
            raise ModelError(f"training diverged at update {self.progress.update:,}; try a lower --rate")

    def _save(self) -> None:
        tensors = {f"now/{name}": each for name, each in self.network.weights().items()}
        tensors |= {f"best/{name}": each for name, each in self._best.items()}
        for number, moments in self._optimizer.state_dict()["state"].items():
            tensors |= {f"{number}/{name}": each.cpu() for name, each in moments.items()}
        about = {"format": STATE_FORMAT, "run": self.run, "progress": asdict(self.progress)}
        try:
            with replacing(self.state) as draft:
                save_file(tensors, draft, {name: json.dumps(each) for name, each in about.items()})
        except (OSError, SafetensorError) as error:
            raise ModelError(f"cannot write {self.state}: {error}") from None

    def _resume(self) -> None:
        groups: dict[str, dict[str, torch.Tensor]] = {"best": {}}
        with reading(self.state, "delete it to start again"), safe_open(regular(self.state), "pt") as stored:
            form, run, progress = (json.loads(stored.metadata()[each]) for each in ("format", "run", "progress"))
            if form > STATE_FORMAT:
                raise UnfitModel(f"{self.state} was saved by a later iida-cache; upgrade it")
            if changed := [f"{name} was {was}" for name, was in run.items() if was != self.run.get(name)]:
                raise UnfitModel(f"{self.state} is from a run whose {changed[0]}; repeat that run, or delete the file")
            for key in stored.keys():  # noqa: SIM118
                group, _, name = key.partition("/")
                groups.setdefault(group, {})[name] = stored.get_tensor(key).clone()
            self.network.restore(groups.pop("now"))
            self._best, self.progress = groups.pop("best"), TrainingProgress(**progress)
            moments = {int(number): each for number, each in groups.items()}
            self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": moments})
        self.report(f"Resuming after update {self.progress.update:,}")


def shuffled_batches(rows: Array, lengths: Array, sizes: Array, batch: int, rng: np.random.Generator) -> list[Array]:
    """Shuffle rows into batches of about `batch` instances, of similar lengths. Row i has `sizes[i]` instances."""
    updates = []
    rows = rng.permutation(rows)
    for part in slices_by_size(sizes[rows], batch * _POOL):
        pool = rows[part][lengths[rows[part]].argsort(kind="stable")]
        updates += [pool[each] for each in slices_by_size(sizes[pool], batch)]
    return [updates[each] for each in rng.permutation(len(updates))]
