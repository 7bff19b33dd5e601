"""The one-pass model as a resolver: each window is encoded once, and every slot is scored from the hidden states.

For 太郎は本を買った。すぐに読んだ。 one encoder pass serves all three cases of both 買った and 読んだ. A cached
candidate outside the predicate's window is represented by the hidden states from its own window.
"""

from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from iida_cache.arrays import Array
from iida_cache.cache.walk import Candidates
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.model_folder import Part
from iida_cache.neural.extras import require
from iida_cache.neural.one_pass.onnx_runtime import OnnxRuntime
from iida_cache.neural.one_pass.windows import windows
from iida_cache.neural.passage import Passage, PassageBuilder, Slots
from iida_cache.neural.vocabulary import Vocabulary
from iida_cache.resolvers.fillers import Choices
from iida_cache.resolvers.joint import FIXED, Joint, decode, first_pass
from iida_cache.resolvers.ranking import Options
from iida_cache.scoring.features import FeatureSet

HEAD_INPUTS = (
    "phrases",
    "phrase_attributes",
    "predicates",
    "predicate_attributes",
    "pair_phrase",
    "pair_predicate",
    "pair_attributes",
)


class Runtime(Protocol):
    """The interface that the torch and ONNX versions of the network share."""

    @property
    def vocabulary(self) -> Vocabulary: ...

    def states(self, ids: Array, attributes: Array) -> Array:
        """Encode one window: ids (subwords,) and attributes (subwords, attributes) give (subwords, width)."""

    def rank(self, inputs: dict[str, Array]) -> tuple[Array, Array]:
        """Return the logits of the fixed answers and of the pairs. `inputs` has the keys HEAD_INPUTS."""

    def pieces(self) -> dict[str, Part]: ...


def head_inputs(passage: Passage, slots: Slots, phrases: Array) -> dict[str, Array]:
    """Build the head's inputs for the bunsetsu `phrases`, which must be sorted and include every candidate.

    The entries "phrases" and "predicates" are subword indices, (n, 2), which the caller replaces with hidden states.
    """
    values = (
        passage.phrases[phrases, 1:],
        passage.phrase_attributes[phrases],
        passage.predicates[slots.predicates, 1:],
        passage.predicate_attributes[slots.predicates],
        phrases.searchsorted(slots.candidates),
        np.arange(len(slots.counts)).repeat(slots.counts),
        slots.attributes,
    )
    return {name: each.astype(np.int64) for name, each in zip(HEAD_INPUTS, values, strict=True)}


@dataclass(eq=False)
class OnePass:
    runtime: Runtime
    features: list[str]
    length: int
    linear: Joint | None = None
    mix: tuple[float, float] = (1.0, 0.0)  # the weights of the network's scores and of the linear model's

    reads_ahead: ClassVar[bool] = True

    def __post_init__(self) -> None:
        self._builder = PassageBuilder(self.runtime.vocabulary, FeatureSet([], self.features))

    def fill(self, group: Candidates, guesses: Array) -> Choices:
        found = first_pass(self.ranker, Options(group.predicates, group.pairs(), FIXED))
        return self.linear.reviewed(*found, guesses) if self.linear else Choices(*decode(*found), guesses)

    def ranker(self, options: Options) -> Array:
        """Return logits, (options, cases), mixed with the linear model's if there is one."""
        found = [
            self.rank(slots, *options.pairs.pred.latest(self._encoded, document))
            for document, slots, _ in self._builder.slots(options)
        ]
        scores = np.concatenate(found)
        return self.mix[0] * scores + self.mix[1] * self.linear.ranker(options) if self.linear else scores

    def _encoded(self, pred: PredicateAttributes, document: int) -> tuple[Passage, Array]:
        passage = self._builder.passage(pred, document)
        return passage, self.encode(passage)

    def encode(self, passage: Passage) -> Array:
        """Return the passage's hidden states, (subwords, width).

        Windows are not batched: int8 quantisation uses one scale per input, so documents would affect each other.
        """
        marks, found = self.runtime.vocabulary.marks, []
        for window in windows(passage, self.length):
            states = self.runtime.states(window.ids(passage, marks), window.attributes(passage).astype(np.int64))
            found.append(states[1 + window.own - window.start :].astype(np.float16))
        return np.concatenate(found)

    def rank(self, slots: Slots, passage: Passage, states: Array) -> Array:
        inputs = head_inputs(passage, slots, np.union1d(slots.candidates, [0]))  # never empty
        inputs |= {name: states[inputs[name]].astype(np.float32) for name in ("phrases", "predicates")}
        return slots.layout.merge(*self.runtime.rank(inputs))

    def to_part(self) -> Part:
        pieces = self.runtime.pieces() | ({"linear": self.linear.to_part()} if self.linear else {})
        return Part.of(pieces, features=self.features, length=self.length, mix=list(self.mix))

    @classmethod
    def from_part(cls, part: Part) -> "OnePass":
        about = part.settings
        runtime: Runtime
        if "pretrained" in about:
            require("neural")
            from iida_cache.neural.one_pass.network import OnePassNetwork

            runtime = OnePassNetwork.from_part(part)
        else:
            runtime = OnnxRuntime.from_part(part)
        linear = Joint.from_part(part["linear"]) if "linear" in about else None
        return cls(runtime, about["features"], about["length"], linear, (about["mix"][0], about["mix"][1]))
