"""What a program needs to mine who did what: negation, and the agent of a passive."""

import pytest

from tests.support import arguments


@pytest.mark.parametrize(
    "ending",
    ["殴らない", "殴っていない", "殴らなかった", "殴りません", "殴りませんでした", "殴らず帰った", "殴るまい"],
)
def test_a_negated_verb(resolve, ending):
    assert resolve(f"太郎は次郎を{ending}。").predicates[0].negated


@pytest.mark.parametrize("text", ["太郎は学生ではない。", "この傘は高くない。", "部屋は静かじゃありません。"])
def test_a_negated_copula_or_adjective(resolve, text):
    assert resolve(text).predicates[0].to_dict()["negated"] is True


@pytest.mark.parametrize(
    "ending",
    ["殴った", "殴らなければならない", "殴るかもしれない", "殴ったに違いない", "殴りませんか", "殴って逃げなかった"],
)
def test_a_verb_that_is_not_negated(resolve, ending):
    assert not resolve(f"太郎は次郎を{ending}。").predicates[0].negated


@pytest.mark.parametrize("particle", ["に", "によって", "から"])
def test_the_agent_of_a_passive_is_its_dat(resolver, particle):
    found = arguments(resolver(f"契約は部長{particle}承認された。"))
    assert (found["承認された", "NOM"], found["承認された", "DAT"]) == (("契約", "dep"), ("部長", "dep"))


@pytest.mark.parametrize(("text", "noun"), [("荷物は駅から運ばれた。", "駅"), ("太郎は部長から聞いた。", "部長")])
def test_a_place_or_an_active_verb_s_source_is_no_agent(resolve, text, noun):
    assert (noun, "dep") not in [each for (_, case), each in arguments(resolve(text)).items() if case == "DAT"]
