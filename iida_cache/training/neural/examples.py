"""Training examples: passages labelled from gold annotation or by a teacher model."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations

import numpy as np

from iida_cache.arguments import Case
from iida_cache.arrays import Array, changes, softmax
from iida_cache.cache.policy import CachePolicy
from iida_cache.cache.walk import Answers, Candidates, Walk
from iida_cache.corpora.aligned import Alignment, DescribedGold
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.neural.one_pass.side_tasks import COREFERENCE, DEPENDENCY
from iida_cache.neural.passage import Antecedents, Passage, PassageBuilder, Slots
from iida_cache.resolvers.fillers import DEP, EXOPHORA, INTER, INTRA
from iida_cache.resolvers.joint import FIXED
from iida_cache.resolvers.ranking import OptionLayout, Options
from iida_cache.scoring.scorer import Scorer
from iida_cache.training.coreference import gold_contest, link_labels

OptionScorer = Callable[[Options], Array]
_DOCUMENTS = 50


@dataclass
class Labels:
    """The targets for one document's slots. Options are ordered as in `Slots.layout`."""

    right: Array  # (options, cases): 1 for each correct option, or the teacher's probability
    type: Array  # (predicates, cases), as in `AlignedGold.type`
    place: Array  # (options,): the ArgumentType that the option would have if it were chosen
    linear: Array  # (options, cases): the linear model's scores, on dev only
    links: Array  # (links, 3): source bunsetsu, relation and target bunsetsu, for the auxiliary tasks


@dataclass
class Coreference:
    """One document's possible links, with their targets. Options are ordered as in `Antecedents.layout`."""

    links: Antecedents
    right: Array  # (options,): whether the option is correct
    linear: Array  # (options,): the linear model's scores, on dev only


@dataclass
class Example:
    passage: Passage
    slots: Slots
    labels: Labels
    coreference: Coreference | None = None


def annotated(
    aligned: DescribedGold,
    reader: PassageBuilder,
    policy: CachePolicy,
    linear: OptionScorer | None = None,
    linker: Scorer | None = None,
) -> Iterator[Example]:
    """Yield an example for each document with a predicate. A cache policy that needs answers gets the gold ones."""
    links, coreference = _links(aligned), _coreference(aligned, reader, policy, linker)
    for options in all_options(aligned.pred, policy, aligned.antecedents):
        right = aligned.accepts(options.predicate, options.filler).astype(np.float16)
        scores, pairs = linear(options).astype(np.float16) if linear else right[:0], options.pairs
        place = np.where(pairs.linked, DEP, np.where(pairs.back > 0, INTER, INTRA))
        place = options.merge(np.full(len(options.fixed_rows), EXOPHORA), place).astype(np.int8)
        for document, slots, rows in reader.slots(options):
            types = aligned.type[np.unique(options.predicate[rows])].astype(np.int8)
            linked = np.array(sorted(links[document]), np.int32).reshape(-1, 3)
            labels = Labels(right[rows], types, place[rows], scores[rows], linked)
            yield Example(reader.passage(aligned.pred, document), slots, labels, coreference.get(document))


def taught(
    pred: PredicateAttributes,
    reader: PassageBuilder,
    policy: CachePolicy,
    teachers: Sequence[OptionScorer],
) -> Iterator[Example]:
    """Label raw text with the mean of the teachers' distributions."""
    for options in all_options(pred, policy, None):
        probability = np.mean([softmax(teacher(options), options.sizes) for teacher in teachers], 0)
        right = probability.astype(np.float16)
        for document, slots, rows in reader.slots(options):
            nothing = np.empty((0, 3), np.int8)
            labels = Labels(right[rows], nothing, nothing[:, 0], right[:0], nothing.astype(np.int32))
            yield Example(reader.passage(pred, document), slots, labels)


def layout_of(examples: Sequence[Example]) -> OptionLayout:
    return OptionLayout(np.concatenate([each.slots.counts for each in examples]), len(FIXED))


def zero_f1(examples: Sequence[Example], chosen: Array, *, intra: bool = False) -> float:
    """Compute the F1 of zero arguments, in percent. With `intra`, only intra-sentential zeros count.

    `chosen` is (predicates, cases), and indexes the concatenated options of the examples. The result approximates that
    of `evaluate`, but covers only the predicates and dependencies that the front end found.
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
    """Yield the options of a parsed batch, a few whole documents at a time."""
    cached = [each for group in Walk(policy, pred, answers) for each in group.cached]
    bounds = pred.tokens.document_sentences.tolist()
    for first, stop in pairwise([*bounds[:-1:_DOCUMENTS], bounds[-1]]):
        if len((group := Candidates(pred, first, cached[first:stop])).predicates):
            yield Options(group.predicates, group.pairs(), FIXED)


def _coreference(
    aligned: DescribedGold, reader: PassageBuilder, policy: CachePolicy, linker: Scorer | None
) -> dict[int, Coreference]:
    found, labelled = gold_contest(aligned, policy), {}
    if len(found.links.mention):
        right, new = link_labels(aligned, found)
        new, scores = new.repeat(found.links.sizes), linker(found.links.roles())[:, 0] if linker else None
        for document, links, rows in reader.antecedents(found, aligned.parse):
            layout, opens = links.layout, changes(links.mentions)
            linear = np.empty(0) if scores is None else layout.merge(np.zeros(opens.sum()), scores[rows])
            targets = layout.merge(new[rows][opens], right[rows])
            labelled[document] = Coreference(links, targets, linear.astype(np.float16))
    return labelled


def _links(aligned: DescribedGold) -> dict[int, set[tuple[int, int, int]]]:
    """Collect the auxiliary tasks' links by document. Mentions count as coreferent when they fill the same slot."""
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
