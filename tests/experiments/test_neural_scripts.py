import json
import re

import pytest

pytest.importorskip("torch")
pytest.importorskip("transformers")

import ablate_neural
import neural_cache
import pzero
from harness import neural_lab
from harness.breakdown import measure
from harness.pretraining import nearest_is_right
from harness.significance import permutation_test

from iida_cache.cli import main
from iida_cache.frontend.source import Source
from iida_cache.training.neural.prepared import Prepared
from tests.neural.tiny import RAW, roberta
from tests.support import gold


@pytest.fixture
def small(tiny_corpus, tmp_path):
    (tmp_path / "encoder").mkdir()
    encoder = roberta(tmp_path / "encoder")
    return ["--corpus", tiny_corpus, "--encoder", encoder, "--preset", "small", "--updates", 1, "--documents", 2]


def test_pzero_gives_every_row_and_does_nothing_twice(run, rows, small, tmp_path, monkeypatch):
    raw = tmp_path / "raw.jsonl"
    raw.write_text("".join(json.dumps({"text": text}) + "\n" for text in RAW), encoding="utf-8")
    words = [*small, "--raw", raw, "--pretraining", 1, "--seeds", 1]
    assert run(pzero, *words) == 0
    assert [row["row"] for row in rows("pzero.csv")] == list("defghijk")
    assert len({row["checkpoint"] for row in rows("pzero.csv")}) == 8
    page = (tmp_path / "out" / "pzero.md").read_text(encoding="utf-8")
    assert all(f"## Table {number}" in page for number in (3, 4, 5, 6))
    assert "Footnote 4" in page
    assert re.search(r"\| \(k\) against \(h\) \| \S+ \| – \|", page)  # one seed gives no p-value

    monkeypatch.setattr(neural_lab.Prepared, "open", None)
    assert run(pzero, *words) == 0
    assert (tmp_path / "out" / "pzero.md").read_text(encoding="utf-8") == page


def test_neural_cache_counts_the_tokens_that_each_filter_encodes(run, rows, small):
    assert run(neural_cache, *small, "--model", "as", "--cache", "entity:1", "--seeds", 1) == 0
    shares = {row["resolver"].partition(",")[0]: float(row["share"]) for row in rows("neural_cache_as.csv")}
    assert 0 < shares.pop("compress") < 1
    assert shares == {"no filter": 1, "mask": 1, "joint": 0, "iida2009": 0}


def test_neural_cache_runs_the_shipped_model_under_each_cache(run, rows, tiny_corpus, tmp_path):
    (tmp_path / "mine.py").write_text("from iida_cache.cache.recent import Recent\nLast = Recent(1)")
    caches = ["--cache", "entity:10", "--cache", f"{tmp_path / 'mine.py'}:Last"]
    assert run(neural_cache, "--corpus", tiny_corpus, *caches, "--sentences", 20) == 0
    inter = {row["resolver"]: float(row["inter"]) for row in rows("neural_cache.csv")}
    assert inter["Last"] < inter["entity:10"] == inter["all"]
    assert {path.suffix for path in (tmp_path / "out").iterdir()} == {".csv", ".jsonl", ".md", ".png"}


def test_the_baseline_of_pzero_takes_the_nearest_noun_phrase(default_model):
    parse = default_model.frontend([Source("猫が魚を見た。魚は猫を見た。")])
    assert [*nearest_is_right(parse)] == [True, False]


def test_ablate_neural_takes_out_one_part_at_a_time(small, tiny_corpus, tmp_path, capsys):
    data, checkpoint = str(tmp_path / "data"), str(tmp_path / "checkpoint")
    assert main(["neural", "prepare", str(tiny_corpus), "--encoder", str(tmp_path / "encoder"), "-o", data]) == 0
    parts = [
        (any(e.slots.attributes.any() for e in each.train), any(len(e.labels.links) for e in each.train))
        for _, each in ablate_neural.variants(Prepared.open(tmp_path / "data"))
    ]
    assert parts == [(True, True), (False, True), (True, False)]

    assert main(["neural", "finetune", data, "--model", "one-pass", "--updates", "1", "-o", checkpoint]) == 0
    words = ["--checkpoint", checkpoint, "--corpus", str(tiny_corpus), "--data", data, "--updates", "1"]
    assert ablate_neural.main(words) == 0
    output = capsys.readouterr().out
    assert all(f"| {row} |" in output for row in ("The ensemble in floats", "The network alone", "side-tasks"))


def test_a_mistake_is_named_before_any_training(run, small, capsys):
    assert run(neural_cache, *small, "--cache", "entity") == 2
    assert "needs a size" in capsys.readouterr().err


def test_slots_are_grouped_by_mentions_distance_and_voice(default_model):
    story = gold(
        "花子が>買った 傘を 買った。{ガ:花子,ヲ:傘}", "雨が 降った。{ガ:雨}", "先生に 褒められた。{ガ:花子,ニ:先生}"
    )
    result = measure(default_model, [story])
    groups = {name for name, kinds in result["recall"].items() if kinds["inter"][1]}
    assert groups == {"one mention in the input", "two sentences before", "passive", "all"}
    assert {name: right + missed for name, (right, _, missed) in result["by_distance"].items()} == {
        "1": 0,
        "2": 1,
        "3–5": 0,
        "6+": 0,
    }


def test_the_permutation_test_finds_the_exact_p_value():
    """Of the 20 ways to deal six runs, only the real one and its mirror give so large a difference."""
    assert permutation_test([4, 5, 6], [1, 2, 3]) == 2 / 20
    assert permutation_test([1, 2, 3], [1, 2, 3]) == 1


def test_the_permutation_test_samples_when_there_are_many_seeds():
    assert permutation_test([*range(20, 40)], [*range(20)]) < 1e-4
    assert permutation_test([*range(20)], [*range(20)]) == 1
