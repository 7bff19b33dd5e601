"""The front end's pipeline: tokenisation, bunsetsu chunking, predicate detection and dependency parsing."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from iida_cache.arrays import Array
from iida_cache.document import Parse, Tokens
from iida_cache.errors import UsageError
from iida_cache.frontend import cabocha
from iida_cache.frontend.chunks import find_chunks
from iida_cache.frontend.given_trees import Forest
from iida_cache.frontend.parser import find_heads
from iida_cache.frontend.predicates import find_predicates, mark_spans
from iida_cache.frontend.shapes import ShapeAttributes
from iida_cache.frontend.source import Source
from iida_cache.frontend.tagger import tag
from iida_cache.frontend.tokenization import tokenize
from iida_cache.model_folder import Part
from iida_cache.scoring.scorer import Scorer

if TYPE_CHECKING:
    from iida_cache.frontend.user_dic import UserDictionary

PARSERS = ("own", "cabocha")


@dataclass
class Frontend:
    """A trained chunker, predicate finder and dependency parser. Call it on a batch of sources to get a `Parse`.

    It splits 花子は傘を買った。 into 花子は|傘を|買った。, attaches the first two to the last, and marks 買った as a
    predicate. Sentences, predicates and trees that a `Source` supplies take priority over the predicted ones.
    """

    tagger: Scorer
    parser: Scorer
    backend: str = "own"  # which of PARSERS finds the bunsetsu and their heads
    user_dic: "UserDictionary | None" = None

    def __call__(self, sources: Sequence[Source]) -> Parse:
        tokens = tokenize(sources, self.user_dic)
        starts, predicates = tag(self.tagger, tokens)
        given = np.array([source.predicates is not None for source in sources], bool)
        if given.any():
            marked = mark_spans(tokens, [source.predicates or () for source in sources])
            predicates = np.where(given[tokens.document], marked, predicates)
        if self.backend == "own" and not any(source.trees for source in sources):
            return self.with_heads(chunked(tokens, starts, predicates))
        forest = self._forest(tokens, sources)
        tokens.entity = forest.entity
        return self._graft(chunked(tokens, forest.starts(starts), predicates), forest)

    def using(self, parser: str | None = None, user_dic: str | os.PathLike[str] | None = None) -> "Frontend":
        """Return a copy with another parser or a user dictionary. Both are opened now, so that errors show early."""
        chosen = replace(self, backend=checked_parser(self.backend if parser is None else parser))
        if user_dic is not None:
            from iida_cache.frontend.user_dic import UserDictionary

            chosen.user_dic = UserDictionary.open(user_dic)
        return chosen

    def with_heads(self, parse: Parse) -> Parse:
        """Run the dependency parser, one block at a time, since the attributes of a long batch take much memory."""
        found = []
        for block in parse.blocks():
            part = parse if len(block) == len(parse.tokens.sentence_span) else parse.take(np.array(block))
            head, confidence, runner_up = find_heads(self.parser, ShapeAttributes(part))
            shift = parse.sentence_chunks[block.start]
            found.append((head + shift * (head >= 0), confidence, runner_up + shift * (runner_up >= 0)))
        head, confidence, runner_up = map(np.concatenate, zip(*found, strict=True))
        return replace(parse, head=head, confidence=confidence, runner_up=runner_up)

    def _forest(self, tokens: Tokens, sources: Sequence[Source]) -> Forest:
        forest = Forest(tokens)
        for document, source in enumerate(sources):
            if source.trees:
                forest.lay(document, source.trees)
        if self.backend == "cabocha":
            cabocha.parse_rest(forest)
        return forest

    def _graft(self, parse: Parse, forest: Forest) -> Parse:
        """Take the heads from the external trees, and fall back on our parser where they give none."""
        parse, given = self.with_heads(parse), forest.heads(parse.chunks)
        kept = given >= 0
        parse.head[kept], parse.confidence[kept], parse.runner_up[kept] = given[kept], 1, -1
        return parse

    def to_part(self) -> Part:
        return Part.of({"tagger": self.tagger.to_part(), "parser": self.parser.to_part()}, backend=self.backend)

    @classmethod
    def from_part(cls, part: Part) -> "Frontend":
        if (backend := part.settings.get("backend", "own")) not in PARSERS:
            raise ValueError(f"{backend!r} is no parser")
        return cls(Scorer.from_part(part["tagger"], 2), Scorer.from_part(part["parser"], 1), backend)


def checked_parser(name: str) -> str:
    """Return the name after checking that the parser exists and can run on this machine."""
    if name not in PARSERS:
        raise UsageError(f"unknown parser {name!r}; choose {' or '.join(PARSERS)}")
    if name == "cabocha":
        cabocha.parser()
    return name


def chunked(tokens: Tokens, starts: Array, predicates: Array) -> Parse:
    """Build a parse with bunsetsu and predicates from the tagger's token masks. It has no dependencies yet."""
    chunks = find_chunks(tokens, starts, predicates)
    none, certain = np.full(len(chunks), -1), np.ones(len(chunks), np.float32)
    return Parse(tokens, chunks, none, certain, none, find_predicates(tokens, chunks, predicates))
