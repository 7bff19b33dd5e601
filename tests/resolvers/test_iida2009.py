"""The cascade, with weights set by hand. 走って has no subject; 犬 is in its sentence, and 花子 in the one before."""

import numpy as np
import pytest

from iida_cache.api.results import analyses_of
from iida_cache.cache.all import All
from iida_cache.cache.centering import Centering
from iida_cache.cache.walk import Walk
from iida_cache.resolvers.anaphoricity import Selector
from iida_cache.resolvers.fillers import Fillers
from iida_cache.resolvers.iida2009 import Iida2009, Thresholds
from iida_cache.resolvers.ranking import SlotRanker
from iida_cache.resolvers.review import NO_GUESSES
from iida_cache.resolvers.tournament import Tournament
from tests.support import Parsed, arguments, scorer


def run(*, intra, inter, omitted=5, policy=None, thresholds=None):
    """`intra` and `inter` are the anaphoricity scores of 犬 and of 花子."""
    parsed = Parsed("花子も>来た 駅に 来た。", "道を 走って、>撫でた{ガ:花子} 犬を 撫でた。")
    predicate = {"pred": (parsed.predicates, np.array([0]))}

    def selector(favourite, plausibility):
        roles = parsed.pairs("走って", favourite).roles()
        tournament = Tournament(scorer("np.head_bf", roles, [[1, 0, 0, -1, 0, 0]]))
        return Selector(tournament, scorer("np.head_bf", roles, [[plausibility, 0, 0]]))

    overt = SlotRanker(
        scorer("np.head_bf", parsed.pairs("走って", "道").roles(), [[-9, 9, -9]]),
        scorer("pred.bias", predicate, [[0, 0, 0, omitted, -9, -9]]),  # each case's none, and then its omitted
    )
    exophora = scorer("pred.bias", predicate, [[0, 0, 0, 0, 0, 0, 5, 0, 0, 0, 0, 0]])  # NOM is the reader
    model = Iida2009(overt, selector("犬", intra), selector("花子", inter), exophora, thresholds or Thresholds())
    (group,) = Walk(policy or All(), parsed.predicates)
    fillers = Fillers.empty(parsed.parse)
    fillers.filler, fillers.score, _ = model.fill(group, NO_GUESSES)
    return analyses_of(fillers)[0]


def subject(**settings):
    return arguments(run(**settings)).get(("走って", "NOM"))


def test_a_plausible_candidate_in_the_sentence_comes_first():
    assert subject(intra=1, inter=9) == ("犬", "intra")


def test_else_a_plausible_one_in_the_cache():
    assert subject(intra=-1, inter=1) == ("花子", "inter")


def test_else_the_zero_is_non_anaphoric():
    assert subject(intra=-1, inter=-1) == ("reader", "exophora")


@pytest.mark.parametrize(
    ("thresholds", "expected"),
    [
        (Thresholds(intra=1), ("犬", "intra")),
        (Thresholds(intra=1.5), ("花子", "inter")),
        (Thresholds(intra=1.5, inter=1.5), ("reader", "exophora")),
        (Thresholds(intra=1.5, inter=1.5, exophora=0.99), None),
        (Thresholds(omitted=0.999), None),
    ],
)
def test_thresholds(thresholds, expected):
    assert subject(intra=1, inter=1, thresholds=thresholds) == expected


def test_what_the_cache_has_dropped_cannot_be_found():
    assert subject(intra=-1, inter=9, policy=Centering()) == ("reader", "exophora")


def test_a_slot_that_is_not_omitted_never_reaches_the_cascade():
    assert arguments(run(intra=9, inter=9, omitted=-5)) == {("走って", "ACC"): ("道", "dep")}


def test_a_more_plausible_antecedent_scores_higher():
    weak, strong = (run(intra=each, inter=0).zeros[0].score for each in (1, 2))
    assert 0.5 < weak < strong < 1
