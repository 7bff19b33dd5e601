import numpy as np

from iida_cache.scoring.svm import fit_ranking_svm, fit_svm


def column(*features):
    return np.array(features * 10, np.uint32)[:, None]


def test_the_svm_separates_two_features():
    weights = fit_svm([column(1, 2)], np.array([True, False] * 10), cost=1, bits=2)
    assert np.sign(weights[:, 0]).tolist() == [0, 1, -1, 0]


def test_each_side_has_its_own_weights():
    left, right = fit_svm([column(1, 2), column(2, 1)], np.array([True, False] * 10), cost=1, bits=2).T
    assert left[1] > 0 > right[1]
    assert left[2] < 0 < right[2]


def test_ranking_svm_orders_what_it_never_saw_together():
    weights = fit_ranking_svm(column(1, 2), column(2, 3), cost=1, bits=2)[:, 0]
    assert weights[1] > weights[2] > weights[3]


def test_one_class_is_still_learned():
    for label, sign in ((True, 1), (False, -1)):
        assert np.sign(fit_svm([column(1)], np.full(10, label), cost=1, bits=1)).tolist() == [[0], [sign]]


def test_no_instances_give_zero_weights():
    assert fit_ranking_svm(column(), column(), cost=1, bits=1).tolist() == [[0], [0]]
