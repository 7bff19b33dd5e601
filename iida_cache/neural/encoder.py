"""A pretrained transformer in torch, and `Network`, the base class of the models that add heads to an encoder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

import numpy as np
import torch
from safetensors.torch import load, save
from torch import Tensor, nn

from iida_cache.arrays import Array
from iida_cache.errors import ModelError
from iida_cache.neural.extras import threads
from iida_cache.neural.pretrained import Pretrained, named_weights
from iida_cache.neural.recurrent import RECURRENT, RecurrentEncoder

NEVER = -1e4  # the logit that masks an option out of a softmax
BORROWED = "encoder.lm.", "encoder.subwords."  # the weights that come from the Hugging Face model
_DROPOUTS = "hidden_dropout_prob", "attention_probs_dropout_prob", "mlp_dropout", "attention_dropout"  # in a config


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def precision(device: torch.device) -> Iterator[None]:
    """Autocast to bf16 if the hardware supports it. Emulated bf16 would be slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    with torch.autocast(device.type, torch.bfloat16, enabled=native):
        yield


def pad(rows: Sequence[Array], value: int = 0) -> Array:
    table = np.full((len(rows), max(map(len, rows)), *rows[0].shape[1:]), value, np.int64)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return table


class Transformer(nn.Module):
    spread = 0.02  # about the standard deviation of its input embeddings

    def __init__(self, config: dict[str, Any], dropout: float) -> None:
        from transformers import AutoConfig, AutoModelForMaskedLM

        super().__init__()
        config = config | {name: dropout for name in _DROPOUTS if name in config}
        settings = AutoConfig.for_model(**config)
        # On a CPU the fused kernel trains half as fast in bf16.
        attention = None if best_device().type == "cuda" else "eager"
        self.lm = AutoModelForMaskedLM.from_config(settings, attn_implementation=attention, dtype=torch.float32)  # type: ignore[no-untyped-call]
        self.width = settings.hidden_size
        padding = getattr(self.position_table, "padding_idx", None)
        self.origin = 0 if padding is None else padding + 1  # RoBERTa counts from 2
        self.longest = settings.max_position_embeddings - self.origin

    @property
    def position_table(self) -> nn.Embedding | None:
        """The embeddings of absolute positions, which DeBERTa and ModernBERT do without."""
        return getattr(self.lm.base_model.embeddings, "position_embeddings", None)

    def forward(self, ids: Tensor, present: Tensor | None = None, added: Tensor | None = None) -> Tensor:
        """Return the final hidden states, (batch, subwords, width).

        `ids` and the attention mask `present` are (batch, subwords). `added` is added to the input embeddings.
        """
        embedded = self.lm.get_input_embeddings()(ids)
        embedded = embedded if added is None else embedded + added
        return self.lm.base_model(inputs_embeds=embedded, attention_mask=present).last_hidden_state

    def words(self, states: Tensor) -> Tensor:
        """Apply the masked-LM head to hidden states, giving logits over the vocabulary."""
        for head in self.lm.children():
            states = states if head is self.lm.base_model else head(states)
        return states


class Network(nn.Module):
    """An encoder with task heads. Parameters that `start` lacks are initialised at random and listed in `fresh`."""

    encoder: Transformer | RecurrentEncoder
    optional: frozenset[str] = frozenset()  # weights that start at zero, so that a checkpoint may lack them

    def __init__(self, start: Pretrained, dropout: float = 0.0, **settings: Any) -> None:
        super().__init__()
        torch.set_num_threads(min(torch.get_num_threads(), threads()))  # torch ignores a container's CPU quota
        self.start, self.marks = replace(start, weights=b""), start.vocabulary.marks
        self.encoder = (RecurrentEncoder if start.config["model_type"] == RECURRENT else Transformer)(
            start.config, dropout
        )
        self.build(self.encoder.width, **settings)
        self.fresh = self.restore(load(start.weights), whole=False)
        self.encoded = 0  # the number of subwords encoded so far

    @classmethod
    def trained(cls, weights: Pretrained, **settings: Any) -> Self:
        """Load a network for inference. Every weight must be present."""
        network = cls(weights, **settings)
        if missing := network.fresh - cls.optional:
            raise ModelError(f"the weights lack {min(missing)}, or have it in another size")
        return network.to(best_device()).eval()

    def build(self, width: int) -> None:
        """Add the heads."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def tensor(self, values: Any) -> Tensor:
        return torch.as_tensor(np.asarray(values), device=self.device)

    def encode(self, rows: Sequence[Array], added: Tensor | None = None) -> Tensor:
        self.encoded += sum(map(len, rows))
        ids = self.tensor(pad(rows, self.marks.pad))
        return self.encoder(ids, ids != self.marks.pad, added)

    def weights(self) -> dict[str, Tensor]:
        return {name: each.detach().to("cpu", copy=True) for name, each in named_weights(self).items()}

    @torch.no_grad()
    def restore(self, weights: dict[str, Tensor], *, whole: bool = True) -> set[str]:
        """Load weights. Unless `whole` is set, those that start at random may be missing; their names are returned."""
        missing = set()
        for name, parameter in named_weights(self).items():
            if name in weights and weights[name].shape == parameter.shape:
                parameter.copy_(weights[name])
            elif (whole and name not in self.optional) or name.startswith(BORROWED):
                raise ModelError(f"the weights lack {name}, or have it in another size")
            else:
                missing.add(name)
        return missing

    def pretrained(self) -> Pretrained:
        return replace(self.start, weights=save(self.weights()))
