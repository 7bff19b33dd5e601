"""Decoding, from probabilities that the test sets."""

import numpy as np
import pytest

from iida_cache.cache.all import All
from iida_cache.cache.walk import Walk
from iida_cache.document import Bunsetsu
from iida_cache.resolvers.fillers import AUTHOR, GENERAL, NONE, READER
from iida_cache.resolvers.joint import FIXED, decode
from iida_cache.resolvers.ranking import Options
from iida_cache.resolvers.review import Shortlist
from tests.support import Parsed

NAMES = {NONE: "none", AUTHOR: "author", READER: "reader", GENERAL: "general"}


def decoded(lines, nom, acc=None):
    """The NOM and ACC of the only predicate, each with its probability."""
    parsed = Parsed(*lines)
    parse, (group,) = parsed.parse, Walk(All(), parsed.predicates)
    options = Options(group.predicates, group.pairs(), FIXED)
    names = [NAMES.get(filler) or Bunsetsu(parse, filler).text for filler in options.filler.tolist()]
    probability = np.array(
        [[case.get(name, 1e-9) for case in (nom, acc or {"none": 1}, {"none": 1})] for name in names]
    )
    shortlist = Shortlist(options, probability)
    fillers, scores = decode(shortlist, np.log(probability[shortlist.rows]))
    named = dict(zip(options.filler.tolist(), names, strict=True))
    return [
        (named[filler], pytest.approx(score, abs=0.01)) for filler, score in zip(fillers[0], scores[0], strict=True)
    ][:2]


def test_mentions_of_one_entity_pool_their_probability():
    lines = ["猫の 皿。", "猫と 犬。", "鳴いた。{ガ:著者}"]
    assert decoded(lines, {"猫の": 0.25, "猫と": 0.35, "犬。": 0.4})[0] == ("猫と", 0.6)


def test_the_first_person_and_the_author_are_one():
    assert decoded(["私の 犬。", "走った。{ガ:著者}"], {"私の": 0.2, "author": 0.35, "犬。": 0.45})[0] == (
        "author",
        0.55,
    )


def test_an_argument_that_is_there_is_no_zero():
    assert decoded(["私は 走った。{ガ:著者}"], {"私は": 0.3, "author": 0.7})[0] == ("私は", 1)


def test_an_entity_fills_one_case():
    nom, acc = decoded(["猫と 魚。", "食べた。{ガ:著者}"], {"猫と": 0.9, "魚。": 0.1}, {"猫と": 0.55, "魚。": 0.45})
    assert (nom[0], acc[0]) == ("猫と", "魚。")
