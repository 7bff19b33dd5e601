"""The adapter, against a stand-in for cabocha-python."""

import json
import pickle
import re
import shlex
import sys
import threading
from pathlib import Path

import cross_validate
import pytest
from hypothesis import given

import iida_cache
from iida_cache.extractors.bunsetsu import PERSON
from iida_cache.frontend import cabocha
from iida_cache.resolvers.model import Model
from tests.support import assert_well_formed, described, knp, result
from tests.test_properties import seeded, texts

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs" / "cabocha.md").read_text(encoding="utf-8")
TEXT = "ポチは隣の家の庭で骨を見つけた。すぐに埋めた。"


@pytest.fixture
def missing(monkeypatch):
    monkeypatch.setattr(cabocha, "_local", threading.local())
    monkeypatch.setitem(sys.modules, "CaboCha", None)


@pytest.fixture
def stand_in(missing, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tests" / "stand_ins")
    del sys.modules["CaboCha"]
    return __import__("CaboCha")


def arcs(analysis):
    return [(each.text, each.head and each.head.text) for each in analysis.document.sentences[0].bunsetsu]


def test_its_bunsetsu_and_heads_are_used(stand_in, resolve):
    expected = [(text, "見つけた。") for text in ("ポチは", "隣の", "家の", "庭で", "骨を")] + [("見つけた。", None)]
    assert arcs(iida_cache.load(parser="cabocha")(TEXT)) == expected != arcs(resolve(TEXT))


def test_its_named_entities_come_before_the_dictionarys_tags(stand_in):
    def classes(parser):
        model = Model.open("joint", parser=parser)
        return described(model, "ポチが京都で吠えた。").bunsetsu.ne.tolist()

    own, theirs = classes("own"), classes("cabocha")
    assert theirs[0] == PERSON != own[0]
    assert theirs[1] == own[1] != 0


def test_any_text_keeps_true_offsets_whatever_the_batch(stand_in):
    resolver = iida_cache.load(parser="cabocha")

    @seeded(60)
    @given(texts)
    def check(text):
        assert_well_formed(alone := resolver(text), text)
        assert result([*resolver.pipe([TEXT, text, TEXT])][1]) == result(alone)

    check()


def test_the_choice_survives_pickling(stand_in):
    model = pickle.loads(pickle.dumps(Model.open("joint", parser="cabocha")))
    assert arcs(iida_cache.Resolver(model)(TEXT))[1] == ("隣の", "見つけた。")


def test_a_model_remembers_the_parser_that_it_was_trained_with(stand_in, cli, tiny_corpus):
    assert cli("train", tiny_corpus, "--parser", "cabocha", "-o", "mine").status == 0
    assert "--parser cabocha" in Model.open("mine").training["command"]
    assert arcs(iida_cache.load("mine")(TEXT))[1] == ("隣の", "見つけた。")
    assert Model.open("mine", parser="own").frontend.backend == "own"


def test_evaluate(stand_in, cli, tmp_path):
    (tmp_path / "1.knp").write_text(knp("隣の 家の 猫が 来た。{ガ:猫}"), encoding="utf-8")
    own, theirs = (
        json.loads(cli("evaluate", tmp_path, "--split", "all", "--json", "--parser", name).out)
        for name in ("own", "cabocha")
    )
    assert theirs["dependency_f1"] == 33.3 < own["dependency_f1"]
    assert "drop --parser" in cli("evaluate", tmp_path, "--given", "parses", "--parser", "cabocha").complaint()


def test_an_experiment(stand_in, tiny_corpus, tmp_path):
    words = ["--corpus", tiny_corpus, "--parser", "cabocha", "--cache", "all", "--output", tmp_path]
    assert cross_validate.main([*map(str, words)]) == 0
    assert "CaboCha's parses" in (tmp_path / "cross_validate.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", [["resolve", "--text", TEXT], ["evaluate", "kwdlc"], ["train", "kwdlc", "-o", "m"]])
def test_when_it_is_missing_the_error_says_how_to_get_it(missing, cli, command):
    run = cli(*command, "--parser", "cabocha")
    assert run.status == 2
    assert 'pip install ".[cabocha]"' in run.complaint()


def test_a_model_of_its_own_that_is_missing_shows_on_loading(stand_in, monkeypatch):
    monkeypatch.setattr(stand_in.Parser, "parse", lambda self, text: None)
    with pytest.raises(iida_cache.ModelError, match=r"does not start \(format error\).*cabocharc"):
        iida_cache.load(parser="cabocha")


def test_a_failed_parse_is_an_error(stand_in, monkeypatch):
    resolver = iida_cache.load(parser="cabocha")
    monkeypatch.setattr(stand_in.Parser, "parse", lambda self, text: None)
    with pytest.raises(iida_cache.ModelError, match="cannot parse 'ポチは"):
        resolver(TEXT)


def test_an_unknown_parser():
    with pytest.raises(iida_cache.UsageError, match="choose own or cabocha"):
        iida_cache.load(parser="knp")


def test_the_examples_in_the_guide(stand_in, cli, capsys):
    code, lattice, command = re.findall(r"(?ms)^```\w+\n(.*?)^```$", GUIDE)
    exec(code, {})
    assert "花子" in capsys.readouterr().out
    Path("story.cabocha").write_text(lattice, encoding="utf-8")
    assert json.loads(cli(*shlex.split(command)[1:]).out)["text"] == "猫が来た\n鳴いた"
