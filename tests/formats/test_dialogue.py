"""Each way to say who speaks."""

import json

import pytest

from iida_cache import UsageError
from iida_cache.frontend.source import Source
from iida_cache.frontend.tokenization import tokenize
from tests.formats.reading import read

TURNS = [("鈴木", "傘を買った"), ("佐藤", "見せて")]
TEXT = "傘を買った\n見せて"
TABLE = "回,話者,text,日\n1,鈴木,傘を買った,月\n1,佐藤,見せて,月\n"
CUE = "00:01.000 --> 00:02.000\n"
EVENT = "Dialogue: 0,0:00:01.00,0:00:02.00,Default,{},0,0,0,,{}\n"


def turns(record):
    found = tokenize([record.source or Source(record.text)]).turns[0]
    return [(speaker, record.text[start:end].rpartition(">")[2]) for speaker, (start, end) in found]


@pytest.mark.parametrize(
    "fields",
    [
        {"text": TEXT, "speakers": ["鈴木", "佐藤"]},
        {"text": TEXT + "\n", "speakers": ["鈴木", "佐藤"]},
        {"turns": [{"speaker": who, "text": said} for who, said in TURNS]},
        {"messages": [{"role": who, "content": said} for who, said in TURNS]},
        {"messages": [{"role": who, "content": [{"type": "image"}, {"text": said}]} for who, said in TURNS]},
        {"turns": [{"text": "朝だ。"}, *({"speaker": who, "text": said} for who, said in TURNS)]},
        {"text": TEXT, "turns": [{"speaker": who, "text": said} for who, said in TURNS]},
        {"text": TEXT, "turns": [{"speaker": "鈴木", "span": [0, 5]}, {"speaker": "佐藤", "span": [6, 9]}]},
        {
            "messages": [
                {"role": "system", "content": "答える。"},
                *({"role": who, "content": said} for who, said in TURNS),
                {"role": "tool", "tool_calls": []},
            ]
        },
    ],
)
@pytest.mark.parametrize("name", ["a.jsonl", "-"])
def test_json_lines(fields, name):
    (record,), errors = read(json.dumps(fields), name)
    assert (turns(record), errors) == (TURNS, [])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"text": TEXT, "speakers": ["鈴木"]}, "each of the 2 lines"),
        ({"text": TEXT, "speakers": [True, 1.5]}, "a speaker must be"),
        ({"turns": ["傘を買った"]}, "must be an object"),
        ({"turns": [{"speaker": "鈴木"}]}, "must be an object"),
        ({"turns": [{"speaker": ["鈴木"], "text": ""}]}, "a speaker must be"),
        ({"messages": [{"role": "user", "content": 3}]}, "must be a string"),
    ],
)
def test_a_bad_dialogue_is_reported_and_the_next_is_read(fields, cause):
    records, (error,) = read(json.dumps(fields) + '\n{"text": "猫"}\n', "a.jsonl")
    assert len(records) == 1 and error.startswith("a.jsonl:1: ") and cause in error


@pytest.mark.parametrize(("speaker", "group"), [("話者", "回"), ("2", "1")])
def test_neighbouring_rows_of_a_group_are_one_document(speaker, group):
    records, _ = read(TABLE + "2,田中,寝た,火\n1,鈴木,来た,水\n", "a.csv", speaker=speaker, group=group)
    assert [*map(turns, records)] == [TURNS, [("田中", "寝た")], [("鈴木", "来た")]]
    assert (records[0].id, records[0].fields) == ("1", {"回": "1", "話者": ["鈴木", "佐藤"], "日": "月"})


def test_without_a_group_each_row_is_a_document():
    assert [*map(turns, read(TABLE, "a.csv", speaker="話者")[0])] == [[each] for each in TURNS]


@pytest.mark.parametrize("column", ["名前", "text", "9", "0"])
@pytest.mark.parametrize("option", ["speaker", "group"])
def test_a_missing_column_is_refused(option, column):
    records, (error,) = read(TABLE, "a.csv", **{option: column})
    assert not records and "回, 話者, 日" in error


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "鈴木: 傘を買った\r\n佐藤: 見せて\r\n"),
        ("a.md", "**鈴木**: 傘を買った\n**佐藤:** 見せて"),
        ("a.html", "<p><b>鈴木</b>：傘を買った<p>佐藤：見せて"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n（鈴木）傘を買った\n（佐藤(さとう)）見せて\n"),
        ("a.vtt", f"WEBVTT\n\n{CUE}<v 鈴木>傘を買った\n<v.loud 佐藤>見せて\n"),
        ("a.vtt", f"WEBVTT\n\n1\n{CUE}鈴木: 傘を買った\n\n2\n{CUE}佐藤: 見せて\n"),
        ("a.ass", "[Script Info]\n[Events]\n" + "".join(EVENT.format(*each) for each in TURNS)),
    ],
)
def test_labels_and_voices(name, text):
    assert turns(read(text, name)[0][0]) == TURNS


def test_pairs_in_python(resolve):
    for analysis in (resolve(TURNS), *resolve.pipe([TURNS])):
        assert analysis.text == TEXT
        assert [(speaker, TEXT[start:end]) for speaker, (start, end) in analysis.turns] == TURNS


def test_the_first_person_is_its_speaker(resolve):
    (predicate,) = resolve([("鈴木", "猫"), ("佐藤", "私が傘を買いました。")]).predicates
    assert [each.speaker for each in predicate.arguments if each.text == "私"] == ["佐藤"]


@pytest.mark.parametrize("pairs", [[("鈴木",)], [("鈴木", None)], [(1.5, "猫")], [("鈴木", "猫"), "犬"]])
def test_bad_pairs_are_refused(resolve, pairs):
    with pytest.raises(UsageError, match="pairs"):
        resolve(pairs)


@pytest.mark.parametrize(
    "own", [3, ["初手"], [{"speaker": "鈴木", "text": "別の話"}], [{"speaker": "鈴木", "span": [0, 99]}]]
)
def test_turns_that_do_not_describe_the_text_are_only_carried(own):
    (record,), errors = read(json.dumps({"text": TEXT, "turns": own}), "a.jsonl")
    assert (turns(record), record.fields, errors) == ([], {"turns": own}, [])


@pytest.mark.parametrize("content", ["見せて", [{"type": "text", "text": "見せて"}]])
def test_a_live_message_of_a_chat_api(content):
    (record,), _ = read(json.dumps({"role": "user", "content": content}), "-", live=True)
    assert turns(record) == [("user", "見せて")]


def test_group_alone_makes_standard_input_a_table():
    (record,), _ = read(TABLE, "-", group="回")
    assert record.text == TEXT
