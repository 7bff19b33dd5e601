"""JSON Lines output: one result per document."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from iida_cache.api.analysis import Analysis, restored_sentences, restored_text
from iida_cache.formats.records import Record, with_fields
from iida_cache.formats.writers.base import Writer

_AT_ONCE = 1000  # predicates or entities; as dicts they take ten times the memory of their JSON
_UNSAFE = re.compile("[\x7f\x85\x9b\u2028\u2029]")  # valid in JSON, but they act as line breaks or terminal controls
_dumps = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class JsonlWriter(Writer):
    def render(self, analysis: Analysis, record: Record, number: int) -> str:
        return "".join(self.pieces(analysis, record, number))

    def pieces(self, analysis: Analysis, record: Record, number: int) -> Iterator[str]:
        outline = replace(analysis, predicates=[], _entities=None).to_dict() | self._restored(analysis)
        rest = _encode(with_fields(outline, record.fields))
        for key, items in (("predicates", analysis.predicates), ("entities", analysis.entities)):
            before, opening, rest = rest.partition(f', "{key}": [')
            yield before + opening
            for start in range(0, len(items), _AT_ONCE):
                yield ", " * bool(start) + _encode([each.to_dict() for each in items[start : start + _AT_ONCE]])[1:-1]
        yield rest + "\n"

    def _restored(self, analysis: Analysis) -> dict[str, Any]:
        if not self.restored:
            return {}
        found, marked = analysis.insertions(**self.restoring), self.restoring.get("marked", True)
        return {
            "restored": restored_text(analysis, found, marked),
            "insertions": [insertion.to_dict() for insertion in found],
            "restored_sentences": restored_sentences(analysis, found, marked),
        }


def _encode(value: object) -> str:
    text = _dumps(value)
    if "\x7f" in text or "\x85" in text or "\x9b" in text or "\u2028" in text or "\u2029" in text:
        return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    return text
