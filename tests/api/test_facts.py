"""What a program needs to mine who did what: negation, and the agent of a passive."""

import pytest

from iida_cache import Resolver
from tests.support import arguments


@pytest.mark.parametrize(
    "ending",
    [
        "殴らない",
        "殴っていない",
        "殴らなかった",
        "殴りません",
        "殴りませんでした",
        "殴らず帰った",
        "殴るまい",
        "殴りませんから",
        "殴っていませんか",
    ],
)
def test_a_negated_verb(resolve, ending):
    assert resolve(f"太郎は次郎を{ending}。").predicates[0].negated


@pytest.mark.parametrize(
    "text",
    [
        "太郎は学生ではない。",
        "この傘は高くない。",
        "部屋は静かじゃありません。",
        "学生ではないから、払う。",
        "社員ではありません。",
    ],
)
def test_a_negated_copula_or_adjective(resolve, text):
    assert resolve(text).predicates[0].to_dict()["negated"] is True


@pytest.mark.parametrize(
    "ending",
    [
        "殴った",
        "殴らなければならない",
        "殴るかもしれない",
        "殴ったに違いない",
        "殴りませんか",
        "殴って逃げなかった",
        "殴るだけでなく蹴った",
        "殴らざるを得なかった",
        "殴らなきゃ",
        "殴らなくちゃ",
    ],
)
def test_a_verb_that_is_not_negated(resolve, ending):
    assert not resolve(f"太郎は次郎を{ending}。").predicates[0].negated


@pytest.mark.parametrize("particle", ["に", "によって", "から"])
def test_the_agent_of_a_passive_is_its_dat(resolver, particle):
    found = arguments(resolver(f"契約は部長{particle}承認された。"))
    assert (found["承認された", "NOM"], found["承認された", "DAT"]) == (("契約", "dep"), ("部長", "dep"))


@pytest.mark.parametrize(
    ("text", "noun"),
    [
        ("荷物は駅から運ばれた。", "駅"),
        ("太郎は部長から聞いた。", "部長"),
        ("彼は社長だから逮捕された。", "社長"),
        ("代表は社員から選ばれた。", "社員"),
    ],
)
def test_a_place_a_reason_or_a_source_is_no_agent(resolve, text, noun):
    assert (noun, "dep") not in [each for (_, case), each in arguments(resolve(text)).items() if case == "DAT"]


def test_an_agent_s_score_does_not_depend_on_the_threshold(default_model):
    found = [Resolver(default_model, min_score=least)("契約は部長によって承認された。") for least in (0.01, 0.5)]
    first, second = ([each.score for each in one.predicates[-1].arguments if each.case == "DAT"] for one in found)
    assert first == second != []
