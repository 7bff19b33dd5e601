import pytest

from iida_cache.extractors import mood
from iida_cache.extractors.bunsetsu import BunsetsuAttributes
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.frontend.source import dialogue_source
from tests.support import described


@pytest.mark.parametrize(
    ("text", "attribute", "value"),
    [
        ("パンを食べた。", "mood", mood.STATEMENT),
        ("もう食べた？", "mood", mood.QUESTION),
        ("早く食べろ。", "mood", mood.COMMAND),
        ("パンを食べよう。", "mood", mood.PROPOSAL),
        ("本を読んだ。", "respect", 0),
        ("そうおっしゃった。", "respect", 1),
        ("資料をお送りします。", "respect", 2),
        ("本を送ってくれた。", "giving", 1),
        ("本を送ってもらった。", "giving", 2),
        ("本を送ってあげた。", "giving", 3),
    ],
)
def test_whose_act_it_is(default_model, text, attribute, value):
    assert getattr(described(default_model, text), attribute)[-1] == value


def test_a_turn_begins_where_the_speaker_changes(default_model):
    source = dialogue_source([(None, "雨が降った。"), ("甲", "傘を買った。家に帰った。"), ("乙", "私も帰った。")])
    bunsetsu = BunsetsuAttributes(default_model.frontend([source]), default_model.knowledge)
    assert PredicateAttributes(bunsetsu).turn.tolist() == [0, 3, 2, 3]
