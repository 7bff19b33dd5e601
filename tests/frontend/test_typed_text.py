"""Text as people type it. The expectations are model-labelled."""

import re
import unicodedata
from pathlib import Path

import pytest
import typed_text
from hypothesis import given
from hypothesis import strategies as st

from iida_cache.frontend.source import Source
from iida_cache.frontend.text.normalize import normalize, respell
from iida_cache.frontend.tokenization import tokenize
from tests.support import assert_well_formed, result
from tests.test_properties import pieces, seeded

GUIDE = (Path(__file__).parents[2] / "docs" / "text.md").read_text(encoding="utf-8")
TYPED = """https://a.jp/b?c=1 www.a.jp <p> </p> <br> <b> ** ` [資料](https://a.jp) (笑) (^_^) ＼(^o^)／ www ^^ ♪ ☆ 🍣 ❤️
    ・ ① 1. (2) ■ > @a 【重要】 田中: Yahoo! BERT. 〜 ー ゛ - ... です ました を"""
typed = st.lists(pieces | st.sampled_from([*TYPED.split(), " ", "\n", "- ", "# "]), max_size=20).map("".join)


def sentences(text):
    return [text[start:end] for start, end in tokenize([Source(text)]).sentence_span]


def words(text):
    tokens = tokenize([Source(text)])
    return [text[start:end] for start, end in zip(tokens.start, tokens.end, strict=True)]


def slots(analysis):
    return [(p.lemma, [(a.case, a.type, a.referent, a.score) for a in p.arguments]) for p in analysis.predicates]


def examples_in_the_guide():
    return re.findall(r"`([^`]*‖[^`]*)`", GUIDE)


@pytest.mark.parametrize(
    "marked",
    [
        "Yahoo!ニュースが報じた。",
        "Yahoo!JAPANとJoomla!入門を見た。",
        "モーニング娘。のメンバーが来た。",
        "OK!‖明日行く。‖Thanks!‖田中さんに伝える。",
        "快晴。‖のどが渇いた。",
        "詳細はhttps://example.com/検索?q=猫に載せた。",
        "https://example.com/a!‖見てください。",
        "宿題が終わった🎉‖今から寝る😴‖明日は早い",
        "今日は最高😊‖明日も行く",
        "私は😊猫🐱が好きで😊毎日なでる",
        "行った。😊‖また行く!w‖次も行く",
        "楽しかった😊と言った",
        "まどか☆マギカを見た☆‖面白かった",
        "疲れた(笑)‖明日は休む(^_^)‖また書く＼(^o^)／‖おやすみ",
        "転んだwww‖痛かった",
        "疲れた…‖もう寝る。‖そうかな...‖でも彼は…来ない。",
        "彼は「疲れた…もう寝る😴」と言った。",
        "・会場が変わります‖・受付は九時です‖【重要】傘が要ります",
        "見る・聞く・話すを学ぶ",
        "会場が変わります‖　受付は九時です",
        "今日は疲れた‖ もう寝る",
        "きのう 本を 読んだ あと 寝た",
        "映画を見ました‖面白かったです‖また行きます",
        "お送りいただきました資料と冷ました湯",
        "ますます元気です が心配です",
        "手法はBERT．‖精度は95.2%．‖値は3．‖先行研究[1]．‖次に進む．",
        "Mr.スミスとJ.K.ローリングがU.S.A.に行った.",
        "I like it.‖ Mr. Smith does too.",
        "<p>係員が消した</p>‖<p>客が帰った。</p>",
        *examples_in_the_guide(),
    ],
)
def test_where_sentences_end(marked):
    assert sentences(marked.replace("‖", "")) == [each.strip() for each in marked.split("‖")]


@pytest.mark.parametrize(
    "marker",
    [
        "・",
        "- ",
        "* ",
        "■",
        "● ",
        "※",
        "> ",
        "## ",
        "1. ",
        "２．",
        "3)",
        "(4) ",
        "①",
        "1️⃣ ",
        "- [x] ",
        "@a_1 ",
        "✅",
        "1.2. ",
    ],
)
def test_a_list_marker_changes_no_answer(resolve, marker):
    lines = ["母が野菜を切る", "鍋に入れる"]
    assert slots(resolve("\n".join(marker + line for line in lines))) == slots(resolve("\n".join(lines))) != []


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("母がケーキを焼いた♪みんなで食べた(^_^)", "母がケーキを焼いた。みんなで食べた。"),
        (
            unicodedata.normalize("NFD", "本を読んだ．元気です 次も読んだ😊寝る"),
            "本を読んだ。元気です 次も読んだ。寝る",
        ),
        ("ｻ-ﾊﾞ-が落ちた｡", "サーバーが落ちた。"),
        ("学生か゛ハ゜ンを食へ゛た。", "学生がパンを食べた。"),
        ("\u2f24学で\u2f47本語を学んだ。", "大学で日本語を学んだ。"),
        ("今から映画を観まーす。すご〜〜い。", "今から映画を観ます。すごい。"),
        ("東京～大阪を－５度で走った。", "東京〜大阪を−５度で走った。"),
        ("係員がhttps://example.com/a_(b)?c=1,2を開いた。", "係員がURLを開いた。"),
    ],
)
def test_other_spellings_give_the_same_answers(resolve, text, plain):
    assert slots(resolve(text)) == slots(resolve(plain)) != []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("https://a.jp/b?c=1を見た", "https://a.jp/b?c=1 を 見 た"),
        ("Yahoo!が来た", "Yahoo! が 来 た"),
        ("私は🍣を見た", "私 は 🍣 を 見 た"),
        ("猫🐱が来た", "猫 が 来 た"),
        ("<b>猫</b>と**犬**と[鳥](https://a.jp)", "猫 と 犬 と 鳥"),
        ("<div>を使う", "<div> を 使う"),
        ("①を押す", "① を 押す"),
        ("3.5倍", "3 . 5 倍"),
        ("【重要】田中:猫が来た", "猫 が 来 た 重要 田中"),
        ("【猫】が来た", "【 猫 】 が 来 た"),
    ],
)
def test_what_counts_as_a_word(text, expected):
    assert words(text) == expected.split()


def test_an_emoji_can_be_an_argument(resolve):
    assert "🍣" in [each.text for each in resolve("私は🍣を食べた。").predicates[0].arguments]


def test_nothing_reaches_across_given_sentences():
    tokens = tokenize([Source("https://a.jp/bDVD・猫", [(0, 14), (14, 17), (17, 19)])])
    assert [*zip(tokens.start.tolist(), tokens.end.tolist(), strict=True)] == [(0, 14), (14, 17), (18, 19)]


@seeded(150)
@given(typed)
def test_offsets_are_true_and_sentences_lose_nothing(resolve, text):
    assert len(normalize(respell(text))) == len(text)
    assert_well_formed(analysis := resolve(text), text)
    kept = "".join(text[start:end] for start, end in analysis.sentences)
    assert re.sub(r"[\sﾞ\ufe0f]", "", kept) == re.sub(r"[\sﾞ\ufe0f]", "", text)


@seeded(30)
@given(st.lists(typed | st.lists(typed, max_size=3), min_size=2, max_size=4))
def test_results_do_not_depend_on_the_batch(resolve, batch):
    assert [*map(result, resolve.pipe(batch))] == [result(resolve(text)) for text in batch]


def test_the_experiment(tiny_corpus, capsys):
    typed_text.main(["--corpus", str(tiny_corpus), "--split", "train"])
    rows = [line.split("|")[2:] for line in capsys.readouterr().out.splitlines()[2:]]
    assert len(rows) == len(typed_text.STYLES)
    assert (rows[0], rows[1]) == (rows[3], rows[2])  # the same characters, spelt in other ways
    assert rows[0][0] == rows[1][0]
    assert float(rows[0][1]) > 0
