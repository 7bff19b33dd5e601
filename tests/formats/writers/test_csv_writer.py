import csv
import io
import json

import pytest
from hypothesis import given

from iida_cache.formats.writers.csv import LONGEST_CELL, CsvWriter
from tests.formats.writing import annotated, documents, texts, written
from tests.test_properties import seeded


def read(output):
    assert output[0] == "\ufeff"
    return list(csv.DictReader(io.StringIO(output[1:], newline="")))


def unguarded(cell):
    return cell.removeprefix("'")


def test_a_row_for_each_argument_and_for_what_has_none():
    analysis = annotated("傘を 買った。{ガ:著者,ヲ:傘}", "雨。")
    assert written(CsvWriter(), analysis).split("\r\n")[1:] == [
        "1,0,傘を買った。,買った,買う,NOM,,author,exophora,1.0,2,5,,,false,,,,",
        "1,0,傘を買った。,買った,買う,ACC,傘,,dep,1.0,2,5,0,1,false,0,傘,,",
        "1,1,雨。,,,,,,,,,,,,,,,,",
        "",
    ]


def test_carried_fields_are_all_kept(resolve):
    fields = {"score": 5, "tags": ["a", None], "late": "雨", "other_fields": "-3.5"}
    (row,) = read(written(CsvWriter(columns=("score", "tags", "other_fields", "gone")), resolve(""), fields=fields))
    assert {name: cell for name, cell in row.items() if cell} == {
        "id": "1",
        "input_score": "5",
        "tags": '["a", null]',
        "input_other_fields": "-3.5",
        "other_fields": json.dumps({"late": "雨"}, ensure_ascii=False),
    }


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "＝1+1", " =1", "\t=1", "\r=1", "'quoted"])
def test_no_cell_is_a_formula(resolve, text):
    analysis = resolve([text])
    analysis.id = text
    (row, *_) = read(written(CsvWriter(restored=True, columns=(text,)), analysis, fields={text: text}))
    assert row["id"] == row["sentence_text"] == row["restored"] == row["'" + text] == "'" + text


def test_a_long_restored_text_goes_on_in_the_rows_below(resolve):
    text = "雨。" + "\n" * 2 * LONGEST_CELL
    cells = [row["restored"] for row in read(written(CsvWriter(restored=True), resolve(text)))]
    assert ("".join(cells), max(map(len, cells))) == (text, LONGEST_CELL)


def test_a_long_carried_field_goes_on_in_the_rows_below(resolve):
    fields = {"page": "=" * (2 * LONGEST_CELL + 1), "tiny": -1e-9}
    rows = read(written(CsvWriter(columns=("page", "tiny")), resolve("雨。" * 4), fields=fields))
    assert [row["page"] for row in rows] == ["'" + "=" * LONGEST_CELL] * 2 + ["'=", ""]
    assert [row["tiny"] for row in rows] == ["-1e-09"] * 4


def test_no_cell_is_too_long_for_excel(resolve):
    rows = read(written(CsvWriter(), resolve(f"https://a.example/{'x' * 40_000}を開いた。")))
    assert max(len(cell) for row in rows for cell in row.values()) == LONGEST_CELL


@seeded(100)
@given(text=documents, note=texts)
def test_csv_reads_back(resolve, text, note):
    analysis = resolve(text)
    rows = read(written(CsvWriter({"min_score": 0}, restored=True, columns=("note",)), analysis, fields={"note": note}))
    assert {unguarded(row["note"]) for row in rows} == {note}
    assert "".join(unguarded(row["restored"]) for row in rows) == analysis.restored(min_score=0)
    assert [
        (
            unguarded(row["predicate"]),
            int(row["predicate_start"]),
            row["case"],
            unguarded(row["argument"]) or row["referent"],
            float(row["score"]),
        )
        for row in rows
        if row["case"]
    ] == [
        (predicate.text, predicate.span[0], each.case, each.text or each.referent, each.score)
        for predicate in analysis.predicates
        for each in predicate.arguments
    ]
