import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import ablate
import cache_size
import cross_validate
import pytest
from harness import lab

from iida_cache import __version__
from iida_cache.model_folder import shipped

ROOT = Path(__file__).parents[2]
PNG = b"\x89PNG"


def trials_run(capsys):
    return int(re.search(r"(\d+) of \d+ trials to run", capsys.readouterr().err)[1])


def test_cache_size_counts_what_each_cache_keeps(run, rows, tmp_path):
    raw = tmp_path / "text.txt"
    raw.write_text("花子は傘を買った。電車に忘れた。\n" * 12, encoding="utf-8")
    caches = ["sentences:1", "centering", "entity:1", "dynamic:2,zar=own"]
    assert run(cache_size, *(f"--cache={cache}" for cache in caches), "--raw", raw) == 0
    found = {row["cache"]: row for row in rows("cache_size.csv")}
    kept = {cache: (float(row["kept"]), float(row["coverage"]), int(row["matches"])) for cache, row in found.items()}
    assert kept["all"] == (3.5, 1, 50)
    assert kept["sentences:1"] == (2, 0.5, 20)
    assert kept["centering"] == (1.5, 1, 10)
    assert kept["entity:1"] == (1, 1, 0)
    assert (found["all"]["accuracy"], found["sentences:1"]["coverage_change_high"]) == ("1.0", "-0.5")
    assert "Of the 20 inter-sentential zeros, 20% have a first" in (tmp_path / "out/cache_size.md").read_text("utf-8")
    assert {(row["cache"], row["length"]) for row in rows("document_length.csv")} == {
        (cache, length) for cache in [*caches, "all"] for length in ("10", "20")
    }
    assert all((tmp_path / "out" / name).read_bytes()[:4] == PNG for name in ("coverage.png", "document_length.png"))


def test_the_policy_in_the_docs_joins_the_table_and_is_run_again_when_edited(run, rows, tmp_path, capsys):
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/caches.md").read_text("utf-8"), re.DOTALL)[1]
    for text, expected in ((code, 20), (code, 0), (code + "# edited\n", 5)):
        (tmp_path / "mine.py").write_text(text, encoding="utf-8")
        assert run(cache_size, "--cache", f"{tmp_path / 'mine.py'}:Recent") == 0
        assert trials_run(capsys) == expected
    found = [(row["cache"], row["coverage"]) for row in rows("cache_size.csv")]
    assert found == [(name, "1.0") for name in ("Recent", "recent:10", "first-person:10", "all")]
    assert run(cross_validate, "--cache", f"{tmp_path / 'mine.py'}:Recent") == 0
    assert rows("cross_validate.csv")[0]["cache"] == "Recent"


def test_a_table_names_its_command_and_every_zero_has_a_prediction(run, stories, tmp_path):
    assert run(cache_size, "--cache", "sentences:1", "-j", 1) == 0
    command = f"python experiments/cache_size.py --corpus {stories} --cache sentences:1"
    assert f"iida-cache {__version__} with `{command}`" in (tmp_path / "out/cache_size.md").read_text("utf-8")
    lines = [*map(json.loads, (tmp_path / "out/cache_size.jsonl").read_text("utf-8").splitlines())]
    found = {(each["predicate"]["text"], each["right"]) for each in lines if each["system"] == "sentences:1"}
    assert (len(lines), found) == (4 * 20, {("壊し", True), ("帰っ", False)})
    assert {each["answer"]["text"] for each in lines if each["system"] == "all"} == {
        "花子",
        "太郎",
        "先生",
        "店長",
        "私",
    }


@pytest.mark.parametrize("words", [["--cases", "nom", "acc"], ["--model", "joint", "--parser", "own"]])
def test_cross_validation_pools_its_folds(run, rows, tmp_path, words):
    assert run(cross_validate, "--cache", "all", *words) == 0
    pooled, *folds = rows("cross_validate.csv")
    assert [row["fold"] for row in folds] == list("12345")
    assert int(pooled["zeros"]) == sum(int(row["zeros"]) for row in folds) == (30 if "acc" in words else 20)
    assert float(pooled["F1"]) > 50
    assert len(rows("recall_precision.csv")) > 10
    assert (tmp_path / "out/recall_precision.png").read_bytes()[:4] == PNG


def test_every_feature_of_the_paper_is_one_that_we_use(stories):
    laboratory = lab.Lab(lab.Options("").parse_args(["--corpus", str(stories)]))
    assert len(ablate.used(laboratory, ablate.TABLE1, "cache", ["dynamic"])) == 9
    assert len(ablate.used(laboratory, ablate.TABLE2, "iida2009", ["intra", "inter"])) == 17
    assert "SENT_DIST" not in ablate.used(laboratory, ablate.TABLE1, "cache", ["static"])


def test_ablation_finds_the_one_feature_that_matters(run, rows, tmp_path, monkeypatch):
    (tmp_path / "cache.toml").write_text('[dynamic]\ntemplates = ["np.marker", "np.in_quote", "gap.chain_num"]\n')
    monkeypatch.setattr(ablate, "TABLE2", {"NE": ["ne"]})
    assert run(ablate, "--cache", "dynamic:1", "--features", tmp_path) == 0
    found = {(row["measure"], row["feature"]): row for row in rows("ablate.csv")}
    assert float(found["coverage", "CASE_MARKER"]["change"]) < float(found["coverage", "IN_QUOTE"]["change"]) == 0
    assert found["coverage", "CHAIN_NUM"]["cache"] == "dynamic:1,zar=gold"
    assert {("accuracy", "NE"), ("F1", "NE")} < found.keys()
    assert (tmp_path / "out/ablate.png").read_bytes()[:4] == PNG


def test_the_command_gives_the_same_scores_with_two_processes(run, rows, stories, tmp_path):
    assert run(cross_validate, "--cache", "dynamic:1") == 0
    words = ["--corpus", stories, "--cache", "dynamic:1", "-j", "2", "-o", tmp_path / "again"]
    subprocess.run([sys.executable, ROOT / "experiments/cross_validate.py", *words], check=True, cwd=ROOT)
    for name in ("cross_validate.csv", "recall_precision.csv", "cross_validate.md"):
        assert (tmp_path / "out" / name).read_bytes() == (tmp_path / "again" / name).read_bytes()


def test_an_interrupted_run_goes_on_where_it_stopped(run, rows, tmp_path, monkeypatch, capsys):
    work = lab._work

    def interrupted(setup, trial, number, path):
        if number == 3:  # each fold has a trial for `all` and for each baseline
            raise KeyboardInterrupt
        work(setup, trial, number, path)

    with monkeypatch.context() as patch:
        patch.setattr(lab, "_work", interrupted)
        assert run(cache_size, "--cache", "all") == 130
    assert trials_run(capsys) == 15
    assert not (tmp_path / "out/cache_size.csv").exists()
    next((tmp_path / "out/.progress").glob("*.json")).write_text('{"docum')
    assert run(cache_size, "--cache", "all") == 0
    assert trials_run(capsys) == 7
    assert rows("cache_size.csv")[-1]["matches"] == "50"


def test_progress_is_not_reused_after_anything_changes(write_corpus, tmp_path):
    features = shutil.copytree(shipped("features"), tmp_path / "features")

    def path(*words):
        chosen = lab.Options("").parse_args(["--corpus", str(tmp_path), "--features", str(features), *words])
        return lab.Lab(chosen)._path(lab.Trial(cache_size.identification, ["all"]), 0).name

    write_corpus(tmp_path)
    paths = [path(), path("--seed", "1"), path("--cases", "ACC"), path("--parser", "own"), path("--model", "joint")]
    assert path("-j", "2") == paths[0]
    for edited, old, new in ((features / "cache.toml", "cost = ", "cost = 1"), (tmp_path / "0.knp", "雨", "雪")):
        edited.write_text(edited.read_text("utf-8").replace(old, new), encoding="utf-8")
        paths.append(path())
    assert len(set(paths)) == len(paths)


@pytest.mark.parametrize(
    ("script", "words", "message"),
    [
        (cache_size, ["--corpus", "nowhere"], "there is no corpus"),
        (cache_size, ["--cache", "lru:3"], "unknown cache"),
        (cache_size, ["--cache", "nowhere.py:Mine"], "cannot read the policy's file"),
        (cache_size, ["--cache", f"{ROOT / 'experiments/harness/report.py'}:Mine"], "no class or object 'Mine'"),
        (cache_size, ["--against", "entity:3"], "none of the caches"),
        (cache_size, ["--raw", "nowhere.txt"], "no raw text"),
        (cross_validate, ["--cases", "DAT"], "no inter-sentential zero in DAT"),
        (cross_validate, ["--model", "bert"], "invalid choice"),
        (cross_validate, ["-j", "0"], "number of processes"),
        (cross_validate, ["--output", __file__], "cannot write"),
        (ablate, ["--cache", "all"], "no features to leave out"),
    ],
)
def test_a_mistake_gets_one_line(run, capsys, script, words, message):
    assert run(script, *words) in (1, 2)
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_missing_matplotlib_is_told_before_any_work(run, capsys, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert run(ablate) == 2
    assert ".[experiments]" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
