"""The one-pass model's training objective: all slots of a document at once, plus the auxiliary tasks."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding

from iida_cache.arguments import Case
from iida_cache.arrays import Array, argmax, prefix_sums, ranges, softmax
from iida_cache.batching import by_length
from iida_cache.neural.encoder import NEVER, pad
from iida_cache.neural.one_pass.network import OnePassNetwork
from iida_cache.neural.one_pass.resolver import head_inputs, link_inputs
from iida_cache.neural.one_pass.windows import windows
from iida_cache.resolvers.joint import FIXED
from iida_cache.resolvers.ranking import OptionLayout
from iida_cache.training.calibration import best_mix
from iida_cache.training.neural.examples import Example, layout_of, zero_f1
from iida_cache.training.neural.loop import Task

LEAST = 0.3  # the score threshold; F1 peaks at a threshold of about half the F1
_SIDE = 0.5  # the loss weight of an auxiliary query, relative to a slot
_MASKED = 0.08  # the fraction of subwords masked in training
_DROPPED = 0.3  # attribute dropout: the network should not rely on attributes, which the linear model has too
_TOKENS = 2048
# The heads' inputs that hold row numbers of another input.
_POINTS_AT = {"pair_phrase": "phrases", "pair_predicate": "predicates", "mentions": "phrases", "antecedents": "phrases"}


class OnePassTask(Task):
    """Trains the one-pass network. It is evaluated by its own F1 on zero arguments, without the linear model.

    An annotated slot's loss is the negative log of the total probability of its correct options. A slot that a teacher
    labelled uses the KL divergence from the teacher's distribution.
    """

    network: OnePassNetwork

    def __init__(
        self,
        network: OnePassNetwork,
        annotated: Sequence[Example],
        length: int,
        taught: Sequence[Example] = (),
        share: float = 0.0,
    ) -> None:
        self.network, self.length, self.examples = network, length, [*annotated, *taught]
        self.lengths = np.array([len(each.passage.ids) for each in self.examples])
        self.sizes = np.array([len(each.slots.counts) for each in self.examples])
        self._annotated = len(annotated)
        wanted = self.lengths[: len(annotated)].sum() * share / (1 - share)
        self._taught = round(wanted / self.lengths[len(annotated) :].mean()) if taught else 0

    def rows(self, epoch: int) -> Array:
        """The examples of an epoch: every annotated document, and the next portion of the teacher-labelled ones."""
        order = np.random.default_rng(0).permutation(np.arange(self._annotated, len(self.examples)))
        taught = order.take(epoch * self._taught + np.arange(self._taught), mode="wrap")
        return np.concatenate([np.arange(self._annotated), taught])

    def loss(self, rows: Array, rng: np.random.Generator) -> Tensor:
        examples, tensor = [self.examples[row] for row in rows], self.network.tensor
        states = self._states(examples, rng)
        scores, layout, phrases = self._slots(examples, states, rng)
        labels = np.concatenate([each.labels.right for each in examples])
        log_probability, right = self._distributions(scores, layout, labels)
        marginal = log_probability.masked_fill(right == 0, NEVER).logsumexp(1) * right.any(1)
        taught = tensor((rows >= self._annotated).repeat(self.sizes[rows]))[:, None]
        fit = torch.where(taught, (right * log_probability - torch.xlogy(right, right)).sum(1), marginal)
        return _SIDE * self._side_loss(examples, phrases) + self._link_loss(examples, states, rng) - fit.sum()

    def _distributions(self, scores: Tensor, layout: OptionLayout, labels: Array) -> tuple[Tensor, Tensor]:
        """Pad logits and labels to (questions, options, cases), and take the log softmax over the options."""
        tensor, places = self.network.tensor, np.arange(layout.sizes.max())
        present = places < layout.sizes[:, None]
        cells = (prefix_sums(layout.sizes)[:-1, None] + places) * present
        padded = embedding(tensor(cells), scores).masked_fill(tensor(~present)[..., None], NEVER)
        return padded.log_softmax(1), tensor(labels[cells].astype(np.float32) * present[..., None])

    def _link_loss(self, examples: Sequence[Example], states: Tensor, rng: np.random.Generator) -> Tensor | float:
        if not (self.network.coreference and (labelled := [each.coreference for each in examples if each.coreference])):
            return 0.0
        scores, layout = self._links(examples, states, rng)
        labels = np.concatenate([each.right for each in labelled])
        log_probability, right = self._distributions(scores[:, None], layout, labels[:, None])
        return -log_probability.masked_fill(right == 0, NEVER).logsumexp(1).sum()

    def _side_loss(self, examples: Sequence[Example], phrases: Tensor) -> Tensor | float:
        counts, tensor = np.array([len(each.passage.phrases) for each in examples]), self.network.tensor
        shifts = prefix_sums(counts)[:-1, None] * np.array([1, 0, 1])
        links = np.concatenate([each.labels.links + shift for each, shift in zip(examples, shifts, strict=True)])
        if not len(links):
            return 0.0
        asked, question = np.unique(links[:, :2], axis=0, return_inverse=True)
        right = np.zeros((len(asked), counts.sum()), bool)
        right[question.ravel(), links[:, 2]] = True
        owner = np.arange(len(counts)).repeat(counts)
        scores = self.network.links(phrases, tensor(asked[:, 0]), tensor(asked[:, 1]))
        scores = scores.masked_fill(tensor(owner[asked[:, :1]] != owner), NEVER).log_softmax(1)
        return -scores.masked_fill(~tensor(right), NEVER).logsumexp(1).sum()

    def _states(self, examples: Sequence[Example], rng: np.random.Generator | None) -> Tensor:
        """Return the hidden states of all the passages in turn, (subwords, width).

        With `rng`, subwords are masked and attributes are dropped at random.
        """
        network, marks = self.network, self.network.marks
        cut = [(each.passage, window) for each in examples for window in windows(each.passage, self.length)]
        attributes = _thinned(pad([window.attributes(passage) for passage, window in cut]), _DROPPED, rng)
        ids = [_thinned(window.ids(passage, marks), _MASKED, rng, marks.mask) for passage, window in cut]
        padded = network.encode(ids, network.words(network.tensor(attributes)))
        starts, owns, stops = np.array([window for _, window in cut]).T
        places = ranges(np.arange(len(cut)) * padded.shape[1] + 1 + owns - starts, stops - owns)
        return embedding(network.tensor(places), padded.flatten(0, 1))

    def _slots(
        self, examples: Sequence[Example], states: Tensor, rng: np.random.Generator | None
    ) -> tuple[Tensor, OptionLayout, Tensor]:
        """Return the logits, (options, cases), their layout, and the bunsetsu states, (bunsetsu, 2, width)."""
        found = [head_inputs(each.passage, each.slots, np.arange(len(each.passage.phrases))) for each in examples]
        inputs = self._joined(found, _starts(examples), states, rng)
        (fixed, pairs), layout = self.network.head(**inputs), layout_of(examples)
        return self._merged(layout, fixed.view(-1, len(Case)), pairs), layout, inputs["phrases"]

    def _links(
        self, examples: Sequence[Example], states: Tensor, rng: np.random.Generator | None
    ) -> tuple[Tensor, OptionLayout]:
        """Return the logits of coreference, (options,), and their layout. Some example must have links."""
        assert self.network.coreference
        linked = [(each.passage, each.coreference.links) for each in examples if each.coreference]
        starts = _starts(examples)[[each.coreference is not None for each in examples]]
        scores = self.network.coreference(**self._joined([link_inputs(*each) for each in linked], starts, states, rng))
        layout = OptionLayout(np.concatenate([links.layout.sizes - 1 for _, links in linked]), 1)
        return self._merged(layout, scores.new_zeros(len(layout.sizes)), scores), layout

    def _joined(
        self, found: Sequence[dict[str, Array]], starts: Array, states: Tensor, rng: np.random.Generator | None
    ) -> dict[str, Tensor]:
        """Join a head's inputs for several passages, whose hidden states begin at `starts`."""
        inputs = {}
        for name in found[0]:
            if name.endswith("attributes"):
                values = _thinned(np.concatenate([each[name] for each in found]), _DROPPED, rng)
            else:
                table = _POINTS_AT.get(name)
                shifts = prefix_sums(np.array([len(each[table]) for each in found])) if table else starts
                values = np.concatenate([each[name] + shift for each, shift in zip(found, shifts, strict=False)])
            inputs[name] = self.network.tensor(values)
        return inputs | {name: embedding(inputs[name], states) for name in inputs.keys() & _POINTS_AT.values()}

    def _merged(self, layout: OptionLayout, fixed: Tensor, pairs: Tensor) -> Tensor:
        order = np.concatenate([layout.fixed_rows, layout.pair_rows]).argsort()
        return torch.cat([fixed, pairs]).index_select(0, self.network.tensor(order))

    def score(self) -> float:
        examples, scores, layout = self._all()
        probability = softmax(scores, layout.sizes)
        probability[layout.fixed_rows[:: len(FIXED)]] = LEAST  # "none" wins unless another option is more probable
        return zero_f1(examples, argmax(probability, layout.sizes))

    def mix(self) -> tuple[float, float]:
        examples, neural, layout = self._all()
        right, linear = (np.concatenate([getattr(e.labels, name) for e in examples]) for name in ("right", "linear"))
        return best_mix(neural, linear, right, layout.sizes) if len(linear) else (1.0, 0.0)

    @torch.no_grad()
    def link_mix(self) -> tuple[float, float] | None:
        """The weights for coreference, or None if the network or the base model has not learned it."""
        linked = [each for each in self.examples if each.coreference and len(each.coreference.linear)]
        if not (self.network.coreference and linked):
            return None
        found = [self._links([each], self._states([each], None), None) for each in linked]
        neural = torch.cat([scores for scores, _ in found]).cpu().numpy()
        right, linear = (np.concatenate([getattr(e.coreference, name) for e in linked]) for name in ("right", "linear"))
        sizes = np.concatenate([layout.sizes for _, layout in found])
        return best_mix(neural[:, None], linear[:, None], right[:, None], sizes)

    @torch.no_grad()
    def _all(self) -> tuple[list[Example], Array, OptionLayout]:
        groups = [[self.examples[row] for row in rows] for rows in by_length(self.lengths, _TOKENS)]
        examples = [each for group in groups for each in group]
        scores = [self._slots(group, self._states(group, None), None)[0].cpu().numpy() for group in groups]
        return examples, np.concatenate(scores), layout_of(examples)


def _starts(examples: Sequence[Example]) -> Array:
    return prefix_sums(np.array([len(each.passage.ids) for each in examples]))[:-1]


def _thinned(values: Array, share: float, rng: np.random.Generator | None, blank: int = 0) -> Array:
    return values if rng is None else np.where(rng.random(values.shape) < share, blank, values)
