import pytest

from iida_cache.api.results import analyses_of
from iida_cache.resolvers.fillers import Fillers
from tests.support import Parsed


def predicate(bunsetsu):
    (analysis,) = analyses_of(Fillers.empty(Parsed(f"彼が {bunsetsu}{{ガ:彼}}").parse))
    (found,) = analysis.predicates
    return found, analysis.text[slice(*found.head)]


@pytest.mark.parametrize(
    ("bunsetsu", "text", "head", "lemma"),
    [
        ("忘れてしまった。", "忘れてしまった", "忘れ", "忘れる"),
        ("走って、", "走って", "走っ", "走る"),
        ("来たけれど、", "来た", "来", "来る"),
        ("若くない。", "若くない", "若く", "若い"),
        ("提出した。", "提出した", "提出", "提出する"),
        ("ご連絡いたします。", "ご連絡いたします", "連絡", "連絡する"),
        ("静かだった。", "静かだった", "静か", "静かだ"),
        ("学生です。", "学生です", "学生", "学生だ"),
        ("新聞記者だ。", "新聞記者だ", "記者", "新聞記者だ"),
        ("行くのが", "行く", "行く", "行く"),
        ("行くのだ。", "行くのだ", "行く", "行く"),
        ("「走れ」と", "走れ", "走れ", "走る"),
    ],
)
def test_extent_head_and_lemma(bunsetsu, text, head, lemma):
    found, found_head = predicate(bunsetsu)
    assert (found.text, found_head, found.lemma) == (text, head, lemma)


@pytest.mark.parametrize(
    ("bunsetsu", "voice"),
    [
        ("食べた。", "active"),
        ("追われた。", "passive"),
        ("逮捕された。", "passive"),
        ("食べさせた。", "causative"),
        ("食べさせられた。", "causative-passive"),
    ],
)
def test_voice(bunsetsu, voice):
    assert predicate(bunsetsu)[0].voice == voice


def test_the_tagger_finds_each_kind_of_predicate(resolver):
    analysis = resolver("猫が走った。空が青い。部屋が静かだ。兄は学生だ。弟が書類を提出した。")
    assert [each.lemma for each in analysis.predicates] == ["走る", "青い", "静かだ", "学生だ", "提出する"]
