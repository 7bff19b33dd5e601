"""Trains a `Scorer` with AdaGrad, dropout and weight averaging. The caller supplies the gradient of the loss.

Here a group is a set of instances that compete in one softmax, such as the possible heads of one bunsetsu.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from iida_cache.arrays import Array, prefix_sums, softmax
from iida_cache.scoring.features import FeatureSet, Roles, spread
from iida_cache.scoring.scorer import Hidden, Scorer, quantize

_SMALL = 0.01
_LARGEST = {"bits": 24, "embedding_bits": 20, "width": 64}


@dataclass(frozen=True)
class Recipe:
    """Training hyperparameters. The `recipe` key of a feature set's TOML table overrides these defaults."""

    bits: int = 19  # the weight table has 2 ** bits rows
    embedding_bits: int = 16
    width: int = 32
    passes: int = 5
    batch: int = 64  # groups per minibatch
    rate: float = 0.03
    embedding_rate: float = 0.05
    dropout: float = 0.3
    hidden_dropout: float = 0.0
    damping: float = 0.01  # AdaGrad's initial sum of squares: it shortens the steps of rare features

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            whole = isinstance(getattr(Recipe, name), int)
            low, high = (1, _LARGEST.get(name, 10**6)) if whole else (0, 0.95) if "dropout" in name else (1e-6, 100)
            if not isinstance(value, int if whole else int | float) or not low <= value <= high:
                raise ValueError(f"{name} must be a {'whole ' * whole}number from {low} to {high}, not {value!r}")


@dataclass
class Instances:
    """Hashed instances: `linear` is (instances, templates), and `embedded` is (instances, embedded attributes)."""

    linear: Array
    embedded: Array

    @classmethod
    def of(cls, features: FeatureSet, roles: Roles) -> "Instances":
        embedded = [spread(features.embedded(role, things), rows) for role, things, rows in features.bind(roles)]
        return cls(features.hash(roles).T.copy(), np.concatenate(embedded).T.copy())

    @classmethod
    def join(cls, many: Sequence["Instances"]) -> "Instances":
        return cls(np.concatenate([each.linear for each in many]), np.concatenate([each.embedded for each in many]))

    def __getitem__(self, rows: Array) -> "Instances":
        return Instances(self.linear.take(rows, 0), self.embedded.take(rows, 0))


class _Table:
    """A parameter table indexed by hashes, with sparse AdaGrad updates and a running total for averaging."""

    def __init__(self, bits: int, width: int, rate: float, damping: float) -> None:
        self.values = np.zeros((1 << bits, width), np.float32)
        self.squares = np.full_like(self.values, damping)
        self.total = np.zeros_like(self.values)
        self.rate = np.float32(rate)
        self._scratch = np.zeros(1 << bits, np.int32)

    def forward(self, hashes: Array, kept: Array) -> Array:
        self._rows, self._kept = (hashes & np.uint32(len(self.values) - 1)).view(np.int32), kept
        return _matrix(self._rows, kept, len(self.values)) @ self.values

    def backward(self, instances: Array, gradient: Array) -> None:
        rows = self._rows[instances]
        # Find the distinct rows without sorting: when several writes go to one cell, exactly one survives.
        flat, order = rows.ravel().astype(np.intp), np.arange(rows.size, dtype=np.int32)
        self._scratch[flat] = order
        touched = flat[self._scratch.take(flat) == order]
        self._scratch[touched] = order[: len(touched)]
        step = _matrix(self._scratch.take(flat).reshape(rows.shape), self._kept[instances], len(touched)).T @ gradient
        squares = self.squares.take(touched, 0) + step * step
        _put(self.squares, touched, squares)
        _put(self.values, touched, self.values.take(touched, 0) - self.rate * step / np.sqrt(squares))


def _put(table: Array, rows: Array, values: Array) -> None:
    """Do `table[rows] = values`, several times faster, by copying each row as a single element."""
    whole = np.dtype((np.void, table.strides[0]))
    table.view(whole).put(rows, np.ascontiguousarray(values, table.dtype).view(whole))


def _matrix(rows: Array, values: Array, columns: int) -> csr_array:
    pointers = np.arange(len(rows) + 1, dtype=np.int32) * rows.shape[1]
    return csr_array((values.ravel(), rows.ravel(), pointers), shape=(len(rows), columns))


class Learner:
    """The float weights of a Scorer in training. Call `forward` and then `backward` on each minibatch of `steps`."""

    def __init__(self, features: FeatureSet, outputs: int, recipe: Recipe, rng: np.random.Generator) -> None:
        self.features, self.recipe, self.rng = features, recipe, rng
        self.linear = _Table(recipe.bits, outputs, recipe.rate, recipe.damping)
        self.snapshots = 0
        if features.embeddings:
            self.embeddings = _Table(recipe.embedding_bits, recipe.width, recipe.embedding_rate, recipe.damping)
            self.output = rng.normal(0, recipe.width**-0.5, (recipe.width, outputs)).astype(np.float32)
            self.output_squares = np.ones_like(self.output)
            self.output_total = np.zeros_like(self.output)

    def forward(self, instances: Instances, sizes: Array | None = None) -> Array:
        """Score with dropout, giving (instances, outputs). With `sizes`, each group shares one dropout mask."""
        recipe = self.recipe
        scores = self.linear.forward(instances.linear, self._mask(instances.linear, recipe.dropout, sizes))
        if self.features.embeddings:
            summed = self.embeddings.forward(instances.embedded, self._mask(instances.embedded, recipe.dropout, sizes))
            self._gate = (summed >= 0) * self._mask(summed, recipe.hidden_dropout, sizes)
            self._active = summed * self._gate
            scores += self._active @ self.output
        return scores

    def backward(self, gradient: Array) -> None:
        # Most gradients are tiny. Subsample those with importance weights, since just dropping them causes drift.
        chance = np.minimum(np.abs(gradient) @ np.ones(gradient.shape[1], np.float32) / _SMALL, 1)
        instances = np.flatnonzero(self.rng.random(len(chance)) < chance)
        gradient = (gradient[instances] / chance[instances, None]).astype(np.float32)
        self.linear.backward(instances, gradient)
        if self.features.embeddings:
            self.embeddings.backward(instances, gradient @ self.output.T * self._gate[instances])
            step = self._active[instances].T @ gradient
            self.output_squares += step * step
            self.output -= self.recipe.embedding_rate * step / np.sqrt(self.output_squares)

    def snapshot(self) -> None:
        """Add the present weights to the average that `scorer` returns."""
        self.snapshots += 1
        self.linear.total += self.linear.values
        if self.features.embeddings:
            self.embeddings.total += self.embeddings.values
            self.output_total += self.output

    def scorer(self) -> Scorer:
        count, hidden = max(self.snapshots, 1), None
        if self.features.embeddings:
            embeddings, inner = quantize(self.embeddings.total / count)
            output, outer = quantize(self.output_total / count)
            hidden = Hidden(embeddings, output, inner * outer)
        return Scorer(self.features, *quantize(self.linear.total / count), hidden)

    def _mask(self, like: Array, dropout: float, sizes: Array | None) -> Array:
        shape = (len(like) if sizes is None else len(sizes), like.shape[1])
        kept = (self.rng.random(shape, np.float32) >= dropout) * np.float32(1 / (1 - dropout))
        return kept if sizes is None else kept.repeat(sizes, 0)


def steps(groups: Array, *learners: Learner) -> Iterator[Array]:
    """Yield shuffled minibatches of `groups` for every epoch. Weights from the second half are averaged."""
    recipe, rng = learners[0].recipe, learners[0].rng
    for number in range(recipe.passes):
        for quarter in np.array_split(rng.permutation(groups), 4):
            yield from (quarter[start : start + recipe.batch] for start in range(0, len(quarter), recipe.batch))
            if number >= recipe.passes // 2:
                for learner in learners:
                    learner.snapshot()


def softmax_gradient(scores: Array, right: Array, sizes: Array) -> Array:
    """Return the gradient of -log P(any correct instance) per group and column, or 0 where none is correct."""
    probability = softmax(scores, sizes)
    wanted = (probability + 1e-20) * right
    total = np.add.reduceat(wanted, prefix_sums(sizes)[:-1]).repeat(sizes, 0)
    return (probability - wanted / np.maximum(total, 1e-30)) * (total > 0)
