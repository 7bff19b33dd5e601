"""The networks of Konno et al. 2021: PZERO and its Cloze control for pretraining, and AS and AS-PZERO."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from iida_cache.arguments import Case
from iida_cache.arrays import Array
from iida_cache.neural.encoder import NEVER, Network, Transformer, pad
from iida_cache.neural.konno2021.inputs import DUMMY, EncoderInput, added_positions
from iida_cache.resolvers.joint import FIXED


class Cloze(Network):
    def forward(self, rows: Sequence[Array], hidden: Array) -> Tensor:
        """Return logits, (masked positions, vocabulary), for the positions that are True in `hidden`."""
        return self.encoder.words(self.encode(rows)[self.tensor(hidden)]).float()


class Bilinear(nn.Module):
    """Scores each subword's hidden state against that of the mask (Eq. 2), giving (inputs, subwords)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.token, self.mask = nn.Linear(width, width), nn.Linear(width, width)
        for layer in (self.token, self.mask):
            nn.init.normal_(layer.weight, std=0.01)

    def forward(self, states: Tensor, masks: Tensor) -> Tensor:
        query = self.mask(states[torch.arange(len(states)), masks])
        return (self.token(states).float() * query.float()[:, None]).sum(-1)


class Pzero(Network):
    def build(self, width: int) -> None:
        self.bilinear = Bilinear(width)

    def forward(self, rows: Sequence[Array]) -> Tensor:
        """Return the log probability that each subword fills the mask: (inputs, subwords)."""
        ids = self.tensor(pad(rows, self.marks.pad))
        scores = self.bilinear(self.encode(rows), (ids == self.marks.mask).int().argmax(1))
        return scores.masked_fill(ids == self.marks.pad, NEVER).log_softmax(1)


class AS(Network):
    """Argument selection with label probability (§4.1)."""

    query = False

    def build(self, width: int) -> None:
        self.predicate = nn.Embedding(2, width)
        nn.init.normal_(self.predicate.weight, std=self.encoder.spread)
        self.labels, self.exophora = nn.Linear(width, len(Case)), nn.Linear(width, len(Case) * len(FIXED))

    def forward(self, inputs: Sequence[EncoderInput]) -> tuple[Tensor, Tensor]:
        """Return log probabilities over positions, (inputs, cases, subwords), and over FIXED, (inputs, cases, 4).

        FIXED is none, author, reader and general. That second distribution applies when [CLS] is selected.
        """
        scores, dummy = self.scores(inputs)
        allowed = np.zeros((len(inputs), 1, scores.shape[-1]), bool)
        for row, each in zip(allowed, inputs, strict=True):
            row[0, [DUMMY, *each.choices[each.choices > 0]]] = True
        exophora = self.exophora(dummy).float().view(len(inputs), len(Case), -1)
        return scores.masked_fill(~self.tensor(allowed), NEVER).log_softmax(-1), exophora.log_softmax(-1)

    def scores(self, inputs: Sequence[EncoderInput]) -> tuple[Tensor, Tensor]:
        states = self.encode([each.ids for each in inputs], self.predicate(self._inside(inputs)))
        return self.labels(states).float().transpose(1, 2), states[:, DUMMY]

    def _inside(self, inputs: Sequence[EncoderInput]) -> Tensor:
        """1 at the subwords of each input's predicate, and 0 elsewhere."""
        return self.tensor(pad([np.isin(np.arange(len(each.ids)), each.predicate) for each in inputs]))


class ASPzero(AS):
    """Argument selection as PZERO (§4.2). Each input queries one case, so only that case's output row is valid.

    The paper ties the query to its predicate by position embeddings alone, which a small encoder is slow to follow and
    some encoders lack. So with `marker`, the predicate also gets an embedding of its own, as in AS.
    """

    query = True
    optional = frozenset(["predicate.weight"])

    def build(self, width: int, marker: bool = True) -> None:
        self.bilinear, self.exophora = Bilinear(width), nn.Linear(width, len(Case) * len(FIXED))
        self.predicate = nn.Embedding(2, width, padding_idx=0, _weight=torch.zeros(2, width), _freeze=not marker)

    def scores(self, inputs: Sequence[EncoderInput]) -> tuple[Tensor, Tensor]:
        encoder = self.encoder
        added = self.predicate(self._inside(inputs)) * (encoder.spread / Transformer.spread)
        if isinstance(encoder, Transformer) and (table := encoder.position_table):
            places = self.tensor(pad([added_positions(each) for each in inputs], -1))
            added = added + table(places.clamp(min=0) + encoder.origin) * (places >= 0)[..., None]
        states = self.encode([each.ids for each in inputs], added)
        scores = self.bilinear(states, self.tensor([each.mask for each in inputs]))
        return scores[:, None].expand(-1, len(Case), -1), states[:, DUMMY]


SELECTORS = {"as": AS, "as-pzero": ASPzero}
