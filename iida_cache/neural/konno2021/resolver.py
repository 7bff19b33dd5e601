"""AS and AS-PZERO as resolvers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from iida_cache.arguments import Case
from iida_cache.arrays import Array, argmax, prefix_sums, softmax
from iida_cache.batching import by_length
from iida_cache.cache.walk import Candidates
from iida_cache.model_folder import Part
from iida_cache.neural.extras import require
from iida_cache.neural.konno2021.inputs import DUMMY, Context, EncoderInput, argument_selection, with_query
from iida_cache.neural.passage import Passage, PassageBuilder, Slots
from iida_cache.neural.pretrained import Pretrained
from iida_cache.resolvers.fillers import NONE, Choices
from iida_cache.resolvers.joint import FIXED
from iida_cache.resolvers.ranking import OptionLayout, Options
from iida_cache.resolvers.review import Shortlist
from iida_cache.scoring.features import FeatureSet

require("neural")

import torch  # noqa: E402

from iida_cache.neural.encoder import NEVER, precision  # noqa: E402
from iida_cache.neural.konno2021.networks import AS, SELECTORS  # noqa: E402

_TOKENS = {"cpu": 2048, "cuda": 32_768}  # subwords per forward pass


class Question(NamedTuple):
    """One encoder input, with the cases and the `OptionLayout` rows that it scores."""

    input: EncoderInput
    cases: list[int]
    rows: slice


@dataclass(eq=False)
class Selection:
    """Fills slots with an AS or AS-PZERO network, which encodes the context anew for each predicate."""

    network: AS
    context: Context
    length: int

    reads_ahead: ClassVar[bool] = True

    def __post_init__(self) -> None:
        self._builder = PassageBuilder(self.network.start.vocabulary, FeatureSet([], []))

    def fill(self, group: Candidates, guesses: Array) -> Choices:
        options = Options(group.predicates, group.pairs(), FIXED)
        probability = softmax(self.ranker(options), options.sizes)
        chosen, cases = choose(probability, options, self.context), np.arange(len(Case))
        # Training spreads the probability over an entity's mentions, so the score is their sum.
        shortlist, pooled = Shortlist(options, probability), probability.copy()
        pooled[shortlist.rows] = shortlist.pool(shortlist.probability)
        return Choices(options.filler[chosen], pooled[chosen, cases] * (options.filler[chosen] != NONE), guesses)

    def ranker(self, options: Options) -> Array:
        """Return log probabilities, (options, cases). None and the exophors divide the probability of [CLS]."""
        return self.answer([*self.questions(options)], len(options.filler))

    def questions(self, options: Options) -> Iterator[Question]:
        for document, slots, rows in self._builder.slots(options):
            passage = options.pairs.pred.latest(self._builder.passage, document)
            for row in range(len(slots.counts)):
                yield from self.ask(passage, slots, row, rows.start)

    def ask(self, passage: Passage, slots: Slots, row: int, origin: int = 0) -> list[Question]:
        """Build the inputs for one predicate: a single one for AS, and one per case for AS-PZERO."""
        marks, query, cases = self.network.marks, self.network.query, list(range(len(Case)))
        start, stop = prefix_sums(slots.counts)[row : row + 2].tolist()
        rows = slice(origin + start + len(FIXED) * row, origin + stop + len(FIXED) * (row + 1))
        candidates, predicate = slots.candidates[start:stop], slots.predicates[row]
        plain = argument_selection(passage, predicate, candidates, marks, self.context, self.length, query=query)
        if query:
            return [Question(with_query(plain, case, marks), [case], rows) for case in cases]
        return [Question(plain, cases, rows)]

    def answer(self, questions: Sequence[Question], options: int) -> Array:
        scores, device = np.full((options, len(Case)), NEVER, np.float32), self.network.device
        with torch.no_grad(), precision(device):
            for batch in by_length(np.array([len(each.input.ids) for each in questions]), _TOKENS[device.type]):
                found = (each.cpu().numpy() for each in self.network([questions[row].input for row in batch]))
                for row, positions, exophora in zip(batch, *found, strict=True):
                    (_, cases, rows), choices = questions[row], questions[row].input.choices
                    in_text = np.where(choices > 0, positions[:, choices], NEVER)
                    scores[rows, cases] = np.hstack([positions[:, [DUMMY]] + exophora, in_text])[cases].T
        return scores

    def to_part(self) -> Part:
        pieces = {"pretrained": self.network.pretrained().to_part()}
        return Part.of(pieces, query=self.network.query, context=str(self.context), length=self.length)

    @classmethod
    def from_part(cls, part: Part) -> "Selection":
        about = part.settings
        network = SELECTORS["as-pzero" if about["query"] else "as"].trained(Pretrained.from_part(part["pretrained"]))
        return cls(network, Context(about["context"]), about["length"])


def choose(probability: Array, layout: OptionLayout, context: Context) -> Array:
    """Apply the paper's decision rule, and return the chosen option rows, (predicates, cases).

    The most probable token wins. If that is the dummy, the most probable of none and the exophors is chosen.
    """
    fixed = probability[layout.fixed_rows].reshape(-1, len(FIXED), len(Case))
    # One sentence alone cannot tell an exophor from an antecedent further back, so there the dummy means none.
    kind = fixed.argmax(1) * (context is not Context.SENTENCE)
    dummy = fixed.sum(1, keepdims=True) * (np.arange(len(FIXED))[:, None] == kind[:, None])
    return argmax(layout.merge(dummy, probability[layout.pair_rows]), layout.sizes)
