"""The shipped neural model, beyond what every shipped model is tested for."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("onnxruntime")

import iida_cache
from iida_cache.model_folder import shipped
from iida_cache.neural import extras
from iida_cache.resolvers.model import Model
from tests.support import EXAMPLE

RESTORED = [("NOM", "花子"), ("ACC", "傘")]


def zeros(analysis):
    return [(each.case, each.text) for each in analysis.zeros if each.predicate.lemma == "忘れる"]


def test_the_folder_is_small():
    assert sum(path.stat().st_size for path in (shipped("models") / "neural").iterdir()) <= 20e6


def test_torch_is_never_imported():
    code = (
        f"import sys; from iida_cache.cli import main; main(['resolve', '--model', 'neural', '--text', {EXAMPLE!r}]);"
        "print({'onnxruntime', 'torch', 'transformers', 'sklearn'} & {*sys.modules})"
    )
    output = subprocess.check_output([sys.executable, "-X", "utf8", "-c", code], encoding="utf-8")
    assert output.endswith("{'onnxruntime'}\n")


def test_a_core_install_is_told_what_to_add(cli, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert 'pip install ".[onnx]"' in cli("resolve", "--model", "neural", "--text", EXAMPLE).complaint()


@pytest.mark.parametrize("cache", ["all", "sentences:2", "static:5", "dynamic:5", "dynamic:5,zar=own", "entity:5"])
def test_every_cache_that_holds_both_nouns_restores_them(cache):
    assert zeros(iida_cache.load("neural", cache=cache)(EXAMPLE)) == RESTORED


def test_the_cache_carries_an_antecedent_from_beyond_the_window():
    resolver = iida_cache.load("neural")
    text = "信長は戦国時代の武将である。" + "その後も各地で激しい戦いを続け、多くの城を築いた。" * 90
    assert len(text) > 4 * Model.open("neural").slots.length
    assert [each.text for each in resolver(text).zeros if each.case == "NOM"][-1] == "信長"


@pytest.mark.parametrize(
    ("reply", "subject"),
    [
        ("会議室を予約しました。", "山本"),
        ("電車に乗り遅れました。", "山本"),
        ("原本をなくしてしまいました。", "山本"),
        ("何部作りましたか。", "田中"),
    ],
)
def test_another_speaker_s_i_is_not_taken_for_one_s_own(reply, subject):
    analysis = iida_cache.load("neural")([("田中", "私は資料を印刷しました。"), ("山本", reply)])
    assert [each.speaker for each in analysis.zeros if each.case == "NOM"] == [subject]


def test_the_network_scores_coreference_too():
    text = "花子は駅前で傘を買った。彼女はそれを電車に忘れた。"
    ours, theirs = (iida_cache.load(name)(text).entities for name in ("neural", "joint"))
    assert [[each.text for each in entity.mentions] for entity in ours][:2] == [["花子", "彼女"], ["傘", "それ"]]
    assert ours[0].mentions[1].score != theirs[0].mentions[1].score


@pytest.mark.parametrize("form", ["table", "jsonl", "restored", "html", "csv", "knp", "syncha"])
def test_every_format_is_written(cli, form):
    run = cli("resolve", "--model", "neural", "--text", EXAMPLE, "--to", form)
    assert (run.status, "花子" in run.out, run.err) == (0, True, "")


@pytest.mark.parametrize(("to", "source"), [("knp", "knp"), ("syncha", "cabocha")])
def test_parsed_input_is_resolved(cli, to, source):
    cli("resolve", "--text", EXAMPLE, "--to", to, "-o", "parsed")
    assert "[傘を]" in cli("resolve", "parsed", "--from", source, "--model", "neural", "--to", "restored").out


def test_two_jobs_give_the_same_bytes(cli):
    records = [json.dumps({"text": EXAMPLE + "." * 4000 * (number % 2)}) + "\n" for number in range(20)]
    Path("in.jsonl").write_text("".join(records))
    one, two = (cli("resolve", "in.jsonl", "--model", "neural", "--to", "jsonl", "-j", jobs) for jobs in (1, 2))
    assert one.out.count("\n") == 20
    assert one.out == two.out
