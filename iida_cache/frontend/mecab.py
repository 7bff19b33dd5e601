"""Words and their parts of speech, by MeCab with IPADIC, and repairs of its commonest mistakes.

An *entry* is MeCab's line for one word: its surface, a tab, and its features.
"""

import re
import shlex
import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from iida_cache.errors import InputError
from iida_cache.frontend.text.masks import NAME, SILENT, lazy
from iida_cache.frontend.text.normalize import respell

if TYPE_CHECKING:
    from iida_cache.frontend.user_dic import UserDictionary

DICTIONARY = "ipadic 1.0.0"
_COMPOUND = "\t助詞,格助詞,連語,"
_STAND_IN = "龝"  # for a NAME: a character that MeCab takes for a noun, and that texts hardly use

# IPADIC lacks the forms in り of these honorific verbs, and cuts them in two.
_BROKEN_VERB = lazy("\n(くだ|下|な|おっ?しゃ|いらっしゃ)\t[^\n]*\n((?<=\n)さり|り)\t[^\n]*")
_HONORIFIC_VERBS = {
    "くださり": "非自立",
    "下さり": "非自立",
    "なさり": "自立",
    "おっしゃり": "自立",
    "いらっしゃり": "自立",
}
_RESPECTFUL = lazy(
    "\n(?P<prefix>[おご])(?:\t接頭詞[^\n]*\n)?(?P<stem>[^\t\n]+)\t(?P<tags>[名動]詞[^\n]*)\nに\t[^\n]*\n"
    "(?P<verb>な[らりるれろっ])\t動詞,自立,\\*,\\*,(?P<form>五段・ラ行,[^,]*),[^\n]*"
)
_NOT_ACTIONS = ("世話", "馳走", "ちそう", "厄介", "迷惑", "気に入り", "しまい", "得", "縁")  # お世話になる

_local = threading.local()  # a Tagger can be neither shared between threads nor pickled


def tagger(user_dic: "UserDictionary | None" = None) -> Any:
    if not hasattr(_local, "tagger"):
        _local.tagger, _local.with_words = _new_tagger(), WeakKeyDictionary()
    if user_dic is None:
        return _local.tagger
    if user_dic not in _local.with_words:
        _local.with_words[user_dic] = _tagger_with(user_dic.files)
    return _local.with_words[user_dic]


def _tagger_with(files: Sequence[bytes]) -> Any:
    from tempfile import TemporaryDirectory

    try:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # MeCab memory-maps the files, so they can go
            paths = [Path(folder, f"{number}.dic") for number in range(len(files))]
            for path, data in zip(paths, files, strict=True):
                path.write_bytes(data)
            # MeCab reads the list as a line of CSV, so a comma in the folder's name needs quotes.
            listed = ",".join('"' + path.as_posix().replace('"', '""') + '"' for path in paths)
            return _new_tagger(f" -u {shlex.quote(listed)}")
    except OSError as error:
        raise InputError(f"cannot copy the user dictionary: {error.strerror}; TMPDIR chooses the folder") from None


def _new_tagger(options: str = "") -> Any:
    import ipadic
    import MeCab

    return MeCab.Tagger(ipadic.MECAB_ARGS + options)


def analyse(lines: Sequence[str], user_dic: "UserDictionary | None" = None) -> list[str]:
    """Return the entries of all the words in some lines of normalised text."""
    parse = tagger(user_dic).parse
    whole = "\n".join(lines).replace(SILENT, "")
    if NAME not in whole:
        output = "\n" + "".join([parse(line).removesuffix("EOS\n") for line in whole.split("\n")])
    else:
        output = "\n" + "".join([_with_names(parse, line) for line in whole.split("\n")])
    if "さり" in whole or "しゃり" in whole:
        output = _BROKEN_VERB().sub(_whole_verb, output)
    if "にな" in whole:
        output = _RESPECTFUL().sub(_respectful, output)
    return _split_compounds(output).split("\n")[1:-1]


def name_entry(name: str) -> str:
    return f"{name}\t名詞,固有名詞,一般,*,*,*,{name}"


@lru_cache(1000)
def tags(text: str) -> list[list[str]]:
    """Return each word of a short text as its surface followed by its features."""
    entries = analyse([re.sub("[\0- ]", " ", respell(text))])
    return [re.split("[\t,]", entry) for entry in entries] or [["", *"*" * 7]]


def _with_names(parse: Any, line: str) -> str:
    """MeCab's output for a line, with an entry of its own for each NAME."""
    output = parse(line.replace(NAME, f" {_STAND_IN} ")).removesuffix("EOS\n")
    if NAME not in line:
        return output
    marks = iter(re.findall(f"[{NAME}{_STAND_IN}]", line))
    entries = output.splitlines(keepends=True)
    for number, entry in enumerate(entries):
        if NAME in [next(marks) for _ in range(entry.partition("\t")[0].count(_STAND_IN))]:
            entries[number] = name_entry(NAME) + "\n"
    return "".join(entries)


def _whole_verb(found: re.Match[str]) -> str:
    surface = found[1] + found[2]
    if surface not in _HONORIFIC_VERBS:
        return found[0]
    return f"\n{surface}\t動詞,{_HONORIFIC_VERBS[surface]},*,*,五段・ラ行特殊,連用形,{surface[:-1]}る"


def _respectful(found: re.Match[str]) -> str:
    """Read お泊りになる as the verb 泊る with the auxiliary になる, and ご利用になる likewise as 利用する."""
    prefix, stem, features = found["prefix"], found["stem"], found["tags"]
    if stem in _NOT_ACTIONS:
        return found[0]
    if prefix == "お" and not features.startswith("動詞"):
        *before, verb, _ = tags(f"{stem}ます")
        features = ",".join(verb[1:]) if not before and verb[:2] == [stem, "動詞"] else features
    if not features.startswith(("動詞", "名詞,サ変接続")):
        return found[0]
    auxiliary = f"に{found['verb']}\t動詞,非自立,*,*,{found['form']},になる"
    return f"\n{prefix}\t接頭詞,名詞接続,*,*,*,*,{prefix}\n{stem}\t{features}\n{auxiliary}"


def _split_compounds(output: str) -> str:
    """Split IPADIC's compound particles (について, という): their verbs start a bunsetsu and can be predicates."""
    pieces = output.split(_COMPOUND)
    for number in range(len(pieces) - 1):
        before, newline, surface = pieces[number].rpartition("\n")
        pieces[number] = before + newline + _compound(surface)
        pieces[number + 1] = pieces[number + 1][pieces[number + 1].index("\n") :]
    return "".join(pieces)


@cache
def _compound(surface: str) -> str:
    """Return MeCab lines for the parts of a compound particle. The first part keeps the whole as its lemma."""
    particle = next((each for each in ("に", "とか", "と", "を", "って") if surface.startswith(each)), surface)
    rest = tagger().parse(f"それ {particle} {surface.removeprefix(particle)}").split("\n")[:-2]
    while rest and sum(entry.index("\t") for entry in rest) > len(surface) - len(particle):
        del rest[0]
    return "\n".join([f"{particle}{_COMPOUND}*,*,*,{surface}", *rest])
