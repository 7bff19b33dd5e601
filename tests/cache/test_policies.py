import numpy as np
import pytest

from iida_cache.cache.all import All
from iida_cache.cache.centering import Centering
from iida_cache.cache.dynamic import Dynamic
from iida_cache.cache.entity import EntityCache
from iida_cache.cache.recent import FirstPerson, Recent
from iida_cache.cache.salience import SalienceRanker
from iida_cache.cache.sentences import LastSentences
from iida_cache.cache.static import Static
from iida_cache.cache.walk import Walk
from iida_cache.extractors.gaps import GapAttributes
from tests.support import Parsed, scorer

STORY = "母は 傘を 買った。", "猫が 庭には いた。", "母は 魚を 焼いた。", "寝た。"


def held(policy, parsed, answers=None):
    """What the cache holds at each sentence."""
    groups = Walk(policy, parsed.predicates, answers)
    return [" ".join(parsed.texts[row] for row in rows) for group in groups for rows in group.cached]


def by_particle(parsed):
    """A ranker that puts は above が, and が above the rest."""
    rows = np.array([parsed.texts.index("母は"), parsed.texts.index("猫が")])
    return SalienceRanker(scorer("np.case_marker", {"np": (parsed.bunsetsu, rows)}, [[2], [1]]))


def by_gap(parsed, attribute, scores):
    """A ranker with a score for each distance, or each number of zeros, from 1."""
    values = np.arange(1, len(scores) + 1)
    gaps = GapAttributes(parsed.bunsetsu, 0 * values, 0 * values, values, values, 0 * values)
    return SalienceRanker(scorer(f"gap.{attribute}", gaps.roles(), [[score] for score in scores]))


@pytest.fixture
def story():
    return Parsed(*STORY)


def test_all(story):
    assert held(All(), story) == ["", "母は 傘を", "母は 傘を 猫が 庭には", "母は 傘を 猫が 庭には 母は 魚を"]


def test_centering_keeps_what_has_wa_or_ga(story):
    assert held(Centering(), story) == ["", "母は", "母は 猫が 庭には", "母は 猫が 庭には 母は"]


def test_sentences(story):
    assert held(LastSentences(1), story) == ["", "母は 傘を", "猫が 庭には", "母は 魚を"]
    assert held(LastSentences(2), story)[3] == "猫が 庭には 母は 魚を"


def test_recent(story):
    assert held(Recent(3), story) == ["", "母は 傘を", "傘を 猫が 庭には", "庭には 母は 魚を"]


def test_first_person_keeps_a_slot_for_the_latest_pronoun(story):
    diary = Parsed("私は 傘を 買った。", "僕も 本を 読んだ。", "猫が 庭に いた。", "寝た。")
    assert held(FirstPerson(2), diary) == ["", "私は 傘を", "僕も 本を", "僕も 庭に"]
    assert held(FirstPerson(3), story) == held(Recent(3), story)


@pytest.mark.parametrize("policy", [Static, Dynamic])
def test_a_learned_cache_keeps_the_best_mentions(story, policy):
    assert held(policy(2, by_particle(story)), story) == ["", "母は 傘を", "母は 猫が", "母は 母は"]


def test_a_tie_goes_against_the_older_mention(story):
    assert held(Dynamic(3, by_particle(story)), story)[2] == "母は 猫が 庭には"


def test_what_the_dynamic_cache_has_dropped_never_returns(story):
    ranker = by_gap(story, "sent_dist", [2, 1, 9])
    assert held(Dynamic(2, ranker), story) == ["", "母は 傘を", "猫が 庭には", "母は 魚を"]


def test_an_entity_takes_one_slot_with_its_latest_mention(story):
    assert held(EntityCache(2, by_particle(story)), story)[3] == "猫が 母は"


@pytest.mark.parametrize("policy", [Dynamic, EntityCache])
@pytest.mark.parametrize(("attribute", "scores"), [("sent_dist", [3, 2, 1]), ("chain_num", [1])])
def test_with_zar_an_antecedent_stays_salient(policy, attribute, scores):
    parsed = Parsed("母は 傘を 買った。", "駅で 忘れた。", "困った。")
    ranker, answers = by_gap(parsed, attribute, scores), [[], [parsed.row("母")], []].__getitem__
    assert held(policy(2, ranker), parsed, answers)[2] == "傘を 駅で"
    assert held(policy(2, ranker, zar=True), parsed, answers)[2] == "母は 駅で"


def test_a_policy_keeps_nothing_from_one_document_to_the_next(story):
    for policy in (
        All(),
        Centering(),
        LastSentences(2),
        Dynamic(2, by_particle(story)),
        EntityCache(2, by_particle(story)),
    ):
        assert held(policy, story) == held(policy, story)
