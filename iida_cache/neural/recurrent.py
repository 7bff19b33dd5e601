"""A small BiLSTM encoder. It takes only the subword embeddings from a pretrained model, and learns the rest."""

from dataclasses import replace
from typing import Any

import torch
from safetensors.torch import load, save
from torch import Tensor, nn

from iida_cache.neural.pretrained import Pretrained

RECURRENT = "recurrent"  # its `model_type` in an encoder's config
_LAYERS = 2
_SPREAD = 0.2  # the standard deviation of the initial embeddings


class SequenceDropout(nn.Dropout):
    """Drops the same features at every position of an input, which on a CPU costs far fewer random numbers."""

    def forward(self, input: Tensor) -> Tensor:
        return input * super().forward(torch.ones_like(input[:, :1])) if self.training else input


class Layer(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.norm, self.dropout = nn.LayerNorm(width), SequenceDropout(dropout)
        self.onward, self.backward = (nn.LSTM(width, width // 2, batch_first=True) for _ in range(2))

    def forward(self, states: Tensor, mirror: Tensor) -> Tensor:
        """`mirror` reverses each input but leaves its padding at the end. That is faster than a packed sequence."""

        def mirrored(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, mirror).view(values.shape)

        read = self.dropout(self.norm(states))
        return states + torch.cat([self.onward(read)[0], mirrored(self.backward(mirrored(read))[0])], -1)


class RecurrentEncoder(nn.Module):
    longest = 1 << 30
    spread = _SPREAD

    def __init__(self, config: dict[str, Any], dropout: float) -> None:
        super().__init__()
        self.width = config["hidden_size"]
        self.subwords, self.norm = nn.Embedding(config["vocab_size"], self.width), nn.LayerNorm(self.width)
        self.layers = nn.ModuleList(Layer(self.width, dropout) for _ in range(config["num_hidden_layers"]))
        self.dropout = SequenceDropout(dropout)

    def forward(self, ids: Tensor, present: Tensor | None = None, added: Tensor | None = None) -> Tensor:
        """As `Transformer.forward`."""
        states = self.subwords(ids) if added is None else self.subwords(ids) + added
        places = torch.arange(ids.shape[1], device=ids.device)
        if present is None:
            mirror = ids.shape[1] - 1 - places
        else:
            mirror = torch.where(present, present.sum(1, keepdim=True) - 1 - places, places)
            mirror = (mirror + ids.shape[1] * torch.arange(len(ids), device=ids.device)[:, None]).flatten()
        for layer in self.layers:
            states = layer(states, mirror)
        return self.dropout(self.norm(states))

    def words(self, states: Tensor) -> Tensor:
        """Return logits over the vocabulary. The output embeddings are the input's."""
        return states @ self.subwords.weight.T / (_SPREAD * self.width**0.5)


def recurrent(start: Pretrained, width: int, layers: int = _LAYERS) -> Pretrained:
    """An untrained recurrent encoder whose embeddings are the principal components of those of `start`."""
    if start.config["model_type"] == RECURRENT:
        return start
    names = "word_embeddings.weight", "tok_embeddings.weight"  # in BERT and its kin, and in ModernBERT
    table = next(each for name, each in load(start.weights).items() if name.endswith(names))
    width = min(width, *table.shape) // 2 * 2
    left, values, _ = torch.linalg.svd(table - table.mean(0), full_matrices=False)
    reduced = left[:, :width] * values[:width]
    config = {"model_type": RECURRENT, "vocab_size": len(table), "hidden_size": width, "num_hidden_layers": layers}
    weights = {"encoder.subwords.weight": (reduced * _SPREAD / reduced.std()).contiguous()}
    return replace(start, config=config, weights=save(weights))
