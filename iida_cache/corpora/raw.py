"""Reads unannotated text for training: JSON Lines with a `text` field, or plain text with one document per line."""

import json
import lzma
from collections.abc import Collection, Iterator
from pathlib import Path

from iida_cache.corpora.corpus import data_folder
from iida_cache.corpora.recipes import read_recipes
from iida_cache.corpora.sources import GENRE_CORPORA
from iida_cache.errors import CorpusError, InputError
from iida_cache.formats.input_file import InputFile

RAW = ("kyoto-wiki", "chat", "news", "fiction")


def raw_path(name: str | Path) -> Path:
    path = data_folder() / f"{name}.jsonl.xz" if name in RAW else Path(name)
    if not path.is_file():
        raise CorpusError(f"there is no raw text at {path}; give a file, or run `iida-cache download`")
    return path


def raw_documents(name: str) -> dict[str, str]:
    """The texts of a named corpus, by id."""
    path = raw_path(name)
    try:
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            return {str(each["id"]): str(each["text"]) for each in map(json.loads, filter(str.strip, lines))}
    except (OSError, EOFError, ValueError, KeyError, TypeError, lzma.LZMAError) as error:
        raise CorpusError(f"{path} is damaged ({error}); delete it, and run `iida-cache download {name}`") from None


def held_out_sources(path: Path) -> set[str]:
    """If this is a named corpus, the ids of the documents from which `genres` cut its dev and test passages."""
    genres = [genre for genre, name in GENRE_CORPORA.items() if path.name == f"{name}.jsonl.xz"]
    ids = [each["id"].partition("/") for each in read_recipes() if each["split"] != "train"] if genres else []
    return {source for genre, _, source in ids if genre in genres}


def read_raw(name: str | Path, without: Collection[str] = ()) -> Iterator[str]:
    """The texts of a named corpus or a file, which may be compressed. Records with an id in `without` are left out."""
    path, number = raw_path(name), 1
    records = ".jsonl" in path.suffixes
    try:
        with path.open("rb") as stream:
            for number, line in InputFile(str(path), stream).lines():  # noqa: B007 - used in the errors below
                if line.strip():
                    record = json.loads(line) if records else {"text": line + "\n"}
                    if not without or record.get("id") not in without:
                        yield str(record["text"])
    except InputError as error:  # training has no --encoding
        raise CorpusError(f"cannot read raw text, which is best saved as UTF-8: {str(error).split(';')[0]}") from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = "a record needs a `text` field" if isinstance(error, KeyError | TypeError) else error
        raise CorpusError(f"{path}:{number}: cannot read raw text ({cause})") from None
