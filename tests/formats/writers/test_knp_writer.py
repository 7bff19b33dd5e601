import io
import logging
import re
from dataclasses import replace

import pytest
import rhoknp
from hypothesis import example, given
from rhoknp.utils.reader import chunk_by_document

from iida_cache.corpora.knp import read_knp
from iida_cache.evaluation.scores import tally
from iida_cache.formats.writers.knp import KnpWriter
from iida_cache.terminal import one_line
from tests.formats.writing import annotated, documents, written
from tests.test_properties import STORY, seeded

CASES = {"NOM": "ガ", "ACC": "ヲ", "DAT": "ニ"}
REFERENTS = {"author": "著者", "reader": "読者", "general": "不特定:人"}


def phrases_by_offset(analysis, document):
    """The base phrase that holds each character."""
    sentences = [(start, one_line(analysis.text[start:end])) for start, end in analysis.sentences]
    found = {}
    for (start, text), sentence in zip(
        [each for each in sentences if each[1].strip()], document.sentences, strict=True
    ):
        assert re.sub(r"\s", "_", sentence.text) == re.sub(r"\s", "_", text.strip())
        owners = [phrase for phrase in sentence.base_phrases for _ in phrase.text]
        found.update(enumerate(owners, start + len(text) - len(text.lstrip())))
        for units in (sentence.phrases, sentence.base_phrases):
            assert [unit.parent_index > unit.index for unit in units] == [True] * (len(units) - 1) + [False]
    return found


@seeded(150)
@given(text=documents)
@example(text=STORY)
@example(text=['予算（母が作った案）を 出した😀。行くのが<嫌>だ。"A"を見た', " ", "😀", "雨が降り、" * 80])
def test_rhoknp_reads_back_the_text_and_our_arguments(resolve, text):
    analysis = resolve(text)
    if not (output := written(KnpWriter(), analysis)):
        assert not analysis.predicates
        return
    document = rhoknp.Document.from_knp(output)
    at = phrases_by_offset(analysis, document)
    assert {
        (phrase.global_index, case, each.base_phrase.global_index if each.type.value != "E" else str(each))
        for phrase in document.base_phrases
        for case, arguments in phrase.pas.get_all_arguments(relax=False).items()
        for each in arguments
    } == {
        (
            at[p.head[0]].global_index,
            CASES[each.case],
            at[each.head[0]].global_index if each.head else REFERENTS[each.referent],
        )
        for p in analysis.predicates
        for each in p.arguments
    }


def test_the_layout():
    assert written(KnpWriter(), annotated("傘を 買う{ガ:著者,ヲ:傘}", score=0.5)).splitlines() == [
        "# S-ID:1-1",
        "* 1D",
        "+ 1D",
        '傘 かさ 傘 名詞 6 普通名詞 1 * 0 * 0 "IPADIC:名詞,一般,*,*,*,*" <内容語>',
        'を を を 助詞 9 格助詞 1 * 0 * 0 "IPADIC:助詞,格助詞,一般,*,*,*"',
        "* -1D",
        '+ -1D <rel type="ガ" target="著者"/><rel type="ヲ" target="傘" sid="1-1" id="0"/>'
        "<用言><項スコア:ガ/0.500;ヲ/0.500>",
        '買う かう 買う 動詞 2 * 0 * 0 * 0 "IPADIC:動詞,自立,*,*,五段・ワ行促音便,基本形" <内容語>',
        "EOS",
    ]


def test_rhoknp_tells_documents_apart_without_a_warning(resolve, caplog):
    analyses = [replace(resolve(STORY), id=name) for name in (7, "a b.txt", "日本", "東京\n", "")]
    with caplog.at_level(logging.WARNING):
        read = [*map(rhoknp.Document.from_knp, chunk_by_document(io.StringIO(written(KnpWriter(), *analyses))))]
    assert [each.doc_id for each in read] == ["7", "a_b_txt_document2", "document3", "document4", "document5"]
    assert [each.sentences[0].misc_comment for each in read[:3]] == ["", "ID:a%20b.txt", "ID:日本"]
    assert not caplog.records


def test_the_output_can_be_corrected_and_trained_on(tmp_path):
    analysis = annotated("花子は>買った 傘を 買った。{ガ:花子,ヲ:傘}", "すぐ 忘れた。{ガ:著者,ヲ:傘}")
    (path := tmp_path / "a.knp").write_text(written(KnpWriter(), analysis), encoding="utf-8")
    score = tally([read_knp(path)], [analysis]).score("all")
    assert (score.right, score.f1) == (4, pytest.approx(100))
