"""The training objectives of Konno et al. 2021: PZERO and Cloze for pretraining, AS and AS-PZERO for fine-tuning."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from iida_cache.arrays import Array, prefix_sums, softmax
from iida_cache.batching import by_length
from iida_cache.neural.encoder import NEVER, pad
from iida_cache.neural.konno2021.inputs import DUMMY, Context, EncoderInput
from iida_cache.neural.konno2021.networks import Cloze, Pzero
from iida_cache.neural.konno2021.pzero_data import RawText
from iida_cache.neural.konno2021.resolver import Question, Selection, choose
from iida_cache.resolvers.joint import FIXED
from iida_cache.training.neural.examples import Example, layout_of, zero_f1
from iida_cache.training.neural.loop import Task

_TOKENS = 4096  # subwords per forward pass in evaluation
_HIDDEN = 0.15  # the fraction of subwords that Cloze predicts


def divergence(log_probability: Tensor, right: Tensor) -> Tensor:
    """The summed KL divergence from a uniform distribution over the correct positions. Rows without any add 0."""
    target = right / right.sum(-1, keepdim=True).clamp(min=1)
    return (torch.xlogy(target, target) - target * log_probability).sum()


class Pretraining(Task):
    """A pretraining task, evaluated by accuracy."""

    def judge(self, rows: Array, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        """Return the loss, and whether each prediction is correct."""
        raise NotImplementedError

    def loss(self, rows: Array, rng: np.random.Generator) -> Tensor:
        return self.judge(rows, rng)[0]

    def score(self) -> float:
        rng = np.random.default_rng(0)
        return (
            100
            * torch.cat([self.judge(rows, rng)[1] for rows in by_length(self.lengths, _TOKENS)]).float().mean().item()
        )


class PzeroTask(Pretraining):
    def __init__(self, network: Pzero, texts: Sequence[RawText], length: int) -> None:
        self.network, self.length = network, length
        found = ((text, number) for text in texts for number in range(len(text.masked)))
        self.instances, lengths = [], []
        for text, number in found:
            ids, right = text.instance(number, network.marks, length)
            if len(right):
                self.instances.append((text, number))
                lengths.append(len(ids))
        self.lengths, self.sizes = np.array(lengths), np.ones(len(lengths), int)

    def judge(self, rows: Array, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        found = [text.instance(n, self.network.marks, self.length) for text, n in (self.instances[r] for r in rows)]
        right = self.network.tensor(pad([np.isin(np.arange(len(ids)), places) for ids, places in found]))
        log_probability = self.network([ids for ids, _ in found])
        return divergence(log_probability, right), right.gather(1, log_probability.argmax(1, keepdim=True))[:, 0]


class ClozeTask(Pretraining):
    def __init__(self, network: Cloze, texts: Sequence[RawText], length: int) -> None:
        self.network, self.length = network, length
        self.windows = [(text, s) for text in texts for s in np.flatnonzero(np.diff(text.sentences) > 1).tolist()]
        self.lengths = np.array([len(text.window(s, network.marks, length)) for text, s in self.windows])
        self.sizes = np.ones(len(self.lengths), int)

    def judge(self, rows: Array, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        """Mask as BERT does: of the subwords to predict, 80% become [MASK], 10% another subword, and 10% stay."""
        network, marks = self.network, self.network.marks
        ids = pad([text.window(s, marks, self.length) for text, s in (self.windows[row] for row in rows)], marks.pad)
        words = ~np.isin(ids, [marks.cls, marks.sep, marks.pad])
        lots = np.where(words, rng.random(ids.shape), 2)
        hidden = words & (lots <= np.maximum(lots.min(1, keepdims=True), _HIDDEN))
        fate = np.where(hidden, rng.random(ids.shape), 1)
        shown = np.where(fate < 0.8, marks.mask, np.where(fate < 0.9, rng.choice(ids[words], ids.shape), ids))
        scores, wanted = network([row[row != marks.pad] for row in shown], hidden), network.tensor(ids[hidden])
        return torch.nn.functional.cross_entropy(scores, wanted) * len(rows), scores.argmax(1) == wanted


class SelectionTask(Task):
    """Fine-tunes AS or AS-PZERO. It is evaluated by the F1 of zero arguments."""

    def __init__(self, selection: Selection, examples: Sequence[Example], unknown: float = 0.0) -> None:
        self.selection, self.network, self.examples, self.unknown = selection, selection.network, examples, unknown
        self.instances, lengths = [], []
        for example in examples:
            for row in range(len(example.slots.counts)):
                for number, question in enumerate(selection.ask(example.passage, example.slots, row)):
                    self.instances.append((example, row, number))
                    lengths.append(len(question.input.ids))
        self.lengths, self.sizes = np.array(lengths), np.ones(len(lengths), int)

    def loss(self, rows: Array, rng: np.random.Generator) -> Tensor:
        chosen = [self.instances[row] for row in rows]
        asked = [self.selection.ask(each.passage, each.slots, row)[number] for each, row, number in chosen]
        positions, exophora = self.network([self._noisy(question.input, rng) for question in asked])
        right, referents = np.zeros(positions.shape, np.float32), np.zeros(exophora.shape, bool)
        for number, ((example, _, _), question) in enumerate(zip(chosen, asked, strict=True)):
            _mark(question, example.labels.right[question.rows] > 0, right[number], referents[number])
        wanted = self.network.tensor(referents)
        exophoric = exophora.masked_fill(~wanted, NEVER).logsumexp(-1)[wanted.any(-1)]
        return divergence(positions, self.network.tensor(right)) - exophoric.sum()

    def _noisy(self, clean: EncoderInput, rng: np.random.Generator) -> EncoderInput:
        """Word dropout, without which a small corpus is learned by heart."""
        dropped = rng.random(len(clean.ids)) < self.unknown
        dropped[0] = False  # [CLS] is an answer
        if clean.mask >= 0:
            dropped[clean.mask : clean.mask + 2] = False  # the mask and its particle say what is asked
        return replace(clean, ids=np.where(dropped, self.network.marks.unk, clean.ids))

    def score(self) -> float:
        starts = prefix_sums(np.array([len(each.labels.right) for each in self.examples])).tolist()
        questions = [
            question
            for each, start in zip(self.examples, starts, strict=False)
            for row in range(len(each.slots.counts))
            for question in self.selection.ask(each.passage, each.slots, row, start)
        ]
        layout = layout_of(self.examples)
        probability, context = (
            softmax(self.selection.answer(questions, starts[-1]), layout.sizes),
            self.selection.context,
        )
        return zero_f1(self.examples, choose(probability, layout, context), intra=context is Context.SENTENCE)


def _mark(question: Question, labels: Array, right: Array, referents: Array) -> None:
    """Fill in the targets: every gold mention in the input or, if there is none, the dummy and an exophora class."""
    choices = question.input.choices
    for case in question.cases:
        fixed, mentions = labels[: len(FIXED), case], choices[labels[len(FIXED) :, case] & (choices > 0)]
        if fixed[0] or not len(mentions):  # an optional slot is left empty
            right[case, DUMMY] = 1
            referents[case] = np.arange(len(FIXED)) == 0 if fixed[0] else fixed
        else:
            right[case, mentions] = 1
