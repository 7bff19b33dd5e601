"""Files as they are saved, from the command line."""

import gzip
import io
import json
import lzma
from pathlib import Path

import pytest

from tests.formats.reading import ENCODINGS, ENDS, TEXT


def results(text):
    return [json.loads(line) for line in text.splitlines()]


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def findings(result):
    """What was found, with each span read from the result's own text."""

    def words(span):
        return span and result["text"][slice(*span)]

    return [*map(words, result["sentences"])], [
        (words(predicate["span"]), each["case"], words(each.get("span")), each["score"])
        for predicate in result["predicates"]
        for each in predicate["arguments"]
    ]


def test_every_encoding_and_line_end_gives_the_same_analysis(cli):
    names = [
        save(f"{encoding}-{number}.txt", TEXT.replace("\n", end).encode(encoding))
        for encoding in ENCODINGS
        for number, end in enumerate(ENDS)
    ]
    first, *others = map(findings, results(cli("resolve", *names, "--to", "jsonl").out))
    assert first[1] and others == [first] * (len(names) - 1)


def test_signs_that_cp932_decodes_differently_analyse_alike(cli):
    text = "三\u301c四人が来て、\u22125度の朝に\u2016印を見た。すご\u301cく驚いた。"
    names = [save(f"{encoding}.txt", text.encode(encoding)) for encoding in ("utf-8", "cp932", "euc_jp")]
    found = [
        [(each["span"], [(argument.get("span"), argument["score"]) for argument in each["arguments"]]) for each in doc]
        for doc in (result["predicates"] for result in results(cli("resolve", *names, "--to", "jsonl").out))
    ]
    assert found[0] == found[1] == found[2]


def test_unwrapped_text_analyses_as_if_it_had_never_been_wrapped(cli):
    whole = TEXT.replace("\n", "")
    wrapped = "\r\n".join(whole[at : at + 10] for at in range(0, len(whole), 10))
    assert cli("resolve", "--text", wrapped, "--unwrap", "--to", "jsonl") == cli(
        "resolve", "--text", whole, "--to", "jsonl"
    )


def test_compressed_json_lines_on_standard_input(cli, monkeypatch):
    data = gzip.compress('{"id": 5, "text": "猫が来た。"}\n'.encode("cp932"))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert [(each["id"], each["text"]) for each in results(cli("resolve", "--to", "jsonl").out)] == [(5, "猫が来た。")]


def test_unused_fields_are_carried_and_hide_nothing(cli):
    record = {"text": "猫が来た。", "meta": {"tags": [1, None]}, "format": "mail", "input_format": 2, "restored": 3}
    (result,) = results(cli("resolve", save("a.jsonl", json.dumps(record)), "--to", "jsonl", "--restored").out)
    assert result["restored"] == "猫が来た。"
    assert [*result.items()][-4:] == [
        ("meta", {"tags": [1, None]}),
        ("input_format", "mail"),
        ("input_input_format", 2),
        ("input_restored", 3),
    ]
    assert result["format"] == 1


def test_a_result_is_one_line_for_any_reader(cli):
    text = "猫\r\x85\u2028\u2029\x9b"
    (line,) = cli("resolve", "--text", text, "--to", "jsonl").out.splitlines()
    assert line.isprintable() and json.loads(line)["text"] == text


def test_a_folder(cli):
    for name in ["in/b.txt", "in/a/z.md", "in/.hidden.txt", "in/.git/a.txt", "in/photo.png"]:
        save(name, "猫が来た。")
    save("in/c.csv.xz", lzma.compress("text\n寝た。\n".encode()))
    Path("in/a/loop").symlink_to("..")
    for _ in range(2):  # the second run must not read the first one's results
        run = cli("resolve", "in", "-o", "in/out.jsonl")
        assert (run.status, run.complaint()) == (0, "left out in/photo.png, because of the extension")
        found = [(each["id"], each.get("file")) for each in results(Path("in/out.jsonl").read_text("utf-8"))]
        assert found == [("in/b.txt", None), ("2", "in/c.csv.xz"), ("in/a/z.md", None)]


def test_a_folder_of_files_without_extensions(cli):
    save("in/001", "猫が来た。")
    run = cli("resolve", "in")
    assert run.status == 1 and "--from" in run.complaint()
    assert [each["id"] for each in results(cli("resolve", "in", "--from", "text", "--to", "jsonl").out)] == ["in/001"]


@pytest.mark.parametrize(("name", "module"), [("out.jsonl.gz", gzip), ("out.jsonl.xz", lzma)])
def test_compressed_output(cli, name, module):
    save("a.txt", ("猫が来た。" + " " * 20_000 + "\n") * 5)
    assert cli("resolve", "a.txt", "--lines", "-o", name).status == 0
    plain = cli("resolve", "a.txt", "--lines", "--to", "jsonl").out
    assert module.decompress(Path(name).read_bytes()).decode() == plain


def test_a_message_that_quotes_a_file_does_not_steer_the_terminal(cli):
    assert cli("resolve", save("a.csv", "猫\x1b[2J,犬\n1,2\n")).complaint().isprintable()


def test_only_a_terminal_gets_its_text_made_harmless(cli, monkeypatch):
    words = ["resolve", "--text", "猫\x1b[2J。", "--to", "restored"]
    assert "\x1b" in cli(*words).out
    screen = io.TextIOWrapper(type("Screen", (io.BytesIO,), {"isatty": lambda self: True})())
    monkeypatch.setattr("sys.stdout", screen)
    cli(*words)
    assert screen.buffer.getvalue().decode() == "猫 [2J。\n"


def test_arguments_under_an_ascii_locale(cli):
    column = "感想".encode().decode("ascii", "surrogateescape")
    run = cli("resolve", save("a.csv", "感想\n寝た。\n"), "--column", column, "--to", "jsonl")
    assert results(run.out)[0]["text"] == "寝た。"


@pytest.mark.parametrize("stream", ["stdin", "stdout"])
def test_a_standard_stream_that_is_closed(cli, monkeypatch, stream):
    monkeypatch.setattr(f"sys.{stream}", None)
    assert "is closed" in cli("resolve").complaint()


def test_subtitles_come_back_as_subtitles(cli):
    cues = "1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>猫が\r\n来た</i>"
    assert cli("resolve", save("a.srt", cues.encode("utf-16")), "-o", "b.srt", "--min-score", "1") == (0, "", "")
    assert Path("b.srt").read_bytes() == cues.encode("utf-8-sig")  # the byte order mark is kept


def test_a_page_that_declares_another_encoding_gets_a_byte_order_mark(cli):
    page = f'<meta charset="shift_jis"><p>{TEXT}</p>'
    assert cli("resolve", save("a.html", page.encode("cp932")), "-o", "b.html", "--to", "restored").status == 0
    assert Path("b.html").read_bytes().startswith(b"\xef\xbb\xbf<meta")


def test_rows_of_a_table_make_a_dialogue(cli):
    save("a.csv", "回,話者,text\n1,鈴木,傘を買った\n1,佐藤,見せて\n2,田中,寝た\n")
    found = results(cli("resolve", "a.csv", "--speaker", "話者", "--group", "回", "--to", "jsonl").out)
    assert [[turn["speaker"] for turn in each["turns"]] for each in found] == [["鈴木", "佐藤"], ["田中"]]


@pytest.mark.parametrize("words", ["a.jsonl --speaker a", "a.jsonl --group a", "a.csv --speaker a --unwrap"])
def test_options_for_dialogue_that_cannot_apply_are_refused(cli, words):
    save("a.jsonl", '{"text": "猫"}\n')
    save("a.csv", "a,text\n母,猫\n")
    assert cli("resolve", *words.split()).status == 2
