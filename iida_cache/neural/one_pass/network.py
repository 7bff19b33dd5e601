"""The one-pass model's network in torch. It embeds the front end's attributes as well as the subwords."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, gelu

from iida_cache.arguments import Case
from iida_cache.arrays import Array
from iida_cache.model_folder import Part
from iida_cache.neural.encoder import Network
from iida_cache.neural.one_pass.side_tasks import RELATIONS
from iida_cache.neural.passage import ROWS
from iida_cache.neural.pretrained import Pretrained
from iida_cache.neural.vocabulary import Vocabulary
from iida_cache.resolvers.joint import FIXED

_ATTRIBUTE, _HIDDEN, _PAIR, _KEY = 48, 256, 128, 48  # layer widths
_NEAR = 12  # distances beyond this many bunsetsu share one bias


class Bag(nn.Module):
    """An embedding bag: sums the embeddings of attribute ids and projects them, (..., attributes) to (..., width)."""

    def __init__(self, width: int, scale: float = 1.0) -> None:
        super().__init__()
        self.table, self.out = nn.Embedding(ROWS, _ATTRIBUTE, padding_idx=0), nn.Linear(_ATTRIBUTE, width, bias=False)
        nn.init.normal_(self.table.weight[1:], std=0.03)
        self.scale = scale

    def forward(self, attributes: Tensor) -> Tensor:
        if self.training and attributes.numel():  # the fused kernel is faster, but does not export to ONNX
            summed = embedding_bag(attributes.flatten(0, -2), self.table.weight, mode="sum", padding_idx=0)
            return self.out(summed.view(*attributes.shape[:-1], -1)) * self.scale
        return self.out(self.table(attributes).sum(-2)) * self.scale


class PhraseLayer(nn.Module):
    """Represents a bunsetsu or predicate by its attributes and the hidden states at its head word and its end."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.states, self.bag = nn.LayerNorm(width), nn.Linear(2 * width, _HIDDEN), Bag(_HIDDEN)
        self.dropout = nn.Dropout(0.2)

    def forward(self, states: Tensor, attributes: Tensor) -> Tensor:
        return self.dropout(gelu(self.states(self.norm(states).flatten(1)) + self.bag(attributes)))


class Head(nn.Module):
    """Scores the options. It returns logits of the fixed answers, (predicates, 4 * cases), and of the pairs.

    The pairs' logits are (pairs, cases). `phrases` and `predicates` are hidden states, (n, 2, width), which
    `pair_phrase` and `pair_predicate` index. The attribute inputs are (n, attributes).
    """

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
        pairs = _paired(keys, queries, self.pair(pair_attributes), self.hidden)
        return self.fixed(clauses).float(), self.out(pairs).float()


class CoreferenceHead(nn.Module):
    """Scores each link from a mention to an earlier one, against 0 for a new entity. Its inputs are like `Head`'s."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.phrase, self.link = PhraseLayer(width), Bag(_PAIR)
        self.key, self.query = nn.Linear(_HIDDEN, 2 * _PAIR), nn.Linear(_HIDDEN, 2 * _PAIR)
        self.hidden, self.out = nn.Linear(2 * _PAIR, _PAIR), nn.Linear(3 * _PAIR, 1)

    def forward(
        self, phrases: Tensor, phrase_attributes: Tensor, mentions: Tensor, antecedents: Tensor, attributes: Tensor
    ) -> Tensor:
        nouns = self.phrase(phrases, phrase_attributes)
        keys, queries = self.key(nouns).index_select(0, antecedents), self.query(nouns).index_select(0, mentions)
        return self.out(_paired(keys, queries, self.link(attributes), self.hidden)).float()[:, 0]


def _paired(keys: Tensor, queries: Tensor, attributes: Tensor, hidden: nn.Linear) -> Tensor:
    """The features of pairs. Half of a key and a query are added to the pair's attributes, and half are multiplied."""
    (key, key_factor), (query, query_factor) = keys.chunk(2, 1), queries.chunk(2, 1)
    joined = torch.cat([gelu(key + query + attributes), key_factor * query_factor], 1)
    return torch.cat([joined, gelu(hidden(joined))], 1)


class Links(nn.Module):
    """The head of the auxiliary tasks, used only in training. It scores links from one bunsetsu to another."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.both = nn.LayerNorm(width), nn.Linear(2 * width, 2 * RELATIONS * _KEY)
        self.distance = nn.Parameter(torch.zeros(RELATIONS, 2 * _NEAR + 1))

    def forward(self, phrases: Tensor, source: Tensor, relation: Tensor) -> Tensor:
        """Score every bunsetsu as the target of each (source, relation) query: (queries, bunsetsu)."""
        queries, keys = self.both(self.norm(phrases).flatten(1)).view(len(phrases), 2, RELATIONS, _KEY).unbind(1)
        asked = torch.zeros_like(keys[source])
        asked[torch.arange(len(source)), relation] = queries[source, relation]
        apart = (torch.arange(len(phrases), device=source.device) - source[:, None]).clamp(-_NEAR, _NEAR) + _NEAR
        products = (asked.flatten(1) @ keys.flatten(1).T).float() / _KEY**0.5
        return products + 10 * self.distance[relation].gather(1, apart)


class OnePassNetwork(Network):
    def build(self, width: int, coreference: bool = False) -> None:
        self.words, self.head, self.links = Bag(width, 5 * self.encoder.spread), Head(width), Links(width)
        self.coreference = CoreferenceHead(width) if coreference else None

    def forward(self, ids: Tensor, attributes: Tensor) -> Tensor:
        """Encode one window, giving hidden states of shape (subwords, width)."""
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

    @torch.no_grad()
    def link(self, inputs: dict[str, Array]) -> Array:
        assert self.coreference
        return self.coreference(**{name: self.tensor(each) for name, each in inputs.items()}).cpu().numpy()

    def pieces(self) -> dict[str, Part]:
        return {"pretrained": self.pretrained().to_part()}

    @classmethod
    def from_part(cls, part: Part, *, coreference: bool) -> "OnePassNetwork":
        return cls.trained(Pretrained.from_part(part["pretrained"]), coreference=coreference)
