"""Passages with their right answers: from annotation, or from a teacher."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations

import numpy as np

from iida_cache.arguments import Case
from iida_cache.arrays import Array, softmax
from iida_cache.cache.policy import CachePolicy
from iida_cache.cache.walk import Answers, Candidates, Walk
from iida_cache.corpora.aligned import Alignment, DescribedGold
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.neural.one_pass.side_tasks import COREFERENCE, DEPENDENCY
from iida_cache.neural.passage import Passage, PassageBuilder, Slots
from iida_cache.resolvers.fillers import DEP, EXOPHORA, INTER, INTRA
from iida_cache.resolvers.joint import FIXED
from iida_cache.resolvers.ranking import OptionLayout, Options

OptionScorer = Callable[[Options], Array]
_DOCUMENTS = 50
_CERTAIN = 30  # log odds


@dataclass
class Labels:
    """All but `type` and `links` have a row for each option, and most have a column for each case."""

    right: Array  # 1 for each right option; from a teacher, its probability
    type: Array  # (predicates, cases), as in an Overlay
    place: Array  # the ArgumentType that the option would be
    linear: Array  # the linear model's scores, on dev only
    links: Array  # for the side tasks: a bunsetsu, a relation and another bunsetsu


@dataclass
class Example:
    passage: Passage
    slots: Slots
    labels: Labels


def annotated(
    aligned: DescribedGold, reader: PassageBuilder, policy: CachePolicy, linear: OptionScorer | None = None
) -> Iterator[Example]:
    """One for each document that has a predicate. A policy that needs answers is given the gold ones."""
    links = _links(aligned)
    for options in all_options(aligned.pred, policy, aligned.antecedents):
        right = aligned.accepts(options.predicate, options.filler).astype(np.float16)
        scores, pairs = linear(options).astype(np.float16) if linear else right[:0], options.pairs
        place = np.where(pairs.linked, DEP, np.where(pairs.back > 0, INTER, INTRA))
        place = options.merge(np.full(len(options.fixed_rows), EXOPHORA), place).astype(np.int8)
        for document, slots, rows in reader.slots(options):
            types = aligned.type[np.unique(options.predicate[rows])].astype(np.int8)
            linked = np.array(sorted(links[document]), np.int32).reshape(-1, 3)
            labels = Labels(right[rows], types, place[rows], scores[rows], linked)
            yield Example(reader.passage(aligned.pred, document), slots, labels)


def taught(
    pred: PredicateAttributes,
    reader: PassageBuilder,
    policy: CachePolicy,
    teachers: Sequence[OptionScorer],
    known: DescribedGold | None = None,
) -> Iterator[Example]:
    """Raw text, with the mean of the teachers' distributions. A slot's `known` answers take all of it."""
    for options in all_options(pred, policy, None):
        probability = np.mean([softmax(teacher(options), options.sizes) for teacher in teachers], 0)
        if known:
            accepted = known.accepts(options.predicate, options.filler) & (known.type[options.predicate] >= 0)
            probability = softmax(np.log(probability + 1e-6) + _CERTAIN * accepted, options.sizes)
        right = probability.astype(np.float16)
        for document, slots, rows in reader.slots(options):
            nothing = np.empty((0, 3), np.int8)
            labels = Labels(right[rows], nothing, nothing[:, 0], right[:0], nothing.astype(np.int32))
            yield Example(reader.passage(pred, document), slots, labels)


def layout_of(examples: Sequence[Example]) -> OptionLayout:
    return OptionLayout(np.concatenate([each.slots.counts for each in examples]), len(FIXED))


def zero_f1(examples: Sequence[Example], chosen: Array, *, intra: bool = False) -> float:
    """Of an option for each slot, the examples' options being counted end to end. With `intra`, of those zeros alone.

    It is near to `evaluate`'s, but knows only the predicates and links that the front end found.
    """
    right, types, place = (
        np.concatenate([getattr(e.labels, name) for e in examples]) for name in ("right", "type", "place")
    )
    counted = [INTRA] if intra else [INTRA, INTER, EXOPHORA]
    layout = layout_of(examples)
    answered, hit = chosen != layout.fixed_rows[:: len(FIXED), None], right[chosen, np.arange(len(Case))] > 0
    wanted, wrong = np.isin(types, counted), answered & ~hit & np.isin(place[chosen], counted)
    return float(200 * (hit & wanted).sum() / max((hit & wanted).sum() + wrong.sum() + wanted.sum(), 1))


def all_options(pred: PredicateAttributes, policy: CachePolicy, answers: Answers | None) -> Iterator[Options]:
    """The batch's options, in blocks of whole documents."""
    cached = [each for group in Walk(policy, pred, answers) for each in group.cached]
    bounds = pred.tokens.document_sentences.tolist()
    for first, stop in pairwise([*bounds[:-1:_DOCUMENTS], bounds[-1]]):
        if len((group := Candidates(pred, first, cached[first:stop])).predicates):
            yield Options(group.predicates, group.pairs(), FIXED)


def _links(aligned: DescribedGold) -> dict[int, set[tuple[int, int, int]]]:
    """By document. Coreference is known among the mentions that fill one slot."""
    parse, alignment = aligned.parse, Alignment(aligned.parse.tokens, aligned.golds)
    owner = parse.tokens.document[parse.chunks.first].tolist()
    found = [(row, DEPENDENCY, head) for row, head in enumerate(alignment.heads(parse.chunks).tolist()) if head >= 0]
    nouns = parse.candidates
    chunk_of = dict(zip(alignment.phrase[parse.chunks.noun[nouns]].tolist(), nouns.tolist(), strict=True))
    for gold, base in zip(aligned.golds, alignment.first_phrase, strict=False):
        for slot in gold.slots:
            mentions = [chunk_of[base + each] for each in slot.phrases if base + each in chunk_of]
            found += [(one, COREFERENCE, other) for one, other in permutations(mentions, 2) if other < one]
            if slot.predicate not in gold.predicates and (noun := chunk_of.get(base + slot.predicate)) is not None:
                found += [(noun, COREFERENCE + 1 + list(Case).index(slot.case), each) for each in mentions]
    links = defaultdict(set)
    for one, relation, other in found:
        first = parse.sentence_chunks[parse.tokens.document_sentences[owner[one]]]
        links[owner[one]].add((one - first, relation, other - first))
    return links
