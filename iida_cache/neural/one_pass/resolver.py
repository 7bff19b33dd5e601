"""The one-pass model as a resolver: each window is encoded once, and every slot is scored from the hidden states.

For 太郎は本を買った。すぐに読んだ。 one encoder pass serves all three cases of both 買った and 読んだ. A cached
candidate outside the predicate's window is represented by the hidden states from its own window.
"""

from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from iida_cache.arrays import Array, argmax
from iida_cache.cache.walk import Candidates
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.model_folder import Part
from iida_cache.neural.extras import require
from iida_cache.neural.one_pass.onnx_runtime import OnnxRuntime
from iida_cache.neural.one_pass.windows import windows
from iida_cache.neural.passage import Antecedents, Passage, PassageBuilder, Slots
from iida_cache.neural.vocabulary import Vocabulary
from iida_cache.resolvers.coreference import Contest
from iida_cache.resolvers.fillers import AUTHOR, Choices
from iida_cache.resolvers.joint import FIXED, Joint, decode, first_pass
from iida_cache.resolvers.ranking import Options
from iida_cache.resolvers.review import persons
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
LINK_INPUTS = "phrases", "phrase_attributes", "mentions", "antecedents", "attributes"


class Runtime(Protocol):
    """The interface that the torch and ONNX versions of the network share."""

    @property
    def vocabulary(self) -> Vocabulary: ...

    def states(self, ids: Array, attributes: Array) -> Array:
        """Encode one window: ids (subwords,) and attributes (subwords, attributes) give (subwords, width)."""

    def rank(self, inputs: dict[str, Array]) -> tuple[Array, Array]:
        """Return the logits of the fixed answers and of the pairs. `inputs` has the keys HEAD_INPUTS."""

    def link(self, inputs: dict[str, Array]) -> Array:
        """Return the logits of coreference links. `inputs` has the keys LINK_INPUTS."""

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


def link_inputs(passage: Passage, links: Antecedents) -> dict[str, Array]:
    """Build the inputs of the coreference head. "phrases" holds subword indices, as in `head_inputs`."""
    phrases = np.union1d(links.mentions, links.antecedents)
    ends = phrases.searchsorted([links.mentions, links.antecedents])
    values = passage.phrases[phrases, 1:], passage.phrase_attributes[phrases], *ends, links.attributes
    return {name: each.astype(np.int64) for name, each in zip(LINK_INPUTS, values, strict=True)}


def _misread_turns(options: Options, scores: Array) -> Array:
    """Mark the slots in which the network's best answer is another speaker's 私, as (options, cases).

    A network that follows the turns answers "reader" for that person. If it picks the 私 itself, it has mistaken a
    short exchange for a monologue, and its other scores for the slot rest on the same mistake.
    """
    pairs = options.pairs
    other = pairs.bunsetsu.speaker[pairs.candidate] != pairs.pred.speaker[pairs.predicate]
    first_person = pairs.bunsetsu.once(persons)[pairs.candidate] == AUTHOR
    misread = options.merge(np.zeros(len(options.fixed_rows), bool), other & first_person)
    return misread[argmax(scores, options.sizes)].astype(bool).repeat(options.sizes, 0)


@dataclass(eq=False)
class OnePass:
    runtime: Runtime
    features: list[str]
    length: int
    linear: Joint | None = None
    mix: tuple[float, float] = (1.0, 0.0)  # the weights of the network's scores and of the linear model's
    link_mix: tuple[float, float] | None = None  # the same for coreference, if the network learned that

    reads_ahead: ClassVar[bool] = True

    def __post_init__(self) -> None:
        self._builder = PassageBuilder(self.runtime.vocabulary, FeatureSet([], self.features))

    def fill(self, group: Candidates, guesses: Array) -> Choices:
        found = first_pass(self.ranker, Options(group.predicates, group.pairs(), FIXED))
        return self.linear.reviewed(*found, guesses) if self.linear else Choices(*decode(*found), guesses)

    def ranker(self, options: Options) -> Array:
        """Return logits, (options, cases), mixed with the linear model's if there is one."""
        found = [
            self.rank(slots, *self._encoded(options.pairs.pred, document))
            for document, slots, _ in self._builder.slots(options)
        ]
        if not self.linear:
            return np.concatenate(found)
        neural, linear = np.concatenate(found), self.linear.ranker(options)
        return self.mix[0] * np.where(_misread_turns(options, neural), linear, neural) + self.mix[1] * linear

    def rescore_links(self, pred: PredicateAttributes, found: Contest, linear: Array) -> Array:
        """Mix the network's logits of coreference links into the linear model's."""
        if self.link_mix is None:
            return linear
        scores = linear.copy()
        for document, links, rows in self._builder.antecedents(found, pred.bunsetsu.parse):
            passage, states = self._encoded(pred, document)
            inputs = link_inputs(passage, links)
            inputs["phrases"] = states[inputs["phrases"]].astype(np.float32)
            scores[rows] = self.link_mix[0] * self.runtime.link(inputs) + self.link_mix[1] * linear[rows]
        return scores

    def _encoded(self, pred: PredicateAttributes, document: int) -> tuple[Passage, Array]:
        """A document's passage and hidden states. They are kept with the batch, since coreference reads them later."""
        if (self, document) not in pred.encoded:
            passage = self._builder.passage(pred, document)
            pred.encoded[self, document] = passage, self.encode(passage)
        return pred.encoded[self, document]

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
        mixes = {"mix": list(self.mix)} | ({"link_mix": list(self.link_mix)} if self.link_mix else {})
        return Part.of(pieces, features=self.features, length=self.length, **mixes)

    @classmethod
    def from_part(cls, part: Part) -> "OnePass":
        about = part.settings
        runtime: Runtime
        if "pretrained" in about:
            require("neural")
            from iida_cache.neural.one_pass.network import OnePassNetwork

            runtime = OnePassNetwork.from_part(part, coreference="link_mix" in about)
        else:
            runtime = OnnxRuntime.from_part(part, coreference="link_mix" in about)
        linear = Joint.from_part(part["linear"]) if "linear" in about else None
        mixes = {name: (about[name][0], about[name][1]) for name in ("mix", "link_mix") if name in about}
        return cls(runtime, about["features"], about["length"], linear, mixes["mix"], mixes.get("link_mix"))
