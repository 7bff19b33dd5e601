"""Precision, recall and F1 of arguments, by type and case. docs/accuracy.md gives the rules."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from iida_cache.api.analysis import Analysis
from iida_cache.arguments import ArgumentType, Case, Referent
from iida_cache.arrays import Array
from iida_cache.corpora.aligned import AlignedGold
from iida_cache.corpora.gold import Gold

ROWS = {
    **{str(kind): (kind,) for kind in ArgumentType},
    "zero": (ArgumentType.INTRA, ArgumentType.INTER, ArgumentType.EXOPHORA),
    "all": tuple(ArgumentType),
}


@dataclass(frozen=True)
class Score:
    """Counts of answers, with precision, recall and F1 as percentages."""

    right: int
    wrong: int
    missed: int

    @property
    def gold(self) -> int:
        return self.right + self.missed

    @property
    def precision(self) -> float:
        return 100 * self.right / max(self.right + self.wrong, 1)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.right / max(self.right + self.wrong + self.gold, 1)


class Outcome(NamedTuple):
    """The verdict on one required slot or one wrong answer."""

    case: Case
    type: ArgumentType
    verdict: str  # right, wrong or missed


class Tally(Counter[Outcome]):
    def score(self, row: str = "zero", cases: Iterable[Case] = Case) -> Score:
        keys = [(case, kind) for case in cases for kind in ROWS[row]]
        return Score(*(sum(self[Outcome(*key, verdict)] for key in keys) for verdict in ("right", "wrong", "missed")))


def phrase_answers(gold: Gold, analysis: Analysis) -> list[tuple[int, Case, int | Referent]]:
    """Map each predicted argument onto the gold: (predicate's base phrase, case, filler's base phrase or referent)."""
    at = gold.phrase_at
    return [
        (int(at[predicate.head[1] - 1]), each.case, each.referent or int(at[(each.head or predicate.head)[1] - 1]))
        for predicate in analysis.predicates
        for each in predicate.arguments
    ]


def tally(golds: Iterable[Gold], analyses: Iterable[Analysis], *, in_text: bool = False) -> Tally:
    """Count the outcomes in all documents. With `in_text`, exophoric answers are ignored."""
    counts = Tally()
    for gold, analysis in zip(golds, analyses, strict=True):
        accepted = accepted_answers(gold)
        answers = {each for each in phrase_answers(gold, analysis) if not (in_text and isinstance(each[2], Referent))}
        filled = {(predicate, case) for predicate, case, _ in answers & accepted}
        counts.update(Outcome(case, _position(gold, at, filler), "wrong") for at, case, filler in answers - accepted)
        for slot in gold.slots:
            if slot.type:
                counts[
                    Outcome(slot.case, slot.type, "right" if (slot.predicate, slot.case) in filled else "missed")
                ] += 1
    return counts


def accepted_answers(gold: Gold) -> set[tuple[int, Case, int | Referent]]:
    return {(slot.predicate, slot.case, filler) for slot in gold.slots for filler in slot.phrases | slot.referents}


def _position(gold: Gold, predicate: int, filler: int | Referent) -> ArgumentType:
    if isinstance(filler, Referent):
        return ArgumentType.EXOPHORA
    return gold.relation(predicate, filler) if min(predicate, filler) >= 0 else ArgumentType.INTRA


def zero_f1(aligned: AlignedGold, filler: Array) -> float:
    """Compute zero F1 directly from a (predicates, cases) array of fillers. It is fast enough for threshold search."""
    right, counted = aligned.verdicts(filler)
    return 200 * (right & counted).sum() / max(counted.sum() + aligned.zeros, 1)
