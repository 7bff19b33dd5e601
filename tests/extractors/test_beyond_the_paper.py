import numpy as np
import pytest

from iida_cache.cache.all import All
from iida_cache.cache.walk import Walk
from iida_cache.extractors.pairs import CHILD, EARLIER, HEAD, LEFT, RIGHT
from iida_cache.model_folder import shipped
from iida_cache.training.features import FeatureFiles
from tests.support import Parsed, described

TEXT = "山田さんは傘を買った。しかし、電車（各駅停車）に忘れて、「困ったな」と言った。山田は駅員に聞いてみた。"
OTHER = "そして私は「山田さんの傘をお届けします。\nまた、あなたが来てください。犬も走った"


def shipped_attributes():
    """Every attribute of a candidate, a predicate or a pair that a shipped feature set names."""
    files = [FeatureFiles().read(path.stem) for path in shipped("features").glob("*.toml")]
    tables = [table for file in files for table in file.values()]
    items = [item for table in tables for item in [*table.get("templates", []), *table.get("embeddings", [])]]
    return sorted({name for item in items for name in item.split() if name.startswith(("np.", "pred.", "pair."))})


def values_in_text(model, texts, document):
    """Each attribute's values for the pairs of TEXT, with which this document starts."""
    (group,) = Walk(All(), described(model, *texts))
    parse = group.parse
    token = parse.predicates.token
    inside = (parse.tokens.document[token] == document) & (parse.tokens.start[token] < len(TEXT))
    roles, found = group.pairs(np.flatnonzero(inside)).roles(), {}
    for name in shipped_attributes():
        role, _, attribute = name.partition(".")
        things, rows = roles[role]
        found[name] = getattr(things, attribute)[..., slice(None) if rows is None else rows].tolist()
    return found


@pytest.mark.parametrize(
    ("texts", "document"), [([TEXT + OTHER], 0), ([OTHER, "", TEXT, OTHER], 2)], ids=["later sentences", "the batch"]
)
def test_no_attribute_depends_on(default_model, texts, document):
    alone = values_in_text(default_model, [TEXT], 0)
    assert all(alone.values())
    assert values_in_text(default_model, texts, document) == alone


def test_relation():
    parsed = Parsed("雨だ。", "母は>渡した 店で 買った{ガ:母} 傘を>渡した 弟に 渡した。{ガ:母}")
    assert parsed.pairs("買った", "店", "傘", "母", "弟", "雨").relation.tolist() == [CHILD, HEAD, LEFT, RIGHT, EARLIER]


def test_topics_and_subjects():
    parsed = Parsed("母は 庭には 猫が 今日")
    assert (parsed.marked("is_topic"), parsed.marked("is_subject")) == (["母は"], ["猫が"])


def test_people():
    parsed = Parsed("私が 花子と 先生に 傘を")
    assert (parsed.marked("person"), parsed.marked("first_person")) == (["私が", "花子と", "先生に"], ["私が"])


def test_mentions_of_one_entity():
    bunsetsu = Parsed("山田さんが 傘を", "田中さんが 山田に 傘の").bunsetsu
    assert bunsetsu.first_mention.tolist() == [0, 1, 2, 0, 1]
    assert bunsetsu.mentions.tolist() == [0, 0, 0, 1, 1]


def test_a_predicates_modality_ignores_tense():
    parsed = Parsed("食べる。{ガ:著者}", "飲んだ。{ガ:著者}", "寝たい。{ガ:著者}")
    assert parsed.pred("modality", "食べる") == parsed.pred("modality", "飲んだ") != parsed.pred("modality", "寝たい")
