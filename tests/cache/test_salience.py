import numpy as np
import pytest

from iida_cache import ModelError
from iida_cache.cache.salience import SalienceRanker
from iida_cache.extractors.gaps import GapAttributes, connectives_at
from iida_cache.scoring.features import FeatureSet
from iida_cache.scoring.scorer import Scorer
from iida_cache.training.features import FeatureFiles
from tests.support import Parsed

LINES = [
    "母は 傘を 買った。",
    "しかし、 「猫が」 来た。",
    "そして 母が 寝た。",
    "雨だ。",
    "また、 犬も 来た。",
    "だから 帰った。",
]


def random_ranker(features):
    return SalienceRanker(Scorer(features, np.random.default_rng(0).integers(-127, 128, (1 << 12, 1), np.int8), 1.0))


@pytest.mark.parametrize("name", ["static", "dynamic", "entity"])
def test_lookups_equal_the_rankers_direct_scores(name):
    parsed, ranker = Parsed(*LINES * 4), random_ranker(FeatureFiles().features("cache", name))
    bunsetsu, rng = parsed.bunsetsu, np.random.default_rng(0)
    for sentence in range(1, 4 * len(LINES)):
        rows = parsed.parse.candidates[: parsed.parse.sentence_candidates[sentence]]
        salient = np.where(rng.random(len(rows)) < 0.7, bunsetsu.sentence[rows], sentence - 1)
        zeros = rng.integers(0, 7, len(rows))
        connectives = connectives_at(bunsetsu)[sentence] - bunsetsu.connectives_before[rows + 1]
        gaps = GapAttributes(bunsetsu, rows, np.full_like(rows, sentence), sentence - salient, zeros, connectives)
        looked_up = ranker.salience(bunsetsu).scores(sentence, np.array([rows, salient, zeros]).T.tolist())
        assert looked_up == ranker.scorer(gaps.roles())[:, 0].tolist()


@pytest.mark.parametrize("template", ["gap.conn np.case_marker", "gap.chain_num gap.sent_dist"])
def test_a_template_that_lookups_cannot_serve_is_refused(template):
    with pytest.raises(ModelError, match="a template by itself"):
        random_ranker(FeatureSet([template], []))
