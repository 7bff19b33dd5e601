"""Marked-up files give the answers of their prose, and come back with nothing changed but the insertions."""

import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iida_cache.api.resolver import resolve_batch
from iida_cache.formats.registry import WRITERS
from iida_cache.frontend.source import Source
from iida_cache.frontend.tokenization import tokenize
from tests.formats.reading import read
from tests.formats.writing import written
from tests.test_properties import seeded

SRT, VTT = "1\n00:00:01,000 --> 00:00:02,000\n", "00:01.000 --> 00:02.000\n"
ASS = "[Script Info]\nComment: 消した\n\n[Events]\n"
EVENT = "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,"

# For each format: how a file starts, the forms of a block, and those of a phrase. @ stands for the prose.
FORMS = {
    "markdown": (
        "---\ntitle: 消した\n---\n",
        ["@\n\n", "## @\n", "> - @\n\n", "|@|\n|-|\n\n", "```\n消した\n```\n@\n\n", "<div>@</div>\n\n"],
        ["@", "<b>@</b>", "@<!-- 消した -->"],
    ),
    "html": (
        "<!doctype html><title>消した</title>",
        ["<p>@</p>\n", "<li>@", "<script>消した</script>@<br>", "<pre>消した</pre><td>@</td>"],
        ["@", "@\n  ", "<a title='消した>'><b>@</b></a>", "<ruby>@<rt>よみ</rt></ruby>", "@<sup>[1]</sup>"],
    ),
    "aozora": ("", ["@\n", "［＃２字下げ］@\n"], ["@", "｜@《よみ》", "@［＃「消した」に傍点］", "《《@》》"]),
    "srt": ("", [SRT + "@\n\n", SRT + "{\\an8}@\n\n"], ["@", "<i>@</i>", '<font color="red">@</font>']),
    "vtt": ("WEBVTT\n\n", [VTT + "@\n\n", f"NOTE 消した\n\nid\n{VTT}@\n\n"], ["@", "<00:00:01.500><c.red>@</c>"]),
    "ass": (ASS, [EVENT + "@\n"], ["@", "{\\i1}@{\\i0}", "@{消した}"]),
}
PHRASES = ["花子は", "兄が", "古い傘を", "手紙を", "駅で", "母に", "すぐ", "走って"]
VERBS = ["買った。", "忘れてしまった。", "読みました。", "渡した。"]


@st.composite
def files(draw):
    """A format, a file in it, and its prose."""
    form = draw(st.sampled_from([*FORMS]))
    text, blocks, spans = FORMS[form]
    lines = []
    for _ in range(draw(st.integers(1, 4))):
        words = [*draw(st.lists(st.sampled_from(PHRASES), max_size=3)), draw(st.sampled_from(VERBS))]
        block = draw(st.sampled_from(blocks))
        marks = ["**@**", "[@](a)", "~~@~~"] if form == "markdown" and "<" not in block else []
        marked = [draw(st.sampled_from(spans + marks)).replace("@", word) for word in words]
        text += block.replace("@", "".join(marked))
        lines.append("".join(words))
    return form, text.replace("\n", draw(st.sampled_from(["\n", "\r\n", "\r"]))), "\n".join(lines)


def source(form, text):
    (record,), errors = read(text, form=form)
    assert errors == []
    return record.source


def analysed(resolve, form, text):
    return resolve_batch(resolve, [source(form, text)], trace=True)[0]


def sentences(given):
    tokens = tokenize([given])
    found = [""] * len(tokens.sentence_span)
    for row, sentence in enumerate(tokens.segment_sentence[tokens.segment]):
        found[sentence] += tokens.surface(row)
    return "|".join(found)


def answers(analysis):
    return [
        (p.sentence, p.lemma, [(a.case, a.type, a.referent, a.score) for a in p.arguments]) for p in analysis.predicates
    ]


@seeded(100)
@given(files())
def test_markup_changes_no_answer(resolve, file):
    form, text, prose = file
    assert answers(analysed(resolve, form, text)) == answers(resolve(prose))


@seeded(100)
@given(files())
def test_restoring_adds_the_words_of_plain_text_and_changes_nothing_else(resolve, file):
    form, text, prose = file
    analysis, plain = analysed(resolve, form, text), resolve(prose)
    assert re.sub(r"\[[^\[\]]+[はがをに]\](?!\(a\))", "", analysis.restored(min_score=0)) == text
    # A word in a tag or in code would be hidden, and one inside another word would stand in another place.
    restored = source(form, analysis.restored(min_score=0, marked=False))
    assert sentences(restored) == sentences(Source(plain.restored(min_score=0, marked=False)))


@seeded(60)
@given(files())
def test_writers_show_the_prose(resolve, file):
    form, text, prose = file
    analysis, plain = analysed(resolve, form, text), resolve_batch(resolve, [Source(prose)], trace=True)[0]
    for name in ("table", "knp", "syncha", "html", "csv"):
        ours, theirs = (written(WRITERS[name](), each) for each in (analysis, plain))
        if name in ("html", "csv"):  # these have offsets
            ours, theirs = (re.sub(r"\d+", "", each) for each in (ours, theirs))
        assert ours == theirs


NOISE = """<b> </b> <code> </code> <!-- --> <![a[ <rt> <sup> &amp; &#1 ` ** [ ](a) | \\ \\N { } # > - 《よみ》
    ｜ ※［＃a］ 田中: 「 」 （ ） 猫が 来た。 寝た \ufffe \uffff \ufdd0 \ufdd2 \0"""
STARTS = {"srt": SRT, "vtt": f"WEBVTT\n\n{VTT}", "ass": ASS + EVENT}


@seeded(300)
@given(st.sampled_from([*FORMS]), st.lists(st.sampled_from([*NOISE.split(), " ", "\n", "\r\n", "\r"]), max_size=16))
def test_broken_markup_breaks_no_writer(resolve, form, pieces):
    analysis = analysed(resolve, form, text := STARTS.get(form, "") + "犬が" + "".join(pieces))
    assert analysis.text == text
    for writer in WRITERS.values():
        written(writer(), analysis)


@pytest.mark.parametrize(
    ("form", "text", "expected"),
    [
        ("markdown", "猫が\r\n来た。![見た](a.png)寝た[^1]。", "猫が来た。|寝た。"),
        ("markdown", "今日の予定\n傘を\n買う\n・寝る", "今日の予定|傘を買う|寝る"),
        ("markdown", "---\n\n猫が来た。\n\n---\n", "猫が来た。"),
        ("markdown", ":::note\n来た。\n:::\n\n> [!NOTE]\n> 寝た。\n\n# 題 {#a}", "来た。|寝た。|題"),
        ("markdown", "猫が<script>を見た。\n\n寝た。", "猫が＜ｓｃｒｉｐｔ＞を見た。|寝た。"),
        ("html", "<p>猫&ampが来た&#12290;<![if a]>寝た。<a href='消した", "猫＆が来た。|寝た。"),
        ("html", "<ruby>猫<rp>(<rt>ねこ<rp>)</ruby>が来た<p>《ねた》", "猫が来た|《ねた》"),
        ("html", "&#" + "1" * 5000 + "<p>", None),
        ("aozora", "※［＃「目＋匡」、第3水準1-88-81］《まぶた》を見た。\n底本：「猫」\n入力：犬", "眶を見た。"),
        ("srt", f"{SRT}兄が買った\n傘だ\n\n{SRT}傘を買った\nすぐ売った\n", "兄が買った傘だ|傘を買った|すぐ売った"),
        ("srt", f"{SRT}傘を➡\n\n{SRT}買った\n\n{SRT}それは猫の\n\n{SRT}母: 寝た", "傘を買った|それは猫の|寝た"),
        ("srt", f"{SRT}<i>- 来た</i>\n<i>- 寝た</i>\n（母(はは)）見た", "来た|寝た|見た"),
        ("vtt", f"WEBVTT\n\n{VTT}\nNOTE 消した\n\n{VTT} \n猫<00:01.100><c>が</c><00:01.200><c>来た</c>", "猫が来た"),
        ("ass", f"{ASS}{EVENT}{{\\p1}}m 0 0\n{EVENT}猫が\\N来た\\N（母）寝た", "猫が来た|寝た"),
    ],
    ids=range(14),
)
def test_what_is_read(form, text, expected):
    assert expected in (sentences(source(form, text)), None)


@pytest.mark.parametrize(
    ("form", "before", "code"),
    [("markdown", "", "`rm 消した`"), ("markdown", "> ", "``a`b``"), ("html", "<p>", "<code><i>a</i> 消した</code>")],
)
def test_inline_code_is_one_noun_with_nothing_inside(resolve, form, before, code):
    analysis = analysed(resolve, form, f"{before}兄は鍵を作った。{code}を打った。")
    assert [each.lemma for each in analysis.predicates] == ["作る", "打つ"]
    assert analysis.zeros and code in analysis.restored(min_score=0)


@pytest.mark.parametrize(
    ("form", "word"),
    [
        ("html", "&lt;a&amp;*{b}"),
        ("vtt", "&lt;a&amp;*{b}"),
        ("markdown", "\\<a\\&\\*{b}"),
        ("srt", "＜a&*｛b｝"),
        ("ass", "＜a&*｛b｝"),
    ],
)
def test_inserted_words_are_escaped(resolve, form, word):
    analysis = analysed(resolve, form, STARTS.get(form, "") + "昨日、傘を買いました。")
    assert f"[{word}は]" in analysis.restored(min_score=0, author="<a&*{b}", reader="<a&*{b}")


@pytest.mark.parametrize(
    ("start", "expected"),
    [("<!DOCTYPE html><p>", "来た"), (SRT, "来た"), (STARTS["vtt"], "来た"), (STARTS["ass"], "来た")],
)
def test_a_file_without_an_extension_is_known_by_its_start(start, expected):
    assert sentences(read(start + "来た", "-")[0][0].source) == expected


@pytest.mark.parametrize(("name", "text"), [("a.srt", "猫が来た。"), ("a.ass", ASS + "Dialogue: 0,1\n")])
def test_damaged_subtitles_are_refused(name, text):
    records, (error,) = read(text, name)
    assert not records and error.startswith(name)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("猫\t名詞,一般,*,*,*,*,猫,ネコ,ネコ\nEOS\n", "MeCab"),
        ("猫\tネコ\t猫\t名詞-一般\t\t\nEOS\n", "MeCab"),
        ("猫\tネコ\tネコ\t猫\t名詞-普通名詞-一般\t\t\t1\nEOS\n", "MeCab"),
        ("# text = 猫\n1\t猫\t猫\tNOUN\t_\t_\t0\troot\t_\t_\n", "CoNLL-U"),
        ("1\t猫\t猫\tNOUN\t名詞-普通名詞-一般\t_\t0\troot\t_\t_\n", "CoNLL-U"),
    ],
)
def test_tagged_words_are_not_read_as_prose(text, kind):
    records, (error,) = read(text)
    assert not records and kind in error and "--from text" in error
    assert read(text, form="text")[1] == []


def test_a_chat_is_not_taken_for_tagged_words():
    assert read("10:01\tケン\t1,000円,2,000円だ\n")[1] == []


def test_plain_text_imports_no_parser_of_markup(tmp_path):
    (path := tmp_path / "a.txt").write_text("猫が来た。", encoding="utf-8")
    code = "import sys; from iida_cache.cli import main; assert main(['resolve', sys.argv[1]]) == 0; "
    code += "assert not {'markdown_it', 'pysubs2', 'html.parser'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code, path], check=True, capture_output=True)
