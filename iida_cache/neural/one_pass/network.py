"""The one-pass model's network. It reads the front end's attributes beside the subwords."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from iida_cache.arguments import Case
from iida_cache.arrays import Array
from iida_cache.model_folder import Part
from iida_cache.neural.encoder import Network
from iida_cache.neural.one_pass.side_tasks import RELATIONS
from iida_cache.neural.passage import ROWS
from iida_cache.neural.pretrained import Pretrained
from iida_cache.neural.vocabulary import Vocabulary
from iida_cache.resolvers.joint import FIXED

_ATTRIBUTE, _HIDDEN, _PAIR, _KEY = 48, 256, 128, 48  # widths
_NEAR = 12  # bunsetsu; further ones share a bias


class Bag(nn.Module):
    """The sum of some attributes' embeddings, brought to a width."""

    def __init__(self, width: int, scale: float = 1.0) -> None:
        super().__init__()
        self.table, self.out = nn.Embedding(ROWS, _ATTRIBUTE, padding_idx=0), nn.Linear(_ATTRIBUTE, width, bias=False)
        nn.init.normal_(self.table.weight[1:], std=0.03)
        self.scale = scale

    def forward(self, attributes: Tensor) -> Tensor:
        return self.out(self.table(attributes).sum(-2)) * self.scale


class PhraseLayer(nn.Module):
    """A bunsetsu or a predicate, from the states of its head and of its end, and from its attributes."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.states, self.bag = nn.LayerNorm(width), nn.Linear(2 * width, _HIDDEN), Bag(_HIDDEN)
        self.dropout = nn.Dropout(0.2)

    def forward(self, states: Tensor, attributes: Tensor) -> Tensor:
        return self.dropout(gelu(self.states(self.norm(states).flatten(1)) + self.bag(attributes)))


class Head(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.phrase, self.predicate, self.pair = PhraseLayer(width), PhraseLayer(width), Bag(_PAIR)
        self.key, self.query = nn.Linear(_HIDDEN, 2 * _PAIR), nn.Linear(_HIDDEN, 2 * _PAIR)
        self.hidden, self.out = nn.Linear(2 * _PAIR, _PAIR), nn.Linear(3 * _PAIR, len(Case))
        self.fixed = nn.Linear(_HIDDEN, len(FIXED) * len(Case))

    def forward(
        self,
        phrases: Tensor,
        phrase_attributes: Tensor,
        predicates: Tensor,
        predicate_attributes: Tensor,
        pair_phrase: Tensor,
        pair_predicate: Tensor,
        pair_attributes: Tensor,
    ) -> tuple[Tensor, Tensor]:
        clauses = self.predicate(predicates, predicate_attributes)
        keys = self.key(self.phrase(phrases, phrase_attributes)).index_select(0, pair_phrase)
        queries = self.query(clauses).index_select(0, pair_predicate)
        summed = gelu(keys[:, :_PAIR] + queries[:, :_PAIR] + self.pair(pair_attributes))
        joined = torch.cat([summed, keys[:, _PAIR:] * queries[:, _PAIR:]], 1)
        return self.fixed(clauses).float(), self.out(torch.cat([joined, gelu(self.hidden(joined))], 1)).float()


class Links(nn.Module):
    """The side tasks: for each bunsetsu and relation, a score for every other bunsetsu. Used in training only."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.both = nn.LayerNorm(width), nn.Linear(2 * width, 2 * RELATIONS * _KEY)
        self.distance = nn.Parameter(torch.zeros(RELATIONS, 2 * _NEAR + 1))

    def forward(self, phrases: Tensor, source: Tensor, relation: Tensor) -> Tensor:
        """(questions, bunsetsu), for some sources, each with a relation."""
        queries, keys = self.both(self.norm(phrases).flatten(1)).view(len(phrases), 2, RELATIONS, _KEY).unbind(1)
        asked = torch.zeros_like(keys[source])
        asked[torch.arange(len(source)), relation] = queries[source, relation]
        apart = (torch.arange(len(phrases), device=source.device) - source[:, None]).clamp(-_NEAR, _NEAR) + _NEAR
        products = (asked.flatten(1) @ keys.flatten(1).T).float() / _KEY**0.5
        return products + 10 * self.distance[relation].gather(1, apart)


class OnePassNetwork(Network):
    def build(self, width: int) -> None:
        self.words, self.head, self.links = Bag(width, 0.1), Head(width), Links(width)

    def forward(self, ids: Tensor, attributes: Tensor) -> Tensor:
        """The states of one window."""
        return self.encoder(ids[None], None, self.words(attributes)[None])[0]

    @property
    def vocabulary(self) -> Vocabulary:
        return self.start.vocabulary

    @torch.no_grad()
    def states(self, ids: Array, attributes: Array) -> Array:
        return self(self.tensor(ids), self.tensor(attributes)).float().cpu().numpy()

    @torch.no_grad()
    def rank(self, inputs: dict[str, Array]) -> tuple[Array, Array]:
        fixed, pairs = self.head(**{name: self.tensor(each) for name, each in inputs.items()})
        return fixed.cpu().numpy(), pairs.cpu().numpy()

    def pieces(self) -> dict[str, Part]:
        return {"pretrained": self.pretrained().to_part()}

    @classmethod
    def from_part(cls, part: Part) -> "OnePassNetwork":
        return cls.trained(Pretrained.from_part(part["pretrained"]))
