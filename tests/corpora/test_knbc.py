from pathlib import Path

import pytest

from iida_cache.arguments import ArgumentType, Case, Referent
from iida_cache.corpora.corpus import SPLITS, data_folder, open_corpus
from iida_cache.corpora.knbc import read_knbc
from iida_cache.errors import CorpusError

NAME = "KN900_Kyoto_1"
FIRST = """\
* 1D <文頭>
三毛 みけ 三毛 名詞 6 普通名詞 1 * 0 * 0 NIL <自立>
+ 2D <体言><C用;【CO】;メモ;0;0;9.999:(同一文):0タグ>
猫 ねこ  猫 名詞 6 普通名詞 1 * 0 * 0 NIL
が が が 助詞 9 格助詞 1 * 0 * 0 NIL
* -1D <用言:動><C用;【三毛猫】;ガ;0;1;9.999:(同一文):1タグ>
来た きた 来る 動詞 2 * 0 カ変動詞来 15 タ形 10 NIL
"""
# The index of 猫 is stale, the first head is out of range, and the emoticon has a stray space.
SECOND = f"""\
* 7D
少し すこし 少し 副詞 8 * 0 * 0 * 0 NIL
* -1D <C用;【猫】;ヲ;1;2;9.999:{NAME}-1-2-01(1文前):2タグ><C用;【一人称】;ガ;-1;-1;9.999:(文外)>
撫でた なでた 撫でる 動詞 2 * 0 母音動詞 1 タ形 10 NIL
（ ＾＾） （ ＾＾） （ ＾＾） 特殊 1 記号 5 * "顔文字" <顔文字>
"""


def write(root: Path, name: str = NAME, second: str = SECOND) -> Path:
    folder = root / "corpus1" / name
    folder.mkdir(parents=True)
    for number, body in ((2, FIRST), (10, second)):  # 10 sorts first as text
        sentence = f"{name}-1-{number}-01"
        (folder / sentence).write_bytes(f"# S-ID:{sentence} KNP:2008/02/25\n{body}EOS\n".encode("euc_jp"))
    (folder / "fileinfos").write_text(f"# S-ID:{name}-1-2-01\n")
    return folder


def test_text_bunsetsu_and_slots(tmp_path: Path) -> None:
    gold = read_knbc(write(tmp_path))
    assert (gold.id, gold.text) == (NAME, "三毛猫が来た\n少し撫でた（＾＾）")
    assert [phrase.chunk for phrase in gold.phrases] == [0, 0, 1, 2, 3]
    assert [chunk.head for chunk in gold.chunks] == [1, -1, 3, -1]
    assert [(s.predicate, s.case, s.type, set(s.phrases), set(s.referents)) for s in gold.slots] == [
        (2, Case.NOM, ArgumentType.DEP, {1}, set()),
        (4, Case.NOM, ArgumentType.EXOPHORA, set(), {Referent.AUTHOR}),
        (4, Case.ACC, ArgumentType.INTER, {1}, set()),
    ]


def test_a_damaged_link(tmp_path: Path) -> None:
    with pytest.raises(CorpusError, match=r"-1-10-01:4: a tag is not <C用"):
        read_knbc(write(tmp_path, second=SECOND.replace(";ヲ;1;2;", ";ヲ;")))


@pytest.mark.parametrize("folder", ["knbc", "knbc-original"])
@pytest.mark.parametrize("name", ["knbc", "knbc-original"])
def test_either_name_finds_either_folder(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, folder: str, name: str
) -> None:
    monkeypatch.setenv("IIDA_CACHE_DATA", str(tmp_path))
    write(tmp_path / folder)
    assert [gold.id for gold in open_corpus(name).read()] == [NAME]


@pytest.mark.parametrize("published", [True, False])
def test_the_split_and_the_groups_are_by_writer(tmp_path: Path, published: bool) -> None:
    for name in (f"KN{writer:03}_{theme}_1" for writer in range(10) for theme in ("Kyoto", "Sports")):
        if published:
            write(tmp_path, name)
        else:
            (tmp_path / f"{name}.knp").touch()
    corpus = open_corpus(tmp_path)
    writers = {split: [corpus.group(path.stem) for path in corpus.paths[split]] for split in SPLITS}
    assert writers["test"] == ["KN000", "KN000", "KN004", "KN004", "KN008", "KN008"]
    assert writers["dev"] == ["KN001", "KN001", "KN009", "KN009"]
    assert len(writers["train"]) == 10


def test_the_real_corpus_has_the_documented_split() -> None:
    if not any((data_folder() / name).is_dir() for name in ("knbc", "knbc-original")):
        pytest.skip("knbc is not in IIDA_CACHE_DATA")
    assert [len(open_corpus("knbc-original").paths[split]) for split in SPLITS] == [167, 25, 57]


def test_the_real_corpus_agrees_with_its_conversion() -> None:
    if not all((data_folder() / name).is_dir() for name in ("knbc/knp", "knbc-original")):
        pytest.skip("IIDA_CACHE_DATA does not have both layouts of knbc")
    converted = {gold.id: gold for gold in open_corpus("knbc").read("dev")}
    for gold in open_corpus("knbc-original").read("dev"):
        other = converted[gold.id]
        assert (gold.text, gold.chunks, gold.predicates) == (other.text, other.chunks, other.predicates)
        assert len(set(gold.slots) ^ set(other.slots)) <= 2
