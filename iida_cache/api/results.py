"""Converts a batch's results from arrays into `Analysis`, `Predicate` and `Argument` objects."""

from itertools import pairwise
from operator import attrgetter

import numpy as np

from iida_cache.api.analysis import Analysis
from iida_cache.arguments import Argument, ArgumentType, Case, Predicate, Referent, Voice
from iida_cache.document import Parse
from iida_cache.frontend.predicates import dictionary_forms
from iida_cache.resolvers.fillers import EXOPHORS, NONE, Fillers

_CASES, _TYPES, _VOICES = list(Case), list(ArgumentType), list(Voice)
_HEAD = attrgetter("head")
_REFERENTS = dict(zip(EXOPHORS, Referent, strict=True))


def analyses_of(fillers: Fillers) -> list[Analysis]:
    """Return an Analysis for each document of the batch, with ids that count from 1."""
    parse = fillers.parse
    spans, bounds = list(map(tuple, parse.tokens.sentence_span.tolist())), parse.tokens.document_sentences.tolist()
    predicates, starts = _predicates(parse), parse.sentence_predicates
    _add_arguments(predicates, fillers)
    analyses = []
    for document, (first, stop) in zip(parse.documents(), pairwise(bounds), strict=True):
        own = sorted(predicates[starts[first] : starts[stop]], key=_HEAD)  # parentheticals are stored out of order
        analyses.append(Analysis(str(document.row + 1), document.text, spans[first:stop], own, document))
    return analyses


def _predicates(parse: Parse) -> list[Predicate]:
    tokens, found = parse.tokens, parse.predicates
    owner, start, end, texts = tokens.document[found.token], tokens.start, tokens.end, tokens.texts
    sentence = tokens.sentence_index[parse.chunks.sentence[found.chunk]]
    offsets = start[found.first], end[found.stop - 1], start[found.token], end[found.token]
    rows = zip(*np.array([owner, *offsets, sentence, found.voice]).tolist(), strict=True)
    return [
        Predicate(texts[text][a:b], lemma, (a, b), (c, d), number, _VOICES[voice], [])
        for (text, a, b, c, d, number, voice), lemma in zip(rows, dictionary_forms(tokens, found), strict=True)
    ]


def _add_arguments(predicates: list[Predicate], fillers: Fillers) -> None:
    tokens, chunks = fillers.parse.tokens, fillers.parse.chunks
    slots = np.nonzero(fillers.filler != NONE)
    filler = fillers.filler[slots]
    first, noun = chunks.phrase[np.maximum(filler, 0)], chunks.noun[np.maximum(filler, 0)]
    offsets = tokens.start[first], tokens.start[noun], tokens.end[noun]
    table = np.array([*slots, fillers.types()[slots], filler, tokens.document[noun], *offsets]).tolist()
    for number, case, kind, code, text, start, head, end, score in zip(
        *table, fillers.score[slots].tolist(), strict=True
    ):
        predicate = predicates[number]
        if code < 0:
            argument = Argument(predicate, _CASES[case], _TYPES[kind], score, referent=_REFERENTS[code])
        else:
            phrase = tokens.texts[text][start:end]
            argument = Argument(predicate, _CASES[case], _TYPES[kind], score, phrase, (start, end), (head, end))
        predicate.arguments.append(argument)
