"""Exports a one-pass checkpoint to ONNX, with int8 weights by default."""

import logging
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from iida_cache.corpora.gold import Gold
from iida_cache.errors import UsageError
from iida_cache.neural.encoder import Transformer
from iida_cache.neural.extras import quiet_onnxruntime
from iida_cache.neural.one_pass.network import OnePassNetwork
from iida_cache.neural.one_pass.onnx_runtime import COREFERENCE, ENCODER, HEAD, OnnxRuntime
from iida_cache.neural.one_pass.resolver import HEAD_INPUTS, LINK_INPUTS, OnePass
from iida_cache.neural.vocabulary import FAST
from iida_cache.resolvers.calibration import Calibration
from iida_cache.resolvers.model import Model
from iida_cache.training.calibration import calibrate
from iida_cache.training.material import described

_ENCODER_OPERATORS = ["MatMul", "Gather", "LSTM"]  # those that get int8 weights


def exported(model: Model, dev: Sequence[Gold] = (), *, int8: bool = True) -> Model:
    """Return the model in ONNX. With `dev`, also calibrate its scores and tune its thresholds."""
    slots = model.slots
    if not isinstance(slots, OnePass) or not isinstance(network := slots.runtime, OnePassNetwork):
        raise UsageError("only a checkpoint of `iida-cache neural finetune --model one-pass` can be exported")
    if FAST not in network.vocabulary.files:
        raise UsageError("this encoder's tokenizer needs transformers; use the checkpoint as it is, with --model")
    if isinstance(encoder := network.cpu().encoder, Transformer):
        encoder.lm.set_attn_implementation("eager")

    def indices(*shape: int) -> torch.Tensor:
        return torch.zeros(shape, dtype=torch.int64)

    states = torch.zeros(5, 2, network.encoder.width)
    head = (states, indices(5, 3), states, indices(5, 3), indices(7), indices(7), indices(7, 3))
    # The heads' matrices stay in float: they see a whole document, so int8 scaling would tie its slots together.
    graphs = {
        ENCODER: _graph(network, {"ids": indices(9), "attributes": indices(9, 3)}, _ENCODER_OPERATORS * int8),
        HEAD: _graph(network.head, dict(zip(HEAD_INPUTS, head, strict=True)), ["Gather"] * int8),
    }
    if network.coreference and slots.link_mix:
        links = (states, indices(5, 3), indices(7), indices(7), indices(7, 3))
        graphs[COREFERENCE] = _graph(network.coreference, dict(zip(LINK_INPUTS, links, strict=True)), ["Gather"] * int8)
    small = replace(model, slots=replace(slots, runtime=OnnxRuntime(network.vocabulary, graphs)))
    if dev:
        held_out = described(dev, model.frontend, model.knowledge)
        answers = replace(small, calibration=Calibration()).fill(held_out.parse, model.policy())
        small.calibration = calibrate(held_out, answers, threshold=True)
    return small


def _graph(module: torch.nn.Module, inputs: dict[str, torch.Tensor], quantised: list[str]) -> bytes:
    """Export a module as an ONNX graph. The operators in `quantised` get int8 weights."""
    quiet_onnxruntime()
    from onnxruntime.quantization import QuantType, quantize_dynamic

    axes = {
        name: {axis: f"{name}{axis}" for axis in range(1 if each.is_floating_point() else each.ndim)}
        for name, each in inputs.items()
    }
    with TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        path = Path(folder, "graph.onnx")
        torch.onnx.export(module, (*inputs.values(),), path, input_names=[*inputs], dynamic_axes=axes, dynamo=False)
        if quantised:
            logging.disable(logging.WARNING)  # the quantiser recommends preprocessing that does not help a transformer
            try:
                # 7 bits, since the sums of full int8 overflow on processors without VNNI.
                quantize_dynamic(
                    path, path, quantised, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
                )
            finally:
                logging.disable(logging.NOTSET)
        return path.read_bytes()
