"""JSON Lines output: one result per document."""

import json

from iida_cache.api.analysis import Analysis
from iida_cache.formats.records import Record, with_fields
from iida_cache.formats.writers.base import Writer

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class JsonlWriter(Writer):
    def render(self, analysis: Analysis, record: Record, number: int) -> str:
        result = analysis.to_dict()
        if self.restored:
            result["restored"] = analysis.restored(**self.restoring)
        line = _encode(with_fields(result, record.fields))
        for separator in "\x7f\x85\x9b\u2028\u2029":  # valid in JSON, but they act as line breaks or terminal controls
            line = line.replace(separator, f"\\u{ord(separator):04x}")
        return line + "\n"
