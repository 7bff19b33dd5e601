"""An encoder's subword tokenizer, with character offsets into the text."""

import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from iida_cache.errors import MissingExtra, ModelError
from iida_cache.frontend.text.masks import MASKS, NAME, SILENT
from iida_cache.frontend.text.normalize import normalize, respell
from iida_cache.model_folder import Part

FAST = "tokenizer.json"
WORD_START = "▁"
_UNMASK = str.maketrans(dict.fromkeys(MASKS, SILENT) | {NAME: "Ｘ"})


def readable(text: str) -> str:
    """Normalise a text for the encoder, keeping its offsets. Markup and emoji become SILENT, which is not tokenized."""
    return normalize(respell(text)).translate(_UNMASK)


@dataclass(frozen=True)
class Marks:
    """The ids of the special tokens. Training builds its inputs from these, without the tokenizer."""

    cls: int
    sep: int
    mask: int
    pad: int
    unk: int
    particles: Sequence[int] = ()  # が, を and に, for the query chunk


@dataclass
class Vocabulary:
    files: dict[str, bytes]  # a tokenizer, as Hugging Face saves it
    marks: Marks

    def split(self, text: str, edges: Sequence[int] = ()) -> tuple[list[int], list[int]]:
        """Return the subword ids of a `readable` text and their end offsets, with a forced split at each of `edges`."""
        ids, ends = self._split(text)
        for edge in edges:
            row = bisect_left(ends, edge)
            start = ends[row - 1] if row else 0
            if row < len(ends) and start < edge < ends[row]:
                (left, before), (right, after) = self._split(text[start:edge]), self._split(text[edge : ends[row]])
                if left and right:
                    ids[row : row + 1] = left + right
                    ends[row : row + 1] = [start + end for end in before] + [edge + end for end in after]
        return ids, ends

    def _split(self, text: str) -> tuple[list[int], list[int]]:
        kept = [place for place, character in enumerate(text) if character != SILENT]
        text, marks = text.replace(SILENT, ""), self.marks
        if FAST in self.files:
            found = self._tokenizer.encode(text, add_special_tokens=False)
            pieces, ids, ends = found.tokens, found.ids, [end for _, end in found.offsets]
        else:
            pieces = self._tokenizer.tokenize(text)
            ids, ends = self._tokenizer.convert_tokens_to_ids(pieces), align(text, pieces, self._tokenizer.unk_token)
        # SentencePiece opens every text with a bare word boundary, which holds no character.
        rows = [row for row, piece in enumerate(pieces) if piece != WORD_START]
        reserved = marks.cls, marks.sep, marks.mask, marks.pad  # the text may contain a literal [MASK] or the like
        return (
            [marks.unk if ids[row] in reserved else ids[row] for row in rows],
            [kept[max(ends[row], 1) - 1] + 1 for row in rows],
        )

    @cached_property
    def _tokenizer(self) -> Any:
        if FAST in self.files:
            from tokenizers import Tokenizer

            fast = Tokenizer.from_str(self.files[FAST].decode())
            fast.no_truncation()
            fast.no_padding()
            return fast
        with TemporaryDirectory() as folder:
            for name, data in self.files.items():
                Path(folder, name).write_bytes(data)
            return open_tokenizer(folder)

    def __reduce__(self) -> tuple[Any, ...]:
        return Vocabulary, (self.files, self.marks)  # omit the loaded tokenizer, which may hold a MeCab tagger

    def to_part(self) -> Part:
        return Part(asdict(self.marks), files=self.files)

    @classmethod
    def from_part(cls, part: Part) -> "Vocabulary":
        return cls(part.files, Marks(**part.settings))


def open_tokenizer(name: str) -> Any:
    from transformers import AutoTokenizer
    from transformers.models.auto.tokenization_auto import get_tokenizer_config

    try:
        config, settings = get_tokenizer_config(name), {}
        # The paper's BERT was trained with IPADIC but names no dictionary, and the library's default has changed.
        if config.get("word_tokenizer_type") == "mecab":
            settings["mecab_kwargs"] = {"mecab_dic": "ipadic"} | (config.get("mecab_kwargs") or {})
        return AutoTokenizer.from_pretrained(name, **settings)
    except Exception as error:
        kind = MissingExtra if isinstance(error, ImportError) else ModelError
        raise kind(f"cannot load the tokenizer of {name}: {' '.join(str(error).split())[:300]}") from None


def align(text: str, pieces: Sequence[str], unknown: str) -> list[int]:
    """Find each piece's end offset, for tokenizers that give no offsets, such as the Japanese BERT's.

    An unknown piece covers the text up to the next piece that can be found.
    """
    folded = [_fold(character) for character in text]
    flat, owner = "".join(folded), [place for place, each in enumerate(folded) for _ in each]
    ends: list[int] = []
    cursor = 0

    def close(count: int, end: int) -> None:
        ends.extend([owner[min(max(end, 1), len(owner)) - 1] + 1 if owner else len(text)] * count)

    waiting = 0
    for piece in pieces:
        wanted = "" if piece == unknown else _fold(piece.removeprefix("##").replace(WORD_START, ""))
        start = flat.find(wanted, cursor + waiting) if wanted else -1
        if start >= 0:
            close(waiting, start)
            close(1, cursor := start + len(wanted))
            waiting = 0
        elif piece == unknown or wanted:
            waiting += 1
        else:
            close(waiting + 1, cursor := cursor + waiting)
            waiting = 0
    close(waiting, len(flat))
    return ends


def _fold(text: str) -> str:
    """Remove the differences that a tokenizer may normalise away: width, case, accents and whitespace."""
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return "".join(each for each in decomposed if not (each.isspace() or unicodedata.combining(each)))
