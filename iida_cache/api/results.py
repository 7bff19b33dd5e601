"""Converts a batch's results from arrays into `Analysis`, `Predicate` and `Argument` objects."""

from itertools import pairwise
from operator import attrgetter

import numpy as np

from iida_cache.api.analysis import Analysis
from iida_cache.arguments import Argument, ArgumentType, Case, Predicate, Referent, Voice
from iida_cache.document import Parse
from iida_cache.frontend.predicates import dictionary_forms
from iida_cache.frontend.speech import Dialogue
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
        turns = [*parse.tokens.turns[document.row]]
        analyses.append(Analysis(str(document.row + 1), document.text, spans[first:stop], own, document, None, turns))
        if turns:
            _name_speakers(own, Dialogue(turns), _persons(fillers, document.bunsetsu_rows))
    return analyses


def _persons(fillers: Fillers, bunsetsu: range) -> dict[int, Referent]:
    """Whether each word such as 私 or あなた stands for its own speaker or the listener, by the word's offset."""
    parse, person = fillers.parse, fillers.person[bunsetsu.start : bunsetsu.stop]
    rows = np.flatnonzero(person)
    starts = parse.tokens.start[parse.chunks.noun[bunsetsu.start + rows]]
    return {start: _REFERENTS[code] for start, code in zip(starts.tolist(), person[rows].tolist(), strict=True)}


def _name_speakers(predicates: list[Predicate], dialogue: Dialogue, persons: dict[int, Referent]) -> None:
    """Say which participant each argument is: by its exophor, by a word such as 私, or by name."""
    for predicate in predicates:
        for argument in predicate.arguments:
            start = (argument.head or predicate.head)[0]
            person = argument.referent or persons.get(start)
            if person is Referent.AUTHOR:
                argument.speaker = dialogue.speaker(start)
            elif person is Referent.READER:
                argument.speaker = dialogue.listener(start)
            elif argument.text:
                argument.speaker = dialogue.named(argument.text)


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
    offsets = (
        tokens.start[first],
        tokens.start[noun],
        tokens.end[noun],
        tokens.end[chunks.phrase_last[np.maximum(filler, 0)]],
    )
    table = np.array([*slots, fillers.types()[slots], filler, tokens.document[noun], *offsets]).tolist()
    for number, case, kind, code, text, start, head, head_end, end, score in zip(
        *table, fillers.score[slots].tolist(), strict=True
    ):
        predicate = predicates[number]
        if code < 0:
            argument = Argument(predicate, _CASES[case], _TYPES[kind], score, referent=_REFERENTS[code])
        else:
            phrase = tokens.texts[text][start:end]
            argument = Argument(predicate, _CASES[case], _TYPES[kind], score, phrase, (start, end), (head, head_end))
        predicate.arguments.append(argument)
