"""Hyperparameters, and their presets."""

from dataclasses import dataclass, replace
from typing import Any

from iida_cache.errors import UsageError

PRETRAINING, FINETUNING = ("pzero", "cloze"), ("as", "as-pzero", "one-pass")


@dataclass(frozen=True)
class Hyperparameters:
    updates: int
    batch: int  # instances per update: masked texts in pretraining, slots for AS-PZERO, otherwise predicates
    rate: float  # the peak learning rate of the weights that come from the Hugging Face model
    head_rate: float = 1e-3  # that of the rest: the heads, pretrained or not, and the BiLSTM layers
    warmup: float = 0.1  # as a fraction of the updates
    decay: str = "linear"  # or inverse-sqrt
    dropout: float = 0.1
    length: int = 512  # the maximum number of subwords in an input
    tokens: int = 16_384  # subwords per forward pass; a larger batch uses gradient accumulation
    checks: int = 10  # the number of evaluations on dev in a run
    patience: int = 4  # stop early after this many evaluations without improvement
    taught: float = 0.8  # one-pass only: the fraction of the training text that a teacher labelled, if there is any
    seed: int = 0
    weight_decay: float = 0.01
    unknown: float = 0.0  # AS and AS-PZERO only: the fraction of subwords that training replaces with [UNK]
    marker: bool = True  # AS-PZERO only: whether the predicate gets an embedding of its own
    recurrent: int = 0  # if above 0, a BiLSTM of this width takes the place of the transformer

    def __post_init__(self) -> None:
        for name in ("updates", "batch", "rate", "head_rate", "tokens", "checks", "patience"):
            if not 0 < getattr(self, name) < float("inf"):
                raise UsageError(f"{name} must be above 0, not {getattr(self, name)}")
        for name in ("warmup", "dropout", "taught", "unknown"):
            if not 0 <= getattr(self, name) < 1:
                raise UsageError(f"{name} must be at least 0 and below 1, not {getattr(self, name)}")
        if self.length < 16:
            raise UsageError(f"length must be 16 or more, not {self.length}")

    def schedule(self, update: int) -> float:
        """The learning rate as a fraction of its peak. Updates are counted from 1."""
        warmup = max(round(self.warmup * self.updates), 1)
        if update <= warmup:
            return update / warmup
        return (
            (warmup / update) ** 0.5
            if self.decay == "inverse-sqrt"
            else 1 - (update - warmup - 1) / (self.updates - warmup)
        )


def _paper(updates: int, batch: int, rate: float, **settings: Any) -> Hyperparameters:
    return Hyperparameters(updates, batch, rate, rate, **settings)


def _recurrent(updates: int, batch: int, width: int, **settings: Any) -> Hyperparameters:
    shared: dict[str, Any] = {"dropout": 0.25, "tokens": 4096, "patience": 10, "weight_decay": 0.05, "recurrent": width}
    return Hyperparameters(updates, batch, 1.5e-3, 3e-3, 0.05, **shared | settings)


# On a CPU, dropout costs up to a third of the time, and a short run sees an example too seldom to need it.
_CPU: dict[str, Any] = {"dropout": 0.0, "tokens": 2048, "checks": 2}
PRESETS = {
    # Table 7 of Konno et al. 2021. AS-PZERO's rate is the best one in their Table 9.
    "paper": {
        "pzero": _paper(30_000, 2048, 2e-5, warmup=1 / 6, decay="inverse-sqrt", patience=10),
        "cloze": _paper(30_000, 2048, 1e-4, warmup=1 / 6, decay="inverse-sqrt", patience=10),
        "as": _paper(40_000, 256, 1e-4, warmup=0.01, checks=150),
        "as-pzero": _paper(120_000, 256, 5e-5, warmup=0.01, checks=150, marker=False),
    },
    "gpu": {
        "pzero": Hyperparameters(4000, 256, 1e-4),
        "cloze": Hyperparameters(4000, 256, 1e-4),
        "as": Hyperparameters(4000, 128, 1e-4),
        "as-pzero": Hyperparameters(4000, 384, 1e-4),
        "one-pass": Hyperparameters(4000, 300, 1e-4, length=256),
    },
    "small": {
        "pzero": Hyperparameters(600, 16, 2e-4, length=128, **_CPU),
        "cloze": Hyperparameters(600, 16, 2e-4, length=128, **_CPU),
        "as": Hyperparameters(300, 16, 3e-4, **_CPU),
        "as-pzero": Hyperparameters(300, 48, 3e-4, **_CPU),
        # Its dev score stays flat until the rate has decayed, so it never stops early.
        "one-pass": Hyperparameters(
            2400, 150, 2e-4, 2e-3, 0.05, dropout=0.0, length=160, tokens=2048, patience=10, taught=0.15
        ),
    },
    "recurrent": {
        "pzero": _recurrent(6000, 32, 128, dropout=0.1, length=128),
        "cloze": _recurrent(6000, 32, 128, dropout=0.1, length=128),
        "as": _recurrent(6000, 32, 128, length=128, checks=5, unknown=0.08),
        "as-pzero": _recurrent(6000, 96, 128, length=128, checks=5, unknown=0.08),
        "one-pass": _recurrent(6000, 200, 256, checks=4, taught=0.5),
    },
}


def preset(name: str, objective: str, **changes: Any) -> Hyperparameters:
    """Return a preset with `changes` applied. Changes that are None are ignored."""
    if objective not in PRESETS.get(name, ()):
        known = " or ".join(each for each in PRESETS if objective in PRESETS[each])
        raise UsageError(f"there is no preset {name!r} for {objective}; choose {known}")
    return replace(PRESETS[name][objective], **{key: value for key, value in changes.items() if value is not None})
