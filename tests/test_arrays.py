import numpy as np
import pytest

from iida_cache import arrays


def test_running():
    assert arrays.prefix_sums(np.array([2, 0, 3])).tolist() == [0, 2, 2, 5]


def test_ranges():
    assert arrays.ranges(np.array([5, 9, 1]), np.array([2, 0, 3])).tolist() == [5, 6, 1, 2, 3]


def test_changes():
    assert arrays.changes(np.array([4, 4, 7, 4])).tolist() == [True, False, True, True]


def test_the_nearest_marked_row():
    marked = np.array([False, True, False, True, False])
    assert arrays.latest(marked).tolist() == [-1, 1, 1, 3, 3]
    assert arrays.previous(marked).tolist() == [-1, -1, 1, 1, 3]
    assert arrays.upcoming(marked).tolist() == [1, 1, 3, 3, 5]


def test_pick():
    assert arrays.pick(np.array([7, 8]), np.array([1, -1])).tolist() == [8, 0]
    assert arrays.pick(np.array([], int), np.array([-1])).tolist() == [0]


def test_bucket():
    assert arrays.bucket(np.array([1, 2, 4, 5, 9]), 2, 5).tolist() == [0, 1, 1, 2, 2]


def test_blocks_never_divide_a_group():
    assert [*arrays.slices_by_size(np.array([2, 2, 9, 1]), 4)] == [slice(0, 2), slice(2, 3), slice(3, 4)]


def test_softmax_within_groups_survives_large_scores():
    assert arrays.softmax(np.array([1000, 1000 + np.log(3), -5]), np.array([2, 1])) == pytest.approx([0.25, 0.75, 1])


def test_argmax_takes_the_first_best_of_each_group_and_column():
    assert arrays.argmax(np.array([[1, 2], [1, 3], [0, 0]]), np.array([2, 1])).tolist() == [[0, 1], [2, 2]]
