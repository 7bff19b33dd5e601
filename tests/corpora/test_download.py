"""Downloads from a server on loopback, of archives laid out like the real ones."""

import gzip
import hashlib
import io
import json
import lzma
import re
import tarfile
import threading
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pack_genres
import pytest
import typer
from typer.testing import CliRunner

from iida_cache.cli.download import download
from iida_cache.corpora import recipes
from iida_cache.corpora.corpus import data_folder, open_corpus
from iida_cache.corpora.download import content_checksum, download_corpora
from iida_cache.corpora.raw import read_raw
from iida_cache.corpora.sources import GENRE_SOURCES, SOURCES, Files, work_paths
from iida_cache.errors import CorpusError, UsageError

WORD = "猫 ねこ 猫 名詞 6 普通名詞 1 * 0 * 0 NIL"
KNP = f"# S-ID:1\n* -1D\n+ -1D\n{WORD}\nEOS\n".encode()
DOCUMENTS = {"README.md": b"terms", "knp/0/a.knp": KNP, "knp/0/b.knp": KNP}
LISTS = {"train.id": b"a\n", "dev.id": b"b\n", "test.id": b""}
DIALOGUE = {"utterances": [{"interlocutor_id": "AA", "text": "猫が来た"}, {"interlocutor_id": "AB", "text": "いいね"}]}
TABLE = "id\tarticle\theadline\n0\t猫 が 来 た。  「 鳴い た。 」 と いう。\t猫"
ARTICLE = """<art><tit><j>猫</j></tit><par id="1">
<sen id="1">
<j>猫は獣。</j>
<e>A cat is a beast.</e></sen><sen id="2">
<j>魚&amp;肉を食う。</j></sen></par></art>""".encode()
RULE = "-" * 55
WORK = (
    f"題\r\n{RULE}\r\n《》：ルビ\r\n{RULE}\r\n\r\n　黒｜猫《ねこ》が来た。「雨だ。」と［＃傍点］鳴く。\r底本：本\r\n"
).encode("cp932")
WORK_PATH = "cards/000001/files/2_ruby/2_ruby.txt"
WORK_KEY = WORK_PATH.removesuffix(".txt")
PUBLISHED = {
    "kwdlc": DOCUMENTS | {f"id/split_for_pas/{name}": data for name, data in LISTS.items()},
    "wac": DOCUMENTS | {f"id/{name}": data for name, data in LISTS.items()},
    "knbc": {"corpus1/KN900_Kyoto_1/KN900_Kyoto_1-1-1-01": f"# S-ID:1\n* -1D\n{WORD}\nEOS\n".encode("euc_jp")},
    "chat": {"real_persona_chat/dialogues/00001.json": json.dumps(DIALOGUE).encode()},
    "news": {"full-articles/origin.tsv.gz": gzip.compress(TABLE.encode())},
    "kyoto-wiki": {"wiki_corpus_2.01/CLT/CLT00001.xml": ARTICLE, "wiki_corpus_2.01/CLT/CLT00495.xml": ARTICLE},
    "fiction": {WORK_PATH: WORK},
    "service": {"data/main/dialog/json/001.json": json.dumps({"utterances": [{"text": "はい。 \nどうぞ。"}]}).encode()},
    "reviews": {"data/text/hotel/quasi.hotel.00001.txt": "広い。\n安い。\n".encode()},
}
TEXTS = {
    "chat/00001": "猫が来た\nいいね",
    "news/0": "「鳴いた。」\nという。",
    "wiki/CLT00001": "猫は獣。",
    "fiction/000001-2_ruby": "黒猫が来た。",
    "service/001": "はい。 どうぞ。",
    "reviews/hotel.00001": "広い。\n安い。",
    "story/00-00": "犬が走る。",
}
PASSAGES = [
    {"id": name, "genre": name.partition("/")[0], "split": "train", "text": text}
    | {"phrases": [[0, len(text), 0, -1]], "predicates": [], "entities": []}
    for name, text in TEXTS.items()
]


def pack(files: Files, *, zipped: bool = False) -> bytes:
    buffer, files = io.BytesIO(), {"scripts/unused.py": b"", **files}
    if zipped:
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.mkdir("top/corpus1")
            for path, data in files.items():
                archive.writestr(f"top/{path}", data)
    else:
        with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
            for path, data in files.items():
                member = tarfile.TarInfo(f"top/{path}")
                member.size = len(data)
                tar.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


class Handler(BaseHTTPRequestHandler):
    server: "Server"

    def do_GET(self) -> None:
        name = self.path[1:].partition(".")[0]
        self.server.asked.append(name)
        if self.server.busy:
            self.server.busy -= 1
            self.send_error(429)
            return
        if name not in self.server.archives:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(self.server.archives[name]) + self.server.withheld))
        self.end_headers()
        self.wfile.write(self.server.archives[name])

    def log_message(self, *_: object) -> None:
        pass


class Server(HTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.archives: dict[str, bytes] = {}
        self.asked: list[str] = []
        self.withheld = 0  # bytes promised and never sent
        self.busy = 0  # requests to turn away


@pytest.fixture
def server(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Server]:
    """Serves every source, with an empty data folder."""
    monkeypatch.setenv("IIDA_CACHE_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(recipes, "FILE", tmp_path / "recipes.jsonl.xz")
    documents = {name.partition("/")[0]: {name.partition("/")[2]: text} for name, text in TEXTS.items()}
    documents["news"]["0"] = "猫が来た。" + TEXTS["news/0"]
    pack_genres.pack(PASSAGES, documents, recipes.FILE)
    with Server() as server:
        for name, source in (SOURCES | GENRE_SOURCES).items():
            zipped = source.url.endswith(".zip")
            data = server.archives[name] = pack(PUBLISHED[name], zipped=zipped)
            url = f"http://127.0.0.1:{server.server_port}/{name}.{'zip' if zipped else 'tar.gz'}"
            sha256 = hashlib.sha256(data).hexdigest() if source.checks_archive else content_checksum(PUBLISHED[name])
            if source.listed:
                url, server.archives[WORK_KEY] = f"http://127.0.0.1:{server.server_port}/", WORK
            monkeypatch.setitem(
                SOURCES if name in SOURCES else GENRE_SOURCES, name, replace(source, url=url, sha256=sha256)
            )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def saved() -> list[str]:
    return sorted(path.name for path in data_folder().iterdir())


def test_the_command_gets_every_corpus_in_a_form_that_opens(server: Server) -> None:
    app = typer.Typer()
    app.command()(download)
    result = CliRunner().invoke(app, [])
    assert result.exit_code == 0
    assert all(source.terms in result.output for source in (SOURCES | GENRE_SOURCES).values())
    assert [name.removesuffix(".jsonl.xz") for name in saved()] == sorted([*SOURCES, "genres"])
    assert sorted(path.name for path in (data_folder() / "wac").iterdir()) == ["README.md", "id", "knp"]
    assert [gold.id for name in ("kwdlc", "wac") for gold in open_corpus(name).read("dev")] == ["b", "b"]
    assert [gold.text for gold in open_corpus("knbc").read()] == ["猫"]
    assert [*read_raw("chat"), *read_raw("news")] == ["猫が来た\nいいね", "猫が来た。\n「鳴いた。」という。"]


def rebuilt() -> list[dict[str, object]]:
    return [*map(json.loads, lzma.decompress((data_folder() / "genres.jsonl.xz").read_bytes()).splitlines())]


def save_news(text: str) -> None:
    data_folder().mkdir()
    (data_folder() / "news.jsonl.xz").write_bytes(lzma.compress(json.dumps({"id": "0", "text": text}).encode()))


def test_articles_and_works_lose_their_markup(server: Server) -> None:
    download_corpora(["kyoto-wiki", "fiction"])
    assert [*read_raw("kyoto-wiki")] == ["猫は獣。\n魚&肉を食う。"]  # the second article overlaps a test split
    assert [*read_raw("fiction")] == ["黒猫が来た。\n「雨だ。」と鳴く。"]


def test_genres_is_put_together_from_its_sources(server: Server, capsys: pytest.CaptureFixture[str]) -> None:
    download_corpora(["genres"])
    assert rebuilt() == PASSAGES
    assert "left out" not in capsys.readouterr().err
    assert [gold.text for gold in open_corpus("genres").read()] == [*TEXTS.values()]


def test_genres_fetches_nothing_when_it_is_there(server: Server) -> None:
    data_folder().mkdir()
    (data_folder() / "genres.jsonl.xz").touch()
    download_corpora(["genres"])
    assert server.asked == []


def test_genres_uses_a_raw_corpus_that_is_there_whatever_its_spacing(server: Server) -> None:
    save_news("猫 が 来た。「鳴い\nた。」という。")
    download_corpora(["genres"])
    assert rebuilt() == PASSAGES
    assert "news" not in server.asked


def test_a_passage_that_differs_is_left_out_and_named(server: Server, capsys: pytest.CaptureFixture[str]) -> None:
    save_news("猫が来た。「泣いた。」という。")
    download_corpora(["genres"])
    assert rebuilt() == [passage for passage in PASSAGES if passage["genre"] != "news"]
    assert "differs: news/0\n  to get them, move away news.jsonl.xz and" in capsys.readouterr().err


def test_genres_names_a_damaged_raw_corpus(server: Server) -> None:
    data_folder().mkdir()
    (data_folder() / "news.jsonl.xz").write_bytes(b"not xz")
    with pytest.raises(CorpusError, match=r"news.jsonl.xz is damaged .* `iida-cache download news`"):
        download_corpora(["genres"])


def test_genres_is_not_saved_without_one_of_its_sources(server: Server) -> None:
    del server.archives["reviews"]
    with pytest.raises(CorpusError, match="404"):
        download_corpora(["genres"])
    assert saved() == ["chat.jsonl.xz", "fiction.jsonl.xz", "kyoto-wiki.jsonl.xz", "news.jsonl.xz"]


def test_a_changed_or_missing_work_leaves_nothing(server: Server) -> None:
    server.archives[WORK_KEY] += b"."
    with pytest.raises(CorpusError, match="has checksum"):
        download_corpora(["fiction"])
    del server.archives[WORK_KEY]
    with pytest.raises(CorpusError, match=r"2_ruby.txt: the server answered 404"):
        download_corpora(["fiction"])
    assert saved() == []


def test_a_work_is_asked_for_again_when_the_server_is_busy(server: Server) -> None:
    server.busy = 1
    download_corpora(["fiction"])
    assert server.asked == [WORK_KEY, WORK_KEY]


def test_what_is_there_is_skipped_but_an_empty_folder_is_filled(server: Server) -> None:
    (data_folder() / "wac").mkdir(parents=True)
    download_corpora(["wac", "news"])
    download_corpora(["news", "wac", "chat"])
    assert server.asked == ["wac", "news", "chat"]


def test_progress_shows_on_a_terminal(
    server: Server, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    download_corpora(["wac"])
    assert f"/{len(server.archives['wac'])} bytes" in capsys.readouterr().err


def test_an_archive_packed_afresh_still_passes(server: Server) -> None:
    server.archives["wac"] = pack(dict(reversed(PUBLISHED["wac"].items())))
    download_corpora(["wac"])
    assert saved() == ["wac"]


@pytest.mark.parametrize(
    ("name", "archive", "message"),
    [
        ("wac", pack(PUBLISHED["wac"] | {"knp/0/a.knp": b"changed"}), "has checksum"),
        ("wac", pack(PUBLISHED["wac"] | {"knp/added.knp": KNP}), "has checksum"),
        ("knbc", pack({}, zipped=True), "has checksum"),
        ("wac", b"<html>Please sign in</html>", "did not arrive as a whole archive"),
        ("wac", pack(PUBLISHED["wac"])[:150], "did not arrive as a whole archive"),
    ],
    ids=["changed", "added", "zip", "web page", "cut off"],
)
def test_a_wrong_archive_leaves_nothing(server: Server, name: str, archive: bytes, message: str) -> None:
    server.archives[name] = archive
    with pytest.raises(CorpusError, match=message):
        download_corpora([name])
    assert saved() == []


def test_a_missing_page_keeps_the_corpora_before_it(server: Server) -> None:
    del server.archives["wac"]
    with pytest.raises(CorpusError, match=r"^cannot download .* answered 404 Not Found; try again later$"):
        download_corpora()
    assert saved() == ["kwdlc"]


def test_a_broken_connection_leaves_nothing(server: Server) -> None:
    server.withheld = 100
    with pytest.raises(CorpusError, match=r"^cannot download .* failed; check the network or proxy, and try again$"):
        download_corpora(["wac"])
    assert saved() == []


def test_a_data_folder_that_cannot_be_made(server: Server) -> None:
    data_folder().touch()
    with pytest.raises(CorpusError, match="set IIDA_CACHE_DATA to a writable folder"):
        download_corpora(["wac"])


@pytest.mark.parametrize(("name", "message"), [("wiki", "choose from kwdlc"), ("ntc", "must be bought")])
def test_names_are_checked_before_anything_is_fetched(server: Server, name: str, message: str) -> None:
    with pytest.raises(UsageError, match=message):
        download_corpora(["wac", name])
    assert server.asked == []


def test_every_real_source_is_pinned() -> None:
    assert len(set(work_paths())) == 1010
    for source in (SOURCES | GENRE_SOURCES).values():
        assert re.fullmatch(r"https://.*/[0-9a-f]{40}[./].*", source.url)
        assert re.fullmatch(r"[0-9a-f]{64}", source.sha256)
