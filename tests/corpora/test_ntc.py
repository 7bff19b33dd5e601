"""The sentences are our own: NTC's text cannot be distributed."""

from pathlib import Path

import numpy as np
import pytest

from iida_cache.arguments import ArgumentType, Case, Referent
from iida_cache.corpora.corpus import SPLITS, open_corpus
from iida_cache.corpora.gold import Convention, Gold
from iida_cache.corpora.ntc import read_ntc, standard_split
from iida_cache.errors import CorpusError
from tests.support import aligned

# A word is its surface, its IPADIC tag, its JUMAN tag and its marks.
ARTICLE = """\
* 0 2D
新 接頭詞-名詞接続 接頭辞-名詞接頭辞
委員 名詞-一般 名詞-普通名詞 eq="1" id="1"
たち 名詞-接尾-一般 接尾辞-名詞性名詞接尾辞
が 助詞-格助詞-一般 助詞-格助詞
* 1 2D
改革 名詞-サ変接続 名詞-サ変名詞 ga="1" type="noun"
計画 名詞-サ変接続 名詞-サ変名詞 id="2"
を 助詞-格助詞-一般 助詞-格助詞
* 2 -1D
提出 名詞-サ変接続 名詞-サ変名詞
し 動詞-自立 動詞-* alt="active" ga="1" ga_type="dep" o="2" o_type="dep" type="pred"
た 助動詞 助動詞-*
EOS
* 0 1D
彼ら 名詞-代名詞-一般 名詞-普通名詞 ana_id="7" ant_id="2" eq="1"
も 助詞-係助詞 助詞-副助詞
* 1 -1D
若い 形容詞-自立 形容詞-* ga="1" type="pred"
EOS
* 0 -1D
読ま 動詞-自立 動詞-* alt="causative/passive" ga="exo1" ni="exog" o="2" o_type="zero" type="pred"
さ 動詞-接尾 接尾辞-動詞性接尾辞
れ 動詞-接尾 接尾辞-動詞性接尾辞
た 助動詞 助動詞-*
EOS
"""
LAYOUTS = ("ipa", "knp", "reparsed")


def render(layout: str, article: str = ARTICLE) -> str:
    lines: list[str] = []
    for line in article.splitlines():
        if line.startswith("* 0 ") and layout != "reparsed":
            lines.append(f"# S-ID:950101999-{len(lines):03} KNP:96/10/27")
        if line == "EOS" or line.startswith("* "):
            lines.append(f"{line} 0/1 0.5" if layout == "reparsed" and line != "EOS" else line)
            continue
        word, ipa, juman, *marks = line.split(" ")
        if layout == "ipa":
            lines.append("\t".join([word, "ヨミ", word, ipa, "_", "_", "O", " ".join(marks) or "_"]))
        elif layout == "knp":
            lines.append(" ".join([word, "よみ", "*", *juman.split("-"), "*", "*", "/".join(marks) or "_"]))
        else:
            lines.append(f"{word}\t{juman.replace('-', ',')},*,*,{word},よみ,代表表記:語/ご カテゴリ:人\tO\t")
            lines[-1] += " ".join(marks)
    return "\n".join(lines) + "\n"


def read(tmp_path: Path, text: str, encoding: str = "utf-8") -> Gold:
    path = tmp_path / "950101-0000-950101999.ntc"
    path.write_bytes(text.encode(encoding))
    return read_ntc(path)


def phrases(gold: Gold) -> list[str]:
    return [gold.text[phrase.words[0][0] : phrase.words[-1][1]] for phrase in gold.phrases]


@pytest.mark.parametrize("encoding", ["euc_jp", "utf-8"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_article(tmp_path: Path, layout: str, encoding: str) -> None:
    gold = read(tmp_path, render(layout), encoding)
    assert gold.convention is Convention.ACTIVE
    assert phrases(gold) == ["新委員たちが", "改革", "計画を", "提出した", "彼らも", "若い", "読まされた"]
    assert gold.predicates == [3, 5, 6]
    assert [(s.predicate, s.case, s.type, set(s.phrases), set(s.referents)) for s in gold.slots] == [
        (1, Case.NOM, None, {0, 4}, set()),  # an event noun need not be answered
        (3, Case.NOM, ArgumentType.DEP, {0, 4}, set()),
        (3, Case.ACC, ArgumentType.DEP, {2}, set()),
        (5, Case.NOM, ArgumentType.DEP, {0, 4}, set()),
        (6, Case.NOM, ArgumentType.EXOPHORA, set(), {Referent.AUTHOR}),
        (6, Case.ACC, ArgumentType.INTER, {2}, set()),
        (6, Case.DAT, ArgumentType.EXOPHORA, set(), {Referent.GENERAL}),
    ]


def test_our_heads_are_scored_right(tmp_path: Path) -> None:
    view = aligned(read(tmp_path, render("ipa")))
    assert [view.parse.tokens.surface(token) for token in view.parse.predicates.token][:2] == ["提出", "若い"]
    types = [list(ArgumentType)[view.type[slot]] for slot in ((0, 0), (2, 0), (2, 1))]
    assert types == [ArgumentType.DEP, ArgumentType.EXOPHORA, ArgumentType.INTER]
    assert view.right(np.array([0, 0]), np.array([0, 1])).tolist() == [[True, False, False], [False, True, False]]


def test_two_entities_or_two_predicates_never_share_a_phrase(tmp_path: Path) -> None:
    article = """\
* 0 1D
大阪 名詞-固有名詞 - id="1"
人 名詞-接尾 - id="2"
が 助詞 -
* 1 -1D
読ん 動詞-自立 - ga="exo2" type="pred"
で 助詞 -
もらう 動詞-非自立 - ga="2" type="pred"
EOS
"""
    gold = read(tmp_path, render("ipa", article))
    assert phrases(gold) == ["大阪", "人が", "読んで", "もらう"]
    assert [(set(s.phrases), set(s.referents)) for s in gold.slots] == [(set(), {Referent.READER}), ({1}, set())]


@pytest.mark.parametrize("joined", ["{noun}&&{pred}", "{pred} && {noun}"])
def test_a_word_that_is_a_noun_too_has_only_the_predicates_cases(tmp_path: Path, joined: str) -> None:
    pred, noun = 'ga="1" type="pred"', 'ga="2" o="2" type="noun"'
    assert pred in (plain := render("reparsed"))
    assert read(tmp_path, plain.replace(pred, joined.format(pred=pred, noun=noun))) == read(tmp_path, plain)


def test_several_ids_on_a_word_and_one_id_on_several(tmp_path: Path) -> None:
    gold = read(tmp_path, render("reparsed").replace('ana_id="7" ant_id="2" eq="1"', 'id="9"&&id="2"'))
    assert {frozenset(slot.phrases) for slot in gold.slots if slot.case is Case.ACC} == {frozenset({2, 4})}


def test_an_id_that_no_word_has_makes_the_slot_optional(tmp_path: Path) -> None:
    gold = read(tmp_path, render("knp").replace('o="2"', 'o="99"'))
    assert [(slot.type, set(slot.phrases)) for slot in gold.slots if slot.case is Case.ACC] == [(None, set())] * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("新委員が来た。\n", r":1: NTC format has # S-ID or a bunsetsu"),
        (render("knp").replace(" _\n", "\n"), r":3: a word of NTC has 8 columns"),
        (render("knp").replace('id="1"', "id=1"), r":4: the annotation .* is not made of"),
        (render("ipa").removesuffix("EOS\n"), r"the last sentence has no EOS"),
        (render("reparsed").replace("EOS\n", "", 1), r":14: bunsetsu 3 is due here"),
        ("* 0 -1D\nEOS\n", r":1: this bunsetsu has no words"),
    ],
    ids=range(6),
)
def test_faults(tmp_path: Path, text: str, message: str) -> None:
    with pytest.raises(CorpusError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("split", "prefixes"),
    [
        ("train", "950101 950111 9501ED 9508ED"),
        ("dev", "950112 950113 9509ED"),
        ("test", "950114 950117 9510ED 9512ED"),
        (None, "950118 9513ED"),
    ],
)
def test_the_split_goes_by_the_start_of_the_name(split: str | None, prefixes: str) -> None:
    assert {standard_split(f"{prefix}-0000-950101020") for prefix in prefixes.split()} == {split}


def test_a_whole_distribution_is_read_once(tmp_path: Path) -> None:
    names = [f"{prefix}-0000-950101999" for prefix in ("950101", "9509ED", "950114")]
    for layout in ("ipa", "knp"):
        (tmp_path / "dat/ntc" / layout).mkdir(parents=True)
        for name in names:
            (tmp_path / "dat/ntc" / layout / f"{name}.ntc").write_bytes(render(layout).encode("euc_jp"))
    corpus = open_corpus(tmp_path)
    assert corpus.convention is Convention.ACTIVE
    assert [corpus.paths[split] for split in SPLITS] == [[tmp_path / f"dat/ntc/ipa/{name}.ntc"] for name in names]
    assert open_corpus(tmp_path / "dat/ntc/knp").read() == corpus.read()


def test_a_file_outside_the_standard_split_is_not_passed_over(tmp_path: Path) -> None:
    for name in ("950101-0000-950101999.ntc", "extra.ntc"):
        (tmp_path / name).touch()
    with pytest.raises(CorpusError, match=r"extra\.ntc is in none of NTC's standard splits"):
        open_corpus(tmp_path)
