"""Lists what a system answered for each zero pronoun, for error analysis and for significance tests of one's own."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from harness.report import write_text
from iida_cache.arguments import ArgumentType, Case, Referent
from iida_cache.arrays import Array
from iida_cache.corpora.aligned import AlignedGold
from iida_cache.resolvers.fillers import AUTHOR, NONE

Prediction = dict[str, Any]


def predictions(aligned: AlignedGold, filler: Array, slots: Array, **marks: Array) -> list[Prediction]:
    """Describe the answers in `slots`. Every array is (predicates, cases), and each of `marks` becomes a key."""
    parse, right = aligned.parse, aligned.verdicts(filler)[0] & (filler != NONE)
    tokens, types, cases, referents = parse.tokens, [*ArgumentType], [*Case], [*Referent]

    def word(token: int) -> dict[str, Any]:
        start, end = int(tokens.start[token]), int(tokens.end[token])
        return {"text": tokens.texts[tokens.document[token]][start:end], "span": [start, end]}

    def answer(code: int) -> dict[str, Any] | str | None:
        return word(parse.chunks.noun[code]) if code >= 0 else None if code == NONE else referents[AUTHOR - code]

    return [
        {
            "document": aligned.golds[tokens.document[token := parse.predicates.token[row]]].id,
            "predicate": word(token),
            "case": cases[case],
            "gold_type": types[kind] if (kind := aligned.type[row, case]) >= 0 else None,
            "answer": answer(filler[row, case]),
            **{name: bool(mark[row, case]) for name, mark in {"right": right, **marks}.items()},
        }
        for row, case in np.argwhere(slots)
    ]


def write_predictions(path: Path, systems: Mapping[str, Iterable[Mapping[str, Any]]]) -> None:
    """Write a line for each prediction in the results of each system: those of its folds, or of its seeds."""
    lines = (
        json.dumps({"system": name, "run": run, **each}, ensure_ascii=False) + "\n"
        for name, results in systems.items()
        for run, result in enumerate(results)
        for each in result["predictions"]
    )
    write_text(path, "".join(lines))
