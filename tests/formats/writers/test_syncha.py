import re

from hypothesis import example, given

from iida_cache.formats.writers.syncha import SynchaWriter
from iida_cache.terminal import one_line
from tests.formats.writing import annotated, documents, written
from tests.test_properties import STORY, seeded

CASES = {"NOM": "ga", "ACC": "o", "DAT": "ni"}


def test_the_layout(resolve):
    analysis = annotated("案を 提出する{ガ:著者,ヲ:案}", "通る{ガ:案}")
    assert written(SynchaWriter(), analysis, resolve("")).split("\n") == [
        "* 0 1D 0/1 1.000000",
        '案\t名詞,一般,*,*,,,案,アン,アン,,\tO\tid="1"',
        "を\t助詞,格助詞,一般,*,,,を,ヲ,ヲ,,\tO\t",
        "* 1 -1D 1/1 0.000000",
        "提出\t名詞,サ変接続,*,*,,,提出,テイシュツ,テイシュツ,,\tO\t",
        'する\t動詞,自立,*,*,サ変・スル,基本形,する,スル,スル,,\tO\to="1" type="pred"',
        "EOS",
        "* 0 -1D 0/0 0.000000",
        '通る\t動詞,自立,*,*,五段・ラ行,基本形,通る,トオル,トール,,\tO\tga="1" type="pred"',
        "EOS",
        "EOT",
        "EOT",
        "",
    ]


@seeded(150)
@given(text=documents)
@example(text=STORY)
def test_syncha_reads_back(resolve, text):
    analysis = resolve(text)
    *lines, last = written(SynchaWriter(), analysis).splitlines()
    words, seen = [], one_line(analysis.text)
    for line in lines:
        if "\t" not in line:
            assert re.fullmatch(r"EOS|\* \d+ -?\d+D \d+/\d+ \d\.\d{6}", line)
            continue
        surface, features, _, marks = line.split("\t")
        assert features.count(",") == 10
        start = seen.index(surface, words[-1][1] if words else 0)
        words.append((start, start + len(surface), dict(re.findall(r'(\w+)="(\w+)"', marks))))
    ids = {marks["id"]: (start, end) for start, end, marks in words if "id" in marks}
    predicates = [(start, marks) for start, _, marks in words if marks.get("type") == "pred"]
    assert last == "EOT"
    for predicate, (start, marks) in zip(analysis.predicates, predicates, strict=True):
        assert predicate.head[0] <= start
        assert {case: ids[marks[case]] for case in CASES.values() if case in marks} == {
            CASES[each.case]: each.head for each in predicate.arguments if each.head
        }
