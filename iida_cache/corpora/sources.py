"""The download URL, version, terms of use and files to keep for each open corpus."""

import gzip
import html
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from iida_cache.corpora import recipes

Files = dict[str, bytes]  # file contents, keyed by path below the archive's top folder

_SENTENCE_END = re.compile("。(?![」』)])")
_WORK_SENTENCE_END = re.compile("。(?![」』）])")
_RUBY_AND_NOTES = re.compile("《.*?》|｜|［＃.*?］")
_KYOTO_SENTENCE = re.compile(r'<sen id="\d+">\s*<j>(.*?)</j>', re.DOTALL)
_KYOTO_TOPICS = "BDS BLD CLT EPR FML GNM HST LTT PNM RLW ROD SAT SCL SNT TTL".split()
# These articles overlap a dev or test split of an annotated corpus.
_KYOTO_LEFT_OUT = frozenset(
    "CLT00495 CLT00526 CLT00583 EPR00122 HST00184 HST00969 HST01161 PNM00255 SAT00347 SNT00090 SNT00094".split()
)


@dataclass(frozen=True)
class Publication:
    title: str
    terms: str
    url: str  # of a .tar.gz or a .zip, or of the folder that holds the `listed` files
    keep: tuple[str, ...]  # the path prefixes of the files to keep
    sha256: str
    # GitHub rebuilds an archive on each request, so by default `sha256` is the `content_checksum` of the kept files.
    checks_archive: bool = False
    texts: Callable[[Files], Iterator[tuple[str, str]]] | None = None  # yields (id, text) for a raw corpus
    listed: Callable[[], list[str]] | None = None  # gives the paths to fetch one by one, where an archive is too large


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


def kyoto_articles(files: Files) -> Iterator[tuple[str, str]]:
    """Yield the Japanese side of each article, with one sentence per line and no headings."""
    for path, data in sorted(files.items()):
        if (name := PurePosixPath(path).stem) not in _KYOTO_LEFT_OUT:
            yield name, "\n".join(html.unescape(each).strip() for each in _KYOTO_SENTENCE.findall(data.decode()))


def works(files: Files) -> Iterator[tuple[str, str]]:
    """Yield the body of each Aozora Bunko work, with one sentence per line and no ruby or typist's notes."""
    for path, data in files.items():  # they come in the order of `work_paths`
        _, author, _, name, _ = path.split("/")
        text = re.sub("\r\n?", "\n", data.decode("cp932"))
        # The title and a key to the notation end at a rule of hyphens, and the colophon starts with 底本.
        body = re.split("-{20,}\n", text)[-1].partition("底本：")[0]
        lines = _WORK_SENTENCE_END.sub("。\n", _RUBY_AND_NOTES.sub("", body)).split("\n")
        yield f"{author}-{name}", "\n".join(filter(None, map(str.strip, lines)))


def work_paths() -> list[str]:
    names = (each.split("-", 1) for each in recipes.fiction_ids())
    return [f"cards/{author}/files/{name}/{name}.txt" for author, name in names]


def reviews(files: Files) -> Iterator[tuple[str, str]]:
    """Yield each review under a name such as hotel.00350."""
    for path, data in sorted(files.items()):
        yield PurePosixPath(path).stem.partition(".")[2], data.decode()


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
    "kyoto-wiki": Publication(
        "The Japanese side of NICT's Japanese-English Bilingual Corpus of Wikipedia's Kyoto Articles 2.01",
        "CC BY-SA 3.0",
        _github("venali/BilingualCorpus", "e5fcb65f2101efa7ab05ade551d97f6c5af6db7b"),
        tuple(f"wiki_corpus_2.01/{topic}/" for topic in _KYOTO_TOPICS),
        "ec13f005045e10cd55373eefee6c6b061da9c3afc694e020d60bb5cb3e1e6d71",
        texts=kyoto_articles,
    ),
    "fiction": Publication(
        "Stories and essays from Aozora Bunko",
        "public domain in Japan",
        "https://raw.githubusercontent.com/aozorahack/aozorabunko_text/0984f7dc18a2270bdfd2ff99bf14fd1b3ebb4f65/",
        (),
        "5cddb4798bc9a2d22f467201c05d65b82c9dd29506026f19795baad753120149",
        texts=works,
        listed=work_paths,
    ),
}

# The raw corpus that each of these genres of `genres` is cut from.
GENRE_CORPORA = {"chat": "chat", "news": "news", "wiki": "kyoto-wiki", "fiction": "fiction"}

# The sources of the other public genres, which are not kept as corpora.
GENRE_SOURCES = {
    "service": Publication(
        "Accommodation Search Dialog Corpus, by Megagon Labs",
        "CC BY 4.0",
        _github("megagonlabs/asdc", "f37d6575c73602adcb8ae3687520726793baa672"),
        ("data/main/dialog/json/",),
        "065b81a8cc5ff4a63e9c4d77d131fbc909ef97884d98d3371c361a4f47c8efe4",
        texts=dialogues,
    ),
    "reviews": Publication(
        "Quasi Japanese Reviews, by Megagon Labs",
        "CC BY 4.0",
        _github("megagonlabs/quasi_japanese_reviews", "2a69131592b85d30b33ebb99860b101e9f3c8d27"),
        ("data/text/",),
        "d7e5c8dc76db768d892ced6ed014abc138ce2724810ba77207134063d8573084",
        texts=reviews,
    ),
}
