"""The table, and what is safe on a terminal."""

from dataclasses import replace

import pytest
from hypothesis import given

from iida_cache.api.results import analyses_of
from iida_cache.formats.writers.table import TableWriter
from iida_cache.resolvers.fillers import AUTHOR, Fillers
from iida_cache.terminal import harmless
from tests.formats.writing import texts, written
from tests.support import Parsed
from tests.test_properties import seeded


@pytest.fixture
def analysis():
    parsed = Parsed("傘を 買った。{ガ:著者}", "雨。", "開いた。{ガ:著者}")
    fillers = Fillers.empty(parsed.parse)
    fillers.filler[0, :2], fillers.score[0, :2] = (AUTHOR, parsed.row("傘")), (0.5, 0.987)
    return analyses_of(fillers)[0]


def test_the_table_is_aligned_by_display_width(analysis):
    assert written(TableWriter(), analysis).splitlines() == [
        "  predicate  case  argument  type      score",
        "傘を買った。",
        "  買った     NOM   [author]  exophora  0.50",
        "             ACC   傘        dep       0.99",
        "雨。",
        "開いた。",
        "  開いた",
    ]


def test_a_long_cell_widens_only_its_own_row(analysis):
    before = written(TableWriter(), analysis).splitlines()
    analysis.predicates[0].arguments[1].text = url = "https://a.example/" + "x" * 500
    after = written(TableWriter(), analysis).splitlines()
    assert url in after.pop(3) and after == before[:3] + before[4:]


def test_several_documents_get_headings(analysis):
    one = written(TableWriter(), analysis)
    assert written(TableWriter(several=True), analysis, replace(analysis, id=7)) == f"# 1\n{one}\n# 7\n{one}"


def test_the_table_prints_no_control_characters(resolve):
    analysis = replace(resolve("猫が\x1b[2J\ud800\u202e来た。"), id="\x9b2J")
    assert "".join(written(TableWriter(several=True), analysis).split()).isprintable()


def test_a_terminal_gets_lines_and_tabs_but_no_other_controls():
    assert harmless("猫\tが\x1b[2J\r\n来\x07た\r犬\u202e") == "猫\tが [2J\n来 た\n犬 "


@seeded(50)
@given(text=texts)
def test_the_table_has_every_sentence(resolve, text):
    analysis = resolve(text)
    table = written(TableWriter(), analysis)
    assert harmless(table) == table
    assert table.count("\n") >= len(analysis.sentences) + len(analysis.predicates)
