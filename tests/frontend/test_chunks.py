import pytest

from iida_cache.document import Bunsetsu
from tests.support import Parsed


@pytest.mark.parametrize(
    ("bunsetsu", "phrase", "head"),
    [
        ("予算案を", "予算案", "案"),
        ("山田さんには、", "山田さん", "さん"),
        ("新製品が", "新製品", "製品"),
        ("「桜」が", "桜", "桜"),
        ("「桜」号が", "「桜」号", "号"),
        ("・受付は", "受付", "受付"),
        ("ﾊﾟﾝﾀﾞが", "ﾊﾟﾝﾀﾞ", "パンダ"),
        ("𩸽を", "𩸽", "𩸽"),
        ("新聞記者だ。{ガ:著者}", "新聞記者", "記者"),
    ],
)
def test_a_noun_phrase_has_no_particles_and_ends_in_its_head(bunsetsu, phrase, head):
    parse = Parsed(bunsetsu).parse
    assert Bunsetsu(parse, 0).noun_phrase == phrase
    assert parse.tokens.surface(parse.chunks.noun[0]) == head


@pytest.mark.parametrize("bunsetsu", ["すぐに", "走った。{ガ:著者}", "提出した。{ガ:著者}", "静かだ。{ガ:著者}"])
def test_what_is_no_candidate(bunsetsu):
    parse = Parsed(bunsetsu).parse
    assert (Bunsetsu(parse, 0).noun_phrase, len(parse.candidates)) == ("", 0)
