import numpy as np

from iida_cache.training.casual import casual
from tests.support import gold


def test_a_rewritten_copy_loses_particles_and_keeps_its_phrases():
    copies = [*casual([gold("今朝、>落とした 財布を 落とした。{ヲ:財布}")] * 60, np.random.default_rng(0))]
    phrases = {tuple(copy.text[slice(*phrase.words[0])] for phrase in copy.phrases) for copy in copies}
    assert ("今朝", "財布", "落とした。") in phrases
    assert any(each[1].startswith("さいふ") for each in phrases)
    assert {"".join(each) for each in phrases} == {copy.text for copy in copies}
