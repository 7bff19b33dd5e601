"""A policy of the user's own, given as `--cache mine.py:Name`."""

import json
from pathlib import Path

import pytest

import iida_cache

NOTHING = """
class Nothing:
    def start(self):
        return self

    def candidates(self, sentence):
        return []

    def update(self, sentence, answers):
        pass

ready = Nothing()
"""
STORY = "花子は駅前で傘を買った。電車の中に忘れてしまった。"


@pytest.fixture
def mine(cli):
    Path("mine.py").write_text(NOTHING, encoding="utf-8")


@pytest.mark.parametrize("name", ["Nothing", "ready"])
def test_evaluate_takes_a_class_or_an_object(cli, mine, tiny_corpus, name):
    def inter(*words):
        return json.loads(cli("evaluate", tiny_corpus, "--split", "all", "--in-text", "--json", *words).out)["inter"]

    assert inter("--cache", f"mine.py:{name}")["recall"] == 0 < inter()["recall"]


def test_the_output_never_replaces_the_policy(cli, mine):
    assert cli("resolve", "--text", STORY, "--cache", "mine.py:Nothing", "--to", "jsonl", "-o", "mine.py").status
    assert Path("mine.py").read_text(encoding="utf-8") == NOTHING


def test_it_reaches_other_processes(cli, mine):
    Path("in.txt").write_text((STORY + "." * 4000 + "\n") * 20, encoding="utf-8")
    one, two = (cli("resolve", "in.txt", "--lines", "--cache", "mine.py:Nothing", "-j", jobs) for jobs in (1, 2))
    assert (two.status, two.out) == (0, one.out)
    assert "inter" not in two.out


@pytest.mark.parametrize(
    ("cache", "cause"),
    [
        ("mine.py", "the name of the policy"),
        ("mine.py:Other", "no class or object 'Other'"),
        ("gone.py:Nothing", "cannot read"),
        ("broken.py:Nothing", "ZeroDivisionError"),
        ("forgetful.py:Nothing", "start() must return"),
        ("silent.py:Nothing", "Nothing.candidates must give bunsetsu"),
        ("wordy.py:Nothing", "Nothing.candidates must give bunsetsu"),
    ],
)
def test_a_mistake_is_named(cli, mine, cache, cause):
    Path("broken.py").write_text("1 / 0")
    Path("forgetful.py").write_text(NOTHING.replace("return self", "pass"))
    Path("silent.py").write_text(NOTHING.replace("return []", "pass"))
    Path("wordy.py").write_text(NOTHING.replace("return []", "return ['a noun']"))
    assert cause in cli("resolve", "--text", STORY, "--cache", cache).complaint()


def test_a_string_in_python_never_runs_a_file(mine):
    with pytest.raises(iida_cache.UsageError, match="an object in Python"):
        iida_cache.load(cache="mine.py:Nothing")
