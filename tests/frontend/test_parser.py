from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from iida_cache.batching import batches
from iida_cache.frontend.source import Source

LONG = "昨日、駅前の店で母が買った赤い傘を、弟は雨の中で（妹も見ていたが）友達に貸して、自分は濡れて家に帰った。"


def tree(analysis):
    return {each.text: each.head and each.head.text for each in analysis.document.sentences[0].bunsetsu}


def test_a_plain_tree(resolver):
    assert tree(resolver("花子が赤い傘を買った。")) == {
        "花子が": "買った。",
        "赤い": "傘を",
        "傘を": "買った。",
        "買った。": None,
    }


def test_a_parenthetical_has_its_own_tree(resolver):
    assert tree(resolver("猫が（犬も来た）逃げた。")) == {
        "猫が": "逃げた。",
        "逃げた。": None,
        "犬も": "来た",
        "来た": None,
    }


@pytest.mark.parametrize("seed", range(5))
def test_trees_are_projective_and_head_final_whatever_the_weights(default_model, seed):
    parser = default_model.frontend.parser
    noise = np.random.default_rng(seed).integers(-127, 128, parser.weights.shape, np.int8)
    parse = replace(default_model.frontend, parser=replace(parser, weights=noise, hidden=None))([Source(LONG * 3)])
    segment = parse.chunks.segment.tolist()
    arcs = [(row, head) for row, head in enumerate(parse.head.tolist()) if head >= 0]
    assert len(arcs) == len(segment) - len(set(segment))
    assert all(row < head and segment[row] == segment[head] for row, head in arcs)
    assert not any(a < c < b < d for (a, b), (c, d) in combinations(arcs, 2))


def test_batches_keep_the_order_and_stop_at_the_limit():
    assert [*batches(["aaa", "bb", "cccccccc", "d"], len, limit=6)] == [["aaa", "bb"], ["cccccccc"], ["d"]]
    assert [*batches([""] * 4, len, limit=2)] == [["", ""], ["", ""]]
