"""The form in which the package holds `genres`: labels, model-written text, and where to cut out the public text.

The file is JSON Lines. Its first line lists the works of `fiction`, and each further line is the *recipe* of a passage.
Positions are stored as distances from something near, since small numbers compress far better.
"""

import hashlib
import json
import lzma
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from iida_cache.corpora.genres import Passage, genre_of

FILE = Path(__file__).with_name("genres-recipes.jsonl.xz")
Recipe = dict[str, Any]
Cut = tuple[int, int, str]  # the characters to skip, the characters to take, and the white space to add after them


def fiction_ids() -> list[str]:
    with lzma.open(FILE, "rt", encoding="utf-8") as lines:
        return list(json.loads(lines.readline())["fiction"])


def read_recipes() -> Iterator[Recipe]:
    with lzma.open(FILE, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, islice(lines, 1, None))


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def without_space(document: str) -> str:
    """Cuts count no white space, so they also fit a copy of the source with other spacing or line breaks."""
    return "".join(document.split())


def rebuild(recipe: Recipe, document: str) -> Passage | None:
    """Put a passage together from its recipe and source document. Return None if the text is not the labelled one."""
    text = recipe["text"] if "text" in recipe else _cut(without_space(document), recipe["cuts"])
    if "text" not in recipe and checksum(text) != recipe["checksum"]:
        return None
    passage = {"id": recipe["id"], "genre": genre_of(recipe["id"]), "split": recipe["split"], "text": text}
    if "speakers" in recipe:
        passage["speakers"] = [*recipe["speakers"]]
    phrases = _phrases(recipe)
    return passage | {
        "phrases": phrases,
        "predicates": [*_predicates(recipe, phrases)],
        "entities": [*_entities(recipe, phrases)],
    }


def _cut(document: str, cuts: list[Cut]) -> str:
    text, end = "", 0
    for skip, length, space in cuts:
        end += skip + length
        text += document[end - length : end] + space
    return text


def _phrases(recipe: Recipe) -> list[list[int]]:
    """A link is a phrase's gap and step in sentence number from the one before, and the distance to its head or 0."""
    phrases, end, sentence = [], 0, 0
    for number, (length, (gap, step, reach)) in enumerate(zip(recipe["lengths"], recipe["links"], strict=True)):
        end, sentence = end + gap + length, sentence + step
        phrases.append([end - length, end, sentence, number + reach if reach else -1])
    return phrases


def _span(phrase: list[int], before: int, after: int) -> list[int]:
    """A head is stored as the numbers of characters that its phrase has before it and after it."""
    return [phrase[0] + before, phrase[1] - after]


def _predicates(recipe: Recipe, phrases: list[list[int]]) -> Iterator[dict[str, Any]]:
    """A predicate's phrase counts from that of the one before, and an argument's from its predicate's."""
    at = 0
    for (step, *margins), rows in zip(recipe["predicates"], recipe["arguments"], strict=True):
        at += step
        arguments = [
            {"case": case, **(to if isinstance(to, dict) else {"head": _span(phrases[at + to[0]], *to[1:])})}
            for case, to in rows
        ]
        yield {"head": _span(phrases[at], *margins), "arguments": arguments}


def _entities(recipe: Recipe, phrases: list[list[int]]) -> Iterator[dict[str, Any]]:
    """A mention's phrase counts from that of the mention before it in the chain."""
    for entity in recipe["entities"]:
        heads, at = [], 0
        for step, *margins in entity["heads"]:
            at += step
            heads.append(_span(phrases[at], *margins))
        yield entity | {"heads": heads}
