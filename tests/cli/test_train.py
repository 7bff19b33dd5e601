"""`train` on a tiny corpus, and then `evaluate` and `resolve` with what it wrote."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import knp, stories


def manifest(folder):
    return json.loads((folder / "model.json").read_bytes())


def test_training_twice_gives_the_same_model(cli, kind, tiny_corpus, tiny_model):
    run = cli("train", tiny_corpus, "--model", kind, "-o", "again")
    assert (run.status, run.out) == (0, "")
    assert run.err.endswith("Wrote again\n")
    first, second = manifest(tiny_model), manifest(Path("again"))
    del first["training"]["command"], second["training"]["command"]
    assert first == second  # the checksums of all arrays included


def test_a_model_records_how_it_was_made(kind, tiny_model):
    about = manifest(tiny_model)
    assert (about["kind"], about["convention"]) == (kind, "written")
    assert about["training"]["command"].startswith("iida-cache train ")
    assert (about["training"]["train_documents"], about["training"]["dev_documents"]) == (28, 4)


def test_the_model_has_learned_its_corpus(cli, tiny_corpus, tiny_model):
    report = json.loads(cli("evaluate", tiny_corpus, "--model", tiny_model, "--json").out)
    assert (report["split"], report["documents"], report["zero"]["gold"]) == ("test", 4, 16)
    assert min(report["dependency_f1"], report["dep"]["f1"], report["zero"]["f1"]) >= 70


def test_resolving_with_it(cli, tiny_model):
    run = cli("resolve", "--text", "店で花子は傘を買った。すぐに壊した。", "--model", tiny_model)
    assert ["壊した", "NOM", "[花子]", "inter"] in [line.split()[:4] for line in run.out.splitlines()]


def test_evaluate_prints_each_type_and_case(cli, tiny_corpus, tiny_model):
    options = "--split", "all", "--given", "parses", "--cache", "entity:3,zar=gold", "--in-text"
    run = cli("evaluate", tiny_corpus, "--model", tiny_model, *options)
    heading, header, *rows, footing = run.out.strip().splitlines()
    assert heading.endswith(f"all, {len([*stories()])} documents")
    assert header.split()[4::2] == ["NOM", "ACC", "DAT"]
    assert [row.split()[0] for row in rows[:6]] == ["dep", "intra", "inter", "exophora", "zero", "all"]
    assert "coreference" in rows[6]
    assert footing.startswith("dependency F1 100.0")


def test_evaluate_refuses_a_model_of_the_other_convention(cli, tiny_corpus, model_copy):
    (model_copy / "model.json").write_text(json.dumps(manifest(model_copy) | {"convention": "active"}))
    run = cli("evaluate", tiny_corpus, "--model", model_copy)
    assert (run.status, run.out) == (1, "")
    assert "active verb's cases" in run.complaint()


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("evaluate lost", 1, "no corpus at 'lost'"),
        ("evaluate mine --split valid", 2, "unknown split"),
        ("evaluate mine --given luck", 2, "--given"),
        ("evaluate mine --min-score nan", 2, "between 0 and 1"),
        ("train mine", 2, "--output"),
        ("train lost -o out", 1, "no corpus at 'lost'"),
        ("train mine -o out --model best", 2, "unknown kind"),
        ("train mine -o out --cache lru:3", 2, "unknown cache"),
        ("train mine -o out --raw lost.txt", 1, "no raw text"),
        ("train mine -o out --features lost", 2, "--features"),
        ("train mine -o mine", 1, "not a model folder"),
    ],
)
def test_refusals_come_before_any_work(cli, tiny_corpus, command, status, cause):
    shutil.copytree(tiny_corpus, "mine")
    run = cli(*command.split())
    assert (run.status, run.out, Path("out").exists()) == (status, "", False)
    assert cause in run.complaint()


def test_a_corpus_without_arguments(cli):
    for name in "abc":
        Path(f"{name}.knp").write_text(knp("猫が 来た。"), encoding="utf-8")
    run = cli("train", ".", "-o", "out")
    assert run.status == 1
    assert "has no predicate" in run.err.splitlines()[-1]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("frontend", "[tagger", "cannot read"),
        ("frontend", "", "[tagger] of frontend.toml"),
        ("frontend", '[tagger]\ntemplates = ["w0.hue"]', "w0.hue"),
        ("frontend", '[tagger]\ntemplates = ["w0.pos"]\nrecipe = { speed = 1 }', "bad recipe"),
        ("frontend", '[tagger]\ntemplates = ["w0.pos"]\nrecipe = { batch = 0 }', "bad recipe"),
        ("frontend", '[tagger]\ntemplates = ["w0.pos"]\nrecipe = { bits = "18" }', "bad recipe"),
        ("lexicon", "[nouns]", "counters"),
        ("jiont", "", "jiont.toml"),
    ],
)
def test_a_bad_feature_file(cli, tiny_corpus, name, content, cause):
    Path(f"{name}.toml").write_text(content)
    run = cli("train", tiny_corpus, "--features", ".", "-o", "out")
    assert run.status == 1
    assert cause in run.err.splitlines()[-1]


def test_another_programs_model_folder_is_left_alone(cli, tiny_corpus):
    Path("theirs").mkdir()
    Path("theirs/model.json").write_text('{"modelTopology": 1}')
    assert "not a model folder" in cli("train", tiny_corpus, "-o", "theirs").complaint()
    assert Path("theirs/model.json").read_text() == '{"modelTopology": 1}'
