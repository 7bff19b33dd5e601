import bz2
import gzip
import io
import lzma
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iida_cache.formats.input_file import InputFile
from iida_cache.formats.stream import SAMPLE
from tests.formats.reading import ENCODINGS, ENDS, TEXT, prose, read, seeded, texts

LEGACY = ["cp932", "euc_jp", "iso2022_jp"]


@seeded
@given(prose, st.sampled_from(ENCODINGS), st.sampled_from(ENDS))
def test_any_encoding_and_line_end_reads_back(text, encoding, end):
    text = (TEXT + text).replace("\n", end)
    assert texts(text.encode(encoding)) == [text]


def read_or_refused(data):
    """The text, or None after a message that names --encoding. Never another text."""
    records, errors = read(data)
    assert all("--encoding" in error for error in errors)
    return None if errors else records[0].text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "iso2022_jp"])
@pytest.mark.parametrize("text", ["あしたはあつい。", "はい。", "東京都知事選挙の結果", "メールする\n"])
def test_short_texts(encoding, text):
    assert texts(text.encode(encoding)) == [text]


@pytest.mark.parametrize("text", ["A0B0C0", "café", "猫が\0来た。", "😀\x07", "안녕하세요\x01", "\x1b[1m猫\x1b[0m"])
def test_utf8_stays_utf8(text):
    assert texts(text) == [text]


def test_the_characters_that_windows_adds():
    assert texts("①髙橋です".encode("cp932")) == ["①髙橋です"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("ｱｲｳｴ", "cp932"),
        ("ﾃﾞｰﾀｦｺﾋﾟｰｼﾀ｡", "cp932"),
        ("ﾃﾞｰﾀｦｺﾋﾟｰｼﾀ｡", "euc_jp"),
        ("ﾃﾞｰﾀｦｺﾋﾟｰｼﾀ｡", "iso2022_jp_ext"),
        ("よろしくお願いいたします。", "cp932"),
        ("猫が来た。\r\n\x1a", "cp932"),
        ("我们今天去学校学习中文。", "gbk"),
        ("안녕하세요 반갑습니다", "euc_kr"),
        ("café au lait", "cp1252"),
        *(("cat\n" * SAMPLE + TEXT, encoding) for encoding in LEGACY),
    ],
    ids=lambda value: value[-12:],
)
def test_what_is_hard_to_tell_is_never_misread(text, encoding):
    assert read_or_refused(text.encode(encoding)) in (text, None)
    assert texts(text.encode(encoding), encoding=encoding) == [text]


@pytest.mark.parametrize(
    "data", [(TEXT * 9).encode("euc_jp") + b"\xfc\xe2", (TEXT * 9).encode("iso2022_jp") + b"\x1b$B-!|b\x1b(B"]
)
def test_what_windows_adds_to_other_encodings_is_not_taken_for_other_characters(data):
    assert read_or_refused(data) is None


def test_a_byte_order_mark_overrules_the_option():
    assert texts(TEXT.encode("utf-16"), encoding="cp932") == [TEXT]


@pytest.mark.parametrize(
    ("name", "encoding"), [("windows-31j", "cp932"), ("EUC-JP", "euc_jp"), ("Shift_JIS", "cp932"), ("gbk", "gbk")]
)
def test_a_given_encoding(name, encoding):
    assert texts(TEXT.encode(encoding), encoding=name) == [TEXT]


def test_a_wrong_encoding_is_named():
    assert read(TEXT.encode("cp932"), encoding="utf-8") == (
        [],
        ["a.txt:1: this is not utf-8; check --encoding"],
    )


@pytest.mark.parametrize(("encoding", "stranger"), [("utf-8", "cp932"), ("utf-8", "euc_jp"), ("euc_jp", "cp932")])
def test_a_line_in_another_encoding_costs_only_itself(encoding, stranger):
    good, given = TEXT.encode(encoding) * 9, None if encoding == "utf-8" else encoding
    records, (error,) = read(good + "あしたはあついかな\n".encode(stranger) + good, lines=True, encoding=given)
    assert [record.text for record in records] == TEXT.splitlines() * 18
    assert error.startswith("a.txt:19: this is not ")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", *LEGACY])
def test_a_file_cut_inside_a_character(encoding):
    data = (TEXT + "猫").encode(encoding).removesuffix(b"\x1b(B")[:-1]
    assert read_or_refused(data) is None


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"PK\x03\x04", "Office"), (b"%PDF-1.7", "PDF"), (bytes(512), "if it is text")],
)
def test_what_is_not_text(data, cause):
    records, (error,) = read(data)
    assert records == [] and cause in error


@pytest.mark.parametrize("module", [gzip, lzma, bz2])
def test_compressed_files(module):
    data = module.compress(TEXT.encode("euc_jp"))
    assert texts(data + data) == [TEXT * 2]
    records, (error,) = read(data + data[:20], lines=True)
    assert "cut short" in error and len(records) in (0, 2)


def test_what_comes_before_the_cut_of_a_compressed_file_is_kept():
    lines = [f"猫が{number}匹来た。" for number in range(19_000)]
    records, (error,) = read(gzip.compress("\n".join(lines).encode())[:-900], lines=True)
    assert [record.text for record in records] == lines[: len(records)] and len(records) > 17_000
    assert error == "a.txt: the compressed file is cut short"


@pytest.mark.parametrize("encoding", ["ascii", "utf-8", "utf-16-le", *LEGACY])
def test_an_endless_stream_is_read_as_it_comes(encoding):
    line = "cat" if encoding == "ascii" else "猫が来た。"
    block = f"{line}\r\n".encode(encoding) * 512

    class Endless(io.RawIOBase):
        rest = b""

        def readable(self):
            return True

        def readinto(self, buffer):
            self.rest = self.rest or block
            size = min(len(buffer), 501, len(self.rest))
            buffer[:size], self.rest = self.rest[:size], self.rest[size:]
            return size

    stream = io.BufferedReader(Endless())
    assert [text for _, text in islice(InputFile("-", stream).lines(), 20_000)] == [line] * 20_000
