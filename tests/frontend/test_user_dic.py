import pickle
import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import ipadic
import pytest
from hypothesis import given
from hypothesis import strategies as st

import iida_cache
from iida_cache.frontend.dictionary import Compiled, Entry, compile_entries
from iida_cache.frontend.source import Source
from iida_cache.frontend.tokenization import tokenize
from iida_cache.frontend.user_dic import UserDictionary
from tests.test_properties import seeded

GUIDE = (Path(__file__).parents[2] / "docs" / "text.md").read_text(encoding="utf-8")
NAME = "名詞,固有名詞,一般,*,*,*,*"
TEXT = "もものはながNeko Phone 2を買った"
WORDS = ["もものはな", "が", "Neko Phone 2", "を", "買っ", "た"]
SOURCE = f"もものはな,,,,名詞,固有名詞,人名,一般\r\n\r\nNeko Phone 2,1288,1288,0,{NAME}\r\n"


@pytest.fixture
def opened(tmp_path):
    def opened(data):
        (tmp_path / "words, mine").write_bytes(data.encode() if isinstance(data, str) else data)
        return UserDictionary.open(tmp_path / "words, mine")

    return opened


def words(text, user_dic):
    tokens = tokenize([Source(text)], user_dic)
    return [text[start:end] for start, end in zip(tokens.start, tokens.end, strict=True)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"])
def test_a_csv_in_any_encoding(opened, encoding):
    assert words(TEXT, opened(SOURCE.encode(encoding))) == WORDS != words(TEXT, None)


def test_a_plain_list(opened):
    assert words(TEXT, opened("もものはな\nＮｅｋｏ　Ｐｈｏｎｅ　２")) == WORDS


@pytest.mark.parametrize("features", [NAME, "名詞,固有名詞"])
def test_a_compiled_one_with_half_width_words(opened, features):
    data = compile_entries(Entry(word, 1288, 1288, 0, features) for word in WORDS[0:3:2])
    assert words(TEXT, opened(data)) == WORDS


def test_it_travels_without_its_file(opened, tmp_path):
    copy = pickle.loads(pickle.dumps(opened(SOURCE)))
    (tmp_path / "words, mine").unlink()
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(words, TEXT, copy).result() == WORDS


def test_mecabs_own_files_are_read():
    compiled = Compiled(Path(ipadic.DICDIR, "unk.dic").read_bytes())
    surfaces = compiled.surfaces()
    entries = compiled.entries({surfaces.index("KATAKANA"): "KATAKANA"})
    assert (1285, "名詞,一般,*,*,*,*,*") in {(each.left, each.features) for each in entries}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "has no words"),
        ("猫\n犬,名詞", ":2: a line is one word, or"),
        ("猫\t1285\t1285\t0\t名詞", ":1: a line is one word, or"),
        ("ググる,,,0,動詞,自立", ":1: only common and proper nouns"),
        ("猫,5142,5142,0,名詞", "a context id must be a number from 0 to 1315, not '5142'"),
        ("猫,,,安い,名詞,一般", "the cost must be a number"),
        (b"\x81\0\xff", "neither a compiled dictionary nor text"),
        (compile_entries([Entry("猫", 1, 1, 0, NAME)])[:-9], "is damaged"),
        (compile_entries([Entry("猫", 1, 1, 0, NAME)]).replace(b"\x24\x05", b"\x5d\x17", 2), "compile it for IPADIC"),
        (Path(ipadic.DICDIR, "unk.dic").read_bytes(), "is a system dictionary"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_what_cannot_be_used(opened, data, cause):
    with pytest.raises(iida_cache.UsageError, match=re.escape(cause)):
        opened(data)


def test_a_missing_file(cli):
    assert "cannot read the user dictionary none.dic" in cli("resolve", "--user-dic", "none.dic").complaint()


@pytest.mark.parametrize("name", ["~no-such-user/words.csv", "a\0b"])
def test_a_name_that_no_file_can_have(name):
    with pytest.raises(iida_cache.UsageError, match="cannot read"):
        UserDictionary.open(name)


def test_no_temporary_folder(opened, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    with pytest.raises(iida_cache.InputError, match="TMPDIR"):
        words(TEXT, opened("ねこねこ商会"))


@seeded(60)
@given(st.lists(st.tuples(st.text("猫犬あいaé𩸽", min_size=1, max_size=5), st.integers(-9, 9)), min_size=1))
def test_what_is_written_is_read_back(rows):
    entries = [Entry(surface, 1285, 1288, cost, f"名詞,{cost}") for surface, cost in rows]
    compiled = Compiled(compile_entries(entries))
    assert sorted(compiled.entries(dict(enumerate(compiled.surfaces())))) == sorted(entries)


def test_any_source_is_used_or_refused(opened):
    cells = st.sampled_from(["猫", "猫 が", "-9000", "1285", "", "名詞", "一般", '"', "😊", "・", "。"]) | st.text(
        max_size=2
    )

    @seeded(100)
    @given(st.lists(st.lists(cells, max_size=7).map(",".join), max_size=2).map("\n".join))
    def check(source):
        with suppress(iida_cache.UsageError):
            assert "".join(words("猫 が来た。", opened(source))).replace(" ", "") == "猫が来た。"

    check()


def test_the_example_in_the_guide(cli):
    source, command = re.findall(r"(?ms)^```\w+\n(.*?)^```$", GUIDE)
    Path("words.csv").write_text(source, encoding="utf-8")
    arguments = shlex.split(command)[1:]
    assert "もものはな" in cli(*arguments, "--to", "jsonl").out.partition('"arguments"')[2]
    assert iida_cache.load(user_dic="words.csv")(TEXT).predicates[0].arguments[0].text == "もものはな"
