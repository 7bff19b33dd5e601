"""Loads a user dictionary for MeCab from a compiled file, its CSV source, or a plain list of words."""

import csv
import io
import os
import re
import struct
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from iida_cache.encoding import detect_encoding
from iida_cache.errors import UsageError
from iida_cache.frontend.dictionary import CONTEXTS, USER, Compiled, Entry, compile_entries, is_compiled
from iida_cache.frontend.text.masks import MASKS, SILENT
from iida_cache.frontend.text.normalize import normalize, respell

# IPADIC's context ids for the words that people add, so that a CSV may leave them out.
_CONTEXT_IDS = {
    "名詞,サ変接続,*,*": 1283,
    "名詞,一般,*,*": 1285,
    "名詞,形容動詞語幹,*,*": 1287,
    "名詞,固有名詞,一般,*": 1288,
    "名詞,固有名詞,人名,一般": 1289,
    "名詞,固有名詞,人名,姓": 1290,
    "名詞,固有名詞,人名,名": 1291,
    "名詞,固有名詞,組織,*": 1292,
    "名詞,固有名詞,地域,一般": 1293,
    "名詞,固有名詞,地域,国": 1294,
}
_NAME = ["名詞", "固有名詞", "一般"]
_FEATURES = 7  # up to the lemma
_SHORT_FEATURES = re.compile(rb"\0(?!\Z)(?!(?:[^,\0]*,){%d})" % (_FEATURES - 1))
_AS_MECAB_SEES = str.maketrans({SILENT: "", **dict.fromkeys(MASKS, " ")})


@dataclass(frozen=True)
class UserDictionary:
    """Compiled dictionary files, kept in memory so that they can be sent to worker processes."""

    files: tuple[bytes, ...] = field(repr=False)

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> "UserDictionary":
        if not isinstance(path, str | os.PathLike):
            raise UsageError(f"a user dictionary is a file, not {path!r}")
        try:
            path = Path(path).expanduser()
            data = path.read_bytes()
        except (OSError, RuntimeError, ValueError) as error:  # also ~ with an unknown user, or a NUL in the name
            cause = getattr(error, "strerror", None) or error
            raise UsageError(f"cannot read the user dictionary {path}: {cause}") from None
        try:
            files = _from_compiled(path, data) if is_compiled(data) else _compiled(_read_source(path, data))
        except UsageError:
            raise
        except (ValueError, LookupError, struct.error) as error:
            raise UsageError(f"the user dictionary {path} is damaged ({error}); compile it again") from None
        if not files:
            raise UsageError(f"the user dictionary {path} has no words")
        return cls(files)


def _spellings(surfaces: list[str]) -> list[str]:
    """Normalise surface forms as the text is normalised. Otherwise an entry such as iPhone would never match."""
    typed = normalize(respell("\n".join(" ".join(surface.splitlines()) for surface in surfaces)).replace(SILENT, ""))
    return [surface.strip(" ") for surface in typed.translate(_AS_MECAB_SEES).split("\n")] if surfaces else []


def _compiled(entries: list[Entry]) -> tuple[bytes, ...]:
    def whole(features: str) -> str:
        return features + ",*" * (_FEATURES - 1 - features.count(","))

    entries = [entry._replace(features=whole(entry.features)) for entry in entries if entry.surface]
    return (compile_entries(entries),) if entries else ()


def _from_compiled(path: Path, data: bytes) -> tuple[bytes, ...]:
    """Return the file itself if it is usable as it is, plus a dictionary of the entries that had to be rewritten."""
    compiled = Compiled(data)
    if compiled.kind != USER:
        raise UsageError(f"{path} is a system dictionary; give one that mecab-dict-index made with -u, or its CSV")
    if compiled.contexts != (CONTEXTS, CONTEXTS):
        raise UsageError(f"{path} was compiled for another dictionary, such as UniDic; compile it for IPADIC")
    usable = compiled.charset.lower() in ("utf8", "utf-8") and not _SHORT_FEATURES.search(b"\0" + compiled.features)
    surfaces = compiled.surfaces()
    respelt = {row: new for row, new in enumerate(_spellings(surfaces)) if not usable or new != surfaces[row]}
    return (data,) * usable + _compiled(compiled.entries(respelt) if respelt else [])


def _read_source(path: Path, data: bytes) -> list[Entry]:
    reader = csv.reader(io.StringIO(unicodedata.normalize("NFC", _decode(path, data)), newline=None), strict=True)
    try:
        rows = ([cell.strip() for cell in row] for row in reader)
        entries = [_entry(row) for row in rows if any(row)]
    except (ValueError, csv.Error) as error:
        raise UsageError(f"{path}:{reader.line_num}: {error}") from None
    spellings = _spellings([entry.surface for entry in entries])
    return [entry._replace(surface=spelling) for entry, spelling in zip(entries, spellings, strict=True)]


def _decode(path: Path, data: bytes) -> str:
    with suppress(UnicodeDecodeError):
        if encoding := detect_encoding(data):
            return data.decode(encoding)
    raise UsageError(f"{path} is neither a compiled dictionary nor text whose encoding can be told; save it as UTF-8")


def _entry(row: list[str]) -> Entry:
    surface, *rest = row
    if not any(rest) and "\t" not in surface and surface.count(";") < 4:
        rest = ["", "", "", *_NAME]
    if not surface or len(rest) < 4 or rest[3].isascii():
        raise ValueError("a line is one word, or surface,left id,right id,cost,part of speech,... parted by commas")
    left, right, cost, *features = rest
    features = [" ".join(each.replace(",", "，").split()) or "*" for each in features]
    usual = _CONTEXT_IDS.get(",".join([*features, "*", "*", "*"][:4]))
    ids = [
        usual if each in ("", "*", "-1") else _integer(each, "a context id", 0, CONTEXTS - 1) for each in (left, right)
    ]
    if ids[0] is None or ids[1] is None:
        raise ValueError("only common and proper nouns may leave out the context ids; copy them from a word of IPADIC")
    # The default cost falls with length, so that MeCab prefers the whole word to its parts.
    price = max(3000 - 500 * len(surface), -3000) if cost in ("", "*") else _integer(cost, "the cost", -32768, 32767)
    return Entry(surface, ids[0], ids[1], price, ",".join(features))


def _integer(text: str, name: str, least: int, most: int) -> int:
    if not re.fullmatch(r"-?\d{1,9}", text) or not least <= int(text) <= most:
        raise ValueError(f"{name} must be a number from {least} to {most}, not {text!r}")
    return int(text)
