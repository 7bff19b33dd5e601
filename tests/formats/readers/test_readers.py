import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iida_cache.formats.records import Record
from iida_cache.formats.registry import READERS
from iida_cache.frontend.source import MAX_CHARACTERS
from tests.formats.reading import ENCODINGS, ENDS, prose, read, seeded, texts
from tests.fuzz_readers import SEEDS, check

RECORDS = '{"id": "a", "text": "猫が来た。"}\n{"id": 7, "text": "寝た。", "lang": "ja"}\n'
READ = [Record("a", "猫が来た。"), Record(7, "寝た。", {"lang": "ja"})]


def test_a_text_file_is_one_document_with_its_line_ends_untouched():
    assert read("\ufeff猫が\0来た。\r\n寝た。") == ([Record("a.txt", "猫が\0来た。\r\n寝た。")], [])


@seeded
@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r\n"))), st.sampled_from(ENDS))
def test_lines_line_up_with_the_input(lines, end):
    content = "".join(line + end for line in lines).encode("utf-8-sig")
    assert read(content, form="text", lines=True) == ([Record(str(n), line) for n, line in enumerate(lines, 1)], [])


@pytest.mark.parametrize("name", ["a.jsonl", "A.JSONL", "a.ndjson", "a.json", "a.jsonl.gz", "a.txt", "-"])
@pytest.mark.parametrize(
    "content",
    [
        RECORDS.rstrip(),
        "\n" + RECORDS + "\x1a",
        RECORDS.replace("{", "\ufeff{"),
        RECORDS.replace("\n", "\r\n \r\n"),
        RECORDS.replace("\n", "\r"),
    ],
)
def test_json_lines(name, content):
    assert read(content, name) == (READ, [])


_values = st.recursive(st.none() | st.integers() | prose, lambda inner: st.lists(inner) | st.dictionaries(prose, inner))


@seeded
@given(
    st.lists(st.builds(Record, st.integers() | prose, prose, st.dictionaries(prose, _values, max_size=2)), max_size=3),
    st.sampled_from(ENCODINGS),
    st.sampled_from(ENDS),
    st.booleans(),
)
def test_json_lines_read_back(records, encoding, end, escaped):
    lines = [json.dumps({"id": each.id, **each.fields, "text": each.text}, ensure_ascii=escaped) for each in records]
    assert read(end.join(lines).encode(encoding), "a.jsonl") == (records, [])


def test_a_record_without_an_id_gets_its_line_number():
    assert read('\n{"text": ""}', form="jsonl") == ([Record("2", "")], [])


def test_an_id_that_pandas_made_a_float():
    (record,), _ = read('{"id": 7.0, "text": "猫"}', "a.jsonl")
    assert repr(record.id) == "7"


def test_synchas_output_is_read_by_its_extension():
    assert texts(SEEDS["cabocha"], "a.syncha") == texts(SEEDS["cabocha"], "a.cabocha")


def test_another_field_can_hold_the_text():
    assert read('{"body": "猫", "text": 1}', "-", column="body") == ([Record("1", "猫", {"text": 1})], [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "猫', "not JSON"),
        pytest.param("[" * 100_000, "not JSON", id="deep"),
        pytest.param('{"text": "", "a": ' + "[" * 400 + "]" * 400 + "}", "nested", id="deep field"),
        pytest.param(json.dumps({"text": " " * (MAX_CHARACTERS + 1)}), "5,000,000 characters", id="long"),
        ('["猫"]', '"text" field'),
        ('{"body": "猫"}', "--column"),
        ('{"text": null}', '"text" field'),
        ('{"id": [1], "text": "猫"}', '"id" must be'),
        ('{"id": 1.5, "text": "猫"}', '"id" must be'),
        ('{"id": true, "text": "猫"}', '"id" must be'),
    ],
)
def test_a_bad_record_is_named_and_the_rest_go_on(line, cause):
    records, (error,) = read(f"{RECORDS}{line}\n{RECORDS}", "a.jsonl")
    assert records == READ * 2
    assert error.startswith("a.jsonl:3: ") and cause in error


@pytest.mark.parametrize(("whole", "indent"), [([{"text": "猫"}], None), ([{"text": "猫"}], 2), ({"text": "猫"}, 2)])
@pytest.mark.parametrize("name", ["a.json", "-"])
def test_json_that_is_not_by_lines_gets_one_message(whole, indent, name):
    records, (error,) = read(json.dumps(whole, indent=indent), name)
    assert records == [] and "jq -c" in error


@pytest.mark.parametrize(
    ("content", "form"),
    [
        ('{"body": "猫"}', "jsonl"),
        ("# S-ID:1\n", "knp"),
        ("* 0 -1D 0/0 0.0\n", "cabocha"),
        ("id,text\n1,猫\n", "csv"),
        ("本文\t日付\n", "csv"),
    ],
)
def test_what_is_not_prose_is_not_read_as_prose(content, form):
    records, (error,) = read(content, "-")
    assert records == [] and f"--from {form}" in error
    assert texts(content, "-", form="text") == [content]


@pytest.mark.parametrize(
    "content", ["{笑}と書いた。", "[1] 猫が来た。", "* 猫が来た。", "本文\n猫が来た。", "本文,つまり中身を読んだ。"]
)
def test_prose_that_starts_oddly(content):
    assert texts(content, "-") == [content]


def test_a_text_past_the_limit_is_refused():
    records, (error,) = read((" " * 999 + "\n") * (MAX_CHARACTERS // 1000) + "猫")
    assert records == [] and "5,000,000 characters" in error and "--lines" in error


def test_a_line_past_the_limit_costs_only_itself(monkeypatch):
    monkeypatch.setattr("iida_cache.formats.input_file.MAX_LINE", 100_000)
    records, errors = read(RECORDS + "a" * 300_000 + "\n" + RECORDS, "a.jsonl")
    assert (records, errors) == (READ * 2, ["a.jsonl:3: the line has more than 100,000 characters"])


@pytest.mark.parametrize("end", ENDS)
@pytest.mark.parametrize(
    ("wrapped", "joined"),
    [
        (
            "花子は駅前で傘を買っ\nた。電車の中に忘れて\nしまった。\n",
            "花子は駅前で傘を買った。電車の中に忘れてしまった。\n",
        ),
        ("お知らせ\n本日の会議は都合により延\n期します。", "お知らせ\n本日の会議は都合により延期します。"),
        ("資料を、\n明日までにお送りします。\n\n以上", "資料を、明日までにお送りします。\n\n以上"),
        ("・駅前で傘を買\n  った\n・電車に忘れた", "・駅前で傘を買った\n・電車に忘れた"),
        ("> 駅前で傘を買\n> った\nどこの店で買ったの", "> 駅前で傘を買った\nどこの店で買ったの"),
        ("彼は「もう帰る」\n　雨が降っていた", "彼は「もう帰る」\n　雨が降っていた"),
        ("花子は去年 New\nYork に行った。", "花子は去年 New York に行った。"),
        ("「傘を買った。\n」と言った。", "「傘を買った。」と言った。"),
    ],
)
def test_unwrap(wrapped, joined, end):
    assert texts(wrapped.replace("\n", end), unwrap=True) == [joined.replace("\n", end)]


@seeded
@given(prose)
def test_unwrap_takes_away_only_blanks(text):
    (joined,) = texts(text, unwrap=True)
    assert "".join(joined.split()) == "".join(text.split())


@pytest.mark.parametrize("form", READERS)
def test_the_fuzzers_seeds_are_good_files(form):
    assert texts(SEEDS[form], form=form)


@pytest.mark.parametrize("form", READERS)
@seeded
@given(st.binary(min_size=3, max_size=3), st.integers(0, 150), st.integers(0, 9), st.binary(max_size=4))
def test_a_damaged_file_gives_records_and_messages_only(form, choices, start, length, patch):
    data = SEEDS[form].encode()
    check(form, choices + data[:start] + patch + data[start + length :])
