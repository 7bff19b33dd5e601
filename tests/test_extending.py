"""Runs the code blocks of docs/extending.md."""

import re
import shlex
import shutil
from pathlib import Path

import iida_cache
from iida_cache.extractors import bunsetsu
from iida_cache.scoring.features import attribute
from tests.support import EXAMPLE, Parsed, assert_well_formed

GUIDE = (Path(__file__).parents[1] / "docs" / "extending.md").read_text(encoding="utf-8")
POLICY, ATTRIBUTE, FEATURES, COMMANDS, DOCUMENT, READER = re.findall(r"(?ms)^```\w+\n(.*?)^```$", GUIDE)


def promised(code):
    """What the comments say that the block prints."""
    return re.findall(r"(?m)^print\(.*\)  # (.*)$", code)


def test_the_policy(capsys):
    exec(POLICY, {})
    assert capsys.readouterr().out.splitlines() == promised(POLICY) != []


def test_the_feature(cli, tiny_corpus, monkeypatch):
    exec(ATTRIBUTE, namespace := dict(vars(bunsetsu)))
    for name, value in vars(namespace["BunsetsuAttributes"]).items():
        if isinstance(value, attribute):
            monkeypatch.setattr(bunsetsu.BunsetsuAttributes, name, value, raising=False)
    assert Parsed("傘を 予算案を 新予算案を").bunsetsu.phrase_length.tolist() == [0, 1, 2]

    path = Path(FEATURES.splitlines()[0].removeprefix("# "))
    path.parent.mkdir()
    path.write_text(FEATURES, encoding="utf-8")
    shutil.copytree(tiny_corpus, "my-corpus")
    assert [cli(*shlex.split(line)[1:]).status for line in COMMANDS.splitlines()] == [0, 0]
    assert "np.phrase_length" in Path("my-model/model.json").read_text(encoding="utf-8")
    assert_well_formed(iida_cache.load("my-model")(EXAMPLE), EXAMPLE)


def test_the_corpus(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("cat.jsonl").write_text(DOCUMENT, encoding="utf-8")
    exec(READER, {})
    assert capsys.readouterr().out.splitlines() == promised(READER) != []
