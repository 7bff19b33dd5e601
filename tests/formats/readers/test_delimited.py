import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iida_cache.formats.records import Record
from tests.formats.reading import ENCODINGS, ENDS, prose, read, seeded, texts

TABLE = 'id,text,店\na,猫が来た。,北\nb,"寝た,\n起きた。",南\n'
READ = [Record("a", "猫が来た。", {"店": "北"}), Record("b", "寝た,\n起きた。", {"店": "南"})]


@seeded
@given(
    st.lists(st.tuples(prose, prose), min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([[], [["調査の結果"]], [["調査の結果", "", ""], ["", "", ""]]]),
    st.sampled_from(ENCODINGS),
    st.sampled_from(ENDS),
)
def test_tables_read_back(rows, separator, quoting, title, encoding, end):
    lines = []
    for row in [*title, ["ID", "本文", "備考"], *([number, *row] for number, row in enumerate(rows))]:
        csv.writer(stream := io.StringIO(), delimiter=separator, quoting=quoting).writerow(row)
        lines.append(stream.getvalue().removesuffix("\r\n"))
    expected = [Record(str(number), text, {"備考": note}) for number, (text, note) in enumerate(rows)]
    assert read(end.join(lines).encode(encoding), "a.csv") == (expected, [])


@pytest.mark.parametrize(
    "content",
    [
        "sep=,\n" + TABLE,
        "調査\n出力日,2024-04-01\n\n" + TABLE,
        TABLE.replace("北\n", "北\n\n,,\n"),
        TABLE.replace("北\n", "北\n\ufeffid,text,店\n"),
        TABLE.replace("店\n", "店,,\n").replace("北", "北,,"),
        TABLE.replace("id,text,", "ID , Ｔｅｘｔ,"),
        'id, text, 店\na, 猫が来た。, 北\nb, "寝た,\n起きた。", 南\n',
        TABLE + "\x1a",
    ],
)
@pytest.mark.parametrize("column", [None, "text", "2"])
def test_as_people_save_them(content, column):
    assert read(content, "a.csv", column=column) == (READ, [])


def test_a_row_without_an_id_gets_its_line_number():
    assert read("感想\n猫\n\n犬\n", "-", column="感想") == ([Record("2", "猫"), Record("4", "犬")], [])


@pytest.mark.parametrize("header", ["番号,感想,点", "0,1,2"])
def test_a_columns_number_is_its_place_whatever_the_cells_hold(header):
    assert texts(f"{header}\n1,猫,2\n2,犬,3\n3,鳥,2\n", "a.csv", column="2") == ["猫", "犬", "鳥"]


def test_a_number_past_the_last_column_is_a_name_but_only_in_the_header():
    assert texts("店,2024\n北,猫\n", "a.csv", column="2024") == ["猫"]
    records, (error,) = read("番号,感想\n3,猫\n4,犬\n", "a.csv", column="3")
    assert records == [] and "no column '3'" in error


def test_a_header_that_asks_questions_under_notes():
    assert texts("調査\n速報です。\n日付,ご感想は？\n1,猫\n", "a.csv", column="ご感想は？") == ["猫"]


def test_another_separator():
    assert texts("a:text\n1:猫,犬\n", "a.csv", separator=":") == ["猫,犬"]


def test_columns_with_the_same_name_or_none_are_all_carried():
    (record,), _ = read(",text,a,a\n0,猫,1,2\n", "a.csv")
    assert record.fields == {"column_1": "0", "a": "1", "a_4": "2"}


def test_without_a_header():
    assert read("1;猫が来た。\n", "a.csv", column="2", header=False) == (
        [Record("1", "猫が来た。", {"column_1": "1"})],
        [],
    )
    assert texts('猫が来た。\n"寝た,起きた。"\n', "a.csv", header=False) == ["猫が来た。", "寝た,起きた。"]


def test_tsv_that_was_written_without_quoting():
    rows = ['"はい"と言った。', '"雨', '5"', "猫"]
    assert texts("id\ttext\n" + "".join(f"1\t{row}\n" for row in rows), "a.tsv") == rows


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("番号,感想\n1,猫\n", {}, "the columns are 番号, 感想; choose one with --column"),
        ("kind;body\ntext;猫\n", {}, "the columns are kind, body"),
        (TABLE, {"column": "body"}, "no column 'body'; the columns are id, text, 店"),
        ("番号,感想,種類\n1,猫が来た。,意見\n2,犬が来た。,苦情\n", {"column": "意見"}, "no column '意見'"),
        ("感想\n猫が来た。\n本文\n犬が来た。\n", {}, "the columns are 感想"),
        ("body,kind\n猫が来た。,a\n\n犬,text\n鳥,b\n", {}, "the columns are body, kind"),
        (TABLE, {"column": "4"}, "no column '4'"),
        ("1,猫が来た。\n", {"column": "2"}, "--no-header"),
        ("1,猫が来た。\n", {"header": False}, "--column"),
        ("text,text\n猫,犬\n", {}, "several columns"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(content, options, cause):
    records, (error,) = read(content, "a.csv", **options)
    assert records == []
    assert error.startswith("a.csv:1: ") and cause in error


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"c,a,b,c", "3 columns, but this row 4"),
        (b"c", "but this row 1"),
        (b'c,"a,b', "quote"),
        (b'c,"a"b,c', "quote"),
        (b"c,\xff,c", "utf-8"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_go_on(row, cause):
    records, (error,) = read(TABLE.encode() + row + b"\n" + TABLE.partition("\n")[2].encode(), "a.csv")
    assert records == READ * 2
    assert error.startswith("a.csv:5: ") and cause in error


def test_a_long_cell():
    assert texts("text\n" + "猫" * 200_000, "a.csv") == ["猫" * 200_000]


@pytest.mark.parametrize("content", ["", "\n\n", ",,\n", "id,text\n"])
def test_an_empty_table(content):
    assert read(content, "a.csv") == ([], [])
