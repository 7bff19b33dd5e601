import gzip
import lzma
from pathlib import Path

import pytest

from iida_cache.corpora.raw import read_raw
from iida_cache.errors import CorpusError

RECORDS = '{"id": "1", "text": "猫が来た。\\n鳴いた。"}\n\n{"id": "2", "text": "雨だ。"}\n'.encode()
TEXTS = ["猫が来た。\n鳴いた。", "雨だ。"]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", b"\xef\xbb\xbf" + RECORDS),
        ("a.jsonl.gz", gzip.compress(RECORDS)),
        ("a.jsonl.xz", lzma.compress(RECORDS)),
    ],
    ids=["bom", "gzip", "xz"],
)
def test_records(tmp_path: Path, name: str, data: bytes) -> None:
    (tmp_path / name).write_bytes(data)
    assert [*read_raw(tmp_path / name)] == TEXTS


def test_plain_text_is_a_document_a_line(tmp_path: Path) -> None:
    (tmp_path / "a.txt").write_bytes("猫が来た。\r\n\r\n雨だ。".encode())
    assert [text.strip() for text in read_raw(tmp_path / "a.txt")] == ["猫が来た。", "雨だ。"]


def test_a_name_is_looked_up_in_the_data_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("IIDA_CACHE_DATA", str(tmp_path))
    (tmp_path / "news.jsonl.xz").write_bytes(lzma.compress(RECORDS))
    assert [*read_raw("news")] == TEXTS
    with pytest.raises(CorpusError, match="there is no raw text at"):
        next(read_raw("chat"))


def test_text_from_windows(tmp_path: Path) -> None:
    (tmp_path / "a.txt").write_bytes("猫が来た。\r\n".encode("cp932"))
    assert [*read_raw(tmp_path / "a.txt")] == ["猫が来た。\n"]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.jsonl", RECORDS + b'{"id": "3"}\n', r":4: .*needs a `text` field"),
        ("a.jsonl", RECORDS + b"{\n", r":4: cannot read raw text"),
        ("a.jsonl.xz", lzma.compress(RECORDS)[:-20], "cannot read raw text"),
        ("a.txt", "猫が来た。".encode() + b"\xff", "cannot read raw text"),
    ],
    ids=["no text", "no JSON", "cut off", "damaged"],
)
def test_faults(tmp_path: Path, name: str, data: bytes, message: str) -> None:
    (tmp_path / name).write_bytes(data)
    with pytest.raises(CorpusError, match=message):
        [*read_raw(tmp_path / name)]
