"""Inference with a linear model over hashed features, plus an optional hidden layer.

Weights are quantised to int8 and all sums are exact, so a score never depends on the rest of its batch.
"""

from dataclasses import dataclass, replace

import numpy as np

from iida_cache.arrays import Array
from iida_cache.model_folder import Part, check_table
from iida_cache.scoring.features import FeatureSet, Roles

ROWS_AT_ONCE = 4096  # instances to score at once: their hashes then fit the processor's cache
_SUMS_AT_ONCE = 1024  # instances whose table rows are gathered at once, so that those fit it too
_CEILING = 2047  # up to 64 hidden units of this size, times int8, sum exactly in float32


def quantize(values: Array) -> tuple[Array, float]:
    """Quantise to int8. Return the integers, and the scale to multiply them by."""
    scale = float(np.abs(values).max(initial=0)) / 127 or 1.0
    return np.rint(values / scale).astype(np.int8), scale


@dataclass(eq=False)
class Hidden:
    """One hidden layer: the sum of the attributes' embeddings, a clipped ReLU, and a linear output."""

    embeddings: Array  # (rows, width)
    output: Array  # (width, outputs)
    scale: float

    def __post_init__(self) -> None:
        self._output = self.output.astype(np.float32)

    def __call__(self, features: FeatureSet, roles: Roles) -> Array:
        parts = []
        for role, things, rows in features.bind(roles):
            if (self, role) not in things.encoded:
                things.encoded[self, role] = _sum_rows(self.embeddings, features.embedded(role, things))
            summed = things.encoded[self, role]
            parts.append(summed if rows is None else summed.take(rows, 0))
        active = np.minimum(np.maximum(sum(parts[1:], parts[0]), 0), _CEILING)
        return active.astype(np.float32) @ self._output * np.float32(self.scale)


@dataclass(eq=False)
class Scorer:
    """A feature set and its weights. Each column of `weights` is one output, so one lookup serves all cases."""

    features: FeatureSet
    weights: Array  # (a power of two, outputs)
    scale: float
    hidden: Hidden | None = None

    def __post_init__(self) -> None:
        # numpy copies rows of 1, 2, 4, 8 or 16 bytes much faster than others.
        outputs = self.weights.shape[1]
        self._table = np.pad(self.weights, ((0, 0), (0, (1 << (outputs - 1).bit_length()) - outputs)))

    def __call__(self, roles: Roles) -> Array:
        """Score the instances that `roles` describes. The result is float32, (instances, outputs)."""
        sums = _sum_rows(self._table, self.features.hash(roles))
        scores = sums[:, : self.weights.shape[1]] * np.float32(self.scale)
        return scores + self.hidden(self.features, roles) if self.hidden else scores

    def scaled(self, factor: float) -> "Scorer":
        hidden = self.hidden and replace(self.hidden, scale=self.hidden.scale * factor)
        return replace(self, scale=self.scale * factor, hidden=hidden)

    def to_part(self) -> Part:
        part = Part({"features": self.features.to_dict(), "scale": self.scale}, {"weights": self.weights})
        if self.hidden:
            part.settings["hidden_scale"] = self.hidden.scale
            part.arrays.update(embeddings=self.hidden.embeddings, output=self.hidden.output)
        return part

    @classmethod
    def from_part(cls, part: Part, outputs: int) -> "Scorer":
        settings, arrays, hidden = part.settings, part.arrays, None
        check_table(arrays["weights"], None, outputs)
        if "embeddings" in arrays or "hidden_scale" in settings:
            check_table(arrays["output"], width := len(arrays["output"]), outputs)
            check_table(arrays["embeddings"], None, width)
            hidden = Hidden(arrays["embeddings"], arrays["output"], float(settings["hidden_scale"]))
        return cls(FeatureSet.from_dict(settings["features"]), arrays["weights"], float(settings["scale"]), hidden)


def _sum_rows(table: Array, hashes: Array) -> Array:
    """Sum the table rows that each instance's hashes select: (hashes, instances) gives (instances, width)."""
    if hashes.shape[1] > 2 * _SUMS_AT_ONCE:
        starts = range(0, hashes.shape[1], _SUMS_AT_ONCE)
        return np.concatenate([_sum_rows(table, hashes[:, start : start + _SUMS_AT_ONCE]) for start in starts])
    rows = table.take(hashes & np.uint32(len(table) - 1), 0, mode="clip")
    return np.add.reduce(rows, 0, np.int16 if len(hashes) <= 256 else np.int32)
