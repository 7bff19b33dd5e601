import io
import json
from pathlib import Path

import pytest

import iida_cache
from tests.support import EXAMPLE

RECORDS = '{"id": "a", "text": "猫が来た。"}\n{"id": 7, "text": ""}\n'


def write(name, content):
    Path(name).write_text(content, encoding="utf-8")
    return name


def results(text):
    return [json.loads(line) for line in text.splitlines()]


def documents(text):
    return [(each["id"], each["text"]) for each in results(text)]


@pytest.fixture
def stdin(monkeypatch):
    return lambda text: monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))


def test_a_table_by_default(cli):
    status, out, err = cli("resolve", "--text", "猫が来た。")
    assert (status, err) == (0, "")
    assert [line.split()[:4] for line in out.splitlines()] == [
        ["predicate", "case", "argument", "type"],
        ["猫が来た。"],
        ["来た", "NOM", "猫", "dep"],
    ]


def test_json_lines_equal_the_python_result(cli, kind):
    run = cli("resolve", "--text", EXAMPLE, "--to", "jsonl", "--model", kind, "--cache", "static:1")
    assert results(run.out) == [iida_cache.load(kind, cache="static:1")(EXAMPLE).to_dict()]


def test_files_of_both_kinds_keep_their_order_and_ids(cli):
    run = cli("resolve", write("a.jsonl", RECORDS), write("b.txt", "寝た。\n"), "--to", "jsonl")
    assert (run.status, documents(run.out)) == (0, [("a", "猫が来た。"), (7, ""), ("b.txt", "寝た。\n")])


def test_standard_input(cli, stdin):
    stdin(EXAMPLE)
    assert documents(cli("resolve", "--to", "jsonl").out) == [("1", EXAMPLE)]
    stdin(RECORDS)
    assert documents(cli("resolve", "-", "--from", "jsonl", "--to", "jsonl").out) == [("a", "猫が来た。"), (7, "")]


@pytest.mark.parametrize(("name", "form"), [("out.jsonl", "jsonl"), ("out.txt", "table")])
def test_the_output_files_extension_chooses_the_format(cli, name, form):
    assert cli("resolve", "--text", EXAMPLE, "-o", name) == (0, "", "")
    assert Path(name).read_text(encoding="utf-8") == cli("resolve", "--text", EXAMPLE, "--to", form).out


def test_a_lone_surrogate_survives(cli):
    assert cli("resolve", write("a.jsonl", '{"text": "\\ud800猫が来た。"}'), "-o", "out.jsonl").status == 0
    assert documents(Path("out.jsonl").read_text(encoding="utf-8")) == [("1", "\ud800猫が来た。")]


@pytest.mark.parametrize("form", ["table", "jsonl"])
@pytest.mark.parametrize("source", [["--text", ""], ["empty.txt"], ["empty.txt", "--from", "jsonl"], []])
def test_empty_input_gives_an_empty_result(cli, stdin, source, form):
    stdin("")
    write("empty.txt", "")
    assert cli("resolve", *source, "--to", form) == (0, "", "")


def test_min_score(cli):
    def scores(least):
        (found,) = results(cli("resolve", "--text", EXAMPLE, "--to", "jsonl", "--min-score", least).out)
        return [argument["score"] for predicate in found["predicates"] for argument in predicate["arguments"]]

    assert scores(0.9) == [score for score in scores(0) if score >= 0.9] != scores(0)


def test_a_missing_file_is_named_and_the_rest_go_on(cli):
    run = cli("resolve", "lost.txt", write("a.txt", "寝た。"), "--to", "jsonl")
    assert (run.status, documents(run.out)) == (1, [("a.txt", "寝た。")])
    assert run.complaint().startswith("cannot read lost.txt")


def test_a_bad_record_is_named_and_the_rest_go_on(cli):
    run = cli("resolve", write("a.jsonl", "oops\n" + RECORDS), "--to", "jsonl")
    assert (run.status, documents(run.out)) == (1, [("a", "猫が来た。"), (7, "")])
    assert run.complaint().startswith("a.jsonl:1: not JSON")


def test_an_older_result_stays_when_nothing_could_be_read(cli):
    assert cli("resolve", "lost.txt", "-o", write("out.jsonl", "old")).status == 1
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


def test_text_in_another_encoding_is_refused(cli):
    run = cli("resolve", "--text", EXAMPLE.encode("cp932").decode(errors="surrogateescape"))
    assert (run.status, run.out) == (1, "")
    assert "not UTF-8" in run.complaint()


@pytest.mark.parametrize("target", ["lost/out.jsonl", "."])
def test_an_output_that_cannot_be_written(cli, target):
    run = cli("resolve", "--text", EXAMPLE, "-o", target)
    assert run.status == 1
    assert run.complaint().startswith(f"cannot write {target}")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--colour", "--colour"),
        ("--to xml", "unknown format 'xml'"),
        ("--from xml", "unknown format 'xml'"),
        ("--model best", "unknown model 'best'"),
        ("--cache lru:3", "unknown cache 'lru:3'"),
        ("--cache dynamic:10,zar=gold", "use zar=own"),
        ("--min-score 2", "--min-score"),
        ("--min-score high", "--min-score"),
        ("--min-score nan", "between 0 and 1"),
        ("--text 猫", "not both"),
        ("--encoding klingon", "unknown encoding 'klingon'"),
        ("--encoding base64", "unknown encoding 'base64'"),
        ("--separator ;;", "one character"),
        ("--lines --unwrap", "one or the other"),
        ("--from text --column 2", "--column does not apply"),
        ("--from knp --lines", "--lines does not apply to knp"),
        ("--resume", "needs -o"),
        ("-j 0", "1 or more"),
        ("-j 2 --scheduler unused", "either -j or --scheduler"),
        ("--restored", "--to restored"),
        ("--plain", "need --to restored"),
        ("--to restored --cases GEN", "NOM,ACC,DAT"),
        ("-o a.txt", "both an input and the output"),
    ],
)
def test_wrong_usage(cli, options, cause):
    run = cli("resolve", write("a.txt", EXAMPLE), *options.split())
    assert (run.status, run.out) == (2, "")
    assert cause in run.complaint()


def test_a_damaged_model(cli, model_copy):
    (model_copy / "resolver.npz").write_bytes(b"")
    run = cli("resolve", "--text", EXAMPLE, "--model", model_copy)
    assert (run.status, run.out) == (1, "")
    assert "resolver.npz is damaged" in run.complaint()


@pytest.mark.parametrize("arguments", [[], ["-h"], ["resolve", "--help"], ["train", "-h"], ["evaluate", "-h"]])
def test_help(cli, arguments):
    run = cli(*arguments)
    assert run.status == 0
    assert "Usage" in run.out


def test_an_unknown_command(cli):
    run = cli("solve")
    assert run.status == 2
    assert "solve" in run.complaint()


@pytest.mark.parametrize("words", [["a.table"], ["--text", EXAMPLE, "-o", "out.tsv"], ["a.txt", "-o", "out.xlsx"]])
def test_an_unsupported_extension_is_not_taken_for_text(cli, words):
    run = cli("resolve", *words)
    assert run.status == 2
    assert "not supported" in run.complaint()


def test_standard_input_is_not_overwritten(cli, monkeypatch):
    write("in.txt", EXAMPLE)
    with Path("in.txt").open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        assert cli("resolve", "-o", "in.txt").status == 2
    assert Path("in.txt").read_text(encoding="utf-8") == EXAMPLE


def test_version(cli):
    assert cli("--version")[:2] == (0, f"iida-cache {iida_cache.__version__}\n")
