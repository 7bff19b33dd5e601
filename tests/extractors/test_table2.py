"""The features of the resolver: Table 2 of Iida et al. 2009. SELECT_PREF is in training/test_preference.py."""

import pytest

from iida_cache import Voice
from iida_cache.scoring.features import stable_hash
from iida_cache.training.features import FeatureFiles
from tests.support import Parsed


@pytest.fixture(scope="module")
def story():
    return Parsed(
        "花子は>買った 駅前で>買った 赤い 傘を 買った。{ガ:花子,ヲ:傘}",
        "しかし、>届けた 電車に 忘れて{ガ:花子} 困ったが、>届けた{ガ:花子} 駅員が 届けた。{ガ:駅員}",
        "母に 叱られた。{ガ:花子}",
    )


def test_head_bf(story):
    assert story.np("head_bf", "傘") == stable_hash("傘")
    assert story.pred("head_bf", "買った") == stable_hash("買う")


def test_pred_func(story):
    bought, forgot, troubled, delivered = (story.pred("pred_func", each) for each in ("買", "忘れ", "困っ", "届け"))
    assert bought == delivered
    assert len({bought, forgot, troubled}) == 3


def test_pred_voice(story):
    assert [list(Voice)[story.pred("pred_voice", each)] for each in ("買った", "叱られた")] == ["active", "passive"]


def test_pos(story):
    assert story.np("noun_pos", "傘") == stable_hash("名詞,一般,*,*")
    assert story.pred("pos", "買った") == stable_hash("動詞,自立,*,*")


def test_particle(story):
    assert [story.np("particle", each) for each in ("花子", "傘", "赤い")] == [stable_hash("は"), stable_hash("を"), 0]


@pytest.mark.parametrize(
    ("phrase", "name"),
    [
        ("傘を", None),
        ("花子が", "PERSON"),
        ("山田さんが", "PERSON"),
        ("国連が", "ORGANIZATION"),
        ("京都で", "LOCATION"),
        ("富士山に", "ARTIFACT"),
        ("2009年に", "DATE"),
        ("４月に", "DATE"),
        ("九時に", "TIME"),
        ("100円で", "MONEY"),
        ("5%の", "PERCENT"),
        ("月が", None),
    ],
)
def test_ne(phrase, name):
    names = [None, "PERSON", "ORGANIZATION", "LOCATION", "ARTIFACT", "DATE", "TIME", "MONEY", "PERCENT"]
    assert names[Parsed(phrase).np("ne", phrase)] == name


def test_sentnum(story):
    assert story.pairs("叱られた", "花子", "駅員", "母").sentnum.tolist() == [2, 1, 0]


def test_beginning_and_end(story):
    assert story.marked("beginning") == ["花子は", "しかし、", "母に"]
    assert story.marked("end") == ["買った。", "届けた。", "叱られた。"]


def test_pred_np_and_np_pred(story):
    pairs = story.pairs("困った", "花子", "電車", "駅員")
    assert pairs.np_pred.tolist() == [True, True, False]
    assert pairs.pred_np.tolist() == [False, False, True]


def test_cl_rank_is_the_slot_in_the_centre_list():
    parsed = Parsed("父が 母は 兄が 弟に 本を 家で 渡した。{ガ:兄}")
    assert parsed.pairs("渡した", "母", "兄", "弟", "本", "家", "父").cl_rank.tolist() == [1, 2, 3, 4, 5, 0]


def test_cl_order_counts_only_filled_slots():
    parsed = Parsed("兄が 本を 買った。{ガ:兄}", "読んで、{ガ:兄} 妹は 寝た。{ガ:妹}")
    pairs = parsed.pairs("読んで", "兄", "本", "妹")
    assert (pairs.cl_rank.tolist(), pairs.cl_order.tolist()) == ([2, 4, 0], [1, 2, 0])


def test_conn(story):
    assert set(story.pair("conn", "叱られた", "花子")) == {stable_hash("しかし"), 0}
    assert set(story.pair("conn", "叱られた", "駅員")) == {0}


@pytest.mark.parametrize(("feature", "attribute"), [("path_func", "ending"), ("path_pos", "last_pos")])
def test_paths_go_up_from_both_sides_to_the_common_ancestor(story, feature, attribute):
    def up(*starts):
        return [story.np(attribute, start) for start in starts] + [0] * (3 - len(starts))

    def down(*starts):
        return [3 * value % 2**32 for value in up(*starts)]

    assert story.pair(feature, "届けた", "電車") == up("電車", "忘れて", "困った") + down()
    assert story.pair(feature, "忘れて", "駅員") == up("駅員") + down("忘れて", "困った")
    assert story.pair(feature, "届けた", "花子") == up() + down()


def test_paths_are_intra_only_and_conn_is_inter_only():
    intra, inter = (set(FeatureFiles().features("iida2009", name).templates) for name in ("intra", "inter"))
    assert (intra - inter, inter - intra) == ({"pair.path_func", "pair.path_pos"}, {"pair.conn"})
