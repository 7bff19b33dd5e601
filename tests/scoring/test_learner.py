import numpy as np
import pytest

from iida_cache.scoring.features import FeatureSet
from iida_cache.scoring.learner import Instances, Learner, Recipe, softmax_gradient, steps
from iida_cache.scoring.scorer import ROWS_AT_ONCE, Scorer, quantize
from tests.support import things

A, B = [0, 0, 1, 1], [0, 1, 0, 1]


def learn(features, labels, seed=0):
    """Logistic regression on the four combinations of two bits."""
    recipe = Recipe(bits=10, embedding_bits=10, width=16, passes=20, batch=8, rate=0.2, embedding_rate=0.2, dropout=0)
    learner = Learner(features, 1, recipe, np.random.default_rng(seed))
    instances, labels = Instances.of(features, things(a=A, b=B)), np.array(labels)[:, None]
    for batch in steps(np.arange(100) % 4, learner):
        learner.backward(1 / (1 + np.exp(-learner.forward(instances[batch]))) - labels[batch])
    return learner.scorer()


def answers(scorer):
    return (scorer(things(a=A, b=B))[:, 0] > 0).tolist()


@pytest.fixture(scope="module")
def network():
    return learn(FeatureSet(["x.a", "x.b"], ["x.a", "x.b"]), [0, 1, 1, 0])


def test_templates_learn_a_linear_problem():
    assert answers(learn(FeatureSet(["x.a", "x.b"], []), [0, 0, 0, 1])) == [0, 0, 0, 1]


def test_a_conjunction_learns_exclusive_or():
    assert answers(learn(FeatureSet(["x.a x.b"], []), [0, 1, 1, 0])) == [0, 1, 1, 0]


def test_so_does_the_hidden_layer(network):
    assert answers(network) == [0, 1, 1, 0]


def test_a_score_does_not_depend_on_the_batch(network):
    assert (
        network(things(a=A * ROWS_AT_ONCE, b=B * ROWS_AT_ONCE)) == np.tile(network(things(a=A, b=B)), (ROWS_AT_ONCE, 1))
    ).all()


def test_a_scorer_survives_as_a_part(network):
    assert (
        Scorer.from_part(network.to_part(), network.weights.shape[1])(things(a=A, b=B)).tolist()
        == network(things(a=A, b=B)).tolist()
    )


def test_sums_of_many_large_weights_do_not_overflow():
    scorer = Scorer(FeatureSet(["x.a"], []), np.full((4, 1), 127, np.int8), 1.0)
    assert scorer(things(a=[[0]] * 300)).tolist() == [[127 * 300]]


def test_quantize():
    values, scale = quantize(np.array([-2.54, 0, 1]))
    assert (values.tolist(), scale) == ([-127, 0, 50], pytest.approx(0.02))
    assert quantize(np.zeros(2))[1] == 1


def test_the_gradient_favours_all_right_instances_and_skips_a_group_without_one():
    right = np.array([[True], [True], [False], [False], [False], [False]])
    gradient = softmax_gradient(np.zeros((6, 1)), right, np.array([4, 2]))
    assert gradient[:, 0] == pytest.approx([-0.25, -0.25, 0.25, 0.25, 0, 0])
