import pytest

from iida_cache.api.results import analyses_of
from iida_cache.resolvers.fillers import AUTHOR, Fillers
from tests.support import Parsed


@pytest.fixture
def fillers():
    parsed = Parsed("予算案だ。", "部長は>帰った 会議に 提出して{ガ:部長} 帰った。{ガ:著者}")
    fillers = Fillers.empty(parsed.parse)
    fillers.filler[0] = [parsed.row("部長"), parsed.row("予算案"), parsed.row("会議")]
    fillers.filler[1, 0], fillers.score[:] = AUTHOR, 0.5
    return fillers


def test_the_json_result(fillers):
    assert analyses_of(fillers)[0].to_dict() == {
        "format": 1,
        "id": "1",
        "text": "予算案だ。\n部長は会議に提出して帰った。",
        "sentences": [[0, 5], [6, 20]],
        "predicates": [
            {
                "text": "提出して",
                "lemma": "提出する",
                "span": [12, 16],
                "head": [12, 14],
                "sentence": 1,
                "voice": "active",
                "negated": False,
                "arguments": [
                    {
                        "case": "NOM",
                        "type": "intra",
                        "text": "部長",
                        "span": [6, 8],
                        "head": [6, 8],
                        "score": 0.5,
                        "entity": 1,
                    },
                    {
                        "case": "ACC",
                        "type": "inter",
                        "text": "予算案",
                        "span": [0, 3],
                        "head": [2, 3],
                        "score": 0.5,
                        "entity": 0,
                    },
                    {
                        "case": "DAT",
                        "type": "dep",
                        "text": "会議",
                        "span": [9, 11],
                        "head": [9, 11],
                        "score": 0.5,
                        "entity": 2,
                    },
                ],
            },
            {
                "text": "帰った",
                "lemma": "帰る",
                "span": [16, 19],
                "head": [16, 18],
                "sentence": 1,
                "voice": "active",
                "negated": False,
                "arguments": [{"case": "NOM", "type": "exophora", "referent": "author", "score": 0.5}],
            },
        ],
        "entities": [
            {"id": 0, "name": "予算案", "mentions": [{"text": "予算案", "span": [0, 3], "head": [2, 3]}]},
            {"id": 1, "name": "部長", "mentions": [{"text": "部長", "span": [6, 8], "head": [6, 8]}]},
            {"id": 2, "name": "会議", "mentions": [{"text": "会議", "span": [9, 11], "head": [9, 11]}]},
        ],
    }


def test_zeros_are_all_but_the_linked_arguments(fillers):
    assert [(zero.predicate.text, zero.text or zero.referent) for zero in analyses_of(fillers)[0].zeros] == [
        ("提出して", "部長"),
        ("提出して", "予算案"),
        ("帰った", "author"),
    ]


def test_a_cache_is_told_only_the_antecedents_of_zeros(fillers):
    assert (fillers.antecedents(0), fillers.antecedents(1)) == ([], [1, 0])
