"""The features of the caches: Table 1 of Iida et al. 2009."""

import numpy as np

from iida_cache.extractors.gaps import MAX_CHAIN, GapAttributes, connectives_at
from iida_cache.scoring.features import stable_hash
from tests.support import Parsed


def gap(parsed, candidate, sentence, distance=1, chain=0):
    row = parsed.row(candidate)
    connectives = connectives_at(parsed.bunsetsu)[sentence] - parsed.bunsetsu.connectives_before[row + 1]
    return GapAttributes(parsed.bunsetsu, *np.array([[row], [sentence], [distance], [chain], [connectives]]))


def test_pos():
    parsed = Parsed("花子が 彼に 予算案を")
    tags = ["名詞,固有名詞,人名,名", "名詞,代名詞,一般,*", "名詞,接尾,一般,*"]
    assert parsed.bunsetsu.noun_pos.tolist() == [*map(stable_hash, tags)]


def test_in_quote():
    assert Parsed("母は 「猫が 魚を」と 父に 言った。").marked("in_quote") == ["「猫が", "魚を」と"]


def test_a_quotation_goes_on_over_lines_until_it_is_closed():
    assert Parsed("「猫が", "犬が」", "鳥が").marked("in_quote") == ["「猫が", "犬が」"]


def test_beginning():
    assert Parsed("猫が 来た。", "犬も 来た。").marked("in_first_sentence") == ["猫が", "来た。"]


def test_case_marker():
    wa, wa_again, ga, ni, niwa, bare = Parsed("猫は 犬は、 鳥が 庭に 家には 今日").bunsetsu.case_marker.tolist()
    assert wa == wa_again
    assert len({wa, ga, ni, niwa, bare}) == 5


def test_dep_end():
    assert Parsed("猫が>食べた 池の 魚を 食べた。", "犬も 来た。").marked("dep_end") == ["猫が", "魚を", "犬も"]


def test_conn_is_the_set_of_connectives_from_the_candidate_to_the_start_of_the_sentence():
    parsed = Parsed(
        "また、 猫が 来た。", "しかし、 犬は 寝た。", "鳥も 来た。", "しかし、 馬が 来た。", "そして 帰った。"
    )

    def conn(candidate, sentence):
        return sorted(filter(None, gap(parsed, candidate, sentence).conn[:, 0].tolist()))

    assert conn("猫", 1) == conn("猫", 2) == conn("猫", 3) == [stable_hash("しかし")]
    assert conn("犬", 2) == []
    assert conn("猫", 4) == sorted(map(stable_hash, ["しかし", "そして"]))


def test_in_cache_is_false_only_for_the_last_sentence():
    parsed = Parsed("猫が 来た。", "寝た。")
    assert [gap(parsed, "猫", 1, distance).in_cache[0] for distance in (1, 2, 9)] == [False, True, True]


def test_sent_dist():
    parsed, distances = Parsed("猫が 来た。", "寝た。"), (1, 2, 3, 4, 5, 6, 7, 10, 15, 99)
    assert [gap(parsed, "猫", 1, each).sent_dist[0] for each in distances] == [1, 2, 3, 4, 5, 5, 6, 7, 8, 8]


def test_chain_num():
    parsed = Parsed("猫が 来た。", "寝た。")
    assert [gap(parsed, "猫", 1, chain=zeros).chain_num[0] for zeros in (0, 1, 2, 99)] == [0, 1, 2, MAX_CHAIN]
