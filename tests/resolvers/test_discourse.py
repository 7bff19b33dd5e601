"""A long batch is resolved a block at a time, and must come out as if it were resolved at once."""

import random

import pytest

from iida_cache import Resolver, document
from iida_cache.resolvers.discourse import Discourse
from iida_cache.resolvers.model import Model
from tests.support import result

OPENERS = ["", "", "", "しかし、", "そして", "また、"]
SUBJECTS = ["", "", "", "花子は", "山田さんが", "私は", "犬が", "その会社は", "彼も"]
OBJECTS = ["", "", "傘を", "駅で本を", "弟に手紙を", "大切なものを", "（赤い）時計を"]
VERBS = ["買った。", "忘れて、困った。", "送ってくれました。", "「捨てたい」と言った。", "見つけたが、売らなかった。"]
ASIDES = ["雨。", "はい。", "……", "午後三時。"]


def story(seed, length):
    """Some stretches have no predicate, so that what a sentence looks back at may lie many blocks away."""
    rng, lines = random.Random(seed), []
    while len(lines) < length:
        sentence = "".join(rng.choice(each) for each in (OPENERS, SUBJECTS, OBJECTS, VERBS))
        lines += [sentence] if rng.random() < 0.95 else rng.choices(ASIDES, k=20)
    return "\n".join(lines)


def results(resolver, texts):
    analyses = resolver.pipe(texts, trace=True)
    return [(result(each), [[one.span for one in cached] for cached in each.trace]) for each in analyses]


@pytest.mark.parametrize("cache", ["entity:10", "entity:3,zar=own", "dynamic:4,zar=own", "static:3", "sentences:2"])
@pytest.mark.parametrize("size", [9, 70])
def test_results_do_not_depend_on_the_size_of_blocks(kind, cache, size, monkeypatch):
    resolver, texts = Resolver(Model.open(kind), cache, min_score=0), [story(0, 120), "", story(1, 3), story(2, 60)]
    whole = results(resolver, texts)
    monkeypatch.setattr(document, "BLOCK", size)
    assert results(resolver, texts) == whole


def test_a_discourse_does_not_grow_with_the_text(resolve, monkeypatch):
    sizes, kept = [], Discourse.kept

    def recorded(*arguments):
        sizes.append(len((discourse := kept(*arguments)).sentences))
        return discourse

    monkeypatch.setattr(document, "BLOCK", 200)
    monkeypatch.setattr(Discourse, "kept", recorded)
    resolve(story(0, 2000))
    assert len(sizes) > 20
    assert max(sizes) < 60
