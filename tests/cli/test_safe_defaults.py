"""With no option given, no file is lost, and nothing is dropped or ignored in silence."""

import gzip
import io
import json
import sys
from pathlib import Path

import pytest
from rhoknp.utils.reader import chunk_by_document

from iida_cache.formats.registry import WRITERS
from tests.cli.test_files import results, save
from tests.formats.reading import TEXT
from tests.support import EXAMPLE

RECORD = '{"text": "猫が来た。"}\n'


def contents(name):
    return Path(name).read_text(encoding="utf-8")


@pytest.fixture
def redirected(cli, monkeypatch):
    """Runs with standard output sent to a file, as a shell does with > (mode w) or >> (mode a)."""

    def run(name, mode, *words):
        with Path(name).open(mode, encoding="utf-8") as stream, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", stream)
            return cli("resolve", *words)

    return run


@pytest.mark.parametrize("output", ["d/b.txt", "link.txt", "d/../d/b.txt"])
def test_a_file_of_an_input_folder_is_not_overwritten(cli, output):
    save("d/a.txt", EXAMPLE)
    Path("link.txt").hardlink_to(save("d/b.txt", "寝た。"))
    run = cli("resolve", "d", "-o", output, "--to", "restored")
    assert (run.status, contents("d/b.txt")) == (2, "寝た。")
    assert "both an input and the output" in run.complaint()


def test_the_user_dictionary_is_not_overwritten(cli):
    assert cli("resolve", "--text", EXAMPLE, "--user-dic", save("w.csv", "もものはな\n"), "-o", "w.csv").status == 2
    assert contents("w.csv") == "もものはな\n"


def test_the_model_is_not_overwritten(cli, model_copy):
    before, words = contents(model_copy / "model.json"), ["resolve", "--text", EXAMPLE, "--model", model_copy, "-o"]
    assert cli(*words, model_copy / "model.json").status == 2
    assert contents(model_copy / "model.json") == before
    assert [cli(*words, model_copy / "results.jsonl").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("name", ["d/out.txt", "d/out.txt.gz"])
@pytest.mark.parametrize("form", WRITERS)
def test_a_rerun_replaces_its_own_output_and_no_run_reads_it(cli, form, name):
    save("d/a.txt", EXAMPLE)
    assert cli("resolve", "d", "-o", name, "--to", form) == (0, "", "")
    first = Path(name).read_bytes()
    assert cli("resolve", "d", "-o", name, "--to", form) == (0, "", "")
    assert Path(name).read_bytes() == first
    run = cli("resolve", "d", "--to", "jsonl")
    assert [each["id"] for each in results(run.out)] == [str(Path("d/a.txt"))]
    assert "earlier result" in run.complaint()


def test_an_output_that_the_user_has_edited_is_theirs(cli):
    save("d/a.txt", EXAMPLE)
    assert cli("resolve", "d", "-o", "d/out.txt", "--to", "restored").status == 0
    assert cli("resolve", "d", "-o", save("d/out.txt", "直した。"), "--to", "restored").status == 2
    assert contents("d/out.txt") == "直した。"


@pytest.mark.parametrize("name", ["d/old.jsonl", "d/old.csv", "d/old.txt", "d/old.knp"])
def test_results_that_were_put_into_a_folder_are_not_input(cli, name):
    assert cli("resolve", save("d/a.txt", EXAMPLE), "-o", name).status == 0
    run = cli("resolve", "d", "--to", "jsonl")
    assert (run.status, len(results(run.out))) == (0, 1)


@pytest.mark.parametrize(("name", "form"), [("f/out.jsonl", "jsonl"), ("f/out.txt", "restored")])
def test_standard_output_is_not_read_back(cli, redirected, name, form):
    save("f/a.jsonl", RECORD * 3 + json.dumps({"text": " " * 40_000}) + "\n" + RECORD * 2)
    assert redirected(name, "w", "f", "--to", form).status == 0
    assert len(contents(name).splitlines()) == len(results(cli("resolve", "f", "--to", "jsonl").out)) == 6


@pytest.mark.parametrize("source", ["f", "f/a.jsonl"])
def test_results_are_not_appended_to_their_input(redirected, source):
    assert redirected(save("f/a.jsonl", RECORD), "a", source, "--to", "jsonl").status == 2
    assert contents("f/a.jsonl") == RECORD


@pytest.mark.parametrize(
    "damaged",
    [gzip.compress((RECORD + " " * 999 + "\n").encode() * 200)[:-20], (RECORD * 3)[:-5].encode(), b"%PDF-1.7", None],
    ids=["cut gzip", "cut record", "no text", "missing"],
)
def test_part_of_the_results_never_replaces_an_older_whole(cli, damaged):
    words = ["resolve", save("a.jsonl", RECORD), save("b.jsonl", damaged) if damaged else "b.jsonl", "-o", "out.jsonl"]
    save("out.jsonl", "old")
    run = cli(*words)
    assert (run.status, contents("out.jsonl")) == (1, "old")
    assert "out.jsonl.part" in run.err and results(contents("out.jsonl.part"))
    save("b.jsonl", RECORD)
    assert cli(*words).status == 0
    assert len(results(contents("out.jsonl"))) == 2


def test_a_refused_line_keeps_its_place(cli):
    lines = [*TEXT.encode().splitlines(), b"\xff\xff", "雨だ。".encode()]
    run = cli("resolve", save("a.txt", b"\n".join(lines)), "--lines", "--to", "restored", "--min-score", "1")
    assert (run.status, run.out.split("\n")) == (1, [*TEXT.splitlines(), "", "雨だ。", ""])


def test_refused_lines_alone_replace_nothing(cli):
    words = [save("a.txt", TEXT.encode("cp932")), "--encoding", "utf-8", "--lines", "--to", "restored"]
    assert (cli("resolve", *words, "-o", save("out.txt", "old")).status, contents("out.txt")) == (1, "old")


@pytest.mark.parametrize(
    "table",
    [
        "1,とても良い\n2,少し高い\n3,また来たい\n",
        "田中,とても良い\n佐藤,少し高い。\n鈴木,また来たい。\n",
        "a1,とても良い,なし\na2,少し高い,3回\na3,また来たい,2回\n",
        "2024/4/1;良い;3,5\n2024/4/2;高い;2,5\n2024/4/3;安い;4,5\n",
    ],
)
def test_a_first_answer_is_not_taken_for_a_header(cli, table):
    run = cli("resolve", save("a.csv", table), "--column", "2", "--to", "jsonl")
    assert (run.status, run.out) == (1, "") and "--no-header" in run.complaint()
    found = results(cli("resolve", "a.csv", "--column", "2", "--no-header", "--to", "jsonl").out)
    assert len(found) == 3 and found[0]["text"].endswith("良い")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("a.txt -o x.parquet", ".parquet"),
        ("a.txt -o x.jsonl.zst", ".zst"),
        ("a.txt -o x.jsonl.zst --to jsonl", ".zst"),
        ("a.csv --lines", "--lines"),
        ("a.jsonl --lines", "--lines"),
        ("--lines", "--lines"),
        ("a.txt --lines --column 1", "--lines"),
        ("a.jsonl --separator ;", "--separator"),
        ("--separator ;", "--separator"),
        ("a.jsonl --no-header", "--no-header"),
        ("--text 猫 --encoding cp932", "--encoding"),
        ("a.txt --to html --author 弊社", "--author"),
        ("a.txt -o x.html --plain", "--plain"),
    ],
)
def test_what_would_be_ignored_is_refused(cli, monkeypatch, words, cause):
    names = [save("a.csv", "text\n猫\n"), save("a.jsonl", RECORD), save("a.txt", EXAMPLE)]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(RECORD.encode())))
    run = cli("resolve", *words.split())
    assert (run.status, run.out) == (2, "") and cause in run.complaint()
    assert sorted(path.name for path in Path().iterdir()) == names


def test_an_option_may_apply_to_only_some_of_the_files(cli):
    run = cli("resolve", save("a.txt", TEXT), save("b.jsonl", RECORD), "--lines", "--to", "jsonl")
    assert (run.status, len(results(run.out))) == (0, 3)


def test_carried_numbers_come_out_as_json(cli):
    save("a.jsonl", '{"text": "", "a": [1e999, -1E400, NaN, Infinity, 1.5]}')
    (line,) = cli("resolve", "a.jsonl", "--to", "jsonl").out.splitlines()
    assert json.loads(line, parse_constant=pytest.fail)["a"] == ["1e999", "-1E400", None, "Infinity", 1.5]


def test_every_document_stays_a_knp_document_of_its_own(cli):
    ids = ["a.b", "a/b", "a b", "a_b", "a_b", "a_b", 7, "7"]
    save("a.jsonl", "".join(json.dumps({"id": each, "text": "猫が来た。"}) + "\n" for each in ids))
    assert len([*chunk_by_document(io.StringIO(cli("resolve", "a.jsonl", "--to", "knp").out))]) == len(ids)


@pytest.mark.parametrize(
    ("name", "start", "unit", "end"), [("a.jsonl", '{"text": "", "a": [', "[],", "0]}"), ("a.csv", "text\n", ",", "")]
)
def test_a_record_of_too_many_values_is_refused(cli, name, start, unit, end):
    assert "more than 1,000,000" in cli("resolve", save(name, start + unit * 1_000_001 + end + "\n")).complaint()


def test_a_pattern_that_the_shell_left_is_expanded(cli):
    for name in ("b.txt", "a.txt", "[a].md"):
        save(name, EXAMPLE)
    found = results(cli("resolve", "*.txt", "[a].md", "--to", "jsonl").out)
    assert [each["id"] for each in found] == ["a.txt", "b.txt", "[a].md"]


def test_a_comma_in_the_temporary_folders_name(cli, monkeypatch):
    (folder := Path("a, b's").absolute()).mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    run = cli("resolve", "--text", "もものはなが来た。", "--user-dic", save("w.csv", "もものはな\n"), "--to", "jsonl")
    assert results(run.out)[0]["predicates"][0]["arguments"][0]["text"] == "もものはな"


@pytest.mark.parametrize(
    "table",
    [
        "田中,店員が親切だったのでまた行きたい,未回答\n佐藤,少し高い,3\n鈴木,また来たい,4\n",
        "回答,とても良い\n回答,少し高い\n回答,また来たい\n",
    ],
)
def test_an_answer_is_no_header_though_its_row_looks_like_one(cli, table):
    run = cli("resolve", save("a.csv", table), "--column", "2", "--to", "jsonl")
    assert (run.status, run.out) == (1, "") and "--no-header" in run.complaint()


def test_notes_with_a_pasted_result_are_input(cli):
    save("d/notes.txt", f"試した結果を貼る。\n{cli('resolve', '--text', EXAMPLE).out}よく当たる。\n")
    run = cli("resolve", "d", "--to", "jsonl")
    assert (run.status, run.err, len(results(run.out))) == (0, "", 1)
