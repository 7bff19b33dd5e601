"""A document and its slots as plain arrays. They are the networks' only input, in training and at inference.

Indices count from the start of the document, not of the batch.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from iida_cache.arrays import Array, bucket, changes, prefix_sums
from iida_cache.document import Parse
from iida_cache.extractors.bunsetsu import BunsetsuAttributes
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.frontend.joining import Excerpts
from iida_cache.frontend.text.masks import SILENT
from iida_cache.neural.vocabulary import Vocabulary, readable
from iida_cache.resolvers.coreference import Contest
from iida_cache.resolvers.joint import FIXED
from iida_cache.resolvers.ranking import OptionLayout, Options
from iida_cache.scoring.features import Attributes, FeatureSet, attribute

ROWS = 1 << 13  # the size of each attribute embedding table; row 0 is for padding and dropped attributes


@dataclass
class Passage:
    """A document as subwords. The `phrases` row of 太郎は、 points at the start of 太郎, the end of 太郎, and は."""

    ids: Array  # (subwords,); each sentence ends in [SEP]
    sentences: Array  # sentence s holds the subwords from item s up to item s + 1
    phrases: Array  # (bunsetsu, 3): its first subword, the last of its head word, and the last before punctuation
    predicates: Array  # (predicates, 3): its first subword, the last of its main word, and its last
    word_attributes: Array  # (subwords, attributes): rows of an embedding table
    phrase_attributes: Array  # (bunsetsu, attributes)
    predicate_attributes: Array  # (predicates, attributes)

    def sentence_of(self, subword: int) -> int:
        return int(self.sentences.searchsorted(subword, "right")) - 1


@dataclass
class Slots:
    """Some predicates of a passage, with the candidate bunsetsu of each."""

    predicates: Array
    counts: Array  # (predicates,): the number of candidates of each
    candidates: Array  # bunsetsu indices, concatenated over the predicates
    attributes: Array  # (candidates, attributes)

    @property
    def layout(self) -> OptionLayout:
        """The order of scores and labels: for each predicate, none, the three exophors, and then its candidates."""
        return OptionLayout(self.counts, len(FIXED))


@dataclass
class Antecedents:
    """The possible coreference links of a passage. The links of one mention lie together."""

    mentions: Array  # (links,): bunsetsu indices
    antecedents: Array
    attributes: Array  # (links, attributes)

    @property
    def layout(self) -> OptionLayout:
        """The order of scores and labels: for each mention, a new entity and then its links."""
        return OptionLayout(np.diff(np.flatnonzero(changes(self.mentions)), append=len(self.mentions)), 1)


class SubwordAttributes(Attributes):
    """The token attributes that feature files call `word.*`. A subword takes those of the token in which it ends."""

    def __init__(self, bunsetsu: BunsetsuAttributes) -> None:
        parse = bunsetsu.parse
        words, chunks, rows = parse.tokens.words, parse.chunks, np.arange(len(parse.tokens))
        self.pos, self.form = words.pos, words.form
        self.opens, self.closes = np.isin(rows, chunks.first), np.isin(rows, chunks.last)
        self.is_predicate = np.isin(rows, parse.predicates.token)
        self._bunsetsu, self._chunk = bunsetsu, np.maximum(chunks.first.searchsorted(rows, "right") - 1, 0)
        self._is_head = rows == bunsetsu.noun[self._chunk]

    @attribute
    def voice(self) -> Array:
        """0 in narration and 1 in a quotation. In a dialogue, 2 if the last sentence's speaker goes on, and else 3."""
        tokens, sentence = self._bunsetsu.tokens, self._bunsetsu.sentence
        speaker = self._bunsetsu.speaker
        same = (tokens.sentence_speaker[sentence - 1] == speaker) & (tokens.sentence_index[sentence] > 0)
        return np.where(speaker != 0, 3 - same, self._bunsetsu.quotation >= 0)[self._chunk]

    @attribute
    def reach(self) -> Array:
        """For the last word of a bunsetsu, how far away its dependency head is."""
        bunsetsu = self._bunsetsu
        return self.closes * (1 + bucket(bunsetsu.head - bunsetsu.rows, 1, 2, 3, 6))[self._chunk]

    @attribute
    def agency(self) -> Array:
        return self._is_head * (1 + self._bunsetsu.agency)[self._chunk]

    @attribute
    def class256(self) -> Array:
        return self._is_head * (1 + self._bunsetsu.class256.astype(int))[self._chunk]

    @attribute
    def mentions(self) -> Array:
        return self._is_head * (1 + self._bunsetsu.mentions)[self._chunk]


def split_sentences(
    vocabulary: Vocabulary, text: str, spans: Array, edges: Sequence[int] = ()
) -> tuple[Array, Array, Array]:
    """Tokenize the output of `readable`. Return the subword ids, their end offsets and the sentence boundaries."""
    ids, ends, bounds = [], [], [0]
    for start, end in spans.tolist():
        inside = edges[bisect_left(edges, start) : bisect_left(edges, end)]
        found, places = vocabulary.split(text[start:end], [edge - start for edge in inside])
        ids += [*found, vocabulary.marks.sep]
        ends += [*(start + place for place in places), end]
        bounds.append(len(ids))
    return np.array(ids, np.int32), np.array(ends, np.int32), np.array(bounds, np.int32)


@dataclass(eq=False)
class PassageBuilder:
    """Builds passages and slots from a parsed batch, with the attributes that `features.embeddings` names."""

    vocabulary: Vocabulary
    features: FeatureSet

    def passage(self, pred: PredicateAttributes, document: int) -> Passage:
        bunsetsu, parse = pred.bunsetsu, pred.bunsetsu.parse
        tokens, chunks, predicates = parse.tokens, parse.chunks, parse.predicates
        first, stop = tokens.document_sentences[document : document + 2]
        rows = slice(parse.sentence_chunks[first], parse.sentence_chunks[stop])
        verbs = slice(parse.sentence_predicates[first], parse.sentence_predicates[stop])
        visible: str | Excerpts = tokens.visible(document)
        text, start, end, spans = readable(str(visible)), tokens.start, tokens.end, tokens.sentence_span[first:stop]
        if isinstance(visible, Excerpts):  # of a stream
            start, end, spans = map(visible.compact, (start, end, spans))
        # Force a split before each predicate: がある is often one subword, and would put a second particle in a query.
        edges = sorted(start[predicates.first[verbs]].tolist())
        ids, ends, sentences = split_sentences(self.vocabulary, text, spans, edges)
        # A word may end in a silent character, such as a combining mark, which is in no subword.
        spoken = np.maximum.accumulate(np.arange(len(text)) * np.array([each != SILENT for each in text], bool))

        def subwords(opening: Array, *closing: Array) -> Array:
            last = (np.maximum(spoken[end[each] - 1], start[each]) for each in closing)
            characters = [start[opening], *last]
            return ends.searchsorted(np.stack(characters, 1), "right").astype(np.int32)

        # A subword takes the attributes of the word that holds its last character.
        words = np.arange(*tokens.document.searchsorted([document, document + 1]))
        words = words[start[words].argsort()]
        holder = words[np.maximum(start[words].searchsorted(ends) - 1, 0)] if len(words) else ends * 0
        return Passage(
            ids,
            sentences,
            subwords(chunks.first[rows], bunsetsu.noun[rows], chunks.last[rows]),
            subwords(predicates.first[verbs], predicates.token[verbs], predicates.stop[verbs] - 1),
            self._attributes("word", bunsetsu.once(SubwordAttributes), len(tokens), holder),
            self._attributes("np", bunsetsu, len(chunks), rows),
            self._attributes("pred", pred, len(predicates), verbs),
        )

    def slots(self, options: Options) -> Iterator[tuple[int, Slots, slice]]:
        """Split `options` by document. Yield each document's number, its slots and their rows in `options`."""
        pairs, parse = options.pairs, options.pairs.bunsetsu.parse
        counts, tokens = options.sizes - len(FIXED), parse.tokens
        owner = tokens.document[parse.predicates.token[options.predicates]]
        attributes, pair_at, option_at = (
            self._attributes("pair", pairs, len(pairs), slice(None)),
            prefix_sums(counts),
            prefix_sums(options.sizes),
        )
        for start, stop in pairwise([*np.flatnonzero(changes(owner)), len(owner)]):
            first, rows = tokens.document_sentences[owner[start]], slice(pair_at[start], pair_at[stop])
            slots = Slots(
                (options.predicates[start:stop] - parse.sentence_predicates[first]).astype(np.int32),
                counts[start:stop].astype(np.int32),
                (pairs.candidate[rows] - parse.sentence_chunks[first]).astype(np.int32),
                attributes[rows],
            )
            yield int(owner[start]), slots, slice(option_at[start], option_at[stop])

    def antecedents(self, found: Contest, parse: Parse) -> Iterator[tuple[int, Antecedents, Array]]:
        """Split the links by document. Yield each document's number, its links and their rows in `found.links`.

        A link to a mention whose sentence is no longer in memory is left out.
        """
        links = found.links
        kept = np.flatnonzero(found.rows[links.antecedent] >= 0)
        mentions, antecedents = found.rows[links.mention[kept]], found.rows[links.antecedent[kept]]
        attributes = np.hstack(
            [
                self._attributes("link", links, len(links.mention), kept),
                self._attributes("mention", links.mentions, len(links.mentions), links.mention[kept]),
                self._attributes("antecedent", links.mentions, len(links.mentions), links.antecedent[kept]),
            ]
        )
        owner = parse.tokens.document[parse.chunks.first[mentions]]
        for start, stop in pairwise([*np.flatnonzero(changes(owner)), len(owner)]):
            first = parse.sentence_chunks[parse.tokens.document_sentences[owner[start]]]
            later, earlier = ((each[start:stop] - first).astype(np.int32) for each in (mentions, antecedents))
            yield int(owner[start]), Antecedents(later, earlier, attributes[start:stop]), kept[start:stop]

    def _attributes(self, role: str, things: Attributes, count: int, rows: Array | slice) -> Array:
        if not any(name.startswith(f"{role}.") for name in self.features.embeddings):
            return np.empty((count, 0), np.int16)[rows]
        return (1 + self.features.embedded(role, things)[:, rows].T % (ROWS - 1)).astype(np.int16)
