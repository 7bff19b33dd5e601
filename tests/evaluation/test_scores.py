"""The scorer, against cases worked by hand."""

import pytest

from iida_cache import Case
from iida_cache.api.results import analyses_of
from iida_cache.evaluation.frontend import dependency_counts
from iida_cache.evaluation.scores import Score, tally, zero_f1
from iida_cache.resolvers.fillers import AUTHOR, GENERAL, READER, Fillers
from tests.support import Parsed, gold

# Two linked arguments, and four zeros: one intra, two inter and one exophor.
STORY = (
    "花子が>買った 傘を 買った。{ガ:花子,ヲ:傘}",
    "彼女は>困った{=:花子} 駅で 失くして{ガ:彼女,ヲ:傘,ニ:不特定:物} 困った。",
    "泣いた。{ガ:花子}",
    "悲しい。{ガ:著者}",
)
PERFECT = {
    ("買った", "NOM"): "花子",
    ("買った", "ACC"): "傘",
    ("失くして", "NOM"): "彼女",
    ("失くして", "ACC"): "傘",
    ("泣いた", "NOM"): "花子",
    ("悲しい", "NOM"): AUTHOR,
}


def count(answers, **options):
    parsed = Parsed(*STORY)
    fillers = Fillers.empty(parsed.parse)
    for (predicate, case), filler in answers.items():
        code = parsed.row(filler) if isinstance(filler, str) else filler
        fillers.filler[parsed.predicate(predicate), list(Case).index(case)] = code
    counts = tally(parsed.aligned.golds, analyses_of(fillers), **options)
    if not options:
        assert zero_f1(parsed.aligned, fillers.filler) == pytest.approx(counts.score().f1)
    return counts


def test_percentages():
    score = Score(right=3, wrong=1, missed=3)
    assert (score.gold, score.precision, score.recall, score.f1) == (6, 75, 50, 60)
    assert Score(0, 0, 0).f1 == 0


def test_perfect_answers():
    rows = {"dep": 2, "intra": 1, "inter": 2, "exophora": 1, "zero": 4, "all": 6}
    assert {row: count(PERFECT).score(row) for row in rows} == {row: Score(n, 0, 0) for row, n in rows.items()}


def test_no_answers():
    assert count({}).score("all") == Score(0, 0, 6)


def test_another_mention_is_right_and_counts_under_the_golds_type():
    assert count({("失くして", "NOM"): "花子"}).score("intra") == Score(1, 0, 0)


def test_a_wrong_answer_counts_where_it_lies_and_the_slot_as_missed():
    counts = count(PERFECT | {("泣いた", "NOM"): READER})
    assert [*map(counts.score, ("inter", "exophora", "zero"))] == [Score(1, 0, 1), Score(1, 1, 0), Score(3, 1, 1)]


def test_a_wrong_linked_answer_is_no_wrong_zero():
    counts = count(PERFECT | {("失くして", "ACC"): "駅"})
    assert (counts.score("dep"), counts.score("zero")) == (Score(2, 1, 0), Score(3, 0, 1))


def test_filling_an_empty_slot_is_wrong():
    assert count(PERFECT | {("泣いた", "ACC"): "傘"}).score("inter") == Score(2, 1, 0)


def test_an_optional_slot_earns_nothing():
    assert count(PERFECT | {("失くして", "DAT"): GENERAL}) == count(PERFECT)


def test_cases_are_scored_apart():
    counts = count({("失くして", "ACC"): "傘"})
    assert (counts.score("zero", [Case.NOM]), counts.score("zero", [Case.ACC])) == (Score(0, 0, 3), Score(1, 0, 0))


def test_in_text_ignores_exophoric_answers():
    assert count(PERFECT | {("泣いた", "NOM"): READER}, in_text=True).score("exophora") == Score(0, 0, 1)


@pytest.mark.parametrize(
    ("parse", "right_wrong_missed"),
    [
        ("猫が>食べた 池の 魚を 食べた。", (3, 0, 0)),
        ("猫が 池の 魚を 食べた。", (2, 1, 1)),
        ("猫が>食べた 池の魚を 食べた。", (1, 1, 2)),
    ],
)
def test_an_arc_needs_the_right_head_and_boundaries(parse, right_wrong_missed):
    assert dependency_counts([gold("猫が>食べた 池の 魚を 食べた。")], Parsed(parse).parse) == right_wrong_missed
