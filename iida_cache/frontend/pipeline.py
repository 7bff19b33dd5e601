"""The front end's stages, joined."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from iida_cache.document import Array, Columns, Tokens
from iida_cache.errors import UsageError
from iida_cache.frontend import cabocha
from iida_cache.frontend.chunks import find_chunks
from iida_cache.frontend.mecab import Source, tokenize
from iida_cache.frontend.parser import parse
from iida_cache.frontend.predicates import find_predicates, mark_spans
from iida_cache.frontend.shapes import Shapes
from iida_cache.frontend.tagger import tag
from iida_cache.frontend.trees import Forest
from iida_cache.linear.folder import Part
from iida_cache.linear.scorer import Scorer

if TYPE_CHECKING:
    from iida_cache.frontend.user_dic import UserDictionary

PARSERS = ("own", "cabocha")
BATCH = 30_000  # characters to analyse at once: enough to hide numpy's cost for each call

_T = TypeVar("_T")


@dataclass
class Frontend:
    """A trained chunker, predicate finder and dependency parser."""

    tagger: Scorer
    parser: Scorer
    backend: str = "own"  # who finds bunsetsu and their heads: one of PARSERS
    user_dic: "UserDictionary | None" = None

    def __call__(self, sources: Sequence[Source]) -> Columns:
        tokens = tokenize(sources, self.user_dic)
        starts, predicates = tag(self.tagger, tokens)
        given = np.array([source.predicates is not None for source in sources], bool)
        if given.any():
            marked = mark_spans(tokens, [source.predicates or () for source in sources])
            predicates = np.where(given[tokens.document], marked, predicates)
        if self.backend == "own" and not any(source.trees for source in sources):
            return self.attach(shape(tokens, starts, predicates))
        forest = self._forest(tokens, sources)
        tokens.entity = forest.entity
        return self._graft(shape(tokens, forest.starts(starts), predicates), forest)

    def using(self, parser: str | None = None, user_dic: str | os.PathLike[str] | None = None) -> "Frontend":
        """The same with another parser, or with a user's words. What is missing shows now, not at the first text."""
        chosen = replace(self, backend=checked_parser(self.backend if parser is None else parser))
        if user_dic is not None:
            from iida_cache.frontend.user_dic import UserDictionary

            chosen.user_dic = UserDictionary.open(user_dic)
        return chosen

    def attach(self, shapes: Shapes) -> Columns:
        return columns_of(shapes, *parse(self.parser, shapes))

    def _forest(self, tokens: Tokens, sources: Sequence[Source]) -> Forest:
        forest = Forest(tokens)
        for document, source in enumerate(sources):
            if source.trees:
                forest.lay(document, source.trees)
        if self.backend == "cabocha":
            cabocha.parse_rest(forest)
        return forest

    def _graft(self, shapes: Shapes, forest: Forest) -> Columns:
        """The forest's arcs, and our parser's where it has none."""
        head, confidence, runner_up = parse(self.parser, shapes)
        given = forest.heads(shapes.chunks)
        kept = given >= 0
        head[kept], confidence[kept], runner_up[kept] = given[kept], 1, -1
        return columns_of(shapes, head, confidence, runner_up)

    def to_part(self) -> Part:
        return Part.of({"tagger": self.tagger.to_part(), "parser": self.parser.to_part()}, backend=self.backend)

    @classmethod
    def from_part(cls, part: Part) -> "Frontend":
        if (backend := part.settings.get("backend", "own")) not in PARSERS:
            raise ValueError(f"{backend!r} is no parser")
        return cls(Scorer.from_part(part["tagger"], 2), Scorer.from_part(part["parser"], 1), backend)


def checked_parser(name: str) -> str:
    """The name of a parser that can run here."""
    if name not in PARSERS:
        raise UsageError(f"unknown parser {name!r}; choose {' or '.join(PARSERS)}")
    if name == "cabocha":
        cabocha.parser()
    return name


def shape(tokens: Tokens, starts: Array, predicates: Array) -> Shapes:
    """Bunsetsu and predicates, from the marks on their tokens."""
    chunks = find_chunks(tokens, starts, predicates)
    return Shapes(tokens, chunks, find_predicates(tokens, chunks, predicates))


def columns_of(shapes: Shapes, head: Array, confidence: Array, runner_up: Array) -> Columns:
    return Columns(shapes.tokens, shapes.chunks, head, confidence, runner_up, shapes.predicates, {Shapes: shapes})


def batches(items: Iterable[_T], size: Callable[[_T], int], limit: int = BATCH) -> Iterator[list[_T]]:
    """Consecutive items, until their sizes reach the limit."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item) + 1
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
