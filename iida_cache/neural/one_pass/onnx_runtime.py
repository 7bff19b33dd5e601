"""Runs the one-pass network with ONNX Runtime, which needs no torch."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from iida_cache.arrays import Array
from iida_cache.model_folder import Part
from iida_cache.neural.extras import quiet_onnxruntime, require, threads
from iida_cache.neural.vocabulary import Vocabulary

ENCODER, HEAD, COREFERENCE = "encoder.onnx", "head.onnx", "coreference.onnx"
_PROVIDERS = ("CUDAExecutionProvider", "CPUExecutionProvider")
_SLOWER = ["SkipLayerNormFusion"]  # on a CPU the fused kernel is slower than its parts


@dataclass(eq=False)
class OnnxRuntime:
    vocabulary: Vocabulary
    graphs: dict[str, bytes]

    def __post_init__(self) -> None:
        require("onnx")  # checked here, so that cluster workers check too

    def states(self, ids: Array, attributes: Array) -> Array:
        return self._sessions[ENCODER].run(None, {"ids": ids, "attributes": attributes})[0]

    def rank(self, inputs: dict[str, Array]) -> tuple[Array, Array]:
        count = len(inputs["pair_phrase"])
        if not count:  # some releases of onnxruntime cannot sum over an empty array, so they get one pair to ignore
            pairs = (name for name in inputs if name.startswith("pair_"))
            inputs = inputs | {name: np.zeros((1, *inputs[name].shape[1:]), np.int64) for name in pairs}
        fixed, scores = self._sessions[HEAD].run(None, inputs)
        return fixed, scores[:count]

    def link(self, inputs: dict[str, Array]) -> Array:
        return self._sessions[COREFERENCE].run(None, inputs)[0]

    @cached_property
    def _sessions(self) -> dict[str, Any]:
        onnxruntime = quiet_onnxruntime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads()  # by default it pins a thread to each core of the host
        options.log_severity_level = 4  # or it prints each error as well as raising it
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # or it takes a core from MeCab
        providers = [each for each in _PROVIDERS if each in onnxruntime.get_available_providers()]
        return {
            name: onnxruntime.InferenceSession(graph, options, providers, disabled_optimizers=_SLOWER)
            for name, graph in self.graphs.items()
        }

    def __reduce__(self) -> tuple[Any, ...]:
        """Sessions cannot be pickled, so a worker makes its own."""
        return OnnxRuntime, (self.vocabulary, self.graphs)

    def pieces(self) -> dict[str, Part]:
        return {"vocabulary": self.vocabulary.to_part(), "onnx": Part({}, files=self.graphs)}

    @classmethod
    def from_part(cls, part: Part, *, coreference: bool) -> "OnnxRuntime":
        names = [ENCODER, HEAD] + [COREFERENCE] * coreference
        return cls(Vocabulary.from_part(part["vocabulary"]), {name: part["onnx"].files[name] for name in names})
