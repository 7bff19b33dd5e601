"""Converts a batch's results from arrays into `Analysis`, `Predicate` and `Argument` objects."""

from itertools import pairwise
from operator import attrgetter

import numpy as np

from iida_cache.api.analysis import Analysis
from iida_cache.arguments import Argument, ArgumentType, Case, Predicate, Referent, Voice
from iida_cache.document import Parse, Predicates
from iida_cache.frontend.joining import Piece
from iida_cache.frontend.negation import negated
from iida_cache.frontend.predicates import dictionary_forms
from iida_cache.frontend.speech import Dialogue
from iida_cache.resolvers.entities import Entities, Strings
from iida_cache.resolvers.fillers import EXOPHORS, NONE, Fillers

_CASES, _TYPES, _VOICES = list(Case), list(ArgumentType), list(Voice)
_AT_ONCE = 10_000  # arguments whose numbers are Python objects at one time
_HEAD = attrgetter("head")
_REFERENTS = dict(zip(EXOPHORS, Referent, strict=True))


def analyses_of(fillers: Fillers) -> list[Analysis]:
    """Return an Analysis for each document of the batch, with ids that count from 1."""
    parse = fillers.parse
    spans, bounds = list(map(tuple, parse.tokens.sentence_span.tolist())), parse.tokens.document_sentences.tolist()
    predicates, starts = _predicates(parse), parse.sentence_predicates
    entities = [Entities(fillers, row) for row in range(len(parse.tokens.texts))]
    _add_arguments(predicates, fillers, entities)
    analyses = []
    for document, (first, stop) in zip(parse.documents(), pairwise(bounds), strict=True):
        own = sorted(predicates[starts[first] : starts[stop]], key=_HEAD)  # parentheticals are stored out of order
        row, turns = document.row, [*parse.tokens.turns[document.row]]
        analyses.append(
            Analysis(str(row + 1), document.text, spans[first:stop], own, document, None, turns, entities[row])
        )
        if turns:
            _name_speakers(own, Dialogue(turns), _persons(fillers, document.bunsetsu_rows))
    return analyses


def analysis_of_piece(fillers: Fillers, first: int, name: str, text: str, offset: int, entities: Entities) -> Analysis:
    """Return the Analysis of a piece of a stream, whose sentences are those of the parse from `first` on."""
    parse, start = fillers.parse, fillers.parse.sentence_predicates[first]
    predicates = _predicates(parse, start)
    _add_arguments(predicates, fillers, [entities], start)
    for predicate in predicates:
        predicate.sentence -= int(parse.tokens.sentence_index[first])
    if turns := parse.tokens.turns[0]:
        _name_speakers(predicates, Dialogue(turns), _persons(fillers, range(len(parse.chunks))))
    spans, own = (
        [*map(tuple, parse.tokens.sentence_span[first:].tolist())],
        [each for each in turns if each.span[0] >= offset],
    )
    document = Piece(parse, text, range(first, first + len(spans)))
    return Analysis(name, text, spans, sorted(predicates, key=_HEAD), document, None, own, entities, offset)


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
        # In 田中さん、送りましたか the reader and 田中さん are one person, who does not send to himself.
        subject = next((each.speaker for each in predicate.arguments if each.case is Case.NOM), None)
        if subject:
            predicate.arguments[:] = [
                each
                for each in predicate.arguments
                if each.case is Case.NOM or not each.is_zero or each.speaker != subject
            ]


def _predicates(parse: Parse, first: int = 0) -> list[Predicate]:
    tokens, found = parse.tokens, Predicates(*(each[first:] for each in vars(parse.predicates).values()))
    owner, start, end, texts = tokens.document[found.token], tokens.start, tokens.end, tokens.texts
    sentence = tokens.sentence_index[parse.chunks.sentence[found.chunk]]
    offsets = start[found.first], end[found.stop - 1], start[found.token], end[found.token]
    rows = zip(*np.array([owner, *offsets, sentence, found.voice, negated(parse, found)]).tolist(), strict=True)
    shared = Strings()
    return [
        Predicate(shared[texts[text][a:b]], shared[lemma], (a, b), (c, d), number, _VOICES[voice], [], bool(denied))
        for (text, a, b, c, d, number, voice, denied), lemma in zip(rows, dictionary_forms(tokens, found), strict=True)
    ]


def _add_arguments(predicates: list[Predicate], fillers: Fillers, entities: list[Entities], first: int = 0) -> None:
    """`predicates` are those of the parse from `first` on, and `entities` has those of each document."""
    tokens, chunks = fillers.parse.tokens, fillers.parse.chunks
    slots = np.nonzero(fillers.filler != NONE)
    filler = fillers.filler[slots]
    rows = np.maximum(filler, 0)
    noun = chunks.noun[rows]
    offsets = (
        tokens.start[chunks.phrase[rows]],
        tokens.end[chunks.phrase_last[rows]],
        tokens.start[noun],
        tokens.end[noun],
    )
    table = np.array([slots[0] - first, slots[1], fillers.types()[slots], filler, tokens.document[noun], *offsets])
    scores, shared = fillers.score[slots], Strings()
    for at in range(0, len(filler), _AT_ONCE):
        some = zip(*table[:, at : at + _AT_ONCE].tolist(), scores[at : at + _AT_ONCE].tolist(), strict=True)
        for number, case, kind, code, text, start, end, head, head_end, score in some:
            predicate = predicates[number]
            if code < 0:
                argument = Argument(predicate, _CASES[case], _TYPES[kind], score, referent=_REFERENTS[code])
            else:
                span, phrase = (start, end), shared[tokens.texts[text][start:end]]
                own = span if head == start and head_end == end else (head, head_end)
                argument = Argument(
                    predicate, _CASES[case], _TYPES[kind], score, phrase, span, own, None, None, entities[text]
                )
            predicate.arguments.append(argument)
