"""The download URL, version, terms of use and files to keep for each open corpus."""

import gzip
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

Files = dict[str, bytes]  # file contents, keyed by path below the archive's top folder

_SENTENCE_END = re.compile("。(?![」』)])")


@dataclass(frozen=True)
class Publication:
    title: str
    terms: str
    url: str  # of a .tar.gz or a .zip
    keep: tuple[str, ...]  # the path prefixes of the files to keep
    sha256: str
    # GitHub rebuilds an archive on each request, so by default `sha256` is the `content_checksum` of the kept files.
    checks_archive: bool = False
    texts: Callable[[Files], Iterator[tuple[str, str]]] | None = None  # yields (id, text) for a raw corpus


def dialogues(files: Files) -> Iterator[tuple[str, str]]:
    """Yield each dialogue with one utterance per line, and no information about the speakers."""
    for path, data in sorted(files.items()):
        utterances = json.loads(data)["utterances"]
        yield path.rpartition("/")[2].removesuffix(".json"), "\n".join(each["text"] for each in utterances)


def articles(files: Files) -> Iterator[tuple[str, str]]:
    """Yield each article with one sentence per line, without the spaces that the publisher put between words."""
    (table,) = files.values()
    for row in gzip.decompress(table).decode().rstrip("\n").split("\n")[1:]:
        name, text, _headline = row.split("\t")
        yield name, _SENTENCE_END.sub("。\n", text.replace(" ", "")).strip()


def _github(repository: str, commit: str) -> str:
    return f"https://github.com/{repository}/archive/{commit}.tar.gz"


SOURCES = {
    "kwdlc": Publication(
        "Kyoto University Web Document Leads Corpus",
        "released for research; no licence is stated",
        _github("ku-nlp/KWDLC", "c6ae49d29eca4e1134c6676d682adf5ed6a25f5a"),
        ("README.md", "id/", "knp/"),
        "d61fcd8785de11b9afb27ff9229784288f62858bd28b9df1a6f8cba7411b4e42",
    ),
    "wac": Publication(
        "Wikipedia Annotated Corpus, by Kyoto University",
        "CC BY-SA 4.0",
        _github("ku-nlp/WikipediaAnnotatedCorpus", "7d87af5ebb4ddb5aca5b6b99f00d66cfa239c570"),
        ("README.md", "id/", "knp/"),
        "bca8ca2b4c0a549c2cd0b9293c46c2a08509ac8b3eeb77354be38feb9f0c0d75",
    ),
    "knbc": Publication(
        "KNB Corpus 1.0, by Kyoto University and NTT, as NLTK distributes it",
        "BSD-style; see its README",
        "https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28"
        "/packages/corpora/knbc.zip",
        ("README", "corpus1/"),
        "88a7822a33d16418e88b2f95084396496953a1c1087bf3e233d3e1fec3f935e8",
        checks_archive=True,
    ),
    "chat": Publication(
        "RealPersonaChat, by Yamashita and others",
        "CC BY-SA 4.0; do not try to identify or impersonate the speakers",
        _github("nu-dialogue/real-persona-chat", "28d0b6b3865b29cabc26c230a2db37cdf315e937"),
        ("real_persona_chat/dialogues/",),
        "e0b74d0ee8bab399044b9b9ea1343267dc83003f9247eacb44a75792708c2d68",
        texts=dialogues,
    ),
    "news": Publication(
        "Japanese Wikinews, from the Japanese-Wikinews Headline Dataset",
        "Wikinews is CC BY; this copy states no licence",
        _github("tm4roon/jawikinews-headline-dataset", "cfdf15830a6bd3f734cd4bdac3b7692e23825988"),
        ("full-articles/origin.tsv.gz",),
        "6bf277203a0bd7f6dd479cd2a8951f965afe19c77912164965ad667542a67d5b",
        texts=articles,
    ),
}

# Raw corpora for which we have no fixed version with a checksum.
BY_HAND = {
    "kyoto-wiki": "the Japanese side of NICT's Kyoto articles (https://alaginrc.nict.go.jp/WikiCorpus/, CC BY-SA 3.0)",
    "fiction": "public-domain works in modern kana from Aozora Bunko (https://www.aozora.gr.jp/), without ruby",
}
