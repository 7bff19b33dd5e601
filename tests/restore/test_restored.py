import copy
import pickle
import re

import pytest
from hypothesis import given

from iida_cache import Analysis, Resolver, UsageError
from iida_cache.formats.writers.restored import RestoredWriter
from tests.formats.writing import annotated, documents, written
from tests.support import EXAMPLE
from tests.test_properties import STORY, seeded

BOUGHT = "花子は>買った 傘を 買った。{ガ:花子,ヲ:傘}"
MAIL = "本日>お送り 資料を お送りします。{ガ:著者,ヲ:資料,ニ:読者}"


def last_line(*lines, **options):
    return annotated(*lines).restored(**options).splitlines()[-1]


@pytest.mark.parametrize(
    ("line", "restored"),
    [
        ("電車の 中に 忘れた。{ガ:花子,ヲ:傘,ニ:中}", "[花子は][傘を]電車の中に忘れた。"),
        ("しかし、>忘れた 忘れた。{ガ:花子,ヲ:傘}", "しかし、[花子は][傘を]忘れた。"),
        ("雨が やんだので、{ガ:雨} 閉じた。{ガ:花子,ヲ:傘}", "雨がやんだので、[花子は][傘を]閉じた。"),
        ("母は>使った すぐに 使った。{ガ:母,ヲ:傘}", "母は[傘を]すぐに使った。"),
        ("母は>している 大切に{ガ:傘} している。{ガ:母,ヲ:傘}", "母は[傘を]大切にしている。"),
        ("父が 乗った{ガ:父,ニ:電車} 電車に 忘れた。{ヲ:傘,ニ:電車}", "父が乗った電車に[傘を]忘れた。"),
        ("母が>贈った 花を 贈った。{ガ:母,ヲ:花,ニ:花子}", "母が[花子に]花を贈った。"),
        ("「高い」と{ガ:傘} 言った。{ガ:花子}", "[花子は]「高い」と言った。"),
        ("Ｘ線を 調べた。{ガ:花子}", "[花子は]Ｘ線を調べた。"),
        ("🍣を 食べた。{ガ:花子}", "[花子は]🍣を食べた。"),
        ("……すぐ 帰った。{ガ:花子}", "……[花子は]すぐ帰った。"),
        ('"Hello"と 書いた。{ガ:花子}', '[花子は]"Hello"と書いた。'),
        ("“Ｈ”と 書いた。{ガ:花子}", "[花子は]“Ｈ”と書いた。"),
        ("【追記】>使った すぐ 使った。{ガ:花子}", "【追記】[花子は]すぐ使った。"),
    ],
)
def test_where_an_argument_goes(line, restored):
    assert last_line(BOUGHT, line) == restored


@pytest.mark.parametrize(
    ("line", "restored"),
    [
        ("家に 帰ると、>いた{ガ:花子} 母が いた。{ガ:母}", "[花子が]家に帰ると、母がいた。"),
        ("駅で 会った{ガ:花子,ニ:人} 人が 来た。{ガ:人}", "[花子が]駅で会った人が来た。"),
        ("家に 帰ったが、>いなかった{ガ:花子} 母は いなかった。{ガ:母}", "[花子は]家に帰ったが、母はいなかった。"),
        ("明日 出かける{ガ:花子} 予定だ。", "[花子は]明日出かける予定だ。"),
    ],
)
def test_the_subject_of_a_main_clause_is_its_topic(line, restored):
    assert last_line(BOUGHT, line) == restored


@pytest.mark.parametrize(
    ("line", "restored"),
    [
        ("家に 帰って、{ガ:花子} 休んで、{ガ:花子} 寝た。{ガ:花子}", "[花子は]家に帰って、休んで、寝た。"),
        ("家に 着いた{ガ:花子} とき、 笑った。{ガ:花子}", "[花子は]家に着いたとき、笑った。"),
        ("母は>使った 開いて、{ガ:母,ヲ:傘} 使った。{ガ:母,ヲ:傘}", "母は[傘を]開いて、使った。"),
        ("母は>寝た 帰って、{ガ:母} 寝た。{ガ:母}", "母は帰って、寝た。"),
        ("駅に 着くと、>笑った{ガ:母} 母は 笑った。{ガ:母}", "駅に着くと、母は笑った。"),
        ("本を 借りて、{ヲ:本} 読んだ。{ヲ:本}", "本を借りて、読んだ。"),
        ("猫が いたので、{ガ:猫} なでた。{ヲ:猫}", "猫がいたので、[猫を]なでた。"),
    ],
)
def test_one_mention_serves_a_chain_of_clauses(line, restored):
    assert last_line(BOUGHT, line) == restored


@pytest.mark.parametrize(
    "line",
    [
        "よろしく お願いします。{ガ:著者,ニ:読者}",
        "いつも お世話に なっております。{ガ:著者}",
        "早く 走れ。{ガ:読者}",
        "廊下を 走るな。{ガ:読者}",
        "私の 家へ 帰った。{ガ:著者}",
        "手を 洗いましょう。{ガ:読者}",
        "駅で 売られる。{ガ:不特定:人}",
        "母は>言った 「すぐ 行く」と{ガ:著者} 言った。{ガ:母}",
        "母が 来た。{ガ:花子}",
        "私、>行く 明日 行く。{ガ:著者}",
    ],
)
def test_what_is_left_as_it_is(line):
    assert "[" not in last_line(BOUGHT, line)


def test_a_quotation_restores_from_within_itself():
    line = "「傘を 買った。>忘れた{ヲ:傘} でも、>忘れた 駅に 忘れた」と{ガ:花子,ヲ:傘} 言った。"
    assert "[" not in last_line(BOUGHT, line)
    line = "「猫が 来た。>なでた{ガ:「猫} すぐ なでた」と{ヲ:「猫} 言った。"
    assert last_line(line) == "「猫が来た。[猫を]すぐなでた」と言った。"


@pytest.mark.parametrize(
    ("line", "target", "words"),
    [
        ("赤い 帽子が ある。", "帽子", "帽子"),
        ("この 帽子が ある。", "帽子", "この帽子"),
        ("電車の 中は 暑い。", "中", "電車の中"),
        ("くまの 子が いる。", "子", "くまの子"),
        ("一匹の 猫が いる。", "猫", "猫"),
        ("太郎と 次郎が いる。", "次郎", "太郎と次郎"),
        ("父が 倒れた ことを 知る。", "こと", "父が倒れたこと"),
        ("昨日、>倒れた 父が 倒れた ことを 知る。", "こと", "そのこと"),
        ("鳥が 飛ぶ のが 見える。", "の", "それ"),
    ],
)
def test_a_bare_noun_gets_what_it_needs(line, target, words):
    assert last_line(line, f"すぐ 見た。{{ヲ:{target}}}") == f"[{words}を]すぐ見た。"


@pytest.mark.parametrize(
    ("first", "words"),
    [
        ("<b>花子</b>さんは傘を買った。", "[花子さんは]"),
        ("花子は高級(三万円もする)傘を買った。", "[高級傘を]"),
        ("花子はNeko Phoneを買った。", "[Neko Phoneを]"),
        (f"花子はhttps://a.example/{'x' * 99}を見つけた。", "[そのURLを]"),
    ],
)
def test_a_mention_repeats_no_markup(resolve, first, words):
    assert words in resolve(first + "すぐに友達に見せた。").restored(min_score=0)


def test_a_question_word_is_not_said_again():
    assert last_line("誰が 来たの。", "すぐ 帰った。{ガ:誰}") == "すぐ帰った。"


@pytest.mark.parametrize(
    ("options", "start"),
    [
        ({}, "[私は][あなたに]"),
        ({"marked": False}, "私はあなたに"),
        ({"author": "弊社", "reader": "お客様"}, "[弊社は][お客様に]"),
        ({"author": None}, "[あなたに]"),
        ({"reader": ""}, "[私は]"),
        ({"cases": ["DAT"]}, "[あなたに]"),
        ({"cases": "nom,ACC"}, "[私は]"),
        ({"cases": []}, ""),
    ],
)
def test_options(options, start):
    assert last_line(MAIL, **options) == start + "本日資料をお送りします。"


def test_a_doubtful_argument_is_written_only_on_request():
    analysis = annotated(MAIL, score=0.4)
    assert analysis.restored() == analysis.text != analysis.restored(min_score=0.4)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"cases": ["GEN"]}, "NOM, ACC, DAT"),
        ({"cases": 3}, "cases"),
        ({"author": "私\n"}, "author"),
        ({"min_score": 60}, "60"),
    ],
)
def test_bad_options_are_refused_before_any_work(options, cause):
    with pytest.raises(UsageError, match=cause):
        RestoredWriter(options)


def test_an_analysis_without_a_parse_says_so():
    with pytest.raises(UsageError, match="no parse"):
        Analysis("1", "", [], []).restored()


def test_each_document_ends_one_line(resolve):
    assert written(RestoredWriter(), *map(resolve, ["雨。", "", "雪。\r\n"])) == "雨。\n\n雪。\r\n"


def test_the_example_is_restored(resolve):
    assert "[傘を]" in resolve(EXAMPLE).restored()


def test_a_copy_restores_alike_wherever_it_lay_in_its_batch(resolver):
    for analysis in resolver.pipe(["", STORY, "。", EXAMPLE, ""]):
        copies = pickle.loads(pickle.dumps(analysis)), copy.deepcopy(copy.copy(analysis))
        assert {each.restored(min_score=0) for each in copies} == {resolver(analysis.text).restored(min_score=0)}


@seeded(200)
@given(text=documents)
def test_restored_text_minus_its_insertions_is_the_input(default_model, text):
    analysis = Resolver(default_model, min_score=0.05)(text)
    found = analysis.insertions(min_score=0)
    for marked in (True, False):
        rest = analysis.restored(marked=marked, min_score=0)
        assert rest == pickle.loads(pickle.dumps(analysis)).restored(marked=marked, min_score=0)
        assert len(rest.splitlines()) == len(analysis.text.splitlines())
        for offset, words, number, _, _ in found:
            predicate = analysis.predicates[number]
            words = f"[{words}]" if marked else words
            assert rest.startswith(words, offset) and re.fullmatch(r"\[?.+[はがをに]\]?", words)
            assert analysis.sentences[predicate.sentence][0] <= offset <= predicate.head[0]
            rest = rest[:offset] + rest[offset + len(words) :]
        assert rest == analysis.text


def test_both_members_of_a_coordinated_antecedent_are_written(resolve):
    text = "昔々、おじいさんとおばあさんが住んでいました。山へ行きました。"
    assert "[おじいさんとおばあさんは]山へ" in resolve(text).restored(min_score=0.3)
