"""The scripts that measure the default model, each on a tiny corpus."""

import subprocess
import sys
from pathlib import Path

import ablate_joint
import cache_coverage
import plain_cases
import pytest
import remix_neural
import score_curve

import iida_cache
from tests.support import EXAMPLE

CASE = {"text": "太郎は傘を買った。すぐに壊した。", "predicate": "買った", "case": "ACC", "answers": ["傘"]}


def table(output):
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in output.splitlines() if line[:2] == "| "]
    return {name: cells for name, *cells in rows}


@pytest.mark.parametrize(("answers", "right"), [(["傘"], True), (["傘を"], True), (["太郎", "author"], False)])
def test_a_plain_case_is_judged_by_the_answers_head(resolve, answers, right):
    case = {**CASE, "answers": answers}
    assert plain_cases.is_right(case, plain_cases.answer(case, resolve(case["text"]))) is right


def test_each_plain_case_names_one_predicate_and_answers_that_are_there():
    for case in plain_cases.read_cases():
        assert case["text"].count(case["predicate"]) == 1
        assert all(answer in ("author", "reader") or answer in case["text"] for answer in case["answers"])


def test_plain_cases(capsys):
    plain_cases.main([])
    rows = table(capsys.readouterr().out)
    assert int(rows["all"][0]) == int(rows["odd"][0]) + int(rows["even"][0]) == len(plain_cases.read_cases())


def test_score_curve(tiny_corpus, tmp_path, capsys):
    score_curve.main(["--corpus", str(tiny_corpus), "--split", "train", "--output", str(tmp_path)])
    rows = table(capsys.readouterr().out)
    recalls = [int(rows[str(step)][0].split("/")[1]) for step in score_curve.STEPS]
    assert recalls == sorted(recalls, reverse=True)
    assert recalls[0] > 0
    assert (tmp_path / "score_curve.png").stat().st_size > 0


def test_ablate_joint(tiny_corpus, capsys):
    ablate_joint.main(["--corpus", str(tiny_corpus), "--raw"])
    rows = table(capsys.readouterr().out)
    assert float(rows["The whole model"][0]) > 0
    assert "Base without the hidden layer" in rows


@pytest.mark.skipif(sys.platform == "win32", reason="peak memory is read with the resource module")
def test_benchmark(tiny_corpus, tmp_path):
    (tmp_path / "raw.txt").write_text((CASE["text"] + "\n") * 20, encoding="utf-8")
    script = Path(plain_cases.__file__).with_name("benchmark.py")
    options = ["--corpus", tiny_corpus, "--raw", tmp_path / "raw.txt", "--model", "joint", "--rounds", "1"]
    output = subprocess.check_output([sys.executable, "-X", "utf8", script, *options], encoding="utf-8")
    rows = table(output)
    assert {"MeCab", "joint", "joint: dependencies", "joint: start-up", "joint: a live turn"} <= {*rows}
    assert float(rows["joint: 20 raw documents"][-1]) > 1


def test_cache_coverage(tiny_corpus, capsys):
    cache_coverage.main(["--corpus", str(tiny_corpus), "--split", "train", "--cache", "all", "entity:1"])
    rows = table(capsys.readouterr().out)
    assert float(rows["`all`"][-1]) == 1 >= float(rows["`entity:1`"][-1])
    assert int(rows["Zeros"][-1]) > 0


@pytest.mark.skipif(sys.platform == "win32", reason="peak memory is read with the resource module")
def test_live(tiny_corpus, capsys):
    import live

    live.main(["--corpus", str(tiny_corpus), "--model", "joint", "--turns", "10"])
    rows = table(capsys.readouterr().out)
    assert float(rows["`joint`"][1]) == 100
    assert "10" in rows


def test_remix_neural(tiny_corpus, tmp_path):
    pytest.importorskip("onnxruntime")
    remix_neural.main(["--corpus", str(tiny_corpus), "-o", str(tmp_path / "mixed")])
    assert [zero.text for zero in iida_cache.load(tmp_path / "mixed")(EXAMPLE).zeros] == ["花子", "傘"]
