"""Aligns gold annotation with our own tokens by character offset, and builds parses from gold trees.

The corpora and MeCab tokenise differently, so a token is mapped to the gold base phrase that contains its last
character.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from iida_cache.arguments import ArgumentType, Case, Referent
from iida_cache.arrays import Array, changes, prefix_sums
from iida_cache.corpora.gold import Gold
from iida_cache.document import Chunks, Parse, Span, Tokens
from iida_cache.extractors.bunsetsu import BunsetsuAttributes, Knowledge
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.frontend.pipeline import Frontend, chunked
from iida_cache.frontend.predicates import main_word
from iida_cache.frontend.source import Source
from iida_cache.frontend.tokenization import tokenize
from iida_cache.frontend.words import SYMBOL
from iida_cache.resolvers.fillers import AUTHOR, DEP, INTER, INTRA, NONE

EMPTY, OPTIONAL = -1, -2  # values of `AlignedGold.type`, in addition to the indices of ArgumentType


class Alignment:
    """The gold base phrase and bunsetsu of each token, numbered across the batch, or -1 if it has none."""

    def __init__(self, tokens: Tokens, golds: Sequence[Gold]) -> None:
        self.tokens, self.golds = tokens, golds
        self.first_phrase = prefix_sums(np.array([len(gold.phrases) for gold in golds])).tolist()
        first_chunk = prefix_sums(np.array([len(gold.chunks) for gold in golds])).tolist()
        origin = prefix_sums(np.array([len(gold.text) for gold in golds]))[tokens.document]
        at = np.concatenate([_shift(g.phrase_at, base) for g, base in zip(golds, self.first_phrase, strict=False)])
        self.phrase = at[origin + tokens.end - 1]
        based = list(zip(golds, first_chunk, strict=False))
        chunk_of = np.array([*(phrase.chunk + base for gold, base in based for phrase in gold.phrases), -1])
        self.chunk = chunk_of[self.phrase]
        self.chunk_head = np.array([*(c.head + base * (c.head >= 0) for g, base in based for c in g.chunks), -1])

    @cached_property
    def starts(self) -> Array:
        """Which tokens start a bunsetsu."""
        return changes(self.chunk) | changes(self.tokens.segment)

    @cached_property
    def predicates(self) -> Array:
        """Which tokens are a predicate's main content word."""
        wanted = {base + p for gold, base in zip(self.golds, self.first_phrase, strict=False) for p in gold.predicates}
        marked, flags = np.zeros(len(self.tokens), bool), self.tokens.words.flags.tolist()
        firsts = np.flatnonzero(changes(self.phrase)).tolist()
        for first, stop in zip(firsts, [*firsts[1:], len(flags)], strict=False):
            if self.phrase[first] in wanted and (main := main_word(flags[first:stop])) is not None:
                marked[first + main] = True
        return marked

    def heads(self, chunks: Chunks) -> Array:
        """The gold head of each of our bunsetsu. It is -1 for a root, and where our segmentation rules out the arc."""
        gold = self.chunk[chunks.last]
        ours = np.full(len(self.chunk_head), -1)
        words = np.flatnonzero(~self.tokens.has(SYMBOL))
        ours[self.chunk] = chunks.of_token
        ours[self.chunk[words]] = chunks.of_token[words]
        ours[-1] = -1
        rows = np.arange(len(chunks))
        head = np.where(ours[gold] > rows, rows + 1, ours[self.chunk_head[gold]])
        return np.where((head > rows) & (chunks.segment[head] == chunks.segment), head, -1)


class AlignedGold:
    """A parsed batch, with the gold answers for each predicate in the parse."""

    def __init__(self, parse: Parse, golds: Sequence[Gold]) -> None:
        self.parse, self.golds = parse, golds
        alignment = self._alignment = Alignment(parse.tokens, golds)
        size = self._size = alignment.first_phrase[-1] + 1
        types = np.full((size, len(Case)), EMPTY)
        referents = np.zeros((size, len(Referent), len(Case)), bool)
        pairs = []
        cases, kinds, names = list(Case), list(ArgumentType), list(Referent)
        for gold, base in zip(golds, alignment.first_phrase, strict=False):
            for slot in gold.slots:
                phrase, case = base + slot.predicate, cases.index(slot.case)
                types[phrase, case] = kinds.index(slot.type) if slot.type else OPTIONAL
                referents[phrase, [names.index(each) for each in slot.referents], case] = True
                pairs += [(phrase * size + base + mention) * len(Case) + case for mention in slot.phrases]
        self._pairs = np.array([*sorted(pairs), np.iinfo(np.int64).max])
        self._predicate = alignment.phrase[parse.predicates.token] % size
        self._noun = np.where(parse.chunks.noun >= 0, alignment.phrase[parse.chunks.noun], -1) % size
        self.type: Array = types[self._predicate]  # (predicates, cases)
        self.referents: Array = referents[self._predicate]  # (predicates, referents, cases)
        owner = parse.tokens.document[parse.predicates.token]
        self.model_labelled: Array = np.array([gold.model_labelled for gold in golds])[owner]  # (predicates,)
        # A model-labelled bunsetsu such as 財布落とした hides an argument, so its empty slots have no known answer.
        before = parse.predicates.chunk - 1
        self._unknown = (self.type == EMPTY) & (self.model_labelled & (self._noun[before] == self._predicate))[:, None]
        self.zeros = int((types > DEP).sum())  # all gold zeros, even those of predicates that the parse missed

    @cached_property
    def chains(self) -> Array:
        """The number of the coreference chain that each bunsetsu's noun is in, or -1."""
        based = zip(self.golds, self._alignment.first_phrase, strict=False)
        numbers = np.full(self._size, -1)
        for number, chain in enumerate([base + each for each in one] for gold, base in based for one in gold.entities):
            numbers[chain] = number
        return numbers[self._noun]

    def right(self, predicates: Array, candidates: Array) -> Array:
        """Whether each candidate fills each case of its predicate: bool, (pairs, cases)."""
        pair = self._predicate[predicates] * self._size + self._noun[candidates]
        keys = pair[:, None] * len(Case) + np.arange(len(Case))
        return self._pairs[self._pairs.searchsorted(keys)] == keys

    def accepts(self, predicates: Array, fillers: Array) -> Array:
        """Like `right`, but a filler may also be one of the negative codes in `resolvers.fillers`."""
        exophor = self.referents[predicates, np.clip(AUTHOR - fillers, 0, len(Referent) - 1)]
        coded = np.where(fillers[:, None] == NONE, (self.type[predicates] < 0) & ~self._unknown[predicates], exophor)
        return np.where(fillers[:, None] < 0, coded, self.right(predicates, np.maximum(fillers, 0)))

    def verdicts(self, filler: Array) -> tuple[Array, Array]:
        """Two (predicates, cases) masks: whether each filler is correct, and whether it counts as a predicted zero."""
        rows, alignment = np.arange(len(filler)), self._alignment
        right = np.stack([self.accepts(rows, filler[:, case])[:, case] for case in range(len(Case))], 1)
        one = alignment.chunk[self.parse.predicates.token, None]
        other = alignment.chunk[self.parse.chunks.noun[np.maximum(filler, 0)]]
        linked = (one == other) | (alignment.chunk_head[one] == other) | (alignment.chunk_head[other] == one)
        return right, (filler != NONE) & np.where(right, self.type > DEP, (filler < 0) | ~linked)

    def antecedents(self, sentence: int) -> list[int]:
        """Return the gold antecedents of a sentence's zeros: all their mentions up to the end of that sentence."""
        parse, tokens = self.parse, self.parse.tokens
        predicates = np.arange(*parse.sentence_predicates[sentence : sentence + 2])
        first = tokens.document_sentences[tokens.sentence_document[sentence]]
        mentions = parse.candidates[parse.sentence_candidates[first] : parse.sentence_candidates[sentence + 1]]
        predicate, candidate = predicates.repeat(len(mentions)), np.tile(mentions, len(predicates))
        zero = (self.type[predicate] == INTRA) | (self.type[predicate] == INTER)
        return np.unique(candidate[(self.right(predicate, candidate) & zero).any(1)]).tolist()


class DescribedGold(AlignedGold):
    """An AlignedGold with the bunsetsu and predicate attributes of its parse. Resolvers are trained on these."""

    def __init__(self, parse: Parse, golds: Sequence[Gold], knowledge: Knowledge) -> None:
        super().__init__(parse, golds)
        self.bunsetsu = BunsetsuAttributes(parse, knowledge)
        self.pred = PredicateAttributes(self.bunsetsu)


def own_parse(golds: Sequence[Gold], frontend: Frontend, *, gold_predicates: bool = False) -> Parse:
    """Parse the raw text with our front end, optionally giving it the gold predicates."""
    sources = [gold.source(predicate_spans(gold) if gold_predicates else None) for gold in golds]
    return frontend(sources)


def gold_parse(golds: Sequence[Gold]) -> Parse:
    """Build a parse from the gold sentences, word boundaries, bunsetsu, heads and predicates, with MeCab's POS tags."""
    tokens = tokenize([Source(gold.text, gold.sentences, _segments(gold), turns=gold.turns) for gold in golds])
    alignment = Alignment(tokens, golds)
    parse = chunked(tokens, alignment.starts, alignment.predicates)
    return replace(parse, head=alignment.heads(parse.chunks))


def predicate_spans(gold: Gold) -> list[Span]:
    return [(gold.phrases[each].words[0][0], gold.phrases[each].words[-1][1]) for each in gold.predicates]


def _segments(gold: Gold) -> list[list[list[Span]]]:
    found: list[dict[int, list[Span]]] = [{} for _ in gold.sentences]
    for phrase in gold.phrases:
        chunk = gold.chunks[phrase.chunk]
        found[chunk.sentence].setdefault(chunk.segment, []).extend(phrase.words)
    return [list(segments.values()) for segments in found]


def _shift(indices: Array, base: int) -> Array:
    return np.where(indices >= 0, indices + base, -1)
