"""The one-pass model's training objective: all slots of a document at once, plus the auxiliary tasks."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from iida_cache.arguments import Case
from iida_cache.arrays import Array, argmax, prefix_sums, ranges, softmax
from iida_cache.batching import by_length
from iida_cache.neural.encoder import NEVER, pad
from iida_cache.neural.one_pass.network import OnePassNetwork
from iida_cache.neural.one_pass.resolver import HEAD_INPUTS, head_inputs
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
        scores, layout, phrases = self._forward(examples, rng)
        # Pad to (predicates, options, cases), so that each slot's softmax is along one axis.
        cells = pad(np.split(np.arange(len(scores)), prefix_sums(layout.sizes)[1:-1]), -1)
        log_probability = scores[tensor(cells)].masked_fill(tensor(cells < 0)[..., None], NEVER).log_softmax(1)
        labels = np.concatenate([each.labels.right for each in examples]).astype(np.float32)
        right = tensor(labels[cells] * (cells >= 0)[..., None])
        marginal = log_probability.masked_fill(right == 0, NEVER).logsumexp(1) * right.any(1)
        taught = tensor((rows >= self._annotated).repeat(self.sizes[rows]))[:, None]
        fit = torch.where(taught, (right * log_probability - torch.xlogy(right, right)).sum(1), marginal)
        return _SIDE * self._side_loss(examples, phrases) - fit.sum()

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

    def _forward(
        self, examples: Sequence[Example], rng: np.random.Generator | None
    ) -> tuple[Tensor, OptionLayout, Tensor]:
        """Return the logits, (options, cases), their layout, and the bunsetsu states, (bunsetsu, 2, width).

        With `rng`, subwords are masked and attributes are dropped at random.
        """
        network, marks = self.network, self.network.marks

        def thinned(values: Array, share: float, blank: int = 0) -> Array:
            return values if rng is None else np.where(rng.random(values.shape) < share, blank, values)

        cut = [(each.passage, window) for each in examples for window in windows(each.passage, self.length)]
        attributes = thinned(pad([window.attributes(passage) for passage, window in cut]), _DROPPED)
        ids = [thinned(window.ids(passage, marks), _MASKED, marks.mask) for passage, window in cut]
        padded = network.encode(ids, network.words(network.tensor(attributes)))
        starts, owns, stops = np.array([window for _, window in cut]).T
        places = ranges(np.arange(len(cut)) * padded.shape[1] + 1 + owns - starts, stops - owns)

        found: dict[str, list[Array]] = {name: [] for name in HEAD_INPUTS}
        subwords = phrases = predicates = 0
        for each in examples:
            shifts = {
                "phrases": subwords,
                "predicates": subwords,
                "pair_phrase": phrases,
                "pair_predicate": predicates,
            }
            for name, values in head_inputs(each.passage, each.slots, np.arange(len(each.passage.phrases))).items():
                found[name].append(values + shifts[name] if name in shifts else thinned(values, _DROPPED))
            subwords += len(each.passage.ids)
            phrases += len(each.passage.phrases)
            predicates += len(each.slots.counts)
        inputs = {name: network.tensor(np.concatenate(values)) for name, values in found.items()}
        for name in ("phrases", "predicates"):
            inputs[name] = torch.nn.functional.embedding(network.tensor(places)[inputs[name]], padded.flatten(0, 1))
        fixed, pairs = network.head(**inputs)
        layout = layout_of(examples)
        order = network.tensor(np.concatenate([layout.fixed_rows, layout.pair_rows]).argsort())
        return torch.cat([fixed.view(-1, len(Case)), pairs])[order], layout, inputs["phrases"]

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
    def _all(self) -> tuple[list[Example], Array, OptionLayout]:
        groups = [[self.examples[row] for row in rows] for rows in by_length(self.lengths, _TOKENS)]
        examples = [each for group in groups for each in group]
        scores = np.concatenate([self._forward(group, None)[0].cpu().numpy() for group in groups])
        return examples, scores, layout_of(examples)
