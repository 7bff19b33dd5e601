import json
import lzma
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import iida_cache
from iida_cache.cli import main
from iida_cache.corpora.recipes import read_recipes
from iida_cache.neural import extras
from iida_cache.neural.konno2021.inputs import Context
from iida_cache.neural.konno2021.resolver import choose
from iida_cache.resolvers.model import Model
from iida_cache.resolvers.ranking import OptionLayout
from iida_cache.training.neural.prepared import Prepared
from tests.neural.tiny import RAW
from tests.support import EXAMPLE

STORY = "店で花子は傘を買った。\nすぐに壊した。"
ODD = [
    "",
    " \n",
    "😀",
    "走った。",
    "\u200b。走れ",
    "猫が" * 400 + "鳴いた",
    "㍿" * 299 + "だ",
    "傘（昨日買った）を忘れた。",
]


def neural(*words):
    assert main(["neural", *map(str, words)]) == 0


def answers(analysis):
    return [(each.predicate.text, each.case, each.text or each.referent) for each in analysis.zeros]


def without(modules, code):
    """Runs Python where these modules cannot be imported."""
    prelude = f"import sys; sys.modules.update(dict.fromkeys({modules!r})); "
    return subprocess.run([sys.executable, "-c", prelude + code], capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def trained(data_folder, tmp_path_factory):
    root = tmp_path_factory.mktemp("checkpoints")
    short = ["--updates", 120, "--batch", 16, "--rate", 3e-3]
    neural("finetune", data_folder, "--model", "as", "--filter", "compress", *short, "-o", root / "as")
    neural("finetune", data_folder, "--model", "one-pass", *short, "-o", root / "one-pass")
    neural("export", root / "one-pass", "-o", root / "onnx")
    return root


@pytest.mark.parametrize("name", ["as", "one-pass", "onnx"])
def test_a_checkpoint_is_a_resolver(trained, cli, tiny_corpus, name):
    resolver = iida_cache.load(trained / name)
    assert answers(resolver(STORY)) == [("壊した", "NOM", "花子"), ("壊した", "ACC", "傘")]
    assert answers(pickle.loads(pickle.dumps(resolver))(STORY)) == answers(resolver(STORY))
    assert [each.text for each in resolver.pipe(ODD)] == ODD
    report = cli("evaluate", tiny_corpus, "--model", trained / name, "--given", "predicates", "--json")
    assert json.loads(report.out)["zero"]["f1"] > 80


@pytest.mark.parametrize("name", ["as", "onnx"])
def test_the_cache_decides_what_can_be_chosen(trained, name):
    class Empty:
        start, candidates, update = lambda self: self, lambda *_: [], lambda *_: None

    def antecedents(cache):
        return {each.text for each in iida_cache.load(trained / name, cache=cache, min_score=0)(STORY).zeros} - {None}

    assert antecedents(Empty()) == set()
    assert antecedents("centering") == {"花子"}
    assert antecedents("dynamic:10,zar=own") >= {"花子", "傘"}


def test_export_keeps_the_scores(trained, tmp_path):
    neural("export", trained / "one-pass", "--float", "-o", tmp_path / "float")
    first, exact, int8 = (
        [each.score for each in iida_cache.load(folder)(STORY * 9).zeros]
        for folder in (trained / "one-pass", tmp_path / "float", trained / "onnx")
    )
    assert exact == pytest.approx(first, abs=0.002)
    assert int8 == pytest.approx(first, abs=0.1)


def test_the_dummy_competes_as_one_token():
    """0.6 for the dummy beats 0.4, although no single exophor does."""
    probability, layout = np.array([0.1, 0.3, 0.1, 0.1, 0.4])[:, None].repeat(3, 1), OptionLayout(np.array([1]), 4)
    assert choose(probability, layout, Context.FULL).tolist() == [[1, 1, 1]]
    assert choose(probability, layout, Context.SENTENCE).tolist() == [[0, 0, 0]]


def test_the_paper_s_recipe_runs_on_the_japanese_bert_s_classes(encoders, tiny_corpus, raw_text, tmp_path, cli):
    neural("prepare", tiny_corpus, "--raw", raw_text, "--encoder", encoders["bert"], "--layers", 1, "-o", "data")
    train = """from iida_cache.cli import main; short = "--preset paper --updates 2 --batch 8"
for words in ("pretrain data -o pzero", "finetune data --start pzero -o tuned"):
    assert main(f"neural {words} {short}".split()) == 0"""
    assert (run := without(["MeCab", "ipadic", "fugashi"], train)).returncode == 0, run.stderr
    found = json.loads(cli("resolve", "--model", "tuned", "--text", EXAMPLE, "--to", "jsonl").out)
    assert [each["lemma"] for each in found["predicates"]] == ["買う", "忘れる"]
    assert Model.open("tuned").training["recipe"]["length"] == 64
    for unfinished in ("data", "pzero"):
        assert "neural finetune" in cli("resolve", "--model", unfinished, "--text", EXAMPLE).complaint()


def test_a_student_learns_from_teachers(trained, tiny_corpus, raw_text, cli):
    teachers = ["--teacher", "joint", "--teacher", trained / "as"]
    neural(
        "prepare", tiny_corpus, "--raw", raw_text, *teachers, "--encoder", trained / "as", "--folds", 2, "-o", "data"
    )
    examples = Prepared.open(Path("data")).taught
    assert len(examples) >= len(RAW)
    for each in examples:
        assert each.labels.right.sum(0).tolist() == pytest.approx([len(each.slots.counts)] * 3, abs=0.01)
    assert cli("neural", "finetune", "data", "--model", "one-pass", "--updates", 2, "-o", "student").status == 0


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("prepare --encoder x -o out", 2, "give an annotated corpus"),
        ("prepare CORPUS --encoder x --teacher joint -o out", 2, "add --raw"),
        ("prepare CORPUS --encoder x --teacher iida2009 -o out", 2, "no distribution"),
        ("prepare CORPUS --encoder x --cache entity -o out", 2, "needs a size"),
        ("finetune nowhere -o out", 1, "no prepared data at nowhere"),
        ("finetune CORPUS -o out", 1, "run `iida-cache neural prepare`"),
        ("finetune DATA --start CORPUS -o out", 1, "goes to `neural prepare --encoder`"),
        ("prepare CORPUS --encoder ./nowhere -o out", 1, "no such folder"),
        ("prepare CORPUS --encoder x --characters 9 -o out", 2, "add --raw"),
        ("finetune DATA -o DATA", 2, "is an input"),
        ("prepare CORPUS --encoder DATA -o DATA", 2, "is an input"),
        ("export joint -o DATA", 1, "holds prepared data"),
        ("finetune DATA --start nowhere -o out", 1, "no checkpoint"),
        ("finetune DATA --preset huge -o out", 2, "no preset 'huge'"),
        ("finetune DATA --context sentence --filter compress -o out", 2, "nothing"),
        ("finetune DATA --model as --no-marker -o out", 2, "for as-pzero"),
        ("finetune DATA --preset recurrent --start DATA -o out", 2, "cannot start from a transformer"),
        ("pretrain DATA --updates 0 -o out", 2, "updates must be above 0"),
        ("export joint -o out", 2, "unknown model"),
    ],
)
def test_a_mistake_gets_one_line(cli, tiny_corpus, data_folder, words, status, cause):
    run = cli("neural", *({"CORPUS": tiny_corpus, "DATA": data_folder}.get(word, word) for word in words.split()))
    assert (run.status, cause in run.err.splitlines()[-1]) == (status, True)


def test_neural_alone_lists_its_commands(cli):
    status, out, err = cli("neural")
    assert (status, "finetune" in out, err) == (0, True, "")


def test_ctrl_c_says_what_is_kept(cli, data_folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("iida_cache.training.neural.loop.TrainingLoop._update", interrupt)
    status, _, err = cli("neural", "finetune", data_folder, "-o", "out")
    assert (status, err.splitlines()[-1]) == (130, "iida-cache: stopped before the first save")


def test_a_folder_gives_way_only_to_its_own_kind(trained, cli, tiny_corpus, data_folder):
    assert "another kind, as;" in cli("neural", "finetune", data_folder, "-o", trained / "as").complaint()
    assert "holds a model" in cli("neural", "prepare", tiny_corpus, "--encoder", "x", "-o", trained / "as").complaint()


def test_characters_is_exact_and_the_vocabulary_can_stay_whole(encoders, raw_text, data, tmp_path):
    words = ["--raw", raw_text, "--characters", 30, "--no-cut", "--encoder", encoders["roberta"]]
    neural("prepare", *words, "-o", tmp_path)
    whole = Prepared.open(tmp_path)
    assert sum(len(each.ids) - len(each.sentences) + 1 for each in whole.raw) == 30  # a subword for each character
    assert len(whole.pretrained.vocabulary.split("めったにない")[0]) == 1
    assert len(data.pretrained.vocabulary.split("めったにない")[0]) > 1


def test_raw_text_leaves_out_the_sources_of_dev_and_test_passages(encoders, tmp_path):
    sources = {each["split"]: each["id"][5:] for each in read_recipes() if each["id"].startswith("news/")}
    lines = [json.dumps({"id": sources[split], "text": "猫が来た。"}) for split in ("train", "dev", "test")]
    (tmp_path / "news.jsonl.xz").write_bytes(lzma.compress("\n".join(lines).encode()))
    neural("prepare", "--raw", tmp_path / "news.jsonl.xz", "--encoder", encoders["roberta"], "-o", tmp_path / "data")
    assert len(Prepared.open(tmp_path / "data").raw) == 1


def test_damaged_weights_are_named(trained, cli, tmp_path):
    (shutil.copytree(trained / "onnx", tmp_path / "copy") / "resolver.onnx.head.onnx").write_bytes(b"half")
    assert "head.onnx is damaged" in cli("resolve", "--model", "copy", "--text", EXAMPLE).complaint()


def test_a_missing_extra_gives_the_install_line(trained, cli, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert 'pip install ".[neural]"' in cli("neural", "pretrain", "data", "-o", "out").complaint()
    assert 'pip install ".[onnx]"' in cli("resolve", "--model", trained / "onnx", "--text", EXAMPLE).complaint()


def test_a_later_tokenizers_is_named(trained, cli, monkeypatch):
    monkeypatch.setattr(extras, "version", lambda name: "1.0.0")
    assert "tokenizers before 1.0" in cli("resolve", "--model", trained / "onnx", "--text", EXAMPLE).complaint()


def test_without_torch_only_torch_checkpoints_fail(trained):
    models = ["joint", str(trained / "onnx"), str(trained / "as"), str(trained / "one-pass")]
    code = (
        f"from iida_cache.cli import main; print([main(['resolve', '--model', m, '--text', '傘だ']) for m in {models}])"
    )
    run = without(["torch", "transformers", "safetensors"], code)
    assert run.stdout.endswith("[0, 0, 2, 2]\n")
    assert run.stderr.count('pip install ".[neural]"') == 2
