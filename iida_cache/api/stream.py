"""Live input: one document that arrives a piece at a time, such as the turns of a chat."""

from dataclasses import replace

import numpy as np

from iida_cache.api.analysis import Analysis
from iida_cache.api.results import analysis_of_piece
from iida_cache.cache.policy import BoundedCache, CachePolicy
from iida_cache.document import Parse, Turn
from iida_cache.errors import UsageError
from iida_cache.extractors.mentions import REMEMBERED
from iida_cache.frontend.joining import OpenQuotation, joined
from iida_cache.frontend.source import MAX_CHARACTERS, Source, dialogue_source
from iida_cache.frontend.speech import QUOTATION_MARKS, speakers_of
from iida_cache.resolvers.discourse import Discourse
from iida_cache.resolvers.entities import Chains, Entities
from iida_cache.resolvers.model import Model

_SPEAKERS = 30  # how many of the latest speakers a stream remembers


class Stream:
    """Resolves each piece at once, with what the earlier ones left behind. Get one from `Resolver.stream`.

    It keeps a `Discourse` and the few sentences that are still in view, so a piece costs the same however long the
    stream is. With a cache that cannot say what it holds, such as `all`, every sentence stays in view.
    """

    def __init__(self, model: Model, policy: CachePolicy, min_score: float | None) -> None:
        self._model, self._policy, self._min_score = model, policy, min_score
        self._context, self._discourse, self._chains = model.frontend([Source("")]), Discourse(), Chains()
        self._pieces = self._offset = self._sentences = 0  # so far
        self._labelled: str | None = None  # the speaker whose label is still in force
        self._quotations = [*map(OpenQuotation, QUOTATION_MARKS)]

    def add(self, text: str, speaker: str | None = None) -> Analysis:
        """Resolve the next piece, and return the analysis of that piece alone.

        Offsets count from the start of the stream, as if the pieces were joined with line breaks.
        """
        if not isinstance(text, str) or not isinstance(speaker, str | None):
            raise UsageError(f"a piece and its speaker are strings, not {repr(text)[:40]} and {repr(speaker)[:40]}")
        return add_source(self, dialogue_source([(speaker, text)]))

    def _parsed(self, source: Source) -> Parse:
        """Parse a piece by itself, as the rest of an earlier speaker's turn if it has no speaker of its own."""
        piece = self._model.frontend([source])
        tokens, text = piece.tokens, source.text
        if source.turns or not text.strip():
            self._labelled = None
        elif tokens.turns[0]:
            self._labelled = tokens.turns[0][-1].speaker
        elif self._labelled:
            tokens.turns = [[Turn(self._labelled, (0, len(text)))]]
            tokens.sentence_speaker = speakers_of(tokens)
        return piece

    def _add(self, source: Source) -> Analysis:
        piece, first = self._parsed(source), len(self._context.tokens.sentence_span)
        parse = joined(self._context, piece, self._offset, self._sentences)
        for quotation in self._quotations:
            quotation.carry(parse.tokens, first)
        if not isinstance(self._policy, BoundedCache):  # such a cache holds views of the parse, which must stay valid
            vars(self._context).clear()
            vars(self._context).update(vars(parse))
            parse = self._context
        fillers, discourse = self._model.advance(parse, self._discourse, self._policy, self._min_score)

        rows = parse.candidates[parse.sentence_candidates[first] :]
        self._chains.read(fillers, 0, rows)
        heads = parse.tokens.start[parse.chunks.noun]
        shown = {*heads[fillers.filler[fillers.filler >= 0]].tolist()}
        for head in heads[rows].tolist():
            if (antecedent := self._chains[head].antecedent) >= 0:
                shown |= {head, antecedent}
        entities = Entities.of({head: self._chains[head] for head in sorted(shown)})
        self._pieces += 1
        analysis = analysis_of_piece(fillers, first, str(self._pieces), source.text, self._offset, entities)

        self._offset, self._sentences = self._offset + len(source.text) + 1, self._sentences + len(analysis.sentences)
        self._keep(parse, discourse)
        return analysis

    def _keep(self, parse: Parse, discourse: Discourse) -> None:
        """Forget all that later pieces cannot see."""
        if parse is not self._context:
            self._context = parse.take(discourse.sentences, range(1))
        self._discourse = replace(discourse, sentences=np.arange(len(discourse.sentences)))
        tokens = self._context.tokens
        starts, ends = tokens.sentence_span.T
        spans = np.array([turn.span for turn in tokens.turns[0]], int).reshape(-1, 2)
        in_view = starts.searchsorted(spans[:, 1]) > ends.searchsorted(spans[:, 0], "right")
        # Each speaker's latest turn stays, so that their name is still known to be a participant's.
        latest = [*{turn.speaker: turn for turn in tokens.turns[0]}.values()]
        latest = sorted(latest, key=lambda turn: turn.span)[-_SPEAKERS:]
        tokens.turns = [[turn for turn, seen in zip(tokens.turns[0], in_view, strict=True) if seen or turn in latest]]
        if len(self._chains) > 2 * REMEMBERED + len(self._context.chunks):
            kept = {*tokens.start[self._context.chunks.noun].tolist(), *[*self._chains][-REMEMBERED:]}
            for head in self._chains.keys() - kept:
                del self._chains[head]


def add_source(stream: Stream, source: Source) -> Analysis:
    """`Stream.add` for callers inside the package, whose piece may hold several turns."""
    if len(source.text) > MAX_CHARACTERS:
        raise UsageError(f"a piece may have {MAX_CHARACTERS:,} characters, but this has {len(source.text):,}; split it")
    return stream._add(source)
