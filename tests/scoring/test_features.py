import numpy as np
import pytest

from iida_cache import ModelError
from iida_cache.scoring.features import FeatureSet, combine, mix, stable_hash
from tests.support import things


def hashes(*templates, **attributes):
    return FeatureSet([*templates], []).hash(things(**attributes)).tolist()


def test_hashes_are_stable():
    """Every trained model depends on these values."""
    assert stable_hash("猫") == 2245964304
    assert mix(np.array([0, 1, 2**32 - 1], np.uint32)).tolist() == [0, 1979684371, 1365558085]
    assert combine(np.array([1, -1]), np.array([True, False])).tolist() == [2654435762, 1640531535]
    assert hashes("x.a x.b", "x.a", a=[1], b=[-2]) == [[2702183243], [442456953]]


def test_a_conjunction_tells_every_combination_apart():
    (row,) = hashes("x.a x.b", a=[0, 0, 1, 1, 0], b=[0, 1, 0, 1, 0])
    assert len(set(row)) == 4
    assert row[0] == row[4]


def test_equal_values_of_two_attributes_are_different_features():
    assert hashes("x.a", a=[1]) != hashes("x.b", b=[1])


def test_a_bag_makes_a_feature_of_each_value_in_any_order():
    bag = hashes("x.a x.b", a=[[1], [2]], b=[7])
    assert bag == hashes("x.a x.b", a=[1], b=[7]) + hashes("x.a x.b", a=[2], b=[7])
    assert bag[::-1] == hashes("x.a x.b", a=[[2], [1]], b=[7])


def test_instances_share_things_by_row():
    shared, _ = things(a=[5, 6])["x"]
    assert FeatureSet(["x.a"], []).hash({"x": (shared, np.array([1, 1, 0]))}).tolist() == hashes("x.a", a=[6, 6, 5])


def test_without_drops_all_that_uses_an_attribute():
    features = FeatureSet(["x.a", "x.a y.b", "y.ab"], ["y.b", "x.a"])
    assert features.without(["b"]).to_dict() == {"templates": ["x.a", "y.ab"], "embeddings": ["x.a"]}


@pytest.mark.parametrize(
    ("template", "cause"), [("x.hue", r"x\.hue.*does not define"), ("y.a", "the roles here are x")]
)
def test_unknown_names(template, cause):
    with pytest.raises(ModelError, match=cause):
        hashes(template, a=[1])


@pytest.mark.parametrize(
    "table",
    [{}, {"templates": []}, {"templates": "x.a"}, {"templates": [" "]}, {"templates": ["x.a"], "embeddings": [1]}],
)
def test_bad_tables(table):
    with pytest.raises(ModelError, match="a feature set needs"):
        FeatureSet.from_dict(table)
