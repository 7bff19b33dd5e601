import unicodedata
from pathlib import Path

import pytest
from rhoknp import Document

from iida_cache.arguments import ArgumentType, Case, Referent
from iida_cache.corpora.corpus import data_folder, open_corpus
from iida_cache.corpora.gold import Gold
from iida_cache.corpora.knp import read_knp
from iida_cache.errors import CorpusError
from tests.support import aligned

KNP = """\
# S-ID:d-1
* 1D
+ 1D
猫 ねこ 猫 名詞 6 普通名詞 1 * 0 * 0 NIL
が が が 助詞 9 格助詞 1 * 0 * 0 NIL
* -1D
+ -1D <rel type="ガ" target="猫" sid="d-1" id="0"/>
来た きた 来る 動詞 2 * 0 カ変動詞来 15 タ形 10 NIL
EOS
# S-ID:d-2
* -1D
+ -1D <rel type="ガ" target="猫" sid="d-1" id="0"/><rel type="ニ" target="著者"/>
甘えた あまえた 甘える 動詞 2 * 0 母音動詞 1 タ形 10 NIL
EOS
"""


def read(tmp_path: Path, content: str | bytes) -> Gold:
    path = tmp_path / "d.knp"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_knp(path)


def sentence(name: str, *words: str) -> str:
    lines = [f"{word} {word} {word} 特殊 1 記号 5 * 0 * 0 NIL\n" for word in words]
    return f"# S-ID:{name}\n* -1D\n+ -1D\n{''.join(lines)}EOS\n"


def test_text_heads_and_slots(tmp_path: Path) -> None:
    gold = read(tmp_path, KNP)
    assert (gold.id, gold.text, gold.predicates) == ("d", "猫が来た\n甘えた", [1, 2])
    assert [chunk.head for chunk in gold.chunks] == [1, -1, -1]
    assert [(s.predicate, s.case, s.type, set(s.phrases), set(s.referents)) for s in gold.slots] == [
        (1, Case.NOM, ArgumentType.DEP, {0}, set()),
        (2, Case.NOM, ArgumentType.INTER, {0}, set()),
        (2, Case.DAT, ArgumentType.EXOPHORA, set(), {Referent.AUTHOR}),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "euc_jp", "cp932", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \n\n"])
def test_encodings_and_line_ends(tmp_path: Path, encoding: str, newline: str) -> None:
    assert read(tmp_path, KNP.replace("\n", newline).rstrip().encode(encoding)) == read(tmp_path, KNP)


def test_decomposed_kana(tmp_path: Path) -> None:
    assert read(tmp_path, unicodedata.normalize("NFD", KNP)) == read(tmp_path, KNP)


@pytest.mark.parametrize("encoding", ["euc_jis_2004", "cp932"])
def test_vendor_characters(tmp_path: Path, encoding: str) -> None:
    assert read(tmp_path, (KNP + sentence("d-3", "①")).encode(encoding)).text.endswith("①")


def test_words_that_look_like_other_lines(tmp_path: Path) -> None:
    assert read(tmp_path, sentence("1", "#", "*", "+", "@", "EOS", "a b", "\\␣", '"')).text == '#*+@EOSa b "'


def test_other_readings_comments_and_unanalysed_sentences_add_nothing(tmp_path: Path) -> None:
    noisy = KNP.replace("が が が", "@ 猫 びょう 猫 名詞 6 普通名詞 1 * 0 * 0 NIL\nが が が")
    assert read(tmp_path, f"# A-ID:d\n{noisy}# S-ID:d-3 ERROR:Cannot make mrph\nEOS\n") == read(tmp_path, KNP)


def test_a_parenthetical_goes_back_in_place(tmp_path: Path) -> None:
    aside = sentence("d-1-02 括弧始:（ 括弧終:） 括弧位置:1", "三毛")
    assert read(tmp_path, KNP.replace("# S-ID:d-2", aside + "# S-ID:d-2")).text == "猫（三毛）が来た\n甘えた"


@pytest.mark.parametrize("blank", ["　", "\\␣", "\\t"])
def test_blank_words_and_sentences_reach_the_gold_parse(tmp_path: Path, blank: str) -> None:
    word = f"{blank} {blank} {blank} 特殊 1 空白 6 * 0 * 0 NIL\n"
    text = KNP.replace("猫 ねこ", word + "猫 ねこ").replace("# S-ID:d-2", sentence("b", blank, blank) + "# S-ID:d-2")
    view = aligned(read(tmp_path, sentence("a", blank) + text + sentence("c", blank)))
    assert len(view.parse.chunks) == 3
    assert list(ArgumentType)[view.type[1, 0]] is ArgumentType.INTER


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", r"d.knp is empty"),
        (" \n\n", r"d.knp is empty"),
        ("EOS\n", r"d.knp has no text"),
        (sentence("1", "　"), r"d.knp has no text, or only blanks"),
        ("猫が来た。\n甘えた。\n", r"d.knp:1: KNP format has # S-ID or \* here"),
        (KNP.removesuffix("EOS\n"), r"d.knp:10: the last sentence has no EOS"),
        (KNP[: KNP.index("あまえた")], r"d.knp:13: KNP format has a word"),
        (KNP.replace("EOS\n", "", 1), r"d.knp:9: the sentence before this one has no EOS"),
        (KNP.replace("# S-ID:d-1\n", ""), r"d.knp:1: this sentence has no S-ID"),
        (KNP.replace("S-ID:d-2", "S-ID:d-1"), r"d.knp:10: an earlier sentence has the same S-ID"),
        (KNP.replace("S-ID:d-", "S-ID:e-"), r"no <rel> tag names a sentence of this file"),
        (KNP.replace("+ 1D\n", ""), r"d.knp:2: a base phrase \(\+\) must follow"),
        (KNP.replace("* 1D\n", ""), r"d.knp:2: a sentence must start with a bunsetsu"),
        (KNP.replace("+ 1D\n", "+ 1D\n+ 1D\n"), r"d.knp:3: this base phrase has no words"),
        (KNP.replace('sid="d-1" id="0"', 'id="0" sid="d-1"'), r"d.knp:7: a tag is not <rel"),
        (KNP.encode().replace("来た".encode(), b"\xe6\x9d"), r"d.knp:8: this is not utf-8"),
        (KNP.encode("euc_jp").replace(b" 15 ", b"\xb1 15 "), r"d.knp:\d+: this is not .*repair the file"),
        (KNP.replace("きた", "き\0た"), r"d.knp holds NUL bytes"),
    ],
    ids=range(18),
)
def test_faults_are_named_on_one_line(tmp_path: Path, content: str | bytes, message: str) -> None:
    with pytest.raises(CorpusError, match=message) as caught:
        read(tmp_path, content)
    assert "\n" not in str(caught.value)


def test_a_missing_file(tmp_path: Path) -> None:
    with pytest.raises(CorpusError, match=r"cannot read .*gone\.knp"):
        read_knp(tmp_path / "gone.knp")


@pytest.mark.parametrize("name", ["kwdlc", "wac"])
def test_real_words_are_those_that_rhoknp_reads(name: str) -> None:
    if not (data_folder() / name).is_dir():
        pytest.skip(f"{name} is not in IIDA_CACHE_DATA")
    for path in open_corpus(name).paths["dev"][:40]:
        gold = read_knp(path)
        ours = ["".join(gold.text[start:end] for start, end in phrase.words) for phrase in gold.phrases]
        assert ours == [phrase.text for phrase in Document.from_knp(path.read_text("utf-8")).base_phrases]
