"""Makes the package's recipes for `genres` from a whole genres.jsonl.xz, leaving out all public text.

    iida-cache download chat news kyoto-wiki fiction
    python experiments/pack_genres.py genres.jsonl.xz

It downloads the two other sources itself, and writes nothing unless every passage comes back as it was.
"""

import argparse
import json
import lzma
import re
from collections.abc import Iterator
from pathlib import Path

from iida_cache.corpora import recipes
from iida_cache.corpora.download import genre_documents
from iida_cache.corpora.genres import Passage
from iida_cache.corpora.sources import GENRE_CORPORA, GENRE_SOURCES

# Only these keep their text, so that a new public genre cannot get into the package by mistake.
MODEL_WRITTEN = ("story", "meeting", "mail", "howto", "post", "report", "short")


def cuts(text: str, document: str) -> Iterator[recipes.Cut]:
    """Find each stretch between white space in the document, after the one before it."""
    document, end = recipes.without_space(document), 0
    for piece, space in re.findall(r"(?=[\s\S])(\S*)(\s*)", text):
        if (start := document.find(piece, end)) < 0:
            raise ValueError(f"its source document lacks {piece!r}")
        yield start - end, len(piece), space
        end = start + len(piece)


def recipe_of(passage: Passage, document: str) -> recipes.Recipe:
    """The reverse of `recipes.rebuild`, which describes the fields."""
    text, phrases = passage["text"], passage["phrases"]
    recipe = {"id": passage["id"], "split": passage["split"]}
    if passage["genre"] in MODEL_WRITTEN:
        recipe["text"] = text
    else:
        recipe |= {"cuts": [*cuts(text, document)], "checksum": recipes.checksum(text)}
    if "speakers" in passage:
        recipe["speakers"] = "".join(passage["speakers"])
    recipe["lengths"] = [end - start for start, end, _, _ in phrases]
    recipe["links"] = [
        [start - before[1], sentence - before[2], 0 if head < 0 else head - number]
        for number, (before, (start, _, sentence, head)) in enumerate(zip([[0, 0, 0], *phrases], phrases, strict=False))
    ]
    owner = {at: number for number, (start, end, _, _) in enumerate(phrases) for at in range(start, end)}

    def place(head: list[int], origin: int) -> list[int]:
        number = owner[head[0]]
        return [number - origin, head[0] - phrases[number][0], phrases[number][1] - head[1]]

    def chain(heads: list[list[int]]) -> list[list[int]]:
        origins = [0, *(owner[start] for start, _ in heads)]
        return [*map(place, heads, origins)]

    recipe["predicates"] = chain([predicate["head"] for predicate in passage["predicates"]])
    recipe["arguments"] = [
        [
            [each["case"], place(each["head"], owner[predicate["head"][0]])]
            if "head" in each
            else [each["case"], {key: value for key, value in each.items() if key != "case"}]
            for each in predicate["arguments"]
        ]
        for predicate in passage["predicates"]
    ]
    recipe["entities"] = [entity | {"heads": chain(entity["heads"])} for entity in passage["entities"]]
    if recipes.rebuild(recipe, document) != passage:
        raise ValueError("its recipe does not give it back")
    return recipe


def pack(passages: list[Passage], documents: dict[str, dict[str, str]], target: Path) -> None:
    """`documents` holds the source texts of each public genre, by id."""
    records: list[recipes.Recipe] = [{"fiction": [*documents["fiction"]]}]
    for passage in passages:
        genre, _, name = passage["id"].partition("/")
        try:
            records.append(recipe_of(passage, documents.get(genre, {}).get(name, "")))
        except ValueError as error:
            raise SystemExit(f"cannot pack {passage['id']}: {error}") from None
    lines = "".join(json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n" for record in records)
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 6 | lzma.PRESET_EXTREME, "pb": 0}]
    target.write_bytes(lzma.compress(lines.encode(), filters=filters))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a whole genres.jsonl.xz")
    parser.add_argument("--output", type=Path, default=recipes.FILE, help="by default, the file in the package")
    options = parser.parse_args()
    with lzma.open(options.corpus, "rt", encoding="utf-8") as lines:
        passages = [*map(json.loads, lines)]
    pack(passages, {genre: genre_documents(genre) for genre in (*GENRE_CORPORA, *GENRE_SOURCES)}, options.output)
    print(f"packed {len(passages)} passages into {options.output}, {options.output.stat().st_size} bytes")


if __name__ == "__main__":
    main()
