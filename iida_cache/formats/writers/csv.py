"""CSV output that opens in Excel, with one row per argument."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from iida_cache.api.analysis import Analysis, prose_of
from iida_cache.arguments import Predicate
from iida_cache.formats.records import Record, with_fields
from iida_cache.formats.writers.base import Writer, spelt
from iida_cache.formats.writers.restored import check
from iida_cache.frontend.text.markup import Prose

_ARGUMENT_COLUMNS = (
    *("sentence", "sentence_text", "predicate", "lemma", "case", "argument", "referent", "type", "score"),
    *("predicate_start", "predicate_end", "argument_start", "argument_end"),
)
COLUMNS = (*_ARGUMENT_COLUMNS, "negated", "entity", "entity_name", "speaker")
LONGEST_CELL = 16_000  # characters; Excel's limit is 32,767 UTF-16 units, and it spills the rest over other rows

# Cells that a spreadsheet may run as a formula get a leading apostrophe. So do cells that already start with one, so
# that removing one apostrophe always recovers the text.
_FORMULA = re.compile(r"[\s\x00-\x1f]*[=+\-@＝＋－＠]|['\t\r]")
_NUMBER = re.compile(r"[+-][0-9]+(\.[0-9]+)?(e[+-][0-9]+)?")


@dataclass(frozen=True)
class CsvWriter(Writer):
    """Also writes a row for a predicate without arguments, a sentence without predicates and an empty document."""

    def __post_init__(self) -> None:
        check(self.restoring)

    @property
    def _own(self) -> tuple[str, ...]:
        return COLUMNS if self.entities else _ARGUMENT_COLUMNS

    def header(self) -> str:
        names = dict.fromkeys(["id", *self._own, *(["restored"] if self.restored else []), "other_fields"])
        names = with_fields(names, dict.fromkeys(self.columns))
        del names["other_fields"]
        return "\ufeff" + _lines([[*names, "other_fields"]])  # without the mark, Excel takes UTF-8 for CP932

    def render(self, analysis: Analysis, record: Record, number: int) -> str:
        fields, known = record.fields, set(self.columns)
        others = {name: value for name, value in fields.items() if name not in known}
        rows = list(_rows(analysis))
        restored = [_pieces(analysis.restored(**self.restoring))] if self.restored else []
        carried = [_pieces(_text(value)) for value in (*map(fields.get, self.columns), others or None)]
        height = max(len(rows), *map(len, restored + carried))
        repeated = [pieces * height if len(pieces) == 1 else pieces for pieces in carried]
        return _lines(
            [analysis.id, *map((row or {}).get, self._own), *cells]
            for row, *cells in zip_longest(rows, *restored, *repeated)
        )


def _pieces(text: str) -> list[str]:
    return [text[start : start + LONGEST_CELL] for start in range(0, len(text), LONGEST_CELL)]


def _rows(analysis: Analysis) -> Iterator[dict[str, Any]]:
    prose = prose_of(analysis)
    by_sentence: dict[int, list[Predicate]] = {}
    for predicate in analysis.predicates:
        by_sentence.setdefault(predicate.sentence, []).append(predicate)
    if not analysis.sentences:
        yield {}
    for number, (start, end) in enumerate(analysis.sentences):
        slots = [slot for predicate in by_sentence.get(number, []) for slot in _slots(predicate, prose)]
        text = prose(start, end)
        for slot in slots or [{}]:
            yield {"sentence": number, "sentence_text": text, **slot}


def _slots(predicate: Predicate, prose: Prose) -> Iterator[dict[str, Any]]:
    start, end = predicate.span
    text = spelt(prose, predicate)
    shared = {"predicate": text, "lemma": predicate.lemma, "predicate_start": start, "predicate_end": end}
    shared["negated"] = predicate.negated
    if not predicate.arguments:
        yield shared
    for argument in predicate.arguments:
        span = dict(zip(("argument_start", "argument_end"), argument.span or (), strict=False))
        yield (
            shared
            | argument.to_dict()
            | span
            | {"argument": spelt(prose, argument), "entity_name": argument.entity and argument.entity.name}
        )


def _lines(rows: Iterable[Iterable[Any]]) -> str:
    csv.writer(stream := io.StringIO()).writerows(map(_cell, row) for row in rows)
    return stream.getvalue()


def _text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _cell(value: Any) -> str:
    text = _text(value)[:LONGEST_CELL]
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
